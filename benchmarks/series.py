"""Nearest-neighbour errors on the UCR sets, and the speed of a search against dtaidistance.

python -m benchmarks.series errors SERIES_FOLDER
python -m benchmarks.series speed [--queries N]
"""

import argparse
import math
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from unchart.similar import Collection, series_item
from unchart.similar.series import normalised

PUBLISHED = {  # the band, then the errors of Euclidean distance, banded DTW and free DTW
    "ArrowHead": (0.00, 0.2000, 0.2000, 0.2971),
    "FiftyWords": (0.06, 0.3692, 0.2418, 0.3099),
    "GunPoint": (0.00, 0.0867, 0.0867, 0.0933),
    "ItalyPowerDemand": (0.00, 0.0447, 0.0447, 0.0496),
    "OSULeaf": (0.07, 0.4793, 0.3884, 0.4091),
    "SwedishLeaf": (0.02, 0.2112, 0.1536, 0.2080),
    "Trace": (0.03, 0.2400, 0.0100, 0.0000),
}
LENGTH, WINDOW, SIZES = 256, 0.1, (10_000, 100_000)


def errors(folder: Path) -> None:
    print(f"{'ours (published)':18}{'Euclidean':>18}{'band':>18}{'free':>18}")
    for name, (window, *published) in PUBLISHED.items():
        train, test = (np.loadtxt(folder / f"{name}_{part}.tsv") for part in ("TRAIN", "TEST"))
        collection = Collection()
        collection.add(series_item(index, row[1:], row[0]) for index, row in enumerate(train))
        cells = []
        for options, known in zip(
            ({"metric": "euclidean"}, {"window": window}, {"band": "free"}), published, strict=True
        ):
            wrong = [collection.search(row[1:], k=1, **options).matches[0].label != row[0] for row in test]
            cells.append(f"{np.mean(wrong):.4f} ({known:.4f})")
        print(f"{name:18}" + "".join(f"{cell:>18}" for cell in cells))


def timed(search: Callable[[Any], int], queries: Any) -> tuple[float, list[int]]:
    start = time.process_time()
    found = [int(search(query)) for query in queries]
    return (time.process_time() - start) / len(queries), found


def ours(series: Any, queries: Any) -> tuple[float, list[int], int]:
    """Seconds a search, the nearest of each query, and the bytes stored plus the most that a search allocates."""
    collection = Collection()
    collection.add(series_item(index, values) for index, values in enumerate(series))

    def nearest(query: Any) -> int:
        return int(collection.search(query, k=1, window=WINDOW).matches[0].id)

    nearest(queries[0])
    tracemalloc.start()
    nearest(queries[0])
    working = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return *timed(nearest, queries), collection.nbytes + working


def speed(count: int) -> None:
    from dtaidistance import dtw
    from dtaidistance.subsequence.dtw import subsequence_search

    walks = np.random.default_rng(0).normal(size=(SIZES[-1] + 50, LENGTH)).cumsum(axis=1)
    walks = np.array([normalised(walk) for walk in walks], float)
    queries, series = walks[:50], walks[50:]
    (few, _, little), (seconds, found, memory) = (ours(series[:size], queries) for size in SIZES)
    print(f"unchart, 50 queries: {few * 1000:.1f} ms and {little / 1e6:.0f} MB among {SIZES[0]} random walks")
    print(f"  {seconds * 1000:.1f} ms and {memory / 1e6:.0f} MB among {SIZES[1]}")
    print(f"  which is {seconds / few:.1f} times the time and {memory / little:.3f} times the memory")
    seconds = ours(series, queries[:count])[0]
    peer = {"window": math.ceil(WINDOW * LENGTH) + 1, "use_pruning": False}

    def bounded(use_lb: bool) -> Callable[[Any], int]:
        options = peer | {"use_c": True}
        return lambda query: subsequence_search(query, series, dists_options=options, use_lb=use_lb).best_match().idx

    def brute(query: Any) -> int:
        return int(np.argmin([dtw.distance_fast(query, other, **peer) for other in series]))

    print(f"unchart, {count} queries: {seconds * 1000:.1f} ms")
    for name, search in {"LB_Keogh": bounded(True), "early abandoning": bounded(False), "brute force": brute}.items():
        theirs, agreed = timed(search, queries[:count])
        verdict = "the same series" if agreed == found[:count] else "OTHER series"
        print(f"dtaidistance, {name}: {theirs * 1000:.0f} ms, {theirs / seconds:.0f} times ours, {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("errors").add_argument("folder", type=Path)
    commands.add_parser("speed").add_argument("--queries", type=int, default=3, help="for the peer, which is slow")
    arguments = parser.parse_args()
    errors(arguments.folder) if arguments.command == "errors" else speed(arguments.queries)


if __name__ == "__main__":
    main()
