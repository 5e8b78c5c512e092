"""Fit the confidence to the runs that `benchmarks.charts` and `.monochrome` save, and cross-validate it by group."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from benchmarks.score import RIGHT, TRUSTED
from unchart.audit.confidence import WEIGHTS, confidence, feature

PRIOR, SHRINKAGE = 1.0, 0.25  # evidence that the charts seldom show still counts against a reading
TUNED = 0.3  # the weight of a chart that was tuned to, since few failures are left among those


def is_right(run: dict) -> bool:
    return run["row"]["score"] >= RIGHT and not run.get("wrong")


def fit(runs: list[dict], names: list[str]) -> dict[str, float]:
    """Logistic regression in which evidence can only lower the confidence."""
    x = np.array([[max(feature(chart.get(name, 0)) for chart in run["evidence"]) for name in names] for run in runs])
    counts = np.array([run["weight"] for run in runs])
    right = np.array([is_right(run) for run in runs], float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, off = weights[0] - x @ weights[1:], weights[1:] - PRIOR
        error = counts * (expit(odds) - right)
        value = counts @ (np.logaddexp(0, odds) - right * odds) + SHRINKAGE * off @ off / 2
        return value, np.r_[error.sum(), SHRINKAGE * off - error @ x]

    bounds = [(None, None), *[(0, None)] * len(names)]
    weights = minimize(loss, np.ones(len(names) + 1), jac=True, bounds=bounds).x
    return dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--tuned", type=Path, nargs="+", default=[], help="runs on charts that were tuned to")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()

    saved = [
        run | {"weight": weight, "file": path.stem}
        for paths, weight in ((args.runs, 1.0), (args.tuned, TUNED))
        for path in paths
        for run in json.loads(path.read_text(encoding="utf-8"))
    ]
    scored = [run for run in saved if run["row"]["score"] is not None]
    runs = [run for run in scored if run["evidence"] and all(run["evidence"])]
    names = sorted({name for run in runs for chart in run["evidence"] for name in chart})
    for train, test in GroupKFold(5).split(runs, groups=[run["group"] for run in runs]):
        weights = fit([runs[index] for index in train], names)
        for index in test:
            runs[index]["held_out"] = min(confidence(chart, weights) for chart in runs[index]["evidence"])

    sets, bands = defaultdict(list), defaultdict(list)
    for run in scored:
        outcome = run.get("held_out", 0.0), is_right(run)
        sets[f"{run['file']}/{run['row']['keys']['set'][0]}"].append(outcome)
        bands[int(np.searchsorted([0.5, 0.8, TRUSTED, 0.97], outcome[0], "right"))] += [outcome] * (
            "held_out" in run and run["weight"] == 1
        )
    for name, outcomes in sorted(sets.items()):
        trusted = [right for sure, right in outcomes if sure >= TRUSTED]
        right = sum(right for _, right in outcomes)
        print(f"{name:<20} right {right} of {len(outcomes)}, trusted {len(trusted)}, wrongly {trusted.count(False)}")
    for _, outcomes in sorted(bands.items()):
        sure, right = np.mean(outcomes, axis=0)
        print(f"mean confidence {sure:.2f}: {right:.2f} right of {len(outcomes)}")
    if args.write:
        WEIGHTS.write_text(json.dumps(fit(runs, names), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
