"""A WebPlotDigitizer project: the picture, calibrated axes and one dataset a series, ready to correct by hand."""

import io
import json
import math
import sys
import tarfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from unchart.arrays import Floats
from unchart.export.axes import AxisMap, level, value_map, x_map
from unchart.export.grid import FURTHER_FIELDS
from unchart.export.notes import ALERT, own_colour
from unchart.notation.dates import from_days
from unchart.schema.result import WITHOUT_STRAIGHT_AXES, Axis, Chart, Series

_Json = dict[str, Any]

_FOLDER = "unchart"
_IMAGE_AXES = {"type": "ImageAxes"}
MIN_SINE = 0.3  # of the angle between two axes that can both be right


def project(picture: Image.Image, charts: Mapping[int, Chart]) -> bytes:
    """The project's tar file. `charts` is keyed by each chart's index in its result."""
    axes: dict[str, _Json] = {}
    datasets = []
    for number, chart in charts.items():
        for index, series in enumerate(chart.series):
            name = f"chart {number} {series.axis}"
            if name not in axes:
                axes[name] = {"name": name, **_axes(chart, chart.axis_of(series))}
            datasets.append(_dataset(series, f"{number}.{index} {series.name or 'series'}", name))
    png = io.BytesIO()
    picture.save(png, "PNG")
    contents = {"version": [4, 2], "axesColl": list(axes.values()), "datasetColl": datasets, "measurementColl": []}
    info = {"version": [4, 0], "json": "wpd.json", "images": ["image.png"]}
    return _tar(
        {"info.json": json.dumps(info).encode(), "wpd.json": json.dumps(contents).encode(), "image.png": png.getvalue()}
    )


def _axes(chart: Chart, axis: Axis) -> _Json:
    """The tool's calibration of one value axis, and of the x axis if that has a scale, in the image as sent."""
    values = None if chart.kind in WITHOUT_STRAIGHT_AXES or axis.scale == "uneven" else value_map(chart, axis)
    if values is None:
        return _IMAGE_AXES
    left, top, right, bottom = chart.bbox
    corners = np.array([(left, bottom), (right, bottom), (left, top), (right, top)])
    places = None if chart.axes.x.scale == "uneven" else x_map(chart)
    if places is None or _sine(places, values) < MIN_SINE:
        levels = _ends(axis, values, corners)
        ends = [corners[0] + values.shift(at - float(values.level_at(corners[0]))) for at in levels]
        return {
            "type": "BarAxes",
            "isLog": axis.scale == "log",
            "isRotated": bool(values.gradient.all()),
            "calibrationPoints": [
                _calibration_point(pixel, "0", _printed(axis, at)) for pixel, at in zip(ends, levels, strict=True)
            ],
        }
    (x1, x2), (y1, y2) = _ends(chart.axes.x, places, corners), _ends(axis, values, corners)
    gradients, offsets = np.array([places.gradient, values.gradient]), np.array([places.offset, values.offset])
    return {
        "type": "XYAxes",
        "isLogX": chart.axes.x.scale == "log",
        "isLogY": axis.scale == "log",
        "noRotation": False,
        "calibrationPoints": [
            _calibration_point(
                np.linalg.solve(gradients, (x, y) - offsets), _printed(chart.axes.x, x), _printed(axis, y)
            )
            for x, y in ((x1, y1), (x2, y1), (x1, y1), (x1, y2))
        ],
    }


def _sine(first: AxisMap, second: AxisMap) -> float:
    directions = np.array([first.gradient, second.gradient])
    return float(abs(np.linalg.det(directions / np.linalg.norm(directions, axis=1, keepdims=True))))


def _ends(axis: Axis, axis_map: AxisMap, corners: Floats) -> tuple[float, float]:
    """The levels of the outermost ticks or, without two of them, round ones near the ends of the plot area."""
    if len(ticks := {level(axis, tick.value) for tick in axis.ticks} - {None}) > 1:
        first, *_, last = sorted(at or 0.0 for at in ticks)
        return first, last
    levels = axis_map.level_at(corners)
    digits = 1 - math.floor(math.log10(np.ptp(levels) or np.abs(axis_map.gradient).max()))
    low = round(float(levels.min()), digits)
    return low, max(round(float(levels.max()), digits), low + 10**-digits)


def _printed(axis: Axis, at: float) -> str:
    """A level as the tool reads it: a number, or a date as 2020/01/31 23:59:00."""
    if any(isinstance(tick.value, str) for tick in axis.ticks):
        return f"{from_days(at):%Y/%m/%d %H:%M:%S}".removesuffix(" 00:00:00")
    negative = any(isinstance(tick.value, int | float) and tick.value < 0 for tick in axis.ticks)
    if axis.scale == "log":
        at = (-1 if negative else 1) * 10 ** min(at, sys.float_info.max_10_exp)
    return f"{at:.12g}"


def _calibration_point(pixel: Floats, x: str, y: str) -> _Json:
    return {"px": float(pixel[0]), "py": float(pixel[1]), "dx": x, "dy": y, "dz": None}


def _dataset(series: Series, name: str, axes_name: str) -> _Json:
    """Each point carries our x as `label` and our y as `value`, which the tool cannot work out for a stack or a pie."""
    data: list[_Json] = []
    for point in series.points:
        further = point.model_dump(include=set(FURTHER_FIELDS), exclude_none=True)
        metadata = {"label": "" if point.x is None else str(point.x), "value": point.y, **further}
        data.append({"x": point.pixel[0], "y": point.pixel[1], "metadata": metadata})
    return {
        "name": name,
        "axesName": axes_name,
        "colorRGB": [*own_colour(series, ALERT), 255],
        "metadataKeys": list(dict.fromkeys(key for entry in data for key in entry["metadata"])),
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
