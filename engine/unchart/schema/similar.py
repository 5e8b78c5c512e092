"""Options and results of finding similar series, outlines and pictures."""

import math
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from unchart.schema.errors import InvalidInput, TooLarge
from unchart.schema.options import Strict
from unchart.schema.result import only_when_set

MAX_LENGTH = 4096  # values in a series: a warping path takes the square of this in memory
MAX_MATCHES = 1000
MAX_DETAILED = 100
MAX_LEAVES = 2000  # a tree takes the square of this in distances

By = Literal["series", "outline", "look"]
Scan = Literal["radial", "linear"]
Text = Annotated[str, Field(max_length=1200)]
ItemId = Annotated[Text, Field(min_length=1)] | int
Label = Text | int | float | None
Values = Annotated[list[float], Field(fail_fast=True, description=f"2 to {MAX_LENGTH} numbers, not all equal.")]


def check_series(what: str, length: int, low: float, high: float) -> None:
    """`what` names the series in the error, and `low` and `high` are its extremes."""
    if length < 2:
        raise InvalidInput(f"{what} is {'a single value' if length else 'empty'}. Send at least two values.")
    if length > MAX_LENGTH:
        raise TooLarge(f"{what} has {length} values, and the limit is {MAX_LENGTH}. Thin it or split it.")
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InvalidInput(f"{what} has a value that is not finite. Fill in or drop NaN and infinite values.")
    if low == high:
        raise InvalidInput(f"{what} is constant, so it has no shape to compare. Send values that vary.")


def series_called(item_id: ItemId) -> str:
    return f"The series {str(item_id)[:60]!r}"


class SeriesItem(Strict):
    id: ItemId = Field(description="Adding an id again replaces its item.")
    values: Values
    label: Label = None


class ItemOptions(Strict):
    """How an image is added."""

    id: ItemId | None = Field(None, description="By default the file's name and the start of its SHA-256.")
    label: Label = Field(None, description="By default the file's name.")
    by: list[By] = Field(["series", "outline", "look"], min_length=1, description="The searches that can find it.")


class Measure(Strict):
    """How two series are compared."""

    metric: Literal["dtw", "euclidean", "lcss"] = "dtw"
    window: float = Field(0.1, ge=0, le=1, description="The Sakoe-Chiba band's radius, as a share of the length.")
    band: Literal["sakoe_chiba", "itakura", "free"] = "sakoe_chiba"
    epsilon: float = Field(0.25, ge=1e-6, le=10, description="For LCSS: values this many deviations apart are equal.")

    @model_validator(mode="after")
    def _itakura_is_for_dtw(self) -> Self:
        if self.band == "itakura" and self.metric != "dtw":
            raise ValueError("the itakura band needs the metric dtw")
        return self


class SearchOptions(Measure):
    k: int = Field(10, ge=1, le=MAX_MATCHES)
    details: bool = Field(False, description="Give each match's values and warping path, or its thumbnail.")

    @model_validator(mode="after")
    def _few_in_detail(self) -> Self:
        if self.details and self.k > MAX_DETAILED:
            raise ValueError(f"with details, k is at most {MAX_DETAILED}")
        return self


class OutlineOptions(Strict):
    scan: Scan = "radial"


class ImageSearchOptions(SearchOptions, OutlineOptions):
    by: By = "series"
    chart: int | None = Field(None, ge=0, description="By series: the chart's index. By default the first with one.")
    series: int | None = Field(None, ge=0, description="By series: its index in the chart.")


class Member(BaseModel):
    """An item, and for a picture the part of it that is meant."""

    id: str | int
    label: str | int | float | None = None
    page: int | None = only_when_set()
    chart: int | None = only_when_set()
    series: int | None = only_when_set()
    name: str | None = only_when_set()


class Match(Member):
    distance: float
    values: list[float] | None = only_when_set()  # as they were compared: normalised, and as long as the query
    path: list[tuple[int, int]] | None = only_when_set()  # pairs of a place in the query and a place in `values`
    thumbnail: str | None = only_when_set()  # a data URL


class Matches(BaseModel):
    matches: list[Match]
    query: list[float] | None = Field(default=None, description="With `details`: the query as it was compared.")
    version: int = Field(description="Of the collection that was searched.")


class Added(BaseModel):
    added: int
    series: int
    version: int
    id: str | int | None = Field(default=None, description="The id that an image was given.")


class ItemPage(BaseModel):
    items: list[Member]
    next_cursor: str | None


class Merge(BaseModel):
    """Nodes are numbered as in SciPy: first the leaves, then the merges."""

    left: int
    right: int
    distance: float
    size: int


class Dendrogram(BaseModel):
    leaves: list[Member]
    merges: list[Merge]
    order: list[int] = Field(description="The leaves, in an order in which no branches cross.")
    version: int


class Outline(BaseModel):
    scan: Scan
    values: list[float] = Field(description="Radial: the distance from the centre, over its mean. Linear: the ink.")
    profiles: dict[str, list[float]] = Field(description="Everything that is compared, `values` first.")


class CollectionInfo(BaseModel):
    name: str
    items: int
    version: int = Field(description="Goes up by one with each addition or removal.")
    bytes: int
    created_at: datetime
    updated_at: datetime
