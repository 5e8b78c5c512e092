"""The stages in order: prepare each page, fit all palettes together, finish each page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from unchart import restore
from unchart.assemble.chart import build_chart
from unchart.assemble.picture import with_second_look
from unchart.cluster import Clustering, fit_many
from unchart.layout.framing import card, legibility, quarter_turns
from unchart.layout.network import see
from unchart.layout.panels import find_panels
from unchart.marks import READERS, palette
from unchart.marks.markers import find_markers
from unchart.marks.pigments import Pigments, gather
from unchart.page import Page
from unchart.scene.maps import Maps
from unchart.scene.panel import Panel
from unchart.scene.text import Text
from unchart.scene.view import Scene, View
from unchart.schema.options import Options
from unchart.schema.result import Chart
from unchart.stopwatch import Stopwatch
from unchart.text import read_text
from unchart.verify.choice import choose


@dataclass(frozen=True)
class Prepared:
    page: Page
    options: Options
    panels: list[tuple[View, Pigments]]


def prepare(page: Page, options: Options, timed: Stopwatch) -> Prepared:
    with timed("restore"):
        page = restore.restore(page, options.clean)
    maps, texts, panels = _look(page, options, timed)
    with timed("layout"):
        turns = quarter_turns(page, texts, panels)
        other = restore.turn(page, turns) if turns else card(page, panels)
    if other:
        second = _look(other, options, timed)
        if second[2] and legibility(second[2]) >= legibility(panels) + bool(turns):
            page, (maps, texts, panels) = other, second
    with timed("palette"):
        views = [View(page.rgb, maps, panel, texts, options) for panel in panels]
        return Prepared(page, options, [(view, gather(view)) for view in views])


def _look(page: Page, options: Options, timed: Stopwatch) -> tuple[Maps, tuple[Text, ...], list[Panel]]:
    with timed("network"):
        maps = see(page.rgb)
    with timed("text"):
        texts = tuple(read_text(page.rgb, maps))
    with timed("layout"):
        return maps, texts, find_panels(page, maps, texts, options)


def fit_palettes(pages: Sequence[Prepared], timed: Stopwatch) -> list[list[Clustering]]:
    with timed("palette"):
        panels = [panel for page in pages for panel in page.panels]
        samples = [layer.sample for _, pigments in panels for layer in pigments.present]
        fitted = iter(fit_many(samples, [settings for panel in panels for settings in palette.settings(*panel)]))
        return [list(islice(fitted, sum(len(pigments.present) for _, pigments in page.panels))) for page in pages]


def finish(prepared: Prepared, clusterings: Sequence[Clustering], timed: Stopwatch) -> list[Chart]:
    page, charts, fitted = prepared.page, [], iter(clusterings)
    for view, pigments in prepared.panels:
        with timed("palette"):
            inks = palette.build(view, pigments, list(islice(fitted, len(pigments.present))))
        with timed("marks"):
            scene = Scene(view, inks, find_markers(view, inks))
            reading = choose(scene, READERS).moved(*view.origin)
        with timed("values"):
            if reading.traces and (chart := build_chart(page, view, reading)):
                charts.append(chart)
    with timed("trend"):
        return with_second_look(page, charts, prepared.options)
