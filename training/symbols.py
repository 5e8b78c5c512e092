"""Train the network that inspects markers, on generated figures: `python -m training.symbols`."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor, nn
from torch.nn import functional

from training.export import export
from training.fitting import Batch, arguments, fit
from training.generator import Chart, generate
from training.generator.canvas import Marker
from training.generator.dice import Dice
from training.recogniser import convolution
from unchart.arrays import Floats
from unchart.vision.colours import commonest
from unchart.vision.maps import Ink
from unchart.vision.symbols import OUTLINES, SIDE, SYMBOLS, patches

STEPS = 14_000
RATE = 0.012
FIRST_SEED = 3_000_000
BATCH = 192  # patches
POOL = 300_000  # from which batches are drawn; a smaller one lets the network learn the latest figures by heart
NEAR, FAR = 0.25, 0.4  # diameters from a marker's centre: nearer is that marker, farther is none
NAMES = dict(zip("osD^v<>*ph", OUTLINES, strict=True)) | {"d": "diamond"}

Sample = tuple[Floats, Floats]  # a patch; whether it is a marker, its symbol, its offset and its log size


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 24, (4, 4), stride=(2, 2), padding=(1, 1)),
            convolution(24, 32, (3, 3)),
            convolution(32, 64, (4, 4), stride=(2, 2)),
            convolution(64, 160, (4, 4)),
            convolution(160, 128, (1, 1)),
        )
        self.head = nn.Linear(128, 1 + len(SYMBOLS) + 3)

    def logits(self, batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        answer = self.head.forward(self.body(batch).flatten(1))
        return answer[:, 0], answer[:, 1:-3], 0.2 * answer[:, -3:]

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        real, symbols, place = self.logits(batch)
        return real.sigmoid(), symbols.softmax(1), place


def symbol_of(marker: Marker) -> int:
    if marker.symbol not in NAMES:
        return SYMBOLS.index("plus" if marker.symbol in "+P" else "cross")
    return SYMBOLS.index("open-" * marker.hollow + NAMES[marker.symbol])


def _chart(dice: Dice) -> Chart:
    """Most have markers."""
    while True:
        kind = dice.weighted({"line": 5, "scatter": 4, "combo": 1})
        chart = generate(FIRST_SEED + dice.getrandbits(40), kind, mono=dice.chance(0.35))
        if len(chart.labels.markers) > 3 or dice.chance(0.3):
            return chart


def _decoys(dice: Dice, chart: Chart) -> Floats:
    """Corners and crossings of any ink in the plot, and places along its lines."""
    near_plot = cv2.dilate(chart.labels.plot, np.ones((9, 9), np.uint8))
    near_plot[chart.labels.ink == Ink.SWATCH] = 0
    corners = cv2.goodFeaturesToTrack(cv2.cvtColor(chart.image, cv2.COLOR_RGB2GRAY), 300, 0.02, 4, mask=near_plot)
    stroked = cv2.findNonZero(np.isin(chart.labels.ink, (Ink.LINE, Ink.WHISKER)).view(np.uint8))
    sites = [dice.arrays.choice(found.reshape(-1, 2), 20) for found in (corners, stroked) if found is not None]
    return np.vstack([*sites, (0, 0)]) + 0.5


def _samples(dice: Dice) -> list[Sample]:
    """Places at markers, beside them and at decoys, seen at sizes that are now and then far off."""
    chart = _chart(dice)
    markers = chart.labels.markers or [Marker((-99, -99), "o", False, dice.spread(1.5, 6))]
    centres, decoys = np.array([marker.centre for marker in markers]), _decoys(dice, chart)
    diameter, paper = 2 * markers[0].radius, commonest(chart.image[::6, ::6][chart.labels.plot[::6, ::6] > 0])
    number = min(len(chart.labels.markers), 22)
    draws = ((centres, number, 0.1 * diameter + 0.2), (centres, number // 4, 0.5 * diameter), (decoys, 14, 0.7))
    samples: list[Sample] = []
    for _ in range(2):
        size = diameter * float(np.exp(dice.gauss(0.05, dice.pick(0.2, 0.2, 0.2, 0.45))))
        at = np.vstack([dice.arrays.normal(dice.arrays.choice(sites, count), spread) for sites, count, spread in draws])
        apart, nearest = KDTree(centres).query(at)
        for patch, place, gap, index in zip(patches(chart.image, paper, at, size), at, apart, nearest, strict=True):
            if not NEAR * diameter + 0.5 < gap < FAR * diameter + 0.8:
                marker, real = markers[index], gap < FAR * diameter + 0.8
                answer = [real, symbol_of(marker), *(marker.centre - place) / size, np.log(2 * marker.radius / size)]
                samples.append((patch.astype(np.float16), np.array(answer, np.float32)))
    return samples


def _mirrored(patch: Floats, answer: Floats) -> Sample:
    real, symbol, across, *rest = answer.tolist()
    name = SYMBOLS[int(symbol)]
    other = name.replace("left", "right") if "left" in name else name.replace("right", "left")
    return patch[..., ::-1], np.array([real, SYMBOLS.index(other), -across, *rest], np.float32)


def batches(seed: int) -> Iterator[Batch]:
    dice, pool = Dice(seed), list[Sample]()
    while True:
        pool += _samples(dice)
        del pool[:-POOL]
        if len(pool) >= 20 * BATCH:
            drawn = (_mirrored(*sample) if dice.chance(0.5) else sample for sample in dice.sample(pool, BATCH))
            cut, answers = (np.array(part, np.float32) for part in zip(*drawn, strict=True))
            yield {"patches": cut, "answers": answers}


def losses(network: Network, batch: Tensor, answers: Tensor) -> dict[str, Tensor]:
    real, symbols, place = network.logits(batch.contiguous(memory_format=torch.channels_last))
    there = answers[:, 0] > 0
    return {
        "real": functional.binary_cross_entropy_with_logits(real, answers[:, 0]),
        "symbol": functional.cross_entropy(symbols[there], answers[there, 1].long()),
        "place": 12 * functional.smooth_l1_loss(place[there], answers[there, 2:], beta=0.02),
    }


def main() -> None:
    options = arguments(__doc__, "symbols", STEPS)
    network = Network()
    average = fit(network, batches, lambda _, batch: losses(network, *batch.values()), options, RATE)
    axes = {name: {0: "count"} for name in ("patches", "real", "symbols", "place")}
    export(average, torch.zeros(2, 3, SIDE, SIDE), axes, options.out)


if __name__ == "__main__":
    main()
