"""What a caller may ask of an extraction."""

import codecs
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from unchart.schema.cluster import ClusterOptions
from unchart.schema.errors import InvalidOptions
from unchart.schema.limits import MAX_PAGES
from unchart.schema.result import ChartKind

MAX_SERIES = 24
MAX_SAMPLES = 10_000
MAX_REFERENCES = 100
COLLECTION_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"

Model = TypeVar("Model", bound=BaseModel)
Pixel = Annotated[float, Field(ge=-1e6, le=1e6)]
Value = float | Annotated[str, Field(max_length=40, description="An ISO 8601 date or time.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Reference(Strict):
    """A known value at a column (horizontal axis) or row (vertical axis) of the image."""

    pixel: Pixel
    value: Value


class AxisOptions(Strict):
    """`min` is the value at the left or bottom edge of the plot area, and `max` at the right or top."""

    scale: Literal["linear", "log", "reciprocal", "uneven", "time", "category"] | None = None
    min: Value | None = None
    max: Value | None = None
    references: tuple[Reference, ...] | None = Field(
        None, min_length=2, max_length=MAX_REFERENCES, description="Two, or more on an uneven axis."
    )

    @model_validator(mode="after")
    def _is_a_map(self) -> Self:
        if (self.min is None) != (self.max is None):
            raise ValueError("give both min and max")
        if self.references and self.min is not None:
            raise ValueError("give either min and max or references")
        if any(b - a < 1 for a, b in pairwise(sorted(reference.pixel for reference in self.references or ()))):
            raise ValueError("the references must be at least a pixel apart")
        ends = [r.value for r in self.references] if self.references else [self.min, self.max]
        if len(ends) > 2 and self.scale != "uneven":
            raise ValueError("only an uneven axis takes more than two references")
        if ends[0] is not None and len(set(ends)) < len(ends):
            raise ValueError("the values must differ")
        signs = {0 if isinstance(end, str) else (end > 0) - (end < 0) for end in ends if end is not None}
        if self.scale == "log" and (0 in signs or len(signs) > 1):
            raise ValueError("a log axis needs numbers that are both positive or both negative")
        if self.scale == "reciprocal" and signs - {1}:
            raise ValueError("a reciprocal axis needs positive numbers")
        if self.scale == "category" and ends[0] is not None:
            raise ValueError("a category axis takes no values")
        return self


class AxesOptions(Strict):
    x: AxisOptions | None = None
    y: AxisOptions | None = None
    y2: AxisOptions | None = None


class SampleCount(Strict):
    count: int = Field(ge=2, le=MAX_SAMPLES)


class SampleAt(Strict):
    x: list[Value] = Field(min_length=1, max_length=MAX_SAMPLES)


PageList = Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=1, max_length=MAX_PAGES)]


def page_numbers(ranges: str) -> list[int]:
    """The pages that text such as `2-5,9` names, in order and once each. Raises `ValueError`."""
    numbers: set[int] = set()
    for part in ranges.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", part)
        if not match:
            raise ValueError(f"'{part[:20]}' is not a page or a range of pages; write them as in 2-5,9")
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= MAX_PAGES:
            raise ValueError(f"'{part.strip()}' must run upwards, within pages 1 to {MAX_PAGES}")
        numbers.update(range(first, last + 1))
    return sorted(numbers)


class Options(Strict):
    kind: ChartKind | None = None
    pages: PageList | None = Field(None, description="Page numbers, as a list or as text such as `2-5,9`.")
    decimal: Literal[".", ","] | None = None
    crop: tuple[Pixel, Pixel, Pixel, Pixel] | None = Field(None, description="The plot area: left, top, right, bottom.")
    axes: AxesOptions = AxesOptions()
    series_count: int | None = Field(None, ge=1, le=MAX_SERIES)
    colors: list[Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]] | None = Field(
        None, min_length=1, max_length=MAX_SERIES
    )
    sampling: Literal["auto", "pixels"] | SampleCount | SampleAt = "auto"
    cluster: ClusterOptions = ClusterOptions()
    clean: Literal["auto", "on", "off"] = "auto"
    collection: str | None = Field(None, pattern=COLLECTION_NAME, description="Also add the picture to it.")

    @field_validator("pages", mode="before", json_schema_input_type=PageList | str | None)
    @classmethod
    def _expand_ranges(cls, pages: object) -> object:
        return page_numbers(pages) if isinstance(pages, str) else pages

    @model_validator(mode="after")
    def _crop_has_an_inside(self) -> Self:
        if self.crop and (self.crop[2] <= self.crop[0] or self.crop[3] <= self.crop[1]):
            raise ValueError("crop is [left, top, right, bottom], with right > left and bottom > top")
        return self


class ClustersOptions(Strict):
    cluster: ClusterOptions = ClusterOptions()
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark of a CSV file.")
    header: bool | None = Field(None, description="Whether a CSV file has a row of names, where that is in doubt.")


GivenOptions = Options | Mapping[str, Any] | None


def in_process(options: Options) -> Options:
    """Refuses what only a server can do, which would otherwise be ignored."""
    if options.collection:
        raise InvalidOptions("`collection` needs a server. Use one, or add the result to a unchart.similar.Collection.")
    return options


def without_bom(text: str | bytes) -> str | bytes:
    """JSON text without the byte-order mark that Windows programs put before it."""
    return text.removeprefix("\ufeff") if isinstance(text, str) else text.removeprefix(codecs.BOM_UTF8)


def parse(model: type[Model], given: Model | Mapping[str, Any] | str | bytes | None) -> Model:
    """Validate options given as a model, a mapping or JSON text. Raises `InvalidOptions`, naming each fault."""
    try:
        if isinstance(given, str | bytes):
            return model.model_validate_json(without_bom(given))
        return model.model_validate({} if given is None else given)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:5]:
            name = ".".join(map(str, fault["loc"])) or "options"
            unknown = fault["type"] == "extra_forbidden"
            faults.append(f"unknown option '{name}'" if unknown else f"{name}: {fault['msg']}")
        raise InvalidOptions(f"{'; '.join(faults)}. The options are {', '.join(model.model_fields)}.") from None
