"""Where a command's results go: one file an input, or standard output. Progress goes to standard error."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tqdm import tqdm

from unchart.export.formats import FILE_TYPES, PICTURE_FORMATS
from unchart.export.grid import Record, records_csv
from unchart.export.points import HEADER
from unchart.schema.errors import InvalidInput, InvalidOptions, Problem
from unchart_service.cli.failures import complaints
from unchart_service.cli.inputs import Input
from unchart_service.cli.rendering import Rendered, Rendering


class Output:
    def __init__(self, inputs: Sequence[Input], folder: Path | None, render: Rendering) -> None:
        self.folder, self.render, self.failures = folder, render, 0
        self._started = False
        self._records: list[Record] = []
        self._sources = {source.location.resolve() for source in inputs if isinstance(source.location, Path)}
        self._stems = {source.stem.casefold() for source in inputs}
        if folder:
            for source in inputs:
                self._protect(self.path(source))
        elif render.form in PICTURE_FORMATS and (render.many or sys.stdout.isatty()):
            raise InvalidOptions(f"--format {render.form} makes a binary file for each input. Pass --out DIR.")
        # Off a terminal, each update is a line in someone's log.
        self._progress = tqdm(
            total=len(inputs), unit="file", disable=len(inputs) == 1, mininterval=0.2 if sys.stderr.isatty() else 10
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.close()
        if self._records:  # a table's columns are known only once every input has been read
            sys.stdout.buffer.write(records_csv(self._records).encode())

    def path(self, source: Input, failed: bool = False, part: str = "") -> Path:
        suffix = FILE_TYPES["json" if failed else self.render.form].suffix
        return (self.folder or Path()) / f"{source.stem}{part}{suffix}"

    def add(self, source: Input, rendered: Rendered, part: str = "") -> None:
        """Writes what became of an input or, with `part`, of a later page of it."""
        if isinstance(rendered, Problem):
            files, said = {"": rendered.model_dump_json().encode()}, complaints(source.name, rendered)
        else:
            files, said = rendered.files, complaints(source.name, rendered.failed_pages)
            self._records += rendered.records
        failed = isinstance(rendered, Problem)
        for own_part, data in files.items():
            if (added := part + own_part) and f"{source.stem}{added}".casefold() in self._stems:
                raise InvalidOptions(f"{source.stem + added!r} would name the outputs of two files. Rename one.")
            if self.folder:
                self._write(self.path(source, failed, added), data)
            elif not failed or self.render.form == "json":
                sys.stdout.buffer.write(self._for_stream(source, data))
                sys.stdout.buffer.flush()
        self.count(said, counted=not part)

    def count(self, said: Sequence[str], counted: bool = True) -> None:
        """Counts an input as done, and as failed if anything is `said` against it."""
        for line in said:
            self._progress.write(line, file=sys.stderr)
        self.failures += bool(said)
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
            case "json" if self.render.many:
                return b'{"file":%b,%b\n' % (json.dumps(source.name).encode(), data[1:])
            case "json":
                return data + b"\n"
            case "csv" if not first:
                return data.removeprefix(HEADER.encode())
        return data
