"""Collections on a real Redis and store, under faults."""

import random
from contextlib import suppress

import pytest

from unchart.schema.errors import NotFound, UnreadableCollection
from unchart.similar import series_item
from unchart_workers import janitor
from unchart_workers.errors import Canceled
from unchart_workers.handling import Task
from unchart_workers.jobs import Spec, new_id
from unchart_workers.layout import CARD, SEGMENTS, name_of, segment_key
from unchart_workers.ledger import manifests
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import File, Submission
from unchart_workers.shelf import Shelf


def task_in(ledger: Ledger) -> Task:
    submission = Submission(new_id(), "ann", "items", "single", Spec(form="json", target="c"))
    ledger.submit(submission, [File()])
    return Task(ledger.get(submission.id, "ann"), b"", ledger)


def add(ledger: Ledger, ids, label=None) -> None:
    Shelf(task_in(ledger)).add([series_item(each, [1, 2, 4], label) for each in ids])


def segments(ledger: Ledger) -> list[str]:
    janitor.remove_loose_segments(ledger)
    return [name_of(key) for key in ledger.store.sizes(SEGMENTS) if not key.endswith(CARD)]


def test_a_task_adds_once_and_a_canceled_one_leaves_no_blob(ledger: Ledger) -> None:
    twice, canceled = task_in(ledger), task_in(ledger)
    assert [Shelf(twice).add([series_item("a", [1, 2])]).version for _ in range(2)] == [1, 1]
    ledger.cancel(canceled.job.id, "ann")
    with pytest.raises(Canceled):
        Shelf(canceled).add([series_item("b", [1, 2])])
    assert segments(ledger) == [segment.id for segment in ledger.manifests("ann").get("c").segments]
    assert len(Shelf(twice).open()) == 1


def test_a_collection_that_lost_a_file_takes_no_more_and_is_not_swept(ledger: Ledger) -> None:
    add(ledger, "a")
    add(ledger, "b")
    first, second = ledger.manifests("ann").get("c").segments
    ledger.store.delete([segment_key(first.id)])
    for _ in ("as it is", "after a rebuild"):
        with pytest.raises(UnreadableCollection):
            Shelf(task_in(ledger)).open()
        with pytest.raises(UnreadableCollection):
            add(ledger, "c")
        assert segments(ledger) == [second.id]
        ledger.redis.flushall()
        ledger.pair(rebuild=True)


def test_adding_the_same_ids_again_takes_no_more_room(ledger: Ledger, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(manifests, "SMALL_STAY_MS", 0)
    sizes = []
    for _ in range(12):
        add(ledger, range(300))
        sizes.append(ledger.manifests("ann").get("c").as_info().bytes)
    assert (len(set(sizes)), len(segments(ledger))) == (1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_changes_and_rebuilds_keeps_the_latest_items(ledger: Ledger, seed: int) -> None:
    dice, expected = random.Random(seed), {}
    for step in range(40):
        event = dice.choices(["add", "remove", "rebuild"], [6, 2, 1])[0] if step else "add"
        if event == "add":
            add(ledger, ids := dice.sample(range(40), dice.randint(1, 6)), step)
            expected |= dict.fromkeys(ids, step)
        elif event == "remove":
            with suppress(NotFound):
                Shelf(task_in(ledger)).remove(str(gone := dice.randrange(40)))
                del expected[gone]
        else:
            ledger.redis.flushall()
            ledger.pair(rebuild=True)
        janitor.remove_loose_segments(ledger)
    assert {item.id: item.label for item in Shelf(task_in(ledger)).page(None, 100).items} == expected
    assert ledger.manifests("ann").get("c").items == len(expected)


def test_a_bucket_s_segments_are_copied_once_and_the_copies_go_with_them(ledger: Ledger, deployment, tmp_path) -> None:
    ledger.redis.flushall()
    ledger = Ledger(deployment.settings.model_copy(update={"store_url": "memory:///", "data_dir": tmp_path}))
    add(ledger, "a")
    for _ in range(2):
        assert Shelf(task_in(ledger)).open().search([1, 2, 4]).matches[0].distance == 0
        assert len(segments(ledger)) == len(list(ledger.store.copies.iterdir())) == 1
    ledger.manifests("ann").drop("c")
    assert segments(ledger) == list(ledger.store.copies.iterdir()) == list(ledger.store.keys(SEGMENTS)) == []
    ledger.redis.close()
