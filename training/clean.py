"""Train the two cleaning networks together, on generated damage only: `python -m training.clean`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.clean_pages import damaged, original
from training.export import export
from training.fitting import Batch, arguments, fit
from training.generator.dice import Dice
from training.layout import FIRST_SEED, Convolution, Residual, Rise
from unchart.arrays import Rgb
from unchart.restore.cleaning import CELL, PAPER, cues, evened

STEPS = 24_000
RATE = 0.02
ORIGINALS, COPIES = 1400, 2  # each original is damaged in several ways
PAGES = 4  # in a batch
CROP = 80  # cells of a page that the shade network sees
WINDOW = 12  # cells on a side of a window that the pixel network sees
WINDOWS = 4  # in a crop
ERASING = 1.5  # how much more it costs to lighten a fill than to leave a stain


class Shade(nn.Module):
    """From cells to the gain that undoes stains in each channel, and one plane of context for the pixel network."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(8, 16)
        self.downs = nn.ModuleList([
            Convolution(16, 24, 2),
            nn.Sequential(Convolution(24, 32, 2), Residual(32)),
            nn.Sequential(Convolution(32, 40, 2), Residual(40), Residual(40, 2)),
        ])  # fmt: skip
        self.rises = nn.ModuleList([Rise(40, 32, 32), Rise(32, 24, 16), Rise(16, 16, 8)])
        self.head = nn.Conv2d(8, 5, 1)
        nn.init.normal_(self.head.weight, std=0.02)

    def forward(self, cells: Tensor) -> Tensor:
        logs = (cells + 0.02).log() - np.log(1.02)
        box = torch.full((4, 1, 3, 3), 1 / 9)  # ONNX Runtime convolves much faster than it pools
        detail = logs - functional.conv2d(functional.pad(logs, (1, 1, 1, 1), "replicate"), box, groups=4)
        skips = [self.stem(torch.cat([(4 * logs).tanh(), (25 * detail).tanh()], 1))]
        for down in self.downs:
            skips.append(down(skips[-1]))
        found = skips.pop()
        for rise in self.rises:
            found = rise(found, skips.pop())
        stain, bare, context = self.head(found).split([3, 1, 1], 1)
        bare = (3 * bare).sigmoid()  # on bare paper the damage is simply what is there
        return torch.cat([(-bare * logs[:, :3] - (1 - bare) * 0.2 * stain).exp(), context], 1)


class Pixels(nn.Module):
    """From `cues` and the shade to a scale and an offset for the corrected pixel: 0 and 1 make it bare paper."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Conv2d(8, 8, 1)
        self.around = nn.Sequential(Convolution(8, 16, 2), Convolution(16, 8), nn.Conv2d(8, 8, 1))
        self.mix = Convolution(8, 8, size=1)
        self.head = nn.Conv2d(8, 2, 1)
        nn.init.normal_(self.head.weight, std=0.02)
        self.head.bias = nn.Parameter(torch.tensor([1.0, 0.0]))

    def forward(self, planes: Tensor) -> Tensor:
        around = functional.interpolate(self.around(planes), scale_factor=2.0)
        return self.head.forward(self.mix((self.near(planes) + around).relu()))


class Example(NamedTuple):
    cells: Tensor
    wanted_cells: Tensor
    cues: Tensor
    rgb: Tensor
    wanted: Tensor


def example(dice: Dice, page: Rgb) -> Example:
    """One crop of a damaged page, which is evened whole."""
    dirty, wanted = damaged(dice, page)
    sheet = evened(dirty)
    top, left = (dice.randint(0, side - CROP) for side in sheet.cells.shape[1:])
    rows, columns = (slice(CELL * start, CELL * (start + CROP)) for start in (top, left))
    lifted = cv2.morphologyEx(wanted, cv2.MORPH_CLOSE, np.ones((CELL + 1, CELL + 1), np.uint8))[rows, columns]
    wanted_cells = cv2.resize(cv2.blur(lifted, (CELL - 1, CELL - 1)), (CROP, CROP)).transpose(2, 0, 1) / 255
    arrays = (
        sheet.cells[:, top : top + CROP, left : left + CROP],
        wanted_cells.astype(np.float32),
        np.array(cues(sheet, rows, columns)),
        sheet.colours[:, rows, columns],
        wanted[rows, columns].transpose(2, 0, 1),
    )
    return Example(*(torch.from_numpy(array.copy()) for array in arrays))


def examples(cache: Path) -> list[Example]:
    if not cache.exists():
        pages = (original(FIRST_SEED + index) for index in range(ORIGINALS))
        made = [tuple(example(Dice(COPIES * i + copy), page)) for i, page in enumerate(pages) for copy in range(COPIES)]
        cache.parent.mkdir(parents=True, exist_ok=True)
        torch.save(made, cache)
    return [Example(*parts) for parts in torch.load(cache, mmap=True)]


def batches(pool: list[Example], seed: int) -> Iterator[Batch]:
    dice = Dice(seed)
    while True:
        chosen = [_turned(dice, each) for each in dice.sample(pool, PAGES)]
        yield {name: torch.stack(parts) for name, parts in zip(Example._fields, zip(*chosen, strict=True), strict=True)}


def losses(shade: Shade, pixels: Pixels, stacked: dict[str, Tensor], step: int) -> dict[str, Tensor]:
    dice, batch = Dice(step), [Example(*parts) for parts in zip(*stacked.values(), strict=True)]
    cells = stacked["cells"].contiguous(memory_format=torch.channels_last)
    found = shade(cells)
    inputs, corrected, targets = [], [], []
    for each, gains in zip(batch, found, strict=True):
        for _ in range(WINDOWS):
            top, left = (dice.randint(1, CROP - WINDOW - 1) for _ in range(2))
            around = gains[None, :, top - 1 : top + WINDOW + 1, left - 1 : left + WINDOW + 1]
            fine = functional.interpolate(around, scale_factor=CELL, mode="bilinear")[0, :, CELL:-CELL, CELL:-CELL]
            window = (slice(None), *(slice(CELL * start, CELL * (start + WINDOW)) for start in (top, left)))
            levels = each.cues[window] / PAPER
            inputs.append(torch.cat([levels[:1] * fine[1], levels[1:], fine[1:2], fine[3:]]))
            corrected.append(each.rgb[window] / PAPER * fine[:3])
            targets.append(each.wanted[window] / 255)
    scale, offset = pixels(torch.stack(inputs).contiguous(memory_format=torch.channels_last)).split(1, 1)
    cleaned = torch.stack(corrected) * scale + offset
    cleaned = torch.lerp(cleaned, cleaned.clamp(0, 1), 0.97)  # as good as clipped, but never without a gradient
    error = (cleaned - torch.stack(targets))[..., 2:-2, 2:-2]
    wanted = stacked["wanted_cells"]
    shade_error = cells[:, :3] * found[:, :3] - wanted
    erased = shade_error.relu() * (wanted < 0.93)
    return {"pixels": _cost(error), "shade": _cost(shade_error), "erased": ERASING * _cost(erased)}


def _cost(error: Tensor) -> Tensor:
    """The absolute part keeps paper and fills flat, and the squared part minds what is left of a stain."""
    return 10 * error.abs().mean() + 60 * error.square().mean()


def _turned(dice: Dice, each: Example) -> Example:
    mirrors = [axis for axis in (1, 2) if dice.chance(0.5)]
    return Example(*(part.flip(mirrors) for part in each))


def main() -> None:
    options = arguments(__doc__, "clean", STEPS)
    pool = examples(options.checkpoint.with_name("clean-pages.pt"))
    shade, pixels = Shade(), Pixels()

    both = nn.ModuleList([shade, pixels])
    average = fit(both, partial(batches, pool), lambda step, batch: losses(shade, pixels, batch, step), options, RATE)
    free = {2: "rows", 3: "columns"}
    export(average[0], torch.ones(1, 4, 32, 32), {"cells": free, "shade": free}, options.out.with_stem("shade"))
    export(average[1], torch.ones(1, 8, 32, 32), {"planes": free, "mix": free}, options.out)


if __name__ == "__main__":
    main()
