"""`unchart extract --server`: sends files in batches, and writes results as they finish."""

import hashlib
import io
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from PIL import Image

from unchart.intake import check_bytes, read_bytes
from unchart.schema.errors import Problem, UnchartError
from unchart.schema.options import Options
from unchart_service.cli.failures import complaints
from unchart_service.cli.inputs import Input
from unchart_service.cli.journal import Journal, Note
from unchart_service.cli.output import Output
from unchart_service.cli.rendering import Rendered
from unchart_service.client import Client, ServerError, outcome_of
from unchart_workers.errors import Canceled
from unchart_workers.settings import MB

BATCH_FILES = 100  # each is open while its batch uploads
BATCH_BYTES = 100 * MB
BATCHES_AHEAD = 20
FINAL_CODES = ("unreadable_image", "too_large", "no_chart_found", "unsupported_chart")  # a second run skips these


@dataclass(frozen=True)
class _File:
    source: Input
    key: str
    size: int

    @property
    def is_url(self) -> bool:
        return isinstance(self.source.location, str)


@dataclass
class _Run:
    client: Client
    options: Options
    output: Output
    journal: Journal
    sent: deque[tuple[str, dict[int, _File]]] = field(default_factory=deque)  # each batch's files, by their index

    def extract(self, inputs: Sequence[Input]) -> None:
        earlier: dict[str, dict[int, _File]] = {}
        fresh = []
        for file in self._unfinished(inputs):
            note = self.journal.notes.get(file.key)
            if note and note.state == "sent":
                earlier.setdefault(note.batch, {})[note.index] = file
            else:
                fresh.append(file)
        lost = [file for batch_id, files in earlier.items() for file in self._collect(batch_id, files)]
        for files in _batches([*lost, *fresh]):
            self._send(files)
            if len(self.sent) >= BATCHES_AHEAD:
                self._collect_oldest()
        while self.sent:
            self._collect_oldest()

    def _unfinished(self, inputs: Sequence[Input]) -> Iterator[_File]:
        for source in inputs:
            try:
                file = self._identify(source)
            except UnchartError as error:
                self.output.add(source, error.problem())
                continue
            note = self.journal.notes.get(file.key)
            if note and note.output and note.output == self._written_at(source, note.state == "failed"):
                self.output.count(note.complaints)
            else:
                yield file

    def _identify(self, source: Input) -> _File:
        data = source.location.encode() if isinstance(source.location, str) else read_bytes(source.location)
        check_bytes(len(data))
        asked = repr((source.stem, self.options.model_dump_json(), self.output.render))
        return _File(source, hashlib.sha256(asked.encode() + data).hexdigest()[:32], len(data))

    def _written_at(self, source: Input, failed: bool) -> int:
        path = self.output.path(source, failed)
        return path.stat().st_mtime_ns if self.output.folder and path.exists() else 0

    def _send(self, files: Sequence[_File]) -> None:
        if files[0].is_url:
            batch = self.client.submit_urls([str(file.source.location) for file in files], self.options)
        else:
            paths = [(file.source.name, Path(file.source.location)) for file in files]
            batch = self.client.submit_batch(paths, self.options)
        self.journal.add(*(Note(file=file.key, state="sent", batch=batch.id, index=i) for i, file in enumerate(files)))
        self.sent.append((batch.id, dict(enumerate(files))))

    def _collect_oldest(self) -> None:
        for file in self._collect(*self.sent.popleft()):
            self._write(file, Canceled("The job was deleted on the server. Run the command again.").problem())

    def _collect(self, batch_id: str, files: dict[int, _File]) -> list[_File]:
        """Writes the batch's results, and returns the files that the server no longer has."""
        held: dict[int, tuple[_File, Rendered]] = {}  # standard output keeps the order of the inputs
        try:
            for job in self.client.results(batch_id):
                if job.index is not None and (file := files.pop(job.index, None)):
                    picture = partial(self._page_of, job.id) if file.is_url else None
                    rendered = self.output.render(file.source, outcome_of(job), picture)
                    if self.output.folder:
                        self._write(file, rendered)
                    else:
                        held[job.index] = file, rendered
        except ServerError as error:
            if error.code != "not_found":
                raise
        for index in sorted(held):
            self._write(*held[index])
        return list(files.values())

    def _page_of(self, job_id: str, page: int) -> Image.Image:
        return Image.open(io.BytesIO(self.client.input(job_id, page))).convert("RGB")

    def _write(self, file: _File, rendered: Rendered) -> None:
        self.output.add(file.source, rendered)
        failed = isinstance(rendered, Problem)
        failure = rendered if isinstance(rendered, Problem) else rendered.failed_pages
        if any(
            each.code not in FINAL_CODES for each in ([failure] if isinstance(failure, Problem) else failure.values())
        ):
            self.journal.add(Note(file=file.key, state="again"))
        else:
            written, said = self._written_at(file.source, failed), complaints(file.source.name, failure)
            state: Literal["failed", "written"] = "failed" if failed else "written"
            self.journal.add(Note(file=file.key, state=state, output=written, complaints=said))


def extract_remotely(inputs: Sequence[Input], options: Options, output: Output, client: Client) -> None:
    _Run(client, options, output, Journal(output.folder)).extract(inputs)


def _batches(files: Sequence[_File]) -> Iterator[list[_File]]:
    """A batch holds either uploads or URLs."""
    for _, alike in groupby(files, lambda file: file.is_url):
        batch: list[_File] = []
        for file in alike:
            batch.append(file)
            if len(batch) >= BATCH_FILES or sum(each.size for each in batch) >= BATCH_BYTES:
                yield batch
                batch = []
        if batch:
            yield batch
