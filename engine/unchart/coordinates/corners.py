"""What is printed once beside an axis and holds for all its labels: a multiplier, an offset or a date."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from unchart.arrays import Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import fit_axis
from unchart.coordinates.guesses import Context
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label
from unchart.coordinates.pieces import rejoined
from unchart.drawing.text import Role, Text, is_level
from unchart.notation.date_labels import is_date
from unchart.notation.multipliers import Multiplier, looks_like_multiplier, parse_multiplier
from unchart.notation.numbers import DecimalMark

Fit = tuple[Calibration, Mask]

REACH = 4.0  # text heights from the end of an axis to its multiplier
ROWS = 4.0  # text heights from the labels to a multiplier that stands beyond them, and perhaps beyond the title
SECOND_ROW = 3.5  # text heights from an axis's labels to the dates that complete them


def fit_in_margin(
    labels: Sequence[Label], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> Fit | None:
    """The best map for labels, in the light of the texts around them, and which labels fit it."""
    hint = " ".join(text.string for text in texts if text.role in (Role.TITLE, Role.NOTE, Role.AXIS_TITLE))
    context, dates = Context(decimal, scale, hint), _dates_below(labels, margin, texts)
    fits = [*_fits_with(dates, labels, margin, context), fit_axis(labels, margin.text_height, context)]
    complete = any(fit and fit[1].all() and not fit[0].uneven for fit in fits)
    if not (complete or margin.along) and (whole := rejoined(labels, margin.text_height)):
        for fit in [*_fits_with(dates, whole, margin, context), fit_axis(whole, margin.text_height, context)]:
            if fit and fit[0].scale == "time":
                lines = {line for label in compress(whole, fit[1]) for line in label.lines}
                fits.append((fit[0], np.array([label.lines[0] in lines for label in labels])))
    return max(filter(None, fits), key=lambda fit: fit[1].sum() - fit[0].uneven, default=None)


def _fits_with(dates: Sequence[Text], labels: Sequence[Label], margin: Margin, context: Context) -> list[Fit]:
    """The time scales that dates in a second row give: as that of the whole axis, and as those of single labels."""
    fits = [fit_axis(_with_dates(labels, dates), margin.text_height, context)] if dates else []
    if len(dates) == 1 and dates[0].box.right > margin.plot.right - REACH * margin.text_height:
        fits.insert(0, fit_axis(labels, margin.text_height, replace(context, corner=dates[0].string)))
    return [fit for fit in fits if fit and fit[0].scale == "time"]


def _dates_below(labels: Sequence[Label], margin: Margin, texts: Sequence[Text]) -> list[Text]:
    """Dates in a second row, such as the day under a time or the year under its quarters."""
    lines = [line for label in labels for line in label.lines]
    if margin.edge != "bottom" or not lines:
        return []
    start, end = np.median([margin.depth(label.lines[0].box) for label in labels], axis=0)
    return [
        text
        for text in texts
        if text not in lines
        and (start + end) / 2 < margin.depth(text.box)[0] < end + SECOND_ROW * margin.text_height
        and margin.beside(text.centre[0])
        and is_date(text.string)
    ]


def _with_dates(labels: Sequence[Label], dates: Sequence[Text]) -> list[Label]:
    """Each date joined to the label above it."""
    joined = list(labels)
    for date in sorted(dates, key=lambda date: date.centre[1]):
        index = min(range(len(labels)), key=lambda index: abs(labels[index].pixel - date.centre[0]))
        joined[index] = replace(joined[index], string=f"{joined[index].string} {date.string}")
    return joined


def with_corner(
    calibration: Calibration, margin: Margin, texts: Sequence[Text], labels: Sequence[Label]
) -> tuple[Calibration, set[Text]]:
    """The map with the factor or offset that is printed at an end of its axis, and all the texts that it rests on."""
    used = {line for label in labels for line in label.lines}
    if calibration.scale == "time":
        return calibration, used | set(_dates_below(labels, margin, texts) if calibration.calendar != "clock" else ())
    ticked = [pixel for pixel, _ in calibration.ticks]
    slack = 0.5 * margin.text_height
    fitting = {
        line for label in labels for line in label.lines if np.abs(np.subtract(ticked, label.pixel)).min() < slack
    }
    outermost = max(margin.depth(line.box)[1] for line in used)
    near = [text for text in texts if text not in fitting and _is_at_end(text, margin, outermost)]
    for text in sorted(near, key=lambda text: -text.roles[Role.OFFSET]):
        multiplier = parse_multiplier(text.string, calibration.decimal)
        if multiplier and _is_meant(text, multiplier, calibration):
            spared = calibration.misfit if text not in used else 1 - len(ticked) / max(len(labels) - 1, len(ticked))
            multiplied = _multiplied(calibration, multiplier)
            return replace(multiplied, misfit=spared, unsure_multiplier=1 - text.confidence), used | {text}
    stray = any(_is_stray(text, calibration) for text in near)
    return replace(calibration, stray_multiplier=stray), used


def _is_at_end(text: Text, margin: Margin, outermost: float) -> bool:
    """Whether text stands where programs put a multiplier: above a vertical axis, or after a horizontal one.

    `outermost` is the depth of the labels. Beyond them by a vertical axis lies the end of a neighbour's x axis.
    """
    plot, height, (start, end) = margin.plot, margin.text_height, margin.depth(text.box)
    last = plot.top if margin.along else plot.right
    low, high = text.box.span(margin.along)
    deepest = outermost + (0 if margin.along and is_level(text) else ROWS * height)
    if max(low - last, last - high) > REACH * height or start > deepest or end < -REACH * height:
        return False
    if plot.grown(-0.5 * height).holds(text.centre):
        return text.role == Role.OFFSET or text.string[:1] in "x×"
    return low < last + height or text.role == Role.OFFSET or not (margin.along and is_level(text))


def _is_meant(text: Text, multiplier: Multiplier, calibration: Calibration) -> bool:
    """A bare power may be a label of a log axis, and a bare signed number anything."""
    if calibration.scale != "linear":
        return calibration.scale == "log" and not multiplier.offset and text.string[:1] in "x×·"
    return multiplier.factor != 1 or text.role == Role.OFFSET or bool(re.search(r"[e^]", text.string))


def _is_stray(text: Text, calibration: Calibration) -> bool:
    """A letter or a lone digit where a multiplier might stand is a panel's name or another axis's label."""
    if text.role == Role.OFFSET and len(text.string) > 1 and re.search(r"\d", text.string):
        return True
    return calibration.scale == "linear" and text.role != Role.LEGEND and looks_like_multiplier(text.string)


def _multiplied(calibration: Calibration, multiplier: Multiplier) -> Calibration:
    def scaled(level: float) -> float:
        formula = calibration.formula
        return float(formula.level(formula.value(level) * multiplier.factor + multiplier.offset))

    ticks = tuple((pixel, scaled(level)) for pixel, level in calibration.ticks)
    return replace(calibration, levels=tuple(map(scaled, calibration.levels)), ticks=ticks)
