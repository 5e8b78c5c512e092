"""Candlesticks, waterfalls, violins, bubbles and bare traces, labelled as the plain marks that they are made of."""

from dataclasses import replace
from typing import Any

import numpy as np

from training.generator import marks, scales, words
from training.generator.canvas import Canvas, Stroke
from training.generator.dice import Dice
from training.generator.scales import Plot, Series
from training.generator.shapes import DENSE_FORMS, shape
from training.generator.style import Look, Style, colours, traces
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink


def special_chart(dice: Dice, style: Style, box: Box) -> Plot:
    draw = dice.pick(_candles, _waterfall, _violins, _bubbles)
    count = dice.count(15, 70) if draw in (_candles, _bubbles) else dice.randint(3, 9)
    size, places = scales.magnitude(dice), np.arange(count, dtype=float)
    values = size * (0.25 + 0.55 * shape(dice, "walk" if draw is _candles else "noise", count))
    y = scales.linear(dice, style, 0, size, box.height / style.em)
    x = scales.categorical((words.periods if draw is _candles else words.categories)(dice, count))
    x = scales.linear(dice, style, -2, count + 1, box.width / style.em / 2) if draw is _bubbles else x
    looks = [Look(colour) for colour in colours(dice, style, 3)]
    series = [Series(None, "bar", looks[0], places, values, y)]
    return Plot("special", x, y, series, lambda canvas, plot: draw(canvas, plot, dice, style, looks))


def bare_traces(canvas: Canvas, dice: Dice, style: Style, box: Box) -> dict[str, Any]:
    """Recordings with a pair of scale bars in place of axes. They have no truth."""
    area, t, em = box.grown(-style.em), np.linspace(0, 1, 400), style.em
    start, rise, sign = dice.uniform(0.05, 0.3), dice.spread(0.004, 0.05), dice.pick(1, -1)
    after = (t - start).clip(0)
    event = (1 - np.exp(-after / rise)) * np.exp(-after / dice.spread(0.05, 0.4))
    course = dice.pick(event / event.max(), shape(dice, dice.choice(DENSE_FORMS), len(t)))
    for index, look in enumerate(traces(dice, style, dice.count(1, 4), True, False)):
        canvas.series += 1
        rows = 0.5 + sign * (0.8 * course * 0.7**index - 0.4) + dice.arrays.normal(0, dice.pick(0, 0.006), len(t))
        canvas.line(np.c_[area.left + 0.9 * t * area.width, area.top + rows * area.height], look.stroke, Ink.LINE)
    x, y = area.right - 4 * em, area.top + area.height * (0.95 if sign > 0 else 0.35)
    wide, high = area.width * dice.uniform(0.06, 0.2), area.height * dice.uniform(0.1, 0.3)
    canvas.line([(x - wide, y), (x, y), (x, y - high)], Stroke(style.ink, dice.uniform(1, 2.5)), Ink.AXIS)
    size = dice.pick(1, 2, 5, 10, 20, 50, 200)
    canvas.write(f"{size} {dice.pick('ms', 's')}", (x - wide / 2, y + em), style.pen, Role.NOTE)
    canvas.write(f"{size} {dice.pick('pA', 'mV')}", (x + em / 2, y - high / 2), style.pen, Role.NOTE, (0, 0.5))
    canvas.label_plot(area)
    return {"kind": "none", "tags": [], "series": []}


def _candles(canvas: Canvas, plot: Plot, dice: Dice, style: Style, looks: list[Look]) -> None:
    closes, half, hollow = plot.series[0].y, dice.uniform(0.25, 0.4), dice.chance(0.25)
    for x, (first, last) in enumerate(zip(np.r_[closes[0] * 0.97, closes], closes, strict=False)):
        look, (below, above) = looks[int(last > first)], dice.arrays.uniform(0, 0.06, 2) * plot.y.span
        stroke = Stroke(look.colour)
        marks.whisker(
            canvas, plot.point(x, min(first, last) - below), plot.point(x, max(first, last) + above), 0, stroke
        )
        body = Look(style.panel if hollow and last > first else look.colour, stroke)
        marks.block(canvas, plot.box(x - half, x + half, first, last), body, Ink.BOX)


def _waterfall(canvas: Canvas, plot: Plot, dice: Dice, style: Style, looks: list[Look]) -> None:
    levels, half, joined = plot.series[0].y.copy(), dice.uniform(0.25, 0.42), dice.chance(0.7)
    levels[-1] = levels[-2]
    for x, level in enumerate(levels):
        total = x in (0, len(levels) - 1)
        base = 0 if total else levels[x - 1]
        marks.block(
            canvas, plot.box(x - half, x + half, base, level), looks[2 if total else int(level > base)], Ink.BAR
        )
        if joined and x:
            canvas.line(plot.points([x - 1 + half, x - half], levels[x - 1]), Stroke(style.pen.colour, 0.8), Ink.GRID)


def _violins(canvas: Canvas, plot: Plot, dice: Dice, style: Style, looks: list[Look]) -> None:
    t, edge, alpha = np.linspace(-1, 1, 40), dice.pick(None, style.axis), dice.pick(1, 0.4)
    for x, middle in enumerate(plot.series[0].y):
        lobes = np.exp(-(((t - dice.arrays.uniform(-0.5, 0.5, (2, 1))) / dice.uniform(0.2, 0.5)) ** 2)).sum(axis=0)
        half, reach = 0.42 * lobes / lobes.max(), plot.y.span * dice.uniform(0.08, 0.2)
        ring = np.vstack([plot.points(x + side * half, middle + reach * t)[::side] for side in (1, -1)])
        canvas.shape(ring, looks[x % 3].colour, edge, Ink.AREA, alpha)
        marks.whisker(canvas, plot.point(x, middle - 0.7 * reach), plot.point(x, middle + 0.7 * reach), 0, style.axis)
        marks.block(
            canvas, plot.box(x - 0.04, x + 0.04, middle - reach / 4, middle + reach / 4), Look(style.ink), Ink.BOX
        )


def _bubbles(canvas: Canvas, plot: Plot, dice: Dice, style: Style, looks: list[Look]) -> None:
    alpha, largest = dice.uniform(0.4, 0.9), style.em * dice.uniform(1, 2.2)
    for centre in plot.points(plot.series[0].x, plot.series[0].y):
        canvas.series = dice.randrange(3) + 1
        look = looks[canvas.series - 1]
        radius = largest * dice.spread(0.15, 1)
        marks.markers(canvas, [centre], replace(look, marker="o", radius=radius, marker_fill=look.colour, alpha=alpha))
