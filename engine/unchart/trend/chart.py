"""One trend for a whole chart, from its series and from its picture."""

from collections.abc import Sequence

from unchart.schema.trend import Trend, TrendLabel

MAJORITY = 0.5  # the lead of one direction over the other, as a share of all series, beyond which it is the chart's
TRUSTED = 0.9  # confidence of both the reading and its label from which the picture has nothing to add
FAILED = 0.3  # confidence of a reading up to which "no order" more likely means that the x axis was not understood
BLIND = 0.3  # how far the label of a reading with no confidence still counts: a wrong scale leaves the direction
LABELS: tuple[TrendLabel, ...] = ("increasing", "decreasing", "neither")

_VERBS = {"increasing": "rose", "decreasing": "fell", "neither": "showed no clear trend"}


def unordered() -> Trend:
    """The trend of categories with no order."""
    return Trend(label=None, confidence=1.0, source="series", summary="The categories have no order, so no trend.")


def of_chart(trends: Sequence[Trend], weights: Sequence[float] | None = None) -> Trend:
    """The direction that most of the data series take, less those that take the other."""
    given = [1.0] * len(trends) if weights is None else weights
    votes = [(trend, max(weight, 1e-9)) for trend, weight in zip(trends, given, strict=True) if trend.label]
    if len(votes) < 2:
        return votes[0][0] if votes else unordered()
    total = sum(weight for _, weight in votes)
    share = {label: sum(weight for trend, weight in votes if trend.label == label) / total for label in LABELS}
    lead = share["increasing"] - share["decreasing"]
    label: TrendLabel = "neither" if abs(lead) <= MAJORITY + 1e-9 else "increasing" if lead > 0 else "decreasing"
    support = sum(weight * _chance(trend, label) for trend, weight in votes) / total
    shapes = {trend.shape for trend, _ in votes}
    return Trend(
        label=label,
        confidence=round(max(support, 0.5), 3),
        source="series",
        shape=shapes.pop() if len(shapes) == 1 else "mixed",
        summary=_tally([trend for trend, _ in votes]),
    )


def needs_picture(series: Trend, chart_confidence: float) -> bool:
    """Whether the picture could change the answer."""
    if series.label is None:
        return chart_confidence <= FAILED
    return chart_confidence < TRUSTED


def combine(series: Trend, chart_confidence: float, picture: Trend | None) -> Trend:
    """Weigh the series' trend, discounted by the doubt in the reading, against the picture's.

    The trend of a trusted reading is its own: it knows which way the axes run, and the picture does not.
    """
    if picture is None or not needs_picture(series, chart_confidence):
        return series
    if series.label is None:
        return picture.model_copy(update={"confidence": round(picture.confidence * (1 - chart_confidence), 3)})
    trust = BLIND + (1 - BLIND) * chart_confidence
    odds = {
        label: (trust * _chance(series, label) + (1 - trust) / len(LABELS)) * _chance(picture, label)
        for label in LABELS
    }
    best = max(odds, key=lambda label: odds[label])
    winner = picture if best == picture.label != series.label else series
    confidence = odds[winner.label or best] / sum(odds.values())
    return winner.model_copy(update={"confidence": round(min(confidence, 0.99), 3)})


def _chance(trend: Trend, label: TrendLabel) -> float:
    return trend.confidence if trend.label == label else (1 - trend.confidence) / (len(LABELS) - 1)


def _tally(trends: list[Trend]) -> str:
    counts = {label: sum(trend.label == label for trend in trends) for label in LABELS}
    parts = [f"{count} {_VERBS[label]}" for label, count in counts.items() if count]
    if len(parts) == 1:
        return f"{'Both' if len(trends) == 2 else f'All {len(trends)}'} series {_VERBS[str(trends[0].label)]}."
    return f"Of {len(trends)} series, {', '.join(parts[:-1])} and {parts[-1]}."
