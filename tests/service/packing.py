"""Archives for tests and benchmarks."""

import io
import tarfile
import zipfile


def zipped(files: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED, level: int = 1) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method, compresslevel=level) as packing:
        for name, data in files.items():
            packing.writestr(name, data)
    return archive.getvalue()


def tarred(files: dict[str, bytes], mode: str = "w:gz") -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode=mode) as packing:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            packing.addfile(info, io.BytesIO(data))
    return archive.getvalue()


def declaring(size: int, kind: bytes = tarfile.REGTYPE) -> bytes:
    """The start of a tar file whose first entry says that it has this size."""
    info = tarfile.TarInfo("a.png")
    info.size, info.type = size, kind
    return info.tobuf(tarfile.GNU_FORMAT) + bytes(2048)
