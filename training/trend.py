"""Train the network that sees a trend in a picture, on generated pictures only: `python -m training.trend`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.export import export
from training.fitting import Batch, arguments, fit
from training.generator import generate
from training.layout import FIRST_SEED, Convolution, Residual
from training.trend_pictures import AGREED, draw
from unchart.arrays import Rgb
from unchart.schema.trend import Trend
from unchart.trend import of_chart, of_series
from unchart.trend.chart import LABELS
from unchart.vision.picture import MIRRORED, NO_CHART, SIDE, sketch

STEPS = 3200  # about five passes: training for longer fits the generator, not charts
RATE = 0.02
BATCH = 32
PICTURES = 20_000
FULL_CHARTS = 8  # one picture in this many comes from the chart generator, which is slower
KINDS = ("line", "line", "line", "line", "area", "none", "none", "none", "pie")
SHIFT = 6  # cells


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Convolution(3, 16, 2, size=4),
            Convolution(16, 24, 2),
            Residual(24),
            Convolution(24, 48, 2),
            Residual(48),
            Convolution(48, 64, 2),
            Residual(64),
            Residual(64),
        )
        self.head = nn.Linear(2 * 64, NO_CHART + 1)

    def forward(self, planes: Tensor) -> Tensor:
        found = self.body(planes / 128)
        return self.head.forward(torch.cat([found.mean((2, 3)), found.amax((2, 3)) / 4], 1))


def _trend(series: dict[str, Any]) -> Trend:
    values = [np.nan if point[1] is None else point[1] for point in series["points"]]
    return of_series(np.arange(len(values)), values, log=series["y"]["scale"] == "log", span=series["y"]["span"])


def picture(seed: int) -> tuple[Rgb, int]:
    if seed % FULL_CHARTS == 0:
        kind = KINDS[seed // FULL_CHARTS % len(KINDS)]
        chart = generate(seed, kind)
        if kind in ("none", "pie"):
            return chart.image, NO_CHART
        if chart.truth["complete"] and (kind == "line" or len(chart.truth["series"]) == 1):
            trend = of_chart([_trend(series) for series in chart.truth["series"]])
            if trend.label and trend.confidence >= AGREED:
                return chart.image, LABELS.index(trend.label)
    return draw(seed)


def examples(cache: Path) -> tuple[Tensor, Tensor]:
    if not cache.exists():
        planes, classes = np.empty((PICTURES, 3, SIDE, SIDE), np.uint8), np.empty(PICTURES, np.int64)
        for index in range(PICTURES):
            rgb, classes[index] = picture(FIRST_SEED + index)
            planes[index] = sketch(rgb)
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, planes=planes, classes=classes)
    saved = np.load(cache)
    return torch.from_numpy(saved["planes"]), torch.from_numpy(saved["classes"])


def batch(planes: Tensor, classes: Tensor, chance: np.random.Generator) -> Batch:
    """Pictures mirrored, shifted and faded. Either mirror swaps rising and falling."""
    pictures, answers = [], []
    for index in chance.integers(len(planes), size=BATCH):
        mirrors = [axis for axis, odds in ((1, 0.25), (2, 0.5)) if chance.random() < odds]
        top, left = chance.integers(2 * SHIFT + 1, size=2)
        padded = functional.pad(planes[index].flip(mirrors), (SHIFT,) * 4)
        pictures.append(padded[:, top : top + SIDE, left : left + SIDE])
        answers.append(MIRRORED[classes[index]] if len(mirrors) == 1 else int(classes[index]))
    fade = torch.from_numpy(chance.uniform(0.65, 1.15, (BATCH, 3, 1, 1))).float()
    return {
        "pictures": (torch.stack(pictures) * fade).contiguous(memory_format=torch.channels_last),
        "answers": torch.tensor(answers),
    }


def main() -> None:
    options = arguments(__doc__, "trend", STEPS)
    planes, classes = examples(options.checkpoint.with_name("trend-pictures.npz"))
    model = Network()

    def batches(seed: int) -> Iterator[Batch]:
        chance = np.random.default_rng(seed)
        while True:
            yield batch(planes, classes, chance)

    def losses(_: int, own: dict[str, Tensor]) -> dict[str, Tensor]:
        return {"class": functional.cross_entropy(model(own["pictures"]), own["answers"], label_smoothing=0.02)}

    average, axes = fit(model, batches, losses, options, RATE), {"sketch": {0: "pictures"}, "chances": {0: "pictures"}}
    export(nn.Sequential(average, nn.Softmax(1)).eval(), torch.zeros(2, 3, SIDE, SIDE), axes, options.out)


if __name__ == "__main__":
    main()
