"""Measure both models on generated figures that they were not trained on: `python -m training.measure`."""

import argparse
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from training.generator import Chart, generate
from unchart.drawing.text import Text
from unchart.vision.maps import Ink, Maps
from unchart.vision.network import segment
from unchart.vision.text import read_text

PEAK = 0.3  # the least height of a marker's peak
NEAR = 2.5  # pixels within which a peak finds a marker


class Tally:
    """Shares, each a sum of hits over a sum of tries."""

    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.tries: Counter[str] = Counter()

    def add(self, name: str, hits: int | np.integer, tries: int | np.integer = 1) -> None:
        self.hits[name] += int(hits)
        self.tries[name] += int(tries)

    def __getitem__(self, name: str) -> float:
        return self.hits[name] / max(self.tries[name], 1)


def tally_maps(tally: Tally, chart: Chart, maps: Maps) -> None:
    rows, columns = (
        np.minimum(((np.arange(cells) + 0.5) * maps.stride).astype(int), side - 1)
        for cells, side in zip(maps.plot.shape, chart.labels.ink.shape, strict=True)
    )
    ink, seen = chart.labels.ink[np.ix_(rows, columns)], maps.ink.argmax(axis=0)
    pairs = {f"IoU {kind.name}": (ink == kind, seen == kind) for kind in Ink}
    pairs["IoU plot"] = chart.labels.plot[np.ix_(rows, columns)] > 0, maps.plot > 0.5
    pairs["IoU seam"] = chart.labels.seam[np.ix_(rows, columns)] > 0, maps.seam > 0.5
    for name, (true, found) in pairs.items():
        tally.add(name, np.sum(true & found), np.sum(true | found))
    centre = np.ascontiguousarray(maps.centre)
    peaks = (
        np.argwhere((centre > PEAK) & (centre == cv2.dilate(centre, np.ones((3, 3)))))[:, ::-1] + 0.5
    ) * maps.stride
    near = np.linalg.norm(peaks[:, None] - np.reshape(chart.labels.centres, (-1, 2)), axis=2) < NEAR
    tally.add("marker recall", near.any(axis=0).sum(), near.shape[1])
    tally.add("marker precision", near.any(axis=1).sum(), near.shape[0])


def tally_text(tally: Tally, chart: Chart, texts: list[Text]) -> None:
    """A line is found if a box has its centre within half a text height, and its length within one."""
    for true in chart.labels.texts:
        found = min(texts, key=lambda text: math.dist(text.centre, true.centre), default=None)
        off = math.dist(found.centre, true.centre) if found else math.inf
        hit = found is not None and off < true.height / 2 and abs(found.length - true.length) < true.height
        tally.add("text recall", hit)
        tally.add("text precision", hit, 0)
        if found and hit:
            tally.add("text centre within a pixel", off <= 1)
            tally.add(f"role {true.role.name}", found.role == true.role)
            tally.add(f"string {true.role.name}", found.string.replace(" ", "") == true.string.replace(" ", ""))
    tally.add("text precision", 0, len(texts))


@contextmanager
def _timed(times: list[float]) -> Iterator[None]:
    start = time.process_time()
    yield
    times.append(1000 * (time.process_time() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--plain", action="store_true", help="only single, undamaged charts")
    options, tally = parser.parse_args(), Tally()
    cv2.setNumThreads(1)
    seeing: list[float] = []
    reading: list[float] = []
    for seed in range(options.count):
        chart = generate(seed, plain=options.plain)
        with _timed(seeing):
            maps = segment(chart.image)
        with _timed(reading):
            texts = read_text(chart.image, maps)
        tally_maps(tally, chart, maps)
        tally_text(tally, chart, texts)
    for name in sorted(tally.tries):
        print(f"{name:28} {tally[name]:.3f}")
    print(f"median ms: see {np.median(seeing):.0f}, read_text {np.median(reading):.0f}")


if __name__ == "__main__":
    main()
