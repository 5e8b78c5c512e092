"""Where a command's results go: one file an input, or standard output. Progress goes to standard error."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from tqdm import tqdm

from unchart.export.formats import FILE_TYPES, Format, export
from unchart.export.points import HEADER
from unchart.schema.errors import InvalidInput, InvalidOptions, Problem, UnchartError
from unchart.schema.result import Result
from unchart_service.cli.inputs import Input
from unchart_service.pictures import picture_as_sent

Rendered = bytes | Problem


@dataclass(frozen=True)
class Rendering:
    form: Format
    chart: int | None

    def __call__(self, source: Input, outcome: Result | UnchartError) -> Rendered:
        if isinstance(outcome, UnchartError):
            return outcome.problem()
        try:
            return export(outcome, self.form, source.name, partial(picture_as_sent, source.path), self.chart)
        except UnchartError as error:
            return error.problem()


class Output:
    def __init__(
        self, inputs: Sequence[Input], folder: Path | None, form: Format, chart: int | None = None, many: bool = False
    ) -> None:
        self.folder, self.render, self.failures = folder, Rendering(form, chart), 0
        self._many, self._started = many, False
        self._sources = {source.path.resolve() for source in inputs}
        if folder:
            for source in inputs:
                self._protect(self.path(source))
        elif form in ("overlay", "wpd") and (many or sys.stdout.isatty()):
            raise InvalidOptions(f"--format {form} makes a binary file for each input. Pass --out DIR.")
        # Off a terminal, each update is a line in someone's log.
        self._progress = tqdm(
            total=len(inputs), unit="file", disable=len(inputs) == 1, mininterval=0.2 if sys.stderr.isatty() else 10
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.close()

    def path(self, source: Input, failed: bool = False) -> Path:
        suffix = FILE_TYPES["json" if failed else self.render.form].suffix
        return (self.folder or Path()) / f"{source.stem}{suffix}"

    def add(self, source: Input, rendered: Rendered, counted: bool = True) -> None:
        failed = isinstance(rendered, Problem)
        data = rendered.model_dump_json().encode() if isinstance(rendered, Problem) else rendered
        if isinstance(rendered, Problem):
            self._progress.write(f"{source.name!r}: {data.decode()}", file=sys.stderr)
        if self.folder:
            self._write(self.path(source, failed), data)
        elif not failed or self.render.form == "json":
            sys.stdout.buffer.write(self._for_stream(source, data))
            sys.stdout.buffer.flush()
        self.count(failed, counted)

    def count(self, failed: bool, counted: bool = True) -> None:
        self.failures += failed
        self._progress.update(counted)

    def _write(self, path: Path, data: bytes) -> None:
        """A file appears whole or not at all."""
        self._protect(path)
        unfinished = path.with_name(f".{path.name[:200]}.part")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(data)
            unfinished.replace(path)
        except OSError as error:
            raise InvalidInput(f"Cannot write {str(path)!r}: {error.strerror}. Choose another --out.") from None

    def _protect(self, path: Path) -> None:
        if path.resolve() in self._sources:
            raise InvalidOptions(f"Writing {str(path)!r} would replace an input. Choose another --out.")

    def _for_stream(self, source: Input, data: bytes) -> bytes:
        first, self._started = not self._started, True
        match self.render.form:
            case "json" if self._many:
                return b'{"file":%b,%b\n' % (json.dumps(source.name).encode(), data[1:])
            case "json":
                return data + b"\n"
            case "csv" if not first:
                return data.removeprefix(HEADER.encode())
            case "table" if not first:
                return b"\r\n" + data
        return data
