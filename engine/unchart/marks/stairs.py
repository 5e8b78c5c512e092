"""Step curves, such as those of survival: level treads and upright risers."""

import numpy as np

from unchart.scene.arrays import Floats

LEVEL = 0.2  # pixels from one column to the next
TREADS = 0.6  # of a step curve's width is level


def squared(path: Floats, stroke: float) -> Floats | None:
    """The path with two sharp corners for each riser, or None if it is not a step curve."""
    x, y = path.T
    runs = np.split(np.arange(len(path)), np.flatnonzero(np.abs(np.diff(y)) > LEVEL) + 1)
    treads = [run for run in runs if x[run[-1]] - x[run[0]] > stroke + 1]
    if len(treads) < 3 or sum(np.ptp(x[run]) for run in treads if np.ptp(y[run]) < 1) < TREADS * np.ptp(x):
        return None
    firsts, lasts = np.array([run[[0, -1]] for run in treads]).T
    rows = np.array([np.median(y[run]) for run in treads])
    widths, rises = x[firsts[1:]] - x[lasts[:-1]], np.abs(np.diff(rows))
    risers = (widths <= 2 * stroke + 3) & (rises > 1)
    if np.count_nonzero(risers & (rises > 1.5 * widths)) < max(2, 0.4 * np.count_nonzero(rises > 1)):
        return None
    pieces, done = [], 0
    for index in np.flatnonzero(risers):
        column = (x[lasts[index]] + x[firsts[index + 1]]) / 2
        pieces += [path[done : lasts[index]], np.array([(column - 0.01, rows[index]), (column + 0.01, rows[index + 1])])]
        done = firsts[index + 1] + 1
    return np.vstack([*pieces, path[done:]])
