"""Line and area charts."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.interpolate import PchipInterpolator

from training.generator import marks, scales, words
from training.generator.canvas import Canvas, Colour, Stroke
from training.generator.dice import Dice
from training.generator.scales import Axis, Plot, Series
from training.generator.shapes import courses, shape
from training.generator.style import Look, Style, colours, mix, traces
from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink


def along_axis(dice: Dice, style: Style, count: int, room: float) -> tuple[Axis, Floats]:
    form = dice.weighted({"category": 6 * (count <= 40), "years": 3 * (count > 4), "linear": 4, "log": 0.7})
    x = np.arange(count, dtype=float)
    if form == "category":
        labels = words.periods(dice, count) if dice.chance(0.8) else words.categories(dice, count, 2)
        return scales.categorical(labels, dice.pick(0.5, 0.5, 0.2, 0)), x
    if form == "years":
        first, length = dice.randint(1900, 2010), count - 1 if count < 70 else dice.randint(4, 60)
        return scales.years(dice, first, first + length), first + x * length / (count - 1)
    if form == "log":
        x = dice.randint(-4, 2) + x / (count - 1) * dice.uniform(2, 6)
        return scales.logarithmic(dice, x[0], x[-1]), x
    x = (x / (count - 1) + dice.pick(0, 0, 0, 0.1, -0.5, 1)) * dice.spread(1, 3000)
    axis = scales.linear(dice, style, x[0], x[-1], room / 2, snug=True)
    if not style.plain and dice.chance(0.55 if style.school == "web" else 0.15):
        axis.labels = dice.pick(words.periods, words.clock, words.clock)(dice, len(axis.ticks))
    elif not style.plain and count < 15 and dice.chance(0.4):
        x = np.sort(dice.arrays.uniform(0, 1, count) ** 2) * np.ptp(x) + x[0]  # uneven doses
    return axis, x


def value_axis(
    dice: Dice, style: Style, rows: list[Floats], room: float, log: bool = False
) -> tuple[Axis, list[Floats]]:
    size, shift = scales.magnitude(dice), dice.pick(0, 0, 0, 0.2, 1, -0.4, -0.6)
    if log:
        size = dice.uniform(2, 6) / max(float(np.ptp(rows)), 0.1)
        shift = dice.randint(-5, 2) / size
    rows = [(row + shift) * size for row in rows]
    low, high = float(np.min(rows)), float(np.max(rows))
    if log:
        return scales.logarithmic(dice, low, high + 0.01), rows
    return scales.linear(dice, style, 0 if low > 0 and dice.chance(0.4) else low, high, room), rows


def named(dice: Dice, count: int) -> list[str | None]:
    return [None] if count == 1 and dice.chance(0.8) else list(words.names(dice, count))


def _survival_chart(dice: Dice, style: Style, box: Box) -> Plot:
    """Stairs that fall from one start, or rise from it, at the same times or each at its own."""
    number, count, together = dice.randint(1, 6), dice.count(8, 120), dice.chance(0.4)
    end, top, rising = dice.spread(5, 3000), dice.pick(1, 100), dice.chance(0.4)
    y_axis = scales.linear(dice, style, 0, top, box.height / style.em, snug=dice.chance(0.5))
    series = []
    for name, look in zip(named(dice, number), traces(dice, style, number, True, False), strict=True):
        x = np.linspace(0, end, count) if together else np.r_[0, np.sort(dice.arrays.uniform(0, end, count - 1))]
        y = np.cumprod(np.r_[1, 1 - dice.arrays.uniform(0, min(dice.spread(0.8, 5) / count, 0.7), count - 1)])
        series.append(Series(name, "line", look, x, top * (1 - y if rising else y), y_axis))
    x_axis = scales.linear(dice, style, 0, end, box.width / style.em / 2, snug=True)
    tags = ["steps"] + ["band"] * dice.chance(0.25) + ["censored"] * (not rising and dice.chance(0.45))
    tags += ["at_risk"] * (number < 5 and box.height > 22 * style.em and dice.chance(0.5))
    return Plot("line", x_axis, y_axis, series, lambda c, p: _draw_lines(c, p, dice, style), tags=tags)


def _loop_chart(dice: Dice, style: Style, box: Box) -> Plot:
    """Paths that turn back: hysteresis, cycles and orbits."""
    number, turn = dice.count(1, 4), np.linspace(0, 2 * np.pi * dice.pick(1, 1, 3), 240)
    steep, lag, xs, ys = dice.spread(0.5, 12), dice.uniform(0.05, 0.6), [], []
    for size in dice.arrays.uniform(0.4, 1, number):
        xs.append(size * np.cos(turn) * np.exp(-turn * 0.05 * (turn[-1] > 7)))
        ys.append(size * np.tanh(steep * (xs[-1] + lag * size * np.sin(turn))) + dice.uniform(-0.1, 0.1) * np.sin(turn))
    x_axis = scales.linear(dice, style, float(np.min(xs)), float(np.max(xs)), box.width / style.em / 2)
    y_axis, values = value_axis(dice, style, ys, box.height / style.em)
    parts = zip(named(dice, number), traces(dice, style, number, True, False), xs, values, strict=True)
    series = [Series(name, "line", look, x, y, y_axis) for name, look, x, y in parts]
    return Plot("line", x_axis, y_axis, series, lambda c, p: _draw_lines(c, p, dice, style), tags=["loop"])


def _stairs(points: Floats) -> Floats:
    return np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])


def _spline(points: Floats) -> Floats:
    if len(points) < 3:
        return points
    return np.asarray(PchipInterpolator(np.arange(len(points)), points)(np.arange(0, len(points) - 0.99, 0.125)))


def line_chart(dice: Dice, style: Style, box: Box) -> Plot:
    if not style.plain and dice.chance(0.14):
        return _survival_chart(dice, style, box)
    if not style.plain and dice.chance(0.05):
        return _loop_chart(dice, style, box)
    number = dice.count(1, 4) if style.plain or dice.chance(0.8) else dice.count(4, dice.pick(12, 12, 40))
    count = dice.count(3, 40) if dice.chance(0.6) else dice.count(40, 150 if style.plain else 600)
    marked = count <= 70 and dice.chance(0.8 if style.school == "journal" else 0.62)
    x_axis, x = along_axis(dice, style, count, box.width / style.em)
    rows, room = courses(dice, number, count), box.height / style.em
    second = number // 2 if number > 1 and dice.chance(0.08) else 0
    y_axis, values = value_axis(
        dice, style, rows[: number - second], room, dice.chance(0.05 if style.school == "web" else 0.17)
    )
    y2, others = value_axis(dice, style, rows[-second:], room) if second else (None, [])
    looks, axes = traces(dice, style, number, True, marked), [y_axis] * len(values) + [y2 or y_axis] * second
    series = [
        Series(name, "line", look, x, y, axis)
        for name, look, y, axis in zip(named(dice, number), looks, values + others, axes, strict=True)
    ]
    for one in series[1:] * (not style.plain and count > 8 and dice.chance(0.15)):
        start = dice.randrange(count // 2 + 1)
        one.x, one.y = x[start:], one.y[start:]
    if not style.plain and marked and count >= 4 * number and dice.chance(0.08):  # the series take turns
        for index, one in enumerate(series):
            one.x, one.y = one.x[index::number], one.y[index::number]
    extras = {
        "steps": not marked and count < 80 and dice.chance(0.1),
        "band": not marked and number < 4 and dice.chance(0.28),
        "error_bars": marked and count < 14 and dice.chance(0.55 if style.school == "journal" else 0.08),
        "value_labels": count < 36 and number < 4 and dice.chance(0.65 if style.school == "web" else 0.07),
        "reversed": not style.plain and dice.chance(0.02),
    }
    extras["washed"] = not style.plain and not extras["band"] and dice.chance(0.25 if style.school == "web" else 0.02)
    extras["smooth"] = not style.plain and count < 30 and not extras["steps"] and dice.chance(0.12)
    extras["sparse_markers"] = not style.plain and not marked and count > 40 and dice.chance(0.12)
    extras["raw"] = not style.plain and count > 40 and number < 5 and dice.chance(0.08)
    profile = not style.plain and x_axis.scale == "linear" and not second and dice.chance(0.06)
    for one, look in zip(series, traces(dice, style, number, True, True) * extras["sparse_markers"], strict=False):
        one.look = look
    y_axis.hidden = extras["value_labels"] and not second and not style.plain and dice.chance(0.2)
    naming = "ends" if not second and dice.chance(0.12 if style.school == "program" else 0.28) else "legend"
    tags = [tag for tag, drawn in extras.items() if drawn]
    return Plot("line", x_axis, y_axis, series, lambda c, p: _draw_lines(c, p, dice, style), profile, y2, naming, tags)


def _draw_lines(canvas: Canvas, plot: Plot, dice: Dice, style: Style) -> None:
    for series in plot.series * ("band" in plot.tags):
        reach = series.axis.span * dice.spread(0.03, 0.2) * (0.5 + shape(dice, "rise", len(series.x)))
        ends = [np.clip(series.y + sign * reach, series.axis.low, series.axis.high) for sign in (1, -1)]
        upper, lower = (plot.points(series.x, end, series.axis) for end in ends)
        upper, lower = (_stairs(edge) if "steps" in plot.tags else edge for edge in (upper, lower))
        canvas.shape(np.vstack([upper, lower[::-1]]), series.look.colour, None, Ink.AREA, dice.uniform(0.12, 0.4))
    if "washed" in plot.tags and not plot.horizontal:  # a tint under a line adds nothing to it, so it stays background
        strength = dice.uniform(0.08, 0.6) / len(plot.series) ** 0.4
        for series in plot.series[:4]:
            feet = [(plot.point(x, plot.y.low)[0], plot.area.bottom) for x in series.x[[-1, 0]]]
            ring = np.vstack([plot.points(series.x, series.y, series.axis), feet])
            canvas.fade(ring, series.look.colour, (strength, strength * dice.pick(0, 0, 0.2, 1) * (strength < 0.25)))
    if not style.plain and dice.chance(0.06):
        level = plot.y.low + plot.y.span * dice.uniform(0.2, 0.85)
        stroke = Stroke(dice.pick(style.ink, (0.8, 0.1, 0.1)), dice.uniform(1, 2), dice.pick((), (6, 3), (6, 3)))
        canvas.line(plot.points([plot.x.low, plot.x.high], level), stroke, Ink.LINE)
    for series in plot.series * ("raw" in plot.tags):  # the readings, pale, behind their running mean
        noisy = series.y + dice.arrays.normal(0, 0.04 * series.axis.span, len(series.y))
        canvas.series += 1
        pale = Stroke(mix(style.panel, series.look.colour, 0.25), 1.2)
        canvas.line(plot.points(series.x, noisy.clip(series.axis.low, series.axis.high), series.axis), pale, Ink.LINE)
    for series in plot.series:
        draw_trace(canvas, plot, series, dice, style)
    if "value_labels" in plot.tags:
        pen = style.type(dice.uniform(0.9, 1.1), dice.pick(0, 1), mix(style.ink, style.paper, 0.15))
        pen = replace(pen, halo=style.panel if dice.chance(0.5) else None)
        tinted = dice.chance(0.25)
        digits, rise = max(plot.y.digits - dice.pick(-1, 0, 1, 1), 0), style.em * dice.uniform(0.5, 1.1)
        for index, series in enumerate(plot.series):
            below = index > 0 and dice.chance(0.5)
            pen = replace(pen, colour=series.look.colour) if tinted else pen
            for (x, y), value in zip(plot.points(series.x, series.y, series.axis), series.y, strict=True):
                text = series.axis.numerals.write(series.axis.truth(value), digits + 6 * (series.axis.scale == "log"))
                canvas.write(text, (x, y + rise if below else y - rise), pen, Role.VALUE, (0.5, float(not below)))


def draw_trace(canvas: Canvas, plot: Plot, series: Series, dice: Dice, style: Style) -> None:
    """One series' line, error bars and markers."""
    look, points = series.look, plot.points(series.x, series.y, series.axis)
    canvas.series += 1
    if look.stroke:
        course = _stairs(points) if "steps" in plot.tags else _spline(points) if "smooth" in plot.tags else points
        canvas.line(course, look.stroke, Ink.LINE)
    if look.stroke and "censored" in plot.tags:
        tick = style.em * dice.uniform(0.2, 0.4)
        treads = zip((points[1:, 0] + points[:-1, 0]) / 2, points[:-1, 1], strict=True)
        ticks = [(x, y - tick, x, y + tick) for x, y in treads if dice.chance(0.4)]
        canvas.segments(ticks, Stroke(look.colour, min(look.stroke.width, 1.6)), Ink.WHISKER)
    if "error_bars" in plot.tags:
        stroke = Stroke(dice.pick(look.colour, style.ink), style.axis.width * dice.uniform(0.7, 1.1))
        cap, signs = (
            max(look.radius, style.em * 0.3) * dice.pick(0, 0.8, 1, 1.5),
            dice.pick((1, -1), (1, -1), (1, -1), (-1,)),
        )
        axes = (0,) if plot.horizontal else (1, 0) if "x_errors" in plot.tags else (1,)
        longest = 0.3 if plot.kind == "scatter" and "snug" not in plot.tags else 0.04 if "snug" in plot.tags else 0.1
        for point, axis in product(points.tolist(), axes):
            low, high = plot.area.span(axis)
            reach = look.radius + (high - low) * dice.spread(0.01, longest / (1 + 2 * (axis != axes[0])))
            for sign in signs:
                tip = list(point)
                tip[axis] = min(max(point[axis] + sign * reach, low), high)
                marks.whisker(canvas, tuple(point), (tip[0], tip[1]), cap, stroke)
    if look.marker:
        marks.markers(canvas, points[:: len(points) // 12 if "sparse_markers" in plot.tags else 1], look)


def area_chart(dice: Dice, style: Style, box: Box) -> Plot:
    number, count = dice.count(1, 6), dice.count(6, 150 if style.plain else 300)
    stacked, size = number > 1 and dice.chance(0.6), scales.magnitude(dice)
    x_axis, x = along_axis(dice, style, count, box.width / style.em)
    form = "peak" if not stacked and count > 30 and dice.chance(0.5) else dice.pick("walk", "walk", "rise")
    floor = 0 if form == "peak" else dice.uniform(0.1, 1.5)
    rows = [(floor + shape(dice, form, count)) * size * dice.spread(0.15 if stacked else 0.5, 1) for _ in range(number)]
    if form == "peak" and dice.chance(0.5):
        rows = _passbands(dice, number, count, size)
    if stacked and dice.chance(0.35):
        rows = list(100 * np.array(rows) / np.sum(rows, axis=0))
    top = round(float(np.max(np.sum(rows, axis=0) if stacked else rows)), 9)
    y_axis = scales.linear(dice, style, 0, top, box.height / style.em, snug=top == 100)
    alpha = dice.pick(1, 1, 0.8, 0.5) if stacked or number == 1 else dice.uniform(0.25, 0.6)
    width = dice.uniform(1, 2.5) * dice.chance(0.7 if alpha < 1 else 0.15)
    parted = Stroke(dice.pick(style.panel, style.panel, style.ink)) if stacked and dice.chance(0.25) else None
    looks = [Look(c, Stroke(c, width) if width else parted, alpha=alpha) for c in colours(dice, style, number)]
    series = [Series(n, "area", k, x, y, y_axis) for n, k, y in zip(named(dice, number), looks, rows, strict=True)]
    tags = ["stacked"] * stacked + ["faded"] * (not style.plain and dice.chance(0.2))
    return Plot("area", x_axis, y_axis, series, lambda c, p: _draw_areas(c, p, style.panel), tags=tags)


def _passbands(dice: Dice, number: int, count: int, size: float) -> list[Floats]:
    """Rough plateaus in a row, each at zero elsewhere."""
    t, width, edge = np.linspace(-0.5, number + 0.5, count), dice.uniform(0.3, 0.6), dice.pick(4, 8, 16)
    rough = 1 + dice.pick(0.02, 0.1, 0.3) * dice.arrays.uniform(-1, 1, (number, count))
    plateaus = [np.exp(-(((t - index - 0.5) / width) ** edge).clip(max=50)) for index in range(number)]
    return [plateau * ripple * size * dice.uniform(0.3, 1) for plateau, ripple in zip(plateaus, rough, strict=True)]


def _draw_areas(canvas: Canvas, plot: Plot, paper: Colour) -> None:
    base, tops = np.zeros_like(plot.series[0].y), []
    for series in plot.series:
        tops.append(plot.points(series.x, base + series.y))
        ring = np.vstack([tops[-1], plot.points(series.x, base)[::-1]])
        canvas.shape(ring, series.look.colour, None, Ink.AREA, series.look.alpha)
        if "faded" in plot.tags:
            canvas.fade(ring, paper, (0, 0.85))
        base = base + series.y * ("stacked" in plot.tags)
    for series, top in zip(plot.series, tops, strict=True):
        if series.look.stroke:
            canvas.line(top, series.look.stroke, Ink.AREA)
