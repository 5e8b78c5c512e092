"""Charts as Markdown, for people and for language models."""

import re
from collections.abc import Iterable, Iterator, Mapping

from unchart.export.grid import cells_of, columns_of, rows_of, with_unit, x_heading
from unchart.export.thinning import thinned
from unchart.schema.result import Axis, Chart, Coordinate

MAX_CURVE_ROWS = 50

_MARKUP = re.compile(r"[\\`*\[\]<>|#~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def charts_markdown(charts: Mapping[int, Chart], filename: str) -> str:
    """A section for each chart: a heading, a list of facts and a table, followed by an empty line."""
    return "".join(f"{line}\n" for number, chart in charts.items() for line in _section(chart, number, filename))


def plain(text: str) -> str:
    """The text on one line, escaped so that it shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _section(chart: Chart, number: int, filename: str) -> Iterator[str]:
    name = " ".join(filter(None, [chart.figure, chart.panel and f"({chart.panel})"]))
    rows = rows_of(chart)
    shown = thinned(chart, rows, MAX_CURVE_ROWS)
    facts = [("File", filename), *_facts(chart)]
    if len(shown) < len(rows):
        facts.append(("Rows", f"{len(shown)} of {len(rows)}, chosen to keep the shape"))
    yield from (f"## {plain(': '.join(filter(None, [name, chart.title])) or f'Chart {number}')}", "")
    yield from (f"- {label}: {plain(text)}" for label, text in facts if text)
    if shown:
        first = x_heading(chart.axes.x)
        records = list(cells_of(shown, columns_of(chart, [first])))
        yield from ("", _line([first, *records[0]]), "|---" * (1 + len(records[0])) + "|")
        yield from (_line([row.x, *record.values()]) for row, record in zip(shown, records, strict=True))
    yield ""


def _facts(chart: Chart) -> Iterator[tuple[str, str | None]]:
    yield "Page", str(chart.page)
    yield "Caption", chart.caption
    yield from ((text.role.capitalize(), text.text) for text in chart.texts if text.text not in (chart.caption or ""))
    yield "Kind", f"{chart.kind}, stacked" if chart.stacked else chart.kind
    for name, axis in chart.axes:
        if axis:
            users = [series.name for series in chart.series if series.axis == name != "y" and series.name]
            yield f"{name.upper()} axis", _about(axis, users)
    yield from (
        (series.role.capitalize(), series.name or f"series {index}")
        for index, series in enumerate(chart.series)
        if series.role != "data"
    )
    for index, series in enumerate(chart.series):
        name = series.name or f"series {index}"
        yield f"At risk, {plain(name)}", ", ".join(f"{row.count} at {_cell(row.x)}" for row in series.at_risk or ())
        yield f"Censored, {plain(name)}", ", ".join(map(_cell, series.censored or ()))
    yield "Trend", ". ".join(filter(None, [chart.trend.label, chart.trend.summary]))
    yield "Confidence", f"{chart.confidence:g}, reviewed" if chart.reviewed else f"{chart.confidence:g}"
    yield from (("Warning", warning.message) for warning in chart.warnings)


def _about(axis: Axis, users: list[str]) -> str:
    title = with_unit(axis.label, axis.unit) if axis.label else axis.unit
    scale = None if axis.scale in ("linear", "category", "time") else f"{axis.scale} scale"
    return ", ".join(filter(None, [title, scale, f"for {', '.join(users)}" if users else None]))


def _line(cells: Iterable[Coordinate]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(cell: Coordinate) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else plain(cell) if isinstance(cell, str) else f"{cell:.15g}"
