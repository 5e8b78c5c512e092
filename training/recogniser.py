"""Train the small text recogniser on generated text: `python -m training.recogniser`."""

import re
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.fitting import arguments, export, fit, reduced_precision
from training.generator import generate
from training.generator.dice import Dice
from training.generator.specimens import specimen
from unchart.drawing.text import Role, Text
from unchart.vision.text.latin import ALPHABET, FRAME, ROWS, TWINS, UNKNOWN, crop, strip

STEPS = 40_000
RATE = 0.012
FIRST_SEED = 2_000_000
FRAMES = 2048  # of a batch; a fixed size lets the convolutions keep their plans
POOL = 12_000  # lines from which batches are drawn, so that each mixes many fonts
LONGEST = 26  # characters: longer lines teach nothing more for their cost
CLASSES = {character: index for index, character in enumerate(ALPHABET)}
LATINISED = str.maketrans(TWINS[1] + "ЪЬ", TWINS[0] + "ъь")
STRANGERS = re.compile(f"[^{re.escape(''.join(ALPHABET))}]+")

Sample = tuple[NDArray[np.float32], list[int]]


def convolution(inputs: int, outputs: int, size: tuple[int, int], **settings: tuple[int, int]) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, bias=False, **settings)  # type: ignore[arg-type]
    return nn.Sequential(layer, nn.BatchNorm2d(outputs, momentum=0.05), nn.ReLU(inplace=True))


class Network(nn.Module):
    """Convolutions only, so that a strip of many lines reads as each would alone."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(1, 32, (4, 4), stride=(2, 2), padding=(1, 1)),
            convolution(32, 48, (3, 3), stride=(2, 2), padding=(1, 1)),
            convolution(48, 64, (3, 3), stride=(2, 1), padding=(1, 1)),
            convolution(64, 128, (ROWS // 8, 1)),
        )
        self.context = nn.ModuleList(convolution(128, 128, (1, 3), padding=(0, d), dilation=(1, d)) for d in (1, 2, 1))
        self.head = nn.Linear(128, len(ALPHABET))

    def logits(self, strips: Tensor) -> Tensor:
        x = self.shapes(strips)
        for layer in self.context:
            x = x + layer(x)
        return self.head.forward(x[0, :, 0].T)

    def forward(self, strips: Tensor) -> Tensor:
        return self.logits(strips).softmax(1)


def _jittered(dice: Dice, line: Text) -> Text:
    """A box as the text stage would find it: usually to the pixel, sometimes loosely."""
    height = max(line.height, 5)
    error = dice.pick(0.01, 0.02, 0.04, 0.08) * height
    x, y = line.centre[0] + dice.gauss(0, error * 0.7), line.centre[1] + dice.gauss(0, error * 0.7)
    length = max(line.length + dice.gauss(0, error * 1.5), line.length - 0.2 * height, 2)
    angle = line.angle + dice.gauss(0, 3) * min(height / length, 1) * dice.chance(0.3)
    return replace(
        line, centre=(x, y), length=length, height=max(height + dice.gauss(-0.2, error * 1.5), 4), angle=angle
    )


def _samples(seed: int) -> list[Sample]:
    dice = Dice(seed)
    chart = generate(seed) if seed % 4 == 0 else specimen(seed)
    grey, samples = np.asarray(cv2.cvtColor(chart.image, cv2.COLOR_RGB2GRAY), np.uint8), []
    for line in chart.labels.texts:
        if len(line.string) <= LONGEST and dice.chance(0.5 if line.role == Role.Y_TICK else 1):
            classes = [CLASSES[character] for character in STRANGERS.sub(UNKNOWN, line.string.translate(LATINISED))]
            samples.append((crop(grey, _jittered(dice, line)), classes))
    blanks = [
        replace(chart.labels.texts[0], centre=at, length=9, height=9) for at in chart.labels.centres[:1] if samples
    ]
    return samples + [(crop(grey, blank), []) for blank in blanks]  # a marker taken for text reads as nothing


class Lessons:
    """Batches of lines, each line drawn about three times."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.pool: list[Sample] = []

    def _batch(self, step: int) -> list[Sample]:
        dice, batch, room = Dice(step), list[Sample](), FRAMES - 4
        while len(self.pool) < POOL:
            self.pool += 3 * _samples(FIRST_SEED + dice.getrandbits(40))
        while True:
            index = dice.randrange(len(self.pool))
            room -= self.pool[index][0].shape[1] // FRAME + 2
            if room < 0:
                return batch
            batch.append(self.pool.pop(index))

    def losses(self, step: int) -> dict[str, Tensor]:
        crops, answers = zip(*self._batch(step), strict=True)
        joined, spans = strip(list(crops))
        padded = functional.pad(torch.from_numpy(joined), (0, FRAMES * FRAME - joined.shape[1]))
        with reduced_precision():
            logits = self.network.logits(padded[None, None].contiguous(memory_format=torch.channels_last))
        frames = logits.float().log_softmax(1)
        lengths = torch.tensor([span.stop - span.start for span in spans])
        index = torch.arange(int(lengths.max()))[:, None] + torch.tensor([span.start for span in spans])
        lines = frames.index_select(0, index.clamp(max=FRAMES - 1).flatten()).view(*index.shape, -1)
        wanted, counts = (
            torch.tensor([c for answer in answers for c in answer]),
            torch.tensor([len(a) for a in answers]),
        )
        return {
            "ctc": functional.ctc_loss(lines, wanted, lengths, counts, reduction="sum", zero_infinity=True)
            / counts.sum()
        }


def main() -> None:
    options = arguments(__doc__, "recogniser", STEPS)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    example, axes = torch.zeros(1, 1, ROWS, 64), {"strip": {3: "columns"}, "frames": {0: "frames"}}
    fit(network, Lessons(network).losses, lambda model: export(model, example, axes, options.out), options, RATE)


if __name__ == "__main__":
    main()
