"""Find a web: evenly spaced spokes from one centre, crossed by rings that are circles or polygons."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.box import Box
from unchart.drawing.primitives import Style, Web
from unchart.drawing.text import Role
from unchart.vision.colours import commonest
from unchart.vision.ink import runs
from unchart.vision.maps import Maps
from unchart.vision.plots import is_labelled
from unchart.vision.text.boxes import rough_lines

FAINTEST = 5  # levels by which a grid line differs from what lies beside it
SMALLEST = 0.14  # of the picture's shorter side, and at least `LEAST_RADIUS` pixels: a web's radius
LEAST_RADIUS = 40
MOST_WEBS = 6
ROUND = (0.38, 0.7)  # the least of its circle that a triangle fills, and the least of its height that a web is wide
FRAMED = 0.93  # of its box is filled by a frame, and less by any web
IN_LINE = 3  # labels at most stand one above another on the left of a web
TAKEN = 0.5  # of a picture, each way
ANGLES = 720
SPOKES = range(3, 37)
DRAWN = 0.45  # of a spoke at least can be seen
CLEAR = 0.2  # and so much more than at other angles
TRIED = 5  # centres, beside the middle of the outline
RINGED = 0.4  # of a ring at least can be seen
OFF_CENTRE = (0, -2, 2, -4, 4, -6, 6)  # pixels from the middle of the outline, which marks and labels may pull aside


def find_webs(rgb: Rgb, maps: Maps, plots: Sequence[Box]) -> tuple[Web, ...]:
    """None is looked for in a plot with straight axes, or in a picture that such plots leave little of."""
    if len(rough_lines(maps)) < SPOKES.start:
        return ()
    ruled = [plot for plot in plots if _has_axes(maps, plot)]
    room = Box.around(ruled) if ruled else Box(0, 0, 0, 0)
    if room.width > TAKEN * rgb.shape[1] and room.height > TAKEN * rgb.shape[0]:
        return ()
    paper = commonest(np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]))
    clear = np.ones(rgb.shape[:2], bool)
    for line in rough_lines(maps):
        clear[line.box.grown(1).window] = False
    inked = cv2.inRange(rgb, paper - FAINTEST, paper + FAINTEST) == 0
    for plot in ruled:
        inked[plot.window] = False
    outlines, _ = cv2.findContours(inked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    least = max(SMALLEST * min(inked.shape), LEAST_RADIUS)
    webs = []
    for outline in [outline for outline in outlines if min(cv2.boundingRect(outline)[2:]) > 1.4 * least][:MOST_WEBS]:
        points = outline[:, 0][sampled(clear, np.asarray(outline[:, 0], float)) > 0]
        if len(points) < 3:
            continue
        (column, row), radius = cv2.minEnclosingCircle(points)
        area, sides = cv2.contourArea(cv2.convexHull(points)), np.ptp(points, axis=0)
        if (
            radius > least
            and ROUND[0] * np.pi * radius**2 < area < FRAMED * sides.prod()
            and sides.min() > ROUND[1] * sides.max()
        ):
            rough = Web((column + 0.5, row + 0.5), radius, np.empty(0), np.empty(0), Style(-1, paper))
            webs.append(_measured(rough, _ridges(rgb, rough.box.grown(8)) * clear))
    return tuple(filter(None, webs))


def _has_axes(maps: Maps, plot: Box) -> bool:
    """The labels around a circle may pass for those of two axes, but they do not stand in line."""
    left = [line.box for line in rough_lines(maps) if line.role == Role.Y_TICK and line.centre[0] < plot.left]
    starts, stops = np.reshape(left, (-1, 4)).T[::2]
    in_line = int(((starts[:, None] < stops) & (starts < stops[:, None])).sum(axis=1).max(initial=0))
    return in_line > IN_LINE and is_labelled(maps, plot.scaled(1 / maps.stride))


def _ridges(rgb: Rgb, box: Box) -> Rgb:
    """How much each pixel in a box is darker or lighter than what lies on both sides of it."""
    grey = cv2.cvtColor(rgb[box.window], cv2.COLOR_RGB2GRAY)
    ridges = np.zeros(rgb.shape[:2], np.uint8)
    ridges[box.window] = cv2.absdiff(grey, cv2.medianBlur(grey, 7))
    return ridges


def sampled(image: Rgb | Mask | Floats, points: Floats) -> Floats:
    """The pixels at `(..., 2)` points, or the nearest that there are."""
    columns, rows = (points[..., axis].astype(int).clip(0, image.shape[1 - axis] - 1) for axis in (0, 1))
    return np.asarray(image[rows, columns], np.float32)


def _measured(web: Web, ridges: Rgb) -> Web | None:
    lines = ridges >= FAINTEST - 1
    rays = sampled(lines, web.at(np.linspace(0, 6.2, 40)[:, None], np.arange(0.1 * web.radius, 0.95 * web.radius)))
    if np.median((np.diff(rays, axis=1) > 0).sum(axis=1)) < 1:  # a pie has no rings
        return None
    thick = cv2.dilate(lines.view(np.uint8), np.ones((2, 2), np.uint8)) > 0
    course = web.at(np.arange(ANGLES)[:, None] * 2 * np.pi / ANGLES, np.linspace(0.2, 0.9, 24) * web.radius)
    covers = {shift: sampled(thick, course + shift + 0.5).mean(axis=1) for shift in product(OFF_CENTRE, OFF_CENTRE)}
    likely = sorted(covers, key=lambda shift: float((covers[shift] ** 6).sum()))[-TRIED:]
    rivals = {shift: found for shift in ((0, 0), *likely) if (found := _spokes(covers[shift]))}
    if not rivals:
        return None
    shift, (spokes, _) = max(rivals.items(), key=lambda pair: pair[1][1])
    web = replace(web, centre=(web.centre[0] + shift[0], web.centre[1] + shift[1]), spokes=spokes)
    web = _centred(_centred(web, lines), lines)
    rings = max((_rings(web, lines, straight) for straight in (False, True)), key=lambda found: found[1])[0]
    return replace(web, rings=rings) if len(rings) > 1 else None


def _spokes(cover: Floats) -> tuple[Floats, float] | None:
    """The evenly spaced angles that stand out most, and by how much, if a line runs outwards at nearly all of them."""
    wide = np.max([np.roll(cover, step) for step in (-1, 0, 1)], axis=0)
    rivals = []
    for count in SPOKES:
        at = np.rint(np.arange(ANGLES // count + 1)[:, None] + np.arange(count) * ANGLES / count).astype(int) % ANGLES
        rivals.append(at[cover[at].mean(axis=1).argmax()])
    merits = [float((wide[at].mean() - wide.mean()) * np.sqrt(len(at))) for at in rivals]
    best = rivals[int(np.argmax(merits))]
    if np.sort(wide[best])[len(best) // 4] < DRAWN or wide[best].mean() < np.median(wide) + CLEAR:
        return None
    return np.asarray((best.min() / ANGLES + np.arange(len(best)) / len(best)) * 2 * np.pi), max(merits)


def _centred(web: Web, lines: Mask) -> Web:
    """Moved and turned so that its spokes run along the middles of the lines."""
    aside, radii = np.arange(-3, 3.1, 0.5), np.linspace(0.2, 0.92, 80) * web.radius
    normals = np.column_stack([np.cos(web.spokes), np.sin(web.spokes)])
    points = web.at(web.spokes[:, None], radii)[:, :, None] + aside[:, None] * normals[:, None, None]
    seen = sampled(lines, points)
    spoke, step = np.nonzero((seen.sum(axis=2) > 0) & (seen[..., 0] + seen[..., -1] == 0))
    offsets = seen[spoke, step] @ aside / seen[spoke, step].sum(axis=1)
    (across, down, turn), *_ = np.linalg.lstsq(np.column_stack([normals[spoke], radii[step]]), offsets)
    return replace(web, centre=(web.centre[0] + float(across), web.centre[1] + float(down)), spokes=web.spokes + turn)


def _rings(web: Web, lines: Mask, straight: bool) -> tuple[Floats, float]:
    """The radii of circles, or of polygons with `straight` sides, and how much of them is seen."""
    half = np.pi / len(web.spokes)
    off = np.linspace(-0.8, 0.8, 96 // len(web.spokes) + 2) * half
    reach = np.tile(np.cos(half) / np.cos(off) if straight else np.ones(len(off)), len(web.spokes))
    radii = np.arange(0.08 * web.radius, web.radius + 4, 0.5)
    angles = (web.spokes[:, None] + half + off).ravel()
    cover = sampled(lines, web.at(angles[:, None], reach[:, None] * radii)).mean(axis=0)
    cover = cover - cv2.medianBlur((255 * cover[:, None]).astype(np.uint8), 41)[:, 0] / 255
    found = [slice(*run) for run in runs(cover > 0.7 * RINGED, 2).tolist() if cover[slice(*run)].max() > RINGED]
    rings = np.array([np.average(radii[run], weights=cover[run].clip(0)) for run in found])
    return rings, float(sum(cover[run].max() for run in found))
