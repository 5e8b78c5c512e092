"""Move an axis from its labels onto the tick marks or grid lines that they stand for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import through
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling

CERTAIN = 0.7  # merit at which grid lines or ticks need no second opinion
DENSE = 3  # lines to a label, beyond which some line lies at each label by chance
SET_OFF = 0.4  # text heights by which labels may stand off their values
AXIS_LINE = 1.5  # pixels of a bar that the line which it stands on may hide
FARTHEST = 1.3  # text heights: some styles stand their labels on top of the grid lines


def snap_labels(
    calibration: Calibration, rulings: Sequence[Ruling], widths: Sequence[float], text_height: float
) -> Calibration:
    """Onto lines at the labels' middles or, given their `widths`, at their starts.

    A sparse grid at their starts beats other lines at their middles, which may be strokes of the labels or marks.
    """
    centred = snap(calibration, rulings, text_height)
    if not widths:
        return centred
    if not centred.snapped:
        return _snap_starts(centred, rulings, widths, text_height)
    most = DENSE * len(calibration.ticks)
    grids = [ruling for ruling in rulings if ruling.is_grid and 2 < len(ruling.positions) <= most]
    if not grids or snap(calibration, grids, text_height).snapped:
        return centred
    flush = _snap_starts(replace(calibration, snapped=False), grids, widths, text_height)
    return flush if flush.snapped else centred


def snap(calibration: Calibration, rulings: Sequence[Ruling], text_height: float) -> Calibration:
    """The calibration through the ruling that suits its labels best. Earlier rulings are preferred."""
    if calibration.broken or calibration.scale == "relative":
        return calibration
    labelled, levels = np.array(calibration.ticks).T
    reach = min(FARTHEST * text_height, 0.45 * float(np.median(np.abs(np.diff(labelled)))))
    if calibration.uneven:
        return _snap_each(calibration, rulings, reach, text_height)
    best: tuple[float, Calibration] | None = None
    for ruling in rulings:
        found = _match(labelled, ruling.positions, reach, text_height)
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
        apart = np.subtract.outer(rulings[0].positions if rulings else [], labelled)
        near = apart[np.abs(apart) < 0.25 * text_height]
        return replace(calibration.moved(float(np.median(near)) if len(near) else 0.0), snapped=False)
    fit = best[1]
    ticks = tuple(zip(fit.pixel_of_level(levels).tolist(), levels.tolist(), strict=True))
    return replace(calibration, pixels=fit.pixels, levels=fit.levels, ticks=ticks, residual=fit.residual)


def _snap_starts(
    calibration: Calibration, rulings: Sequence[Ruling], widths: Sequence[float], text_height: float
) -> Calibration:
    """Some styles start each label at its line. Labels that nearly fill their spaces stand between two lines."""
    width, pitch = float(np.median(widths)), np.median(np.abs(np.diff([pixel for pixel, _ in calibration.ticks])))
    if width + 2 * FARTHEST * text_height > 0.8 * pitch:
        return calibration
    flush = snap(replace(calibration.moved(-width / 2), snapped=True), rulings, text_height)
    return flush if flush.snapped else calibration


def snap_to_bars(panel: Panel, bars: Sequence[Box]) -> Panel:
    """A value axis with no ticks or grid has its zero where the bars start, if that is close to the label."""
    for edge, axis in (("left", 1), ("bottom", 0)):
        side: Side = getattr(panel, edge)
        if not (scale := side.calibration) or scale.snapped or scale.scale != "linear" or len(bars) < 2:
            continue
        ends = np.array([bar.span(axis) for bar in bars]) - float(scale.pixel(0))
        off = ends[np.abs(ends) < SET_OFF * panel.text_height]
        if len(off) > 1 and np.ptp(off) < 0.5 and abs(off.mean()) > AXIS_LINE:
            moved = replace(side, calibration=replace(scale.moved(float(off.mean())), snapped=True))
            return replace(panel, left=moved) if axis else replace(panel, bottom=moved)
    return panel


def _snap_each(calibration: Calibration, rulings: Sequence[Ruling], reach: float, text_height: float) -> Calibration:
    """Each knot of an uneven axis on its own line. One that has none moves as the others do."""
    labelled = np.array(calibration.pixels)
    for ruling in rulings:
        if (found := _match(labelled, ruling.positions, reach, text_height)) is not None:
            pixels = np.where(np.isfinite(found), found, labelled + np.nanmedian(found - labelled))
            if (np.diff(pixels) > 0).all():
                ticks = tuple(zip(pixels.tolist(), calibration.levels, strict=True))
                return replace(calibration, pixels=tuple(pixels.tolist()), ticks=ticks)
    return replace(calibration, snapped=False)


def _match(labelled: Floats, lines: Floats, reach: float, text_height: float) -> Floats | None:
    """The line of each label (NaN for none), under the smallest common offset that suits most labels."""
    apart = lines[None, :] - labelled[:, None]
    offsets = apart[np.abs(apart) <= reach][:200]
    if not len(offsets):
        return None
    miss = np.abs(apart[None] - offsets[:, None, None])
    hit = miss.min(axis=2) <= max(1.5, 0.14 * text_height)
    best = int((hit.mean(axis=1) - 0.6 * np.abs(offsets) / text_height).argmax())
    far = abs(offsets[best]) > 0.4 * text_height
    if hit[best].sum() < max(2, (0.75 if far else 0.5) * len(labelled)):
        return None
    return np.where(hit[best], lines[miss[best].argmin(axis=1)], np.nan)
