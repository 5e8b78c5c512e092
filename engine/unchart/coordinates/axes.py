"""Find the labels along each side of a plot area, and calibrate them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from unchart.arrays import Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.corners import fit_in_margin, with_corner
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label, Side
from unchart.coordinates.ranks import find_ranks, labels_of, most_labels, with_lines_above
from unchart.coordinates.snapping import snap_labels
from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.notation.numbers import DecimalMark, parse_number

SAME_TYPE = 1.5  # times; a line of a title is no higher than this against the first


def read_side(
    rulings: Sequence[Ruling], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> tuple[Side, set[Text]]:
    """One side's labels, calibration and title, and the texts that they use."""
    best: tuple[float, list[Label], Calibration | None] = (0.0, [], None)
    for rank in find_ranks(margin, texts):
        if 2 * most_labels(rank) < best[0]:  # each label is worth a tick and its role, at most
            continue
        labels, calibration = _calibrate(rank, margin, texts, decimal, scale)
        role = Role.Y_TICK if margin.along else Role.X_TICK
        merit = sum(max(line.roles[role] for line in label.lines) for label in labels)
        odd = calibration is not None and not _is_regular(calibration)
        if odd and merit < 0.4 * len(labels):
            continue  # printed values fit a scale too, since they stand at their marks
        if not calibration:  # numbers that fit no scale are more likely printed values than categories
            numbers = sum(bool(parse_number(label.string.replace(" ", ""))) for label in labels)
            merit *= 1 - (numbers - min(0.4 * numbers, 4)) / max(len(labels), 1)
        merit += len(calibration.ticks) * (1 if len(calibration.ticks) > 2 else 0.2) if calibration else 0
        merit /= 1 + odd + 0.15 * max(0.0, min(margin.depth(text.box)[0] for text in rank)) / margin.text_height
        if merit > max(best[0], 0.3):
            best = merit, labels, calibration
    _, labels, calibration = best
    used = {line for label in labels for line in label.lines}
    if calibration:
        printed = Box.around(line.box for line in used).span(1 - margin.along)
        own = [ruling for ruling in rulings if margin.is_ruled_by(ruling, printed)]
        widths = [] if margin.along else [line.box.width for line in used]
        calibration = snap_labels(calibration, own, widths, margin.text_height)
        calibration, used = with_corner(calibration, margin, texts, labels)
        if margin.edge == "bottom" and calibration.scale != "time":
            labels = with_lines_above(labels, margin, texts)
            used |= {line for label in labels for line in label.lines}
    title = _title(margin, [text for text in texts if text not in used], used)
    sample = max(title or used, key=lambda text: (text.length, text.centre), default=None)
    return Side(tuple(labels), calibration, join(title) or None, sample.colour if sample else None), used | set(title)


def is_doubtful(side: Side, plot: Box) -> bool:
    """Whether a side's labels may be printed values, which fit a scale too if they are few or stand at their marks."""
    calibration = side.calibration
    if calibration is None or calibration.scale == "time" or not side.labels:
        return False
    if all(plot.holds(label.lines[0].centre) for label in side.labels):
        return True
    levels = np.array([level for _, level in calibration.ticks])
    steps = np.abs(np.diff(levels))
    even = len(steps) > 1 and np.ptp(steps) < 0.01 * steps.max()
    decades = calibration.scale == "log" and (levels == np.rint(levels)).sum() > 1
    return not (even or decades) and len(levels) < 5 and bool(levels.all())


def _is_regular(calibration: Calibration) -> bool:
    steps = np.abs(np.diff([level for _, level in calibration.ticks]))
    return bool(calibration.scale != "linear" or (np.abs(steps / steps.min().clip(1e-300) - 1) < 0.01).mean() > 0.7)


def _calibrate(
    rank: list[Text], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> tuple[list[Label], Calibration | None]:
    """Try the rank's lines as they are, and as the first lines of wrapped labels."""
    role = Role.Y_TICK if margin.along else Role.X_TICK
    wrapped, single = labels_of(rank, margin, texts)
    best: tuple[list[Label], Calibration, Mask] | None = None
    for variant in dict.fromkeys(map(tuple, (wrapped, single))):
        fit = None if scale == "category" else fit_in_margin(variant, margin, texts, decimal, scale)
        if fit and (best is None or fit[1].sum() > best[2].sum()):
            best = list(variant), *fit
    if margin.edge == "right" and any(label.string.startswith("-") for label in single):
        plain = [replace(label, string=label.string.lstrip("- ")) for label in single]  # ticks read as minus signs
        fit = None if scale == "category" else fit_in_margin(plain, margin, texts, decimal, scale)
        if fit and fit[0].levels[0] > fit[0].levels[-1] and (best is None or _yields_to(best[1:], fit[1])):
            best = plain, *fit
    if best is None:
        ticks = [label for label in wrapped if max(line.roles[role] for line in label.lines) > 0.15]
        among = [label for label in wrapped if ticks and ticks[0].pixel < label.pixel < ticks[-1].pixel]
        return [
            label for label in wrapped if label in ticks or (label in among and not parse_number(label.string))
        ], None
    labels, calibration, fitting = best
    kept = [
        label
        for label, fits in zip(labels, fitting, strict=True)
        if fits or (label.lines[0].role == role and not _is_aside(label, calibration, margin))
    ]
    return kept, replace(calibration, misfit=1 - float(fitting.sum()) / len(kept))


def _is_aside(label: Label, calibration: Calibration, margin: Margin) -> bool:
    """Whether a text in line with a scale's labels is a unit or a letter above them, or a neighbour's label."""
    first, last = margin.plot.grown(0.5 * margin.text_height).span(margin.along)
    above = margin.along and label.pixel < calibration.pixels[0] and not any(map(str.isdigit, label.string))
    return bool(above) or not min(first, calibration.pixels[0]) < label.pixel < max(last, calibration.pixels[-1])


def _yields_to(signed: tuple[Calibration, Mask], fitting: Mask) -> bool:
    """Whether labels with minus signs fit no better than without, and fall upwards or do not all fit."""
    calibration, own = signed
    return bool(fitting.sum() >= own.sum() and (calibration.levels[0] < calibration.levels[-1] or not own.all()))


def _title(margin: Margin, texts: Sequence[Text], labels: set[Text]) -> list[Text]:
    outermost = max((margin.depth(text.box)[1] for text in labels), default=0.0)

    def is_centred(text: Text) -> bool:
        off = abs(text.centre[margin.along] - margin.plot.centre[margin.along])
        next_to_labels = margin.depth(text.box)[0] < outermost + 2 * margin.text_height
        return bool(margin.along) or (margin.edge == "bottom" and off < margin.text_height and next_to_labels)

    titles = [
        text
        for text in texts
        if (text.role == Role.AXIS_TITLE or (is_centred(text) and text.role != Role.VALUE))
        and is_level(text) != bool(margin.along)
        and margin.beside(text.centre[margin.along])
        and 0 < margin.depth(text.box)[0] < outermost + 6 * margin.text_height
    ]
    block = min(wrap(titles), key=lambda block: margin.depth(block[0].box)[0], default=[])
    return list(takewhile(lambda line: line.height < SAME_TYPE * block[0].height, block))
