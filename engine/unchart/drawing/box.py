"""An upright rectangle in pixels."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
# A page makes and compares boxes by the hundred thousand, so these methods call as little as they can.
_new = tuple.__new__


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self[2] - self[0]

    @property
    def height(self) -> float:
        return self[3] - self[1]

    @property
    def area(self) -> float:
        left, top, right, bottom = self
        return (right - left) * (bottom - top)

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self
        return (left + right) / 2, (top + bottom) / 2

    @property
    def window(self) -> tuple[slice, slice]:
        """The rows and columns of every pixel that the box touches, for indexing an image."""
        rows = slice(max(int(self.top), 0), max(math.ceil(self.bottom), 0))
        return rows, slice(max(int(self.left), 0), max(math.ceil(self.right), 0))

    def span(self, axis: int) -> tuple[float, float]:
        """The extent along columns (axis 0) or rows (axis 1)."""
        return self[axis], self[axis + 2]

    def grown(self, margin: float) -> Box:
        left, top, right, bottom = self
        return _new(Box, (left - margin, top - margin, right + margin, bottom + margin))

    def moved(self, column: float, row: float) -> Box:
        return Box(self.left + column, self.top + row, self.right + column, self.bottom + row)

    def within(self, other: Box) -> Box:
        """The part inside another box. Its width or height is negative where there is none."""
        (left, top, right, bottom), (a, b, c, d) = self, other
        sides = a if a > left else left, b if b > top else top, c if c < right else right, d if d < bottom else bottom
        return _new(Box, sides)

    def share_in(self, other: Box) -> float:
        """How much of this box's area lies inside another."""
        left, top, right, bottom = self
        if left >= other[2] or right <= other[0] or top >= other[3] or bottom <= other[1]:
            return 0.0
        part = self.within(other)
        return max(part.width, 0) * max(part.height, 0) / max(self.area, 1e-9)

    def upright(self, horizontal: bool) -> Box:
        """With columns and rows swapped if `horizontal`, so that values run along the rows."""
        return Box(self.top, self.left, self.bottom, self.right) if horizontal else self

    def scaled(self, factor: float) -> Box:
        left, top, right, bottom = self
        return _new(Box, (left * factor, top * factor, right * factor, bottom * factor))

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def gap(self, other: Box, axis: int) -> float:
        """The clear space between two boxes along an axis; negative where they overlap."""
        return max(self[axis], other[axis]) - min(self[axis + 2], other[axis + 2])

    def distance(self, other: Box) -> float:
        (left, top, right, bottom), (a, b, c, d) = self, other
        across = (a if a > left else left) - (c if c < right else right)
        down = (b if b > top else top) - (d if d < bottom else bottom)
        return math.hypot(across if across > 0 else 0, down if down > 0 else 0)


def in_reading_order(items: Sequence[Item], box_of: Callable[[Item], Box]) -> list[Item]:
    """Row by row, and from left to right."""
    boxes = [box_of(item) for item in items]

    def place(item: Item) -> tuple[float, float, float]:
        box = box_of(item)
        row = [b for b in boxes if b.gap(box, 1) <= -0.5 * min(box.height, b.height)]
        column = [b for b in boxes if b.gap(box, 0) <= -0.5 * max(box.width, b.width)]
        return min(b.top for b in row), min(b.left for b in column), box.top

    return sorted(items, key=place)
