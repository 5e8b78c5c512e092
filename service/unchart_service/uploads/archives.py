"""The files in a zip or tar archive, one at a time. Nothing is unpacked under a name from the archive."""

import io
import lzma
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from unchart.schema.errors import InvalidInput, TooLarge, UnreadableImage
from unchart_service.uploads.body import MAX_NAME
from unchart_service.uploads.spool import Part
from unchart_service.uploads.zip_index import PackedZip
from unchart_workers.settings import MB

MAX_FILES = 10_000
MAX_ENTRIES = 4 * MAX_FILES  # folders and a Mac's shadow files count here too
MAX_RATIO = 100  # of unpacked to packed size, beyond `FREE_BYTES`; uncompressed bitmaps of charts reach about this
FREE_BYTES = 256 * MB
MAX_ZIP_INDEX = 6 * MB
MAX_TAR_HEADER = 64 * 1024

_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_CLIMBS = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)


@dataclass(frozen=True, slots=True)
class Member:
    """`read` works until the next member is taken. It raises `UnreadableImage` if this member alone is at fault."""

    name: str
    size: int
    read: Callable[[], bytes]


def members(archive: Part) -> Iterator[Member]:
    """The archive's files, without folders and the litter that desktops add.

    Sizes are checked as the archive declares them, before anything is unpacked. A member never yields more.
    """
    room, files = FREE_BYTES + MAX_RATIO * archive.size, 0
    try:
        for entries, member in enumerate(_zip(archive) if archive.open().read(2) == b"PK" else _tar(archive), start=1):
            room -= member.size
            name = _clean_name(member.name)
            wanted = bool(name) and not name.endswith("/") and not _LITTER.search(name)
            files += wanted
            if room < 0:
                raise TooLarge(f"The archive unpacks to over {MAX_RATIO} times its size. Send it uncompressed.")
            if files > MAX_FILES or entries > MAX_ENTRIES:
                raise too_many_files()
            if wanted:
                yield Member(name, member.size, member.read)
    except _DAMAGE:
        raise _damaged() from None


def _damaged() -> InvalidInput:
    return InvalidInput("The archive is damaged, or is not a zip or tar file. Pack it again.")


def too_many_files() -> TooLarge:
    return TooLarge(f"A batch holds at most {MAX_FILES:,} files. Split it into several batches.")


def _clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.replace("\\", "/"))
    if len(name) > MAX_NAME or _CLIMBS.search(name):
        raise InvalidInput(f"The path {name[:80]!r} is too long or leads out of the archive. Use short relative paths.")
    return re.sub(r"^(\./+)+", "", name)


class _ShortReads(io.BufferedReader):
    """`zipfile` loads its whole index with one read."""

    limit: int | None = MAX_ZIP_INDEX

    def read(self, size: int | None = -1) -> bytes:
        if self.limit and size and size > self.limit:
            raise too_many_files()
        return super().read(size)


def _zip(archive: Part) -> Iterator[Member]:
    file = _ShortReads(archive.open().detach())
    with PackedZip(file, archive.size) as zipped:
        file.limit = None
        for info in zipped.entries():
            name = info.filename
            if not info.flag_bits & _UTF8_FLAG:
                with suppress(UnicodeError):  # macOS and Linux write UTF-8 without saying so
                    name = name.encode("cp437").decode()
            yield Member(name, info.file_size, partial(_unzip, zipped, info))


def _unzip(zipped: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _not_a_file()
    # `zipfile` bounds the output of these two methods only.
    if info.flag_bits & _ENCRYPTED_FLAG or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableImage("The file is encrypted or packed by a method other than deflate. Use a plain zip.")
    try:
        with zipped.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE:
        raise UnreadableImage("The file is damaged inside the archive. Pack it again.") from None


class _ShortHeaders(tarfile.TarInfo):
    """`tarfile` loads long names, extended headers and sparse maps whole."""

    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        extends = self.type in (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK, b"x", b"g", b"X")
        if self.size < 0 or (extends and self.size > MAX_TAR_HEADER) or len(tar.pax_headers) > 64:
            raise tarfile.ReadError("oversized header")
        return super()._proc_member(tar)  # type: ignore[misc]

    def _refuse_sparse(self, *_: object) -> None:
        raise tarfile.ReadError("sparse file")

    _proc_sparse = _proc_gnusparse_10 = _refuse_sparse

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Any:
        """`tarfile` takes a damaged or missing header for the archive's end, which would drop files unseen."""
        try:
            return super().fromtarfile(tar)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError("damaged header") from None


def _tar(archive: Part) -> Iterator[Member]:
    with tarfile.open(fileobj=archive.open(), tarinfo=_ShortHeaders, errors="replace") as tar:
        while info := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]
            name = f"{info.name}/" if info.isdir() else info.name
            headers = max(0, info.offset_data - info.offset - tarfile.BLOCKSIZE)
            yield Member(name, abs(info.size) + headers, partial(_untar, tar, info))
        tar.fileobj.read(MB)  # through the padding to the checksum of a compressed archive


def _untar(tar: tarfile.TarFile, info: tarfile.TarInfo) -> bytes:
    try:
        file = tar.extractfile(info) if info.isfile() else None
        return file.read() if file else _not_a_file()
    except _DAMAGE:
        raise _damaged() from None


def _not_a_file() -> bytes:
    raise UnreadableImage("This entry is a link or a device, not a file. Pack the file itself.")
