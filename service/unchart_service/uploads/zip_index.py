"""A zip reader whose index takes some 50 bytes an entry, where `zipfile` keeps an object of ten times that."""

import io
import pickle
import zipfile
from collections.abc import Iterator
from typing import IO, Any

_KEPT = (
    "filename",
    "flag_bits",
    "compress_type",
    "CRC",
    "compress_size",
    "file_size",
    "header_offset",
    "external_attr",
)


class _Packer(list[zipfile.ZipInfo]):
    """Takes what `zipfile` appends to its list of entries, and stays empty."""

    def __init__(self) -> None:
        self.packed = io.BytesIO()
        self.compressed_bytes = 0

    def append(self, info: zipfile.ZipInfo) -> None:
        self.compressed_bytes += info.compress_size
        pickle.dump((info.orig_filename, *(getattr(info, name) for name in _KEPT)), self.packed, protocol=2)


class _Forgetful(dict[str, zipfile.ZipInfo]):
    def __setitem__(self, name: str, info: zipfile.ZipInfo) -> None:
        pass


class PackedZip(zipfile.ZipFile):
    """Members are opened by the entries that `entries` gives, not by name."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._packer = _Packer()
        super().__init__(file)
        if self._packer.compressed_bytes > size:
            raise zipfile.BadZipFile("entries overlap")

    def _RealGetContents(self) -> Any:
        self.filelist, self.NameToInfo = self._packer, _Forgetful()
        return super()._RealGetContents()  # type: ignore[misc]

    def entries(self) -> Iterator[zipfile.ZipInfo]:
        packed = self._packer.packed
        end = packed.seek(0, io.SEEK_END)
        packed.seek(0)
        while packed.tell() < end:
            original_name, *values = pickle.load(packed)
            info = zipfile.ZipInfo(original_name)
            for name, value in zip(_KEPT, values, strict=True):
                setattr(info, name, value)
            yield info
