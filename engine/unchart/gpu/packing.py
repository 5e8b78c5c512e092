"""How the inputs of several callers become one input of a few fixed sizes, and how the outputs are shared out again.

A device plans its kernels and its memory anew for every shape. The padding of an input depends on that input alone, so
its answer does not depend on the rest of its batch. It is padded with blank paper.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unchart.models import GENERAL

BLANK_BYTE = 128

Tensor: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Network: TypeAlias = Callable[[Tensor], list[Tensor]]


class Packing(Protocol):
    def sample(self) -> Tensor:
        """Noise, in the shape of an ordinary chart's input."""

    def key(self, shape: Shape) -> Shape:
        """Inputs of one key can share a batch."""

    def fits(self, declared: Sequence[int | str]) -> bool:
        """Whether a model whose input is so declared takes several inputs at once. A named axis has any length."""

    def run(self, network: Network, inputs: Sequence[Tensor]) -> list[list[Tensor]]:
        """The outputs for each input."""


@dataclass(frozen=True)
class Stack:
    """Inputs one after another on the first axis: floats as `(n, planes, rows, columns)`, zero on blank paper."""

    typical: Shape
    step: int = 1  # pixels; pictures are padded to a multiple of it, and the maps that they give are cut back
    as_bytes: bool = False  # they are `(n, rows, columns, planes)` instead, and `BLANK_BYTE` on blank paper

    @property
    def _sides(self) -> tuple[int, int]:
        return (1, 2) if self.as_bytes else (2, 3)

    def sample(self) -> Tensor:
        noise = _noise(self.typical)
        return (256 * noise).astype(np.uint8) if self.as_bytes else noise

    def key(self, shape: Shape) -> Shape:
        return tuple(shape[axis] + -shape[axis] % self.step * (axis in self._sides) for axis in (1, 2, 3))

    def fits(self, declared: Sequence[int | str]) -> bool:
        return not isinstance(declared[0], int)

    def run(self, network: Network, inputs: Sequence[Tensor]) -> list[list[Tensor]]:
        starts = [0, *accumulate(map(len, inputs))]
        spans = [slice(*ends) for ends in pairwise(starts)]
        shape = _power_of_two(starts[-1]), *self.key(inputs[0].shape)
        batch = np.full(shape, BLANK_BYTE * self.as_bytes, inputs[0].dtype)
        for span, one in zip(spans, inputs, strict=True):
            batch[span, : one.shape[1], : one.shape[2], : one.shape[3]] = one
        outputs = network(batch)
        return [
            [self._cut(output[span], one.shape, batch.shape) for output in outputs]
            for span, one in zip(spans, inputs, strict=True)
        ]

    def _cut(self, maps: Tensor, own: Shape, padded: Shape) -> Tensor:
        if self.step == 1:
            return maps
        rows, columns = (
            cells * own[axis] // padded[axis] for cells, axis in zip(maps.shape[2:], self._sides, strict=True)
        )
        return maps[:, :, :rows, :columns]


@dataclass(frozen=True)
class Strip:
    """Inputs of `(1, planes, rows, columns)` side by side, for a network that gives a row for each few columns."""

    typical: Shape
    margin: int  # columns on each side of an input: beyond the network's sight, and a multiple of its stride

    def sample(self) -> Tensor:
        return _noise(self.typical)

    def key(self, shape: Shape) -> Shape:
        return shape[1:3]

    def fits(self, declared: Sequence[int | str]) -> bool:
        return not isinstance(declared[3], int)

    def run(self, network: Network, inputs: Sequence[Tensor]) -> list[list[Tensor]]:
        starts = list(accumulate((one.shape[3] + self.margin for one in inputs), initial=self.margin))
        strip = np.zeros((*inputs[0].shape[:3], _power_of_two(starts[-1])), np.float32)
        spans = [(start, start + one.shape[3]) for start, one in zip(starts, inputs, strict=False)]
        for (start, end), one in zip(spans, inputs, strict=True):
            strip[..., start:end] = one
        [frames] = network(strip)
        stride = strip.shape[3] // len(frames)
        return [[frames[start // stride : end // stride]] for start, end in spans]


def _noise(shape: Shape) -> Tensor:
    return np.random.default_rng(0).random(shape, np.float32)


def _power_of_two(count: int) -> int:
    return 1 << (count - 1).bit_length()


PACKINGS: dict[str, Packing] = {
    "layout": Stack((1, 544, 736, 3), step=128, as_bytes=True),
    "recogniser": Strip((1, 1, 24, 2400), margin=128),
    "symbols": Stack((48, 3, 24, 24)),
    "trend": Stack((4, 3, 96, 96)),
    GENERAL: Stack((1, 3, 48, 320)),  # it attends to its whole line, so padding would change what it reads
    "shade": Stack((1, 4, 96, 128)),
    "clean": Stack((1, 8, 256, 1024)),
}
