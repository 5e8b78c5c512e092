"""`unchart extract` with no server."""

import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context

from unchart.extraction import extract_batch
from unchart.schema.errors import UnchartError
from unchart.schema.options import Options
from unchart_service.cli.inputs import Input
from unchart_service.cli.output import Output
from unchart_service.cli.rendering import Rendered, Rendering
from unchart_workers.engine import start_engine
from unchart_workers.errors import WorkerCrashed

FILES_A_PROCESS = 20  # starting a process costs about as much as reading this many
AHEAD = 16  # files in hand for each process, so that one slow file does not idle the rest


def extract_locally(inputs: Sequence[Input], options: Options, output: Output, jobs: int, backend: str) -> None:
    if jobs == 1:
        start_engine(backend)
        outcomes: Iterator[Rendered] = (_read(source, options, output.render) for source in inputs)
    else:
        outcomes = _in_processes(inputs, options, output.render, jobs, backend)
    for source, rendered in zip(inputs, outcomes, strict=True):
        output.add(source, rendered)


def _read(source: Input, options: Options, render: Rendering) -> Rendered:
    try:
        return render(source, extract_batch([(source.location, options)])[0])
    except Exception:  # one file's fault must not end the run
        traceback.print_exc()
        return UnchartError("The file met a fault in unchart. Please report it with the traceback.").problem()


def _in_processes(
    inputs: Sequence[Input], options: Options, render: Rendering, jobs: int, backend: str
) -> Iterator[Rendered]:
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), start_engine, (backend,))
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
