"""Fills an empty Redis from the store's cards."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from pydantic import ValidationError

from unchart.schema.errors import NotFound
from unchart_workers.jobs import BATCH_ID_DIGITS, is_younger
from unchart_workers.layout import CARD, JOBS, SECRETS, SEGMENTS, edit_key, id_of, name_of, number_of, record_key
from unchart_workers.ledger.cards import PAGE, Call, Fields, read_card
from unchart_workers.ledger.manifests import Manifest
from unchart_workers.logs import log
from unchart_workers.recovery.marker import Marker
from unchart_workers.store import Store, side_by_side

LEASE_MS = 30_000


@dataclass(frozen=True)
class Rebuild:
    call: Call
    store: Store
    marker: Marker
    counts: Counter[str] = field(default_factory=Counter)

    def run(self) -> dict[str, int]:
        """How many jobs, batches and collections came back."""
        for hour in sorted(self.store.folders(JOBS)):
            self._load_entries(hour)
        self._load_collections()
        for key in self._listing(SECRETS):
            if "." not in name_of(key):
                self.call("secret", owner=name_of(key), candidate=self.store.get(key).decode(), saved=True)
        if lost := self.counts.pop("without_card", 0):
            log.warning("files of jobs that have no card were left alone", extra={"jobs": lost})
        return dict(+self.counts)

    def _listing(self, prefix: str) -> Iterator[str]:
        for page in self.store.keys(prefix):
            self.call("keep_filling", lease=LEASE_MS)
            yield from page

    def _load_entries(self, hour: str) -> None:
        blobs = [set(keys) for _, keys in groupby(sorted(self._listing(hour), key=id_of), id_of)]
        batches: set[str] = set()
        for start in range(0, len(blobs), PAGE):
            page, entries = blobs[start : start + PAGE], []
            read = map(self._entry_among, page) if self.store.folder else side_by_side(self._entry_among, page)
            for entry in filter(None, read):
                if entry["kind"] == "batch":
                    batches.add(entry["id"])
                if "batch" not in entry or entry["batch"] in batches:
                    entries.append(entry)
            self.call("load", entries=entries)
            self.call("keep_filling", lease=LEASE_MS)
            self.counts.update("batches" if len(entry["id"]) == BATCH_ID_DIGITS else "jobs" for entry in entries)
            self.counts["without_card"] += len(page) - len(entries)
        for batch_id in batches:
            self.call("load_batch", id=batch_id)

    def _entry_among(self, keys: Collection[str]) -> Fields | None:
        """The latest revision whose result is there too. So a job that lost its result runs again."""
        cards = sorted((key for key in keys if key.endswith(CARD)), key=number_of, reverse=True)
        entry = None
        for card in filter(None, (read_card(self.store, id_of(key), number_of(key)) for key in cards)):
            needed = [record_key(card["id"], int(card["record"]))] if "record" in card else []
            needed += [edit_key(card["id"], card["edit"])] if "edit" in card else []
            if all(key in keys for key in needed):
                entry = card
                break
            entry = entry or card
        if entry is None:
            return None
        latest = number_of(cards[0])
        if int(entry["revision"]) < latest:
            log.warning(
                "taken back to an earlier state, as a file is missing or damaged", extra={"job_id": entry["id"]}
            )
        entry |= {"saved": str(latest), "revision": str(latest + (int(entry["revision"]) < latest))}
        if entry["kind"] != "batch":
            attempts = [number_of(key) for key in keys if key.endswith((".json", ".png"))]
            entry["attempts"] = str(max([int(entry.get("attempts", 0)), *attempts]))
            if "finished" not in entry:
                entry["status"] = "queued"
                entry.pop("started", None)
        return entry

    def _load_collections(self) -> None:
        keys = list(self._listing(SEGMENTS))
        spare = {name_of(key) for key in keys if is_younger(id_of(key), self.marker.since) or key.endswith(CARD)}
        manifests, whole = latest_manifests(self.store, keys)
        for manifest in manifests:
            latest = max(number_of(key) for key in keys if key.endswith(CARD) and id_of(key) == manifest.id)
            spare -= {manifest.card, *(segment.id for segment in manifest.segments)}
            whole &= manifest.revision == latest
            self.call("load_collection", **manifest.as_arguments())
        self.counts["collections"] = len(manifests)
        if whole:
            self.call("loosen", ids=sorted(spare), lease=0)
        else:
            log.warning("a collection's latest files are missing or damaged, so no unused segment is swept")


def latest_manifests(store: Store, keys: Collection[str]) -> tuple[list[Manifest], bool]:
    """Each collection's latest manifest whose segments are among `keys`, and whether all collections have one.

    A collection that has none gets its latest, so that it answers as unreadable and does not vanish.
    """
    names, cards, whole = {name_of(key) for key in keys}, defaultdict(list), True
    for key in keys:
        if key.endswith(CARD):
            cards[id_of(key)].append(key)
    found: dict[tuple[str, str], Manifest] = {}
    for _, own in sorted(cards.items()):
        chosen = None
        for key in sorted(own, key=number_of, reverse=True):
            with suppress(NotFound, ValidationError):
                manifest = Manifest.model_validate_json(store.get(key))
                if all(segment.id in names for segment in manifest.segments):
                    chosen = manifest
                    break
                chosen = chosen or manifest
        else:
            whole = False
        if chosen:
            found[chosen.owner, chosen.name] = chosen
    return list(found.values()), whole
