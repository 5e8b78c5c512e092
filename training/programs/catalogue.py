"""The programs, what each can draw, and their labelled pictures."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from training.generator import Chart
from training.generator.canvas import Canvas
from training.programs import browser, ggplot2, gnuplot, libreoffice, pgfplots, pyplot, windows
from training.programs.labelling import Unlabelled, label_chart
from training.programs.spec import KINDS, TAGS, Spec, make_spec, truth
from training.programs.store import Stored
from unchart.intake.pdf import PdfFile
from unchart.schema.errors import UnreadableImage

CARTESIAN = ("line", "bar", "scatter", "area", "combo")
WEB = ("horizontal", "stacked", "steps", "smooth", "dark")


class Program(NamedTuple):
    draw: Callable[[list[Spec], Path], Iterator[tuple[bytes, int]]]  # a PDF and its page, for each spec
    school: str
    kinds: tuple[str, ...]
    extras: tuple[str, ...]


def _in_browser(name: str, kinds: tuple[str, ...], *extras: str) -> Program:
    return Program(partial(browser.draw, name), "web", (*kinds, "pie"), (*WEB, *extras))


PROGRAMS = {
    "matplotlib": Program(pyplot.draw, "program", (*KINDS,), (*TAGS - {"smooth"}, "y2", "time", "facets", "dark")),
    "ggplot2": Program(ggplot2.draw, "program", CARTESIAN[:4], (*TAGS - {"smooth"}, "time", "facets", "dark")),
    "gnuplot": Program(gnuplot.draw, "journal", ("line", "bar", "scatter", "combo"), ("steps", "error_bars", "y2")),
    "pgfplots": Program(pgfplots.draw, "journal", CARTESIAN[:3], ("horizontal", "stacked", "steps", "value_labels")),
    "libreoffice": Program(libreoffice.draw, "program", ("line", "bar", "combo"), (*WEB[:2], "value_labels", "y2")),
    "plotly": _in_browser("plotly", (*CARTESIAN, "histogram"), "error_bars", "value_labels", "y2", "time"),
    "vega": _in_browser("vega", CARTESIAN[:4], "time"),
    "echarts": _in_browser("echarts", CARTESIAN, "value_labels", "y2", "time"),
    "recharts": _in_browser("recharts", ("line", "bar", "area", "combo"), "value_labels"),
    "chartjs": _in_browser("chartjs", CARTESIAN, "y2"),
}


def _charts(name: str, seeds: range, plain: bool) -> Iterator[tuple[int, Stored]]:
    """Those that the program drew as it was asked to."""
    program = PROGRAMS[name]
    specs = [make_spec(seed * len(PROGRAMS) + [*PROGRAMS].index(name), *program[1:], plain) for seed in seeds]
    with tempfile.TemporaryDirectory() as folder:
        for seed, spec, (data, number) in zip(seeds, specs, program.draw(specs, Path(folder)), strict=True):
            zoom = min(1 + 0.6 * spec.rolls[-1], (0.6e6 / (spec.width * spec.height)) ** 0.5)
            points = browser.POINT if name in browser.SCRIPTS else 10 / spec.em if name == "pgfplots" else 1
            try:
                with PdfFile(data, 72 * zoom / points).vector_page(number) as page:
                    canvas = label_chart(page, spec, zoom, name not in ("matplotlib", "pgfplots"))
            except (Unlabelled, UnreadableImage):
                continue
            yield seed, Stored(_chart(canvas, truth(spec, f"{name}-{seed}")), spec.em * zoom, [])


def _chart(canvas: Canvas, true: dict[str, object]) -> Chart:
    return Chart(canvas.pixels[..., :3].copy(), true, canvas.labels)


def drawn(name: str, seeds: range, plain: bool) -> Iterator[tuple[int, Stored]]:
    if name != "windows":
        yield from _charts(name, seeds, plain)
        return
    for seed, (canvas, slots) in zip(seeds, windows.draw_windows(seeds), strict=True):
        yield seed, Stored(_chart(canvas, {"kind": "none", "series": []}), windows.EM, slots)
