"""`unchart extract --server`: sends files in batches, and writes results as they finish."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from unchart.intake import check_bytes, read_bytes
from unchart.schema.errors import InvalidOptions, Problem, UnchartError
from unchart.schema.options import Options
from unchart_service.cli.inputs import Input
from unchart_service.cli.journal import Journal, Note
from unchart_service.cli.output import Output, Rendered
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
                self.output.count(note.state == "failed")
            else:
                yield file

    def _identify(self, source: Input) -> _File:
        data = read_bytes(source.path)
        check_bytes(len(data))
        asked = repr((source.stem, self.options.model_dump_json(), self.output.render))
        return _File(source, hashlib.sha256(asked.encode() + data).hexdigest()[:32], len(data))

    def _written_at(self, source: Input, failed: bool) -> int:
        path = self.output.path(source, failed)
        return path.stat().st_mtime_ns if self.output.folder and path.exists() else 0

    def _send(self, files: Sequence[_File]) -> None:
        batch = self.client.submit_batch([(file.source.name, file.source.path) for file in files], self.options)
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
                    rendered = self.output.render(file.source, outcome_of(job))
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

    def _write(self, file: _File, rendered: Rendered) -> None:
        self.output.add(file.source, rendered)
        failed = isinstance(rendered, Problem)
        if isinstance(rendered, Problem) and rendered.code not in FINAL_CODES:
            self.journal.add(Note(file=file.key, state="again"))
        else:
            written = self._written_at(file.source, failed)
            self.journal.add(Note(file=file.key, state="failed" if failed else "written", output=written))


def extract_remotely(inputs: Sequence[Input], options: Options, output: Output, url: str, api_key: str | None) -> None:
    if not url.startswith(("http://", "https://")):
        raise InvalidOptions("--server must start with http:// or https://.")
    with Client(url, api_key) as client:
        _Run(client, options, output, Journal(output.folder)).extract(inputs)


def _batches(files: Sequence[_File]) -> Iterator[list[_File]]:
    batch: list[_File] = []
    for file in files:
        batch.append(file)
        if len(batch) >= BATCH_FILES or sum(each.size for each in batch) >= BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
