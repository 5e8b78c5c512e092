"""Step curves, such as those of survival: level treads and upright risers."""

import numpy as np

from unchart.arrays import Floats

LEVEL = 0.2  # pixels from one column to the next
TREADS = 0.6  # of a step curve's width is level


def squared(path: Floats, stroke: float) -> Floats | None:
    """The path with two sharp corners for each riser, or None if it is not a step curve."""
    x, y = path.T
    jumps = np.flatnonzero(np.abs(np.diff(y)) > LEVEL)
    firsts, lasts = np.r_[0, jumps + 1], np.r_[jumps, len(path) - 1]
    treads = (x[lasts] - x[firsts] > stroke + 1) & (np.abs(y[lasts] - y[firsts]) < 1)
    firsts, lasts = firsts[treads], lasts[treads]
    if len(firsts) < 3 or (x[lasts] - x[firsts]).sum() < TREADS * np.ptp(x):
        return None
    rows = y[(firsts + lasts) // 2]
    widths, rises = x[firsts[1:]] - x[lasts[:-1]], np.abs(np.diff(rows))
    risers = (widths <= 2 * stroke + 3) & (rises > 1)
    if np.count_nonzero(risers & (rises > 1.5 * widths)) < max(2, 0.4 * np.count_nonzero(rises > 1)):
        return None
    pieces, done = [], 0
    for index in np.flatnonzero(risers):
        columns = (x[lasts[index]] + x[firsts[index + 1]]) / 2 + np.array([-0.01, 0.01])
        pieces += [path[done : lasts[index]], np.column_stack([columns, rows[index : index + 2]])]
        done = firsts[index + 1] + 1
    return np.vstack([*pieces, path[done:]])
