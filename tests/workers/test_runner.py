"""Running claimed jobs, and clearing up after them."""

import io
import time

import pytest
from PIL import Image

from tests.deployment import BLANK, chart_png, eventually
from unchart_workers import janitor
from unchart_workers.errors import Unavailable
from unchart_workers.jobs import new_id
from unchart_workers.layout import CARD, JOBS, MARKER, input_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.recovery.marker import mark
from unchart_workers.runner import Runner
from unchart_workers.settings import Settings
from unchart_workers.store import Store

RISING = b'{"values": [1, 2, 3, 4]}'


def statuses_after_running(ledger: Ledger, store: Store, ids: list[str], inputs: list[bytes]) -> list[str]:
    for job_id, data in zip(ids, inputs, strict=True):
        store.put(input_key(job_id), data)
        Runner(ledger, Settings()).run(ledger.claim("w", 1))
    return [ledger.get(job_id, "ann").status for job_id in ids]


def stored(store: Store) -> list[str]:
    return [key for page in store.keys(JOBS) for key in page]


def test_the_charts_of_a_batch_end_separately(ledger: Ledger, store: Store, enter) -> None:
    statuses = statuses_after_running(ledger, store, enter(3, kind="extract"), [chart_png(), BLANK, chart_png()])
    assert statuses == ["succeeded", "failed", "succeeded"]


def test_a_handler_that_raises_fails_only_the_guilty_job(ledger: Ledger, store: Store, enter) -> None:
    assert statuses_after_running(ledger, store, enter(2), [b"{", RISING]) == ["failed", "succeeded"]


def test_a_result_that_comes_too_late_is_not_kept(ledger: Ledger, store: Store, enter) -> None:
    (job_id,) = enter()
    store.put(input_key(job_id), RISING)
    job = ledger.claim("w", 1)
    ledger.cancel(job_id, "ann")
    Runner(ledger, Settings()).run(job)
    assert [key for key in stored(store) if not key.endswith(CARD)] == [input_key(job_id)]


def test_blobs_that_a_dying_gateway_left_in_the_trash_are_removed(ledger: Ledger, store: Store, enter) -> None:
    ids = enter()
    statuses_after_running(ledger, store, ids, [RISING])
    ledger.delete(ids[0], "ann")
    janitor.remove_expired(ledger)
    assert stored(store) == []


def test_only_old_blobs_that_nothing_names_are_orphans(ledger: Ledger, store: Store, enter, caplog) -> None:
    store.put(MARKER, mark(store).model_copy(update={"since": 16**8}).model_dump_json().encode())
    known, forgotten, young, old, before_the_marker = enter()[0], enter()[0], new_id(), "0001" + "0" * 28, "0" * 32
    ledger.delete(forgotten, "ann")
    for job_id in (known, forgotten, young, old, before_the_marker):
        store.put(input_key(job_id), b"x")

    def inputs_after_a_sweep(retention_ms: int) -> set[str]:
        janitor.remove_orphans(ledger, retention_ms)
        return {key for key in stored(store) if not key.endswith(CARD)}

    caplog.set_level("INFO", "unchart")
    assert inputs_after_a_sweep(1) == set(map(input_key, (known, forgotten, young, before_the_marker)))
    assert inputs_after_a_sweep(-(10**9)) == set(map(input_key, (known, forgotten, before_the_marker)))
    assert [record.blob for record in caplog.records] == [input_key(old), input_key(young)]


def test_an_input_that_a_working_store_cannot_give_fails_its_job(ledger: Ledger, store: Store, enter) -> None:
    (job_id,) = enter()
    (store.folder / input_key(job_id)).mkdir()
    for _ in range(3):
        with pytest.raises(Unavailable):
            Runner(ledger, Settings()).run(ledger.claim("w", 1))
    assert (ledger.get(job_id, "ann").error.code, ledger.claim("w", 1)) == ("unavailable", None)


def test_a_run_from_before_a_rebuild_records_nothing(ledger: Ledger, store: Store, enter) -> None:
    (job_id,) = enter()
    store.put(input_key(job_id), b"{")
    stale = ledger.claim("w", 1)
    ledger.redis.flushall()
    ledger.pair(rebuild=True)
    ledger.heartbeat("w", 2)
    eventually(lambda: time.time() * 1000 > stale.started + 1)
    fresh = ledger.claim("w", 2)
    Runner(ledger, Settings()).run(stale)
    assert (fresh.attempts, ledger.get(job_id, "ann").status) == (stale.attempts, "running")


def test_a_running_file_shows_its_progress_in_pages(ledger: Ledger, store: Store, enter, monkeypatch) -> None:
    page, file, holds, shown = Image.open(io.BytesIO(BLANK)), io.BytesIO(), ledger.holds, []
    page.save(file, "TIFF", save_all=True, append_images=[page])

    def watched(job, progress=None) -> bool:
        held = holds(job, progress)
        shown.extend([ledger.get(job.id, "ann").as_job().model_dump()["progress"]] if progress else [])
        return held

    monkeypatch.setattr(ledger, "holds", watched)
    statuses_after_running(ledger, store, ids := enter(long=True, kind="extract"), [file.getvalue()])
    assert shown == [{"done": done, "total": 2} for done in range(3)]
    assert ledger.get(ids[0], "ann").as_job().progress is None
