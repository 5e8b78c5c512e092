"""Candles and OHLC bars: many narrow shapes of one width, each a plain body on a thin wick."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Candle, Style
from unchart.vision.blobs import find_blobs
from unchart.vision.found import Found
from unchart.vision.ink import FRAME, SAME_HUE, Inside, directions, inside, levels_from, main_hues, opened, runs
from unchart.vision.maps import Ink
from unchart.vision.pixels import bridge
from unchart.vision.structures.averages import lines_beside
from unchart.vision.structures.volumes import floor_heights, volume_bars
from unchart.vision.view import View

FEWEST = 6  # candles
INKED = 45  # levels from the paper
BODY = 0.75  # of a candle's width is spanned by each row of its body
WICKED = 0.4  # of the candles at least have a wick at both ends
WELL_FORMED = 0.75  # of the shapes at least are candles
PROBED = 150  # columns, at a first look
GROUNDED = 0.6  # of the inked columns end on one row, in a plot of bars or areas
UPRIGHT = 0.2  # of the ink at least is in upright strokes; averages make up the rest
OWN_HUE, WASHED = 0.94, 0.75  # the cosine between a candle's colour and that of its ink, and of its upright ink
STRIPE = 30  # levels by which a box's median differs from its fill


@dataclass(frozen=True)
class _Shape:
    left: int
    top: int
    mask: Mask
    hue: int


def shows_wicks(view: View) -> bool:
    """Whether the network sees whiskers over dates. Crowded candles pass for a line that is read with confidence."""
    time = view.panel.bottom.calibration
    return time is not None and time.scale == "time" and view.amount(Ink.BOX, Ink.WHISKER) > 1


def find(view: View) -> Found | None:
    panel = view.panel
    dated = panel.bottom.calibration and panel.bottom.calibration.scale == "time"
    seen = view.amount(Ink.BOX, Ink.WHISKER) + bool(dated) * view.amount(Ink.LINE, Ink.MARKER, Ink.FOREIGN, Ink.BAR)
    if not panel.left.calibration or seen < 2 or min(panel.box.width, panel.box.height) < 4 * panel.text_height:
        return None
    if not _may_float(view, bool(dated)):
        return None
    plot = inside(view)
    ink, floor = plot.strength > INKED, floor_heights(plot)
    if floor is not None:
        ink &= np.arange(len(ink))[::-1, None] > floor
    stems = opened(ink, 7, 1)
    if not stems.any():
        return None
    hues = main_hues(plot.rgb[stems], panel.background, 2)
    lines, rest = lines_beside(plot, ink, stems, hues, panel)
    alike = directions(plot.rgb[rest], panel.background) @ directions(np.array(hues), panel.background).T
    owners = np.full(ink.shape, -1, np.int8)
    owners[rest] = np.where(alike.max(axis=1) > np.where(stems[rest], WASHED, OWN_HUE), alike.argmax(axis=1), -1)
    shapes = [shape for index in range(len(hues)) for shape in _shapes(owners, ink, index, stems)]
    if len(shapes) < FEWEST:
        return None
    width = float(np.median([shape.mask.shape[1] for shape in shapes]))
    shapes = [part for shape in shapes if shape.mask.shape[1] > 0.6 * width for part in _parted(shape, width)]
    ticked = np.mean([_spans(shape.mask).max() < BODY * width for shape in shapes]) > 0.5
    read = [(shape, (_ticked if ticked else _bodied)(shape, plot, hues, panel.background)) for shape in shapes]
    candles = [candle for _, candle in read if candle]
    if len(candles) < max(FEWEST, WELL_FORMED * len(shapes)) or width < 3:
        return None
    if np.mean([c.wick[0] < c.body.top - 1 and c.wick[1] > c.body.bottom + 1 for c in candles]) < WICKED:
        return None
    irregular = 1 - len(candles) / len(shapes)
    if len(hues) > 1 and not ticked:
        candles += filter(None, (_blurred(shape, plot, hues) for shape, candle in read if not candle))
    for candle in candles:
        extent = candle.body._replace(top=candle.wick[0], bottom=candle.wick[1])
        rest[extent.grown(2).moved(-plot.origin[0], -plot.origin[1]).window] = False
    missed = float(opened(rest, 1, 3).sum() / ink.sum())
    volumes = [] if floor is None else volume_bars(plot, floor, candles)
    return Found([*candles, *lines, *volumes], {"irregular": irregular, "unexplained": missed})


def _may_float(view: View, dated: bool) -> bool:
    """A look at some columns. Much of the ink is upright, as a line's is not, and only volume stands on a floor."""
    inner = view.page[view.panel.box.grown(-FRAME).window]
    ink = levels_from(np.ascontiguousarray(inner[:, :: inner.shape[1] // PROBED + 1]), view.panel.background) > INKED
    stems = opened(ink, 7, 1)
    thin = ink & ~stems
    if not stems.any() or stems.sum() < UPRIGHT * (stems.sum() + thin[thin.mean(axis=1) < 0.3].sum()):
        return False
    stems = stems[:, stems.any(axis=0)]
    feet, heads = stems[::-1].argmax(axis=0), stems.argmax(axis=0)
    if (np.abs(feet - np.median(feet)) <= 2).mean() < GROUNDED:
        return True
    return dated and bool((stems.sum(axis=0) < 0.85 * (len(stems) - feet - heads)).mean() > 1 - GROUNDED)


def _shapes(owners: Ints, ink: Mask, index: int, stems: Mask) -> list[_Shape]:
    """The blobs of one colour, joined where a line of another crosses them.

    Compression washes the colour out of a wick, so a column of upright ink goes to the colour that has most of it.
    """
    own, other = ((owners == index) & stems).sum(axis=0), ((owners == 1 - index) & stems).sum(axis=0)
    mask = np.where(stems & (owners >= 0), own >= other, owners == index)
    blobs = find_blobs(bridge(mask, ink))
    return [_Shape(left, top, mask, index) for left, top, mask in blobs if min(mask.shape) > 1 and max(mask.shape) > 3]


def _parted(shape: _Shape, width: float) -> list[_Shape]:
    """Neighbours that touch are cut apart."""
    count = max(round(shape.mask.shape[1] / (width + 0.5)), 1)
    cuts = np.linspace(0, shape.mask.shape[1], count + 1).round().astype(int).tolist()
    parts = []
    for start, stop in pairwise(cuts):
        rows = np.flatnonzero(shape.mask[:, (start + stop - 1) // 2 : (start + stop) // 2 + 1].any(axis=1))
        first, last = (int(rows[0]), int(rows[-1]) + 1) if count > 1 and len(rows) else (0, len(shape.mask))
        parts.append(_Shape(shape.left + start, shape.top + first, shape.mask[first:last, start:stop], shape.hue))
    return parts


def _spans(mask: Mask) -> Floats:
    """The pixels from the first to the last ink of each row."""
    return np.asarray((mask.shape[1] - mask[:, ::-1].argmax(axis=1) - mask.argmax(axis=1)) * mask.any(axis=1), float)


def _bodied(shape: _Shape, plot: Inside, hues: list[Colour], paper: Colour) -> Candle | None:
    """`None` for a shape with caps on its wick, a median across its body, or sides that are not straight."""
    spans, width = _spans(shape.mask), shape.mask.shape[1]
    rows = np.flatnonzero(spans >= min(BODY * width, width - 1))
    if not len(rows) or rows[-1] - rows[0] > 1.1 * len(rows) + 1:
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    wick = np.r_[spans[: max(top - 1, 0)], spans[bottom + 1 :]]
    if (wick > max(0.45 * width, 3)).sum() > 1:
        return None
    edge = min(3, (width - 1) // 2, (bottom - top - 1) // 2)
    core = plot.rgb[shape.top + top + edge : shape.top + bottom - edge, shape.left + width // 2 - (width > 9) * 2]
    fill = np.median(core, axis=0)
    odd = core[np.abs(core - fill).max(axis=1) > STRIPE]
    beside = plot.rgb[shape.top + top + edge : shape.top + bottom - edge, max(shape.left - 2, 0)]
    if (
        width > 7
        and len(odd) > (np.abs(beside - paper).max(axis=1) > STRIPE / 3).sum()
        and _crosses(odd, hues[shape.hue], paper)
    ):
        return None
    hollow = len(hues) == 1 and np.abs(fill - paper).max() < 0.5 * np.abs(hues[0] - paper).max()
    style = Style(shape.hue + hollow, hues[shape.hue], fill="hollow" if hollow else "solid")
    inset = min(0.5, (bottom - top) / 2)
    return _candle(shape, plot, (top + inset, bottom - inset), style, None)


def _blurred(shape: _Shape, plot: Inside, hues: list[Colour]) -> Candle | None:
    """Among candles, a shape that is spoilt by compression or by a line has its body in its fullest rows."""
    full = runs(shape.mask.mean(axis=1) > 0.6).tolist()
    top, bottom = max(full, key=lambda run: run[1] - run[0], default=(0, 0))
    return _candle(shape, plot, (top + 0.5, bottom - 0.5), Style(shape.hue, hues[shape.hue]), None) if full else None


def _crosses(stripe: Rgb, hue: Colour, paper: Colour) -> bool:
    """Whether a stripe is in the shape's own colour or in grey, as a median is and a moving average is not."""
    own = directions(stripe, paper) @ directions(hue, paper) > SAME_HUE
    return bool((own | (np.ptp(stripe, axis=1) < STRIPE)).any())


def _ticked(shape: _Shape, plot: Inside, hues: list[Colour], paper: Colour) -> Candle | None:
    """An OHLC bar: the open points left and the close right."""
    reach = max(shape.mask.shape[1] // 4, 1)
    left, right = (np.flatnonzero(side.any(axis=1)) for side in (shape.mask[:, :reach], shape.mask[:, -reach:]))
    if not (len(left) and len(right)) or max(np.ptp(left), np.ptp(right)) > max(reach, 4):
        return None
    if shape.mask.mean(axis=0).max() < 0.9:
        return None
    opens, closes = float(left.mean()) + 0.5, float(right.mean()) + 0.5
    ends = min(opens, closes), max(opens, closes)
    return _candle(shape, plot, ends, Style(shape.hue, hues[shape.hue]), closes < opens)


def _candle(shape: _Shape, plot: Inside, body: tuple[float, float], style: Style, rising: bool | None) -> Candle:
    left, top = shape.left + plot.origin[0], shape.top + plot.origin[1]
    box = Box(left, top + body[0], left + shape.mask.shape[1], top + body[1])
    return Candle(box, (min(top + 0.5, box.top), max(top + len(shape.mask) - 0.5, box.bottom)), style, rising)
