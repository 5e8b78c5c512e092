"""Labelled pictures on disk, each with the size of its type and its slots for charts."""

import pickle
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from training.generator import Chart
from training.generator.canvas import Labels
from unchart.drawing.box import Box

FOLDER = Path("build/programs")


class Stored(NamedTuple):
    chart: Chart
    em: float  # pixels
    slots: list[Box]


def save(path: Path, stored: Stored) -> None:
    labels = stored.chart.labels
    packed = [cv2.imencode(".png", plane)[1] for plane in (stored.chart.image, np.vstack(labels.planes))]
    bare = replace(stored.chart, image=packed[0], labels=replace(labels, ink=packed[1], seam=0, plot=0, series=0))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps(stored._replace(chart=bare)))


def load(path: Path) -> Stored:
    stored = pickle.loads(path.read_bytes())
    chart, bare = stored.chart, stored.chart.labels
    image, planes = (cv2.imdecode(packed, cv2.IMREAD_UNCHANGED) for packed in (chart.image, bare.ink))
    return stored._replace(
        chart=Chart(image, chart.truth, Labels(*np.vsplit(planes, 4), bare.areas, bare.markers, bare.texts))
    )
