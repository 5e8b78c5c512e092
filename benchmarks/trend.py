"""Score the trend from the series, from the picture, and from both.

python -m benchmarks.trend TRENDS_FOLDER NOTCHART_FOLDER
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import unchart
from unchart import trend
from unchart.intake import SUFFIXES, open_document
from unchart.schema.trend import Trend
from unchart.trend.chart import LABELS
from unchart.vision.picture import of_picture

PATHS = ("series", "picture", "combined")


def labelled(folders: list[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each image with its true label, which is `None` for a picture that is not a chart."""
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES):
        truth = json.loads(path.with_suffix(".json").read_text())
        if truth.get("trend") or truth["kind"] == "none":
            yield path, truth.get("trend")


def from_extraction(path: Path) -> tuple[Trend | None, Trend | None]:
    """The first chart's trend from its series alone, and as the product gives it."""
    try:
        chart = unchart.extract(path).charts[0]
    except unchart.UnchartError:
        return None, None
    data = [series for series in chart.series if series.role == "data" and series.points]
    widths = [float(np.ptp([point.pixel[0] for point in series.points])) + 1 for series in data]
    return trend.of_chart([series.trend for series in data], widths) if data else None, chart.trend


def summary(truths: list[str | None], found: list[Trend | None]) -> str:
    def recall(wanted: tuple[str | None, ...]) -> str:
        pairs = [(truth, seen) for truth, seen in zip(truths, found, strict=True) if truth in wanted]
        hits = [seen is None if truth is None else seen is not None and seen.label == truth for truth, seen in pairs]
        return f"{np.mean(hits):12.3f}" if hits else " " * 12

    stated = [seen.confidence if seen else 0.0 for truth, seen in zip(truths, found, strict=True) if truth]
    return recall(LABELS) + "".join(recall((label,)) for label in (*LABELS, None)) + f"{np.mean(stated):12.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    cv2.setNumThreads(1)
    truths, rows, picture_times, extraction_times = [], [], [], []
    for path, truth in labelled(parser.parse_args().folders):
        rgb, start = open_document(path).page(1).rgb, time.process_time()
        picture, middle = of_picture(rgb), time.process_time()
        series, combined = from_extraction(path)
        picture_times.append(middle - start)
        extraction_times.append(time.process_time() - middle)
        truths.append(truth)
        rows.append((series, picture, combined))
    print(" " * 10 + "".join(f"{heading:>12}" for heading in ("right", *LABELS, "no chart", "confidence")))
    for index, name in enumerate(PATHS):
        print(f"{name:10}{summary(truths, [row[index] for row in rows])}")
    median, share = np.median(picture_times), np.median(picture_times) / np.median(extraction_times)
    print(f"The picture path takes a median of {median * 1000:.1f} ms, {share:.1%} of an extraction.")


if __name__ == "__main__":
    main()
