"""Part markers into series by their ink and symbol."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from unchart.arrays import Floats, Ints, Mask
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.drawing.colour import ink_distance
from unchart.drawing.primitives import Key
from unchart.vision.keys import key_symbol
from unchart.vision.symbols import likeness
from unchart.vision.view import Scene

SAME_INK = 30.0  # ink distance
SAME_SYMBOL = 0.45  # unlikeness
STRANGE = 1.5  # plain differences from every key, past which a marker is of a series that the legend lacks
RARE = 0.08  # of the markers; a rarer look is an overlap of two markers


@dataclass(frozen=True)
class Group:
    key: Key | None
    members: Ints
    excess: Floats  # for every marker, how much less it suits this group than its own; 1 is a plain difference


def find_groups(scene: Scene) -> list[Group]:
    """One for each key that shows a marker, and one for each other look that is common."""
    if len(scene.markers) < 2:
        return []
    keys, by_key = _by_legend(scene)
    costs = np.vstack([by_key, _by_look(scene, by_key.min(axis=0, initial=np.inf) > STRANGE)])
    owner, excess = costs.argmin(axis=0), costs - costs.min(axis=0)
    groups = [
        Group(key, np.flatnonzero(owner == index), excess[index]) for index, key in zip_longest(range(len(costs)), keys)
    ]
    return [group for group in groups if len(group.members)]


def _by_legend(scene: Scene) -> tuple[list[Key], Floats]:
    """The keys that show a marker, and `(keys, markers)` how unlike each marker is."""
    markers, view = scene.markers, scene.view
    shown = {key: symbol for key in view.panel.legend if (symbol := key_symbol(view, key, markers.size)) is not None}
    if not shown:
        return [], np.empty((0, len(markers)))
    colours = scene.palette.strokes.colours
    by_ink = np.array([[colour_cost(c, key, view.panel.background) for c in colours] for key in shown])[:, markers.inks]
    by_symbol = 1 - likeness(np.array(list(shown.values())), markers.symbols)
    costs = by_ink / SAME_INK + by_symbol / SAME_SYMBOL
    return list(shown), costs - min(
        np.percentile(costs, 10, axis=1).max(), UNLIKE / SAME_INK
    )  # keys are drawn otherwise


def _by_look(scene: Scene, strange: Mask) -> Floats:
    """The same for the commonest looks among the `strange` markers. Those that stand alone show them best."""
    markers, colours, paper = scene.markers, scene.palette.strokes.colours, scene.view.panel.background
    unlike = np.array([[ink_distance(a, b, paper) for b in colours] for a in colours])
    pool = np.arange(0, len(markers), len(markers) // 200 + 1)
    weights = (
        np.where(markers.alone[pool] | (markers.alone.mean() < 0.3), 1, 0.6) * markers.symbols[pool].max(axis=1) ** 0.5
    )
    apart = unlike[markers.inks[pool]][:, markers.inks] / SAME_INK
    apart += (1 - likeness(markers.symbols[pool], markers.symbols)) / SAME_SYMBOL
    models: list[int] = []
    free = strange[pool]
    while free.any():
        support = (apart[:, pool] < 1) @ (weights * free) * free
        best = int((support * (1 + weights)).argmax())
        if (models or not strange.all()) and support[best] < max(2.3, RARE * weights.sum()):
            break
        models.append(best)
        free &= apart[best, pool] >= 1.4
    costs: Floats = apart[models]
    return costs
