"""Legends."""

from dataclasses import replace

import numpy as np

from training.generator import furniture, marks, words
from training.generator.canvas import LEADING, Canvas, Stroke, circle
from training.generator.dice import Dice
from training.generator.fonts import measure, wrap
from training.generator.scales import Series
from training.generator.style import Style, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

PLACES = {
    "journal": {"inside": 7, "right": 1.5, "top": 1, "bottom": 1},
    "program": {"inside": 3.5, "right": 4, "top": 1.5, "bottom": 1.5},
    "web": {"inside": 0.4, "right": 1, "top": 3, "bottom": 5},
}


class Legend:
    def __init__(self, dice: Dice, style: Style, series: list[Series], box: Box, outside: bool = False) -> None:
        self.dice, self.style, self.series = dice, style, [s for s in series if s.name]
        self.pen = style.type(dice.uniform(0.9, 1.15), int(dice.chance(0.4 if style.school == "web" else 0.05)))
        em = self.pen.face.size
        self.place = dice.weighted(PLACES[style.school] | ({"inside": 0} if outside else {}))
        self.key = dice.weighted({"own": 6, "dot": 3 if style.school == "web" else 0.3, "block": 0.7})
        self.outlined = "area" if series[0].look.stroke and dice.chance(0.4) else ""  # keyed by its line alone
        lined = self.key == "own" and any(s.kind == "line" or s.kind == self.outlined for s in series)
        self.key_height = em * dice.uniform(0.45, 1.15)
        self.key_width = em * dice.uniform(1.3, 3) if lined else self.key_height * dice.pick(1, 1, 1, 2, 2.8)
        if self.key == "dot":
            self.key_width = self.key_height
        self.gap, self.pitch, self.pad = em * dice.uniform(0.15, 0.8), em * dice.uniform(1.25, 1.9), em * 0.5
        self.flipped = style.school == "program" and dice.chance(0.15)  # names before keys
        self.heading = words.phrase(dice, 1, 1) if self.place in ("right", "inside") and dice.chance(0.15) else ""
        self.names = [one.name or "" for one in self.series]
        if self.place == "right" and not style.plain and dice.chance(0.3):
            self.names = [wrap(name, self.pen.face, 7 * em, 9) for name in self.names]
            self.pitch += LEADING * em * max(name.count("\n") for name in self.names)
        self.widths = [self.key_width + self.gap + measure(name, self.pen.face) for name in self.names]
        if self.place == "right" and max(self.widths) > 0.35 * box.width:
            self.place, self.heading = "bottom", ""
        below = self.place == "bottom" and not (style.plain or self.flipped) and len(self.names) < 7
        listed = below and dice.chance(0.3)
        self.columns = dice.randint(0, 3) * listed  # of figures beside the names, as in a table
        self.listed = listed
        self.spots = self._arrange(
            box.width if (self.place in ("top", "bottom") and not listed) or dice.chance(0.08) else 0
        )
        self.width = max(x + w for (x, _), w in zip(self.spots, self.widths, strict=True)) + 2 * self.pad
        self.height = self.spots[-1][1] + self.pitch + self.pad

    def _arrange(self, room: float) -> list[tuple[float, float]]:
        """The top left corner of each entry, in rows no wider than `room`."""
        spots, x, y = [], 0.0, self.pitch * bool(self.heading)
        space = self.pen.face.size * self.dice.uniform(0.7, 2.2)
        if not room and self.flipped:
            self.widths = [max(self.widths)] * len(self.widths)
        for width in self.widths:
            if x and x + width > room * 0.85:
                x, y = 0.0, y + self.pitch
            spots.append((x, y))
            x += width + space
        return spots

    def reserve(self, box: Box) -> Box:
        """What is left of a panel's box for its axes."""
        space = self.style.em * self.dice.uniform(0, 1.2)
        if self.place == "right":
            return box._replace(right=box.right - self.width - space / 2)
        if self.place == "top":
            return box._replace(top=box.top + self.height + space / 2)
        return box._replace(bottom=box.bottom - self.height - space) if self.place == "bottom" else box

    def _corner(self, canvas: Canvas, box: Box, area: Box) -> tuple[float, float]:
        dice = self.dice
        if self.place == "right":
            return box.right - self.width, dice.pick(area.top, max(area.centre[1] - self.height / 2, area.top))
        if self.place != "inside":
            x = dice.pick(
                area.centre[0] - self.width / 2, box.centre[0] - self.width / 2, area.left, area.right - self.width
            )
            x = box.left if self.listed else max(min(x, box.right - self.width), box.left)
            return x, box.top if self.place == "top" else box.bottom - self.height
        inner = area.grown(-self.style.em * dice.uniform(0.3, 1))
        columns = (inner.left, inner.right - self.width, inner.centre[0] - self.width / 2)
        spots = [(x, y) for y in (inner.top, inner.bottom - self.height) for x in columns]
        covered = [
            np.sum(canvas.labels.ink[Box(x, y, x + self.width, y + self.height).window] > Ink.GRID) for x, y in spots
        ]
        return spots[int(np.argmin(covered))]

    def draw(self, canvas: Canvas, box: Box, area: Box) -> None:
        style, dice = self.style, self.dice
        left, top = self._corner(canvas, box, area)
        card = Box(left, top, left + self.width, top + self.height)
        edge = Stroke(mix(style.paper, style.ink, dice.pick(0.2, 0.2, 1)), dice.uniform(0.7, 1.2))
        if self.place == "inside" and (dice.chance(0.55) or (canvas.labels.ink[card.window] > Ink.GRID).mean() > 0.1):
            canvas.cover(card, dice.pick(style.panel, style.paper), edge if dice.chance(0.85) else None)
        elif dice.chance(0.12):
            canvas.rectangle(card, None, edge)
        left, top = left + self.pad, top + self.pad / 2 + self.pitch / 2
        if self.heading:
            canvas.write(self.heading, (left, top), style.type(1.05, dice.pick(0, 1)), Role.NOTE, (0, 0.5))
        tinted = not style.mono and not style.plain and dice.chance(0.06)
        for series, name, (x, y), width in zip(self.series, self.names, self.spots, self.widths, strict=True):
            x, y = left + x, top + y
            key = x + width - self.key_width if self.flipped else x
            at = (key - self.gap if self.flipped else key + self.key_width + self.gap, y)
            pen = replace(self.pen, colour=series.look.colour) if tinted else self.pen
            if canvas.write(name, at, pen, Role.LEGEND, (float(self.flipped), 0.5)):
                half = self.key_height / 2
                self._draw_key(canvas, series, Box(key, y - half, key + self.key_width, y + half))
            for column in range(self.columns):
                at = (box.right - (1 + 6 * column) * style.em, y)
                canvas.write(furniture.figure_text(dice), at, self.pen, Role.NOTE, (1, 0.5))

    def _draw_key(self, canvas: Canvas, series: Series, box: Box) -> None:
        look, (x, y) = series.look, box.centre
        if self.style.panel != self.style.paper and self.style.tick[1] % 1 < 0.3:
            canvas.rectangle(box.grown(2), self.style.panel)
        if series.kind in ("line", "scatter", self.outlined) and (self.key == "own" or self.style.mono):
            if look.stroke:
                canvas.line([(box.left, y), (box.right, y)], look.stroke)
            if look.marker:
                marks.markers(canvas, [(x, y)], look, Ink.SWATCH)
            half = max(look.radius + 0.5 if look.marker else 0, look.stroke.width / 2 if look.stroke else 0, 2.5)
            reach = box.width / 2 if look.stroke else half
            canvas.label_box(Box(x - reach, y - half, x + reach, y + half), Ink.SWATCH)
        elif self.key == "dot" and not self.style.mono:
            canvas.shape(circle((x, y), box.height / 2), look.colour, None, Ink.SWATCH, look.alpha)
        else:
            marks.block(canvas, box, look, Ink.SWATCH)
