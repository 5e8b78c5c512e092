"""Scatter charts: clouds, sweeps along fitted curves, and means over categories."""

from dataclasses import replace

import numpy as np

from training.generator import scales, words
from training.generator.canvas import Canvas, Stroke
from training.generator.curves import along_axis, draw_trace, named, value_axis
from training.generator.dice import Dice
from training.generator.scales import Plot, Series
from training.generator.shapes import shape
from training.generator.style import DASHES, Style, mix, traces
from unchart.arrays import Floats, Ints
from unchart.drawing.box import Box
from unchart.vision.maps import Ink

PLACES = 200  # along the axis, at which a point may stand


def scatter_chart(dice: Dice, style: Style, box: Box) -> Plot:
    if not style.plain and dice.chance(0.28):
        return _means_chart(dice, style, box)
    swept = not style.plain and dice.chance(0.22)
    picks, rows = _sweeps(dice) if swept else _clouds(dice, style.plain)
    x_axis, grid = along_axis(dice, style, PLACES, box.width / style.em)
    y_axis, values = value_axis(dice, style, rows, box.height / style.em, dice.chance(0.5 if swept else 0.1))
    looks = traces(dice, style, len(rows), False, True)
    series = [
        Series(name, "scatter", look, grid[p], y, y_axis)
        for name, look, p, y in zip(named(dice, len(rows)), looks, picks, values, strict=True)
    ]
    extras = {"fit": dice.chance(0.75 if swept else 0.55), "error_bars": len(picks[0]) < 15 and dice.chance(0.4)}
    if not style.plain and len(picks[0]) < 15:
        extras |= {"error_bars": dice.chance(0.7), "x_errors": dice.chance(0.3), "snug": dice.chance(0.35)}
    tags = [tag for tag, drawn in extras.items() if drawn] + ["swept"] * swept
    return Plot("scatter", x_axis, y_axis, series, lambda c, p: _draw_scatter(c, p, dice, style), tags=tags)


def _clouds(dice: Dice, plain: bool) -> tuple[list[Ints], list[Floats]]:
    """Places and heights. Whole-number data stand in columns or rows, and may pile up at zero."""
    number = dice.count(1, 5)
    count = dice.count(4, 25 if plain else dice.pick(220, 220, 220, 900) // number)
    form, noise = dice.pick("straight", "straight", "rise", "decay"), dice.spread(0.02, 0.4)
    layout = dice.weighted({"free": 6, "even": 2 * (count < 40), "columns": 1.5 * (not plain), "skewed": 1 - plain})
    picks, rows, pitch = [], [], dice.randint(5, 25)
    levels, floored = dice.randint(4, 12) * (not plain and dice.chance(0.12)), not plain and dice.chance(0.2)
    for _ in range(number):
        shares = dice.arrays.random(count) ** (2.5 if layout == "skewed" else 1)
        places = np.linspace(4, PLACES - 5, count) if layout == "even" else 2 + shares * (PLACES - 4)
        picks.append((places // pitch * pitch if layout == "columns" else places).astype(np.int64))
        trend = shape(dice, form, PLACES) * dice.uniform(0.3, 1) + dice.uniform(0, 0.5)
        row = trend[picks[-1]] + dice.arrays.normal(0, noise, count)
        row = np.maximum(row - 0.25, 0) if floored and row.max() > 0.5 else row
        rows.append(np.rint(row * levels) / levels if levels else row)
    return picks, rows


def _sweeps(dice: Dice) -> tuple[list[Ints], list[Floats]]:
    """An instrument's close, even readings along a family of smooth curves."""
    number, count = dice.count(1, 8), dice.count(7, 60)
    places = np.linspace(dice.randint(2, 50), dice.randint(150, PLACES - 3), count).astype(np.int64)
    common, gap = np.linspace(0, 1, count) ** dice.spread(0.4, 4), dice.spread(0.04, 0.3)
    common, closing = common[:: dice.pick(1, 1, -1)], dice.uniform(0, 0.7)
    noise = dice.arrays.normal(0, dice.pick(0, 0.003, 0.01), (number, count))
    return [places] * number, [common + index * gap * (1 - closing * common) + noise[index] for index in range(number)]


def _means_chart(dice: Dice, style: Style, box: Box) -> Plot:
    """Points over categories: means with their error bars, or strips of observations."""
    number, count, each = dice.count(1, 4), dice.randint(2, 9), dice.pick(1, 1, 1, dice.count(3, 12))
    places, dodge = np.arange(count).repeat(each), dice.pick(0, 0.6 / number)
    rows: list[Floats] = [
        dice.arrays.uniform(0.2, 1, count)[places] + dice.arrays.normal(0, 0.1, len(places)) for _ in range(number)
    ]
    lying = dice.chance(0.35)
    y_axis, values = value_axis(dice, style, rows, box.width / style.em / 2.5 if lying else box.height / style.em)
    jitter = dice.arrays.uniform(-0.15, 0.15, len(places)) * (each > 1)
    looks = traces(dice, style, number, False, True)
    if number == each == 1 and dice.chance(0.4):  # the bars say it all: a speck marks the mean, or nothing does
        looks = [replace(looks[0], marker=dice.pick("", "o"), radius=max(style.em * 0.13, 1.5))]
    series = [
        Series(name, "scatter", look, places + jitter + dodge * (index - (number - 1) / 2), y, y_axis)
        for index, (name, look, y) in enumerate(zip(named(dice, number), looks, values, strict=True))
    ]
    x_axis, tags = scales.categorical(words.categories(dice, count)), ["error_bars"] * (each == 1)

    def draw(canvas: Canvas, plot: Plot) -> None:
        if lying and dice.chance(0.7):  # the line of no effect
            stroke = Stroke(mix(style.ink, style.panel, dice.uniform(0, 0.5)), 1, dice.pick((), (4, 3), (1, 2)))
            canvas.line(plot.points([x_axis.low, x_axis.high], np.median(values)), stroke, Ink.GRID)
        _draw_scatter(canvas, plot, dice, style)

    return Plot("scatter", x_axis, y_axis, series, draw, lying, tags=tags)


def _draw_scatter(canvas: Canvas, plot: Plot, dice: Dice, style: Style) -> None:
    above = dice.chance(0.4)
    if not above:
        _draw_fits(canvas, plot, dice, style)
    for series in plot.series:
        draw_trace(canvas, plot, series, dice, style)
    if above:
        _draw_fits(canvas, plot, dice, style)


def _draw_fits(canvas: Canvas, plot: Plot, dice: Dice, style: Style) -> None:
    """The markers keep their label where a line passes over them."""
    swept, marked = "swept" in plot.tags, canvas.labels.ink == Ink.MARKER
    inked, width = dice.chance(0.4), dice.uniform(0.7, 2.4)
    limits = "" if swept or style.plain else dice.weighted({"": 4, "band": 5, "lines": 1})
    shade = None if style.plain or dice.chance(0.45) else mix(style.ink, style.panel, dice.uniform(0, 0.6))
    for series in plot.series * ("fit" in plot.tags):
        if len(set(series.x)) < 6:
            continue
        fitted = np.polynomial.Polynomial.fit(series.x, series.y, 4 if swept else dice.pick(1, 1, 1, 2, 3))
        x, y = fitted.linspace(60, [plot.x.low, plot.x.high] if dice.chance(0.25) else None)
        inside = (y > plot.y.low) & (y < plot.y.high)
        x, y = x[inside], y[inside]
        if len(x) < 2:
            continue
        dash = tuple(step * max(width, 1.2) for step in dice.choice(DASHES)) * dice.chance(0.35)
        stroke = Stroke(style.ink if inked else series.look.colour, width, dash)
        reach = plot.y.span * dice.uniform(0.02, 0.12) * (1 + np.linspace(-1, 1, len(x)) ** 2)
        upper, lower = (plot.points(x, (y + sign * reach).clip(plot.y.low, plot.y.high)) for sign in (1, -1))
        if limits == "band":
            ring = np.vstack([upper, lower[::-1]])
            canvas.shape(ring, shade or series.look.colour, None, Ink.AREA, dice.uniform(0.12, 0.45))
        for limit in (upper, lower) * (limits == "lines"):
            canvas.line(limit, Stroke(stroke.colour, max(0.6 * width, 0.7), (2, 2)), Ink.LINE)
        canvas.line(plot.points(x, y), stroke, Ink.LINE)
    canvas.labels.ink[marked] = Ink.MARKER
