"""Best paths from left to right through the vertical runs of one ink."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from unchart.arrays import Floats, Ints, Mask

COLUMN, TOP, BOTTOM, CENTRE, MASS, CHANCE, INK = range(7)  # the fields of a run

LEAST_COVERAGE = 0.12
GAP_COST, GAP_WORTH = 0.8, 0.7  # in inked columns: to cross a gap at all, and the worth of each column of a dash's gap
STRAY_COST = 0.55  # for each pixel by which a path misses its course over a gap
FORK_COST = 2.0  # the same where two lines meet or part
TRACED_WORTH = -0.08  # of a column that another path has taken
TOUCHING = 1.2  # pixels between the runs of neighbouring columns, at most, where a line goes on
MOST_RUNS = 40  # in one column; more is texture, not lines


def find_runs(labels: NDArray[np.int8], coverage: Floats, probability: Floats) -> Floats:
    """`(n, 7)`, by column: each unbroken vertical stretch of one ink."""
    runs = np.empty((np.count_nonzero(labels >= 0), 7))
    return runs[: _list_runs(labels, coverage, probability, runs)]


@njit(cache=True)
def _list_runs(labels: NDArray[np.int8], coverage: Floats, probability: Floats, runs: Floats) -> int:
    rows, columns = labels.shape
    count = 0
    for c in range(columns):
        r, first = 0, count
        while r < rows and count - first < MOST_RUNS:
            ink, start = labels[r, c], r
            mass = moment = likeliest = 0.0
            while r < rows and ink >= 0 and labels[r, c] == ink and coverage[r, c] > LEAST_COVERAGE:
                mass += coverage[r, c]
                moment += coverage[r, c] * (r + 0.5)
                likeliest = max(likeliest, probability[r, c] + 0.0)
                r += 1
            if mass > 0.35:
                top, bottom = start + 1 - coverage[start, c], r - 1 + coverage[r - 1, c]
                centre = moment / mass
                runs[count, COLUMN], runs[count, CENTRE], runs[count, INK] = c, centre, ink
                runs[count, TOP], runs[count, BOTTOM] = min(top, centre), max(bottom, centre)
                runs[count, MASS], runs[count, CHANCE] = mass, likeliest
                count += 1
            r = max(r, start + 1)
    return count


def best_path(runs: Floats, traced: Mask, stroke: float, dash: int, reach: int, alone: bool) -> tuple[Ints, Floats]:
    """The runs along the best path, and its row in each. Gaps up to `dash` columns are part of a pattern.

    Turning costs nothing except at gaps and forks, so that a jagged line is as good as a smooth one, and two lines
    of one ink each keep their course through a crossing. A line that is `alone` in its ink has no other to stray to.
    """
    score, row, before = np.zeros(len(runs)), runs[:, CENTRE].copy(), np.full(len(runs), -1)
    counts, slope = np.zeros((4, len(runs)), np.int64), np.zeros(len(runs))
    _score_runs(runs, traced, float(stroke), int(dash), int(reach), bool(alone), score, row, slope, before, *counts)
    order = walk_back(score, before)
    return order, row[order]


def walk_back(score: Floats, before: Ints) -> Ints:
    """The path that ends at the best score, from its start. `before` is each step's predecessor, or -1."""
    path, previous = [int(score.argmax())], before.tolist()
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    return np.array(path[::-1])


@njit(cache=True)
def _score_runs(
    runs: Floats, traced: Mask, stroke: float, dash: int, reach: int, alone: bool,
    score: Floats, row: Floats, slope: Floats, before: Ints, entries: Ints, exits: Ints, shared: Ints, age: Ints,
) -> None:  # fmt: skip
    """Fills in, for the best path that ends in each run, the arrays from `score` on."""
    for j in range(len(score)):
        i = j - 1
        while i >= 0 and runs[j, COLUMN] - runs[i, COLUMN] <= 1:
            clear = max(runs[j, TOP] - runs[i, BOTTOM], runs[i, TOP] - runs[j, BOTTOM])
            if runs[j, COLUMN] - runs[i, COLUMN] == 1 and clear <= TOUCHING:
                entries[j] += 1
                exits[i] += 1
            i -= 1
    for j in range(len(score)):
        i = j - 1
        while i >= 0 and runs[j, COLUMN] - runs[i, COLUMN] <= reach:
            span = runs[j, COLUMN] - runs[i, COLUMN]
            clear = max(max(runs[j, TOP] - runs[i, BOTTOM], runs[i, TOP] - runs[j, BOTTOM]), 0.0)
            touching = span == 1 and clear <= TOUCHING
            most = GAP_WORTH * (span - 1) * (span <= dash) - 0.02 * (span + clear)  # that a gap can gain
            if touching or (span > 0 and (exits[i] == 0 or entries[j] == 0) and score[i] + most > score[j]):
                stray = abs(row[i] + slope[i] * span - runs[j, CENTRE]) / np.sqrt(1.0 + slope[i] * slope[i])
                if touching:
                    gain = -FORK_COST * min(stray, 3.0) if exits[i] > 1 else 0.0
                else:
                    stray = min(stray, clear + 0.25 * span) if age[i] > 1 else 0.5 * clear
                    worth = GAP_WORTH * (span - 1) if span <= dash and not (traced[i] and traced[j]) else 0.0
                    gain = worth - GAP_COST - STRAY_COST * stray - 0.03 * (span + clear)
                    if alone:
                        gain = -0.3 - 0.06 * clear - 0.02 * span
                if score[i] + gain > score[j] or (before[j] < 0 and touching and score[i] + gain > -1):
                    score[j], before[j] = score[i] + gain, i
            i -= 1
        score[j] += TRACED_WORTH if traced[j] else 0.4 + 0.6 * min(2 * runs[j, CHANCE], 1.0)
        i = before[j]
        if i >= 0:
            span, age[j] = runs[j, COLUMN] - runs[i, COLUMN], age[i] + 1
            shared[j] = dash if entries[j] > 1 else 0 if exits[i] > 1 else max(shared[i] - 1, 0)
            if shared[j] and runs[j, BOTTOM] - runs[j, TOP] > stroke:
                row[j] = min(max(row[i] + slope[i] * span, runs[j, TOP] + stroke / 2), runs[j, BOTTOM] - stroke / 2)
            pace = max(1 / age[j], min(0.04 if shared[j] else 0.2 * span, 0.8))
            slope[j] = slope[i] + pace * ((row[j] - row[i]) / span - slope[i])
