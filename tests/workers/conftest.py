from collections.abc import Callable, Iterator

import pytest

from tests.deployment import Deployment
from unchart_workers.jobs import BATCH_ID_DIGITS, Spec, id_in_batch, new_id
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import File, Submission
from unchart_workers.store import Store


@pytest.fixture(scope="session")
def deployment() -> Iterator[Deployment]:
    with Deployment() as deployment:
        deployment.redis()
        yield deployment


@pytest.fixture
def ledger(deployment: Deployment, tmp_path) -> Iterator[Ledger]:
    """An empty ledger and store, in which the worker `w` offers two processes."""
    ledger = Ledger(deployment.settings.model_copy(update={"data_dir": tmp_path}))
    ledger.redis.flushall()
    ledger.heartbeat("w", 2, lease=600)
    yield ledger
    ledger.redis.close()


@pytest.fixture
def store(ledger: Ledger) -> Store:
    return ledger.store


@pytest.fixture
def enter(ledger: Ledger) -> Callable[..., list[str]]:
    """Enters one job, or a batch of `count`, and gives the job ids."""

    def enter(
        count: int = 0, long: bool = False, kind: str = "trend", into: Ledger = ledger, owner: str = "ann"
    ) -> list[str]:
        entry_id = new_id(BATCH_ID_DIGITS) if count else new_id()
        submission = Submission(entry_id, owner, kind, "batch" if count else "single", Spec(form="json"))
        into.submit(submission, [File(long=long)] * (count or 1))
        into.confirm(entry_id)
        return [id_in_batch(entry_id, index) for index in range(count)] or [entry_id]

    return enter
