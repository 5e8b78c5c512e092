"""One chart in one box: its marks, axes, names and annotations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from training.generator import bars, boxes, curves, furniture, scatters, specials, words
from training.generator.canvas import Canvas, Stroke
from training.generator.dice import Dice
from training.generator.fonts import measure, printed
from training.generator.forests import forest
from training.generator.frame import Frame
from training.generator.legend import Legend
from training.generator.pies import pie
from training.generator.scales import Axis, Plot
from training.generator.style import Style, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

CROWDING = 0.2  # the largest share of a panel that its legend may take
PLANS: dict[str, Callable[[Dice, Style, Box], Plot]] = {
    "line": curves.line_chart,
    "area": curves.area_chart,
    "scatter": scatters.scatter_chart,
    "bar": bars.bar_chart,
    "combo": partial(bars.bar_chart, with_line=True),
    "histogram": bars.histogram,
    "box": boxes.box_plot,
    "special": specials.special_chart,
}
UNFRAMED = {"pie": pie, "forest": forest, "traces": specials.bare_traces}


def panel(canvas: Canvas, dice: Dice, style: Style, box: Box, kind: str) -> dict[str, Any]:
    """Draw one, and return its truth."""
    if kind in UNFRAMED:
        return UNFRAMED[kind](canvas, dice, style, box)
    if kind == "line" and style.school == "journal" and not style.plain and dice.chance(0.08):  # as in a data sheet
        style = replace(style, dense=True, minor=True, grids="vc", spines="lbrt", grid=Stroke(style.ink, 0.9))
    plot = PLANS[kind](dice, style, box)
    plot.naming = "ends" if style.dense and not plot.y2 else plot.naming
    if plot.y.hidden:
        style = replace(style, panel=style.paper, stripes=False, grids="")
    named = any(series.name for series in plot.series) and (style.plain or dice.chance(0.93))
    legend = Legend(dice, style, plot.series, box, style.plain) if named and plot.naming == "legend" else None
    if legend and legend.width * legend.height > CROWDING * box.area and not style.plain:
        legend, named = None, False
    room, at_ends = legend.reserve(box) if legend else box, named and plot.naming == "ends" and len(plot.series) < 12
    beside = at_ends and (style.plain or dice.chance(0.35 if style.school == "journal" else 0.65))
    if beside:
        widest = max(measure(series.name or "-", style.pen.face) for series in plot.series)
        room = room._replace(right=room.right - min(widest + style.em, room.width * 0.35))
    if plot.naming == "heads":
        room = room._replace(top=room.top + dice.uniform(2.4, 4) * style.em)
    if "at_risk" in plot.tags:
        room = room._replace(
            left=room.left + 2 * style.em, bottom=room.bottom - (1.5 * len(plot.series) + 2) * style.em
        )
    frame = Frame(dice, style, plot, room)
    frame.draw_ground(canvas)
    frame.draw_text(canvas)
    above = style.school != "web" and not plot.y.hidden
    if not above:
        frame.draw_axes(canvas)
    plot.draw(canvas, plot)
    if above:
        _axes_over_marks(canvas, frame)
    canvas.label_plot(plot.area)
    if "at_risk" in plot.tags:
        _numbers_at_risk(canvas, dice, style, plot, room.bottom)
    if legend:
        legend.draw(canvas, box, plot.area)
    if at_ends:
        _name_lines(canvas, dice, style, plot, beside)
    if not style.plain:
        _annotate(canvas, dice, style, plot.area)
        if style.school == "web" and dice.chance(0.07):
            furniture.tooltip(canvas, dice, style, plot.area)
    return _truth(plot, named)


def _axes_over_marks(canvas: Canvas, frame: Frame) -> None:
    """The axes are painted over the marks, but lines and markers on an axis keep their label."""
    window = frame.plot.area.grown(frame.style.em).window
    before = canvas.labels.ink[window].copy()
    frame.draw_axes(canvas)
    kept = (before == Ink.LINE) | (before == Ink.MARKER)
    canvas.labels.ink[window][kept] = before[kept]


def _numbers_at_risk(canvas: Canvas, dice: Dice, style: Style, plot: Plot, top: float) -> None:
    left, em, tinted = plot.area.left, style.em, dice.chance(0.4)
    canvas.write(
        dice.pick("Number at risk", "No. at Risk", "At risk"), (left - 3 * em, top + em), style.pen, Role.NOTE, (0, 0.5)
    )
    for row, series in enumerate(plot.series):
        y, pen = top + (2.4 + 1.4 * row) * em, style.type(1, 0, series.look.colour if tinted else None)
        counts = np.sort(dice.arrays.integers(0, dice.count(20, 900), len(plot.x.ticks)))[::-1]
        for x, count in zip(plot.x.pixel(plot.x.ticks).tolist(), counts, strict=True):
            canvas.write(str(count), (x, y), pen, Role.NOTE)
        canvas.write(series.name or "All", (left - 1.5 * em, y), pen, Role.NOTE, (1, 0.5))


def _name_lines(canvas: Canvas, dice: Dice, style: Style, plot: Plot, beside: bool) -> None:
    tinted, carded, cut = dice.chance(0.8), not beside and dice.chance(0.3), dice.pick(0, 0, 1)
    led, ruled = dice.chance(0.25), style.dense
    carded |= ruled and not beside  # a name needs clear ground among so many rules
    pointed = not beside and not carded and dice.chance(0.6)
    gap = style.em * (dice.uniform(1.2, 2) if led else dice.uniform(0.3, 0.9))
    for series in plot.series:
        pen = style.type(1, cut, series.look.colour if tinted else None)
        index = -1 if beside or (carded and not ruled) else dice.randrange(len(series.x) // 5, len(series.x))
        x, y = plot.point(series.x[index], series.y[index], series.axis)
        name, em = series.name or "-", style.em
        if carded:
            card = Box(x - measure(name, pen.face) - em * 1.5, y - em * 0.8, x - em * 0.7, y + em * 0.8)
            card = card.moved(0, -1.2 * em * ruled)
            canvas.cover(card, style.paper, None if ruled else Stroke(mix(style.paper, style.ink, 0.2)))
            canvas.write(name, card.centre, pen, Role.LEGEND)
            continue
        for shift in (0, -1, 1, -2, 2) if beside else (-1.3, 1.3):
            at = (x + gap * beside - 1.5 * em * pointed, y + shift * em * (2.6 if pointed else 1))
            if canvas.write(name, at, pen, Role.LEGEND, (0 if beside else 0.8, 0.5)):
                if pointed:
                    tail, tip = (at[0], at[1] - 0.6 * em * shift), (x - 0.2 * em, y + 0.35 * em * shift)
                    canvas.arrow(tail, tip, Stroke(style.ink, 0.8 * style.axis.width), em * dice.pick(0, 0.5, 0.7))
                if beside and led:
                    canvas.line([(x + 3, y), (at[0] - 3, at[1])], Stroke(mix(style.paper, style.ink, 0.3), 0.7))
                break


def _annotate(canvas: Canvas, dice: Dice, style: Style, area: Box) -> None:
    journal, em = style.school == "journal", style.em
    if dice.chance(0.45 if journal else 0.03):
        letter = dice.pick("({})", "{}", "{})").format(dice.choice("abcdefABCD"))
        at = (
            dice.pick(area.left + em * 1.4, area.right - em * 1.4, area.left - em * 3),
            area.top + em * dice.pick(1, 1, -0.7),
        )
        canvas.write(letter, at, style.type(dice.uniform(1, 1.6), dice.pick(0, 1)), Role.NOTE)
    for _ in range(dice.count(1, 3) * dice.chance(0.3 if journal else 0.08)):
        x, y = area.left + area.width * dice.uniform(0.2, 0.8), area.top + area.height * dice.uniform(0.05, 0.8)
        if not (canvas.labels.ink[Box(x - 4 * em, y - em, x + 4 * em, y + em).window] > Ink.GRID).any():
            canvas.write(words.annotation(dice), (x, y), style.type(dice.uniform(0.8, 1.1)), Role.NOTE)
            if dice.chance(0.35):  # a bracket over the groups that a test compares, or an underline
                reach, row = em * dice.uniform(2, 4), y + em * 0.8
                bracket = [(x - reach, row + em / 3), (x - reach, row), (x + reach, row), (x + reach, row + em / 3)]
                canvas.line(bracket[dice.pick(np.s_[:], np.s_[1:3])], Stroke(style.ink, style.axis.width * 0.8))
            elif dice.chance(0.15):
                tip = (x + em * dice.uniform(-4, 4), y + em * dice.uniform(2.5, 4))
                canvas.arrow((x, y + 0.7 * em), tip, Stroke(style.ink, style.axis.width * 0.8), 0.6 * em)


def _scale(axis: Axis) -> dict[str, Any]:
    return {"scale": axis.scale} | ({} if axis.scale == "category" else {"span": float(axis.span)})


def _truth(plot: Plot, named: bool) -> dict[str, Any]:
    series = [
        {
            "name": printed(one.name) if named and one.name else None,
            "kind": one.kind,
            "y": _scale(one.axis),
            "points": [[plot.x.truth(x), one.axis.truth(y)] for x, y in zip(one.x, one.y, strict=True)],
        }
        for one in plot.series
    ]
    return {"kind": plot.kind, "tags": plot.tags, "x": _scale(plot.x), "series": series}
