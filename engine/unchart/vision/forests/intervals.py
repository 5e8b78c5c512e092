"""The marks in one row of a forest plot: a marker on a level stroke, or a diamond."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.vision.colours import commonest, strongest
from unchart.vision.ink import levels_from, opened, runs

INKED = 45  # levels from the paper; the stripes of a table are fainter
OFF_ROW = 0.4  # text heights between the middle of a row's text and that of its mark
DARK = 0.55  # of the strongest ink; the box of a weight is paler
TALLEST = 2.5  # text heights from the middle of a mark to its top
RULED = 0.18  # of a column is inked if a line runs down it, which may be dashed
LEVEL_GRID = 0.15  # of a row may lie outside the grid line that runs along it
TAPERED = 0.13  # of a diamond's height, by which its outline may miss a rhombus on average
TIP = 1.5  # text heights: the longest arrowhead


class Line(NamedTuple):
    """Where to look: a row of text, and the clear stretch of it."""

    row: float
    left: float
    right: float
    height: float  # of its text
    pitch: float  # to the nearest other row


class Interval(NamedTuple):
    row: float
    span: tuple[float, float]  # of all its ink
    centre: float | None  # None where no marker shows
    ends: tuple[float | None, float | None]  # None under the marker, and at an arrow
    marker: str | None
    size: float
    colour: Colour
    pooled: bool = False  # it is a diamond and nothing else

    @property
    def is_typical(self) -> bool:
        """Whether little else in a table looks like it: a marker with a stroke on both sides, or a wide diamond."""
        if self.pooled:
            return self.span[1] - self.span[0] > 1.3 * self.size
        return (
            self.centre is not None and min(self.centre - self.span[0], self.span[1] - self.centre) > self.size / 2 + 1
        )

    def overlaps(self, other: "Interval") -> bool:
        return self.span[0] < other.span[1] and other.span[0] < self.span[1]


def find_intervals(rgb: Rgb, line: Line) -> list[Interval]:
    """From left to right. Grey boxes for the weights may hide one another, so the dark ink alone is tried too."""
    row, left, right = int(line.row), max(round(line.left), 0), min(round(line.right), rgb.shape[1])
    reach = min(round(float(np.clip(0.7 * line.pitch, 0.62 * line.height, TALLEST * line.height))), row)
    near = max(round(OFF_ROW * line.height), 1)
    if not near < reach < len(rgb) - row or right - left < line.height:
        return []
    band = rgb[row - reach : row + reach + 1, left:right]
    paper = commonest(band[reach - near : reach + near + 1])
    strength = levels_from(band, paper)
    probes = np.sort(strength[:, :: strength.shape[1] // 60 + 1], axis=1)
    strength -= np.minimum(strength, probes[:, [int(LEVEL_GRID * probes.shape[1])]])
    around = rgb[max(row - round(4 * line.height), 0) : row + round(4 * line.height), left:right]
    ruled = _upright_lines(levels_from(around, paper) > INKED, line.height)

    def marks(least: float) -> Iterator[Interval]:
        middle, thickness, spread = _profiles(strength > least, near, ruled)
        for start, stop in runs(thickness > 0, round(0.1 * line.height)).tolist():
            if stop - start > max(2, 0.25 * line.height):
                colour = strongest(band[middle, start:stop], paper)
                place = Box(start, middle, stop, middle + 1).moved(left, row - reach)
                if mark := _interval(thickness[start:stop], spread[start:stop], place, line.height, reach, colour):
                    yield mark

    strong = DARK * float(strength[reach - near : reach + near + 1].max())
    dark = [mark for mark in marks(strong) if mark.is_typical] if strong > 2 * INKED else []
    pale = list(marks(INKED))
    dark = [mark for mark in dark if not any(other.pooled and other.overlaps(mark) for other in pale)]
    return sorted(dark + [mark for mark in pale if not any(map(mark.overlaps, dark))], key=lambda mark: mark.span)


def _profiles(ink: Mask, near: int, ruled: list[list[int]]) -> tuple[int, Floats, Floats]:
    """The row of a band's marks and, in each column, how thick they are and how much ink lies near them."""
    reach, solid = len(ink) // 2, np.zeros(ink.shape, np.uint8)
    outlines = cv2.findContours(ink.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(solid, outlines, -1, 1, cv2.FILLED)
    counts = solid[reach - near : reach + near + 1].sum(axis=1, dtype=int)
    fullest = np.flatnonzero(counts >= 0.9 * counts.max())
    middle = reach - near + int(fullest[len(fullest) // 2])
    up, down = (np.minimum.accumulate(side).sum(axis=0, dtype=int) for side in (solid[middle::-1], solid[middle:]))
    thickness = np.minimum(up + down - 1, 2 * np.minimum(up, down) + 1).clip(0).astype(float)
    spread = ink[max(middle - near - 1, 0) : middle + near + 2].sum(axis=0).astype(float)
    for (start, stop), profile in product(ruled, (thickness, spread)):
        beside = profile[[max(start - 1, 0), min(stop, len(profile) - 1)]]
        profile[start:stop] = profile[start:stop].clip(0, beside.mean() * beside.all())
    return middle, thickness, spread


def _upright_lines(ink: Mask, height: float) -> list[list[int]]:
    """The columns of the lines of no effect and of the pooled effect, and of any grid."""
    thin = ink & ~opened(ink, 1, max(round(0.4 * height), 4))
    return [[max(start - 1, 0), stop + 1] for start, stop in runs(thin.mean(axis=0) > RULED).tolist()]


def _interval(
    thickness: Floats, spread: Floats, place: Box, height: float, reach: int, colour: Colour
) -> Interval | None:
    """`thickness` is that of the shape in each column, and `spread` also counts ink that stands apart from it."""
    row, span, count = place.centre[1], place.span(0), len(thickness)
    if thickness.max() > 0.4 * height and (apex := _apex(thickness)) is not None:
        return Interval(row, span, place.left + apex, span, "diamond", float(thickness.max()), colour, True)
    stem = float(np.quantile(thickness[thickness > 0], 0.15))
    if stem > 0.45 * height or count < 1.2 * thickness.max():
        stem = 0.0
    swellings = runs(thickness > max(1.4 * stem, stem + 1), 1).tolist()
    caps = [run for run in swellings if stem and run[1] - run[0] <= stem + 2 and (run[0] < 2 or run[1] > count - 2)]
    heads = [stem and _arrowhead(side, stem, height) for side in (spread, spread[::-1])]
    tips = [run for run in swellings if run[0] < heads[0] or run[1] > count - heads[1]]
    bodies = sorted(
        (run for run in swellings if run not in caps and run not in tips),
        key=lambda run: -(thickness[slice(*run)] - stem).sum(),
    )
    ends: list[float | None] = [None if head else end for head, end in zip(heads, span, strict=True)]
    for start, stop in caps:
        ends[start > 1] = place.left + (start + stop) / 2
    if not bodies:
        return Interval(row, span, None, (ends[0], ends[1]), None, 0.0, colour) if count > height else None
    start, stop = bodies[0]
    body, size = thickness[start:stop], float(thickness[start:stop].max())
    twin = len(bodies) > 1 and (thickness[slice(*bodies[1])] - stem).sum() > 0.7 * (body - stem).sum() > height
    ticked = len(bodies) > 2 and stop - start < 0.5 * size  # an axis
    if twin or ticked or (stop - start > 1.6 * size + 2 and size < 2 * reach - 2):
        return None
    shown = ends[0] if start > 1 else None, ends[1] if stop < count - 1 else None
    marker = "diamond" if _apex(body - stem) is not None else "square" if body.mean() > 0.9 * size else "circle"
    centre = place.left + start + 0.5 + float(np.average(np.arange(len(body)), weights=(body - stem).clip(1e-3)))
    return Interval(row, span, centre, shown, marker, max(size, stop - start), colour)


def _apex(thickness: Floats) -> float | None:
    """Where a shape is thickest, if it tapers straight to both ends."""
    peak, places = thickness.max(), np.arange(len(thickness)) + 0.5
    apex = float(places[thickness >= 0.9 * peak].mean())
    rhombus = 1 + (peak - 1) * np.minimum(places / apex, places[::-1] / (len(thickness) - apex))
    tapered = np.abs(thickness - rhombus).mean() < TAPERED * peak and thickness.mean() < 0.7 * peak
    return apex if tapered and 0.15 < apex / len(thickness) < 0.85 else None


def _arrowhead(spread: Floats, stem: float, height: float) -> int:
    """The length of a stretch in which a stroke widens from its end, and after which it is thin at once; else 0."""
    start, stop = next(iter(runs(spread > stem + 1).tolist()), (len(spread), 0))
    if start > 0.4 * height or not 2 < stop - start < TIP * height or stop == len(spread):
        return 0
    head = spread[start:stop] - stem
    front, back = head[: len(head) // 2].mean(), head[-(len(head) // 2) :].mean()
    return int(stop) if back > 1.4 * front else 0
