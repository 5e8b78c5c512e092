"""Corrected charts as a caller sends them: those of a result, less what can be worked out."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from unchart.schema.result import Chart, Coordinate, Point, Series

MAX_CHARTS = 5000

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)


class GivenPoint(Point):
    """A value that is left out is read at `pixel`, and a `pixel` that is left out follows from the values."""

    model_config = _STRICT

    x: Coordinate = None
    y: float | None = None  # type: ignore[assignment]
    pixel: tuple[float, float] | None = None  # type: ignore[assignment]


class GivenSeries(Series):
    model_config = _STRICT

    name: str | None = None
    points: list[GivenPoint]  # type: ignore[assignment]
    trend: Any = Field(None, description="Accepted, and worked out again.")
    confidence: float = Field(0, ge=0, le=1)


class GivenChart(Chart):
    model_config = _STRICT

    series: list[GivenSeries]  # type: ignore[assignment]
    trend: Any = Field(None, description="Accepted, and worked out again.")
    confidence: float = Field(0, ge=0, le=1)


class Corrections(BaseModel):
    model_config = _STRICT

    charts: list[GivenChart] = Field(max_length=MAX_CHARTS, fail_fast=True)
