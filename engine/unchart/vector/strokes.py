"""Stroked paths as whole lines: joined where a program drew them in pieces, and cut to what shows."""

from dataclasses import dataclass, field

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.intake.objects import Paint, Shape

TOUCH = 0.25  # pixels between the ends of two pieces of one line
DASH_GAP = 1.6  # text heights between the pieces of a line whose dashes are drawn one by one
LOOK_BACK = 6  # chains of one paint that a piece may continue


@dataclass(eq=False)
class Chain:
    paint: Paint
    shapes: list[Shape]
    pieces: list[tuple[Floats, Mask]]  # points and knots, end to end
    gaps: set[int] = field(default_factory=set)  # the pieces that follow a break

    @property
    def points(self) -> Floats:
        return np.vstack([points for points, _ in self.pieces])

    @property
    def box(self) -> Box:
        return Box.around(shape.box for shape in self.shapes)

    def reverse(self) -> None:
        self.pieces = [(points[::-1], knots[::-1]) for points, knots in self.pieces[::-1]]


def chains_of(shapes: list[Shape]) -> list[Chain]:
    """Pieces of one paint that meet end to end, whichever way each runs. All run from left to right."""
    chains: list[Chain] = []
    by_paint: dict[Paint, list[Chain]] = {}
    for shape in shapes:
        own = by_paint.setdefault(shape.paint, [])
        if not any(_extend(chain, shape) for chain in own[: -LOOK_BACK - 1 : -1]):
            own.append(Chain(shape.paint, [shape], [(shape.points, shape.knots)]))
            chains.append(own[-1])
    for chain in chains:
        if chain.pieces[0][0][0, 0] > chain.pieces[-1][0][-1, 0]:
            chain.reverse()
    return chains


def _meet(a: Floats, b: Floats) -> bool:
    return bool(abs(a[0] - b[0]) < TOUCH and abs(a[1] - b[1]) < TOUCH)


def _extend(chain: Chain, shape: Shape) -> bool:
    """Lines that fan out from one point, or close on one, double back there, and stay apart."""
    first, last = chain.pieces[0][0][0], chain.pieces[-1][0][-1]
    for at_end, end in ((True, last), (False, first)):
        for step in (1, -1):
            points = shape.points[::step]
            if _meet(end, points[0]):
                heading = (last[0] - first[0]) * (1 if at_end else -1)
                if heading * (points[-1, 0] - points[0, 0]) < -1 and (len(points) > 2 or not at_end or step < 0):
                    continue
                if not at_end:
                    chain.reverse()
                chain.shapes.append(shape)
                chain.pieces.append((points[1:], shape.knots[::step][1:]))
                return True
    return False


def with_gaps(chains: list[Chain], text_height: float) -> list[Chain]:
    """Chains of one paint that follow one another along x are one line, with a break where they are far apart."""
    lines: list[Chain] = []
    latest: dict[Paint, Chain] = {}
    for chain in chains:
        before, start = latest.get(chain.paint), chain.pieces[0][0][0]
        end = before.pieces[-1][0][-1] if before else start
        apart = float(np.hypot(*(start - end)))
        dash = apart < DASH_GAP * text_height and len(chain.pieces[0][0]) < 12 and chain.box.width < 3 * text_height
        if before and (start[0] > end[0] - TOUCH or dash):
            before.gaps |= set() if dash else {len(before.pieces)}
            before.pieces += chain.pieces
            before.shapes += chain.shapes
        else:
            latest[chain.paint] = chain
            lines.append(chain)
    return lines


def clipped(points: Floats, starts: Mask, box: Box) -> tuple[Floats, Mask]:
    """A polyline's parts inside a box, and which of their points follow a break. `starts` marks the given breaks."""
    low, high = np.array(box[:2]), np.array(box[2:])
    if ((points >= low) & (points <= high)).all():
        return points, starts
    first, step = points[:-1], np.diff(points, axis=0)
    step[step == 0] = 1e-12
    near, far = (low - first) / step, (high - first) / step
    enter, leave = np.minimum(near, far).max(axis=1).clip(0), np.maximum(near, far).min(axis=1).clip(max=1)
    shown = (enter < leave) & ~starts[1:]
    fresh = shown & ((enter > 0) | ~np.r_[False, (shown & (leave >= 1))[:-1]])
    ends = np.stack([first + enter[:, None] * step, first + leave[:, None] * step], axis=1)
    kept = np.column_stack([fresh, shown])
    breaks = np.column_stack([fresh, np.zeros_like(fresh)])[kept]
    breaks[:1] = False
    return ends[kept], breaks
