"""The files in a zip or tar archive, one at a time. Nothing is unpacked under a name from the archive."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import IO, cast

from unchart.schema.errors import InvalidInput, TooLarge, UnreadableImage
from unchart_service.uploads.body import MAX_NAME
from unchart_service.uploads.spool import Part
from unchart_workers.settings import MB

MAX_FILES = 10_000
MAX_ENTRIES = 4 * MAX_FILES  # folders and a Mac's shadow files count here too
MAX_RATIO = 100  # of unpacked to packed size, beyond `FREE_BYTES`; uncompressed bitmaps of charts reach about this
FREE_BYTES = 256 * MB
MAX_ZIP_INDEX = 6 * MB
MAX_TAR_HEADER = 64 * 1024
MAX_PAX_FIELDS = 64

_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_CLIMBS = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_ZIP_INDEX_ENTRY = b"PK\x01\x02"
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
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
    reader = _zip if archive.open().read(4) in _ZIP_STARTS else _tar
    try:
        for entries, member in enumerate(reader(archive), start=1):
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


class _ZipSource(io.BufferedReader):
    """Refuses an oversized index, which `zipfile` takes in with one read and then keeps at ten times the size."""

    indexed = False

    def read(self, size: int | None = -1) -> bytes:
        if self.indexed:
            return super().read(size)
        if (size or 0) > MAX_ZIP_INDEX or (data := super().read(size)).count(_ZIP_INDEX_ENTRY) > MAX_ENTRIES:
            raise too_many_files()
        return data


def _zip(archive: Part) -> Iterator[Member]:
    source = _ZipSource(archive.open().detach())
    with zipfile.ZipFile(source) as zipped:
        source.indexed = True
        if sum(info.compress_size for info in zipped.infolist()) > archive.size:
            raise zipfile.BadZipFile("entries overlap")
        for info in zipped.infolist():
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


class _TarSource:
    """The unpacked bytes of a tar file. Bounds its headers, which `tarfile` loads whole whatever size they declare."""

    def __init__(self, archive: Part) -> None:
        start = archive.open().read(8)
        unpack = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
        self._file = unpack(archive.open()) if unpack else archive.open()
        self.seek, self.tell, self.close = self._file.seek, self._file.tell, self._file.close
        self.allowance = MAX_TAR_HEADER  # bytes that may still be read
        self.at_end_mark = False

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.allowance:
            raise tarfile.ReadError("oversized header")
        self.allowance -= size
        data = self._file.read(size)
        self.at_end_mark = data == bytes(tarfile.BLOCKSIZE)
        return data


def _tar(archive: Part) -> Iterator[Member]:
    with (
        closing(_TarSource(archive)) as source,
        tarfile.open(fileobj=cast(IO[bytes], source), mode="r:", errors="replace") as tar,
    ):
        while info := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]  # it would keep every header
            if info.size < 0 or info.issparse() or len(tar.pax_headers) > MAX_PAX_FIELDS:
                raise tarfile.ReadError("unsupported header")
            name = f"{info.name}/" if info.isdir() else info.name
            headers = max(0, info.offset_data - info.offset - tarfile.BLOCKSIZE)
            source.allowance = info.size
            yield Member(name, info.size + headers, partial(_untar, tar, info))
            source.allowance = MAX_TAR_HEADER
        if not source.at_end_mark:  # `tarfile` takes a damaged or missing header for the end, which drops files unseen
            raise tarfile.ReadError("damaged header")
        source.allowance = MB
        source.read(MB)  # through the padding to the checksum of a compressed archive


def _untar(tar: tarfile.TarFile, info: tarfile.TarInfo) -> bytes:
    try:
        file = tar.extractfile(info) if info.isfile() else None
        return file.read() if file else _not_a_file()
    except _DAMAGE:
        raise _damaged() from None


def _not_a_file() -> bytes:
    raise UnreadableImage("This entry is a link or a device, not a file. Pack the file itself.")
