"""Train the layout network on generated figures: `python -m training.layout`."""

from functools import lru_cache
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.fitting import arguments, export, fit, reduced_precision
from training.generator import Chart, generate, generate_page
from training.generator.dice import Dice
from training.targets import Targets, targets
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

STEPS = 51_000
SETTLED = 2400  # the step from which normalisation is fixed: the statistics of so few figures are noisy
RATE = 0.006
FIRST_SEED = 1_000_000  # tests and measurements use the seeds below it
WINDOWS = ((6, 256, 288), (4, 320, 384), (2, 480, 672), (4, 352, 352), (4, 288, 480))  # count, height, width; in turn
LAG = 6 * len(WINDOWS)  # steps after which a figure is seen again through another window, which halves the drawing
DRAWN = 24_000  # cells of a batch that are scored, chosen by their interest
FLAG_WEIGHTS = {"plot": 0.9, "centre": 5.0, "seam": 1.4, "text": 3.5}
PAGES = 5  # one figure in so many is a whole page
HIDDEN = 24  # features of a cell


class Convolution(nn.Sequential):
    """With batch normalisation and ReLU. Once the statistics are fixed they fold into the weights, which is faster."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1, size: int = 3) -> None:
        layer = nn.Conv2d(inputs, outputs, size, stride, dilation * (size - 1) // 2, dilation, bias=False)
        super().__init__(layer, nn.BatchNorm2d(outputs, momentum=0.03))

    def forward(self, x: Tensor) -> Tensor:
        layer, norm = cast("tuple[Any, Any]", tuple(self))
        if self.training:
            return functional.relu(norm(layer(x)), inplace=True)
        gain = norm.weight * (norm.running_var + norm.eps).rsqrt()
        weight, bias = layer.weight * gain.view(-1, 1, 1, 1), norm.bias - norm.running_mean * gain
        return functional.conv2d(x, weight, bias, layer.stride, layer.padding, layer.dilation).relu_()


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.body = Convolution(width, width, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.body(x))


class Strips(nn.Module):
    """Tells each cell what stands in its row and its column, however far away: charts are laid out that way."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.find = Convolution(width, 32, size=1)
        self.rows = nn.Conv2d(32, width, (3, 1), padding=(1, 0))
        self.columns = nn.Conv2d(32, width, (1, 3), padding=(0, 1))

    def forward(self, x: Tensor) -> Tensor:
        found = self.find(x)
        return x + 0.3 * (self.rows.forward(found.amax(3, True)) + self.columns.forward(found.amax(2, True)))


class Rise(nn.Module):
    def __init__(self, deep: int, skip: int, outputs: int) -> None:
        super().__init__()
        self.narrow, self.merge = nn.Conv2d(deep, skip, 1, bias=False), Convolution(skip, outputs)

    def forward(self, deep: Tensor, skip: Tensor) -> Tensor:
        merged: Tensor = self.merge(skip + functional.interpolate(self.narrow(deep), scale_factor=2.0))
        return merged


class Network(nn.Module):
    """A U-Net down to stride 32. Marks and text cores come out at stride 2, the attributes of text at stride 4."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(3, 16, 2, size=4)
        self.downs = nn.ModuleList([
            nn.Sequential(Convolution(16, 24, 2), Residual(24)),
            nn.Sequential(Convolution(24, 40, 2), Residual(40)),
            nn.Sequential(Convolution(40, 64, 2), Residual(64), Strips(64)),
            nn.Sequential(Convolution(64, 80, 2), Residual(80), Strips(80), Residual(80, 2), Residual(80, 4)),
        ])  # fmt: skip
        self.rises = nn.ModuleList([Rise(80, 64, 64), Rise(64, 40, 48), Rise(48, 24, 32)])
        self.unfold = nn.Conv2d(32, 4 * HIDDEN, 1)  # for each of the four cells under a stride-4 feature
        self.detail = nn.Conv2d(16, HIDDEN, 1, bias=False)
        self.cell_head = nn.Conv2d(HIDDEN, len(Ink) + len(FLAG_WEIGHTS), 1)
        self.text_head = nn.Conv2d(32, len(Role) + 4, 1)
        self.context_head = nn.Conv2d(48, len(Role) + 4, 1, bias=False)

    def features(self, contrast: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Features at strides 2 and 4, and the attributes of text at stride 4."""
        levels = [self.stem(contrast)]
        for down in self.downs:
            levels.append(down(levels[-1]))
        risen = [levels.pop()]
        for rise in self.rises:
            risen.append(rise(risen[-1], levels.pop()))
        context = functional.interpolate(self.context_head(risen[-2]), scale_factor=2.0)
        return levels[0], risen[-1], self.text_head(risen[-1]) + context

    def forward(self, contrast: Tensor) -> tuple[Tensor, ...]:
        """The four cells under each stride-4 feature stay groups of channels to the end, which runs fastest."""
        fine, coarse, text = self.features(contrast)
        unfold = self.unfold.weight.view(HIDDEN, 4, -1, 1, 1).transpose(0, 1).flatten(0, 1)
        detail = (torch.eye(4).view(4, 1, 1, 2, 2) * self.detail.weight).flatten(0, 1)
        hidden = functional.conv2d(coarse, unfold, self.unfold.bias.view(HIDDEN, 4).T.flatten())
        hidden = functional.relu(functional.conv2d(fine, detail, stride=2) + hidden)
        head = self.cell_head.weight.repeat(4, 1, 1, 1), self.cell_head.bias.repeat(4)
        ink, flags = _interleaved(functional.conv2d(hidden, *head, groups=4)).split([len(Ink), len(FLAG_WEIGHTS)], 1)
        role, shape = text.split([len(Role), 4], 1)
        role, shape = (functional.interpolate(planes, scale_factor=2.0) for planes in (_shares(role), shape))
        return _shares(ink), flags.sigmoid(), role, shape

    def at(self, contrast: Tensor, image: Tensor, row: Tensor, column: Tensor) -> tuple[Tensor, Tensor]:
        """What `forward` computes, as logits and for the given cells only."""
        fine, coarse, text = self.features(contrast)
        under = (image * coarse.shape[2] + row // 2) * coarse.shape[3] + column // 2
        unfolded = _linear(self.unfold, _rows(coarse, under)).view(len(under), HIDDEN, 4)
        own = unfolded.gather(2, (row % 2 * 2 + column % 2).view(-1, 1, 1).expand(-1, HIDDEN, 1))[..., 0]
        detail = _linear(self.detail, _rows(fine, (image * fine.shape[2] + row) * fine.shape[3] + column))
        return _linear(self.cell_head, functional.relu(own + detail)), _rows(text, under)


def _interleaved(planes: Tensor) -> Tensor:
    """A pixel shuffle of one picture, as two simple transpositions that ONNX Runtime does faster."""
    rows, columns = planes.shape[2:]
    wide = planes.reshape(2, 2, -1).transpose(1, 2).reshape(2, -1, 2 * columns)
    return wide.transpose(0, 1).reshape(1, -1, 2 * rows, 2 * columns)


def _shares(logits: Tensor) -> Tensor:
    """A softmax over channels that needs no transposition, and sums by a product, which is faster."""
    powers = logits.clamp(-80, 80).exp()
    totals = torch.ones(1, int(logits.shape[1])) @ powers.flatten(2)
    return powers / totals.view(1, 1, logits.shape[2], logits.shape[3])


def _rows(planes: Tensor, index: Tensor) -> Tensor:
    return planes.permute(0, 2, 3, 1).reshape(-1, planes.shape[1]).index_select(0, index)


def _linear(layer: nn.Conv2d, rows: Tensor) -> Tensor:
    return functional.linear(rows, layer.weight.flatten(1), layer.bias)


@lru_cache(maxsize=5 * LAG)
def _figure(seed: int) -> Chart:
    return generate_page(seed) if seed % PAGES == 0 else generate(seed)


def _window(dice: Dice, seed: int, height: int, width: int) -> Targets:
    chart = _figure(seed)
    spare = [max(side - kept, 0) for side, kept in zip(chart.image.shape, (height, width), strict=False)]
    top, left = (round(min(max(dice.uniform(-0.2, 1.2), 0), 1) * room) for room in spare)  # edges hold the labels
    return targets(chart, left, top, width, height)


def losses(network: Network, step: int, settled: int) -> dict[str, Tensor]:
    dice = Dice(step)
    network.train(step <= settled)
    count, height, width = WINDOWS[step % len(WINDOWS)]
    batch = [
        _window(dice, FIRST_SEED + 4 * (step + LAG * (index % 2)) + index // 2, height, width) for index in range(count)
    ]
    interest = np.stack([one.interest for one in batch])
    chosen = np.nonzero(dice.arrays.random(interest.shape, np.float32) < interest * (DRAWN / interest.sum()))
    ink, flags, text = (
        torch.from_numpy(np.stack([getattr(one, name) for one in batch])[chosen]) for name in ("ink", "flags", "text")
    )
    contrast = torch.from_numpy(np.stack([one.contrast for one in batch])).permute(0, 3, 1, 2)
    with reduced_precision():
        cells, attributes = network.at(contrast, *(torch.from_numpy(index) for index in chosen))
    cells, attributes = cells.float(), attributes.float()
    planes = cells.T.contiguous()  # classes first: the softmax is several times faster
    missed = functional.binary_cross_entropy_with_logits(planes[len(Ink) :], flags.T, reduction="none").mean(1)
    found = {name: weight * loss for (name, weight), loss in zip(FLAG_WEIGHTS.items(), missed, strict=True)}
    found["ink"] = -1.5 * planes[: len(Ink)].log_softmax(0).gather(0, ink.T.long()).mean()
    on_text = text[:, 0] > 0
    attributes, text, share = attributes[on_text], text[on_text], 1 / max(int(on_text.sum()), 500)
    found["role"] = (
        0.45 * share * functional.cross_entropy(attributes[:, : len(Role)], text[:, 1].long(), reduction="sum")
    )
    found["shape"] = (
        0.3 * share * functional.smooth_l1_loss(attributes[:, len(Role) :], text[:, 2:], reduction="sum", beta=0.1)
    )
    return found


def main() -> None:
    options = arguments(__doc__, "layout", STEPS)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    sides = {2: "rows", 3: "columns"}
    axes = {"contrast": {2: "height", 3: "width"}, "ink": sides, "flags": sides, "role": sides, "shape": sides}
    example = torch.zeros(1, 3, 64, 96)
    fit(
        network,
        lambda step: losses(network, step, 0 if options.resume else SETTLED),
        lambda model: export(model, example, axes, options.out),
        options,
        RATE,
    )


if __name__ == "__main__":
    main()
