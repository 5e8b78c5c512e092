"""What was read, drawn over a faded copy of the picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from unchart.export.axes import AxisMap, level, value_map, x_map
from unchart.export.fonts import font_for
from unchart.export.notes import ALERT, FRAME, INK, Colour, draw_notes, series_colour
from unchart.schema.result import WITHOUT_STRAIGHT_AXES, Axis, Bbox, Chart, Coordinate, Series

Spot = tuple[float, float]

FADE = 0.6
MAX_DOTS = 150  # more dots than this on one line would hide the line
FARTHEST = 2**16  # pixels; a corrected point may lie anywhere, and Pillow walks a line to its end
INDENT = 5  # heights of the type by which a third and a fourth axis stand further in
MAX_CELLS = 12  # in a row of a heat map, for each to have room for its value
MAX_LABEL = 19  # letters of a label on the picture, which hold a date with its time


@dataclass(frozen=True)
class _Pen:
    draw: ImageDraw.ImageDraw
    size: int  # of the type
    width: int

    def line(self, spots: Sequence[Spot], colour: Colour) -> None:
        self.draw.line([_pixel(spot) for spot in spots], fill=colour, width=self.width)

    def box(self, bbox: Bbox, colour: Colour) -> None:
        left, top, right, bottom = bbox
        self.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], colour)

    def dot(self, spot: Spot, colour: Colour, hollow: bool) -> None:
        centre = _pixel(spot)
        self.draw.circle(centre, 3 * self.width, fill="white" if hollow else colour, outline=colour if hollow else INK)

    def write(self, spot: Spot, text: str, colour: Colour, anchor: str = "la") -> None:
        font = font_for(text, self.size)
        self.draw.text(
            _pixel(spot), " ".join(text.split()), colour, font, anchor, stroke_width=self.width, stroke_fill="white"
        )


def _pixel(spot: Spot) -> tuple[int, int]:
    """A result counts from the picture's corner, and Pillow from the centre of the first pixel."""
    column, row = (round(min(max(each - 0.5, -FARTHEST), FARTHEST)) for each in spot)
    return column, row


def draw_overlay(image: Image.Image, charts: Sequence[Chart], numbers: Iterable[int] | None = None) -> Image.Image:
    """The picture with plot areas, ticks and series drawn on it, and to its right what is said of each chart.

    `numbers` are the charts' indices in their result. Hollow dots are interpolated points. The picture keeps its
    size and starts at the top left corner, so pixels keep their places.
    """
    numbered = dict(zip(numbers or range(len(charts)), charts, strict=True))
    unit = max(1.0, max(image.size) / 900)
    notes = draw_notes(numbered, round(12 * unit), image.height)
    canvas = Image.new("RGB", (image.width + notes.width, notes.height), "white")
    canvas.paste(image.convert("RGB").point(lambda shade: shade + (255 - shade) * FADE))
    pen = _Pen(ImageDraw.Draw(canvas), round(11 * unit), round(unit))
    for number, chart in numbered.items():
        _draw_chart(pen, chart)
        if len(charts) > 1:
            pen.write((chart.bbox[2] - 3 * pen.width, chart.bbox[1]), f"Chart {number}", FRAME, "ra")
    canvas.paste(notes, (image.width, 0))
    return canvas


def _draw_chart(pen: _Pen, chart: Chart) -> None:
    pen.box(chart.bbox, FRAME)
    left, top, right, bottom = chart.bbox
    straight = chart.kind not in WITHOUT_STRAIGHT_AXES
    maps = {name: value_map(chart, axis) if straight else None for name, axis in chart.axes if axis and name != "x"}
    values_run_up = chart.orientation == "vertical"
    if value_axis := maps["y"]:
        values_run_up = value_axis.direction == 1  # not so in a picture that was turned
    for name, axis in chart.axes:
        horizontal = values_run_up == (name == "x")
        near, far = ((bottom, -1), (top, 1)) if horizontal else ((left, 1), (right, -1))
        if axis and (straight or (name, chart.kind) == ("x", "heatmap")):
            edge, inward = far if name in ("y2", "y4") else near
            _draw_ticks(pen, axis, horizontal, edge + inward * INDENT * pen.size * (name in ("y3", "y4")), inward)
    for index, series in enumerate(chart.series):
        _draw_series(pen, chart, series, maps.get(series.axis, maps["y"]), series_colour(series, index))
        if straight and (along := x_map(chart)):
            _draw_along(pen, chart.axes.x, along, series, series_colour(series, index))
    for warning in chart.warnings:
        if warning.bbox:
            pen.box(warning.bbox, ALERT)


def _draw_ticks(pen: _Pen, axis: Axis, horizontal: bool, edge: float, inward: int) -> None:
    """Values go inside the plot area, next to the printed labels that they should equal."""
    inner = edge + inward * 4 * pen.width
    for tick in axis.ticks:
        ends = [(tick.pixel, edge), (tick.pixel, inner)] if horizontal else [(edge, tick.pixel), (inner, tick.pixel)]
        anchor = ("mt" if inward > 0 else "mb") if horizontal else ("lm" if inward > 0 else "rm")
        pen.line(ends, FRAME)
        pen.write(ends[1], _short(tick.value), FRAME, anchor)


def _draw_series(pen: _Pen, chart: Chart, series: Series, axis_map: AxisMap | None, colour: Colour) -> None:
    curve = series.kind in ("line", "area")
    if curve:
        for before, point in zip(series.points, series.points[1:], strict=False):
            if not point.gap:
                pen.line([before.pixel, point.pixel], colour)
    for point in series.points:
        if axis_map:
            ends = point.low, point.high, point.min, point.max, point.open
            _draw_spread(pen, chart.axis_of(series), axis_map, point.pixel, point.y, ends, colour)
        if not curve or len(series.points) <= MAX_DOTS:
            pen.dot(point.pixel, colour, hollow=point.source == "interpolated")
        if series.kind in ("bar", "pie", "box", "violin") or (
            series.kind == "heatmap" and len(series.points) <= MAX_CELLS
        ):
            text = f"{_short(point.x)}: {_short(point.y)}" if series.kind == "pie" else _short(point.y)
            pen.write((point.pixel[0] + 5 * pen.width, point.pixel[1]), text, colour, "lt")


def _draw_along(pen: _Pen, axis: Axis, axis_map: AxisMap, series: Series, colour: Colour) -> None:
    """Error bars along x, and a stroke across a survival curve at each censor time."""
    for point in series.points:
        _draw_spread(pen, axis, axis_map, point.pixel, point.x, (point.x_low, point.x_high), colour)
    for time in series.censored or ():
        before = [point for point in series.points if isinstance(point.x, int | float) and point.x <= time]
        if before and (start := level(axis, before[-1].x)) is not None and (end := level(axis, time)) is not None:
            column, row = (before[-1].pixel + axis_map.shift(end - start)).tolist()
            pen.line([(column, row - 7 * pen.width), (column, row + 7 * pen.width)], colour)


def _draw_spread(
    pen: _Pen, axis: Axis, axis_map: AxisMap, spot: Spot, value: Coordinate, ends: Iterable[Coordinate], colour: Colour
) -> None:
    """Error bars, quartiles and whiskers, as capped strokes from a point's spot, at which the axis has `value`."""
    across, down = (3 * pen.width, 0) if axis_map.direction else (0, 3 * pen.width)
    for end in (level(axis, end) for end in ends):
        if end is not None and (start := level(axis, value)) is not None:
            column, row = (spot + axis_map.shift(end - start)).tolist()
            pen.line([spot, (column, row), (column - across, row - down), (column + across, row + down)], colour)


def _short(value: Coordinate) -> str:
    if isinstance(value, str):
        return value if len(value) <= MAX_LABEL else f"{value[: MAX_LABEL - 1]}…"
    return "?" if value is None else f"{value:.6g}"
