"""The course of one series on a web, from how well each pixel passes for its colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.drawing.primitives import Web
from unchart.vision.ink import runs
from unchart.vision.webs.finding import sampled

SEEN = 0.3  # from which a pixel shows the series
COVERED = 0.3  # what a pixel of another series is worth, since it may hide this one
MOST_CORNERS = 70  # that are tried on one spoke
PROBES = np.linspace(0.04, 0.96, 32)  # along a side of a polygon
TURN = 0.02  # the cost of a curve's moving a pixel outwards or inwards
LONGEST_GAP = 12  # degrees of a curve that may be hidden or between dashes
DOT = 2.2  # pixels: the least radius of a dot
DOTTED = 0.7  # of a series' ink lies in dots, if it has no line


@dataclass(frozen=True)
class Course:
    points: Floats
    seen: float  # the share of it that shows its colour
    joined: bool = True
    gaps: frozenset[int] = frozenset()
    doubt: float = 0.0


def polygon(web: Web, own: Floats, every: Floats) -> Course:
    """The corner on each spoke whose sides run along the most of the series' colour."""
    worth = np.asarray(cv2.GaussianBlur(np.maximum(own, COVERED * every), (0, 0), 0.8), np.float32)
    near = np.asarray(cv2.dilate(worth, np.ones((3, 3), np.uint8)), np.float32)
    radii = np.arange(0, web.radius + 4)
    corners = []
    for spoke in web.spokes.tolist():
        points = web.at(spoke, radii)
        corners.append(points[np.argsort(-sampled(near, points), kind="stable")[:MOST_CORNERS]])
    sides = [
        sampled(worth, _between(a[:, None], b[None])).mean(axis=2)
        for a, b in zip(corners, [*corners[1:], corners[0]], strict=True)
    ]
    total, choices = sides[0], []  # by the first corner and the latest
    for side in sides[1:]:
        through = total[:, :, None] + side
        choices.append(through.argmax(axis=1))
        total = through.max(axis=1)
    chosen = [first := int(total.diagonal().argmax())]
    for choice in reversed(choices):
        chosen.append(int(choice[first, chosen[-1]]))
    points = np.array([own_corners[index] for own_corners, index in zip(corners, [first, *chosen[:0:-1]], strict=True)])
    shown = sampled(_widened(own), _between(points, np.roll(points, -1, axis=0))) > SEEN
    by_side = shown.mean(axis=1)
    return Course(points, float(shown.mean()), doubt=float((np.maximum(by_side, np.roll(by_side, 1)) < 0.4).mean()))


def _between(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[..., None, :] + PROBES[:, None] * (second - first)[..., None, :])


def _widened(own: Floats) -> Floats:
    return np.asarray(cv2.dilate(own, np.ones((3, 3), np.uint8)), np.float32)


def curve(web: Web, own: Floats) -> Course | None:
    """One radius for each degree at which the series is drawn."""
    angles, radii = np.radians(np.arange(360.0)), np.arange(0, web.radius + 3)
    worth = sampled(np.asarray(cv2.GaussianBlur(own, (0, 0), 0.8), np.float32), web.at(angles[:, None], radii))
    totals, slope = [worth[0]], TURN * radii
    for row in worth[1:]:
        outwards = np.maximum.accumulate(totals[-1] + slope) - slope
        inwards = np.maximum.accumulate((totals[-1] - slope)[::-1])[::-1] + slope
        totals.append(np.maximum(outwards, inwards) + row)
    chosen = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        chosen.append(int((total - TURN * np.abs(radii - chosen[-1])).argmax()))
    points = web.at(angles, radii[chosen[::-1]])
    shown = sampled(_widened(own), points) > SEEN
    stretches = [run for run in runs(shown, LONGEST_GAP).tolist() if run[1] - run[0] > LONGEST_GAP]
    if not stretches:
        return None
    kept = np.concatenate([np.arange(*run) for run in stretches])
    at = np.flatnonzero(shown[kept])
    gaps = frozenset((np.flatnonzero(np.diff(kept[at]) > LONGEST_GAP + 1) + 1).tolist())
    return Course(points[kept[at]], float(shown[kept].mean()), gaps=gaps)


def dots(web: Web, own: Floats) -> Course | None:
    """`None` if the series is a line. Dots that touch are told apart by the peaks of their depth."""
    mask = (own > 0.5).view(np.uint8)
    depth = cv2.GaussianBlur(cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE), (0, 0), 0.7)
    peaks = (depth >= cv2.dilate(depth, np.ones((5, 5), np.uint8))) & (depth > max(0.8 * DOT, 0.55 * depth.max()))
    centres = np.asarray(cv2.connectedComponentsWithStats(peaks.view(np.uint8))[3][1:] + 0.5)
    _, blobs, boxes, _ = cv2.connectedComponentsWithStats(mask)
    small = boxes[1:, 2:4].max(axis=1, initial=0) < 0.2 * web.radius
    owners = np.unique(sampled(np.asarray(blobs, np.float32), centres).astype(int))
    dotted = owners[(owners > 0)][small[owners[owners > 0] - 1]]
    if not len(centres) or boxes[dotted, 4].sum() < DOTTED * mask.sum():
        return None
    return Course(centres[web.polar(centres)[1] < web.radius + 3], 1.0, False, doubt=1 - len(owners) / len(centres))
