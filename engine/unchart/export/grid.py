"""A chart as a table: one row an x, and for each series a column of values and one for each further field it has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from unchart.export.axes import level
from unchart.export.cells import csv_text
from unchart.schema.result import Axis, Chart, Coordinate, Point, Series

FURTHER_FIELDS = [name for name in Point.model_fields if name not in ("x", "y", "pixel", "source", "position")]
PLAIN_FIELDS = ("gap", "width", "size", "summary")  # those that are not in the unit of the series' axis
X_FIELDS = ("x_low", "x_high")
CHART_COLUMNS = ("chart", "page", "figure", "panel", "title", "x_label", "x")

Record = dict[str, Coordinate]  # a row's cells by their headings


@dataclass(frozen=True)
class Row:
    x: Coordinate
    position: float | None
    place: float  # along the x axis, in any unit
    points: dict[int, Point]  # by the index of their series


@dataclass(frozen=True)
class Column:
    heading: str
    series: int
    field: str

    def cell(self, row: Row) -> Coordinate:
        return getattr(row.points.get(self.series), self.field, None)


def with_unit(name: str, unit: str | None) -> str:
    """The name followed by its unit, unless it ends with that already."""
    said = unit and name.endswith((f"({unit})", f"[{unit}]", f" {unit}"))
    return f"{name} ({unit})" if unit and not said else name


def x_heading(axis: Axis) -> str:
    return with_unit(axis.label or "x", axis.unit)


def columns_of(chart: Chart, taken: Sequence[str]) -> list[Column]:
    """The columns of the chart's series. No two have one heading, and none has one that is `taken`."""
    columns, headings = [], {*taken, "position"}
    for index, series in enumerate(chart.series):
        name, unit = series.name or f"series {index}", chart.axis_of(series).unit
        further = [field for field in FURTHER_FIELDS if any(getattr(p, field) is not None for p in series.points)]
        for field in ("y", *further):
            own = chart.axes.x.unit if field in X_FIELDS else None if field in PLAIN_FIELDS else unit
            heading = with_unit(name if field == "y" else f"{name} {field}", own)
            while heading in headings:
                heading += f" [series {index}]"
            headings.add(heading)
            columns.append(Column(heading, index, field))
    return columns


def rows_of(chart: Chart) -> list[Row]:
    """The rows in the order of the axis or, where a curve turns back, in the order of each series in turn."""
    places = _places(chart)
    direction = _direction(chart, places)
    alike = len({tuple(point.x for point in series.points) for series in chart.series}) == 1
    rows: dict[object, Row] = {}
    for index, series in enumerate(chart.series):
        for key, point, place in zip(_keys(chart, series), series.points, places[index], strict=True):
            row = Row(point.x, point.position, place * (direction or 1), {})
            rows.setdefault(key if direction or alike or chart.kind == "pie" else (key, index), row).points[index] = (
                point
            )
    return sorted(rows.values(), key=lambda row: row.place) if direction else list(rows.values())


def cells_of(rows: list[Row], columns: list[Column]) -> Iterator[Record]:
    """Each row's cells after its x, by heading. Where an x is not known, rows also give their `position`."""
    placed = any(row.x is None and row.position is not None for row in rows)
    for row in rows:
        position: Record = {"position": row.position} if placed else {}
        yield position | {column.heading: column.cell(row) for column in columns}


def table_csv(charts: Mapping[int, Chart]) -> str:
    """One rectangular table. Several charts lie under each other, and share the columns of series of one name."""
    if len(charts) != 1:
        return records_csv(list(table_records(charts)))
    [chart] = charts.values()
    first, rows = x_heading(chart.axes.x), rows_of(chart)
    cells = cells_of(rows, columns_of(chart, [first]))
    return records_csv([{first: row.x} | rest for row, rest in zip(rows, cells, strict=True)])


def table_records(charts: Mapping[int, Chart], filename: str | None = None) -> Iterator[Record]:
    """The charts' rows, each starting with the chart that it is from and, if given, the file."""
    file: Record = {} if filename is None else {"file": filename}
    for number, chart in charts.items():
        about = (number, chart.page, chart.figure, chart.panel, chart.title, x_heading(chart.axes.x))
        rows = rows_of(chart)
        for row, cells in zip(rows, cells_of(rows, columns_of(chart, [*file, *CHART_COLUMNS])), strict=True):
            yield file | dict(zip(CHART_COLUMNS, (*about, row.x), strict=True)) | cells


def records_csv(records: Sequence[Record]) -> str:
    """CSV with a column for every heading that any record has."""
    headings = list(dict.fromkeys(heading for record in records for heading in record)) or ["x"]
    return csv_text(chain([headings], ([record.get(heading) for heading in headings] for record in records)))


def _along(chart: Chart) -> int:
    return 0 if chart.orientation == "vertical" else 1


def _places(chart: Chart) -> list[list[float]]:
    """For each point of each series, its level on the x axis, else its position, else its pixel."""
    levels = [[level(chart.axes.x, point.x) for point in series.points] for series in chart.series]
    positions = [[point.position for point in series.points] for series in chart.series]
    for places in (levels, positions):
        if not any(None in each for each in places):
            return [[place or 0.0 for place in each] for each in places]
    return [[point.pixel[_along(chart)] for point in series.points] for series in chart.series]


def _direction(chart: Chart, places: list[list[float]]) -> int:
    """1 or -1 if every curve runs that way along the axis. 0 if the points must stay in their own order."""
    if chart.kind in ("pie", "radar"):
        return 0
    curves = [each for each, series in zip(places, chart.series, strict=True) if series.kind in ("line", "area")]
    return next((way for way in (1, -1) if all(each == sorted(each, reverse=way < 0) for each in curves)), 0)


def _keys(chart: Chart, series: Series) -> Iterator[object]:
    """Points share a row if they share an x. A label that repeats, or is missing, is told apart by its place."""
    ticks: dict[Coordinate, list[float]] = {}
    for tick in chart.axes.x.ticks:
        ticks.setdefault(tick.value, []).append(tick.pixel)
    seen: Counter[object] = Counter()
    for point in series.points:
        pixel = point.pixel[_along(chart)]
        nearest = min(((abs(at - pixel), at) for at in ticks.get(point.x, ())), default=(0, None))[1]
        slot = (point.x, point.position if point.x is None else nearest)
        seen[slot] += 1
        yield slot, seen[slot]
