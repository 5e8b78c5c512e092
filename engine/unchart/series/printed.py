"""Values printed beside marks: they confirm a measurement, or stand in for a missing axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.text import Role, Text
from unchart.notation.numbers import DecimalMark, Number, decimal_marks, parse_number
from unchart.series.marks import Candidate, Mark
from unchart.series.pairing import cheapest_pairs

FARTHEST = 2.2  # text heights between a printed value and its mark
SLACK = 1.6  # pixels by which a measurement may differ from the value that it stands for
CLOSE, MARGIN = 1.0, 0.3  # text heights: to a value that plainly belongs to a mark, and beyond that to any other
CERTAIN = 0.97  # the recogniser's confidence from which a number may overrule its mark
OFF_SCALE = 0.15  # of the plot's range: a number farther from its mark is misread or means something else
OUTSIDE = 7.0  # text heights from the plot area to the middle of a printed value, at most
MOST_MARKS = 600

_pairs = partial(cheapest_pairs, most=FARTHEST, unpaired=2)


class Settled(NamedTuple):
    agreed: dict[int, float]  # by mark, the printed value that agrees with it
    overruling: dict[int, float]  # and that which is plainly its own, though it is not drawn to it
    disagreeing: float  # the share of marks that a number contradicts with no such certainty
    spare: int  # clear values that are no mark's, and no total of a stack


@dataclass(frozen=True)
class Printed:
    """The numbers in a plot, and how far each is from each mark, in text heights."""

    marks: list[Mark]
    numbers: list[Number]
    grouped: list[bool]  # whether each may have a mark for thousands that was taken for a decimal one
    sure: list[bool]  # whether each is clearly a data value, and clearly read
    certain: list[bool]  # whether no letter of it can have been misread
    distances: Floats  # (marks, numbers)

    def nearest(self) -> list[tuple[Mark, Number]]:
        return [(self.marks[i], self.numbers[j]) for i, j in _pairs(self.distances)]

    def with_thousands(self, values: Floats) -> "Printed":
        """A number such as 6.523 counts thousands if the mark nearest to it shows about 6,523."""
        numbers = list(self.numbers)
        for index in np.flatnonzero(self.grouped):
            value, unit, step = numbers[index]
            if abs(abs(values[self.distances[:, index].argmin()]) - 1000 * abs(value)) < 100 * abs(value):
                numbers[index] = Number(float(round(1000 * value)), unit, 1000 * step)
        return replace(self, numbers=numbers)

    def settle(self, values: Floats, slack: Floats, signless: bool, span: float) -> Settled:
        """Compare each mark's measured value with the numbers near it. `span` is the plot's range of values."""
        if not self.numbers:
            return Settled({}, {}, 0.0, 0)
        printed, steps = np.array([(number.value, number.step) for number in self.numbers]).T
        apart = np.abs(np.abs(values[:, None]) - np.abs(printed)) if signless else np.abs(values[:, None] - printed)
        # A minus is easily lost. Where no number has one, diverging bars keep their printed sign.
        unsigned = (values[:, None] < 0) & (printed > 0) & (not signless or (printed < 0).any())
        apart = np.where(unsigned, np.abs(values[:, None] + printed), apart)
        signed = np.where(unsigned, -printed, printed)
        allowed = slack[:, None] + steps / 2
        pairs = _pairs(np.where(apart <= allowed, self.distances + 0.5 * apart / allowed, np.inf))
        agreed, taken = {i: float(signed[i, j]) for i, j in pairs}, {j for _, j in pairs}
        left = self.distances.copy()
        left[list(agreed)] = left[:, list(taken)] = np.inf
        others = [(i, j) for i, j in _pairs(left) if self.sure[j]]
        overruling = {
            i: float(signed[i, j]) for i, j in others if self._is_plain(i, j) and apart[i, j] < OFF_SCALE * span
        }
        ratios = [abs(printed[j] / values[i]) for i, j in others if values[i] and printed[j]]
        if (
            not agreed
            and len(ratios) > 1
            and any(np.allclose(ratios, 1000.0**power, rtol=0.1) for power in (1, 2, 3, 4))
        ):
            # Such as `5.6M` on an axis in millions.
            overruling = {i: float(signed[i, j]) for i, j in others if self._is_plain(i, j)}
        if len(agreed) + len(overruling) < 0.6 * (len(agreed) + len(others)):  # they measure something else
            overruling = {}
        taken |= {j for _, j in others}
        near = self.distances.min(axis=0) < FARTHEST
        free = np.array(self.sure) & (printed != 0) & ~(near & signless)  # a bar of zero is not drawn
        spare = len(set(np.flatnonzero(free).tolist()) - taken)
        return Settled(agreed, overruling, (len(others) - len(overruling)) / len(self.marks), spare)

    def own(self) -> dict[int, Number]:
        """By mark, the number that plainly belongs to it."""
        return {i: self.numbers[j] for i, j in _pairs(self.distances) if self._is_plain(i, j)}

    def _is_plain(self, mark: int, number: int) -> bool:
        """Whether a number is read for certain, and it and a mark have no other partner nearly as close."""
        row, column = self.distances[mark], self.distances[:, number]
        own = row[number]
        alone = (row < own + MARGIN).sum() == 1 and (column < own + MARGIN / 3).sum() == 1
        return bool(self.certain[number] and own < CLOSE and alone)


def decimal_mark(texts: Sequence[Text], axis: Calibration | None, given: DecimalMark | None) -> DecimalMark:
    return given or ("," if axis and axis.decimal == "," else decimal_marks([text.string for text in texts])[0])


def find_printed(candidate: Candidate, panel: Panel, along: Side, decimal: DecimalMark) -> Printed:
    marks = [mark for trace in candidate.traces for mark in trace.marks]
    labels = {line for label in along.labels for line in label.lines}
    room = panel.box.grown(OUTSIDE * panel.text_height)
    found = [
        (text, number)
        for text in panel.loose
        if text not in labels and room.holds(text.centre) and (number := parse_number(text.string, decimal))
    ]
    found = [
        (text, number)
        for text, number in found
        if len(marks) <= MOST_MARKS
        and (text.roles[Role.VALUE] > 0.02 or text.confidence == 1 or text.role != Role.NOTE)
    ]
    if not found or not marks:
        return Printed(marks, [], [], [], [], np.empty((len(marks), 0)))
    axis = int(candidate.horizontal)
    middle = np.array([text.centre[axis] for text, _ in found])
    low, high = np.array([text.box.span(1 - axis) for text, _ in found]).T
    at, end, width = np.array([(mark.along, mark.end, mark.width) for mark in marks]).T[:, :, None]
    base = np.array([mark.base if mark.width and mark.base is not None else mark.end for mark in marks])[:, None]
    first, last = np.minimum(end, base), np.maximum(end, base)
    sideways = np.maximum(np.abs(middle - at) - 0.25 * width, 0)
    clear = np.maximum(np.maximum(first - high, low - last), 0)
    outside = np.maximum(np.maximum(first - (low + high) / 2, (low + high) / 2 - last), 0)
    distances = (np.where(width > 0, 1.5, 1.0) * sideways + 0.6 * clear + 0.1 * outside) / panel.text_height
    sure = [(text.role == Role.VALUE and text.confidence > 0.9) or text.confidence == 1 for text, _ in found]
    certain = [text.confidence == 1 or (text.confidence > CERTAIN and text.height > 7) for text, _ in found]
    grouped = [number.step == 0.001 and 1 <= abs(number.value) < 1000 for _, number in found]
    return Printed(marks, [number for _, number in found], grouped, sure, certain, distances)


def calibrate_by_values(printed: Printed) -> Calibration | None:
    """With no value axis, printed values against the sizes or places of their marks give the map."""
    pairs = printed.nearest()
    if len(pairs) < 2:
        return None
    values, steps = np.array([(number.value, number.step) for _, number in pairs]).T
    unit = next((number.unit for _, number in pairs if number.unit), None)
    ends = np.array([mark.end for mark, _ in pairs])
    bases = np.array([mark.base if mark.base is not None else np.nan for mark, _ in pairs])
    lines = []
    if np.isfinite(bases).all():  # sizes in proportion to the values
        sizes, values = np.abs(ends - bases), np.abs(values)
        lines = [(value / size, 0.0) for value, size in zip(values, sizes, strict=True) if size > 2 and value]
    else:
        first, second = np.triu_indices(min(len(pairs), 30), 1)
        sizes = ends
        for i, j in zip(first, second, strict=True):
            if abs(ends[i] - ends[j]) > 3 and values[i] != values[j]:
                slope = (values[i] - values[j]) / (ends[i] - ends[j])
                lines.append((slope, values[i] - slope * ends[i]))
    if not lines:
        return None
    fits = [np.abs(slope * sizes + start - values) <= steps / 2 + SLACK * abs(slope) for slope, start in lines]
    best = max(range(len(lines)), key=lambda index: fits[index].sum())
    fitting, proportional = fits[best], bool(np.isfinite(bases).all())
    if fitting.sum() < max(2 if proportional else 3, 0.5 * len(pairs)):
        return None
    if proportional:
        slope, start = float(values[fitting] @ sizes[fitting] / (sizes[fitting] @ sizes[fitting])), 0.0
    else:
        slope, start = np.polyfit(sizes[fitting], values[fitting], 1).tolist()
    return Calibration("linear", (0.0, 1.0), (start, start + slope), unit=unit, misfit=1 - float(fitting.mean()))
