"""The layout network as it ships. It computes the same, in a form that int8 kernels run fast.

Those kernels want many channels, so the four cells under each stride-4 feature are groups of channels throughout.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from training.export import export, quantise
from training.layout_network import ATTRIBUTES, FLAGS, HIDDEN, LOGIT, Network
from unchart.arrays import Floats
from unchart.vision.maps import Ink
from unchart.vision.network import BLANK, FULL

OUTPUTS = ("ink", "flags", "role", "shape", "links", "sides")


def publish(network: Network, windows: Iterable[Floats], path: Path) -> None:
    """Write the model and its int8 twin, whose ranges come from some `(rows, columns, 3)` inputs."""
    axes = {name: {0: "count", 2: f"{name} rows", 3: f"{name} columns"} for name in ("contrast", *OUTPUTS)}
    export(Shipped(network).eval(), torch.zeros(2, 12, 64, 24), axes, path)
    samples = (one.reshape(1, len(one), -1, 12).transpose(0, 3, 1, 2) for one in windows)
    for model in (quantise(path, samples, "unrounded", {"contrast": (1 / FULL, BLANK)}), path):
        _take_bytes(model)


def _take_bytes(path: Path) -> None:
    """Make a model's input bytes as `(n, rows, columns, 3)`, which an int8 model can use as they lie."""
    model = onnx.load(path)
    graph, constants = model.graph, {"by fours": np.array([0, 0, -1, 12])}
    first = next(node for node in graph.node if "contrast" in node.input)
    rounds = first.op_type == "QuantizeLinear"
    nodes = [
        helper.make_node("Reshape", ["contrast", "by fours"], ["fours"]),
        helper.make_node("Transpose", ["fours"], [first.output[0] if rounds else "planes"], perm=[0, 3, 1, 2]),
    ]
    if rounds:
        graph.node.remove(first)
    else:
        constants |= {"step": np.array(1 / FULL, np.float32), "zero": np.array(BLANK, np.uint8)}
        nodes.append(helper.make_node("DequantizeLinear", ["planes", "step", "zero"], ["levels"]))
        first.input[0] = "levels"
    for node in reversed(nodes):
        graph.node.insert(0, node)
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    graph.input[0].CopyFrom(
        helper.make_tensor_value_info("contrast", onnx.TensorProto.UINT8, ["count", "height", "width", 3])
    )
    onnx.save(model, path)


class _Unrounded(nn.Module):
    """What follows the last int8 layer."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.text_head, self.context_head = network.text_head, network.context_head

    def forward(self, cells: Tensor, middle: Tensor, coarse: Tensor) -> tuple[Tensor, ...]:
        ink, flags = _interleaved(cells).split([len(Ink), len(FLAGS)], 1)
        attributes = self.text_head(middle) + functional.interpolate(self.context_head(coarse), scale_factor=2.0)
        role, shape, links, sides = attributes.split(list(ATTRIBUTES), 1)
        role, shape = (
            functional.interpolate(planes, scale_factor=2.0) for planes in (_shares(role.clamp(-80, 80)), shape)
        )
        return _shares(ink), flags.sigmoid(), role, shape, links.sigmoid(), sides


class Shipped(nn.Module):
    """The network over whole pictures, which come as `(n, 12, rows, columns / 4)`: four pixels side by side."""

    @torch.no_grad()
    def __init__(self, network: Network) -> None:
        super().__init__()
        (stem, stem_bias), (down, down_bias) = network.stem.folded(), network.downs[0][0].folded()
        cells = [functional.pad(stem, (3 + 2 * b, 5 - 2 * b, 2 * a, 2 - 2 * a)) for a in (0, 1) for b in (0, 1)]
        wide = torch.cat(cells).unflatten(3, (3, 4)).permute(0, 4, 1, 2, 3).flatten(1, 2)
        self.stem = _layer(wide, stem_bias.repeat(4), stride=(4, 1), padding=1)
        down = functional.pad(down, (1, 0, 1, 0)).unflatten(3, (2, 2)).unflatten(2, (2, 2))
        network.downs[0][0] = nn.Sequential(
            nn.ZeroPad2d((1, 0, 1, 0)), _layer(down.permute(0, 3, 5, 1, 2, 4).flatten(1, 3), down_bias), nn.ReLU()
        )
        network.stem = nn.Sequential(self.stem, nn.ReLU())
        unfold = network.unfold.weight.view(HIDDEN, 4, -1, 1, 1).transpose(0, 1).flatten(0, 1)
        self.unfold = _layer(unfold, network.unfold.bias.view(HIDDEN, 4).T.flatten())
        self.detail = _layer(_for_each_cell(network.detail), torch.zeros(4 * HIDDEN))
        self.head = _layer(_for_each_cell(network.cell_head), network.cell_head.bias.repeat(4))
        self.network, self.unrounded = network, _Unrounded(network)

    def forward(self, contrast: Tensor) -> tuple[Tensor, ...]:
        fine, middle, coarse = self.network.features(contrast)
        cells = self.head(functional.relu(self.detail(fine) + self.unfold(middle)))
        return self.unrounded(cells.clamp(-LOGIT, LOGIT), middle, coarse)


def _layer(weight: Tensor, bias: Tensor, **settings: Any) -> nn.Conv2d:
    layer = nn.Conv2d(weight.shape[1], weight.shape[0], weight.shape[2:], **settings)
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def _for_each_cell(layer: nn.Conv2d) -> Tensor:
    return torch.block_diag(*[layer.weight.flatten(1)] * 4)[..., None, None]


def _interleaved(planes: Tensor) -> Tensor:
    """A pixel shuffle, as two simple transpositions that ONNX Runtime does faster."""
    count, _, rows, columns = planes.shape
    wide = planes.reshape(2 * count, 2, -1).transpose(1, 2).reshape(count, 2, -1, 2 * columns)
    return wide.transpose(1, 2).reshape(count, len(Ink) + len(FLAGS), 2 * rows, 2 * columns)


def _shares(logits: Tensor) -> Tensor:
    """A softmax over channels that needs no transposition, and sums by a product, which is faster."""
    powers = logits.exp()
    totals = torch.ones(1, int(logits.shape[1])) @ powers.flatten(2)
    return powers / totals.view(-1, 1, logits.shape[2], logits.shape[3])
