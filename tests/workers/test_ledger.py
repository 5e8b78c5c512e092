"""The ledger's rules, on a real Redis."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.deployment import eventually
from unchart.schema.errors import NotFound
from unchart_workers.errors import QueueFull, TimedOut
from unchart_workers.jobs import BATCH_ID_DIGITS, Spec, new_id
from unchart_workers.ledger.client import CRASHED, Ledger
from unchart_workers.ledger.connection import PREFIX
from unchart_workers.ledger.values import Entry, File, Submission


def claimed(ledger: Ledger, pid: int = 1) -> list[str]:
    return [job.id] if (job := ledger.claim("w", pid)) else []


def succeed(ledger: Ledger, job: Entry) -> bool:
    return ledger.commit(job, job.as_job().model_copy(update={"status": "succeeded"}), {})


def test_single_jobs_go_ahead_of_batches(ledger: Ledger, enter) -> None:
    batch, single = enter(2), enter()
    assert [claimed(ledger, pid) for pid in (1, 2, 3)] == [single, batch[:1], batch[1:]]


def test_long_jobs_leave_a_process_for_short_ones(ledger: Ledger, enter) -> None:
    long = enter(2, long=True)
    assert (claimed(ledger, 1), claimed(ledger, 2)) == (long[:1], [])
    short = enter()
    assert claimed(ledger, 2) == short


def test_keys_take_turns(ledger: Ledger, enter) -> None:
    anns, _ = enter(50), claimed(ledger)
    bobs, cats = enter(2, owner="bob"), [enter(owner="cat")[0] for _ in range(2)]
    order = [claimed(ledger, pid)[0] for pid in range(2, 9)]
    assert order == [bobs[0], min(cats), anns[1], bobs[1], max(cats), anns[2], anns[3]]


def test_one_key_s_full_queue_leaves_room_for_another(ledger: Ledger, enter, deployment, tmp_path) -> None:
    tight = Ledger(deployment.settings.model_copy(update={"max_queued": 3, "data_dir": tmp_path}))
    enter(3, into=tight)
    with pytest.raises(QueueFull):
        enter(1, into=tight)
    assert len(enter(3, into=tight, owner="bob")) == 3
    tight.redis.close()


def test_a_pdf_keeps_its_place_among_batches(ledger: Ledger, enter) -> None:
    long = enter(1, long=True)
    eventually(lambda: new_id()[:12] > long[0][:12])
    short = enter(2)
    assert [claimed(ledger, pid) for pid in (1, 2)] == [long, short[:1]]


def test_a_worker_that_was_told_to_stop_blames_no_job_for_its_death(ledger: Ledger, enter) -> None:
    ids = enter(long=True)
    for _ in range(5):
        ledger.heartbeat("leaving", 1)
        assert [ledger.claim("leaving", 1).id] == ids
        ledger.heartbeat("leaving", 0, sweep=False, lease=0)
        ledger.heartbeat("w", 2)
    assert ledger.get(ids[0], "ann").status == "queued"


def test_one_key_s_slow_webhooks_delay_no_other_s(ledger: Ledger) -> None:
    for owner in ["ann"] * 20 + ["bob"]:
        submission = Submission(new_id(), owner, "trend", "single", Spec(), webhook="http://127.0.0.1/")
        ledger.submit(submission, [File()])
        ledger.cancel(submission.id, owner)
    assert Counter(job.owner for job in ledger.due_hooks(4, {"ann": 1}, 60)) == {"ann": 3, "bob": 1}
    assert ledger.due_hooks(4, {"ann": 4}, 60) == []


def test_a_worker_that_lost_its_lease_cannot_commit(ledger: Ledger, enter) -> None:
    enter()
    ledger.heartbeat("lost", 1)
    stale = ledger.claim("lost", 1)
    ledger.heartbeat("lost", 1, sweep=False, lease=0)
    assert ledger.heartbeat("w", 2) == 1
    fresh = ledger.claim("w", 1)
    commits = [succeed(ledger, job) for job in (stale, fresh, fresh, stale)]
    assert commits == [False, True, True, False]
    assert ledger.stats().counters == {"jobs|trend|succeeded|": 1}


def test_a_claim_whose_answer_was_lost_is_given_again(ledger: Ledger, enter) -> None:
    ids = enter()
    assert [claimed(ledger) for _ in range(5)] == [ids] * 5


def test_a_job_fails_on_its_third_crash(ledger: Ledger, enter) -> None:
    ids = enter(2)
    for _ in range(3):
        assert claimed(ledger) == ids[:1]
        ledger.blame("w", ledger.claims("w")[0], CRASHED)
    assert ledger.get(ids[0], "ann").error.code == "worker_crashed"
    assert claimed(ledger) == ids[1:]


def test_a_limit_fails_a_job_at_once(ledger: Ledger, enter) -> None:
    ids = enter(2)
    claimed(ledger)
    ledger.blame("w", ledger.claims("w")[0], TimedOut("Too slow."))
    assert [ledger.get(job_id, "ann").status for job_id in ids] == ["failed", "queued"]


def test_cancel_wins_over_a_running_job(ledger: Ledger, enter) -> None:
    enter()
    job = ledger.claim("w", 1)
    ledger.cancel(job.id, "ann")
    assert not ledger.claims("w")[0].wanted
    assert not succeed(ledger, job)


def test_expiry_leaves_nothing_of_a_batch(ledger: Ledger, enter, deployment, tmp_path) -> None:
    before = set(ledger.redis.keys())
    brief = Ledger(deployment.settings.model_copy(update={"retention_days": 1e-9, "data_dir": tmp_path}))
    ids = enter(3, into=brief)
    brief.redis.close()
    assert ledger.expire(10) == []
    ledger.cancel(ids[0][:BATCH_ID_DIGITS], "ann")
    trash = sorted(each.id for each in eventually(lambda: ledger.expire(10)))
    assert trash == [ids[0][:BATCH_ID_DIGITS], *ids]
    ledger.forget(trash)
    assert claimed(ledger) == []
    assert set(ledger.redis.keys()) - before == {f"{PREFIX}{name}".encode() for name in ("metrics", "ready")}


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_events_ends_each_job_once(ledger: Ledger, enter, seed: int) -> None:
    dice, ids, held = random.Random(seed), enter(12), []
    batch_id = ids[0][:BATCH_ID_DIGITS]
    while not ledger.get(batch_id, "ann").finished:
        event = dice.choices(["claim", "commit", "crash", "cancel", "delete"], [5, 5, 2, 1, 1])[0]
        if event == "claim":
            held += filter(None, [ledger.claim("w", dice.randrange(3))])
        elif event == "commit" and held:
            succeed(ledger, dice.choice(held[-4:]))
        elif event == "crash" and (claims := ledger.claims("w")):
            ledger.blame("w", dice.choice(claims), CRASHED)
        elif event in ("cancel", "delete"):
            with suppress(NotFound):
                getattr(ledger, event)(dice.choice(ids), "ann")
    jobs, _ = ledger.finished(batch_id, None, 100)
    assert +Counter(ledger.get(batch_id, "ann").as_batch().counts) == Counter(job.status for job in jobs)
    assert sum(ledger.stats().counters.values()) == len(ids)
    assert all(lane.depth == 0 for lane in ledger.stats().lanes.values())


def test_a_lingering_process_gets_a_new_job_without_a_celery_message(ledger: Ledger) -> None:
    first, second = (Submission(new_id(), "ann", "trend", "single", Spec()) for _ in range(2))
    ledger.call("claim", worker="w", pid=1, token="t", linger=600_000)
    assert [ledger.submit(each, [File()]).wakes for each in (first, second)] == [0, 1]
    assert ledger.redis.llen(f"{PREFIX}nudge:w:1") == 1
    assert {ledger.claim("w", pid, linger=0.01).id for pid in (1, 2)} == {first.id, second.id}


def test_a_process_that_has_stopped_lingering_needs_a_celery_message(ledger: Ledger) -> None:
    assert ledger.claim("w", 1, linger=0.01) is None
    assert ledger.submit(Submission(new_id(), "ann", "trend", "single", Spec()), [File()]).wakes == 1
