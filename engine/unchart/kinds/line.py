"""Lines, with any markers, error bars and bands."""

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Part, Path
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.whiskers import add_bounds

__all__ = ["propose", "to_series"]


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    paths = drawing.paths(Part.LINE)
    return [traced(drawing, paths)] if paths else []


def traced(drawing: Drawing, paths: list[Path]) -> Candidate:
    candidate, markers = Candidate([], set()), drawing.markers
    for path in paths:
        points = enumerate(path.points.tolist())
        marks = [Mark(x, y, gap=index in path.gaps, hidden=index in path.hidden) for index, (x, y) in points]
        candidate.traces.append(Trace.of("line", path.style, marks))
        candidate.explains.update(
            [path],
            add_bounds(drawing, path.style, marks, False),
            (marker for marker in markers if marker.style.series == path.style.series),
        )
    return candidate
