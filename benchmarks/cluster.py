"""Time a palette with its choice of k against scikit-learn's elbow sweep over all pixels, and time each method.

python -m benchmarks.cluster CHART.png [--table-rows 2000000]
"""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from unchart import tables
from unchart.arrays import Rgb
from unchart.cluster import Sample, Settings, fit_many
from unchart.cluster.problem import Method
from unchart.intake import open_document
from unchart.tables import analysis

COLOURS = 256
PALETTE = Settings(resolution=25, max_k=16)


def seconds(work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.process_time) -> float:
    """The median of several runs, after one to warm up where there are several."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        start = clock()
        work()
        times.append(clock() - start)
    return float(np.median(times[-repeats:]))


def colours(rgb: Rgb) -> Sample:
    """The commonest distinct colours, weighted by their pixels."""
    every = tables.of_colours(rgb).sample
    kept = np.argsort(-every.weights)[:COLOURS]
    return Sample(every.points[kept], every.weights[kept])


def palettes(rgb: Rgb) -> None:
    pixels, sample = rgb.reshape(-1, 3).astype(np.float32), colours(rgb)
    peer = seconds(lambda: [KMeans(k, random_state=0).fit(pixels) for k in range(1, 11)], 1)
    ours = seconds(lambda: fit_many([colours(rgb)], [PALETTE]))
    print(f"scikit-learn, k = 1..10, {len(pixels):,} pixels: {peer * 1000:.0f} ms")
    print(f"counting colours, then the palette with its k: {ours * 1000:.1f} ms, {peer / ours:.0f} times faster")
    print(f"the fit alone: {seconds(partial(fit_many, [sample], [PALETTE])) * 1000:.1f} ms")
    for method in get_args(Method)[1:]:
        taken = seconds(partial(fit_many, [sample], [Settings(method, max_k=16)]), 2)
        print(f"{method}, choosing k up to 16 with no resolution: {taken * 1000:.0f} ms")


def table(rows: int) -> None:
    chance = np.random.default_rng(0)
    points = chance.standard_normal((rows, tables.MAX_COLUMNS), np.float32)
    for blob in range(8):
        points[blob::8] += chance.normal(0, 3, tables.MAX_COLUMNS)
    start = time.process_time()
    k = analysis.analyse(tables.of_rows(points), Settings()).k
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"{rows:,} x {tables.MAX_COLUMNS} in 8 blobs: k = {k} in {time.process_time() - start:.1f} s,", end=" ")
    print(f"peak memory {peak / points.nbytes:.1f} times the table")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path)
    parser.add_argument("--table-rows", type=int, help="also analyse a generated table of this many rows")
    options = parser.parse_args()
    with threadpool_limits(1):
        palettes(open_document(options.chart).page(1).rgb)
        if options.table_rows:
            table(options.table_rows)


if __name__ == "__main__":
    main()
