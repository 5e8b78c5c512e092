"""Readies the engine in a process that reads. The engine reads no environment, so its device is passed in."""

import gc

from unchart import models
from unchart.extraction import warm_up
from unchart.gpu.link import Link
from unchart_workers.heap import keep_freed_memory


def start_engine(link: str = "", warm: bool = False) -> None:
    """`link` is from `shared_gpu`. With `warm`, the models are loaded now and not by the first chart."""
    if keep_freed_memory():
        models.use_heap()
    if link:
        Link.model_validate_json(link).attach()
    if warm:
        warm_up()
        gc.collect()
    gc.freeze()  # a full collection would otherwise walk all of SciPy and Numba in the middle of a chart
