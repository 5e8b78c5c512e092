"""What a kind is given to turn pixels into values, and what it gives back."""

from dataclasses import dataclass, field

from unchart.coordinates.panel import Panel
from unchart.schema.options import Options
from unchart.schema.result import AtRisk, Axes, ChartWarning, Point, ValueAxis
from unchart.schema.trend import Trend
from unchart.series.axes import Placement
from unchart.series.marks import Trace


@dataclass(frozen=True)
class Coordinates:
    panel: Panel
    placement: Placement
    options: Options


@dataclass(frozen=True)
class Valued:
    """A series with its points. Their pixels are still the figure's."""

    trace: Trace
    points: list[Point]
    axis: ValueAxis
    trend: Trend
    censored: list[float] | None = None
    at_risk: list[AtRisk] | None = None


@dataclass(frozen=True)
class Table:
    series: list[Valued]
    axes: Axes
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against it, by name
    warnings: list[ChartWarning] = field(default_factory=list)
