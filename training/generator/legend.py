"""Legends: framed or bare, in rows, columns or tables, on the chart's paper or on a card of their own."""

from dataclasses import replace

import numpy as np

from training.generator import furniture, marks, words
from training.generator.canvas import LEADING, Canvas, Stroke, circle
from training.generator.dice import Dice
from training.generator.fonts import measure, wrap
from training.generator.scales import Series
from training.generator.style import Style, any_colour, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

PLACES = {
    "journal": {"inside": 7, "right": 1.5, "top": 1, "bottom": 1},
    "program": {"inside": 3.5, "right": 4, "top": 1.5, "bottom": 1.5},
    "web": {"inside": 0.4, "right": 1.5, "top": 3, "bottom": 5, "left": 0.7},
}
COLUMN = 5.0  # ems, of a table's figures


class Legend:
    def __init__(self, dice: Dice, style: Style, series: list[Series], box: Box, outside: bool = False) -> None:
        self.dice, self.style, self.series = dice, style, [s for s in series if s.name]
        odd, web = not style.plain, style.school == "web"
        self.pen = style.type(dice.uniform(0.9 - 0.2 * odd, 1.15), int(dice.chance(0.25 if web else 0.05)))
        self.place = dice.weighted(
            PLACES[style.school] | ({"inside": 0} if outside else {}) | {"left": 0.7 * (odd and web)}
        )
        self.inverted = odd and web and dice.chance(0.12)  # on a card of the other theme
        self._shape_keys()
        em, aside = self.pen.face.size, self.place in ("right", "left")
        self.pitch = em * dice.uniform(1.25 - 0.25 * odd, 1.9)
        self.pitch, self.pad = max(self.pitch, self.key_height + 1), em * 0.5
        self.flipped = dice.chance(
            {"program": 0.15 + 0.1 * odd, "journal": 0.2 * odd}.get(style.school, 0.25 * aside * odd)
        )
        self.checked = odd and web and aside and dice.chance(0.4)  # each entry has a check box
        self.names = [one.name or "" for one in self.series]
        if self.place in ("right", "inside") and odd and dice.chance(0.3 if aside else 0.08):
            self.names = [wrap(name, self.pen.face, 7 * em, 9) for name in self.names]
            self.pitch += LEADING * em * max(name.count("\n") for name in self.names)
        lead = self.key_width + self.gap + 1.8 * em * self.checked
        self.widths = [lead + measure(name, self.pen.face) for name in self.names]
        if aside and max(self.widths) > 0.35 * box.width:
            self.place, aside = "bottom", False
        tabled = odd and not self.flipped and len(self.names) < 9 and (self.place == "bottom" or (aside and web))
        self.listed = tabled and dice.chance(0.45 if web else 0.15)
        self.columns = dice.randint(0, 3 - aside) * self.listed  # of figures beside the names
        headed = dice.chance(0.6 if self.columns else 0.15) and (self.listed or self.place not in ("top", "bottom"))
        self.heading = words.phrase(dice, 1, 2) * headed
        in_rows = (self.place in ("top", "bottom") and not self.listed) or (not self.listed and dice.chance(0.08))
        self.spots = self._arrange(box.width if in_rows else 0)
        self.width = max(x + w for (x, _), w in zip(self.spots, self.widths, strict=True)) + 2 * self.pad
        self.pace = COLUMN * em * (dice.uniform(1, 2.2) if self.place == "bottom" else 1)  # of the columns
        self.width += self.pace * self.columns
        self.height = self.spots[-1][1] + self.pitch + self.pad

    def _shape_keys(self) -> None:
        dice, style, em = self.dice, self.style, self.pen.face.size
        web, odd = style.school == "web", not style.plain
        shapes = {
            "own": 6,
            "dot": 3 if web else 0.3,
            "block": 1.5 if web else 0.7,
            "ring": 0.3 * odd,
            "frame": 0.3 * odd,
        }
        self.key = dice.weighted(shapes | {"dash": 1.2 * (web and odd)})
        self.outlined = "area" if self.series[0].look.stroke and dice.chance(0.4) else ""  # keyed by its line alone
        lined = self.key == "own" and any(s.kind in ("line", self.outlined) for s in self.series)
        self.key_height = em * dice.uniform(0.45, 1.15)
        wide = dice.uniform(1.3 - 0.4 * (web and odd), 3 + odd * (not web))
        self.key_width = em * wide if lined else self.key_height * dice.pick(1, 1, 1, 2, 2.8)
        self.key_width = {"dot": self.key_height, "ring": self.key_height, "dash": 1.1 * em}.get(
            self.key, self.key_width
        )
        self.gap = em * dice.uniform(0.15, 2.5 if odd and dice.chance(0.15) else 0.8)
        self.marker_places = dice.weighted({(0.5,): 10, (0.15, 0.85): odd, (0.0, 0.5, 1.0): 0.5 * odd})

    def _arrange(self, room: float) -> list[tuple[float, float]]:
        """The top left corner of each entry, in rows no wider than `room`."""
        spots, x, y = [], 0.0, self.pitch * bool(self.heading)
        space = self.pen.face.size * self.dice.uniform(0.7 - 0.3 * (not self.style.plain), 2.2)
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
        space = self.style.em * self.dice.uniform(0, self.dice.pick(1.2, 1.2, 1.2, 1.2 if self.style.plain else 4))
        side, shift = {
            "right": ("right", -self.width - space / 2),
            "left": ("left", self.width + space + self.style.em),
            "top": ("top", self.height + space / 2),
            "bottom": ("bottom", -self.height - space),
        }.get(self.place, ("left", 0))
        return box._replace(**{side: getattr(box, side) + shift})

    def _corner(self, canvas: Canvas, box: Box, area: Box) -> tuple[float, float]:
        dice = self.dice
        if self.place in ("right", "left"):
            x = box.left if self.place == "left" else box.right - self.width
            return x, dice.pick(area.top, max(area.centre[1] - self.height / 2, area.top))
        if self.place != "inside":
            x = dice.pick(
                area.centre[0] - self.width / 2, box.centre[0] - self.width / 2, area.left, area.right - self.width
            )
            x = dice.pick(box.left, area.left) if self.listed else max(min(x, box.right - self.width), box.left)
            return x, box.top if self.place == "top" else box.bottom - self.height
        inner = area.grown(-self.style.em * dice.pick(dice.uniform(0.3, 1), dice.uniform(-0.8, 1)))
        columns = (inner.left, inner.right - self.width, inner.centre[0] - self.width / 2)
        spots = [(x, y) for y in (inner.top, inner.bottom - self.height) for x in columns]
        covered = [
            np.sum(canvas.labels.ink[Box(x, y, x + self.width, y + self.height).window] > Ink.GRID) for x, y in spots
        ]
        return spots[int(np.argsort(covered)[dice.pick(0, 0, 0, 2)])]

    def _draw_card(self, canvas: Canvas, card: Box) -> None:
        style, dice = self.style, self.dice
        edge = Stroke(mix(style.paper, style.ink, dice.pick(0.2, 0.2, 1)), dice.uniform(0.7, 1.2))
        crossed = (canvas.labels.ink[card.window] > Ink.GRID).mean() > 0.1 if card.share_in(canvas.box) else False
        if self.inverted:
            canvas.cover(card, mix(style.ink, style.paper, dice.uniform(0.05, 0.25)), None)
            self.pen = replace(self.pen, colour=style.paper)
        elif self.place == "inside" and (dice.chance(0.6) or crossed):
            canvas.cover(
                card, dice.pick(style.panel, style.paper), edge if dice.chance(0.85) else None, dice.pick(1, 0.8)
            )
        elif dice.chance(0.12):
            canvas.rectangle(card, None, edge)

    def draw(self, canvas: Canvas, box: Box, area: Box) -> None:
        style, dice, em = self.style, self.dice, self.pen.face.size
        left, top = self._corner(canvas, box, area)
        right = box.right if self.columns and self.place == "bottom" and dice.chance(0.6) else left + self.width
        self._draw_card(canvas, Box(left, top, right, top + self.height))
        left, top = left + self.pad, top + self.pad / 2 + self.pitch / 2
        columns = [right - 0.5 * em - self.pace * column for column in range(self.columns)]
        if self.heading:
            pen = style.type(1.05 * em / style.em, dice.pick(0, 1), self.pen.colour)
            canvas.write(self.heading, (left + dice.pick(0, self.key_width + self.gap), top), pen, Role.NOTE, (0, 0.5))
            for x in columns:
                canvas.write(
                    dice.pick("min", "max", "avg", "Value", "Step", "Last"), (x, top), pen, Role.NOTE, (1, 0.5)
                )
        tinted, ragged, accent = (
            not (style.mono or style.plain) and dice.chance(0.1),
            dice.chance(0.4),
            any_colour(dice),
        )
        for series, name, (x, y), width in zip(self.series, self.names, self.spots, self.widths, strict=True):
            x, y = left + x, top + y
            if self.checked:
                furniture.check_box(canvas, (x + em / 2, y), em, accent)
                x, width = x + 1.8 * em, width - 1.8 * em
            key = x + width - self.key_width if self.flipped else x
            at, side = (key + self.key_width + self.gap, y), 0.0
            if self.flipped:
                at, side = ((x, y), 0.0) if ragged else ((key - self.gap, y), 1.0)
            pen = replace(self.pen, colour=series.look.colour) if tinted else self.pen
            if lines := canvas.write(name, at, pen, Role.LEGEND, (side, 0.5), key=1 if self.flipped else -1):
                middle, half = lines[0].centre[1] if ragged and len(lines) > 1 else y, self.key_height / 2
                self._draw_key(canvas, series, Box(key, middle - half, key + self.key_width, middle + half))
            for column in columns:
                canvas.write(furniture.figure_text(dice), (column, y), self.pen, Role.NOTE, (1, 0.5))

    def _draw_key(self, canvas: Canvas, series: Series, box: Box) -> None:
        look, (x, y), key = series.look, box.centre, "own" if self.style.mono else self.key
        if self.style.panel != self.style.paper and self.style.tick[1] % 1 < 0.3:
            canvas.rectangle(box.grown(2), self.style.panel)
        if series.kind in ("line", "scatter", self.outlined) and key == "own":
            if look.stroke:
                canvas.line([(box.left, y), (box.right, y)], look.stroke)
            if look.marker:
                shares = self.marker_places if look.stroke else (0.5,)
                marks.markers(canvas, [(box.left + share * box.width, y) for share in shares], look, Ink.SWATCH)
            half = max(look.radius + 0.5 if look.marker else 0, look.stroke.width / 2 if look.stroke else 0, 2.5)
            reach = box.width / 2 if look.stroke else half
            canvas.label_box(Box(x - reach, y - half, x + reach, y + half), Ink.SWATCH)
        elif key in ("dot", "ring"):
            fill, rim = (look.colour, None) if key == "dot" else (None, Stroke(look.colour, 1.6))
            canvas.shape(circle((x, y), box.height / 2), fill, rim, Ink.SWATCH, look.alpha)
        elif key == "frame":
            canvas.rectangle(box, look.colour, Stroke(look.colour, 1.5), Ink.SWATCH, 0.3 * (self.gap % 1 < 0.6))
        elif key == "dash":
            canvas.line([(box.left, y), (box.right, y)], Stroke(look.colour, max(box.height / 3, 2)))
            canvas.label_box(Box(box.left, y - 2.5, box.right, y + 2.5), Ink.SWATCH)
        else:
            marks.block(canvas, box, look, Ink.SWATCH)
