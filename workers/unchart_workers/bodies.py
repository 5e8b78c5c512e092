"""The JSON bodies and options of the job kinds. The gateway shares these, so nothing here loads the engine."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from unchart.schema.cluster import ClusterOptions
from unchart.schema.errors import InvalidInput
from unchart.schema.options import Options, Strict

Body = TypeVar("Body", bound=BaseModel)
Places = Annotated[list[int | float | str], Field(fail_fast=True)]


class JsonBody(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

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


class ClustersOptions(Strict):
    cluster: ClusterOptions = ClusterOptions()
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark of a CSV file.")


class ClustersBody(JsonBody):
    vectors: list[Annotated[list[float], Field(fail_fast=True)]] = Field(min_length=1, fail_fast=True)
    options: ClustersOptions | None = None


def parse_body(model: type[Body], data: bytes) -> Body:
    try:
        return model.model_validate_json(data, strict=True)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        where = ".".join(map(str, fault["loc"]))[:80] or "the body"
        raise InvalidInput(f"{where}: {fault['msg']}. /docs gives the form of this route's body.") from None
