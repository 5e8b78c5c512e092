"""Move an axis from its labels onto the tick marks or grid lines that they stand for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.layout.fit import through
from unchart.scene.calibration import Calibration

Span = tuple[float, float]

SPARSE_DOTS = 70  # levels: the dots of a grid line are fainter than this, and most marks stronger
FAINTEST = 1.5  # levels: a dotted pale grid line, averaged along its length
CERTAIN = 0.7  # merit at which grid lines or ticks need no second opinion
FARTHEST = 1.3  # text heights: some styles stand their labels on top of the grid lines


def snap(calibration: Calibration, rgb: Rgb, plot: Span, edge: float, labels: Span, text_height: float) -> Calibration:
    """Snap a vertical axis (transpose `rgb` for a horizontal one) whose line would be at column `edge`."""
    if calibration.broken or calibration.scale == "relative":
        return calibration
    labelled, levels = np.array(calibration.ticks).T
    reach = min(FARTHEST * text_height, 0.45 * float(np.median(np.abs(np.diff(labelled)))))
    best: tuple[float, Calibration] | None = None
    across = None
    for profile, faintest in _profiles(rgb, plot, edge, labels, text_height):
        ridges = _ridges(profile, text_height, faintest)
        across = ridges if across is None else across
        found = _match(labelled, ridges, reach, text_height)
        if found is None or np.ptp(levels[seen := np.isfinite(found)]) == 0:
            continue
        fit = through(calibration.scale, found[seen], levels[seen])
        shift = float(np.abs(found - labelled)[seen].mean()) / text_height
        merit = float(seen.mean()) - shift - 0.5 * fit.residual
        if fit.residual < max(0.6, 0.06 * text_height) and (best is None or merit > best[0]):
            best = merit, fit
            if merit > CERTAIN:
                break
    if best is None:  # a lone axis line still shows by how much the labels are set off
        apart = np.subtract.outer([] if across is None else across, labelled)
        near = apart[np.abs(apart) < 0.25 * text_height]
        return replace(calibration.moved(float(np.median(near)) if len(near) else 0.0), snapped=False)
    fit = best[1]
    ticks = tuple(zip(fit.pixel_of_level(levels).tolist(), levels.tolist(), strict=True))
    return replace(calibration, pixels=fit.pixels, levels=fit.levels, ticks=ticks, residual=fit.residual)


def _profiles(rgb: Rgb, plot: Span, edge: float, labels: Span, text_height: float) -> Iterator[tuple[Floats, float]]:
    """Brightness by row: across the plot for grid lines, then in narrow strips about the axis for tick marks."""
    left, right = int(plot[0]) + 3, int(plot[1]) - 3
    if right > left:
        columns = np.unique(np.random.default_rng(0).integers(left, right, 96))  # regular steps alias with dots
        green = rgb[:, columns, 1].astype(np.float32)
        steps = np.diff(green, axis=0, prepend=green[:1])
        trim = len(columns) // 6  # marks cross a row in few places; a grid line changes most of it
        yield np.sort(steps, axis=1)[:, trim : len(columns) - trim].mean(axis=1).cumsum(), FAINTEST
        yield np.where(np.abs(steps) < SPARSE_DOTS, steps, 0).mean(axis=1).cumsum(), FAINTEST
    wide = max(2, round(text_height / 6))
    for start in range(round(edge) - 4 * wide, round(edge) + 3 * wide, wide):
        if 0 <= start <= rgb.shape[1] - wide and not labels[0] - wide < start < labels[1]:
            yield rgb[:, start : start + wide, 1].mean(axis=1, dtype=np.float32), 10 * FAINTEST


def _ridges(profile: Floats, text_height: float, faintest: float) -> Floats:
    """The centres of thin lines, light or dark, to a fraction of a pixel."""
    half = max(2, round(text_height / 5))
    padded = profile.take(np.arange(-half, len(profile) + half), mode="clip")
    before, after = profile - padded[: -2 * half], profile - padded[2 * half :]
    height = np.where(before * after > 0, np.minimum(np.abs(before), np.abs(after)), 0)
    rows = np.flatnonzero(height > faintest)
    if not len(rows):
        return np.empty(0)
    starts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
    centres: Floats = np.add.reduceat(height[rows] * (rows + 0.5), starts) / np.add.reduceat(height[rows], starts)
    return centres


def _match(labelled: Floats, ridges: Floats, reach: float, text_height: float) -> Floats | None:
    """The ridge of each label (NaN for none), under the smallest common offset that suits most labels."""
    apart = ridges[None, :] - labelled[:, None]
    offsets = apart[np.abs(apart) <= reach][:200]
    if not len(offsets):
        return None
    miss = np.abs(apart[None] - offsets[:, None, None])
    hit = miss.min(axis=2) <= max(1.5, 0.14 * text_height)
    best = int((hit.mean(axis=1) - 0.6 * np.abs(offsets) / text_height).argmax())
    far = abs(offsets[best]) > 0.4 * text_height
    if hit[best].sum() < max(2, (0.75 if far else 0.5) * len(labelled)):
        return None
    return np.where(hit[best], ridges[miss[best].argmin(axis=1)], np.nan)
