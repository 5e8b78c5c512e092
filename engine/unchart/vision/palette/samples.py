"""The weighted distinct colours of a panel's strokes and fills, ready to cluster."""

from dataclasses import dataclass

import cv2
import numpy as np

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.cluster import Sample
from unchart.drawing.colour import ink_features
from unchart.vision.colours import contrast
from unchart.vision.maps import FILLED, STROKED, Ink
from unchart.vision.pixels import FAINTEST, stroke_cores
from unchart.vision.view import View

MOST_COLOURS = 256
LEAST_AMOUNT = 0.2  # square text heights of an ink that are worth a look
LEAST_OVER_FILLS = 3.0  # the same for strokes among fills, whose corners pass for them
FLAT = 10  # levels by which the pixels of a flat region may differ from their neighbours
PALE_GRID = 200  # levels from the background; a stronger grid line may be the colour of the data
CHROMATIC = 20  # levels between channels; grid lines and axes are greyer


@dataclass(frozen=True)
class Sampled:
    """The pixels of one layer, as indices into its distinct colours."""

    at: Ints  # flat pixel indices
    which: Ints  # the distinct colour of each
    sure: Mask  # whether each is good evidence of a colour
    colours: Floats  # (n, 3)
    features: Floats  # (n, d): what is clustered
    counts: Floats  # (n,) sure pixels

    @property
    def commonest(self) -> Ints:
        order = np.argsort(-self.counts, kind="stable")[:MOST_COLOURS]
        return order[self.counts[order] > 0]

    @property
    def sample(self) -> Sample:
        """Square roots keep a small series from being outweighed by a large one."""
        return Sample(self.features[self.commonest], np.sqrt(self.counts[self.commonest]))


@dataclass(frozen=True)
class Samples:
    strokes: Sampled | None
    coverage: Floats
    lined: Floats
    fills: Sampled | None

    @property
    def present(self) -> list[Sampled]:
        return [layer for layer in (self.strokes, self.fills) if layer]


def gather(view: View) -> Samples:
    coverage = np.zeros(view.shape, np.float32)
    fills, strokes = view.amount(*FILLED), view.amount(*STROKED)
    if view.amount(Ink.SLICE) > 0.9 * fills > strokes and not view.options.kind:
        return Samples(None, coverage, coverage, None)  # a pie's colours are read around its ring
    filled = fills > max(LEAST_AMOUNT, 0.3 * strokes, 0.5 * view.amount(Ink.WHISKER))
    stroked = strokes > (LEAST_OVER_FILLS if filled else LEAST_AMOUNT) or view.options.kind in ("line", "scatter")
    lined = view.probability(Ink.LINE) if stroked else coverage
    sampled = _strokes(view, lined + view.probability(Ink.MARKER), coverage, filled) if stroked else None
    return Samples(sampled, coverage, lined, _fills(view) if filled else None)


def _strokes(view: View, probability: Floats, coverage: Floats, filled: bool) -> Sampled | None:
    where = probability > 0.12
    filled = filled and view.amount(*FILLED) > 0.01 * view.panel.box.area / view.panel.text_height**2
    paper = _ruled_paper(view, probability)
    if filled:
        step = max(2, round(0.35 * view.panel.text_height))  # so that five samples span a marker twice
        coarse = cv2.medianBlur(np.ascontiguousarray(view.rgb[step // 2 :: step, step // 2 :: step]), 5)
        under = cv2.resize(coarse, view.shape[::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(under, (view.filled | (probability > 0.12)).view(np.uint8), paper)
    red, green, blue = cv2.split(cv2.absdiff(view.rgb, paper))
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    where |= (chroma > CHROMATIC) & ~view.lettering  # the network may lose a line; its colour finds it again
    where &= ~view.keys
    at, cores, covered = stroke_cores(view.rgb, np.asarray(paper, np.uint8), where)
    coverage.ravel()[at] = covered
    sure = (covered > 0.6) & (probability.ravel()[at] > 0.5) & ~view.lettering.ravel()[at]
    sure &= contrast(cores, view.panel.background) > FAINTEST
    if sure.sum() < view.panel.text_height:
        return None
    which, colours, counts = _distinct(cores, sure, 3)
    return Sampled(at, which, sure, colours, ink_features(colours, view.panel.background), counts)


def _ruled_paper(view: View, probability: Floats) -> Rgb:
    """The background with its pale grid lines and stripes, which must not be taken for ink beside a line."""
    background = view.panel.background
    paper = np.empty_like(view.rgb)
    paper[:] = np.tile(background.astype(np.uint8), (view.shape[1], 1))
    plot = view.local(view.panel.box)
    for axis, (rgb, own, lined) in enumerate(
        ((view.rgb, paper, probability), (view.rgb.swapaxes(0, 1), paper.swapaxes(0, 1), probability.T))
    ):
        probes = np.linspace(*plot.span(axis), 33)[1:-1].astype(int).clip(0, rgb.shape[1] - 1)
        usual = np.sort(rgb[:, probes], axis=1)[:, len(probes) // 2]
        strength = contrast(usual, background)
        ruled = (strength > 6) & (strength < PALE_GRID) & (lined[:, probes].mean(axis=1) < 0.5)
        own[ruled] = usual[ruled, None]
    return paper


def _fills(view: View) -> Sampled | None:
    inside = view.filled & ~view.lettering
    spread = cv2.split(cv2.morphologyEx(view.rgb, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    at = np.flatnonzero(inside & (cv2.max(cv2.max(spread[0], spread[1]), spread[2]) <= FLAT))
    if len(at) < 0.1 * np.count_nonzero(inside):  # marks too thin to have a flat inside
        at = np.flatnonzero(inside)
    if len(at) < view.panel.text_height:
        return None
    sure = np.ones(len(at), bool)
    which, colours, counts = _distinct(view.rgb.reshape(-1, 3).take(at, axis=0), sure, 2)
    return Sampled(at, which, sure, colours, colours, counts)


def _distinct(pixels: Rgb, sure: Mask, dropped_bits: int) -> tuple[Ints, Floats, Floats]:
    """Each pixel's cell of colour space, and each cell's colour and count of sure pixels."""
    bits = 8 - dropped_bits
    coarse = (pixels >> dropped_bits).astype(np.int32)
    cells = coarse[:, 0] << 2 * bits | coarse[:, 1] << bits | coarse[:, 2]
    member = np.full(1 << 3 * bits, -1, np.int32)
    member[cells] = np.arange(len(cells), dtype=np.int32)
    used = np.flatnonzero(member >= 0)
    colours = pixels[member[used]].astype(float)
    member[used] = np.arange(len(used), dtype=np.int32)
    which = member[cells]
    return which, colours, np.bincount(which[sure], minlength=len(used)).astype(float)
