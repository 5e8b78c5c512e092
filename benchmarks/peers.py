"""Accuracy and CPU time beside DePlot and plain all-pixel KMeans: python -m benchmarks.peers deplot|kmeans FOLDER.

DePlot needs `torch`, `transformers` and `sentencepiece`, and downloads google/deplot from Hugging Face.
"""

import argparse
import json
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import matplotlib
import numpy as np
from sklearn.cluster import KMeans

import unchart
from benchmarks.charts import find_charts, one_thread, run
from benchmarks.score import score_image
from unchart.extraction import warm_up
from unchart.intake import open_document
from unchart.notation.numbers import parse_number
from unchart.stopwatch import Stopwatch

Peer = Callable[[Path, dict], tuple[list[dict], float]]  # an image and its truth -> series and CPU seconds


def deplot() -> Peer:
    import torch
    from transformers import Pix2StructForConditionalGeneration, Pix2StructProcessor

    torch.set_num_threads(1)
    processor = Pix2StructProcessor.from_pretrained("google/deplot")
    model = Pix2StructForConditionalGeneration.from_pretrained("google/deplot").eval()
    font = str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf")
    module = sys.modules[type(processor.image_processor).__module__]
    render = module.render_text
    module.render_text = lambda text, **_: render(text, font_path=font)  # or it would download one
    prompt = "Generate underlying data table of the figure below:"

    def read(image: Path, truth: dict) -> tuple[list[dict], float]:
        rgb, start = open_document(image).page(1).rgb, time.process_time()
        inputs = processor.image_processor(rgb, header_text=prompt, max_patches=4096, return_tensors="pt")
        with torch.inference_mode():
            tokens = model.generate(**inputs, max_new_tokens=512, use_cache=True)
        seconds = time.process_time() - start
        lines = processor.decode(tokens[0], skip_special_tokens=True).split("<0x0A>")
        return table_series([[cell.strip() for cell in line.split("|")] for line in lines], truth), seconds

    return read


def table_series(rows: list[list[str]], truth: dict) -> list[dict]:
    """The table does not say which way it runs, so it is turned to suit the truth."""
    rows = [row for row in rows if row[0] != "TITLE" and len(row) > 1]
    rows = [row for row in rows if len(row) == len(rows[-2:][0])]
    if rows and len(rows) - 1 == len(truth["series"]) != len(rows[0]) - 1:
        rows = [list(column) for column in zip(*rows, strict=True)]
    series = []
    for column in range(1, len(rows[0]) if rows else 0):
        points = []
        for index, row in enumerate(rows[1:]):
            x, y = parse_number(row[0]), parse_number(row[column])
            numeric = x and truth["x"]["scale"] != "category"
            points += [{"x": x.value if numeric else row[0], "y": y.value, "pixel": [index, 0]}] if y else []
        series.append({"name": rows[0][column], "kind": truth["series"][0]["kind"], "points": points})
    return series


def kmeans() -> Peer:
    """KMeans on all pixels of the plot, then each cluster's median row in each column.

    It is given the true series count, and our plot area and axes, whose time is not counted.
    """

    def read(image: Path, truth: dict) -> tuple[list[dict], float]:
        [ours] = unchart.extract_many([image])
        if not isinstance(ours, unchart.Result) or {ours.charts[0].axes.x.scale, ours.charts[0].axes.y.scale} != {
            "linear"
        }:
            return [], 0.0
        chart, start = ours.charts[0], time.process_time()
        if not chart.axes.y.ticks:
            return [], 0.0
        left, top, right, bottom = (round(side) for side in chart.bbox)
        plot = open_document(image).page(1, reduce=False).rgb[top + 2 : bottom - 2, left + 2 : right - 2]
        labels = (
            KMeans(len(truth["series"]) + 1, random_state=0).fit_predict(plot.reshape(-1, 3)).reshape(plot.shape[:2])
        )
        x, y = (
            np.poly1d(np.polyfit(*zip(*[(t.pixel, t.value) for t in a.ticks], strict=True), 1))
            for a in (chart.axes.x, chart.axes.y)
        )
        series = []
        for label in np.argsort(np.bincount(labels.ravel()))[:-1]:
            rows = {
                c: np.median(np.flatnonzero(labels[:, c] == label))
                for c in np.flatnonzero((labels == label).any(axis=0))
            }
            series.append(
                {"kind": "line", "points": [{"x": x(left + c + 2.5), "y": y(top + r + 2.5)} for c, r in rows.items()]}
            )
        return series, time.process_time() - start

    return read


def is_plain_line(truth: dict) -> bool:
    scales = {truth["x"]["scale"], *(series["y"]["scale"] for series in truth["series"])}
    return truth["kind"] == "line" and scales == {"linear"} and not {"dual_axis", "uneven_years"} & set(truth["tags"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["deplot", "kmeans"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", required=True)
    parser.add_argument("--each", type=int, default=10, help="charts from each set, drawn with a fixed seed")
    args = parser.parse_args()

    one_thread()
    warm_up()
    peer = deplot() if args.peer == "deplot" else kmeans()
    print(f"{'':<12}{'score':>8}{'peer':>8}{'ms':>8}{'peer':>8}{'ratio':>8}")
    for name in args.sets:
        truths = {
            image: json.loads(image.with_suffix(".json").read_bytes()) for image in find_charts(args.folder, [name])
        }
        images = [image for image, truth in truths.items() if args.peer == "deplot" or is_plain_line(truth)]
        figures = []
        for image in random.Random(0).sample(images, min(args.each, len(images))):
            ours, (series, seconds) = run(image, unchart.Options(), Stopwatch()), peer(image, truths[image])
            theirs = score_image(image.with_suffix(".json"), {"charts": [{"series": series}]})
            figures.append((ours.row.score, theirs.score, 1000 * ours.seconds, 1000 * seconds))
        score, peer_score, ms, peer_ms = np.mean(figures, axis=0)
        print(f"{name:<12}{score:8.3f}{peer_score:8.3f}{ms:8.0f}{peer_ms:8.0f}{peer_ms / ms:8.1f}", flush=True)


if __name__ == "__main__":
    main()
