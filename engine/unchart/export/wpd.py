"""A WebPlotDigitizer project: the picture, calibrated axes and one dataset a series, ready to correct by hand."""

import io
import json
import re
import tarfile
from collections.abc import Mapping
from typing import Any

from PIL import Image, ImageColor

from unchart.export.axes import end_ticks
from unchart.schema.result import Axis, Chart, Coordinate, Series

_Json = dict[str, Any]
_Reference = tuple[float, str]  # a pixel and its value

_FOLDER = "unchart"


def project(picture: Image.Image, charts: Mapping[int, Chart]) -> bytes:
    """The project's tar file. `charts` is keyed by each chart's index in its result."""
    axes: dict[str, _Json] = {}
    datasets = []
    for number, chart in charts.items():
        for index, series in enumerate(chart.series):
            entry = _axes(chart, series)
            name = f"chart {number} {series.axis} {entry['type']}"
            axes[name] = {"name": name, **entry}
            datasets.append(_dataset(series, f"{number}.{index} {series.name or 'series'}", axes[name]))
    png = io.BytesIO()
    picture.save(png, "PNG")
    contents = {"version": [4, 2], "axesColl": list(axes.values()), "datasetColl": datasets, "measurementColl": []}
    info = {"version": [4, 0], "json": "wpd.json", "images": ["image.png"]}
    return _tar(
        {"info.json": json.dumps(info).encode(), "wpd.json": json.dumps(contents).encode(), "image.png": png.getvalue()}
    )


def _axes(chart: Chart, series: Series) -> _Json:
    if series.kind == "pie":
        return {"type": "ImageAxes"}
    left, top, right, bottom = chart.bbox
    value_axis = chart.axis_of(series)
    upright = chart.orientation == "vertical"
    across, up = (chart.axes.x, value_axis) if upright else (value_axis, chart.axes.x)
    columns, rows = _references(across, left, right), _references(up, bottom, top)
    if chart.axes.x.scale == "category":
        points = [(left, row, value) for row, value in rows] if upright else [(at, bottom, v) for at, v in columns]
        return {
            "type": "BarAxes",
            "isLog": value_axis.scale == "log",
            "isRotated": False,
            "calibrationPoints": [_calibration_point(column, row, "0", value) for column, row, value in points],
        }
    return {
        "type": "XYAxes",
        "isLogX": across.scale == "log",
        "isLogY": up.scale == "log",
        "noRotation": False,
        "calibrationPoints": [
            *(_calibration_point(column, bottom, value, rows[0][1]) for column, value in columns),
            *(_calibration_point(left, row, columns[0][1], value) for row, value in rows),
        ],
    }


def _references(axis: Axis, start: float, end: float) -> list[_Reference]:
    """An axis without two ticks runs from 0 to 1 over the plot area, as a relative axis does."""
    ticks = end_ticks(axis)
    return [(tick.pixel, _value(tick.value)) for tick in ticks] if ticks else [(start, "0"), (end, "1")]


def _value(value: Coordinate) -> str:
    """Values are text, with dates as 2020/01/01."""
    if not isinstance(value, str):
        return str(value)
    date = re.fullmatch(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?(?:T(.+))?", value)
    if date is None:
        return value
    year, month, day, time = date.groups()
    return f"{year}/{month or '01'}/{day or '01'} {time or ''}".strip()


def _calibration_point(column: float, row: float, x: str, y: str) -> _Json:
    return {"px": column, "py": row, "dx": x, "dy": y, "dz": None}


def _dataset(series: Series, name: str, axes: _Json) -> _Json:
    labelled = axes["type"] != "XYAxes"
    data: list[_Json] = [{"x": point.pixel[0], "y": point.pixel[1]} for point in series.points]
    if labelled:
        for entry, point in zip(data, series.points, strict=True):
            entry["metadata"] = {"label": "" if point.x is None else str(point.x)}
    return {
        "name": name,
        "axesName": axes["name"],
        "colorRGB": [*ImageColor.getrgb(series.color or "red")[:3], 255],
        "metadataKeys": ["label"] if labelled else [],
        "data": data,
    }


def _tar(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        folder = tarfile.TarInfo(_FOLDER)
        folder.type, folder.mode = tarfile.DIRTYPE, 0o755
        tar.addfile(folder)
        for name, data in files.items():
            member = tarfile.TarInfo(f"{_FOLDER}/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()
