"""One figure, cut out at the scale that its text needs and seen once by the network."""

from dataclasses import dataclass

from unchart.coordinates.overrides import crop_box, without_labels
from unchart.coordinates.panel import Panel
from unchart.coordinates.panels import find_panels
from unchart.drawing.primitives import Drawing
from unchart.drawing.text import Text
from unchart.page import Page
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch
from unchart.vision.layout import lay_out
from unchart.vision.maps import Maps
from unchart.vision.network import segment
from unchart.vision.plots import find_plots
from unchart.vision.text import read_text


@dataclass(frozen=True)
class Figure:
    page: Page  # its own picture, with the way back to the page as sent
    maps: Maps
    texts: tuple[Text, ...]  # all that were read
    drawing: Drawing  # with no marks yet
    panels: list[Panel]  # one for each of the drawing's plots


def look(page: Page, options: Options, timed: Stopwatch) -> Figure:
    """A picture as one figure."""
    with timed("network"):
        maps = segment(page.rgb)
    with timed("text"):
        texts = tuple(read_text(page.rgb, maps))
    with timed("layout"):
        plots = find_plots(page.rgb, maps)
        if options.crop:
            plots = [without_labels(crop_box(page, options.crop), plots, texts)]
        drawing = lay_out(page.rgb, maps, plots, texts)
        return Figure(page, maps, texts, drawing, find_panels(drawing, options))
