"""The layout network."""

from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from unchart.drawing.text import Links, Role
from unchart.vision.maps import Ink

FLAGS = ("plot", "centre", "seam", "text")
HIDDEN = 24  # features of a cell
ATTRIBUTES = (len(Role), 4, len(Links._fields), 4)  # of a text: its role, shape and links; and of a plot: its sides
LOGIT = 14.0  # the size at which logits are cut off, which bounds what those bits must cover


class Convolution(nn.Sequential):
    """With batch normalisation and ReLU. Once the statistics are fixed they fold into the weights, which is faster."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1, size: int = 3) -> None:
        layer = nn.Conv2d(inputs, outputs, size, stride, dilation * (size - 1) // 2, dilation, bias=False)
        super().__init__(layer, nn.BatchNorm2d(outputs, momentum=0.03))

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weights and the bias."""
        layer, norm = cast("tuple[Any, Any]", tuple(self))
        gain = norm.weight * (norm.running_var + norm.eps).rsqrt()
        return layer.weight * gain.view(-1, 1, 1, 1), norm.bias - norm.running_mean * gain

    def forward(self, x: Tensor) -> Tensor:
        layer, norm = cast("tuple[Any, Any]", tuple(self))
        if self.training:
            return functional.relu(norm(layer(x)), inplace=True)
        return functional.conv2d(x, *self.folded(), layer.stride, layer.padding, layer.dilation).relu_()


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
    """A U-Net down to stride 32. Marks and text cores come out at stride 2, and attributes at stride 4."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(3, 16, 2, size=4)
        self.downs = nn.ModuleList([
            nn.Sequential(Convolution(16, 32, 2), Residual(32)),
            nn.Sequential(Convolution(32, 64, 2), Residual(64)),
            nn.Sequential(Convolution(64, 96, 2), Residual(96), Strips(96), Residual(96, 2)),
            nn.Sequential(Convolution(96, 128, 2), Residual(128), Strips(128), Residual(128, 2), Residual(128, 4)),
        ])  # fmt: skip
        self.rises = nn.ModuleList([Rise(128, 96, 96), Rise(96, 64, 64), Rise(64, 32, 32)])
        self.unfold = nn.Conv2d(32, 4 * HIDDEN, 1)  # for each of the four cells under a stride-4 feature
        self.detail = nn.Conv2d(16, HIDDEN, 1, bias=False)
        self.cell_head = nn.Conv2d(HIDDEN, len(Ink) + len(FLAGS), 1)
        self.embedding_head = nn.Conv2d(HIDDEN, 6, 1)
        self.text_head = nn.Conv2d(32, sum(ATTRIBUTES), 1)
        self.context_head = nn.Conv2d(64, sum(ATTRIBUTES), 1, bias=False)

    def features(self, contrast: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """At strides 2, 4 and 8."""
        levels = [self.stem(contrast)]
        for down in self.downs:
            levels.append(down(levels[-1]))
        risen = [levels.pop()]
        for rise in self.rises:
            risen.append(rise(risen[-1], levels.pop()))
        return levels[0], risen[-1], risen[-2]

    def forward(self, contrast: Tensor, image: Tensor, row: Tensor, column: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the attributes and the embedding of the given cells only."""
        fine, middle, coarse = (
            _rows(planes, image, row >> i, column >> i) for i, planes in enumerate(self.features(contrast))
        )
        corner = functional.one_hot(row % 2 * 2 + column % 2, 4).to(middle.dtype)
        spread = (middle[:, :, None] * corner[:, None]).flatten(1)
        weight = self.unfold.weight.view(HIDDEN, 4, -1).transpose(1, 2).flatten(1)
        hidden = functional.linear(spread, weight) + functional.linear(corner, self.unfold.bias.view(HIDDEN, 4))
        hidden = functional.relu(hidden + _linear(self.detail, fine))
        attributes = _linear(self.text_head, middle) + _linear(self.context_head, coarse)
        return _linear(self.cell_head, hidden), attributes, _linear(self.embedding_head, hidden)


def _rows(planes: Tensor, image: Tensor, row: Tensor, column: Tensor) -> Tensor:
    index = (image * planes.shape[2] + row) * planes.shape[3] + column
    return planes.permute(0, 2, 3, 1).reshape(-1, planes.shape[1]).index_select(0, index)


def _linear(layer: nn.Conv2d, rows: Tensor) -> Tensor:
    return functional.linear(rows, layer.weight.flatten(1), layer.bias)
