"""One sentence about a trend, for captions, search and alt text."""

from dataclasses import dataclass

import numpy as np

from unchart.schema.trend import Place, Trend

MANY_TIMES = 2.0  # a relative rise beyond this reads better as its two values than as a percentage
CURRENCIES = ("$", "€", "£", "¥")

_MOVES = {"increasing": "rose", "decreasing": "fell"}
_WANDERS = {
    "peak": "rose, then fell",
    "trough": "fell, then rose",
    "cyclical": "rose and fell in cycles",
    "irregular": "moved up and down with no clear trend",
    "flat": "stayed about level",
}


@dataclass(frozen=True)
class Story:
    name: str | None
    unit: str | None
    start: Place
    end: Place
    first: float
    last: float
    steepest: Place


def summarise(trend: Trend, story: Story) -> str:
    subject = story.name or "The series"
    if trend.label in _MOVES:
        return f"{subject} {_move(trend, story)}."
    if trend.shape in ("peak", "trough") and trend.turning_points:
        turn = trend.turning_points[0]
        opening, closing = ("rose to a peak", "fell") if turn.kind == "peak" else ("fell to a low", "rose")
        when = "" if turn.x is None else f" {_at(turn.x)}"
        return f"{subject} {opening} of {_amount(turn.y, story.unit)}{when}, then {closing}."
    period = _period("from {} to {}", story) if trend.change is not None else ""
    return f"{subject} {_WANDERS[str(trend.shape)]}{period}."


def _move(trend: Trend, story: Story) -> str:
    verb = _MOVES[str(trend.label)]
    if trend.change is None:
        return verb
    if (trend.change > 0) != (trend.label == "increasing"):
        return f"mostly {verb}{_period('from {} to {}', story)}"
    steepest = "" if story.steepest is None else f", most steeply {_at(story.steepest)}"
    if trend.relative_change is not None and -0.99 < trend.relative_change < MANY_TIMES:
        percent = 100 * abs(trend.relative_change)
        return f"{verb} {_number(percent, 2)}%{_period('from {} to {}', story)}{steepest}"
    ends = f"from {_amount(story.first, story.unit)} to {_amount(story.last, story.unit)}"
    return f"{verb} {ends}{_period('between {} and {}', story)}{steepest}"


def _period(template: str, story: Story) -> str:
    if story.start is None or story.end is None:
        return ""
    return " " + template.format(_place(story.start), _place(story.end))


def _at(place: Place) -> str:
    return f"{'in' if isinstance(place, str) or _is_year(place) else 'at'} {_place(place)}"


def _is_year(place: Place) -> bool:
    return isinstance(place, int | float) and 1500 <= place <= 2200


def _place(place: Place) -> str:
    if isinstance(place, int | float):
        return f"{round(place, 1):g}" if _is_year(place) else _number(place, 4)
    return str(place)


def _amount(value: float, unit: str | None) -> str:
    if unit in CURRENCIES:
        return f"{'-' if value < 0 else ''}{unit}{_number(abs(value), 4)}"
    return _number(value, 4) + ("" if not unit else unit if unit == "%" else f" {unit}")


def _number(value: float, digits: int) -> str:
    """At least `digits` significant digits, and all of those before the decimal point."""
    if value != 0 and not 1e-4 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    return np.format_float_positional(value, digits, fractional=False, trim="-")
