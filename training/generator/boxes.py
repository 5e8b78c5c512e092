"""Box plots."""

from dataclasses import replace

import numpy as np

from training.generator import marks, scales, words
from training.generator.canvas import WHITE, Canvas, Stroke
from training.generator.dice import Dice
from training.generator.scales import Plot, Series
from training.generator.style import Look, Style, fills, lightness, speck
from unchart.drawing.box import Box
from unchart.vision.maps import Ink


def box_plot(dice: Dice, style: Style, box: Box) -> Plot:
    number, count, size = dice.pick(1, 1, 1, 2, 3), dice.count(2, 11), scales.magnitude(dice)
    steps = dice.arrays.uniform(dice.pick(0.03, 0.03, -0.05), 0.25, (number, count, 5)).clip(0.002)
    levels = (np.cumsum(steps, axis=2) + dice.arrays.uniform(0, 0.7, (number, count, 1))) * size
    y = scales.linear(dice, style, float(levels.min()) * 0.7, float(levels.max()) * 1.1, box.height / style.em / 1.5)
    outline = Stroke(style.ink, style.axis.width * dice.uniform(0.8, 1.3))
    looks = [replace(look, stroke=outline) for look in fills(dice, style, number)]
    if number == 1 and dice.chance(0.5):
        looks = [Look(style.panel if style.plain else dice.pick(style.panel, style.paper), outline)]
    own = fills(dice, style, count) if number == 1 and dice.chance(0.25) else looks[:1] * count
    width, capped = dice.uniform(0.4, 0.85) / number, dice.pick(0, 0.5, 0.5, 1)
    arm = replace(outline, dash=dice.pick((), (), (), (4, 3)))
    median = Stroke(dice.pick(style.ink, style.ink, (1.0, 0.5, 0.05)), outline.width * dice.pick(1, 2))
    pale = replace(median, colour=WHITE)
    dot = Look(style.ink, None, dice.pick("o", "o", "+", "D"), style.em * 0.2, dice.pick(None, style.ink), outline)
    observed, jitter = (0, 0.0) if style.plain or dice.chance(0.55) else (dice.count(6, 40), dice.uniform(0.1, 0.9))
    small = speck(dice, style) if observed else dot

    def draw(canvas: Canvas, plot: Plot) -> None:
        for index, place in np.ndindex(number, count):
            x, half = place + (index - (number - 1) / 2) * width, width * 0.44
            least, low, middle, high, most = levels[index, place]
            cap = capped * abs(float(plot.x.pixel(half) - plot.x.pixel(0)))
            marks.whisker(canvas, plot.point(x, low), plot.point(x, least), cap, arm)
            marks.whisker(canvas, plot.point(x, high), plot.point(x, most), cap, arm)
            look = looks[index] if index else replace(own[place], stroke=outline)
            marks.block(canvas, plot.box(x - half, x + half, low, high), look, Ink.BOX)
            canvas.line(plot.points([x - half, x + half], middle), pale if lightness(look.colour) < 0.2 else median)
            canvas.label_seam(plot.box(x - half, x + half, low, middle))
            if observed:
                values = np.interp(dice.arrays.uniform(0, 4, observed), range(5), levels[index, place])
                shifts = half * dice.arrays.uniform(-jitter, jitter, observed)
                marks.markers(canvas, plot.points(x + shifts, values), small)
            elif dice.chance(0.3):
                marks.markers(canvas, plot.points(x, dice.arrays.uniform(most, y.high, dice.count(1, 3))), dot)

    names: list[str | None] = list(words.names(dice, number)) if number > 1 else [None]
    places = np.arange(count, dtype=float)
    series = [Series(n, "box", k, places, row[:, 2], y) for n, k, row in zip(names, looks, levels, strict=True)]
    return Plot("box", scales.categorical(words.categories(dice, count)), y, series, draw, dice.chance(0.12))
