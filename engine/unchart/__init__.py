"""Turns chart images into data. Names load on first use, so that importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from unchart import kernel_cache

if TYPE_CHECKING:
    from unchart.extraction import extract, extract_many
    from unchart.gpu import use_backend
    from unchart.schema.errors import UnchartError
    from unchart.schema.options import Options
    from unchart.schema.result import Result

__version__ = "0.2.0"
__all__ = ["Options", "Result", "UnchartError", "extract", "extract_many", "use_backend"]

_HOMES = {
    "Options": "unchart.schema.options",
    "Result": "unchart.schema.result",
    "UnchartError": "unchart.schema.errors",
    "extract": "unchart.extraction",
    "extract_many": "unchart.extraction",
    "use_backend": "unchart.gpu",
}

kernel_cache.provide()


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'unchart' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
