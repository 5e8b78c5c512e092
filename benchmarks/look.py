"""Whether each damaged chart finds its source first, and how far a copy lies from the nearest other chart.

python -m benchmarks.look SOURCES_FOLDER COPIES_FOLDER

A copy is named SOURCE-DAMAGE. A crop of every fifth source is tried too.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.intake import SUFFIXES, open_document
from unchart.similar import Collection, image_item

CROPPED = 0.15  # of the height from the top, and of the width from the right


def pictures(folder: Path, every: int = 1) -> Iterator[tuple[str, Rgb]]:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    return ((path.stem, open_document(path).page(1).rgb) for path in paths[::every])


def queries(sources: Path, copies: Path) -> Iterator[tuple[str, Rgb]]:
    yield from pictures(copies)
    for name, rgb in pictures(sources, 5):
        yield f"{name}-crop", rgb[int(CROPPED * len(rgb)) :, : -int(CROPPED * rgb.shape[1])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("copies", type=Path)
    arguments, collection, start = parser.parse_args(), Collection(), time.process_time()
    cv2.setNumThreads(1)
    collection.add(image_item(name, rgb, by=["look"]) for name, rgb in pictures(arguments.sources))
    each = (time.process_time() - start) / len(collection)
    print(
        f"{len(collection)} sources: {each * 1000:.0f} ms and {collection.nbytes / len(collection) / 1000:.0f} KB each"
    )
    right, own, other, start = defaultdict(list), [], [], time.process_time()
    for name, rgb in queries(arguments.sources, arguments.copies):
        (source, _, damage), matches = name.rpartition("-"), collection.search_look(rgb).matches
        right[damage].append(matches[0].id == source)
        own.append(next((match.distance for match in matches if match.id == source), 1.0))
        other.append(next(match.distance for match in matches if match.id != source))
    print(f"A search takes {(time.process_time() - start) / len(own) * 1000:.0f} ms. The source came first for")
    print(", ".join(f"{damage} {sum(hits)}/{len(hits)}" for damage, hits in sorted(right.items())))
    for limit in (0.15, 0.25, 0.35):
        sources, others = np.mean(np.less(own, limit)), np.mean(np.less(other, limit))
        print(f"Within {limit}: the source for {sources:.1%} of copies, another chart for {others:.1%}")


if __name__ == "__main__":
    main()
