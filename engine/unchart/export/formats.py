"""The formats by name: the one way in for HTTP and the command line."""

import io
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from PIL import Image

from unchart.export import grid, markdown, points, wpd
from unchart.export.overlay import draw_overlay
from unchart.schema.errors import NotFound
from unchart.schema.result import Chart, Result

Format = Literal["json", "csv", "table", "markdown", "overlay", "crop", "wpd"]
BatchFormat = Literal["csv", "markdown"]
Pictures = Callable[[int], Image.Image]  # from a page's number to that page of the image as sent

PICTURE_FORMATS = ("overlay", "crop", "wpd")  # those that decode the input
BATCH_HEADERS = {"csv": points.HEADER.encode(), "markdown": b""}


class FileType(NamedTuple):
    suffix: str
    media_type: str


FILE_TYPES: dict[str, FileType] = {
    "json": FileType(".json", "application/json"),
    "csv": FileType(".csv", "text/csv"),
    "table": FileType(".csv", "text/csv"),
    "markdown": FileType(".md", "text/markdown"),
    "overlay": FileType(".png", "image/png"),
    "crop": FileType(".png", "image/png"),
    "wpd": FileType(".tar", "application/x-tar"),
    "png": FileType(".png", "image/png"),
}


def export(
    result: Result,
    form: Format,
    filename: str,
    picture: Pictures,
    chart: int | None = None,
    min_confidence: float | None = None,
    page: int | None = None,
) -> bytes:
    """The charts that `chosen_charts` keeps, in the given form.

    An overlay or a project shows one page, that of the first of them, and a crop shows the first.
    """
    charts = chosen_charts(result, chart, min_confidence, page)
    match form:
        case "json":
            return result.model_copy(update={"charts": list(charts.values())}).model_dump_json().encode()
        case "csv" | "markdown":
            return BATCH_HEADERS[form] + _part(charts, form, filename)
        case "table":
            return grid.table_csv(charts).encode()
        case "crop":
            return _png(_crop(picture, charts))
    page = page or next((each.page for each in (*charts.values(), *chosen_charts(result, chart).values())), 1)
    charts = {number: each for number, each in charts.items() if each.page == page}
    if form == "wpd":
        return wpd.project(picture(page), charts)
    return _png(draw_overlay(picture(page), list(charts.values()), charts))


def export_batch(
    results: Iterable[tuple[str, Result]], form: BatchFormat, min_confidence: float | None = None
) -> Iterator[bytes]:
    """One file for many pairs of a file name and a result, in chunks. It holds one result at a time."""
    yield BATCH_HEADERS[form]
    for filename, result in results:
        yield batch_part(result, form, filename, min_confidence)


def batch_part(result: Result, form: BatchFormat, filename: str, min_confidence: float | None = None) -> bytes:
    """What one result adds to a file that starts with `BATCH_HEADERS[form]`."""
    return _part(chosen_charts(result, min_confidence=min_confidence), form, filename)


def chosen_charts(
    result: Result, chart: int | None = None, min_confidence: float | None = None, page: int | None = None
) -> dict[int, Chart]:
    """By their index: the charts, or the one at index `chart`, on `page`, that are confident enough or reviewed."""
    if chart is not None and not 0 <= chart < len(result.charts):
        raise NotFound(f"There is no chart {chart}. The result has {len(result.charts)}, numbered from 0.")
    return {
        number: each
        for number, each in enumerate(result.charts)
        if chart in (None, number)
        and page in (None, each.page)
        and (each.reviewed or each.confidence >= (min_confidence or 0))
    }


def _part(charts: dict[int, Chart], form: BatchFormat, filename: str) -> bytes:
    write = points.point_rows if form == "csv" else markdown.charts_markdown
    return write(charts, filename).encode(errors="replace")  # a file name from a disk need not be Unicode


def _crop(picture: Pictures, charts: dict[int, Chart]) -> Image.Image:
    chart = next(iter(charts.values()), None)
    if chart is None:
        raise NotFound("There is no chart to crop. If you set `min_confidence`, lower it.")
    image = picture(chart.page)
    left, top, right, bottom = chart.region or chart.bbox
    left, top = max(math.floor(left), 0), max(math.floor(top), 0)
    right, bottom = min(math.ceil(right), image.width), min(math.ceil(bottom), image.height)
    if right <= left or bottom <= top:
        raise NotFound("The chart's region lies outside its page. Correct `region`.")
    return image.crop((left, top, right, bottom))


def _png(image: Image.Image) -> bytes:
    image.save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()
