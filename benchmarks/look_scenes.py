"""A check of the vocabulary: scene classes from histograms of its words, with and without dimension weights.

python -m benchmarks.look_scenes SCENES_FOLDER
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from unchart.arrays import Floats, Ints
from unchart.similar.vocabulary import Vocabulary, root_sift

SIDE, STEP, SIZE = 256, 8, 3  # pixels: every picture is made this square, and described on a grid of this step
GRID = [cv2.KeyPoint(x, y, SIZE, 0) for y in range(STEP // 2, SIDE, STEP) for x in range(STEP // 2, SIDE, STEP)]
BLUR = 0.8  # pixels: half of what SIFT uses to find keypoints, which a grid does not need
BRANCHES = LEAVES = 20
PYRAMID = {1: 0.25, 2: 0.25, 4: 0.5}  # cells a side, and the level's weight


def described(folder: Path) -> tuple[list[str], Ints]:
    paths, sift = sorted(folder.glob("*/*.jpg")), cv2.SIFT.create(sigma=BLUR)
    greys = (cv2.resize(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), (SIDE, SIDE)) for path in paths)
    return [path.parent.name for path in paths], np.array(
        [sift.compute(grey, GRID)[1].astype(np.uint8) for grey in greys]
    )


def pyramid(vocabulary: Vocabulary, descriptors: Ints) -> Floats:
    """The whole picture's histogram, then those of its cells."""
    words = vocabulary.words(root_sift(descriptors.astype(np.float32))).reshape(SIDE // STEP, -1)
    cells = ((cell, n) for n in PYRAMID for strip in np.vsplit(words, n) for cell in np.hsplit(strip, n))
    return np.sqrt(np.concatenate([vocabulary.histogram(cell) * PYRAMID[n] / n**2 for cell, n in cells]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    cv2.setNumThreads(1)
    (taught, train), (truth, test) = (described(parser.parse_args().folder / part) for part in ("train", "test"))
    for weighted in (True, False):
        sample = root_sift(train[:, ::37].reshape(-1, 128).astype(np.float32))
        vocabulary = Vocabulary.fit(sample, BRANCHES, LEAVES, weighted)
        known, new = (np.array([pyramid(vocabulary, each) for each in part]) for part in (train, test))
        for name, columns in {"words": slice(len(vocabulary.centres)), "spatial pyramid": slice(None)}.items():
            a, b = (part[:, columns] / np.linalg.norm(part[0, columns]) for part in (known, new))
            model = OneVsRestClassifier(SVC(C=10, kernel="precomputed")).fit(np.exp(2 * (a @ a.T - 1)), taught)
            score = model.score(np.exp(2 * (b @ a.T - 1)), truth)
            print(f"{'with' if weighted else 'without'} weights, {name}: {score:.1%}", flush=True)


if __name__ == "__main__":
    main()
