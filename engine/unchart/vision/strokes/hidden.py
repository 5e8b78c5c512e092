"""Where a curve passes behind other ink, and where it really breaks."""

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.vision.strokes.curves import Curve
from unchart.vision.view import Scene

COVERED = 0.6  # of a hole lies under other ink, if the curve is hidden and not broken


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
