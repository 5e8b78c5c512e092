"""Error bars and the whiskers of boxes: thin straight strokes along the value axis."""

import numpy as np

from unchart.scene.arrays import Floats, Rgb, upright
from unchart.scene.maps import Ink
from unchart.scene.reading import Mark
from unchart.scene.view import View

FAINTEST = 28.0  # levels between a whisker and what lies beside it
LEAST_AMOUNT = 0.15  # square text heights


def add_error_bars(view: View, marks: list[Mark], horizontal: bool, skip: float) -> None:
    """Set the bounds of each mark that has an error bar. `skip` is the radius of the mark itself."""
    if view.amount(Ink.WHISKER) < LEAST_AMOUNT:
        return
    for mark in marks:
        first, second = (whisker_end(view, mark, mark.end, step, horizontal, skip) for step in (-1, 1))
        mark.bounds = first, second


def whisker_end(view: View, mark: Mark, start: float, step: int, horizontal: bool, skip: float = 0) -> float | None:
    """Where the whisker that leaves a mark at `start` ends, or None if there is none."""
    rgb, chance = upright(view.rgb, horizontal), upright(view.chance(Ink.WHISKER), horizontal)
    side = max(3, round(0.3 * view.panel.text_height))
    play = max(1, round(0.15 * mark.width))
    rows = np.arange(int(start + step * (skip + 1)), len(rgb) if step > 0 else -1, step)
    columns = np.arange(int(mark.along) - play, int(mark.along) + play + 1)
    columns = columns[(columns >= side) & (columns < rgb.shape[1] - side)]
    rows = rows[(rows >= 0) & (rows < len(rgb))]
    if len(rows) < 2 or not len(columns):
        return None
    near = np.ix_(rows[: 2 * side], columns)
    if chance[near].max() < 0.3:
        return None
    stems = _stem(rgb[rows], columns, side)
    column = int((stems[: 2 * side] * (0.2 + chance[near])).sum(axis=0).argmax())
    end = _length(rgb[rows, columns[column]].astype(np.float32), stems[:, column], chance[rows, columns[column]], side)
    return None if end is None else float(rows[0] + 0.5 + step * end)


def _stem(rgb: Rgb, columns: Floats, side: int) -> Floats:
    """How much each pixel stands out from both of its sides."""
    middle, left, right = (rgb[:, columns.astype(int) + shift].astype(np.float32) for shift in (0, -side, side))
    return np.asarray(np.minimum(np.abs(middle - left).max(axis=2), np.abs(middle - right).max(axis=2)))


def _length(colours: Floats, stem: Floats, chance: Floats, side: int) -> float | None:
    """In pixels from the first, to the middle of the cap if there is one."""
    clear = stem > FAINTEST
    if not clear[: 2 * side].any():
        seen = np.flatnonzero(chance[: 2 * side] > 0.5)
        return float(seen[-1]) - 1 if len(seen) > 2 else None
    ink = np.median(colours[: 2 * side][clear[: 2 * side]], axis=0)
    weight = float(np.median(stem[: 2 * side][clear[: 2 * side]]))
    inked = (np.abs(colours - ink).max(axis=1) < 0.55 * weight) | (stem > 0.6 * weight)
    inked[: clear.argmax()] = True
    dashed = chance > 0.7
    last = (
        int(
            np.argmin(
                np.r_[(inked & (np.convolve(chance, np.ones(side), "full")[: len(chance)] > 0.1)) | dashed, False]
            )
        )
        - 1
    )
    while last > 0 and not inked[last]:
        last -= 1
    if last < 1:
        return None
    cap = last - int(np.flatnonzero(np.r_[True, clear[: last + 1]])[-1]) + 1
    return last + 0.5 - min(cap, side) / 2
