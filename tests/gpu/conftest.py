import pytest

import unchart
from tests.cluster.conftest import blobs  # noqa: F401


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    unchart.use_backend("cpu")
