"""The column of text beside an overlay: each chart's kind, series and warnings."""

import colorsys
from bisect import bisect
from collections.abc import Iterator, Mapping

from PIL import Image, ImageColor, ImageDraw

from unchart.export.fonts import font_for
from unchart.schema.result import Chart, Series

Colour = tuple[int, int, int]

INK: Colour = (20, 20, 20)
FRAME: Colour = (0, 90, 255)
ALERT: Colour = (220, 0, 0)
PAPER: Colour = (246, 246, 246)
WIDTH, MARGIN, LEADING = 26, 1, 1.4  # in heights of the type
MAX_LINES = 400  # bounds the picture; more are counted in a last line
MAX_LETTERS = 400  # of one note; a longer one ends in an ellipsis


def draw_notes(charts: Mapping[int, Chart], size: int, height: int) -> Image.Image:
    """The column in type of `size` pixels. It is `height` high, or higher if its text needs that."""
    room = (WIDTH - 2 * MARGIN) * size
    notes = [note for number, chart in charts.items() for note in _notes(number, chart)] or [("No chart", INK)]
    lines = [(line, colour) for text, colour in notes[: MAX_LINES + 1] for line in _wrapped(text, size, room)]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES:] = [("More does not fit. Choose one chart.", ALERT)]
    column = Image.new("RGB", (WIDTH * size, max(height, round((len(lines) * LEADING + MARGIN) * size))), PAPER)
    draw = ImageDraw.Draw(column)
    for number, (line, colour) in enumerate(lines):
        draw.text((MARGIN * size, ((number + 0.5) * LEADING + MARGIN) * size), line, colour, font_for(line, size), "ls")
    return column


def own_colour(series: Series, default: Colour) -> Colour:
    """The colour that the series names, which after a correction may be any text."""
    try:
        red, green, blue, *_ = ImageColor.getrgb(series.color or "")
    except ValueError:
        return default
    return red, green, blue


def series_colour(series: Series, index: int) -> Colour:
    """The series' hue, dark and saturated enough to show on the faded picture. Greys get a hue of their own."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in own_colour(series, INK)))
    if saturation < 0.15 or value < 0.2:
        hue = (0.85 + 0.382 * index) % 1
    red, green, blue = (round(255 * level) for level in colorsys.hsv_to_rgb(hue, 1, 0.7))
    return red, green, blue


def _notes(number: int, chart: Chart) -> Iterator[tuple[str, Colour]]:
    yield " ".join(filter(None, [f"Chart {number}", chart.figure, chart.panel, chart.title])), FRAME
    stacked = " stacked" if chart.stacked else ""
    yield f"{chart.kind}{stacked}, {chart.trend.label or 'no trend'}, confidence {chart.confidence:.2f}", INK
    for index, series in enumerate(chart.series):
        traits = [series.kind, series.dash, series.marker, series.fill, series.role, series.axis]
        shown = " ".join(trait for trait in traits if trait and trait not in ("solid", "data", "y"))
        about = f"{shown}, {len(series.points)} points, {series.confidence:.2f}"
        yield f"{index} {series.name or '(no name)'}: {about}", series_colour(series, index)
    yield from ((f"! {warning.code}: {warning.message}", ALERT) for warning in chart.warnings)
    yield "", INK


def _wrapped(text: str, size: int, room: float) -> Iterator[str]:
    """Lines of at most `room` pixels, broken at spaces where the script has them."""
    text = " ".join(text.split())
    text = text if len(text) <= MAX_LETTERS else f"{text[:MAX_LETTERS]}…"
    font = font_for(text, size)
    while font.getlength(text) > room:
        fitting = bisect(range(1, len(text)), room, key=lambda count: font.getlength(text[:count]))
        end = space if (space := text.rfind(" ", 0, fitting + 1)) > fitting // 2 else max(fitting, 1)
        yield text[:end]
        text = text[end:].lstrip()
    yield text
