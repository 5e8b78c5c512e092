"""Train the small text recogniser on generated text: `python -m training.recogniser`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.export import export, quantise
from training.fitting import Batch, arguments, fit, reduced_precision
from training.generator import generate
from training.generator.dice import Dice
from training.generator.specimens import specimen
from training.mixture import Mixture
from unchart.drawing.text import UNREADABLE, Role, Text
from unchart.vision.text.latin import ALPHABET, FRAME, ROWS, TWINS, UNKNOWN, crop, strip

STEPS = 100_000
RATE = 0.008
FIRST_SEED = 2_000_000
FRAMES = 2048  # of a batch; a fixed size lets the convolutions keep their plans
POOL = 12_000  # lines from which batches are drawn, so that each mixes many fonts
LONGEST = 22  # characters: longer lines teach nothing more for their cost
ILLEGIBLE = 3.0  # the loss at which a line counts half: one that is blurred or crossed out teaches only guessing
CLASSES = {character: index for index, character in enumerate(ALPHABET)}
LATINISED = str.maketrans(TWINS[1] + "ЪЬіІёϵμ", TWINS[0] + "ъьiIëεµ")
HANGUL = re.compile("[\uac00-\ud7a3]")
OTHER_SCRIPTS = re.compile("[\u0590-\u0e7f]+")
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
            convolution(32, 64, (3, 3), stride=(2, 2), padding=(1, 1)),
            convolution(64, 96, (3, 3), stride=(2, 1), padding=(1, 1)),
            convolution(96, 160, (ROWS // 8, 1)),
        )
        self.context = nn.ModuleList(
            convolution(160, 160, (1, 3), padding=(0, d), dilation=(1, d)) for d in (1, 2, 1, 2)
        )
        self.head = nn.Linear(160, len(ALPHABET))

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


def spelling(string: str) -> list[int]:
    """The classes that the recogniser should give for a line."""
    letters = HANGUL.sub(lambda syllable: unicodedata.normalize("NFD", syllable[0]), string.translate(LATINISED))
    return [CLASSES[letter] for letter in STRANGERS.sub(UNKNOWN, OTHER_SCRIPTS.sub(UNREADABLE, letters))]


def _samples(mixture: Mixture, seed: int) -> list[Sample]:
    dice = Dice(seed)
    source = dice.weighted({specimen: 6, generate: 1.5, lambda _: mixture.program(dice): 1.5 * bool(mixture.charts)})
    chart = source(seed)
    grey, samples = np.asarray(cv2.cvtColor(chart.image, cv2.COLOR_RGB2GRAY), np.uint8), []
    for line in chart.labels.texts:
        fit = len(line.string) <= LONGEST and UNKNOWN not in line.string  # a PDF may not say what a glyph is
        if fit and dice.chance(0.4 if line.role in (Role.X_TICK, Role.Y_TICK) else 1):
            samples += [(crop(grey, _jittered(dice, line)), spelling(line.string)) for _ in range(2)]
    blanks = [
        replace(chart.labels.texts[0], centre=at, length=9, height=9) for at in chart.labels.centres[:1] if samples
    ]
    return samples + [(crop(grey, blank), []) for blank in blanks]  # a marker taken for text reads as nothing


def batches(mixture: Mixture, seed: int) -> Iterator[Batch]:
    """Strips of lines. Each line is drawn about four times, through two boxes."""
    dice, pool = Dice(seed), list[Sample]()
    while True:
        while len(pool) < POOL:
            pool += 2 * _samples(mixture, FIRST_SEED + dice.getrandbits(40))
        batch, room = list[Sample](), FRAMES - 4
        while (room := room - pool[index := dice.randrange(len(pool))][0].shape[1] // FRAME - 2) >= 0:
            batch.append(pool.pop(index))
        crops, answers = zip(*batch, strict=True)
        joined, spans = strip(list(crops))
        used = [sorted({0, *answer}) for answer in answers]
        most = max(map(len, used))
        yield {
            "classes": np.array([own + [0] * (most - len(own)) for own in used]),
            "strip": np.pad(joined, ((0, 0), (0, FRAMES * FRAME - joined.shape[1]))),
            "spans": np.array([(span.start, span.stop - span.start) for span in spans]),
            "letters": np.array([own.index(c) for own, answer in zip(used, answers, strict=True) for c in answer]),
            "counts": np.array([len(answer) for answer in answers]),
        }


def losses(network: Network, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each line is aligned among its own classes alone, which is several times faster.

    PyTorch adds the probabilities to the gradient, which cancels only over all classes; `extra` takes them out.
    """
    (starts, lengths), counts = batch["spans"].T, batch["counts"]
    with reduced_precision(counts.device):
        logits = network.logits(batch["strip"][None, None].contiguous(memory_format=torch.channels_last))
    frames, steps = logits.float().log_softmax(1), torch.arange(int(lengths.max()), device=counts.device)
    index = (steps[:, None] + starts).clamp(max=FRAMES - 1)
    lines = frames.flatten().gather(0, (index[..., None] * len(ALPHABET) + batch["classes"]).flatten())
    lines = lines.view(*index.shape, -1)
    missed = functional.ctc_loss(lines, batch["letters"], lengths, counts, reduction="none", zero_infinity=True)
    extra = (lines.exp() * ((steps[:, None] < lengths) & (missed > 0))[..., None]).sum((0, 2))
    legible = 1 / (1 + missed.detach() / ILLEGIBLE)
    return {"ctc": (legible * (missed - extra + extra.detach())).sum() / counts.sum()}


def main() -> None:
    options = arguments(__doc__, "recogniser", STEPS)
    network, mixture = Network(), Mixture(options.programs, options.without)
    average = fit(network, partial(batches, mixture), lambda _, batch: losses(network, batch), options, RATE)
    export(average, torch.zeros(1, 1, ROWS, 64), {"strip": {3: "columns"}, "frames": {0: "frames"}}, options.out)
    samples = (batch["strip"][None, None, :, :2400] for batch in islice(batches(mixture, 0), 40))
    quantise(options.out, samples, "head", {})


if __name__ == "__main__":
    main()
