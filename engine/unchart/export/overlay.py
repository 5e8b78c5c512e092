"""What was read, drawn over a faded copy of the picture."""

import colorsys
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageColor, ImageDraw, ImageFont

from unchart.export.axes import pixels_between
from unchart.schema.result import Axis, Bbox, Chart, Coordinate, Point, Series

Colour = tuple[int, int, int]
Spot = tuple[float, float]

FADE = 0.6
INK: Colour = (20, 20, 20)
FRAME: Colour = (0, 90, 255)
ALERT: Colour = (220, 0, 0)
MAX_DOTS = 150  # more dots than this on one line would hide the line
MAX_NOTES = 30  # lines of text a chart


@dataclass(frozen=True)
class _Pen:
    draw: ImageDraw.ImageDraw
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont
    width: int

    def line(self, spots: Sequence[Spot], colour: Colour) -> None:
        # A result counts from the picture's corner, and Pillow from the centre of the first pixel.
        self.draw.line([(round(x - 0.5), round(y - 0.5)) for x, y in spots], fill=colour, width=self.width)

    def box(self, bbox: Bbox, colour: Colour) -> None:
        left, top, right, bottom = bbox
        self.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], colour)

    def dot(self, spot: Spot, colour: Colour, hollow: bool) -> None:
        centre = (round(spot[0] - 0.5), round(spot[1] - 0.5))
        self.draw.circle(centre, 3 * self.width, fill="white" if hollow else colour, outline=colour if hollow else INK)

    def write(self, spot: Spot, text: str, colour: Colour, anchor: str = "la") -> None:
        self.draw.text(spot, _one_line(text), colour, self.font, anchor, stroke_width=self.width, stroke_fill="white")


def draw_overlay(image: Image.Image, charts: Sequence[Chart]) -> Image.Image:
    """The picture at its own size, with plot areas, ticks, series and warnings drawn on it.

    Hollow dots are interpolated points. Pixels keep their places, so the overlay lines up with the picture.
    """
    canvas = image.convert("RGB").point(lambda level: level + (255 - level) * FADE)
    unit = max(1.0, max(image.size) / 900)
    pen = _Pen(ImageDraw.Draw(canvas), ImageFont.load_default(round(11 * unit)), round(unit))
    for chart in charts:
        _draw_chart(pen, chart)
    for chart in charts:
        _draw_notes(pen, chart, line_height=13 * unit, picture_width=image.width)
    return canvas


def _draw_chart(pen: _Pen, chart: Chart) -> None:
    pen.box(chart.bbox, FRAME)
    left, top, right, bottom = chart.bbox
    upright = chart.orientation == "vertical"
    _draw_ticks(pen, chart.axes.x, upright, *((bottom, -1) if upright else (left, 1)))
    _draw_ticks(pen, chart.axes.y, not upright, *((left, 1) if upright else (bottom, -1)))
    if chart.axes.y2:
        _draw_ticks(pen, chart.axes.y2, not upright, *((right, -1) if upright else (top, 1)))
    for index, series in enumerate(chart.series):
        _draw_series(pen, chart, series, _visible(series, index))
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


def _draw_series(pen: _Pen, chart: Chart, series: Series, colour: Colour) -> None:
    curve = series.kind in ("line", "area")
    if curve:
        for before, point in zip(series.points, series.points[1:], strict=False):
            if not point.gap:
                pen.line([before.pixel, point.pixel], colour)
    for point in series.points:
        _draw_spread(pen, chart, series, point, colour)
        if not curve or len(series.points) <= MAX_DOTS:
            pen.dot(point.pixel, colour, hollow=point.source == "interpolated")
        if series.kind in ("bar", "pie", "box"):
            text = f"{_short(point.x)}: {_short(point.y)}" if series.kind == "pie" else _short(point.y)
            pen.write((point.pixel[0] + 5 * pen.width, point.pixel[1]), text, colour, "lt")


def _draw_spread(pen: _Pen, chart: Chart, series: Series, point: Point, colour: Colour) -> None:
    """Error bars, quartiles and whiskers, as capped strokes from the point."""
    axis = chart.axis_of(series)
    (column, row), cap = point.pixel, 3 * pen.width
    for value in (point.low, point.high, point.min, point.max):
        shift = None if value is None else pixels_between(axis, point.y, value)
        if shift is None:
            continue
        if chart.orientation == "vertical":
            end = row + shift
            pen.line([point.pixel, (column, end), (column - cap, end), (column + cap, end)], colour)
        else:
            end = column + shift
            pen.line([point.pixel, (end, row), (end, row - cap), (end, row + cap)], colour)


def _draw_notes(pen: _Pen, chart: Chart, line_height: float, picture_width: int) -> None:
    left, top = max(chart.bbox[0], 0) + 4 * line_height, max(chart.bbox[1], 0) + 2
    letters = max(20, int((min(chart.bbox[2], picture_width) - left) / (0.42 * line_height)))
    stacked = " stacked" if chart.stacked else ""
    notes = [(f"{chart.kind}{stacked}, {chart.trend.label or 'no trend'}, confidence {chart.confidence:.2f}", INK)]
    for index, series in enumerate(chart.series):
        traits = [series.kind, series.dash, series.marker, series.fill, series.role, series.axis]
        shown = " ".join(trait for trait in traits if trait and trait not in ("solid", "data", "y"))
        name = series.name or "(no name)"
        notes.append(
            (f"{index} {name}: {shown}, {len(series.points)} pts, {series.confidence:.2f}", _visible(series, index))
        )
    notes += [(f"! {warning.code}: {warning.message}", ALERT) for warning in chart.warnings]
    for number, (text, colour) in enumerate(notes[:MAX_NOTES]):
        pen.write((left, top + number * line_height), textwrap.shorten(text, letters, placeholder="..."), colour)


def _visible(series: Series, index: int) -> Colour:
    """The series' hue, dark and saturated enough to show on the faded picture. Greys get a hue of their own."""
    hue, saturation, value = colorsys.rgb_to_hsv(
        *(level / 255 for level in ImageColor.getrgb(series.color or "black")[:3])
    )
    if saturation < 0.15 or value < 0.2:
        hue = (0.85 + 0.382 * index) % 1
    red, green, blue = (round(255 * level) for level in colorsys.hsv_to_rgb(hue, 1, 0.7))
    return red, green, blue


def _short(value: Coordinate) -> str:
    if value is None:
        return "?"
    return value[:16] if isinstance(value, str) else f"{value:.6g}"


def _one_line(text: str) -> str:
    """Without accents, which Pillow's own font lacks."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return " ".join("".join(letters).split())
