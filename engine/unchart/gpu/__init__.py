"""Runs the networks and the palettes' fits in batches on a GPU, for the threads of one process or for many processes.

Importing this costs nothing, so that a pool's parent can ask whether there is a GPU to try.
"""

from importlib.metadata import PackageNotFoundError, distribution
from importlib.util import find_spec
from typing import get_args

from unchart.schema.backends import BackendName
from unchart.schema.errors import InvalidOptions


def is_worth_trying(backend: str) -> bool:
    """False where the choice is bound to be the CPU."""
    if backend not in get_args(BackendName):
        raise InvalidOptions(f"There is no backend '{backend}'. Choose {', '.join(get_args(BackendName))}.")
    if backend != "auto":
        return backend != "cpu"
    try:
        return bool(find_spec("cupy") or distribution("onnxruntime-gpu"))
    except PackageNotFoundError:
        return False


def use_backend(backend: str = "auto") -> list[str]:
    """Check the GPU, and from now on use it in this process. Returns the names of the work that it takes."""
    from unchart import offload
    from unchart.cluster import device
    from unchart.gpu.trials import choose

    choice = choose(backend) if is_worth_trying(backend) else None
    offload.attach(choice.batched if choice and choice.batched.works else None)
    device.select(choice.tables if choice else device.ON_THE_CPU)
    return choice.taken if choice else []
