"""Radar charts, whose spokes have names, and polar charts, whose spokes are angles."""

import numpy as np

from unchart import trend
from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel, Side
from unchart.coordinates.polar import Dial, read_dial
from unchart.drawing.primitives import Drawing, Part, Path, Web
from unchart.drawing.text import join
from unchart.schema.result import Axes, Axis, MarkKind, Point, Tick
from unchart.series.axes import axis_evidence, scaled_axis
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import numbers

LONGEST_STEP = 14.0  # degrees between two points of a curve, beyond which it is broken


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    webs, paths = drawing.all_of(Web), drawing.paths(Part.LOOP) + drawing.paths(Part.DOTS)
    if not webs or not paths:
        return []
    polar = read_dial(webs[0], None).bearings is not None
    traces = [_trace(path, polar) for path in sorted(paths, key=lambda path: path.style.series)]
    return [Candidate(traces, {webs[0], *paths}, chart="polar" if polar else "radar")]


def _trace(path: Path, polar: bool) -> Trace:
    kind: MarkKind = "radar" if not polar else "line" if path.part == Part.LOOP else "scatter"
    marks = [Mark(x, y, gap=index in path.gaps) for index, (x, y) in enumerate(path.points.tolist())]
    return Trace.of(kind, path.style, marks)


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    [web], legend = [mark for mark in candidate.explains if isinstance(mark, Web)], system.panel.legend
    dial, traces = read_dial(web, system.options.decimal), candidate.traces
    scale = dial.scale or Calibration("relative", (0.0, web.radius), (0.0, 1.0))
    series = [Valued(trace, _points(trace, web, dial, scale), "y", trend.unordered()) for trace in traces]
    y_axis = scaled_axis(Side(), scale.moved(web.centre[0]), system.placement, 0)
    x_axis = (
        Axis(scale="linear", unit="°") if dial.bearings else Axis(scale="category", ticks=_spokes(web, dial, system))
    )
    keys = [trace.key for trace in traces]
    evidence = axis_evidence([scale], web.box.scaled(0.5)) | {
        "unconfirmed": 1.0,
        "unchecked": float(len(scale.ticks) == 2 and abs(float(scale.pixel(0))) > 0.02 * web.radius),
        "unlabelled": 0.0 if dial.bearings else float(np.mean([not lines for lines in dial.names])),
        "unmatched_keys": sum(key not in keys for key in legend) / max(len(legend), 1),
        "unnamed": float(len(traces) > 1 and not legend),
        "hidden": max(trace.doubt * (trace.kind != "scatter") for trace in traces),
        "touching": max(trace.doubt * (trace.kind == "scatter") for trace in traces),
        "gaps": min(sum(mark.gap for trace in traces for mark in trace.marks), 8) / 8,
    }
    return Table(series, Axes(x=x_axis, y=y_axis), evidence)


def _spokes(web: Web, dial: Dial, system: Coordinates) -> list[Tick]:
    columns, _ = system.placement.along(web.at(web.spokes, web.radius)[:, 0].tolist(), 0)
    return [Tick(value=join(dial.names[i]), pixel=columns[i]) for i in _from_top(web.spokes) if dial.names[i]]


def _from_top(spokes: Floats) -> list[int]:
    return [int(index) for index in ((spokes + 0.02) % (2 * np.pi)).argsort()]


def _points(trace: Trace, web: Web, dial: Dial, scale: Calibration) -> list[Point]:
    """A radar's go clockwise from the top, and those of a polar chart by rising angle."""
    angles, radii = web.polar(trace.path)
    values, pixels = numbers(scale, radii), [(mark.along, mark.end) for mark in trace.marks]
    if not dial.bearings:
        return [
            Point(x=join(dial.names[spoke]) or None, y=values[spoke], pixel=pixels[spoke], position=place)
            for place, spoke in enumerate(_from_top(web.spokes))
        ]
    degrees = dial.bearings.of(angles).round(1)
    order = degrees.argsort().tolist()
    points = [Point(x=float(degrees[index]), y=values[index], pixel=pixels[index]) for index in order]
    if trace.kind == "line":
        for index in np.flatnonzero(np.diff(degrees[order]) > LONGEST_STEP).tolist():
            points[index + 1].gap = True
    return points
