"""Collections for handlers: immutable segments in the store, listed by a manifest in the ledger."""

from collections.abc import Sequence
from contextlib import suppress

from unchart.intake import open_document
from unchart.schema.errors import NotFound, UnreadableCollection
from unchart.schema.result import Result
from unchart.schema.similar import Added, ItemOptions
from unchart.similar import Collection, Item, image_item
from unchart.similar.segment import Segment, merged
from unchart.similar.tiers import due_for_merging
from unchart_workers.handling import Task
from unchart_workers.ledger.manifests import Listed, Manifests
from unchart_workers.store import segment_key

HASH_DIGITS = 16


def open_collection(task: Task) -> Collection:
    """The route's collection as it is now. Whatever is added or merged later does not change it."""
    manifests, name = Manifests(task.ledger, task.job.owner), task.job.spec.target or ""
    manifest = manifests.get(name)
    while True:
        try:
            return Collection(_opened(task, manifest.segments), manifest.version)
        except NotFound:  # merged away since the manifest was read
            tried, manifest = manifest, manifests.get(name)
            if manifest.segments[: len(tried.segments)] == tried.segments:
                raise UnreadableCollection(
                    "A file of the collection is not in the store. Check the store's URL, or delete the collection."
                ) from None


def add(task: Task, name: str, items: Sequence[Item]) -> Added:
    """Adds all of the items or none, and only once however often the task runs."""
    manifests, listed = Manifests(task.ledger, task.job.owner), _written(task, Segment.of(items))
    version = manifests.add(name, task.job, listed, [item.key.hex() for item in items])
    with suppress(NotFound, UnreadableCollection):  # the items are in, whatever became of the other segments
        segments = manifests.get(name).segments
        if count := due_for_merging([(segment.bytes, segment.items) for segment in segments]):
            manifests.swap(name, segments[-count:], _written(task, merged(_opened(task, segments[-count:]))))
    series = sum(part.table == "series" for item in items for part in item.parts)
    return Added(added=len(items), series=series, version=version)


def add_image(task: Task, name: str, options: ItemOptions, result: Result | None, pages: Sequence[int] = ()) -> Added:
    """With no `pages`, all of them. The default id holds a hash, since two pictures often share a file name."""
    document, filename = open_document(task.data), task.job.filename
    item_id = "@".join(filter(None, [filename, document.sha256[:HASH_DIGITS]])) if options.id is None else options.id
    pictures = ((number, document.page(number).rgb) for number in pages or range(1, document.count + 1))
    item = image_item(item_id, pictures, filename if options.label is None else options.label, result, options.by)
    return add(task, name, [item]).model_copy(update={"id": item_id})


def _written(task: Task, segment: Segment) -> Listed:
    segment_id, data = Manifests(task.ledger, task.job.owner).reserve(), b"".join(segment.chunks())
    task.store.put(segment_key(segment_id), data)
    return Listed(id=segment_id, bytes=len(data), items=len(segment))


def _opened(task: Task, segments: Sequence[Listed]) -> list[Segment]:
    try:
        return [Segment.open(task.store.on_disk(segment_key(segment.id))) for segment in segments]
    except FileNotFoundError:
        raise NotFound from None
