"""Find markers: the layout network proposes places, and a closer look confirms them."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Floats, Ints, Mask
from unchart.drawing.colour import ink_distance
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import strongest
from unchart.vision.maps import Ink
from unchart.vision.markers.found import Markers
from unchart.vision.palette.layers import Palette
from unchart.vision.strokes.bands import inks_under_bands
from unchart.vision.symbols import SYMBOLS, Sightings, inspect
from unchart.vision.view import View

FAINT, PEAK = 0.08, 0.25  # of the network's centre map: worth a look, and a marker by the network's own word
SURE = 0.5
PLAIN = 0.95  # real markers are mostly as sure as this; corners, dashes and crossings seldom are
CERTAIN, FEWEST = 0.997, 5  # among many doubtful ones, markers count only if this many are this sure
APART = 0.3  # diameters; nearer centres are one marker
OUTLINED = 110  # levels from the background; grid lines are paler
MOST = 5000
NONE = Markers(
    np.empty((0, 2)), np.empty(0, int), np.empty(0), np.empty((0, len(SYMBOLS))), np.empty(0), np.empty(0, bool)
)


def find_markers(view: View, palette: Palette) -> Markers:
    if not palette.strokes.colours:
        return NONE
    places, heat = _peaks(view)
    if not (heat > PEAK).any():
        return NONE
    area = view.amount(Ink.MARKER) * view.panel.text_height**2
    size = float(np.clip(np.sqrt(area / np.sum(heat > PEAK) / 0.8), 3, 3 * view.panel.text_height))
    seen = inspect(view.rgb, view.panel.background, places, size)
    if abs(np.log(_usual_size(seen) / size)) > 0.3:
        seen = inspect(view.rgb, view.panel.background, places, _usual_size(seen))
    size = _usual_size(seen)
    found = seen.centres[_confirmed(seen, heat) > SURE]
    if len(more := np.vstack([_unexplained(view, found, size), _holes(view, found, size)])):
        others = inspect(view.rgb, view.panel.background, more, size)
        seen, heat = (
            Sightings(*map(np.concatenate, zip(seen, others, strict=True))),
            np.r_[heat, np.full(len(more), FAINT)],
        )
    sure = _confirmed(seen, heat)
    at = tuple(seen.centres.astype(int).clip(0, np.subtract(view.shape[::-1], 1)).T[::-1])
    sure *= (
        ~view.keys[at]
        & (~view.lettering[at] | (heat > 0.5))
        & ((view.probability(Ink.MARKER)[at] > 0.1) | (sure > PLAIN))
    )
    kept = _distinct(seen.centres, sure, APART * size)
    if len(kept) and np.median(sure[kept]) < PLAIN:
        kept = kept[(sure[kept] > CERTAIN) & (heat[kept] > PEAK)]
        kept = kept[: len(kept) * (len(kept) >= FEWEST)]
    if not len(kept):
        return NONE
    if view.amount(Ink.WHISKER) > 0.3:
        kept = kept[~_are_caps(seen.centres[kept], sure[kept], size)]
    inks = _inks(view, palette, seen.centres[kept], seen.sizes[kept])
    if view.amount(Ink.AREA) > view.amount(Ink.MARKER) and palette.fills.colours:
        inks = inks_under_bands(view, palette, seen.centres[kept], inks, size)
        if not len(kept := kept[inks >= 0]):
            return NONE
        inks = inks[inks >= 0]
    centres, alone = _refined(palette.coverage, seen.centres[kept].clip(0, np.subtract(view.shape[::-1], 0.01)), size)
    return Markers(centres, inks, sure[kept], seen.symbols[kept], seen.sizes[kept], alone)


def _peaks(view: View) -> tuple[Floats, Floats]:
    heat = np.ascontiguousarray(view.maps.centre)
    rows, columns = np.nonzero((heat > FAINT) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    places = (np.column_stack([columns, rows]) + 0.5) * view.maps.stride - view.origin
    inside = np.flatnonzero(((places >= 0) & (places < view.shape[::-1])).all(axis=1))
    highest = inside[np.argsort(-heat[rows, columns][inside], kind="stable")[:MOST]]
    return places[highest], heat[rows, columns][highest]


def _usual_size(seen: Sightings) -> float:
    return float(np.exp(np.average(np.log(seen.sizes), weights=seen.real**2 + 1e-6)))


def _confirmed(seen: Sightings, heat: Floats) -> Floats:
    """The two networks' odds together. The first sees the context, and the second the detail."""
    odds = seen.real / (1.001 - seen.real) * (heat / 0.35) ** 1.5
    sure: Floats = odds / (1 + odds)
    return sure


def _unexplained(view: View, centres: Floats, size: float) -> Floats:
    """The middles of the marker ink that is left over: where markers touch, their peaks merge."""
    left = (view.probability(Ink.MARKER) > 0.4).view(np.uint8)
    for x, y in centres.astype(int).tolist():
        cv2.circle(left, (x, y), round(0.45 * size), 0, -1)
    depth = np.asarray(cv2.distanceTransform(left, cv2.DIST_L2, 3), np.float32)
    rows, columns = np.nonzero(depth > max(0.17 * size, 1.2))
    places = np.column_stack([columns, rows]) + 0.5
    deepest = np.flatnonzero(depth[rows, columns] >= cv2.dilate(depth, np.ones((3, 3), np.uint8))[rows, columns])[:MOST]
    return places[deepest][_distinct(places[deepest], depth[rows, columns][deepest], 0.4 * size)]


def _holes(view: View, centres: Floats, size: float) -> Floats:
    """The middles of closed outlines of the right size: the network takes some open markers for letters or bars."""
    if len(centres) < 3 or size < 5:
        return np.empty((0, 2))
    grey = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY)
    inked = (cv2.absdiff(grey, np.full_like(grey, view.panel.background.mean())) > OUTLINED) & ~view.lettering
    outlines, _ = cv2.findContours(inked.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines[:MOST]]).reshape(-1, 4)
    boxes = boxes[((boxes[:, 2:] > 0.6 * size) & (boxes[:, 2:] < 1.4 * size)).all(axis=1)]
    places: Floats = boxes[:, :2] + boxes[:, 2:] / 2
    far: Mask = KDTree(centres).query(places)[0] > APART * size
    return places[far]


def _are_caps(centres: Floats, sure: Floats, size: float) -> Mask:
    """The cap of a short error bar makes a doubtful marker just above or below a plain one."""
    plain = centres[sure > CERTAIN]
    if len(plain) < 0.5 * len(centres):
        return np.zeros(len(centres), bool)
    units = np.array([0.35, 1.15]) * size
    caps: Mask = (sure < PLAIN) & (KDTree(plain / units).query(centres / units, p=np.inf)[0] < 1)
    return caps


def _distinct(centres: Floats, merit: Floats, reach: float) -> Ints:
    """The best of each huddle of places that have enough merit, from left to right."""
    order = np.argsort(-merit, kind="stable")[: np.count_nonzero(merit > SURE)]
    kept = np.ones(len(order), bool)
    for better, worse in sorted(KDTree(centres[order]).query_pairs(reach)):
        kept[worse] &= not kept[better]
    best: Ints = order[kept]
    return best[np.argsort(centres[best, 0], kind="stable")]


def _inks(view: View, palette: Palette, centres: Floats, sizes: Floats) -> Ints:
    labels, inks = palette.strokes.labels, np.full(len(centres), -1)
    for index, ((x, y), size) in enumerate(zip(centres.tolist(), sizes.tolist(), strict=True)):
        for radius in (0.25 * size, 0.55 * size + 1):  # an open marker has no ink at its centre
            window = np.s_[max(int(y - radius), 0) : int(y + radius) + 1, max(int(x - radius), 0) : int(x + radius) + 1]
            inked = labels[window] >= 0
            if count := np.count_nonzero(inked):
                inks[index] = np.bincount(labels[window][inked], palette.coverage[window][inked]).argmax()
            if count > 0.6 * inked.size:
                break
        if inks[index] < 0:
            own = strongest(view.rgb[window], view.panel.background)
            inks[index] = np.argmin([ink_distance(own, ink, view.panel.background) for ink in palette.strokes.colours])
    return inks


def _refined(coverage: Floats, centres: Floats, size: float) -> tuple[Floats, Mask]:
    """Centres, exact where a marker touches nothing, and which those are."""
    alone = np.zeros(len(centres), bool)
    for blob in find_blobs(coverage > 0.25, 2):
        box = blob.box
        if max(box.width, box.height) > min(1.5 * size + 2, 1.25 * min(box.width, box.height) + 1):
            continue
        weights = coverage[box.window]
        middle = [weights.sum(axis) @ (np.arange(*box.span(axis)) + 0.5) / weights.sum() for axis in (0, 1)]
        apart = np.hypot(*(centres - middle).T)
        index = apart.argmin()
        if apart[index] < 0.3 * size + 0.5:
            symmetric = abs(middle[1] - box.centre[1]) < 0.08 * box.height
            centres[index], alone[index] = (middle[0], middle[1] if symmetric else centres[index, 1]), True
    return centres, alone
