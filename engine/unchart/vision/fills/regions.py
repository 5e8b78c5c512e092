"""The pixels of each filled series, with what covers them put back and overlaps given to both."""

import numpy as np

from unchart.arrays import Floats, Mask, upright
from unchart.vision.palette.layers import NO_INK, PAPER
from unchart.vision.pixels import beside, bridge
from unchart.vision.view import Scene

BLEND = 7.0  # levels by which an overlap may miss the colour that compositing predicts
OTHER_HUE = 0.985  # cosine; blends of one hue can't be told from its tints


def members(scene: Scene) -> dict[int, list[int]]:
    """For each fill that is a series, the fills that show it: itself and its overlaps with translucent others."""
    panel = scene.view.panel
    away = [colour - panel.background for colour in scene.palette.fills.colours]
    keyed = [key.colour - panel.background for key in panel.legend]
    named = {int(np.argmin(apart)) for key in keyed if min(apart := [np.linalg.norm(key - a) for a in away]) < 25}
    shown = np.bincount(scene.palette.fills.labels[::2, ::2].ravel() - PAPER, minlength=len(away) - PAPER)[-PAPER:] > 0
    parents = {index: {index} for index in range(len(away)) if shown[index] or index in named}
    pure = sorted(named)
    for index in sorted(set(parents) - named, key=lambda index: float(np.linalg.norm(away[index]))):
        known = [
            other for other in parents if other != index and (other in pure or len(parents[other]) > 1 or not keyed)
        ]
        pairs = [
            (under, over) for under in known for over in known if over not in parents[under] and len(parents[over]) == 1
        ]
        misses = [_miss(away[index], away[under], away[over]) for under, over in pairs]
        if misses and min(misses) < BLEND:
            under, over = pairs[int(np.argmin(misses))]
            parents[index] = parents[under] | parents[over]
        else:
            pure.append(index)
    return {series: [index for index in parents if series in parents[index]] for series in sorted(pure)}


def _miss(mixed: Floats, under: Floats, over: Floats) -> float:
    """Measured from the paper, an overlap is the upper fill plus a share of the lower."""
    lengths = np.linalg.norm(under) * np.linalg.norm(over)
    if lengths < 1 or under @ over > OTHER_HUE * lengths:
        return np.inf
    share = np.clip((mixed - over) @ under / (under @ under), 0.12, 0.9)
    return float(np.linalg.norm(mixed - over - share * under))


def region(scene: Scene, fills: list[int], horizontal: bool = False) -> Mask:
    """The pixels of some fills, continued under text, lines and hatching. Transposed if `horizontal`."""
    view, labels = scene.view, scene.palette.fills.solid
    own = labels == fills[0]
    for fill in fills[1:]:
        own |= labels == fill
    own &= ~view.lettering | view.filled
    covered = view.filled & (view.lettering | (labels < 0))
    passable = covered | (labels == NO_INK) | view.lettering | view.stroked
    own, passable, covered = (np.ascontiguousarray(upright(mask, horizontal)) for mask in (own, passable, covered))
    return bridge(beside(own, covered), passable)
