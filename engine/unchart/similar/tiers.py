"""When small segments are merged, so that a collection built an item at a time is still searched in few pieces."""

from collections.abc import Sequence

LEAST_RUN = 8  # segments: a merge rewrites them all, so it waits for several
GROWTH = 3  # a merge at least triples its first segment, so an item is rewritten a logarithmic number of times
MOST_BYTES = 128 * 2**20  # of a merged segment, which a worker holds in memory a few times over
ITEM_BYTES = 512  # what an item counts for beside its bytes, so that a merge of tiny ones also takes only seconds


def due_for_merging(segments: Sequence[tuple[int, int]]) -> int:
    """How many of the newest segments to merge, given the bytes and items of each, oldest first. Usually none."""
    sizes, count, total = [size + items * ITEM_BYTES for size, items in segments], 0, 0
    for run, size in enumerate(reversed(sizes), 1):
        total += size
        if total > MOST_BYTES:
            break
        if run >= LEAST_RUN and total >= GROWTH * size:
            count = run
    return count
