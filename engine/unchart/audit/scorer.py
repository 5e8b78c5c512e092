"""Among the candidates of all kinds, keep those that explain a drawing best."""

from dataclasses import replace

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.kinds import Kind, all_kinds
from unchart.schema.result import ChartKind
from unchart.series.marks import Candidate

ASKED = 2.0  # the merit of being the kind that the caller asks for, which outweighs all else
ALSO_READ = {"combo": {"bar", "line"}, "scatter": {"line"}, "histogram": {"bar"}}  # with each value of `kind`


def choose(drawing: Drawing, panel: Panel, asked: ChartKind | None) -> tuple[Kind, Candidate] | None:
    """The best candidate, joined by the best of those that explain other marks in the same coordinates.

    Its evidence includes the drawing's, and the share of marks that nothing explains.
    """
    proposed = [(kind, candidate) for kind in all_kinds() for candidate in kind.propose(drawing, panel)]
    allowed = {asked, *ALSO_READ.get(asked or "", ())}
    proposed = [pair for pair in proposed if not asked or pair[1].kind in allowed]
    if not proposed:
        return None

    def merit(pair: tuple[Kind, Candidate]) -> float:
        candidate = pair[1]
        return len(candidate.explains) / len(drawing.marks) - candidate.cost + ASKED * (candidate.kind == asked)

    (kind, first), *others = sorted(proposed, key=merit, reverse=True)
    parts, explained = [first], set(first.explains)
    for other, candidate in others:
        alike = other.to_series == kind.to_series and candidate.horizontal == first.horizontal
        if alike and explained.isdisjoint(candidate.explains):
            parts.append(candidate)
            explained |= candidate.explains
    order = {mark: index for index, mark in enumerate(drawing.marks)}
    parts.sort(key=lambda part: min(order[mark] for mark in part.explains))
    series, read = ({mark.style.series for mark in marks} for marks in (drawing.marks, explained))
    evidence = {"unexplained": 0.0 if asked else 1 - len(read) / len(series)}
    for name, value in (
        item for found in (drawing.evidence, *(part.evidence for part in parts)) for item in found.items()
    ):
        evidence[name] = max(value, evidence.get(name, 0))
    standing = next((part for part in parts if part.baseline), first)
    traces = [trace for part in parts for trace in part.traces]
    return kind, replace(standing, traces=traces, explains=explained, evidence=evidence)
