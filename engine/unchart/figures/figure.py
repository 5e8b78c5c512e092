"""One figure, cut out at the scale that its text needs and seen by the network."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from unchart.coordinates.overrides import crop_box, without_labels
from unchart.coordinates.panel import Panel
from unchart.coordinates.panels import find_panels
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Web
from unchart.drawing.text import Text
from unchart.page import Page
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch
from unchart.vector.layout import Paths, lay_out_paths
from unchart.vector.plots import completed
from unchart.vector.shapes import visible
from unchart.vector.text import read_layer
from unchart.vision.dividers import parted_by_labels
from unchart.vision.forests.tables import ForestTable, find_tables, with_strips
from unchart.vision.layout import lay_out, worded
from unchart.vision.maps import Maps
from unchart.vision.network import segment
from unchart.vision.plots import find_plots
from unchart.vision.text import read_text

if TYPE_CHECKING:
    from unchart.intake.pdf import VectorPage


@dataclass(frozen=True)
class Glance:
    """What the network alone shows of a picture."""

    page: Page  # with the way back to the page as sent
    maps: Maps
    plots: list[Box]
    tables: tuple[ForestTable, ...] = ()
    webs: tuple[Web, ...] = ()


@dataclass(frozen=True)
class Figure:
    page: Page
    maps: Maps
    texts: tuple[Text, ...]  # all that were read
    drawing: Drawing  # with no marks yet
    panels: list[Panel]  # one for each of the drawing's plots
    paths: Paths | None = None  # of a vector file
    alone: bool = False  # it is all that its picture shows
    around: tuple[Text, ...] = ()  # the text just above and below it, in the pixels of the page as sent
    foreign: frozenset[int] = frozenset()  # the panels that are of a neighbouring figure
    webs: tuple[Web, ...] = ()  # of its radar and polar charts


def glance(page: Page, timed: Stopwatch, text_height: float | None = None) -> Glance:
    with timed("network"):
        maps = segment(page.rgb, text_height)
    with timed("layout"):
        tables = find_tables(page.rgb, maps)
        return Glance(page, maps, with_strips(find_plots(maps), tables), tables)


def study(seen: Glance, source: "VectorPage | None", options: Options, timed: Stopwatch) -> Figure:
    """Read the text of a picture and lay it out as one figure."""
    page, maps, plots = seen.page, seen.maps, seen.plots
    with timed("paths"):
        shapes = source.shapes(page.box_as_sent(page.frame)) if source else []
    with timed("text"):
        if source:
            lines, glyphs = read_layer(page, maps, source.runs, shapes)
            texts, shapes = tuple(lines), shapes + glyphs
        else:
            texts = tuple(read_text(page.rgb, maps))
    with timed("paths"):
        shapes = visible(page, shapes, [text for text in texts if text.confidence < 1])
    with timed("layout"):
        if options.crop:
            plots = [without_labels(crop_box(page, options.crop), plots, texts)]
        else:
            plots = parted_by_labels(page.rgb, completed(plots, page.frame, shapes, maps, texts), texts)
        if shapes:
            drawing, paths = lay_out_paths(page.rgb, maps, plots, texts, shapes)
        else:
            drawing, paths = lay_out(page.rgb, maps, plots, worded(page.rgb, texts)), None
        return Figure(page, maps, texts, drawing, find_panels(drawing, options), paths)
