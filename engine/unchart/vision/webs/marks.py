"""The series on a web, as primitives."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.coordinates.panel import Panel, Side
from unchart.coordinates.polar import read_dial
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED, Colour, is_grey
from unchart.drawing.primitives import Drawing, Key, Part, Path, Style, Web
from unchart.vision.colours import commonest, strongest
from unchart.vision.ink import SAME_HUE, directions, main_hues
from unchart.vision.view import View
from unchart.vision.webs.courses import Course, curve, dots, polygon
from unchart.vision.webs.labels import with_ring_labels

INKED = 28.0  # levels from what lies around a stroke
AROUND = 21  # pixels: the side of a square in which any stroke or dot is the lesser part
SHARP = 25.0  # how fast a colour loses a pixel to one whose cosine with it is greater
ALMOST = 0.02  # the cosine by which a pixel must be nearer to grey than to a series, to count against it
MOST_SERIES = 6  # where no legend counts them
SEEN = 0.5  # of a series with no legend entry at least is seen in its own colour
LEAST_SEEN = 0.15  # and of one that has an entry
REACH = 6.0  # text heights from the rim to the farthest text that may be a label


def with_web(drawing: Drawing, view: View, web: Web) -> tuple[Drawing, Panel]:
    """The drawing with a web and its series, and the panel without the sides and keys that were its labels."""
    room = web.box.grown(REACH * view.panel.text_height)
    web = replace(web, texts=tuple(text for text in view.texts if text.box.distance(room) == 0))
    web = with_ring_labels(view.page, web, view.options.decimal)
    dial = read_dial(web, view.options.decimal)
    labels = [line.box for lines in dial.names for line in lines]
    keys = tuple(key for key in view.panel.legend if not any(key.box.share_in(box) > 0.5 for box in labels))
    window = web.box.grown(8).window
    origin = window[1].start, window[0].start
    local = replace(web, centre=(web.centre[0] - origin[0], web.centre[1] - origin[1]))
    rgb = np.ascontiguousarray(view.page[window])
    around = np.asarray(cv2.medianBlur(rgb, AROUND), np.uint8)
    ink = np.linalg.norm(rgb.astype(np.float32) - around, axis=2) > INKED
    for entry in keys:
        ink[entry.extent.grown(2).moved(-origin[0], -origin[1]).window] = False
    coloured = ink & (np.ptp(rgb.astype(np.int16) - around, axis=2) > COLOURED)
    colours = [max(key.edge, key.colour, key=np.ptp) for key in keys] or _colours(
        rgb, around, coloured if coloured.sum() > web.radius else ink
    )
    paths: list[Path] = []
    weakest = 1.0
    shares = _shares(rgb, around, ink, colours)
    for index, (colour, own) in enumerate(zip(colours, shares, strict=True)):
        key: Key | None = keys[index] if keys else None
        course = (dots(local, own) or curve(local, own)) if dial.bearings else polygon(local, own, shares.max(axis=0))
        if course and course.seen > (LEAST_SEEN if key else SEEN) and (key or not _repeats(course, paths, origin)):
            part = Part.LOOP if course.joined else Part.DOTS
            paths.append(Path(course.points + origin, Style(index, colour, key, doubt=course.doubt), part, course.gaps))
            weakest = min(weakest, course.seen)
    missed = _unexplained(coloured, paths, origin, view)  # as the other turns of a spiral are
    evidence = {"invented": max(0.9 - weakest, 0), "unexplained": missed, "foreign": missed}
    region = Box.around([web.box, view.panel.region, *labels]).within(drawing.frame)
    notes = tuple(text for text in view.panel.notes if text.box not in labels and not web.box.holds(text.centre))
    panel = replace(
        view.panel, box=web.box, left=Side(), bottom=Side(), legend=keys, loose=(), notes=notes, region=region
    )
    return replace(
        drawing, marks=(replace(web, style=paths[0].style), *paths) if paths else (), evidence=evidence
    ), panel


def _colours(rgb: Rgb, around: Rgb, ink: Mask) -> list[Colour]:
    pixels, paper = rgb[ink], commonest(around[ink])
    own = (
        directions(pixels, paper) @ directions(hue, paper) > SAME_HUE for hue in main_hues(pixels, paper, MOST_SERIES)
    )
    colours = [strongest(pixels[chosen], paper) for chosen in own]
    return [colour for colour in colours if not is_grey(colour)] or colours[:1]


def _shares(rgb: Rgb, around: Rgb, ink: Mask, colours: list[Colour]) -> Floats:
    """`(colours, rows, columns)`: how well each pixel passes for a stroke of each colour over what lies around it."""
    shares = np.zeros((len(colours), *ink.shape), np.float32)
    if colours:
        under = around[ink].astype(np.float32)
        away, full = rgb[ink] - under, np.array(colours)[:, None] - under
        length, most = np.linalg.norm(away, axis=1), np.maximum(np.linalg.norm(full, axis=2), 1)
        cosine = (away * full).sum(axis=2) / (length * most)
        grey = np.abs(away.sum(axis=1)) / (length * np.sqrt(3))  # as the grid and the text are
        rivalry = np.exp(SHARP * (cosine - np.maximum(cosine.max(axis=0), grey - ALMOST)))
        shares[:, ink] = np.minimum(1.4 * length / most, 1) * ((cosine - 0.75) / 0.18).clip(0, 1) * rivalry
    return shares


def _repeats(course: Course, paths: list[Path], origin: tuple[int, int]) -> bool:
    """Whether a course is only the fringe of one before it."""
    apart = (np.linalg.norm(course.points[:, None] + origin - path.points, axis=2).min(axis=1) for path in paths)
    return any(np.median(each) < 4 for each in apart)


def _unexplained(coloured: Mask, paths: list[Path], origin: tuple[int, int], view: View) -> float:
    """The share of the coloured strokes that no series runs along."""
    drawn, width = np.zeros(coloured.shape, np.uint8), round(1.3 * view.panel.text_height)
    for path in paths:
        points = (path.points - origin).astype(np.int32)
        strokes = [points] if path.part == Part.LOOP else list(np.repeat(points[:, None], 2, axis=1))
        cv2.polylines(drawn, strokes, True, 1, width)
    return float((coloured & (drawn == 0)).sum() / max(coloured.sum(), 1))
