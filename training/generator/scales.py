"""Axes as ranges with labelled ticks, and the plan of a panel."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from training.generator.canvas import Canvas, Point
from training.generator.dice import Dice
from training.generator.fonts import printed
from training.generator.numerals import Numerals, numerals
from training.generator.style import Look, Style
from unchart.arrays import Floats
from unchart.drawing.box import Box


@dataclass
class Axis:
    """On a log axis, `low`, `high`, ticks and data are all in decades."""

    scale: str  # "linear", "log" or "category"
    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    minor: list[float] = field(default_factory=list)
    numerals: Numerals = field(default_factory=Numerals)
    offset: str = ""
    hidden: bool = False
    ends: Point = (0.0, 1.0)  # the pixels of `low` and `high`, once laid out

    def pixel(self, value: ArrayLike) -> Floats:
        share = (np.asarray(value, float) - self.low) / (self.high - self.low)
        return np.asarray(self.ends[0] + share * (self.ends[1] - self.ends[0]))

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def digits(self) -> int:
        """Decimals that give a value to about a thousandth of the axis."""
        return max(2 - math.floor(math.log10(self.span)), 0)

    def truth(self, value: float) -> Any:
        if self.scale == "category":
            return printed(self.labels[min(max(round(value), 0), len(self.labels) - 1)])
        return float(10**value if self.scale == "log" else value)


@dataclass
class Series:
    name: str | None
    kind: str
    look: Look
    x: Floats
    y: Floats
    axis: Axis


@dataclass
class Plot:
    """A panel before it is drawn. `x` is the independent axis, also where it runs down the picture."""

    kind: str
    x: Axis
    y: Axis
    series: list[Series]
    draw: Callable[[Canvas, Plot], None]
    horizontal: bool = False
    y2: Axis | None = None
    naming: str = "legend"  # or "ends" of lines, "heads" of columns, or "none"
    tags: list[str] = field(default_factory=list)
    area: Box = Box(0, 0, 1, 1)  # noqa: RUF009

    def points(self, x: ArrayLike, y: ArrayLike, axis: Axis | None = None) -> Floats:
        pair = [self.x.pixel(x), (axis or self.y).pixel(y)]
        return np.column_stack(np.broadcast_arrays(*(pair[::-1] if self.horizontal else pair)))

    def point(self, x: float, y: float, axis: Axis | None = None) -> Point:
        along, up = float(self.x.pixel(x)), float((axis or self.y).pixel(y))
        return (up, along) if self.horizontal else (along, up)

    def box(self, x0: float, x1: float, y0: float, y1: float) -> Box:
        (a, b), (c, d) = self.point(x0, y0), self.point(x1, y1)
        return Box(min(a, c), min(b, d), max(a, c), max(b, d))


def magnitude(dice: Dice) -> float:
    """The size of a chart's values."""
    return dice.weighted({1: 2, 10: 4, 100: 5, 1e3: 2, 1e4: 1.5, 1e5: 1, 1e6: 0.5, 1e7: 0.5, 0.1: 0.5, 0.01: 0.2}) * (
        dice.uniform(0.3, 1.5)
    )


def linear(dice: Dice, look: Style, low: float, high: float, room: float, snug: bool = False) -> Axis:
    """An axis over the data, with as many ticks as suit `room` ems. A `snug` one may end at the data."""
    rough = max(high - low, 1e-6) / max(min(dice.uniform(3.5, 10), room / 1.8), 2.5)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(s for s in (1, 2, dice.pick(2.5, 5, 5), 5, 10) if s * power >= rough) * power
    if dice.chance(0.35 if snug else 0.85 if look.school != "program" else 0.45):
        low, high = math.floor(low / step) * step, math.ceil(high / step + 0.1 * (not snug)) * step
    else:
        margin = (high - low) * (dice.pick(0, 0.05) if snug else dice.uniform(0.04, 0.12))
        low, high = low - margin * (low != 0 or dice.chance(0.25)), high + margin
    high = max(high, low + step)
    ticks = [i * step for i in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]
    largest = max(abs(low), abs(high))
    form, unit, offset = numerals(dice, largest), 1.0, ""
    if largest >= 1e5 and look.school == "program" and dice.chance(0.6):
        exponent = math.floor(math.log10(largest))
        form, unit = Numerals(minus=form.minus), 10.0**exponent
        offset = dice.pick(f"1e{exponent}", f"1e{exponent}", f"×10^{{{exponent}}}")
    digits = next(d for d in range(12) if abs(round(step / unit, d) - step / unit) < 1e-6 * step / unit)
    parts = dice.pick(2, 2, 4, 5)
    minor = [v for i in range(-parts, parts * len(ticks)) if low < (v := ticks[0] + i * step / parts) < high]
    labels = [form.write(tick / unit, digits) for tick in ticks]
    return Axis("linear", low, high, ticks, labels, minor * look.minor, form, offset)


def logarithmic(dice: Dice, low: float, high: float) -> Axis:
    low, high = (math.floor(low), math.ceil(high)) if dice.chance(0.6) or high - low < 2 else (low - 0.1, high + 0.1)
    decades = list(range(math.ceil(low), math.floor(high) + 1))
    minus, form = dice.pick("-", "−"), Numerals(thousands=dice.pick("", ","), trim=True)
    labels = dice.pick(
        [f"10^{{{d}}}".replace("-", minus) for d in decades],
        [f"10^{{{d}}}".replace("-", minus) for d in decades],
        [form.write(10.0**d, 8) for d in decades],
        [f"1e{d:+03}" for d in decades],
    )
    steps = [d + math.log10(m) for d in range(decades[0] - 1, decades[-1] + 1) for m in range(2, 10)]
    minor = [step for step in steps if low < step < high] * dice.chance(0.75)
    ticks = [float(decade) for decade in decades]
    if dice.chance(0.3):  # some programs write the decades near 1 in full
        labels = [{0: "1", 1: "10"}.get(decade, label) for decade, label in zip(decades, labels, strict=True)]
    if high - low < 4 and dice.chance(0.35):  # the twos and fives are labelled too, in full or as one digit
        between = [(d + math.log10(m), m) for d in decades for m in (2, 5) if d + math.log10(m) < high]
        short = dice.chance(0.5)
        named = [(at, str(m) if short else form.write(10**at, 8)) for at, m in between]
        pairs = sorted([(tick, form.write(10**tick, 8)) for tick in ticks] + named)
        ticks, labels = [at for at, _ in pairs], [label for _, label in pairs]
    return Axis("log", low, high, ticks, labels, minor)


def categorical(labels: list[str], margin: float = 0.5) -> Axis:
    return Axis("category", -margin, len(labels) - 1 + margin, [float(i) for i in range(len(labels))], labels)


def years(dice: Dice, first: int, last: int) -> Axis:
    step = next(s for s in (1, 2, 5, 10, 20, 50, 100) if (last - first) / s <= dice.randint(5, 12))
    ticks, margin = [y for y in range(first, last + 1) if y % step == 0], (last - first) * dice.pick(0, 0.02, 0.05)
    return Axis("linear", first - margin, last + margin, [float(y) for y in ticks], [str(y) for y in ticks])
