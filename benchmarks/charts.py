"""Accuracy and CPU time a stage on a folder of charts with truth files: python -m benchmarks.charts FOLDER."""

import argparse
import importlib
import json
import sys
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import score
from unchart.extraction import extract_batch, warm_up
from unchart.intake import SUFFIXES
from unchart.schema.errors import UnchartError
from unchart.schema.options import Options, parse
from unchart.stopwatch import Stopwatch


@dataclass
class Run:
    row: score.Row
    seconds: float
    group: str
    evidence: list[dict[str, float]]
    wrong: list[bool]  # whether each chart would mislead if it were trusted; empty where the truth cannot tell


def find_charts(folder: Path, sets: list[str] | None, every: int = 1) -> list[Path]:
    images = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in SUFFIXES]
    chosen = [path for path in images if path.with_suffix(".json").exists() and (not sets or path.parent.name in sets)]
    return chosen[::every]


def load_scorer(path: str) -> ModuleType:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path(path).parent))
    return importlib.import_module(Path(path).stem)


def one_thread() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)


def run(image: Path, options: Options, stopwatch: Stopwatch, scorer: ModuleType = score) -> Run:
    start = time.process_time()
    [outcome] = extract_batch([(image, options)], stopwatch)
    seconds = time.process_time() - start
    failed = isinstance(outcome, UnchartError)
    answer = (outcome.problem() if isinstance(outcome, UnchartError) else outcome).model_dump(mode="json")
    truth = image.with_suffix(".json")
    group = json.loads(truth.read_text(encoding="utf-8")).get("group", image.stem)
    row = scorer.score_image(truth, answer)
    if failed:
        return Run(row, seconds, group, [], [])
    charts = answer["charts"]
    trusting = ([chart | {"confidence": float(chart is one)} for chart in charts] for one in charts)
    verdicts = [getattr(scorer.score_image(truth, answer | {"charts": own}), "misled", None) for own in trusting]
    wrong = [bool(verdict) for verdict in verdicts if verdict is not None]
    return Run(row, seconds, group, [chart.evidence for chart in outcome.charts], wrong)


def report(runs: list[Run], stopwatch: Stopwatch, worst: int, scorer: ModuleType) -> None:
    for by in ("set", "kind"):
        groups = defaultdict(list)
        for item in runs:
            groups[item.row.keys[by][0]].append(item.row)
        table = dict(sorted(groups.items())) | {"all": [item.row for item in runs]}
        scorer.print_table({key: scorer.summarise(rows) for key, rows in table.items()})
        print()
    for stage, seconds in stopwatch.seconds.items():
        print(f"{stage:<20}{1000 * seconds / len(runs):9.1f} ms")
    times = 1000 * np.array([item.seconds for item in runs])
    print(f"ms a chart: mean {times.mean():.0f}, median {np.median(times):.0f}, p99 {np.percentile(times, 99):.0f}")
    for item in sorted((r for r in runs if r.row.score is not None), key=lambda r: r.row.score)[:worst]:
        print(f"{item.row.score:.2f}  confidence {item.row.confidence:.2f}  {item.row.path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", help="only these subfolders")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth chart")
    parser.add_argument("--options", default="{}", help="extraction options, as JSON")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list the N lowest scores")
    parser.add_argument("--save", type=Path, help="write each chart's figures and evidence, for benchmarks.calibrate")
    parser.add_argument("--scorer", type=load_scorer, default=score, help="a collection's own, as a Python file")
    args = parser.parse_args()

    one_thread()
    warm_up()
    images, stopwatch = find_charts(args.folder, args.sets, args.every), Stopwatch()
    runs = [run(image, parse(Options, args.options), stopwatch, args.scorer) for image in images]
    report(runs, stopwatch, args.worst, args.scorer)
    if args.save:
        args.save.write_text(json.dumps([asdict(item) for item in runs]), encoding="utf-8")


if __name__ == "__main__":
    main()
