"""Join runs of letters into lines of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Floats
from unchart.drawing.text import Role, Text
from unchart.intake.objects import Run, Shape

SPACE = 0.17  # ems between two runs, from which they are two words
WIDEST_SPACE = 0.75  # ems
APART = 0.4  # ems: the widest space between runs that the file does not give in turn
SCRIPT = 0.88  # of the line's em: smaller type off its baseline is a superscript or a subscript
MOST_DASHES = 300
RAISED = 0.15  # ems


def with_drawn_signs(runs: Sequence[Run], shapes: Sequence[Shape]) -> list[Run]:
    """Some programs draw a number's minus sign as a path, and leave it out of the text layer."""
    dashes = [shape.box for shape in shapes if shape.paint.fill and not shape.paint.stroke and len(shape.points) < 7]
    dashes = [box for box in dashes if max(box.width, box.height) > 4 * min(box.width, box.height) > 0][:MOST_DASHES]

    def signed(run: Run) -> Run:
        for box in dashes if run.text.string[:1].isdigit() else ():
            length = max(box.width, box.height) / run.em
            if 0.3 < length < 0.9 and math.dist(box.centre, run.start) < run.em:
                before, above = offset(run, run.start, box.centre)
                if -0.35 < before + length / 2 < 0.05 and 0.15 < above < 0.45:
                    start = (2 * np.array(box.centre) - run.start + 2 * above * run.em * _down(run)).tolist()
                    text = replace(run.text, string="-", centre=box.centre, length=length * run.em, height=1.0)
                    return _whole([Run(text, (start[0], start[1]), run.start, run.em, run.font), run])
        return run

    return [signed(run) for run in runs]


def _down(run: Run) -> Floats:
    turn = math.radians(run.text.angle)
    return np.array([math.sin(turn), math.cos(turn)])


def join_runs(runs: Sequence[Run]) -> list[Run]:
    """Runs join where they follow one another on the page, unless they are labels in a row.

    Most files give a line's runs in order. Some give superscripts apart, so what is left is joined by place.
    """
    lines: list[list[Run]] = []
    for run in runs:
        if lines and _continues(lines[-1], run, WIDEST_SPACE):
            lines[-1].append(run)
        else:
            lines.append([run])
    if len(lines) > 1:
        ends, starts = KDTree([line[-1].end for line in lines]), [line[0].start for line in lines]
        heads = list(range(len(lines)))
        for index, near in enumerate(ends.query_ball_point(starts, [1.2 * line[0].em for line in lines])):
            for other in (other for other in near if heads[other] != heads[index]):
                before, after = lines[heads[other]], lines[index]
                if after and before[-1].end == tuple(ends.data[other]) and _continues(before, after[0], APART):
                    before += after
                    lines[index], heads = [], [heads[other] if head == index else head for head in heads]
                    break
    return [_whole(line) for line in lines if line]


def offset(run: Run, start: tuple[float, float], point: tuple[float, float]) -> tuple[float, float]:
    """How far a point is along a run's direction and above it, in ems."""
    cos, sin = math.cos(math.radians(run.text.angle)), math.sin(math.radians(run.text.angle))
    x, y = (point[0] - start[0]) / max(run.em, 1e-6), (point[1] - start[1]) / max(run.em, 1e-6)
    return x * cos - y * sin, -x * sin - y * cos


def _continues(line: list[Run], run: Run, widest: float) -> bool:
    main, last = max(line, key=lambda part: part.em), line[-1]
    gap, rise = offset(main, last.end, run.start)[0], offset(main, main.start, run.start)[1]
    scripted = min(run.em, main.em) < SCRIPT * max(run.em, main.em)
    if abs(run.text.angle - main.text.angle) > 2 or abs(rise) > (0.7 if scripted else 0.3) or gap < -0.6:
        return False
    in_row = any(_is_in_row(part.text) for part in (last, run))
    whole = last.text.string[-1:] not in "·×=-+$€£(<>" and run.text.string[:1] not in "·×=%)"
    widest = min(widest, APART) if scripted and in_row else widest
    return gap < (SPACE if in_row and whole and not scripted else widest)


def _is_in_row(text: Text) -> bool:
    numeric = not any(map(str.isalpha, text.string))
    return text.roles[Role.X_TICK] * (abs(text.angle) < 5) + text.roles[Role.VALUE] * numeric > 0.5


def _is_footnote(base: str, raised: str) -> bool:
    """Whether a superscript only points to a note. One after a unit, a letter or a short number is a power."""
    return bool(re.search(r"\w{4}\W?\s?$|\w{3} \w$", base) and re.fullmatch(r"\(?(\d\d?|[a-z*†‡])(,\d)*\)?", raised))


def _whole(line: list[Run]) -> Run:
    if len(line) == 1:
        return line[0]
    main, string, raised = max(line, key=lambda part: (round(part.em), part.text.length)), "", False
    for before, run in zip([None, *line], line, strict=False):
        script = run.em < SCRIPT * main.em and offset(main, main.start, run.start)[1] > RAISED
        apart = before and offset(main, before.end, run.start)[0] > SPACE
        if script and before and _is_footnote(string, run.text.string):
            continue
        string += (" " if apart else "^" if script and before and not raised else "") + run.text.string
        raised = script
    cos, sin = math.cos(math.radians(main.text.angle)), math.sin(math.radians(main.text.angle))
    turn, sizes = np.array([[cos, sin], [-sin, cos]]), np.array([(run.text.length, run.text.height) for run in line])
    centres = np.array([run.text.centre for run in line]) @ turn
    low, high = (centres - sizes / 2).min(axis=0), (centres + sizes / 2).max(axis=0)
    (x, y), (length, height) = (turn @ (low + high) / 2).tolist(), (high - low).tolist()
    roles = tuple(np.average([run.text.roles for run in line], axis=0, weights=sizes[:, 0]).tolist())
    text = replace(main.text, string=string, centre=(x, y), length=length, height=height, roles=roles)
    return Run(text, line[0].start, line[-1].end, main.em, main.font)
