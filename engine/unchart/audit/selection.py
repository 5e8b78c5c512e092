"""Keep the series that the caller asks for. The others are read too: they hold up stacks and take their own names."""

from dataclasses import replace

import numpy as np

from unchart.coordinates.panel import Panel
from unchart.drawing.colour import Colour, nearest_colours, to_hex
from unchart.schema.options import Options
from unchart.series.marks import Trace
from unchart.series.table import Valued

SHADE = 8.0  # levels within which two series have one colour


def selected(valued: list[Valued], panel: Panel, options: Options) -> tuple[list[Valued], bool]:
    """The series that `colors` and `series_count` leave, and whether those ask for more than there are."""
    kept, missing = _by_colour(valued, panel, options)
    count = options.series_count
    best = [series.trace for series in sorted(kept, key=_rank)][:count]
    return [series for series in kept if series.trace in best], missing or len(kept) < (count or 0)


def _rank(series: Valued) -> tuple[bool, bool, float, int]:
    trace = series.trace
    span = float(np.ptp(trace.path[:, 0])) if trace.marks else 0.0
    return trace.role != "data", trace.key is None, -span, -len(trace.marks)


def _by_colour(valued: list[Valued], panel: Panel, options: Options) -> tuple[list[Valued], bool]:
    """The series, or a pie's slices, that are nearest to each colour, and whether some colour found none."""
    if not options.colors:
        return valued, False
    present = list({to_hex(colour): colour for series in valued for colour in _colours(series.trace)}.values())
    found = [present[index] for index in nearest_colours(options.colors, panel.background, present)]

    def is_chosen(colour: Colour) -> bool:
        return any(np.linalg.norm(colour - other) < SHADE for other in found)

    kept = [series for series in valued if any(map(is_chosen, _colours(series.trace)))]
    if kept and kept[0].trace.kind == "pie":
        slices = zip(kept[0].points, _colours(kept[0].trace), strict=True)
        kept = [replace(kept[0], points=[point for point, colour in slices if is_chosen(colour)])]
    return kept, len(found) < len(options.colors)


def _colours(trace: Trace) -> list[Colour]:
    return [mark.colour for mark in trace.marks if mark.colour is not None] or [trace.colour]
