"""The JSON bodies and options of the job kinds. The gateway shares these, so nothing here loads the engine."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, RootModel, ValidationError, model_validator

from unchart.schema.errors import InvalidInput, InvalidOptions
from unchart.schema.options import ClustersOptions, Options, without_bom
from unchart.schema.similar import (
    ImageSearchOptions,
    Measure,
    SearchOptions,
    SeriesItem,
    Values,
    check_series,
    series_called,
)

MAX_ADDED = 100_000  # items a request

Body = TypeVar("Body", bound=BaseModel)
Places = Annotated[list[int | float | str], Field(fail_fast=True)]


class JsonBody(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    metadata: Any = None
    webhook: str | None = None


class TrendBody(JsonBody):
    values: list[float | None] = Field(min_length=1, fail_fast=True, description="`null` is a gap.")
    x: Places | None = Field(None, description="Numbers, ISO dates or labels.")
    options: Options | None = None

    @model_validator(mode="after")
    def _one_x_a_value(self) -> Self:
        if self.x is not None and len(self.x) != len(self.values):
            raise ValueError("give one x for each value")
        return self


class ClustersBody(JsonBody):
    vectors: list[Annotated[list[float], Field(fail_fast=True)]] = Field(min_length=1, fail_fast=True)
    options: ClustersOptions | None = None


class ItemsBody(RootModel[list[SeriesItem]]):
    root: list[SeriesItem] = Field(min_length=1, max_length=MAX_ADDED, fail_fast=True)

    @model_validator(mode="after")
    def _each_has_a_shape(self) -> Self:
        for item in self.root:
            _check_values(series_called(item.id), item.values)
        return self


class SearchBody(JsonBody, SearchOptions):
    values: Values
    options: ImageSearchOptions | None = None

    @model_validator(mode="after")
    def _is_a_series(self) -> Self:
        _check_values("The query", self.values)
        if self.options and self.options.by != "series":
            raise ValueError(f"a search by {self.options.by} takes an image")
        return self


class TreeBody(JsonBody, Measure):
    options: Measure | None = None


def _check_values(what: str, values: list[float]) -> None:
    check_series(what, len(values), min(values, default=0), max(values, default=0))


def parse_body(model: type[Body], data: bytes) -> Body:
    try:
        return model.model_validate_json(without_bom(data), strict=True)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        where = ".".join(map(str, fault["loc"]))[:80] or "the body"
        is_option = fault["loc"] and fault["loc"][0] in SearchOptions.model_fields and issubclass(model, Measure)
        refusal = InvalidOptions if is_option else InvalidInput
        raise refusal(f"{where}: {fault['msg']}. /docs gives the form of this route's body.") from None
