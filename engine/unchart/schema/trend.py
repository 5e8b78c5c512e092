"""How a series or a chart moves."""

from typing import Literal

from pydantic import BaseModel

TrendLabel = Literal["increasing", "decreasing", "neither"]


class Trend(BaseModel):
    label: TrendLabel | None
    confidence: float
    source: Literal["series", "picture"]
    shape: str | None = None
    summary: str | None = None
