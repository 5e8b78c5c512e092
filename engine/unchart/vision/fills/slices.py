"""Pies and donuts."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Mask
from unchart.series.marks import Mark, Trace
from unchart.vision.colours import contrast
from unchart.vision.maps import Ink
from unchart.vision.reading import Reading
from unchart.vision.view import Scene, View

INKS = (Ink.SLICE,)

ANGLES = 1440
SAME_SLICE = 14.0  # levels
THINNEST = 2.6  # pixels along the ring; anything thinner is a border


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    if not view.may_hold(Ink.SLICE) or not (found := _disc(view)):
        return []
    disc, unround = found
    ring = _ring(view, disc)
    starts, colours = _slices(ring, THINNEST * ANGLES / (2 * np.pi * (0.3 * disc[2] + 0.7 * disc[3])))
    if not len(starts):
        return []
    shares = np.diff(starts, append=starts[0] + 1)
    marks = []
    for start, share, colour in zip(starts, shares, colours, strict=True):
        angle, radius = 2 * np.pi * (start + share / 2), 0.35 * disc[2] + 0.65 * disc[3]
        x, y = disc[0] + radius * np.sin(angle), disc[1] - radius * np.cos(angle)
        marks.append(Mark(float(x), float(y), share=float(share), colour=colour))
    return [Reading([Trace("pie", colours[0], marks, fill="solid")], disc=disc, evidence={"irregular": unround})]


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    if reading.disc:
        x, y, inner, outer = (round(value) for value in reading.disc)
        cv2.circle(canvas, (x, y), (inner + outer) // 2, 1, outer - inner + 4)


def _disc(view: View) -> tuple[tuple[float, float, float, float], float] | None:
    """The centre and radii, and the share of the rim that is off the circle."""
    inked = (contrast(view.rgb, view.panel.background) > 6) & (view.probability(Ink.SLICE) > 0.15)
    solid = cv2.morphologyEx(inked.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return None
    largest = max(len(contour) for contour in contours)
    rim = np.vstack([contour[:, 0] for contour in contours if len(contour) > 0.1 * largest]) + 0.5
    (x, y), radius = cv2.minEnclosingCircle(rim.astype(np.float32))
    for tolerance in (0.12, 0.05, 0.02):
        near = rim[np.abs(np.hypot(*(rim - (x, y)).T) - radius) < tolerance * radius + 1]
        if len(near) < 20:
            return None
        (x, y, rest), *_ = np.linalg.lstsq(np.column_stack([2 * near, np.ones(len(near))]), (near**2).sum(axis=1))
        radius = float(np.sqrt(rest + x * x + y * y))
    polar = _polar(solid > 0, x, y, np.arange(radius), 120)
    filled = np.flatnonzero(polar.mean(axis=1) < 0.4)
    inner = float(filled[filled < 0.92 * radius].max(initial=0))
    turns = np.arctan2(*(near - (x, y)).T) * 36 / np.pi
    return (float(x), float(y), inner, radius + 0.5), 1 - len(np.unique(np.floor(turns))) / 72


def _polar(image: NDArray[np.uint8] | Mask, x: float, y: float, radii: Floats, count: int) -> Floats:
    """`(radii, count)` samples, clockwise from the top."""
    angles = (np.arange(count) + 0.5) * 2 * np.pi / count
    columns, rows = x - 0.5 + np.outer(radii, np.sin(angles)), y - 0.5 - np.outer(radii, np.cos(angles))
    sampled = cv2.remap(image.view(np.uint8), columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    return np.asarray(sampled, float)


def _ring(view: View, disc: tuple[float, float, float, float]) -> Floats:
    """The colour at each angle, from radii that are clear of text."""
    x, y, inner, outer = disc
    radii = np.linspace(max(inner + 0.15 * (outer - inner), 0.4 * outer), outer - max(3, 0.04 * outer), 15)
    colours, lettered = _polar(view.rgb, x, y, radii, ANGLES), _polar(view.lettering, x, y, radii, ANGLES) > 0
    lettered &= ~lettered.all(axis=0)
    colours[lettered] = np.inf
    colours.sort(axis=0)
    ring: Floats = colours[(~lettered).sum(axis=0) // 2, np.arange(ANGLES)]
    return ring


def _slices(ring: Floats, thinnest: float) -> tuple[Floats, list[Floats]]:
    """Where each slice starts, in turns, and its colour. The first is the one at or after the top."""
    first = int(np.linalg.norm(ring - np.roll(ring, 2, axis=0), axis=1).argmax())
    turned = np.roll(ring, -first, axis=0)
    runs: list[tuple[int, int, Floats]] = []
    start = 0
    while start < ANGLES:
        apart = np.linalg.norm(turned[start:] - turned[min(start + 1, ANGLES - 1)], axis=1) > SAME_SLICE
        end = start + max(1, int(apart.argmax())) if apart.any() else ANGLES
        if end - start >= thinnest:
            runs.append((start, end, np.median(turned[start:end], axis=0)))
        start = end
    runs = _rejoined(_without_borders(runs, thinnest))
    ends = np.roll([end for _, end, _ in runs], 1) - np.r_[ANGLES, np.zeros(len(runs) - 1)] if runs else []
    starts = ((np.array([start for start, _, _ in runs]) + ends) / 2 + first) / ANGLES
    order = np.argsort((starts + 0.004) % 1)
    return (starts[order] + 0.004) % 1 - 0.004, [runs[index][2] for index in order]


def _rejoined(runs: list[tuple[int, int, Floats]]) -> list[tuple[int, int, Floats]]:
    """Neighbours of one colour are one slice cut by text, unless most of the pie is parted by borders alone."""
    alike = [bool(np.linalg.norm(a[2] - b[2]) < SAME_SLICE) for a, b in pairwise(runs)]
    joined = runs[:1]
    for (start, end, colour), same in zip(runs[1:], alike, strict=True):
        cut = same and (start - joined[-1][1] < 2 or not all(alike))
        joined.append((joined.pop()[0] if cut else start, end, colour))
    return joined


def _without_borders(runs: list[tuple[int, int, Floats]], thinnest: float) -> list[tuple[int, int, Floats]]:
    """Thick borders are thin runs of one colour that recur."""
    thin = [colour for start, end, colour in runs if end - start < 3 * thinnest]
    return [
        (start, end, colour)
        for start, end, colour in runs
        if end - start >= 3 * thinnest or sum(np.linalg.norm(colour - other) < 2 * SAME_SLICE for other in thin) < 2
    ]
