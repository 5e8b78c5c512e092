"""The blob store: a folder, or an S3-compatible bucket."""

import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, TypeVar

from obstore.exceptions import BaseError
from obstore.store import LocalStore, ObjectStore, from_url

from unchart.schema.errors import NotFound
from unchart_workers.errors import Misconfigured, Unavailable
from unchart_workers.logs import log
from unchart_workers.settings import MB, Settings

RETRY_SECONDS = 5  # how long a request hangs on during an outage
RESUMES = 3  # times running that a download may break off without getting further
THREADS = 16

Given = TypeVar("Given")
Returned = TypeVar("Returned")


def side_by_side(work: Callable[[Given], Returned], items: Sequence[Given]) -> list[Returned]:
    """For work on many small blobs, to hide the store's latency."""
    if len(items) < 2:
        return [work(item) for item in items]
    size = -(-len(items) // THREADS)  # a share for each thread, since a task for each item costs more than most work
    with ThreadPoolExecutor(THREADS) as threads:
        shares = threads.map(lambda start: list(map(work, items[start : start + size])), range(0, len(items), size))
        return [answer for share in shares for answer in share]


def open_bucket(url: str, retry_seconds: float = RETRY_SECONDS) -> ObjectStore:
    return from_url(url, retry_config={"retry_timeout": timedelta(seconds=retry_seconds)})


class Store:
    """Every method raises `Unavailable` when the store fails."""

    def __init__(self, settings: Settings) -> None:
        self._min_free = settings.min_free_mb * MB
        self.copies = settings.data_dir / "copies"
        self._blobs: ObjectStore
        try:
            if settings.store_url is None:
                settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                (settings.data_dir / "store").mkdir(mode=0o700, exist_ok=True)
                self._blobs = LocalStore((settings.data_dir / "store").resolve())
            elif settings.store_url.startswith("file:"):
                self._blobs = LocalStore.from_url(settings.store_url, mkdir=True)
            else:
                self._blobs = open_bucket(settings.store_url)
        except (BaseError, OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise Misconfigured(f"The store cannot be opened: {cause}. Check its folder or its URL.") from None
        self.folder: Path | None = self._blobs.prefix if isinstance(self._blobs, LocalStore) else None

    def put(self, key: str, data: bytes | IO[bytes]) -> None:
        """Returns once the blob would survive a power cut."""
        with _reported():
            if self.folder:
                _write_durably(self.folder / key, io.BytesIO(data) if isinstance(data, bytes) else data)
            else:
                self._blobs.put(key, data, max_concurrency=2)

    def create(self, key: str, data: bytes) -> None:
        """A `put` that is cheaper for a new key. A crash can leave part of the blob."""
        self.create_all({key: data})

    def create_all(self, blobs: Mapping[str, bytes]) -> None:
        """`create` for many small blobs, with one sync of their folder."""

        def write(key: str) -> None:
            if self.folder:
                with suppress(FileExistsError):
                    return _create_synced(f"{self.folder}/{key}", blobs[key])
            return self.put(key, blobs[key])

        with _reported():
            side_by_side(write, list(blobs))
            for folder in {key.rpartition("/")[0] for key in blobs} if self.folder else ():
                _sync_folder(f"{self.folder}/{folder}")

    def get(self, key: str) -> bytes:
        with _reported(), _found():
            return (self.folder / key).read_bytes() if self.folder else b"".join(self._download(key))

    def open(self, key: str) -> IO[bytes]:
        """The blob as a file for the caller to close, without holding it in memory."""
        with _reported(), _found(), ExitStack() as unfinished:
            if self.folder:
                return (self.folder / key).open("rb")
            file = unfinished.enter_context(tempfile.SpooledTemporaryFile(MB))
            file.writelines(self._download(key))
            file.seek(0)
            unfinished.pop_all()
            return file

    def _download(self, key: str) -> Iterator[bytes]:
        """Goes on from where a request broke off or ran out of time. obstore does so only within the retry time."""
        received = failures = 0
        while True:
            answer = self._blobs.get(key, options={"range": {"offset": received}} if received else None)
            try:
                for chunk in answer.stream(min_chunk_size=1):
                    received, failures = received + len(chunk), 0
                    yield bytes(chunk)
                return
            except BaseError:
                failures += 1
                if failures == RESUMES:
                    raise

    def has(self, key: str) -> bool:
        with _reported(), suppress(FileNotFoundError):
            return bool(self._blobs.head(key))
        return False

    def on_disk(self, key: str) -> Path:
        """A local file with a blob that never changes. A bucket's blob is copied once, under its last name."""
        if self.folder:
            return self.folder / key
        copy = self.copies / key.rpartition("/")[2]
        with _reported():
            if not copy.exists():
                self.copies.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self.open(key) as blob:
                    _write_durably(copy, blob)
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

    def sizes(self, prefix: str) -> dict[str, int]:
        with _reported():
            return {blob["path"]: blob["size"] for page in self._blobs.list(prefix, chunk_size=500) for blob in page}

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


def _create_synced(path: str, data: bytes) -> None:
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
def _found() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFound("The job's file is not in the store. It was deleted, or the store URL differs.") from None


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        log.error("store failed", extra={"cause": str(error)})
        raise Unavailable("The store is full or cannot be reached. Retry shortly.") from error
