"""A result as CSV: one row a point, or one column a series."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from unchart.schema.result import Chart, Coordinate, Point, Series

HEADER = "file,page,chart,series_index,series,role,x,y,low,high,unit,source,confidence\r\n"

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?")

_RowKey = tuple[Coordinate, float | None, int]


def point_rows(charts: Mapping[int, Chart], filename: str) -> str:
    """The rows under `HEADER`. `charts` is keyed by each chart's index in its result."""
    return _csv(
        (filename, chart.page, number, index, series.name, series.role, *_cells(chart, series, point))
        for number, chart in charts.items()
        for index, series in enumerate(chart.series)
        for point in series.points
    )


def series_columns(charts: Iterable[Chart]) -> str:
    """One table a chart, with an empty line between tables."""
    return "\r\n".join(_csv(_table(chart)) for chart in charts)


def _cells(chart: Chart, series: Series, point: Point) -> tuple[Coordinate, ...]:
    axis = chart.axis_of(series)
    return point.x, point.y, point.low, point.high, axis.unit, point.source, series.confidence


def _table(chart: Chart) -> Iterator[Sequence[Coordinate]]:
    names = [series.name or f"series {index}" for index, series in enumerate(chart.series)]
    yield [chart.axes.x.label or "x", *names]
    rows: dict[_RowKey, list[Coordinate]] = {}
    places: dict[_RowKey, float] = {}
    along = 0 if chart.orientation == "vertical" else 1
    for column, series in enumerate(chart.series, start=1):
        for key, point in _keyed(chart, series, along):
            rows.setdefault(key, [point.x, *[None] * len(names)])[column] = point.y
            places.setdefault(key, point.pixel[along])
    in_axis_order = chart.kind != "pie" and all(_keeps_no_path(series, along) for series in chart.series)
    yield from (rows[key] for key in (sorted(rows, key=places.__getitem__) if in_axis_order else rows))


def _keyed(chart: Chart, series: Series, along: int) -> Iterator[tuple[_RowKey, Point]]:
    """Points share a row if they share an x. A label that repeats, or is missing, is told apart by its tick."""
    ticks: dict[Coordinate, list[float]] = {}
    for tick in chart.axes.x.ticks:
        ticks.setdefault(tick.value, []).append(tick.pixel)
    seen: Counter[tuple[Coordinate, float | None]] = Counter()
    for point in series.points:
        nearest = min(((abs(pixel - point.pixel[along]), pixel) for pixel in ticks.get(point.x, ())), default=None)
        slot = (point.x, nearest[1] if nearest else None)
        seen[slot] += 1
        yield (*slot, seen[slot]), point


def _keeps_no_path(series: Series, along: int) -> bool:
    """False for a curve that turns back, whose points must stay in path order."""
    places = [point.pixel[along] for point in series.points]
    return series.kind != "line" or places == sorted(places)


def _csv(rows: Iterable[Sequence[Coordinate]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: Coordinate) -> Coordinate:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
