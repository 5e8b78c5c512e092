"""A panel's axes as the result has them: the independent one, and one or two value axes."""

from dataclasses import dataclass

import numpy as np

from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Side
from unchart.drawing.box import Box
from unchart.page import Page
from unchart.schema.result import Axis, Coordinate, Scale, Tick
from unchart.series.categories import Slots
from unchart.series.values import as_printed, coordinates, worth

# The result has no name for the rarer formulas, whose ticks are as good a guide to them.
SCALES: dict[str, Scale] = {
    "linear": "linear",
    "log": "log",
    "negative_log": "log",
    "reciprocal": "reciprocal",
    "time": "time",
    "relative": "relative",
}


@dataclass(frozen=True)
class Placement:
    """The way from a panel's positions to the image as sent."""

    page: Page
    plot: Box

    def bbox(self, box: Box) -> tuple[float, float, float, float]:
        left, top, right, bottom = (round(side, 1) for side in self.page.box_as_sent(box))
        return left, top, right, bottom

    def along(self, pixels: list[float], axis: int) -> tuple[list[float], float]:
        """Positions along an axis as sent, and how many sent pixels one of ours is."""
        points = np.tile(np.array([self.plot.left, self.plot.bottom]), (len(pixels) + 2, 1))
        points[:, axis] = [*pixels, self.plot[axis], self.plot[axis] + 1]
        sent = self.page.as_sent(points)
        step = sent[-1] - sent[-2]
        return sent[:-2, np.abs(step).argmax()].round(2).tolist(), float(np.linalg.norm(step))


def relative(plot: Box, axis: int) -> Calibration:
    return Calibration("relative", plot.span(axis), (1.0, 0.0) if axis else (0.0, 1.0))


def scaled_axis(side: Side, calibration: Calibration, placement: Placement, axis: int) -> Axis:
    at = [pixel for pixel, _ in calibration.ticks]
    values: list[Coordinate]
    if calibration.scale == "time":
        values = coordinates(calibration, np.array(at))
    else:
        values = [*as_printed(calibration.formula.value([level for _, level in calibration.ticks]))]
    scale = "uneven" if calibration.uneven else SCALES.get(calibration.scale, "uneven")
    in_levels = scale not in ("reciprocal", "uneven")
    resolution = calibration.resolution if in_levels else float(worth(calibration, np.array(at)).min())
    pixels, zoom = placement.along(at, axis)
    return Axis(
        scale=scale,
        label=side.title,
        unit=calibration.unit or _unit_in(side.title),
        resolution=float(f"{resolution / zoom:.3g}"),
        ticks=[Tick(value=value, pixel=pixel) for value, pixel in zip(values, pixels, strict=True)],
    )


def category_axis(side: Side, slots: Slots, placement: Placement, axis: int) -> Axis:
    pixels, _ = placement.along(slots.pixels.tolist(), axis)
    ticks = [Tick(value=name, pixel=pixel) for name, pixel in zip(slots.names, pixels, strict=True) if name]
    return Axis(scale="category", label=side.title, ticks=ticks)


def _unit_in(title: str | None) -> str | None:
    """The unit of "Mass (kg)", "Mass [kg]" or "Revenue in millions"."""
    if title and title[-1] in ")]" and (start := title.rfind("(" if title[-1] == ")" else "[")) >= 0:
        return title[start + 1 : -1].strip() or None
    _, _, tail = (title or "").partition(" in ")
    sized = tail.startswith(("thousand", "million", "billion", "trillion", "percent"))
    return tail if sized else None


def axis_evidence(calibrations: list[Calibration], plot: Box) -> dict[str, float]:
    read = [c for c in calibrations if c.ticks and not c.floating]
    shortest = min((abs(c.ticks[-1][0] - c.ticks[0][0]) for c in read), default=plot.height)
    return {
        "relative": float(any(c.scale == "relative" for c in calibrations)),
        "broken": float(any(c.broken for c in calibrations)),
        "ambiguous": float(any(c.ambiguous and c.scale == "time" for c in calibrations)),
        "thousands": float(any(c.ambiguous and c.scale != "time" for c in calibrations)),
        "stray_multiplier": float(any(c.stray_multiplier for c in calibrations)),
        "unsure_multiplier": max(c.unsure_multiplier for c in calibrations),
        "uneven": float(any(c.uneven and not (c.huddle or c.kinked) for c in calibrations)),
        "mended": max(c.mended for c in calibrations),
        "misfit": max(c.misfit for c in calibrations),
        "two_ticks": float(any(len(c.ticks) == 2 for c in read)),
        "unsnapped": float(any(not c.snapped for c in read)),
        "residual": max(max(c.residual - 0.3, 0) for c in calibrations),
        "short_axis": max(0.0, 0.6 - shortest / min(plot.width, plot.height)),
    }
