"""Fit the visual vocabulary on generated charts.

python -m training.vocabulary

Stored collections are written in its words: after replacing it, raise `unchart.similar.segment.FORMAT`.
"""

import cv2
import numpy as np

from training.generator import generate
from unchart.similar.look import STORED, sift
from unchart.similar.pictures import grey_of
from unchart.similar.vocabulary import SHIPPED, Vocabulary

KINDS = ("line", "bar", "scatter", "line", "area", "pie", "histogram", "box", "combo")
CHARTS = 200
BRANCHES, LEAVES = 48, 48


def main() -> None:
    cv2.setNumThreads(1)
    images = (generate(seed, KINDS[seed % len(KINDS)]).image for seed in range(CHARTS))
    greys = (grey_of(image, STORED.most_pixels, STORED.least_pixels) for image in images)
    vocabulary = Vocabulary.fit(np.concatenate([sift(grey, STORED.features)[1] for grey in greys]), BRANCHES, LEAVES)
    vocabulary.save(SHIPPED)
    print(f"{len(vocabulary.centres)} words; weights from {vocabulary.weights.min():.2f} to 1")


if __name__ == "__main__":
    main()
