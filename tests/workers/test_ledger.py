"""The ledger's rules, on a real Redis."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.deployment import eventually
from unchart.schema.errors import NotFound
from unchart_workers.errors import TimedOut
from unchart_workers.jobs import BATCH_ID_DIGITS, Spec, new_id
from unchart_workers.ledger.client import CRASHED, PREFIX, Ledger
from unchart_workers.ledger.values import File, Submission


def claimed(ledger: Ledger, pid: int = 1, limit: int = 1) -> list[str]:
    return [job.id for job in ledger.claim("w", pid, limit)]


def test_single_jobs_go_ahead_of_batches(ledger: Ledger, enter) -> None:
    batch, single = enter(2), enter()
    assert [claimed(ledger, pid) for pid in (1, 2, 3)] == [single, batch[:1], batch[1:]]


def test_long_jobs_leave_a_process_for_short_ones(ledger: Ledger, enter) -> None:
    long = enter(2, long=True)
    assert (claimed(ledger, 1), claimed(ledger, 2)) == (long[:1], [])
    short = enter()
    assert claimed(ledger, 2) == short


def test_a_claim_holds_one_kind(ledger: Ledger, enter) -> None:
    trends = enter(2)
    enter(2, kind="~other")
    assert len({job.kind for job in ledger.claim("w", 1, 4)}) == 1
    assert len(trends) == len(ledger.claims("w")[0].jobs)


def test_a_worker_that_lost_its_lease_cannot_commit(ledger: Ledger, enter) -> None:
    enter()
    ledger.heartbeat("lost", 1)
    (stale,) = ledger.claim("lost", 1, 1)
    ledger.heartbeat("lost", 1, sweep=False, lease=0)
    assert ledger.heartbeat("w", 2) == 1
    (fresh,) = ledger.claim("w", 1, 1)
    commits = [ledger.commit(job, "succeeded", None, {}) for job in (stale, fresh, fresh, stale)]
    assert commits == [False, True, True, False]
    assert ledger.stats().counters == {"jobs|trend|succeeded|": 1}


def test_a_claim_whose_answer_was_lost_is_given_again(ledger: Ledger, enter) -> None:
    ids = enter()
    assert [claimed(ledger) for _ in range(5)] == [ids] * 5


def test_jobs_that_crashed_together_run_alone_and_fail_on_the_third_crash(ledger: Ledger, enter) -> None:
    ids = enter(3)
    for expected in (ids, ids[:1], ids[:1]):
        assert claimed(ledger, limit=3) == expected
        ledger.blame("w", ledger.claims("w")[0], CRASHED)
    assert ledger.get(ids[0], "ann").error.code == "worker_crashed"
    assert claimed(ledger, limit=3) == ids[1:2]


def test_a_limit_fails_a_job_only_when_it_ran_alone(ledger: Ledger, enter) -> None:
    ids = enter(2)
    for statuses in (["queued", "queued"], ["failed", "queued"]):
        claimed(ledger, limit=2)
        ledger.blame("w", ledger.claims("w")[0], TimedOut("Too slow."))
        assert [ledger.get(job_id, "ann").status for job_id in ids] == statuses


def test_cancel_wins_over_a_running_job(ledger: Ledger, enter) -> None:
    enter()
    (job,) = ledger.claim("w", 1, 1)
    ledger.cancel(job.id, "ann")
    assert not ledger.claims("w")[0].wanted
    assert not ledger.commit(job, "succeeded", None, {})


def test_expiry_leaves_nothing_of_a_batch(ledger: Ledger, enter, deployment) -> None:
    before = set(ledger.redis.keys())
    brief = Ledger(deployment.settings.model_copy(update={"retention_days": 1e-9}))
    ids = enter(3, into=brief)
    brief.redis.close()
    assert ledger.expire(10) == {}
    ledger.cancel(ids[0][:BATCH_ID_DIGITS], "ann")
    assert sorted(eventually(lambda: ledger.expire(10))) == ids
    ledger.forget(ids)
    assert set(ledger.redis.keys()) - before == {b"unchart:v1:metrics"}


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_events_ends_each_job_once(ledger: Ledger, enter, seed: int) -> None:
    dice, ids, held = random.Random(seed), enter(12), []
    batch_id = ids[0][:BATCH_ID_DIGITS]
    while not ledger.get(batch_id, "ann").finished:
        event = dice.choices(["claim", "commit", "crash", "cancel", "delete"], [5, 5, 2, 1, 1])[0]
        if event == "claim":
            held += ledger.claim("w", dice.randrange(3), dice.randint(1, 3))
        elif event == "commit" and held:
            ledger.commit(dice.choice(held[-4:]), "succeeded", None, {})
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
    ledger.call("claim", worker="w", pid=1, limit=1, token="t", linger=600_000)
    assert [ledger.submit(each, [File()]).wakes for each in (first, second)] == [0, 1]
    assert ledger.redis.llen(f"{PREFIX}nudge:w:1") == 1
    assert {ledger.claim("w", pid, 1, linger=0.01)[0].id for pid in (1, 2)} == {first.id, second.id}


def test_a_process_that_has_stopped_lingering_needs_a_celery_message(ledger: Ledger) -> None:
    assert ledger.claim("w", 1, 1, linger=0.01) == []
    assert ledger.submit(Submission(new_id(), "ann", "trend", "single", Spec()), [File()]).wakes == 1
