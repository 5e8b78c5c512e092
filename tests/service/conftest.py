from collections.abc import Iterator

import pytest

from tests.deployment import Deployment


@pytest.fixture(scope="session")
def server() -> Iterator[Deployment]:
    """`unchart serve` with no keys, as a new user runs it. Webhooks may go to this machine."""
    with Deployment(webhook_allow="127.0.0.1") as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture(scope="session")
def idle() -> Iterator[Deployment]:
    """A gateway with the keys `ann` and `bob` and no worker, so that jobs stay queued. `http` calls as Ann."""
    with Deployment(api_keys="ann, bob", max_batch_mb=64) as deployment:
        deployment.redis()
        deployment.gateway()
        deployment.http.headers["Authorization"] = "Bearer ann"
        yield deployment
