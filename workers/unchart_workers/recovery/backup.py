"""Copies a store that is in use. The store is all there is to copy, since Redis can be rebuilt from it."""

from collections.abc import Iterable
from pathlib import Path

from unchart.schema.errors import InvalidInput, NotFound
from unchart_workers.errors import Unavailable, operator_told
from unchart_workers.layout import CARD, JOBS, MARKER, SECRETS, SEGMENTS, id_of, segment_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.connection import STORE_KEY, reported
from unchart_workers.recovery.marker import holds_work, mark, read_marker
from unchart_workers.recovery.rebuild import latest_manifests
from unchart_workers.settings import Settings
from unchart_workers.store import Store, side_by_side

PASSES = 100  # over one folder; each copies only what the last one missed, so few are needed


@operator_told()
def back_up(settings: Settings, folder: Path) -> int:
    """Returns the number of files. The copy has everything that was acknowledged before it began."""
    store = Store(settings)
    marker = read_marker(store)
    if marker is None:
        raise InvalidInput(
            "There is no store here, or one of an earlier version. Check the data folder, or start unchart on it once."
        )
    if any(folder.glob("*")):
        raise InvalidInput(f"{folder} is not empty. Name a new folder.")
    backup = _in(folder)
    count = _copy_all(store, backup)
    backup.put(MARKER, marker.model_dump_json().encode())  # last, so that a backup that broke off cannot be restored
    return count


@operator_told()
def restore(folder: Path, settings: Settings) -> int:
    """Returns the number of files. A Redis that the settings name is filled too, so running parts see the work."""
    marker = read_marker(_in(folder)) if (folder / "store").is_dir() else None
    if marker is None:
        raise InvalidInput(f"{folder} is not a finished backup. Name a folder that `unchart backup` wrote.")
    store, ledger = Store(settings), Ledger(settings) if settings.redis_url else None
    if holds_work(store) or (settings.data_dir / "redis").exists():
        raise InvalidInput("The deployment already holds jobs or collections. Restore into an empty one.")
    if ledger:
        ledger.pair()  # refuses a Redis that is another store's
    count = _copy_all(_in(folder), store)
    store.put(MARKER, marker.model_copy(update={"id": mark(store).id}).model_dump_json().encode())
    if ledger:
        with reported():
            ledger.redis.delete(STORE_KEY)
        ledger.pair(rebuild=True)
    return count


def _in(folder: Path) -> Store:
    """A backup is laid out as a data folder, and as private."""
    return Store(Settings(data_dir=folder, store_url=None))


def _copy_all(source: Store, target: Store) -> int:
    """Jobs go before collections, so that an addition that shows as finished is in its collection."""
    return sum(_copy_folder(source, target, folder) for folder in [*sorted(source.folders(JOBS)), SEGMENTS, SECRETS])


def _copy_folder(source: Store, target: Store, folder: str) -> int:
    """Goes over the folder until all that one listing shows has been copied."""
    copied: dict[str, int] = {}

    def copy(key: str) -> None:
        try:
            with source.open(key) as blob:
                target.put(key, blob)
                copied[key] = blob.tell()
        except NotFound:  # deleted or replaced since the listing
            copied.pop(key, None)

    for _ in range(PASSES):
        listed = source.sizes(folder)
        if folder == SEGMENTS:  # one listing can miss both a card that is removed meanwhile and its successor
            listed |= source.sizes(folder)
        wanted = {key: listed.get(key, -1) for key in _needed(source, folder, listed)}
        side_by_side(copy, [key for key, size in wanted.items() if copied.get(key) != size])
        if all(copied.get(key) == size for key, size in wanted.items()):
            target.delete(copied.keys() - wanted.keys())
            return len(wanted)
    raise Unavailable(f"The files in {folder} kept changing during {PASSES} passes. Try again.")


def _needed(store: Store, folder: str, listed: dict[str, int]) -> Iterable[str]:
    if folder != SEGMENTS:
        return [key for key in listed if not key.endswith(".part")]
    manifests, _ = latest_manifests(store, listed)
    names = [name for each in manifests for name in (each.card, *(segment.id for segment in each.segments))]
    cards = {each.id for each in manifests}
    # A card that went between the listing and its reading is asked for again, which brings on another pass.
    unread = [key for key in listed if key.endswith(CARD) and id_of(key) not in cards]
    return [key for key in map(segment_key, names) if key in listed] + unread
