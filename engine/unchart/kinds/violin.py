"""Violin plots."""

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Violin
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace

__all__ = ["propose", "to_series"]


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    if not (violins := drawing.all_of(Violin)):
        return []
    traces: dict[int, Trace] = {}
    for violin in violins:
        box = violin.box.upright(violin.horizontal)
        mark = Mark(box.centre[0], violin.median, None, box.width, violin.quartiles, violin.extremes)
        mark.hidden = not violin.marked
        traces.setdefault(violin.style.series, Trace.of("violin", violin.style, [])).marks.append(mark)
    evidence = {"invented": sum(not violin.marked for violin in violins) / len(violins)}
    return [Candidate(list(traces.values()), set(violins), violins[0].horizontal, evidence=evidence)]
