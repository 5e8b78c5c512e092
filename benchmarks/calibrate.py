"""Fit the confidence to charts with known answers, and cross-validate it by group.

Each source is a folder of sets with truth files, which is read now, or the runs that `benchmarks.charts` or
`benchmarks.monochrome` saved.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from types import ModuleType

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from benchmarks import charts, score
from benchmarks.score import RIGHT, TRUSTED
from unchart.audit.confidence import WEIGHTS, confidence, feature
from unchart.audit.reasons import REASONS
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch

PRIOR, SHRINKAGE = 1.0, 0.25  # evidence that the charts seldom show still counts against a reading
TUNED = 0.3  # the weight of an image that was tuned to, since few failures are left among those
FOLDS = 5


@dataclass
class Image:
    set: str
    group: str
    tuned: bool
    score: float
    evidence: list[dict[str, float]]  # of each chart
    wrong: list[bool]  # of each chart; empty where the truth judges only the whole image
    held_out: list[float] = field(default_factory=list)  # each chart's confidence, by weights fitted on other groups

    @property
    def verdicts(self) -> list[tuple[list[int], bool]]:
        """Each set of charts that the truth judges together, and whether they are all right."""
        if self.wrong:
            return [([index], not wrong) for index, wrong in enumerate(self.wrong)]
        return [(list(range(len(self.evidence))), self.score >= RIGHT)] if self.evidence else []


def load(source: Path, tuned: bool, scorer: ModuleType) -> list[Image]:
    if source.is_dir():
        runs = [asdict(charts.run(path, Options(), Stopwatch(), scorer)) for path in charts.find_charts(source, None)]
    else:
        runs = json.loads(source.read_text(encoding="utf-8"))
    images = []
    for run in (run for run in runs if run["row"]["score"] is not None):
        evidence, wrong = (run["evidence"], run.get("wrong", [])) if all(run["evidence"]) else ([], [])  # or a sketch
        images.append(Image(run["row"]["keys"]["set"][0], run["group"], tuned, run["row"]["score"], evidence, wrong))
    return images


def fit(images: list[Image]) -> dict[str, float]:
    """Logistic regression in which evidence can only lower the confidence. A page is right if each chart on it is."""
    names = sorted(REASONS)
    judged = [(image, *verdict) for image in images for verdict in image.verdicts]
    rows = [image.evidence[index] for image, indices, _ in judged for index in indices]
    x = np.array([[feature(evidence.get(name, 0)) for name in names] for evidence in rows])
    owners = np.repeat(np.arange(len(judged)), [len(indices) for _, indices, _ in judged])
    right = np.array([verdict for _, _, verdict in judged], float)
    # The panels of one figure fail together, so they count for less than as many figures do.
    counts = np.array([(TUNED if image.tuned else 1) / max(len(image.wrong), 1) ** 0.5 for image, _, _ in judged])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, off = weights[0] - x @ weights[1:], weights[1:] - PRIOR
        logs = np.minimum(np.bincount(owners, -np.logaddexp(0, -odds)), -1e-9)
        failing = -np.expm1(logs)
        error = (counts * ((1 - right) * np.exp(logs) / failing - right))[owners] * expit(-odds)
        value = SHRINKAGE * off @ off / 2 - counts @ (right * logs + (1 - right) * np.log(failing))
        return value, np.r_[error.sum(), SHRINKAGE * off - error @ x]

    bounds = [(None, None), *[(0, None)] * len(names)]
    weights = minimize(loss, np.r_[4, np.full(len(names), PRIOR)], jac=True, bounds=bounds).x
    return dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))


def cross_validate(images: list[Image]) -> None:
    for train, test in GroupKFold(FOLDS).split(images, groups=[image.group for image in images]):
        weights = fit([images[index] for index in train])
        for index in test:
            images[index].held_out = [confidence(evidence, weights) for evidence in images[index].evidence]


def figures(images: list[Image]) -> dict[str, float | None]:
    """As the scorer defines them, and `found`: the share of readings that score `RIGHT` which are trusted."""

    def mean(values: list[float]) -> float | None:
        return fmean(values) if values else None

    def is_trusted(image: Image) -> bool:
        return min(image.held_out, default=0) >= TRUSTED

    accepted = [[w for w, sure in zip(i.wrong, i.held_out, strict=False) if sure >= TRUSTED] for i in images]
    return {
        "images": len(images),
        "trusted": sum(map(is_trusted, images)),
        "found": mean([is_trusted(image) for image in images if image.evidence and image.score >= RIGHT]),
        "silent": mean([image.score < RIGHT for image in images if is_trusted(image)]),
        "misled": mean([fmean(wrong) for wrong in accepted if wrong]),
    }


def report(images: list[Image]) -> None:
    sets, tenths = defaultdict(list), defaultdict(list)
    for image in images:
        sets[f"{'tuned' if image.tuned else 'unseen'}/{image.set}"].append(image)
        for indices, right in image.verdicts if not image.tuned else ():
            sure = float(np.prod([image.held_out[index] for index in indices]))
            tenths[int(10 * sure)].append((sure, right))
    sets = dict(sorted(sets.items())) | {"unseen": [image for image in images if not image.tuned]}
    score.print_table({name: figures(own) for name, own in sets.items()})
    print("\nconfidence   charts   mean   right   (unseen, held out)")
    for tenth, outcomes in sorted(tenths.items()):
        sure, right = np.mean(outcomes, axis=0)
        print(f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}{len(outcomes):9}{sure:7.2f}{right:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unseen", type=Path, nargs="+", help="sources that nothing was tuned to")
    parser.add_argument("--tuned", type=Path, nargs="+", default=[], help="sources that were tuned to")
    parser.add_argument("--scorer", type=charts.load_scorer, default=score, help="the folders' own, as a Python file")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()

    charts.one_thread()
    sources = [(source, False) for source in args.unseen] + [(source, True) for source in args.tuned]
    images = [image for source, tuned in sources for image in load(source, tuned, args.scorer)]
    cross_validate(images)
    report(images)
    if args.write:
        WEIGHTS.write_text(json.dumps(fit(images), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
