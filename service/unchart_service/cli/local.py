"""`unchart extract` with no server."""

import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context

from unchart.schema.errors import UnchartError
from unchart.schema.options import Options
from unchart_service.cli.inputs import Input
from unchart_service.cli.output import Output
from unchart_service.cli.rendering import Rendered, Rendering
from unchart_workers.errors import WorkerCrashed
from unchart_workers.shared_gpu import shared_gpu

FILES_A_PROCESS = 20  # starting a process costs about as much as reading this many
FILES_FOR_A_GPU = 500  # fewer are read before a GPU has started and been timed
AHEAD = 16  # files in hand for each process, so that one slow file does not idle the rest


def extract_locally(inputs: Sequence[Input], options: Options, output: Output, jobs: int, backend: str) -> None:
    with shared_gpu("cpu" if backend == "auto" and len(inputs) < FILES_FOR_A_GPU else backend) as link:
        if jobs == 1:
            _start(link)
            outcomes: Iterator[Rendered] = (_read(source, options, output.render) for source in inputs)
        else:
            outcomes = _in_processes(inputs, options, output.render, jobs, link)
        for source, rendered in zip(inputs, outcomes, strict=True):
            output.add(source, rendered)


def _start(link: str) -> None:
    """Only the processes that read wait for the engine to load."""
    from unchart_workers.engine import start_engine

    start_engine(link)


def _read(source: Input, options: Options, render: Rendering) -> Rendered:
    from unchart.extraction import extract_batch

    try:
        return render(source, extract_batch([(source.location, options)])[0])
    except Exception:  # one file's fault must not end the run
        traceback.print_exc()
        return UnchartError("The file met a fault in unchart. Please report it with the traceback.").problem()


def _in_processes(
    inputs: Sequence[Input], options: Options, render: Rendering, jobs: int, link: str
) -> Iterator[Rendered]:
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start, (link,))
    pending: deque[Future[Rendered]] = deque()
    try:
        for source in inputs:
            pending.append(pool.submit(_read, source, options, render))
            if len(pending) >= AHEAD * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise WorkerCrashed("A process died, perhaps for lack of memory. Run again with fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)
