"""The blob store: a folder, or an S3-compatible bucket."""

import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO

from obstore.exceptions import BaseError
from obstore.store import LocalStore, ObjectStore, from_url

from unchart.schema.errors import NotFound
from unchart_workers.errors import Unavailable
from unchart_workers.jobs import created_ms
from unchart_workers.logs import log
from unchart_workers.settings import MB, Settings

JOBS = "v1/jobs"
SEGMENTS = "v1/segments"
HOUR_MS = 3_600_000


def input_key(job_id: str) -> str:
    return f"{JOBS}/{created_ms(job_id) // HOUR_MS}/{job_id}.input"


def record_key(job_id: str, attempt: int) -> str:
    """Each attempt writes under its own name, so a worker that lost its lease cannot overwrite the result."""
    return f"{JOBS}/{created_ms(job_id) // HOUR_MS}/{job_id}.{attempt}.json"


def picture_key(job_id: str, attempt: int) -> str:
    return record_key(job_id, attempt).removesuffix("json") + "png"


def segment_key(segment_id: str) -> str:
    return f"{SEGMENTS}/{segment_id}"


class Store:
    """Every method raises `Unavailable` when the store fails."""

    def __init__(self, settings: Settings) -> None:
        self._min_free = settings.min_free_mb * MB
        self.copies = settings.data_dir / "copies"
        self._blobs: ObjectStore
        if settings.store_url is None:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            (settings.data_dir / "store").mkdir(mode=0o700, exist_ok=True)
            self._blobs = LocalStore((settings.data_dir / "store").resolve())
        elif settings.store_url.startswith("file:"):
            self._blobs = LocalStore.from_url(settings.store_url, mkdir=True)
        else:
            self._blobs = from_url(settings.store_url, retry_config={"retry_timeout": timedelta(seconds=5)})
        self.folder: Path | None = self._blobs.prefix if isinstance(self._blobs, LocalStore) else None

    def put(self, key: str, data: bytes | IO[bytes]) -> None:
        """Returns once the blob would survive a power cut."""
        with _reported():
            if self.folder:
                _write_durably(self.folder / key, io.BytesIO(data) if isinstance(data, bytes) else data)
            else:
                self._blobs.put(key, data, max_concurrency=2)

    def create(self, key: str, data: bytes) -> None:
        """A cheaper `put`, for a new key that nothing names until this returns. A crash can leave part of the blob."""
        if not self.folder:
            return self.put(key, data)
        with _reported():
            return _create_durably(f"{self.folder}/{key}", data)

    def get(self, key: str) -> bytes:
        with _reported():
            try:
                return bytes(self._blobs.get(key).bytes())
            except FileNotFoundError:
                raise NotFound(
                    "The job's file is not in the store. It was deleted, or the store URL differs."
                ) from None

    def on_disk(self, key: str) -> Path:
        """A local file with a blob that never changes. A bucket's blob is copied once, under its last name."""
        if self.folder:
            return self.folder / key
        copy = self.copies / key.rpartition("/")[2]
        with _reported():
            if not copy.exists():
                self.copies.mkdir(mode=0o700, parents=True, exist_ok=True)
                _write_durably(copy, io.BytesIO(self.get(key)))
        return copy

    def delete(self, keys: Iterable[str]) -> None:
        with _reported():
            for key in keys:
                with suppress(FileNotFoundError):
                    self._blobs.delete(key)

    def folders(self, prefix: str) -> list[str]:
        with _reported():
            return list(self._blobs.list_with_delimiter(prefix)["common_prefixes"])

    def keys(self, prefix: str) -> Iterator[list[str]]:
        """The keys under a prefix, a page at a time."""
        with _reported():
            for page in self._blobs.list(prefix, chunk_size=500):
                yield [blob["path"] for blob in page]

    def require_room(self) -> None:
        """Uploads stop early, so that the jobs already accepted have room for their results."""
        with _reported():
            if self.folder and shutil.disk_usage(self.folder).free < self._min_free:
                raise Unavailable("The store's disk is full. Retry once the operator has freed space.")


def _write_durably(path: Path, source: IO[bytes]) -> None:
    """obstore never syncs a local file, so an acknowledged upload could be lost."""
    _make_folder(path.parent)
    unfinished = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        with unfinished.open("xb") as file:
            shutil.copyfileobj(source, file, MB)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError:
        unfinished.unlink(missing_ok=True)
        raise
    _sync_folder(path.parent)


def _create_durably(path: str, data: bytes) -> None:
    """In few system calls, since each hands the interpreter to another thread and waits to get it back."""
    folder, flags = path.rpartition("/")[0], os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_SYNC
    try:
        descriptor = os.open(path, flags, 0o666)
    except FileNotFoundError:
        _make_folder(Path(folder))
        descriptor = os.open(path, flags, 0o666)
    try:
        left = memoryview(data)
        while left:
            left = left[os.write(descriptor, left) :]
    except OSError:
        Path(path).unlink(missing_ok=True)
        raise
    finally:
        os.close(descriptor)
    _sync_folder(folder)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path | str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        log.error("store failed", extra={"cause": str(error)})
        raise Unavailable("The store is full or cannot be reached. Retry shortly.") from error
