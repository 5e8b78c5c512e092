"""A request body's parts, kept end to end in one temporary file."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


@dataclass(slots=True)
class Part:
    spool: IO[bytes]
    name: str
    filename: str | None
    start: int
    size: int = 0

    def read(self) -> bytes:
        self.spool.seek(self.start)
        return self.spool.read(self.size)

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Window(self))


class _Window(io.RawIOBase):
    """One part as a file of its own."""

    def __init__(self, part: Part) -> None:
        self._part, self._at = part, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        target = offset + (0, self._at, self._part.size)[whence]
        if target < 0:
            raise OSError("seek before the start of the part")
        self._at = target
        return target

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        self._part.spool.seek(self._part.start + min(self._at, self._part.size))
        data = self._part.spool.read(max(0, min(len(view), self._part.size - self._at)))
        view[: len(data)] = data
        self._at += len(data)
        return len(data)


def fingerprint(context: str, parts: Iterable[Part]) -> str:
    """Equal for two requests that ask the same thing, whatever their multipart boundaries."""
    digest = hashlib.sha256(context.encode())
    for part in parts:
        digest.update(repr((part.filename, hashlib.file_digest(part.open(), "sha256").digest())).encode())
    return digest.hexdigest()[:32]
