"""Bubbles: discs of many sizes, which account for the solid ink of a plot."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Bubble, Key, Style
from unchart.drawing.text import Text
from unchart.notation.numbers import parse_number
from unchart.vision.found import Found
from unchart.vision.ink import SAME_HUE, directions, levels_from, opened
from unchart.vision.maps import Ink
from unchart.vision.structures.circles import Circle, find_circles
from unchart.vision.view import View

FEWEST = 4
CROWD = 12  # blobs
INKED = 20  # levels from the paper
VARIED = 1.4  # the least ratio of the large radii to the small
LARGE = 0.9  # text heights: the largest radius is at least this
COVERED = 0.85  # of the solid ink at least lies in the discs
ROOMY = 2.0  # square text heights to a marker, from which they may be bubbles
PROBED, RIM = 5, 0.55  # discs that are tried, and the share of its rim on which one must touch paper
KEY_REACH = 5.0  # text heights from a disc of a size legend to its number


def are_large(view: View) -> bool:
    """Whether there is much solid ink for each marker that the network sees. It may take large ones for fills."""
    amount = view.amount(Ink.MARKER, Ink.SLICE, Ink.AREA, Ink.BOX, Ink.FOREIGN)
    if amount < FEWEST * ROOMY or not view.amount(Ink.MARKER) or not view.panel.bottom.calibration:
        return False
    peaks = view.maps.centre[view.panel.box.scaled(1 / view.maps.stride).window] > 0.5
    return amount > ROOMY * (cv2.connectedComponents(peaks.view(np.uint8))[0] - 1)


def find(view: View) -> Found | None:
    panel, height = view.panel, view.panel.text_height
    if not (panel.left.calibration and panel.bottom.calibration) or not view.amount(Ink.MARKER):
        return None
    window = panel.box.window
    solid = opened(levels_from(view.page[window], panel.background) > INKED, 5, 5)
    if not opened(solid, 1, round(1.3 * LARGE * height)).any() or _is_a_crowd(solid):
        return None
    depths = np.asarray(cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5), np.float32)
    if not LARGE * height < (depth := float(depths.max())) < 0.25 * min(solid.shape) or not _has_a_rim(depths):
        return None
    rgb, paper = view.page, panel.background
    near = opened(levels_from(rgb, paper) > INKED, 5, 5).view(np.uint8)
    circles = find_circles(rgb, cv2.dilate(near, np.ones((5, 5), np.uint8)) > 0, 1.1 * depth + 2)
    keys = tuple(key for key in panel.legend if not parse_number(key.name))
    ticks = {line.box for side in (panel.left, panel.bottom) for label in side.labels for line in label.lines}
    labels = _size_keys(circles, [t for t in view.texts if t.box not in ticks and parse_number(t.string)], height)
    data = [c for c in circles if c not in labels and panel.box.holds(c[:2]) and not _is_key(c, view)]
    radii = [circle.radius for circle in data]
    if len(data) < FEWEST or np.quantile(radii, 0.9) < VARIED * np.quantile(radii, 0.1):
        return None
    drawn = np.zeros(rgb.shape[:2], np.uint8)
    for circle in circles:
        cv2.circle(drawn, (int(circle.column), int(circle.row)), round(circle.radius) + 2, 1, cv2.FILLED)
    if (covered := float(drawn[window][solid].mean())) < COVERED:
        return None
    colours = [_colour(rgb, circle, paper) for circle in data]
    styles = styles_by_hue(colours, keys, paper, float(np.mean([circle.shown < 0.7 for circle in data])) / 3)
    bubbles = [Bubble(circle[:2], circle.radius, style) for circle, style in zip(data, styles, strict=True)]
    bubbles += [Bubble(circle[:2], circle.radius, styles[0], text) for circle, text in labels.items()]
    used = tuple(key for key in keys if any(style.key is key for style in styles)) if labels else keys
    return Found(bubbles, {"unexplained": 1 - covered}, replace(panel, legend=used, loose=(), names=()))


def _has_a_rim(depths: Floats) -> bool:
    """Whether one of the largest discs that fit in the ink touches paper on much of its rim, as none in a band does."""
    rest, turns = depths.copy(), np.linspace(0, 2 * np.pi, 36, endpoint=False)
    for _ in range(PROBED):
        _, radius, _, (column, row) = cv2.minMaxLoc(rest)
        reach = 1.04 * radius + 1
        rows, columns = (
            np.rint(at + reach * way).astype(int).clip(0, size - 1)
            for at, way, size in zip((row, column), (np.sin(turns), np.cos(turns)), depths.shape, strict=True)
        )
        if (depths[rows, columns] == 0).mean() > RIM:
            return True
        cv2.circle(rest, (column, row), round(1.5 * radius), 0, cv2.FILLED)
    return False


def _is_a_crowd(solid: Mask) -> bool:
    """Whether most blobs are of one size, so that the thick ones are markers that overlap."""
    stats = cv2.connectedComponentsWithStats(solid.view(np.uint8))[2][1:]
    sizes = stats[:, 2:4].min(axis=1)
    return len(sizes) >= CROWD and bool((np.abs(sizes - np.median(sizes)) <= 1).mean() > 0.5)


def _is_key(circle: Circle, view: View) -> bool:
    return any(key.extent.grown(2).holds(circle[:2]) for key in view.panel.legend)


def _size_keys(circles: list[Circle], numbers: list[Text], height: float) -> dict[Circle, Text]:
    """Discs in a column or a row, each just left of a number, that grow as the numbers do."""
    pairs = {}
    for text in numbers:
        left = [c for c in circles if abs(c.row - text.centre[1]) < 0.6 * height and c.column < text.box.left]
        if left and text.box.left - (circle := max(left)).column - circle.radius < KEY_REACH * height:
            pairs[circle] = text
    if len(pairs) < 2 or np.ptp([circle[:2] for circle in pairs], axis=0).min() > 0.5 * height:
        return {}
    values = [number.value for c in sorted(pairs, key=lambda c: c.radius) if (number := parse_number(pairs[c].string))]
    return pairs if (np.diff(values) > 0).all() else {}


def _colour(rgb: Rgb, circle: Circle, paper: Colour) -> Colour:
    """That just inside the rim, where it stands out most from what lies just outside."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    inner, outer = (
        rgb[
            (circle.row + radius * np.sin(angles)).astype(int).clip(0, rgb.shape[0] - 1),
            (circle.column + radius * np.cos(angles)).astype(int).clip(0, rgb.shape[1] - 1),
        ].astype(float)
        for radius in (max(circle.radius - 3, 1), circle.radius + 3)
    )
    clear = np.abs(outer - paper).max(axis=1) < INKED
    return np.asarray(np.median(inner[clear] if clear.sum() > 2 else inner, axis=0))


def styles_by_hue(colours: list[Colour], keys: tuple[Key, ...], paper: Colour, doubt: float) -> list[Style]:
    """By the nearest hue of the legend or, with none, of those that several bubbles have."""
    own, hues = directions(np.array(colours), paper), [key.colour for key in keys]
    free = np.full(len(own), not keys)
    while free.any():
        alike = (own @ own.T > SAME_HUE) & free
        best = int((alike.sum(axis=1) * free).argmax())
        if hues and alike[best].sum() < 3:
            break
        hues.append(colours[best])
        free &= ~alike[best]
        free[best] = False
    styles = [Style(i, hue, keys[i] if keys else None, marker="circle", doubt=doubt) for i, hue in enumerate(hues)]
    return [styles[index] for index in (own @ directions(np.array(hues), paper).T).argmax(axis=1).tolist()]
