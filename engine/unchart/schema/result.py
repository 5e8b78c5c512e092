"""The extraction result."""

from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from unchart import __version__
from unchart.schema.errors import Problem
from unchart.schema.trend import Trend

SCHEMA_VERSION = 1

MarkKind = Literal[
    "line", "area", "bar", "histogram", "scatter", "pie", "box", "candlestick", "heatmap", "radar", "violin"
]
ChartKind = Literal[MarkKind, "combo", "waterfall", "polar"]
WITHOUT_STRAIGHT_AXES = ("pie", "heatmap", "radar", "polar")  # kinds in which no column or row tells a value
Scale = Literal["linear", "log", "reciprocal", "uneven", "time", "category", "relative"]
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
SeriesRole = Literal["data", "fit", "reference"]
PointSource = Literal["measured", "label", "interpolated", "edited"]
ValueAxis = Literal["y", "y2", "y3", "y4"]
Bbox = tuple[float, float, float, float]
Coordinate = int | float | str | None


def only_when_set(description: str | None = None) -> Any:
    return Field(None, description=description, exclude_if=lambda value: value is None)


class Point(BaseModel):
    x: Coordinate = Field(description="A number, a category's text, or ISO 8601 on a time axis.")
    y: float
    pixel: tuple[float, float] = Field(description="Column and row in the image as sent.")
    source: PointSource = "measured"
    low: float | None = Field(None, description="The lower end of an error bar or band, or a box's first quartile.")
    high: float | None = None
    min: float | None = only_when_set()
    max: float | None = only_when_set()
    width: float | None = only_when_set()
    gap: bool | None = only_when_set()
    open: float | None = only_when_set()
    position: float | None = only_when_set()
    measured: float | None = only_when_set()
    top: float | None = only_when_set()
    size: float | None = only_when_set()
    x_low: Coordinate = only_when_set("The lower end of an error bar along a numeric or time x axis.")
    x_high: Coordinate = only_when_set()
    summary: bool | None = only_when_set("A forest plot's diamond: a pooled effect, and no study.")


class AtRisk(BaseModel):
    x: float
    count: int


class Series(BaseModel):
    name: str | None
    kind: MarkKind
    role: SeriesRole = "data"
    axis: ValueAxis = "y"
    color: str | None = None
    dash: Dash | None = None
    marker: str | None = None
    fill: str | None = None
    points: list[Point]
    censored: list[float] | None = only_when_set("The times of a survival curve's censor marks.")
    at_risk: list[AtRisk] | None = only_when_set("A survival curve's row of the table below the plot.")
    trend: Trend
    confidence: float


class Tick(BaseModel):
    value: Coordinate
    pixel: float = Field(description="A column on a horizontal axis, a row on a vertical one.")


class Axis(BaseModel):
    scale: Scale
    label: str | None = None
    unit: str | None = None
    resolution: float | None = Field(None, description="The least a pixel is worth: decades if log, days if dates.")
    ticks: list[Tick] = []


class Axes(BaseModel):
    x: Axis
    y: Axis
    y2: Axis | None = None
    y3: Axis | None = only_when_set()
    y4: Axis | None = only_when_set()


class Caption(BaseModel):
    role: Literal["subtitle", "panel", "caption", "note"]
    text: str


class ChartWarning(BaseModel):
    code: str
    message: str
    series: int | None = None
    bbox: Bbox | None = None


class Chart(BaseModel):
    page: int = 1
    bbox: Bbox = Field(description="The plot area: left, top, right, bottom.")
    region: Bbox | None = Field(None, description="The chart with its labels, legend and title.")
    figure: str | None = Field(None, description="The figure's number as printed, such as `Figure 3`.")
    panel: str | None = Field(None, description="The panel's letter as printed.")
    caption: str | None = None
    read_from: Literal["pixels", "vector"] = "pixels"
    reviewed: bool = Field(False, description="A person has corrected or accepted the chart.")
    kind: ChartKind
    orientation: Literal["vertical", "horizontal"] = "vertical"
    stacked: bool = False
    title: str | None = None
    texts: list[Caption] = []
    axes: Axes
    series: list[Series]
    trend: Trend
    confidence: float = Field(description="The probability that all series are there and nine points in ten are right.")
    warnings: list[ChartWarning] = []
    evidence: SkipJsonSchema[dict[str, float]] = Field({}, exclude=True, repr=False)  # what the confidence rests on
    backend: SkipJsonSchema[str] = Field("cpu", exclude=True, repr=False)  # where its colours were clustered

    def axis_of(self, series: Series) -> Axis:
        """The axis that a series' values are on."""
        return getattr(self.axes, series.axis) or self.axes.y


class ImageInfo(BaseModel):
    width: int
    height: int
    sha256: str


class PageInfo(BaseModel):
    page: int
    width: int | None
    height: int | None
    dpi: float | None = None
    error: Problem | None = None


class Result(BaseModel):
    schema_version: int = SCHEMA_VERSION
    engine_version: str = __version__
    backend: str = "cpu"
    provider: str = Field("cpu", description="Where the networks ran: `cuda` if any ran on the GPU, else `cpu`.")
    image: ImageInfo
    pages: list[PageInfo] | None = only_when_set()
    charts: list[Chart]
