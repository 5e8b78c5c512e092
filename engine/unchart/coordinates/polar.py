"""The names or angles of a web's spokes, and the scale along them."""

import re
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats, Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import through
from unchart.drawing.box import Box
from unchart.drawing.primitives import Web
from unchart.drawing.text import Role, Text, join, wrap
from unchart.notation.numbers import DecimalMark, decimal_marks, parse_number

NAME_REACH = 4.5  # text heights from the end of a spoke to its name
SET_OFF = 1.5  # text heights by which the numbers may stand off their rings, all alike
ON_RING = 0.6  # and by which each may differ from that
FROM_ZERO = 0.7  # labels that it is worth for a scale to start at zero, as most do
AT_RIM = 0.9  # of the radius, beyond which a text may name a spoke


@dataclass(frozen=True)
class Bearings:
    """Degrees as labelled are `start + direction * degrees clockwise from the top`."""

    start: float
    direction: int
    signed: bool  # whether they run from -180 to 180

    def of(self, angles: Floats) -> Floats:
        return np.asarray(
            (self.start + self.direction * np.degrees(angles) + 180 * self.signed) % 360 - 180 * self.signed
        )


@dataclass(frozen=True)
class Dial:
    names: list[list[Text]]  # the lines of each spoke's label
    bearings: Bearings | None  # where the labels are angles
    scale: Calibration | None  # of the distance from the centre


def read_dial(web: Web, decimal: DecimalMark | None) -> Dial:
    if not web.texts:
        return Dial([[] for _ in web.spokes], None, None)
    height = float(np.median([text.height for text in web.texts]))
    scale, used = _scale(web, height, decimal)
    names = _names(web, [text for text in web.texts if text not in used], height)
    return Dial(names, _bearings(web, [join(lines) for lines in names]), scale)


def _names(web: Web, texts: list[Text], height: float) -> list[list[Text]]:
    outer = [text for text in texts if np.hypot(*np.subtract(text.centre, web.centre)) > AT_RIM * web.radius]
    blocks = [
        block for title in (False, True) for block in wrap([t for t in outer if (t.role == Role.TITLE) == title], 0.45)
    ]
    boxes = [Box.around(line.box for line in block) for block in blocks]
    tips = web.at(web.spokes, web.radius + 0.5 * height).tolist()
    apart = np.array([[box.distance(Box(*tip, *tip)) for box in boxes] for tip in tips]).reshape(len(tips), -1) / height
    names: list[list[Text]] = [[] for _ in tips]
    for spoke, block in zip(*linear_sum_assignment(np.minimum(apart, NAME_REACH)), strict=True):
        names[spoke] = blocks[block] if apart[spoke, block] < NAME_REACH else []
    return names


def _bearings(web: Web, names: list[str]) -> Bearings | None:
    """The way round that most labels agree with. A degree sign may have been read as a zero."""
    read = [match[1] if (match := re.fullmatch(r"(-?\d+)(?:\.\d)?[\^°*ºo0 ]*", name)) else None for name in names]
    ways = [
        Bearings(-direction * float(np.degrees(zero)), direction, signed)
        for signed in (False, True)
        for direction in (1, -1)
        for zero in web.spokes
    ]

    def agreeing(way: Bearings) -> int:
        degrees = (way.of(web.spokes + 1e-6 * way.direction) + 0.01).astype(float).round().astype(int).tolist()
        return sum(name in (f"{angle}", f"{angle}0") for name, angle in zip(read, degrees, strict=True))

    best = max(ways, key=agreeing)
    return best if agreeing(best) >= max(3, len(names) / 2) else None


def _scale(web: Web, height: float, decimal: DecimalMark | None) -> tuple[Calibration | None, set[Text]]:
    """The numbers stand in a row from the centre outwards, each near its ring."""
    mark = decimal or decimal_marks([text.string for text in web.texts])[0]
    found = [(text, number) for text in web.texts if (number := parse_number(text.string, mark)) and number.unit != "°"]
    offsets = np.array([text.centre for text, _ in found]).reshape(-1, 2) - web.centre
    row = _in_a_row(offsets, web.radius, height)
    found, offsets = [pair for pair, within in zip(found, row, strict=True) if within], offsets[row]
    if not found:
        return None, set()
    way = offsets[np.hypot(*offsets.T).argmax()] - (offsets[np.hypot(*offsets.T).argmin()] if len(found) > 1 else 0)
    along, read = offsets @ way / max(float(np.hypot(*way)), 1), np.array([number.value for _, number in found])
    rings = np.r_[0.0, web.rings, [web.radius - 1] * int(web.radius - web.rings[-1] > height)]
    best: tuple[float, Floats, Floats, Mask] | None = None
    readings = (read, -np.abs(read))  # a minus sign is easily lost among the grid lines
    for values, shift in product(readings, np.linspace(-SET_OFF, SET_OFF, 13).tolist()):
        radii = rings[np.abs(along[:, None] - shift * height - rings).argmin(axis=1)]
        off = np.abs(along - shift * height - radii) / height
        knots = [(0.0, 0.0), *zip(radii[off < ON_RING].tolist(), values[off < ON_RING].tolist(), strict=True)]
        for (near, low), (far, high) in combinations(sorted(knots), 2):
            if far > near and high > low:
                slope = (high - low) / (far - near)
                fitting = (off < ON_RING) & (np.abs((values - low) / slope + near - radii) < 0.015 * web.radius + 1)
                merit = float((1 - 0.5 * off)[fitting].sum()) - 0.3 * abs(shift)
                merit += FROM_ZERO * (abs(low / slope - near) < 0.02 * web.radius)
                if len(set(radii[fitting].tolist())) > 1 and (best is None or merit > best[0]):
                    best = merit, radii, values, fitting
    if best is None:
        return None, set()
    _, radii, values, fitting = best
    order = radii[fitting].argsort()
    scale = through("linear", radii[fitting][order], values[fitting][order])
    used = {text for (text, _), fits in zip(found, fitting, strict=True) if fits}
    unit = next((number.unit for text, number in found if text in used and number.unit), None)
    return replace(
        scale, unit=unit, decimal=mark, misfit=1 - float(fitting.mean()), mended=float((values != read).mean())
    ), used


def _in_a_row(offsets: Floats, radius: float, height: float) -> Mask:
    """The most points that lie along one ray from the centre, out to the rim."""
    angles = np.radians(np.arange(0, 360, 2.5))[:, None]
    along = offsets[:, 0] * np.cos(angles) + offsets[:, 1] * np.sin(angles)
    aside = np.abs(offsets[:, 1] * np.cos(angles) - offsets[:, 0] * np.sin(angles)) / height
    near = (aside < 1.7) & (along > -1.5 * height) & (along < radius + 1.6 * height)
    return np.asarray(near[(near * (1 - 0.1 * aside)).sum(axis=1).argmax()])
