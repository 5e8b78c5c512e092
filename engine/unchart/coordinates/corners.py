"""What is printed once at the end of an axis and holds for all its labels: a multiplier, an offset or a date."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unchart.arrays import Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import fit_axis
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.notation.numbers import DecimalMark, parse_number


def fit_in_margin(
    labels: Sequence[Label], margin: Margin, texts: Sequence[Text], decimal: DecimalMark | None, scale: str | None
) -> tuple[Calibration, Mask] | None:
    """The best map for labels, in the light of the texts around them, and which labels fit it."""
    fits = [
        fit_axis(own, margin.text_height, decimal, scale) for own in (_with_year(list(labels), margin, texts), labels)
    ]
    return max(filter(None, fits), key=lambda fit: fit[1].sum(), default=None)


def _with_year(labels: list[Label], margin: Margin, texts: Sequence[Text]) -> list[Label]:
    """A year printed once under the end of an axis of months or days is that of its last label."""
    if margin.along or not labels or not re.match(r"\W*[^\W\d]{3}", labels[-1].string):
        return labels
    end = Box(margin.plot.right, margin.line, margin.plot.right, margin.line)
    for text in texts:
        year = re.fullmatch(r"(\d{4})(-[^\W\d]{3})?", text.string)
        if year and text.box.top > labels[-1].lines[-1].box.bottom and text.box.distance(end) < 5 * margin.text_height:
            return [*labels[:-1], replace(labels[-1], string=f"{labels[-1].string} {year[1]}")]
    return labels


def with_corner(
    calibration: Calibration, margin: Margin, texts: Sequence[Text], labels: Sequence[Label]
) -> tuple[Calibration, set[Text]]:
    """Multiply in a factor such as 1e6, or add a shift such as +2e3, printed at the end of the axis."""
    used = {line for label in labels for line in label.lines}
    corner = (margin.line, margin.plot.top) if margin.along else (margin.plot.right, margin.line)
    for text in texts:
        match = re.fullmatch(r"([1l]e-?\d+|[x×] ?10\^-?\d+)?([-+][\d.]+(?:e-?\d+)?)?", text.string.strip())
        if not match or text in used or calibration.scale != "linear" or not (match[1] or text.role == Role.OFFSET):
            continue
        if text.box.distance(Box(*corner, *corner)) < 3.5 * margin.text_height:
            factor, shift = (parse_number((part or "").replace("l", "1")) for part in match.groups())
            times, plus = factor.value if factor and factor.value else 1.0, shift.value if shift else 0.0
            ticks = tuple((pixel, level * times + plus) for pixel, level in calibration.ticks)
            return replace(
                calibration, levels=tuple(v * times + plus for v in calibration.levels), ticks=ticks
            ), used | {text}
    return calibration, used
