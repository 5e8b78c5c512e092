"""Lay out a panel's axes, and draw its grid, spines, ticks and axis text."""

import math
from dataclasses import dataclass, replace

import numpy as np

from training.generator import words
from training.generator.canvas import LEADING, Canvas, Stroke
from training.generator.dice import Dice
from training.generator.fonts import measure, wrap
from training.generator.scales import Axis, Plot, linear, magnitude
from training.generator.style import Style, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

LEAST_SIDE = 40  # pixels of plot area that are kept however large the labels are


@dataclass
class Row:
    """The labels under a horizontal axis, made to fit."""

    labels: list[str]
    angle: float
    every: int
    depth: float
    staggered: bool = False


class Frame:
    def __init__(self, dice: Dice, style: Style, plot: Plot, box: Box) -> None:
        self.dice, self.style, self.plot = dice, style, plot
        self.across, self.upright = (plot.y, plot.x) if plot.horizontal else (plot.x, plot.y)
        em, titled = style.em, {"journal": 0.9, "program": 0.8, "web": 0.4}[style.school]
        self.gap = style.tick[1] * bool(style.tick_sides) + em * dice.uniform(
            0.25, 1.1 if style.school == "web" else 0.6
        )
        self.title_pen = style.type(dice.uniform(0.85, 1.3), dice.pick(0, 0, 0, 1))
        self.title_gap = em * dice.uniform(0.4, 1.3)
        self.titled = [
            not axis.hidden and dice.chance(titled * (0.5 if axis.scale == "category" else 1))
            for axis in (self.across, self.upright)
        ]
        self.turned = self.upright.scale != "category" and style.school != "web" and dice.chance(0.17)
        self.mirrored = not plot.y2 and not plot.horizontal and not style.plain and dice.chance(0.07)
        self.on_top = plot.horizontal and not style.plain and dice.chance(0.08)
        plainly = style.plain or self.mirrored or plot.y2 or plot.horizontal or plot.y.hidden
        self.perched = (
            style.school == "web" and not plainly and dice.chance(0.3 if style.panel != style.paper else 0.08)
        )  # labels stand on long grid lines
        self.inset = style.school == "web" and not plainly and dice.chance(0.1)  # x labels stand inside, by their lines
        self.bare = style.school != "web" and not plainly and dice.chance(0.04)  # a spectrum has no y labels
        self.titled[0] &= style.stacking != "upper"
        self.column = self._column(box)
        self.widths = [self._width(self.column, self.upright), self._width(plot.y2.labels, plot.y2) if plot.y2 else 0]
        if style.stacking:
            self.widths[0] = max(self.widths[0], 3.5 * em)
        title = self.title_gap + self.title_pen.face.size * 1.1
        left = self.gap + (self.widths[0] + title * self.titled[1]) * (not style.sharing)
        right = self.gap + self.widths[1] + title * self.titled[1] if plot.y2 else em * dice.spread(0.2, 2)
        self.third = plot.y2 is not None and not style.plain and box.width > 40 * em and dice.chance(0.2)
        right += 5.5 * em * self.third
        if style.stacking:
            left, right = self.widths[0] + 3.5 * em, right if plot.y2 else em
        left, right = (right, left) if self.mirrored else (left, right)
        self.row = self._row(max(box.width - left - right, LEAST_SIDE), box.height)
        top, bottom = em * (1.4 if self.upright.offset else 0.6), self.gap + self.row.depth + title * self.titled[0]
        top, bottom = top * (not style.stacking), bottom * (style.stacking != "upper" and not self.inset)
        top, bottom = (bottom, top) if self.on_top else (top, bottom)
        x, y = box.left + left, box.top + top
        plot.area = Box(x, y, max(box.right - right, x + LEAST_SIDE), max(box.bottom - bottom, y + LEAST_SIDE))
        self.across.ends = plot.area.span(0)
        for axis in filter(None, (self.upright, plot.y2)):
            axis.ends = plot.area.span(1)[:: 1 if axis.scale == "category" or "reversed" in plot.tags else -1][:2]  # type: ignore[assignment]

    def _column(self, box: Box) -> list[str]:
        if self.upright.scale != "category":
            return self.upright.labels
        lines = int(0.8 * box.height / len(self.upright.labels) / (LEADING * self.style.em))
        return [
            wrap(label, self.style.pen.face, box.width * 0.36, min(max(lines, 1), 3)) for label in self.upright.labels
        ]

    def _width(self, labels: list[str], axis: Axis) -> float:
        if axis.hidden or self.turned:
            return self.style.em * (not axis.hidden)
        return max(measure(label, self.style.pen.face) for label in labels)

    def _row(self, width: float, height: float) -> Row:
        axis, dice, face = self.across, self.dice, self.style.pen.face
        if (
            axis.hidden
            or self.style.stacking == "upper"
            or (self.style.school == "journal" and not (self.plot.horizontal or self.style.plain) and dice.chance(0.06))
        ):
            return Row([], 0, 1, 0)  # a panel may share the labels of one that was cropped away
        pitch = width / axis.span * (axis.ticks[1] - axis.ticks[0] if len(axis.ticks) > 1 else axis.span)
        widest, clear = max(measure(label, face) for label in axis.labels), face.size * dice.uniform(0.12, 0.6)
        if widest + clear < pitch and dice.chance(0.88 if axis.scale == "category" else 0.96):
            return Row(axis.labels, 0, 1, face.size * (1 + LEADING * any("\n" in label for label in axis.labels)))
        if widest + clear < 2 * pitch and not self.style.plain and dice.chance(0.08):
            return Row(axis.labels, 0, 1, 2.3 * face.size, staggered=True)
        wrapped = [wrap(label, face, pitch) for label in axis.labels]
        if axis.scale == "category" and max(measure(w, face) for w in wrapped) + clear < pitch and dice.chance(0.8):
            return Row(wrapped, 0, 1, face.size * LEADING * max(w.count("\n") + 1 for w in wrapped))
        if dice.chance(0.3 if axis.scale == "category" else 0.7) and widest < width / 4:
            return Row(axis.labels, 0, math.ceil((widest + clear) / pitch), face.size)
        angle = dice.weighted({45: 6, 90: 3, 30: 1.3, 60: 0.8, -45: 1.5, -90: 0.6, -30: 1, dice.uniform(20, 75): 0.7})
        sin = abs(math.sin(math.radians(angle)))
        labels = [wrap(label.replace("\n", " "), face, height * 0.36 / sin, 1) for label in axis.labels]
        depth = max(measure(label, face) for label in labels) * sin + face.size * 0.7
        return Row(labels, angle, math.ceil(face.size * 1.1 / sin / pitch), depth)

    def draw_ground(self, canvas: Canvas) -> None:
        style, area = self.style, self.plot.area
        if self.perched:
            area = area._replace(left=area.left - self.gap - self.widths[0] - style.em * self.dice.pick(0, 0.8))
        if style.panel != style.paper:
            canvas.rectangle(area, style.panel)
        if style.stripes and self.plot.x.scale == "category":
            shade = mix(style.panel, style.ink, self.dice.uniform(0.015, 0.05))
            for tick in self.plot.x.ticks[1::2]:
                end = min(tick + 0.5, self.plot.x.high)
                canvas.rectangle(self.plot.box(tick - 0.5, end, self.plot.y.low, self.plot.y.high), shade)
        elif not style.plain and self.dice.chance(0.04):
            start = self.dice.uniform(area.left, area.right - area.width * 0.2)
            stripe = Box(start, area.top, start + area.width * self.dice.uniform(0.03, 0.2), area.bottom)
            canvas.rectangle(stripe, mix(style.panel, style.ink, self.dice.uniform(0.05, 0.2)))
        if style.school == "journal" and not style.plain and self.dice.chance(0.1):  # a rule between two groups
            x = area.left + area.width * self.dice.pick(0.5, self.dice.uniform(0.2, 0.8))
            rule = Stroke(style.ink, style.axis.width * 0.7, self.dice.pick((), (1, 2), (5, 3)))
            canvas.line([(x, area.top), (x, area.bottom)], rule, Ink.GRID)
        faint = replace(style.grid, width=style.grid.width * (1 if style.dense else 0.6))
        for axis, key in ((self.plot.y, "v"), (self.plot.x, "c")):
            if key in style.grids and not axis.hidden:
                for values, stroke in (
                    (axis.minor * (self.dice.chance(0.6) or style.dense), faint),
                    (self._stops(axis), style.grid),
                ):
                    self._rules(canvas, axis, values, area.span(axis is self.across), stroke, Ink.GRID)

    def _stops(self, axis: Axis) -> list[float]:
        """Where tick marks and grid lines stand: some programs put them between categories."""
        if axis.scale == "category" and axis.low == -0.5 and self.style.tick[1] % 1 < 0.4:
            return [tick - 0.5 for tick in axis.ticks] + [axis.high]
        return axis.ticks[:: self.row.every if axis is self.across else 1]

    def _rules(
        self, canvas: Canvas, axis: Axis, values: list[float], reach: tuple[float, float], stroke: Stroke, ink: Ink
    ) -> None:
        pairs = np.array([[(p, reach[0]), (p, reach[1])] for p in axis.pixel(values)]).reshape(-1, 2, 2)
        canvas.segments(pairs if axis is self.across else pairs[..., ::-1], stroke, ink)

    def draw_axes(self, canvas: Canvas) -> None:
        style, plot, (left, top, right, bottom) = self.style, self.plot, self.plot.area
        spines, sides = style.spines + "r" * bool(plot.y2 and "l" in style.spines), style.tick_sides
        if plot.horizontal and spines == "b":
            spines = "l"
        if plot.y.hidden:
            spines, sides = ("l" if plot.horizontal else "b") * (plot.y.low == 0 and bool(spines)), ""
        edges = {"l": (left, top, left, bottom), "b": (left, bottom, right, bottom)}
        edges |= {"r": (right, top, right, bottom), "t": (left, top, right, top)}
        canvas.segments([edges[side] for side in spines], style.axis, Ink.AXIS)
        if plot.y.low < 0 < plot.y.high and plot.y.scale == "linear" and self.dice.chance(0.5):
            self._rules(canvas, plot.y, [0], plot.area.span(plot.horizontal), style.axis, Ink.AXIS)
        places = {"l": (self.upright, left, -1), "r": (plot.y2 or self.upright, right, 1)}
        places |= {"b": (self.across, bottom, 1), "t": (self.across, top, -1)}
        for side in sides + "r" * bool(plot.y2 and sides):
            axis, at, out = places[side]
            for values, share in ((self._stops(axis), 1.0), (axis.minor, 0.55)):
                reach = at - out * share * style.tick[0], at + out * share * style.tick[1]
                self._rules(canvas, axis, values, reach, style.axis, Ink.AXIS)

    def draw_text(self, canvas: Canvas) -> None:
        area = self.plot.area
        self._draw_row(canvas)
        if not (self.upright.hidden or self.style.sharing or self.bare):
            self._draw_column(canvas, self.upright, self.column, 1 if self.mirrored else -1, self.widths[0])
        if self.plot.y2:
            self._draw_column(canvas, self.plot.y2, self.plot.y2.labels, 1, self.widths[1])
        if self.third:
            self._draw_third(canvas, area.right + self.gap + self.widths[1] + 2.6 * self.style.em)
        if self.across.offset and not self.across.hidden:
            at = (area.right, area.bottom + self.gap + self.row.depth + 2)
            canvas.write(self.across.offset, at, self.style.pen, Role.OFFSET, (1, 0))

    def _draw_third(self, canvas: Canvas, x: float) -> None:
        """A further value axis, set off from the plot."""
        area, style = self.plot.area, self.style
        axis = replace(
            linear(self.dice, style, 0, magnitude(self.dice), area.height / style.em), ends=area.span(1)[::-1]
        )
        canvas.line([(x, area.top), (x, area.bottom)], style.axis, Ink.AXIS)
        self._rules(canvas, axis, axis.ticks, (x, x + 4), style.axis, Ink.AXIS)
        for tick, label in zip(axis.ticks, axis.labels, strict=True):
            canvas.write(label, (x + 7, float(axis.pixel(tick))), style.pen, Role.Y_TICK, (0, 0.5))

    def _draw_row(self, canvas: Canvas) -> None:
        row, area, out = self.row, self.plot.area, -1 if self.on_top else 1
        y = (area.top if self.on_top else area.bottom) + out * self.gap
        align = (float(row.angle * out > 0), 0.5) if row.angle else (0.5, float(self.on_top))
        centred = 0 < abs(row.angle) < 90 and self.dice.chance(0.2)
        pen, em = self.style.pen, self.style.em
        if self.inset and not row.angle:
            pen, align = (
                replace(pen, colour=mix(pen.colour, self.style.paper, self.dice.uniform(0, 0.65))),
                (-0.12, 1.0),
            )
            y = area.bottom - 0.3 * em
        for index, (tick, label) in enumerate(list(zip(self.across.ticks, row.labels, strict=False))[:: row.every]):
            drop = 0.3 * (row.angle % 90 != 0) + 1.3 * (row.staggered and index % 2)
            at = (float(self.across.pixel(tick)), y + out * em * drop)
            if centred:
                half = measure(label, self.style.pen.face) / 2
                at = (at[0] + math.copysign(half * math.cos(math.radians(row.angle)), row.angle), at[1])
            canvas.write(label, at, pen, Role.X_TICK, align, row.angle)
        if self.titled[0] and self.across.scale == "category" and not self.style.plain and self.dice.chance(0.2):
            self._draw_groups(canvas, y + out * (row.depth + self.title_gap * 0.8))
        elif self.titled[0]:
            title = wrap(words.axis_title(self.dice), self.title_pen.face, area.width, 1)
            at = (area.centre[0], y + out * (row.depth + self.title_gap * 0.8))
            canvas.write(title, at, self.title_pen, Role.AXIS_TITLE, (0.5, float(self.on_top)))

    def _draw_groups(self, canvas: Canvas, y: float) -> None:
        """Names for runs of categories, in place of one title."""
        area, count = self.plot.area, self.dice.count(2, 4)
        for index, name in enumerate(words.names(self.dice, count)):
            at = (area.left + area.width * (index + 0.5) / count, y)
            canvas.write(name, at, self.title_pen, Role.AXIS_TITLE, (0.5, float(self.on_top)))
            if index:
                x = area.left + area.width * index / count
                canvas.line([(x, area.bottom), (x, y + self.style.em)], self.style.axis, Ink.AXIS)

    def _draw_column(self, canvas: Canvas, axis: Axis, labels: list[str], out: int, width: float) -> None:
        area, pen, dice = self.plot.area, self.style.pen, self.dice
        edge = area.left if out < 0 else area.right
        x, align = edge + out * self.gap, (float(out < 0), 0.5)
        if self.style.school == "web" and out < 0 and dice.chance(0.5 if self.perched else 0.08):
            x, align = x - width, (0.0, 0.5)
        if self.perched:
            align = (align[0], 1.4)
        if self.turned:
            align = (0.5, float(out < 0))
        for tick, label in zip(axis.ticks, labels, strict=True):
            canvas.write(label, (x, float(axis.pixel(tick))), pen, Role.Y_TICK, align, 90 * self.turned)
        if axis.offset:
            canvas.write(axis.offset, (edge, area.top - pen.face.size * 0.4), pen, Role.OFFSET, (float(out > 0), 1))
        if self.titled[1]:
            angle = -90 if out > 0 and dice.chance(0.5) else 90
            title = wrap(words.axis_title(dice), self.title_pen.face, area.height * 1.1, dice.pick(1, 1, 2))
            at = (edge + out * (self.gap + width + self.title_gap), area.centre[1])
            for text in (title, title.split("\n")[0]):
                if canvas.write(text, at, self.title_pen, Role.AXIS_TITLE, (0.5, float(out * angle < 0)), angle):
                    break
