"""The skew and perspective that a chart's own straight lines show: axes, frames, grids and the sides of bars."""

from dataclasses import dataclass

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb

SIDE = 900  # pixels along the longer side of the picture that is searched. Lengths below are shares of that side.
SHORTEST = 0.03
LONG = 0.2  # for a segment to count as a line: the chords that are found along a circle are shorter
STEEPEST = 0.27  # slope: 15 degrees
TOLERANCE = 0.001  # how far the ends of a segment may miss their direction
CANDIDATES = 24  # the longest segments propose directions
APART = 0.02  # between segments that are different lines, not the two edges of one
ENOUGH = 0.55  # the segments that agree must count for as much as one this long: more than the spokes of a pie
AXIS = 0.4  # the length of the one unbroken line that a picture with no grain must show
BETTER = 1.25  # times the support of parallel lines, for converging ones to be believed
MOST_CONVERGENCE = 0.5  # change in slope across the picture
SQUARE = 0.01  # slope by which rows and columns may differ from a right angle under plain skew


@dataclass(frozen=True)
class Family:
    """Lines that ought to be parallel to one axis. One at `offset` from the centre has `slope + fan * offset`."""

    slope: float
    fan: float = 0.0
    support: float = 0.0
    lines: int = 0
    longest: float = 0.0


@dataclass(frozen=True)
class Segments:
    slopes: Floats
    offsets: Floats
    lengths: Floats

    def agreeing(self, slope: Floats | float, fan: Floats | float = 0.0) -> Mask:
        return np.abs(self.slopes - slope - fan * self.offsets) * self.lengths < 2 * TOLERANCE

    def support(self, agreeing: Mask) -> Floats:
        """A long line counts for more than its pieces would: short ones agree with almost any direction."""
        total: Floats = agreeing @ self.lengths**1.5
        return total


def to_upright(rgb: Rgb, captured: bool) -> Floats | None:
    """The homography that makes the lines level and plumb, or `None` if they do not agree on one.

    Unless the picture is known to be `captured`, rows and columns must both show it: data lines slope too.
    """
    rows, columns = _segments(rgb)
    both = Segments(
        np.concatenate([rows.slopes, -columns.slopes]),
        np.concatenate([rows.offsets, columns.offsets]),
        np.concatenate([rows.lengths, columns.lengths]),
    )
    skew = _parallel(both).slope
    level, plumb = _fitted(rows, skew), _fitted(columns, -skew)
    if captured:
        level, plumb = _in_perspective(rows, columns, level, plumb)
    elif max(level.longest, plumb.longest) < AXIS:
        return None
    crossed = min(level.support, plumb.support) > SHORTEST
    if level.support + plumb.support < ENOUGH**1.5 or not (crossed or (captured and level.lines + plumb.lines > 1)):
        return None
    if level.fan == plumb.fan == 0 and (not crossed or abs(level.slope + plumb.slope) > SQUARE):
        level, plumb = Family(skew), Family(-skew)
    side, centre = max(rgb.shape[:2]), np.divide(rgb.shape[1::-1], 2)
    to_picture = np.array([[side, 0, centre[0]], [0, side, centre[1]], [0, 0, 1]])
    vanishing = np.array([[1, level.slope, -level.fan], [plumb.slope, 1, -plumb.fan], [0, 0, 1]]).T
    vanishing[:, :2] /= np.linalg.norm(vanishing[:2, :2], axis=0)
    homography: Floats = to_picture @ np.linalg.inv(to_picture @ vanishing)
    return homography


def _segments(rgb: Rgb) -> tuple[Segments, Segments]:
    """The nearly level and the nearly plumb edges, the second with the axes swapped."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    scale = min(SIDE / max(grey.shape), 0.8)  # the detector needs some smoothing against jagged lines
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale, quant=1.0).detect(grey)[0]
    ends = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    ends = (ends + 0.5 - np.divide(grey.shape[::-1], 2)) / max(grey.shape)
    return _level(ends), _level(ends[..., ::-1])


def _level(ends: Floats) -> Segments:
    run, rise = (ends[:, 1] - ends[:, 0]).T
    kept = (np.abs(run) > SHORTEST) & (np.abs(rise) < STEEPEST * np.abs(run))
    slopes, (x, y) = rise[kept] / run[kept], ends[kept].mean(axis=1).T
    return Segments(slopes, y - slopes * x, np.abs(run[kept]))


def _parallel(segments: Segments) -> Family:
    slopes = np.append(0.0, segments.slopes[np.argsort(-segments.lengths)[:CANDIDATES]])
    return _fitted(segments, float(slopes[segments.support(segments.agreeing(slopes[:, None])).argmax()]))


def _converging(segments: Segments) -> Family:
    longest = np.argsort(-segments.lengths)[:CANDIDATES]
    first, second = np.nonzero(segments.offsets[longest, None] - segments.offsets[longest] > 5 * APART)
    first, second = longest[first], longest[second]
    fans = (segments.slopes[first] - segments.slopes[second]) / (segments.offsets[first] - segments.offsets[second])
    slopes = segments.slopes[first] - fans * segments.offsets[first]
    support = segments.support(segments.agreeing(slopes[:, None], fans[:, None])) * (np.abs(fans) < MOST_CONVERGENCE)
    if not support.any():
        return Family(0.0)
    return _fitted(segments, float(slopes[support.argmax()]), float(fans[support.argmax()]))


def _in_perspective(rows: Segments, columns: Segments, level: Family, plumb: Family) -> tuple[Family, Family]:
    """Any two lines converge somewhere, so it takes three, or a frame of four, to show perspective."""
    fanned = _converging(rows), _converging(columns)
    framed = min(family.lines for family in fanned) >= 2
    chosen = [
        fan if fan.support > BETTER * plain.support and (framed or fan.lines >= 3) else plain
        for fan, plain in zip(fanned, (level, plumb), strict=True)
    ]
    if not any(family.fan for family in chosen):
        return level, plumb
    level, plumb = (
        family if family.fan or len(segments.slopes) == 0 else _parallel(segments)
        for family, segments in zip(chosen, (rows, columns), strict=True)
    )
    return level, plumb


def _fitted(segments: Segments, slope: float, fan: float = 0.0) -> Family:
    """A direction refined by least squares over the segments that agree with it."""
    kept = segments.agreeing(slope, fan)
    if not kept.any():
        return Family(slope)
    offsets, lengths = segments.offsets[kept], segments.lengths[kept]
    design = np.column_stack([np.ones(len(offsets)), offsets * bool(fan)]) * lengths[:, None] ** 1.5
    slope, fan = np.linalg.lstsq(design, segments.slopes[kept] * lengths**1.5)[0]
    long = np.sort(offsets[lengths > LONG])
    lines = int(np.count_nonzero(np.diff(long, prepend=-np.inf) > APART))
    return Family(float(slope), round(float(fan), 9), float(segments.support(kept)), lines, float(lengths.max()))
