"""Where a curve passes behind other ink, and where it really breaks."""

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.vision.maps import Ink
from unchart.vision.strokes.curves import Curve
from unchart.vision.view import Scene

LONGEST_HIDDEN_END = 0.5  # of the plot's width
COVERED = 0.6  # of a hole lies under other ink, if the curve is hidden and not broken


def complete(scene: Scene, curve: Curve, path: Floats, others: list[Floats]) -> Floats:
    """Where a curve runs into another and is lost, it follows that one."""
    slack, width = 0.9 * curve.stroke + 1, scene.view.panel.box.width
    holes = [(path[i], path[i + 1]) for i in np.flatnonzero(np.diff(path[:, 0]) > dash_gap(scene, curve))]
    added = [path]
    for before, after in [(None, path[0]), *holes, (path[-1], None)]:
        ends = [end for end in (before, after) if end is not None]
        for other in others:
            if (
                len(ends) == 1
                and scene.view.probability(Ink.MARKER)[Box(*ends[0], *ends[0]).grown(slack).window].max(initial=0) > 0.5
            ):
                break  # a series that ends in a marker ends there
            if other is path or any(np.linalg.norm(other - end, axis=1).min() > slack for end in ends):
                continue
            first, last = -np.inf if before is None else before[0], np.inf if after is None else after[0]
            under = other[(other[:, 0] > first) & (other[:, 0] < last)]
            joins = len(ends) == 2 or (other[0, 0] + slack < ends[0][0] < other[-1, 0] - slack)
            if len(under) and joins and (len(ends) == 2 or np.ptp(under[:, 0]) < LONGEST_HIDDEN_END * width):
                added.append(under)
                break
    whole = np.vstack(added)
    ordered: Floats = whole[whole[:, 0].argsort(kind="stable")]
    return ordered


def stretches(scene: Scene, curve: Curve, path: Floats) -> tuple[Mask, list[float]]:
    """For each column, whether the curve is hidden there; and the columns at which it is broken."""
    view = scene.view
    hidden, breaks = np.zeros(view.shape[1], bool), []
    seen = np.r_[path[0, 0], curve.columns, path[-1, 0]].astype(int)
    for index in np.flatnonzero(np.diff(seen) > dash_gap(scene, curve)):
        columns = np.arange(seen[index] + 1, seen[index + 1])
        rows = np.interp(columns + 0.5, *path.T).astype(int)
        around = ((rows + np.arange(-2, 3)[:, None]).clip(0, view.shape[0] - 1), columns)
        covered = ((scene.palette.coverage[around] > 0.3) | view.lettering[around] | view.keys[around]).any(axis=0)
        if covered.mean() > COVERED or view.keys[around].any():
            hidden[columns] = True
        else:
            breaks.append(float(columns.mean()))
    return hidden, breaks


def dash_gap(scene: Scene, curve: Curve) -> float:
    """The widest step between inked columns that is still part of the curve's pattern."""
    steps = np.diff(curve.columns)
    gaps = steps[steps > 1]
    usual = 1.6 * float(np.percentile(gaps, 75)) if len(gaps) >= 6 else 0
    return max(usual + 2, 2 * curve.stroke + 3, 0.5 * scene.view.panel.text_height)
