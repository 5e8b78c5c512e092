"""Outlines: leave-one-out accuracy on silhouettes, and word matching in handwriting.

python -m benchmarks.shapes shapes SHAPES_FOLDER
python -m benchmarks.shapes words WORDS_FOLDER
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.intake import open_document
from unchart.similar import Collection, Item
from unchart.similar.items import Part
from unchart.similar.scans import comparable

Labelled = list[tuple[str, Rgb]]
METRICS = ("euclidean", "dtw")


def collected(pictures: Labelled, scan: str) -> Collection:
    collection = Collection()
    parts = ([Part(scan, comparable(image, scan).ravel())] for _, image in pictures)
    collection.add(Item(index, pictures[index][0], part) for index, part in enumerate(parts))
    return collection


def hits(collection: Collection, index: int, label: str, image: Rgb, **options: object) -> list[bool]:
    """Whether each match, other than the query itself, has its label."""
    return [match.label == label for match in collection.search_outline(image, **options).matches if match.id != index]


def shapes(folder: Path) -> None:
    pictures = [
        (path.stem.rpartition("-")[0], open_document(path).page(1).rgb) for path in sorted(folder.glob("*.png"))
    ]
    collection = collected(pictures, "radial")
    for metric in METRICS:
        right = [hits(collection, index, *picture, k=2, metric=metric)[0] for index, picture in enumerate(pictures)]
        print(f"{metric}: {np.mean(right):.2%} of {len(right)}")


def cut_words(folder: Path) -> Iterator[tuple[str, Rgb]]:
    """Each outlined word on plain paper, with its letters; punctuation and case are ignored."""
    spelled = dict(line.split() for line in (folder / "transcription.txt").read_text().splitlines())
    for page in sorted(folder.glob("*.svg")):
        grey = cv2.imread(str(page.with_suffix(".jpg")), cv2.IMREAD_GRAYSCALE)
        for path in ElementTree.parse(page).getroot():
            corners = np.array(re.findall(r"[\d.]+", path.attrib["d"]), float).reshape(-1, 2).astype(np.int32)
            x, y, width, height = cv2.boundingRect(corners)
            cut = grey[y : y + height, x : x + width]
            inside = cv2.fillPoly(np.zeros_like(cut), [corners - (x, y)], 1) > 0
            word = re.sub(r"-?s_(pt|cm|mi|sq|qo|qt|bl|br)", "", spelled[path.attrib["id"]]).lower()
            yield word, np.pad(np.where(inside, cut, np.uint8(np.median(cut))), 4, constant_values=np.median(cut))


def words(folder: Path) -> None:
    pictures = [(word, image) for word, image in cut_words(folder) if word]
    collection, counts = collected(pictures, "linear"), Counter(word for word, _ in pictures)
    queries = [(index, word, image) for index, (word, image) in enumerate(pictures) if counts[word] > 1]
    print(f"{len(queries)} words that recur, among {len(pictures)}")
    for metric in METRICS:
        firsts, averages = [], []
        for query in queries:
            found = np.array(hits(collection, *query, scan="linear", k=min(len(pictures), 1000), metric=metric))
            firsts.append(found[0])
            averages.append((found.cumsum() / np.arange(1, len(found) + 1))[found].sum() / (counts[query[1]] - 1))
        print(f"{metric}: precision at 1 {np.mean(firsts):.1%}, mean average precision {np.mean(averages):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["shapes", "words"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    {"shapes": shapes, "words": words}[arguments.task](arguments.folder)


if __name__ == "__main__":
    main()
