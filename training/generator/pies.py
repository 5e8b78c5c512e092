"""Pies and donuts."""

import math
from typing import Any

import numpy as np

from training.generator import scales, words
from training.generator.canvas import BLACK, WHITE, Canvas, Pen, Point, Stroke, circle
from training.generator.dice import Dice
from training.generator.fonts import printed, wrap
from training.generator.legend import Legend
from training.generator.scales import Series
from training.generator.style import Look, Style, fills, lightness, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink


def _toward(centre: Point, radius: float, turn: float) -> Point:
    return centre[0] + radius * math.sin(turn), centre[1] - radius * math.cos(turn)


def pie(canvas: Canvas, dice: Dice, style: Style, box: Box) -> dict[str, Any]:
    """Draw one, and return its truth."""
    count = dice.count(2, 6 if style.plain else 11)
    shares = dice.arrays.dirichlet(np.full(count, 6 if style.plain else dice.pick(1, 2, 5))) * 0.96 + 0.04 / count
    shares = -np.sort(-shares) if dice.chance(0.6) else shares
    names, looks = words.names(dice, count), fills(dice, style, count)
    naming = dice.weighted({"legend": 3, "outside": 6, "inside": 0 if style.plain else 1.2})
    valued = dice.weighted({"inside": 5, "outside": 4, "": 1})
    axis = scales.categorical(names)
    keys = [Series(name, "pie", look, shares, shares, axis) for name, look in zip(names, looks, strict=True)]
    legend = Legend(dice, style, keys, box, outside=True) if naming == "legend" else None
    room = legend.reserve(box) if legend else box
    margin = style.em * (2.5 if "outside" in (naming, valued) else 0.5)
    radius = max(min(room.width / 2 - margin * 2.4, room.height / 2 - margin) * dice.uniform(0.75, 1), 25)
    hole, centre = dice.uniform(0.35, 0.72) * dice.chance(0.3), room.centre
    turns = dice.pick(0, 0, 0, dice.uniform(0, 6)) + math.tau * np.concatenate([[0], np.cumsum(shares)])
    for look, start, end in zip(looks, turns, turns[1:], strict=False):
        apex = _toward(centre, radius * 0.08 * (not style.plain and dice.chance(0.02)), (start + end) / 2)
        ring = np.vstack([circle(apex, radius, start, end), circle(apex, radius * hole, end, start)])
        canvas.shape(ring, look.colour, look.stroke, Ink.SLICE, look.alpha)
    disc = Box(*centre, *centre).grown(radius)
    canvas.label_disc(disc)
    form = dice.pick("{:.0f}%", "{:.1f}%", "{:.1f}%", "{:.0f}")
    labeller = Labeller(canvas, dice, style, disc, hole)
    for name, look, share, turn in zip(names, looks, shares, (turns[1:] + turns[:-1]) / 2, strict=True):
        places = [place if share > 0.06 or place != "inside" else "outside" for place in (naming, valued)]
        labeller.label(name, form.format(100 * share), places, look, turn)
    if hole and dice.chance(0.3):
        canvas.write(words.phrase(dice, 1, 1), centre, style.type(1.2, 1), Role.NOTE)
    if legend:
        legend.draw(canvas, box, disc)
    points = [[printed(name), float(100 * share)] for name, share in zip(names, shares, strict=True)]
    series = {"name": None, "kind": "pie", "y": {"scale": "linear", "span": 100.0}, "points": points}
    return {"kind": "pie", "tags": ["donut"] * bool(hole), "x": {"scale": "category"}, "series": [series]}


class Labeller:
    """Writes the names and values of slices."""

    def __init__(self, canvas: Canvas, dice: Dice, style: Style, disc: Box, hole: float) -> None:
        self.canvas, self.style, self.centre, self.radius = canvas, style, disc.centre, disc.width / 2
        self.depth = (1 + hole) / 2 if hole else dice.uniform(0.55, 0.75)
        self.leaders, self.joiner = dice.chance(0.5), dice.pick(" ", ": ", ", ", "", "")
        self.pen, self.tinted = style.type(1, dice.pick(0, 0, 1)), not style.mono and dice.chance(0.2)

    def label(self, name: str, value: str, places: list[str], look: Look, turn: float) -> None:
        em, right = self.style.em, math.sin(turn) >= 0
        for place in ("inside", "outside"):
            parts = [(wrap(name, self.pen.face, 9 * em), Role.LEGEND)] * (places[0] == place)
            parts += [(value, Role.VALUE)] * (places[1] == place)
            if place == "inside":
                dark = lightness(mix(self.style.paper, look.colour, look.alpha)) < 0.58
                at, side = _toward(self.centre, self.radius * self.depth, turn), 0.5
                pen = Pen(self.pen.face, WHITE if dark else BLACK)
            else:
                at, side = _toward(self.centre, self.radius + em * (1.9 if self.leaders else 1), turn), float(not right)
                pen = Pen(self.pen.face, look.colour) if self.tinted else self.pen
                if len(parts) == 2 and self.joiner:
                    parts = [(name + self.joiner + value, Role.LEGEND)]
            aligns = (1.3, -0.3) if len(parts) == 2 else (0.5,)
            written = [
                self.canvas.write(t, at, pen, role, (side, a)) for (t, role), a in zip(parts, aligns, strict=False)
            ]
            if place == "outside" and self.leaders and any(written):
                out = -1 if right else 1
                path = [
                    _toward(self.centre, self.radius, turn),
                    (at[0] + out * em * 0.7, at[1]),
                    (at[0] + out * 3, at[1]),
                ]
                self.canvas.line(path, Stroke(look.colour if self.joiner == " " else self.style.pen.colour, 0.9))
