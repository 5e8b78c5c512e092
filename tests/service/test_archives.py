"""The archive reader alone: every usual packing, and the bounds on what an archive's headers may cost."""

import io
import tarfile

import pytest

from tests.service.packing import tarred, zipped
from unchart.schema.errors import InvalidInput, TooLarge
from unchart_service.uploads.archives import MAX_ENTRIES, members
from unchart_service.uploads.spool import Part

FILES = {"PKG/a.png": b"first", "é" * 150: bytes(512), "c.svg": b"x" * 200_000}


def part(archive):
    return Part(io.BytesIO(archive), "archive", None, 0, len(archive))


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_tar_is_read_however_it_is_compressed(mode):
    assert {member.name: member.read() for member in members(part(tarred(FILES, mode)))} == FILES


def test_a_damaged_header_does_not_pass_for_the_end():
    archive = tarred({"a.png": b"a", "b.png": b"b"}, "w").replace(b"b.png", b"c.png")
    with pytest.raises(InvalidInput, match="damaged"):
        list(members(part(archive)))


@pytest.mark.parametrize(
    "change", [{"pax_headers": {"comment": "x" * 100_000}}, {"type": tarfile.GNUTYPE_SPARSE}, {"size": -512}]
)
def test_a_costly_header_is_refused(change):
    info = tarfile.TarInfo("b.png")
    for name, value in change.items():
        setattr(info, name, value)
    header = info.tobuf(tarfile.PAX_FORMAT if info.pax_headers else tarfile.GNU_FORMAT)
    with pytest.raises(InvalidInput, match="damaged"):
        list(members(part(tarred({"a.png": b"a"}, "w")[:1024] + header + bytes(2048))))


def test_a_zip_with_too_many_entries_is_refused_before_any_is_read():
    with pytest.raises(TooLarge, match="at most"):
        next(members(part(zipped({str(number): b"" for number in range(MAX_ENTRIES + 1)}, 0))))
