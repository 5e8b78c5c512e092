"""Find the labels along each side of a plot area, and calibrate them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.corners import fit_in_margin, with_corner
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label, Side
from unchart.coordinates.pieces import counted_out
from unchart.coordinates.snapping import snap, snap_starts
from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.notation.date_labels import is_clock
from unchart.notation.numbers import DecimalMark, parse_number

FARTHEST = 7.0  # text heights from the plot area to the nearest of its labels
LEADING = (1.25, 0.85)  # text heights between the lines of a wrapped label, below the plot and beside it


def read_side(
    rulings: Sequence[Ruling], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> tuple[Side, set[Text]]:
    """One side's labels, calibration and title, and the texts that they use."""
    best: tuple[float, list[Label], Calibration | None] = (0.0, [], None)
    for rank in _ranks(margin, texts):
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
        calibration = snap(calibration, own, margin.text_height)
        if not calibration.snapped and not margin.along:
            calibration = snap_starts(calibration, own, [line.box.width for line in used], margin.text_height)
        calibration, used = with_corner(calibration, margin, texts, labels)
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


def _ranks(margin: Margin, texts: Sequence[Text]) -> list[list[Text]]:
    """Rows or columns of possible labels."""
    role = Role.Y_TICK if margin.along else Role.X_TICK
    thickness = margin.plot.width if margin.along else margin.plot.height
    near = []
    for text in texts:
        start, end = margin.depth(text.box)
        timed = not margin.along and is_clock(text.string)
        ticklike = text.roles[Role.X_TICK] + text.roles[Role.Y_TICK] > 0.25 or timed or parse_number(text.string)
        depth = 0.5 if timed or text.roles[role] > 0.6 else 0.2 * bool(margin.along and text.role != Role.VALUE)
        inside = -depth * thickness if margin.edge in ("left", "bottom") else 0
        counted = text.roles[role] > 0.8 and bool(parse_number(text.string))  # the plot may be seen short of its ends
        outside = end > min(inside, -0.5 * margin.text_height) and margin.beside(margin.anchor(text), 0.35 * counted)
        if ticklike and outside and (start < FARTHEST * margin.text_height or text.role == role):
            near.append(text)
    ranks = []
    while near:
        spans = np.array([margin.depth(text.box) for text in near])
        probes = np.concatenate([spans.mean(axis=1), spans[:, 0] + 2, spans[:, 1] - 2])
        crossed = (spans[:, 0] <= probes[:, None]) & (probes[:, None] <= spans[:, 1])
        fullest = crossed[(crossed @ [0.3 + text.roles[role] for text in near]).argmax()]
        rank = [text for text, taken in zip(near, fullest, strict=True) if taken]
        near = [text for text, taken in zip(near, fullest, strict=True) if not taken]
        if min(margin.depth(text.box)[0] for text in rank) < FARTHEST * margin.text_height * (1 + margin.along):
            ranks.append(rank)
    return ranks[:4]


def _calibrate(
    rank: list[Text], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> tuple[list[Label], Calibration | None]:
    """Try the rank's lines as they are, and as the first lines of wrapped labels."""
    role, other = (Role.Y_TICK, Role.X_TICK) if margin.along else (Role.X_TICK, Role.Y_TICK)
    first, last = margin.plot.grown(0.4 * margin.text_height).span(margin.along)
    rank = [t for t in rank if t.roles[other] < 0.7 or (parse_number(t.string) and first < margin.anchor(t) < last)]
    rank = [part for text in rank if margin.along or not _is_wedged(text, rank) for part in _run_together(text)]
    single = _labels([[text] for text in rank], margin)
    rest = [
        text for text in texts if text not in rank and not _is_counting(text) and margin.beside(margin.anchor(text))
    ]
    rest = [text for text in rest if margin.depth(text.box)[1] > 0 and _may_run_on(text, rest, role)]
    wrapped = _labels([block for block in wrap(rank + rest, LEADING[margin.along]) if set(block) & set(rank)], margin)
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
        return [label for label in wrapped if max(line.roles[role] for line in label.lines) > 0.15], None
    labels, calibration, fitting = best
    kept = [label for label, fits in zip(labels, fitting, strict=True) if fits or label.lines[0].role == role]
    return kept, replace(calibration, misfit=1 - fitting.sum() / len(kept))


def _yields_to(signed: tuple[Calibration, Mask], fitting: Mask) -> bool:
    """Whether labels with minus signs fit no better than without, and fall upwards or do not all fit."""
    calibration, own = signed
    return bool(fitting.sum() >= own.sum() and (calibration.levels[0] < calibration.levels[-1] or not own.all()))


def _may_run_on(text: Text, others: list[Text], role: Role) -> bool:
    """Whether a text may be a further line of a label. An axis title is alone in its row."""
    in_row = sum(other.box.gap(text.box, 1) < 0 and other.role == text.role for other in others)
    if text.role == Role.AXIS_TITLE and in_row < 2:
        return False
    rival = text.roles[Role.VALUE] + text.roles[Role.AXIS_TITLE] * (role == Role.Y_TICK or in_row < 2)
    return text.roles[role] + text.roles[Role.AXIS_TITLE] * (role == Role.X_TICK and in_row > 1) > 0.2 * rival


def _is_wedged(text: Text, rank: list[Text]) -> bool:
    """The gap between two crowded labels may be read as a third."""
    touching = [other for other in rank if other.length > text.length and other.box.gap(text.box, 0) < 1]
    shared = sum(text.box.share_in(other.box.grown(1)) for other in touching)
    return is_level(text) and len({other.centre[0] < text.centre[0] for other in touching}) == 2 and shared > 0.25


def _is_counting(text: Text) -> bool:
    words = text.string.split()
    values = [number.value for word in words if (number := parse_number(word))]
    steps = np.diff(values)
    return len(values) == len(words) > 2 and steps[0] != 0 and bool(np.allclose(steps, steps[0]))


def _run_together(text: Text) -> list[Text]:
    """Crowded labels may be read as one line, such as "2010 2011 2012"."""
    return text.split([1] * len(text.string.split())) if _is_counting(text) else counted_out(text) or [text]


def _labels(blocks: list[list[Text]], margin: Margin) -> list[Label]:
    """Slanted labels end at their ticks or are centred on them, whichever spaces them more evenly."""
    ends = [float(np.mean([margin.anchor(text) for text in block])) for block in blocks]
    middles = [float(np.mean([text.centre[margin.along] for text in block])) for block in blocks]
    centred = len(blocks) > 3 and np.diff(np.sort(middles)).std() < 0.4 * np.diff(np.sort(ends)).std() - 0.5
    labels = [
        Label(join(block), at, tuple(block)) for block, at in zip(blocks, middles if centred else ends, strict=True)
    ]
    return sorted(labels, key=lambda label: label.pixel)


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
    return min(wrap(titles), key=lambda block: margin.depth(block[0].box)[0], default=[])
