"""Readies the engine in this process. The engine reads no environment, so the backend is passed in."""

from unchart import models
from unchart.cluster import backends
from unchart.extraction import warm_up


def start_engine(backend: str, warm: bool = False) -> str:
    """Returns the backend in use. With `warm`, the models are loaded now and not by the first chart."""
    name = backends.use(backend)
    models.use_cuda(name != "cpu")
    if warm:
        warm_up()
    return name
