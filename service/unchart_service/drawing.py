"""Exports that hold the picture. A large picture or a PDF is decoded in a process of its own.

So the gateway's memory does not grow with the picture, and a decoder that crashes takes one request with it.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from pydantic import BaseModel

from unchart.export.formats import Format, export
from unchart.schema.errors import Problem, UnchartError
from unchart.schema.result import Result
from unchart_service.pictures import picture_as_sent
from unchart_workers.errors import Unavailable
from unchart_workers.logs import log
from unchart_workers.settings import MB, Settings
from unchart_workers.store import Store, input_key

SMALL_PIXELS = 1_500_000  # drawing takes up to 25 bytes a pixel
REFUSED = 3  # the exit status with which the output is a problem document


class Order(BaseModel):
    """One export of an extraction."""

    job_id: str
    filename: str
    result: Result
    form: Format
    chart: int | None

    @property
    def draws(self) -> bool:
        return self.form in ("overlay", "wpd")

    @property
    def is_large(self) -> bool:
        image = self.result.image
        return self.draws and (self.result.pages is not None or image.width * image.height > SMALL_PIXELS)

    def render(self, store: Store) -> bytes:
        return export(
            self.result,
            self.form,
            self.filename,
            lambda page: picture_as_sent(store.get(input_key(self.job_id)), page),
            self.chart,
        )


class _Errand(BaseModel):
    order: Order
    data_dir: Path
    store_url: str | None


def render_apart(order: Order, settings: Settings) -> Iterator[bytes] | Problem:
    """Blocks until the export lies in a temporary file, and gives its chunks."""
    errand = _Errand(order=order, data_dir=settings.data_dir, store_url=settings.store_url).model_dump_json().encode()
    with ExitStack() as unfinished:
        try:
            file = unfinished.enter_context(tempfile.TemporaryFile(dir=settings.data_dir))
            command = [sys.executable, "-P", "-m", __name__]
            run = subprocess.run(
                command, input=errand, stdout=file, stderr=subprocess.PIPE, timeout=settings.job_seconds
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unavailable("The gateway has no room or time to draw the picture. Retry shortly.") from error
        file.seek(0)
        if run.returncode == REFUSED:
            return Problem.model_validate_json(file.read())
        if run.returncode:
            cause = f"exit status {run.returncode}: {run.stderr[-2000:].decode(errors='replace')}"
            log.error("drawing failed", extra={"job_id": order.job_id, "cause": cause})
            raise UnchartError("The picture could not be drawn. The gateway's log has the details under the job's id.")
        unfinished.pop_all()
    return _chunks(file)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(MB):
            yield chunk


def _run_errand() -> int:
    errand = _Errand.model_validate_json(sys.stdin.buffer.read())
    try:
        store = Store(Settings(data_dir=errand.data_dir, store_url=errand.store_url))
        sys.stdout.buffer.write(errand.order.render(store))
    except UnchartError as error:
        sys.stdout.buffer.write(error.problem().model_dump_json().encode())
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(_run_errand())
