"""The formats by name: the one way in for HTTP and the command line."""

import io
from collections.abc import Callable
from typing import Literal, NamedTuple

from PIL import Image

from unchart.export import tables, wpd
from unchart.export.overlay import draw_overlay
from unchart.schema.errors import NotFound
from unchart.schema.result import Result

Format = Literal["json", "csv", "table", "overlay", "wpd"]


class FileType(NamedTuple):
    suffix: str
    media_type: str


FILE_TYPES: dict[str, FileType] = {
    "json": FileType(".json", "application/json"),
    "csv": FileType(".csv", "text/csv"),
    "table": FileType(".csv", "text/csv"),
    "overlay": FileType(".png", "image/png"),
    "wpd": FileType(".tar", "application/x-tar"),
    "png": FileType(".png", "image/png"),
}


def export(
    result: Result, form: Format, filename: str, picture: Callable[[int], Image.Image], chart: int | None = None
) -> bytes:
    """`result`, or only its chart at index `chart`, in the given form.

    `picture` gives a page of the image as sent. An overlay or project shows one page: that of the first chart.
    """
    charts = dict(enumerate(result.charts))
    if chart is not None:
        if chart not in charts:
            raise NotFound(f"There is no chart {chart}. The result has {len(charts)}, numbered from 0.")
        charts = {chart: charts[chart]}
    if form == "json":
        return result.model_copy(update={"charts": list(charts.values())}).model_dump_json().encode()
    if form == "csv":
        return (tables.HEADER + tables.point_rows(charts, filename)).encode(errors="replace")
    if form == "table":
        return tables.series_columns(charts.values()).encode()
    page = next((each.page for each in charts.values()), 1)
    charts = {number: each for number, each in charts.items() if each.page == page}
    if form == "wpd":
        return wpd.project(picture(page), charts)
    png = io.BytesIO()
    draw_overlay(picture(page), list(charts.values())).save(png, "PNG", compress_level=3)
    return png.getvalue()
