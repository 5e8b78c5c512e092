"""How many returned points are real, on generated journal charts in black and grey: python -m benchmarks.monochrome."""

import argparse
import json
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import unchart
from benchmarks.score import LOOSE, Floats, Json, distance_to_path, in_spans, score_series
from training.generator import generate

KINDS = ("scatter", "line", "bar", "box")
FIRST_SEED = 9_100_000  # no model was trained on these


def _places(points: list, truth: Json, axis: Json) -> Floats:
    """In axis spans. On a category axis only the value counts."""
    x, y = zip(*points, strict=True)
    along = np.zeros(len(x)) if truth["x"]["scale"] == "category" else in_spans(x, truth["x"])
    return np.nan_to_num(np.column_stack([along, in_spans(y, axis)]), nan=1e9)


def real_points(truth: Json, found: list[Json]) -> tuple[int, int]:
    """How many points of the data series match a true point one to one or lie on a true line, and out of how many."""
    points = [(p["x"], p["y"]) for series in found if series["role"] == "data" for p in series["points"]]
    if not points:
        return 0, 0
    sides = [(_places(s["points"], truth, s["y"]), _places(points, truth, s["y"])) for s in truth["series"]]
    if truth["kind"] == "line":
        off = [[distance_to_path(point[None], true)[0] for point in ours] for true, ours in sides]
        return int((np.min(off, axis=0) <= LOOSE).sum()), len(points)
    hit = np.vstack([cdist(true, ours) <= LOOSE for true, ours in sides])
    return int(hit[linear_sum_assignment(hit, maximize=True)].sum()), len(points)


def measure(seed: int, kind: str) -> tuple[tuple[int, int, float], Json]:
    """The real and the returned points of one chart, and its score; and the run as `calibrate` takes it."""
    chart = generate(seed, kind, plain=True, mono=True)
    [outcome] = unchart.extract_many([chart.image])
    charts = getattr(outcome, "charts", [])
    found = [series.model_dump() for one in charts for series in one.series]
    score = score_series(chart.truth, found, LOOSE)[0] if found else 0.0
    row = {"score": score, "keys": {"set": ["generated"]}}
    run = {"group": f"generated-{seed}", "evidence": [one.evidence for one in charts], "row": row}
    return (*real_points(chart.truth, found), score), run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=150, help="charts of each kind")
    parser.add_argument("--first", type=int, default=FIRST_SEED, help="the first seed")
    parser.add_argument("--save", type=Path, help="write the runs for benchmarks.calibrate")
    args, rows, runs = parser.parse_args(), defaultdict(list), []
    for index, kind in enumerate(KINDS * args.count):
        row, run = measure(args.first + index, kind)
        rows[kind].append(row)
        runs.append(run)
    if args.save:
        args.save.write_text(json.dumps(runs), encoding="utf-8")
    for kind, own in [*rows.items(), ("all", list(chain(*rows.values())))]:
        real, returned, scores = np.sum(own, axis=0)
        print(f"{kind:<8} precision {real / returned:.3f} of {returned:.0f} points, score {scores / len(own):.3f}")


if __name__ == "__main__":
    main()
