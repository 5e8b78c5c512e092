"""What `extract --server` has sent and written, so that a second run goes on where the first stopped."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

NAME = ".unchart-journal"


class Note(BaseModel):
    version: Literal[1] = 1
    file: str  # a hash of the file's name and content and of what was asked, so a change is never skipped
    state: Literal["sent", "written", "failed", "again"]
    batch: str = ""
    index: int = 0
    output: int = 0  # when the output was written, in nanoseconds
    complaints: list[str] = []  # what was said of the file or its pages, to be said again


class Journal:
    """One note a line, in the output folder. The last note about a file counts. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / NAME if folder else None
        self.notes: dict[str, Note] = {}
        if self._path and self._path.exists():
            for line in self._path.read_bytes().splitlines():
                with suppress(ValidationError):  # a line cut short by a kill
                    note = Note.model_validate_json(line)
                    self.notes[note.file] = note

    def add(self, *notes: Note) -> None:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.writelines(f"\n{note.model_dump_json()}" for note in notes)
