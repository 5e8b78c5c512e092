"""Redis filled again from the store's cards, on a real Redis."""

import random
from contextlib import suppress

import pytest

from unchart.schema.errors import NotFound
from unchart_workers import janitor
from unchart_workers.errors import Misconfigured, Unavailable
from unchart_workers.jobs import BATCH_ID_DIGITS, Spec, new_id
from unchart_workers.layout import JOBS, MARKER, card_key, input_key, record_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import File, Submission
from unchart_workers.recovery.marker import mark
from unchart_workers.runner import Runner
from unchart_workers.settings import Settings


def rebuild(ledger: Ledger) -> None:
    ledger.redis.flushall()
    ledger.pair(rebuild=True)
    ledger.heartbeat("w", 2, lease=600)


def run_one(ledger: Ledger) -> None:
    if job := ledger.claim("w", 1):
        ledger.store.put(input_key(job.id), b'{"values": [1, 2, 3]}')
        Runner(ledger, Settings()).run(job)


def view(ledger: Ledger) -> list:
    """All that callers can see."""
    batches = [ledger.get(batch.id, "ann") for batch in ledger.newest_batches("ann", None, 100)]
    streams = [[job.id for job in ledger.finished(batch.id, None, 100)[0]] for batch in batches]
    jobs = [job.as_summary() for job in ledger.newest("ann", None, 1000)]
    return [
        [batch.as_batch() for batch in batches],
        streams,
        jobs,
        {n: q.depth for n, q in ledger.stats().lanes.items()},
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_rebuild_at_any_moment_changes_nothing_that_callers_see(ledger: Ledger, enter, seed: int) -> None:
    dice, ids = random.Random(seed), enter(4)
    for _ in range(40):
        event = dice.choices(["enter", "run", "cancel", "delete", "rebuild"], [2, 5, 1, 1, 2])[0]
        if event == "enter":
            ids += enter(dice.choice([0, 3]))
        elif event == "run":
            run_one(ledger)
        elif event == "rebuild":
            before = view(ledger)
            rebuild(ledger)
            assert view(ledger) == before
        else:
            with suppress(NotFound):
                entry = ledger.get(dice.choice(ids)[: dice.choice([BATCH_ID_DIGITS, None, None])], "ann")
                janitor.erase(ledger, entry) if event == "delete" else ledger.cancel(entry.id, "ann")


def test_a_job_whose_last_card_or_result_is_lost_runs_again(ledger: Ledger, enter) -> None:
    ids = enter(3)
    for _ in ids:
        run_one(ledger)
    assert ledger.get(ids[0][:BATCH_ID_DIGITS], "ann").finished
    ledger.store.put(card_key(ids[0], 2), b'{"format"')
    ledger.store.delete([record_key(ids[1], 1)])
    rebuild(ledger)
    assert ledger.get(ids[0][:BATCH_ID_DIGITS], "ann").as_batch().status == "running"
    for _ in ids:
        run_one(ledger)
    rebuild(ledger)
    assert [job.id for job in ledger.finished(ids[0][:BATCH_ID_DIGITS], ids[2], 10)[0]] == ids[:2]
    assert ledger.get(ids[0][:BATCH_ID_DIGITS], "ann").as_batch().counts["succeeded"] == 3


def test_a_batch_comes_back_whole_or_not_at_all(ledger: Ledger, enter) -> None:
    ids = enter(3)
    ledger.store.delete([card_key(ids[0][:BATCH_ID_DIGITS], 1)])
    rebuild(ledger)
    assert ledger.newest("ann", None, 10) == []
    janitor.remove_orphans(ledger, -(10**9))
    assert ledger.store.sizes(JOBS) == {}


def test_what_redis_lost_before_its_card_was_written_is_not_acknowledged(ledger: Ledger) -> None:
    lost, late = (Submission(new_id(), "ann", "trend", "single", Spec()) for _ in range(2))
    ledger.submit(late, [File()])
    janitor.save_overdue(ledger, age_ms=0)
    ledger.submit(lost, [File()])
    rebuild(ledger)
    ledger.confirm(late.id)
    with pytest.raises(Unavailable):
        ledger.confirm(lost.id)


def test_only_webhooks_that_were_not_delivered_come_back(ledger: Ledger) -> None:
    ids = [new_id(), new_id()]
    for job_id in ids:
        ledger.submit(Submission(job_id, "ann", "trend", "single", Spec(), webhook="http://127.0.0.1/"), [File()])
        ledger.cancel(job_id, "ann")
    ledger.settle_hook(ids[0], None)
    rebuild(ledger)
    assert [job.id for job in ledger.due_hooks(10, {}, 60)] == ids[1:]


def test_a_store_of_a_newer_format_is_refused(ledger: Ledger) -> None:
    ledger.store.put(MARKER, mark(ledger.store).model_copy(update={"format": 3}).model_dump_json().encode())
    with pytest.raises(Misconfigured, match="format 3"):
        rebuild(ledger)
