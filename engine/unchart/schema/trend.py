"""How a series or a chart moves."""

from typing import Any, Literal

from pydantic import BaseModel, Field

TrendLabel = Literal["increasing", "decreasing", "neither"]
Shape = Literal[
    "steady", "accelerating", "slowing", "step", "uneven", "peak", "trough", "cyclical", "irregular", "flat", "mixed"
]
Place = int | float | str | None


def _measure(description: str) -> Any:
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class TurningPoint(BaseModel):
    kind: Literal["peak", "trough"]
    x: Place
    y: float


class Segment(BaseModel):
    """The stretch between two turning points or ends."""

    label: TrendLabel
    start: Place
    end: Place
    change: float


class Trend(BaseModel):
    label: TrendLabel | None = Field(description="Null where x has no order.")
    confidence: float
    source: Literal["series", "picture"]
    shape: Shape | None = None
    summary: str | None = None
    strength: float | None = _measure("The move against the noise, from -1 to 1. It decides the label.")
    slope: float | None = _measure("The Theil-Sen slope, in y (decades on a log axis) for a unit of x or a day.")
    change: float | None = _measure("The last value less the first.")
    relative_change: float | None = _measure("The change as a share of the first value, where zero is meaningful.")
    p_value: float | None = _measure("Of a linear trend, counting only the independent swings around it.")
    volatility: float | None = _measure("The standard deviation around the robust line, as a share of the range.")
    turning_points: list[TurningPoint] | None = _measure("The main peaks and troughs.")
    segments: list[Segment] | None = _measure("The rises and falls between them.")
