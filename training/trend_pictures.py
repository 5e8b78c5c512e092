"""Quick, rough pictures for the trend network: sketches, icons, sparklines, dashboards, and things that are none."""

import string
from collections.abc import Callable

import cv2
import numpy as np

from training.generator.dice import Dice
from unchart.arrays import Floats, Ints, Rgb
from unchart.drawing.box import Box
from unchart.trend import of_chart, of_series
from unchart.trend.chart import LABELS
from unchart.vision.picture import NO_CHART

Colour = tuple[int, ...]
AGREED = 0.75  # confidence of the series rule from which a drawing is kept: doubtful ones would only teach noise
FORMS = {"ramp": 4, "decay": 3, "sigmoid": 1.5, "walk": 4, "zigzag": 2, "wave": 2, "bump": 1.5, "level": 3, "steps": 1}


class Pad:
    """A picture being drawn, with colours that show on it."""

    def __init__(self, dice: Dice) -> None:
        self.dice, side = dice, dice.pick(192, 288, 384, 384)
        height = round(side * dice.spread(0.5, 1.2)) if dice.chance(0.9) else side // 3
        self.box = Box(0, 0, side, height)
        self.pixels = np.empty((height, side, 3), np.uint8)
        self.paper: Colour = dice.weighted(
            {(255,) * 3: 12, (dice.randint(220, 250),) * 3: 3, (dice.randint(0, 50),) * 3: 3, self.any_colour(): 2}
        )
        self.fill(self.box, self.paper)

    def any_colour(self) -> Colour:
        return tuple(self.dice.randrange(256) for _ in range(3))

    def ink(self, strength: float = 1.0, coloured: float = 0.0) -> Colour:
        full: Colour = (0, 0, 0) if sum(self.paper) > 380 else (255, 255, 255)
        if self.dice.chance(coloured):
            far = (c for c in iter(self.any_colour, None) if np.abs(np.subtract(c, self.paper)).max() > 110)
            full = next(far)
        return tuple(round(p + (c - p) * strength) for p, c in zip(self.paper, full, strict=True))

    def fill(self, box: Box, colour: Colour, width: int = -1) -> None:
        cv2.rectangle(self.pixels, _pixel(box[:2]), _pixel(box[2:]), colour, width)

    def line(self, points: object, colour: Colour, width: int = 1, closed: bool = False) -> None:
        cv2.polylines(self.pixels, [_fixed(points)], closed, colour, width, cv2.LINE_AA if width > 1 else 8, 2)

    def polygon(self, points: object, colour: Colour) -> None:
        cv2.fillPoly(self.pixels, [_fixed(points)], colour, shift=2)

    def dot(self, point: object, radius: float, colour: Colour, width: int = -1) -> None:
        cv2.circle(self.pixels, _pixel(point), max(round(radius), 1), colour, width, cv2.LINE_AA)

    def write(self, point: object, size: float, letters: int, colour: Colour | None = None) -> None:
        alphabet = self.dice.pick(string.digits, string.ascii_lowercase + "    ", string.ascii_letters + "     ")
        text = "".join(self.dice.choices(alphabet, k=letters))
        colour = colour or self.ink(self.dice.uniform(0.5, 1), 0.1)
        cv2.putText(self.pixels, text, _pixel(point), self.dice.randrange(4), size / 26, colour, 1 + int(size / 22))

    def spot(self, box: Box | None = None) -> tuple[float, float]:
        box = box or self.box
        return self.dice.uniform(box.left, box.right), self.dice.uniform(box.top, box.bottom)

    def inset(self, box: Box, most: float) -> Box:
        left, top, right, bottom = (self.dice.uniform(0.02, most) for _ in range(4))
        wide, high = box.width, box.height
        return Box(box.left + left * wide, box.top + top * high, box.right - right * wide, box.bottom - bottom * high)

    def blob(self, centre: object, radius: float) -> Floats:
        turns = np.linspace(0, 2 * np.pi, self.dice.pick(3, 4, 5, 6, 10, 40, 40, 40), endpoint=False)
        wobble = sum(self.dice.gauss(0, 0.3 / k) * np.sin(k * turns + self.dice.uniform(0, 6)) for k in (2, 3, 5, 9))
        reach, turns = radius * (1 + wobble * self.dice.pick(0, 1, 1)), turns + self.dice.uniform(0, 6)
        outline: Floats = np.column_stack([reach * np.cos(turns), reach * np.sin(turns)]) + np.asarray(centre)
        return outline


def _pixel(point: object) -> tuple[int, int]:
    x, y = np.asarray(point)
    return int(x), int(y)


def _fixed(points: object) -> Ints:
    """In quarters of a pixel."""
    return np.asarray(np.asarray(points) * 4, np.int32)


def draw(seed: int) -> tuple[Rgb, int]:
    """A picture and its class."""
    dice = Dice(seed)
    pad = Pad(dice)
    if dice.chance(0.24):
        for _ in range(dice.pick(1, 1, 2)):
            dice.weighted(OTHERS)(pad)
        return _worn(pad), NO_CHART
    rows, label = _series(dice, icon := dice.chance(0.14))
    if icon:
        _icon(pad, rows[0])
    else:
        _figure(pad, rows)
    return _worn(pad), label


def _worn(pad: Pad) -> Rgb:
    dice, pixels = pad.dice, pad.pixels
    if dice.chance(0.12):
        size = pixels.shape[1::-1]
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), dice.gauss(0, 2), dice.uniform(0.7, 1))
        pixels = np.asarray(cv2.warpAffine(pixels, turn, size, borderValue=dice.pick(pad.paper, pad.any_colour())))
    if dice.chance(0.15):
        pixels = np.asarray(cv2.addWeighted(pixels, 1, _clouds(pad), dice.uniform(0.05, 0.3), -25))
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), dice.uniform(0.5, 1.5))) if dice.chance(0.3) else pixels


def _base(dice: Dice, form: str, t: Floats) -> Floats:
    noise, middle = dice.arrays.normal(size=len(t)), dice.uniform(0.2, 0.8)
    forms: dict[str, Callable[[], Floats]] = {
        "ramp": lambda: t ** dice.spread(0.5, 3),
        "decay": lambda: (1 + t * dice.spread(3, 100)) ** -dice.spread(0.7, 4),
        "sigmoid": lambda: np.tanh((t - middle) * dice.spread(4, 200)),
        "walk": lambda: np.cumsum(noise + dice.pick(0, 2, 4) / len(t) ** 0.5),
        "zigzag": lambda: (
            t * dice.pick(0, 1, 1) + np.interp(t, [0, 0.35, 0.6, 1], [0, dice.uniform(0.1, 0.3), -0.2, 0])
        ),
        "wave": lambda: np.sin(t * dice.spread(6, 90) + 9 * middle) + t * dice.pick(0, 0, 0, dice.uniform(2, 8)),
        "bump": lambda: np.exp(-(((t - middle) * dice.spread(2, 30)) ** 2)),
        "level": lambda: np.abs(noise) ** dice.pick(1, 1, 2, 4) if dice.chance(0.5) else noise,
        "steps": lambda: np.cumsum(dice.arrays.random(len(t)) < 9 / len(t)) % dice.pick(2, 3, 99, 99, 99) * 1.0,
    }
    y = forms[form]()
    heights: Floats = ((y - y.min()) / (np.ptp(y) + 1e-9)) ** dice.pick(1, 1, 1, 1, 3)
    return heights


def _series(dice: Dice, icon: bool) -> tuple[list[Floats], int]:
    """Rows of heights from 0 to 1 whose trend is clear, and its class."""
    while True:
        count = dice.randint(4, 7) if icon else dice.count(3, 30) if dice.chance(0.4) else dice.count(40, 400)
        t, form, rows = np.linspace(0, 1, count), dice.weighted(FORMS), []
        number, alike = 1 if icon or dice.chance(0.5) else dice.count(2, 7), dice.chance(0.4)
        form = dice.pick("zigzag", "zigzag", "walk", form) if icon else form
        rough, first = dice.pick(0, dice.spread(0.005, 0.15)), _base(dice, form, t)
        for _ in range(number):
            y = (first if alike else _base(dice, form, t)) + rough * dice.arrays.normal(size=count)
            height = dice.uniform(0.7, 1) if icon or dice.chance(0.55 / number**0.5 + 0.2) else dice.spread(0.06, 0.7)
            rows.append((y - y.min()) / (np.ptp(y) + 1e-9) * height + dice.pick(0, dice.random()) * (1 - height))
        trend = of_chart([of_series(t, row, span=1, calibrated=False) for row in rows])
        if trend.label and trend.confidence >= AGREED:
            return rows, LABELS.index(trend.label)


def _place(box: Box, row: Floats) -> Floats:
    return np.column_stack([np.linspace(box.left, box.right, len(row)), box.bottom - row * box.height])


def _frame(pad: Pad, box: Box, width: int, grid: float) -> None:
    dice, faint = pad.dice, pad.ink(pad.dice.spread(0.06, 0.5), 0.2)
    for y in np.linspace(box.top, box.bottom, dice.randint(4, 11) * dice.chance(grid * 1.3)):
        pad.line([(box.left, y), (box.right, y)], faint, width)
    for x in np.linspace(box.left, box.right, dice.randint(4, 14) * dice.chance(grid)):
        pad.line([(x, box.top), (x, box.bottom)], faint, width)
    corners = [(box.left, box.top), (box.left, box.bottom), (box.right, box.bottom), (box.right, box.top)]
    if dice.chance(0.75):
        pad.line(corners[: dice.pick(3, 4)], pad.ink(dice.uniform(0.3, 1), 0.15), width, False)


def _icon(pad: Pad, row: Floats) -> None:
    dice, box = pad.dice, pad.inset(pad.box, 0.08)
    if dice.chance(0.6):
        pad.paper = dice.pick(pad.any_colour(), (235, 238, 242), (30, 30, 30))
        pad.fill(box, pad.paper)
    _frame(pad, box := pad.inset(box, 0.12), dice.count(1, 14), 0.5)
    for _ in range(dice.pick(0, 0, 1)):
        pad.write(pad.spot(box), box.height * dice.uniform(0.2, 0.5), 1)
    points, colour = _place(pad.inset(box, 0.18), row), pad.ink(1, 0.75)
    width = round(box.width * dice.spread(0.015, 0.13))
    pad.line(points, colour, width)
    for point in points[: len(points) * dice.chance(0.25)]:
        pad.dot(point, width * 1.5, colour)
    if dice.chance(0.4):
        along = (points[-1] - points[-2]) / np.linalg.norm(points[-1] - points[-2]) * (width * 1.5 + 6)
        pad.polygon(points[-1] + [along, along[::-1] * [1, -1] - along / 2, along[::-1] * [-1, 1] - along / 2], colour)


def _figure(pad: Pad, rows: list[Floats]) -> None:
    dice, box, size = pad.dice, pad.inset(pad.box, pad.dice.pick(0.12, 0.2, 0.3)), pad.dice.spread(5, 15)
    if dice.chance(0.2):
        box = Box(box.left, box.top, box.right, box.bottom - box.height * dice.uniform(0.1, 0.45))
        _table(pad, Box(box.left, box.bottom + 2 * size, box.right, pad.box.bottom))
    for _ in range(dice.pick(0, 1, 1, 2)):
        pad.write(pad.spot(Box(0, size, box.centre[0], max(box.top, size))), size * 1.2, dice.randint(5, 40))
    if dice.chance(0.12):
        pad.fill(Box(0, 0, pad.box.right, box.top * dice.random()), pad.any_colour())
    panels, across = (len(rows) if len(rows) < 5 and dice.chance(0.3) else 1), dice.chance(0.5)
    for index in range(panels):
        wide, high = (box.width / panels, box.height) if across else (box.width, box.height / panels)
        left, top = box.left + index * wide * across, box.top + index * high * (not across)
        cell = Box(left, top, left + wide, top + high)
        _panel(pad, pad.inset(cell, 0.1) if panels > 1 else cell, rows[index::panels], size)
    for _ in range(dice.pick(0, 0, 1, 2, 5)):
        pad.write(pad.spot(), size * dice.spread(0.7, 2), dice.count(2, 20))
    for _ in range(dice.pick(0, 0, 0, 0, 1, 2)):
        pad.line(pad.blob(pad.spot(), dice.spread(4, 28)), pad.ink(dice.random(), 0.5), dice.count(1, 2), True)


def _panel(pad: Pad, box: Box, rows: list[Floats], size: float) -> None:
    dice, paper = pad.dice, pad.paper
    for y in np.linspace(box.top, box.bottom, dice.randint(3, 9) * (ticked := dice.chance(0.8))):
        pad.write((box.left - 2.2 * size, y + size / 3), size, 3)
    for x in np.linspace(box.left, box.right, dice.randint(3, 12) * ticked):
        pad.write((x - size, box.bottom + 1.3 * size), size, dice.randint(2, 4))
    if dice.chance(0.25):
        pad.paper = dice.pick(pad.ink(0.08), pad.ink(0.1, 1), (255, 255, 255), (10, 10, 10))
        pad.fill(box, pad.paper)
    for _ in range(dice.pick(0, 0, 0, 0, 1, 3)):
        left = pad.spot(box)[0]
        pad.fill(Box(left, box.top, min(left + dice.spread(5, 70), box.right), box.bottom), pad.ink(0.12, 0.5))
    _frame(pad, box, dice.pick(1, 1, 1, 2), 0.45)
    inner = pad.inset(box, 0.1) if dice.chance(0.7) else box
    if dice.chance(0.15):
        inner = inner._replace(left=inner.left + inner.width * dice.uniform(0.1, 0.55))
    style = dice.weighted({"line": 12, "marked": 4, "area": 2.5, "band": 1.5, "dots": 1, "dashes": 1, "bars": 0.4})
    width, coloured = dice.pick(1, 1, 1, 2, 2, 3, 4), dice.pick(0, 1, 1, 1)
    for row in rows:
        _trace(pad, _place(inner, row), box, style, pad.ink(dice.uniform(0.35, 1.5) ** 0.5 / 1.23, coloured), width)
    if dice.chance(0.25):
        x, y = pad.spot(box)
        for index in range(len(rows)):
            pad.line([(x, y + index * size), (x + 2 * size, y + index * size)], pad.ink(1, coloured), width)
            pad.write((x + 2.5 * size, y + (index + 0.3) * size), size, dice.randint(3, 10))
    pad.paper = paper


def _trace(pad: Pad, points: Floats, box: Box, style: str, colour: Colour, width: int) -> None:
    dice, share = pad.dice, pad.dice.uniform(0.15, 1 if style == "area" else 0.4)
    pale = tuple(round(p + (c - p) * share) for p, c in zip(pad.paper, colour, strict=True))
    if style == "area":
        pad.polygon([*points, (points[-1, 0], box.bottom), (points[0, 0], box.bottom)], pale)
    if style == "band":
        reach = np.array([0, box.height * dice.uniform(0.02, 0.12)])
        pad.polygon([*(points + reach), *(points - reach)[::-1]], pale)
    if style in ("marked", "dots"):
        for point in points[:: max(len(points) // 40, 1)]:
            pad.dot(point, width + 1, colour)
    if style == "bars" and len(points) < 60:
        half = 0.35 * (points[1, 0] - points[0, 0]) / (1 + (len(points) < 5))
        for x, y in points:
            pad.fill(Box(x - half, y, x + half, box.bottom), colour)
    elif style == "dashes" and len(points) > 50:
        for piece in np.array_split(points, 25):
            pad.line(piece, colour, width)
    elif style != "dots" or len(points) < 12:
        pad.line(points, colour, width)


def _clouds(pad: Pad) -> Rgb:
    total = np.full((2, 2, 3), 128, np.float32)
    for octave in range(1, pad.dice.randint(4, 7)):
        noise = pad.dice.arrays.normal(size=(2 << octave, 2 << octave, 1 if octave > 2 else 3)).astype(np.float32)
        total = cv2.resize(total, noise.shape[:2], interpolation=cv2.INTER_CUBIC) + noise * 45 * 0.75**octave
    return np.asarray(cv2.resize(total.clip(0, 255).astype(np.uint8), pad.pixels.shape[1::-1]), np.uint8)


def _photo(pad: Pad) -> None:
    """Overlapping patches of many sizes under clouds of light: a scene, or an object on a plain ground."""
    dice, tones = pad.dice, [pad.any_colour() for _ in range(pad.dice.randint(2, 5))]
    region = pad.box if dice.chance(0.6) else pad.inset(pad.box.grown(-0.15 * pad.box.height), 0.25)
    for radius in sorted((dice.spread(2, region.height / 2.5) for _ in range(dice.count(8, 90))), reverse=True):
        light = dice.uniform(0.3, 1.3)
        pad.polygon(pad.blob(pad.spot(region), radius), tuple(int(light * c) for c in dice.choice(tones)))
    lit = cv2.addWeighted(pad.pixels, 0.7, _clouds(pad), dice.uniform(0.3, 0.9), -25)
    np.copyto(pad.pixels, lit, "unsafe", (pad.pixels != pad.paper).any(axis=2, keepdims=True) | (region is pad.box))


def _table(pad: Pad, box: Box | None = None) -> None:
    dice, box, size = pad.dice, box or pad.inset(pad.box, 0.2), pad.dice.spread(5, 14)
    columns, ruled, banded = dice.count(1, 7), dice.chance(0.5), dice.chance(0.3)
    pitch, rule = size * dice.uniform(1.1, 3), pad.ink(dice.spread(0.08, 1))
    for index, y in enumerate(np.arange(box.top, box.bottom - pitch, pitch)):
        if ruled or (banded and index % 2):
            pad.fill(Box(box.left, y, box.right, y + pitch * (not ruled)), rule if ruled else pad.ink(0.07))
        for x in np.linspace(box.left, box.right, columns, endpoint=False):
            pad.write((x, y + pitch * 0.8), size, 1 + int(box.width / columns / size * dice.uniform(0.2, 1.7)))
    for x in np.linspace(box.left, box.right, (columns + 1) * (ruled and dice.chance(0.4))):
        pad.line([(x, box.top), (x, box.bottom)], rule)


def _diagram(pad: Pad) -> None:
    dice, size, box = pad.dice, pad.dice.spread(5, 12), pad.inset(pad.box, 0.2)
    nodes, ink, square = [pad.spot(box) for _ in range(dice.randint(4, 14))], pad.ink(0.9, 0.3), dice.chance(0.5)
    for index, (x, y) in enumerate(nodes[1:], 1):
        u, v = dice.choice(nodes[:index])
        pad.line([(x, y), (x, v), (u, v)] if square else [(x, y), (u, v)], ink, dice.pick(1, 1, 2))
    for x, y in nodes:
        wide, high, fill = size * dice.uniform(1, 4), size * dice.uniform(0.8, 2), pad.ink(dice.random() ** 2, 1)
        outline = [(x - wide, y - high), (x + wide, y - high), (x + wide, y + high), (x - wide, y + high)]
        shape = outline if dice.chance(0.65) else pad.blob((x, y), high * 1.3)
        pad.polygon(shape, fill)
        pad.line(shape, ink, 1, True)
        pad.write((x - wide + 2, y + size / 3 + dice.pick(0, 0, 2 * high)), size, int(3 * wide / size))


def _logo(pad: Pad) -> None:
    dice, box = pad.dice, pad.inset(pad.box, 0.2)
    if dice.chance(0.5):
        pad.paper = pad.any_colour()
        pad.fill(box, pad.paper)
    for _ in range(dice.count(1, 5)):
        shape = pad.blob(pad.spot(pad.inset(box, 0.45)), box.height * dice.spread(0.08, 0.45))
        if dice.chance(0.6):
            pad.polygon(shape, pad.ink(1, 0.7))
        else:
            pad.line(shape, pad.ink(1, 0.7), dice.count(2, 16), True)
    for _ in range(dice.pick(0, 1, 1, 2)):
        pad.write((box.left, pad.spot(box)[1]), dice.spread(18, 90), dice.count(1, 12))


def _screen(pad: Pad) -> None:
    """Windows, slides and nearly empty pages."""
    dice = pad.dice
    for _ in range(dice.count(1, 8) - 1):
        x, y = pad.spot(pad.box.grown(20))
        box = Box(x, y, x + dice.spread(20, 400), y + dice.spread(8, 300))
        pad.fill(box, pad.ink(dice.spread(0.05, 1), 0.5), dice.pick(-1, -1, 1))
    for _ in range(dice.count(1, 30) - 1):
        pad.write(pad.spot(), dice.spread(5, 26), dice.count(2, 30))


OTHERS: dict[Callable[[Pad], None], float] = {_photo: 3, _table: 2.5, _diagram: 3, _logo: 2.5, _screen: 2}
