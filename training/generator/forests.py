"""Forest plots, inside their tables."""

from typing import Any

import numpy as np

from training.generator import marks, words
from training.generator.canvas import Canvas, Stroke
from training.generator.dice import Dice
from training.generator.style import Look, Style, any_colour, grey
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

TICKS = (
    ("0.01", "0.1", "1", "10", "100"),
    ("0.2", "0.5", "1", "2", "5"),
    ("-4", "-2", "0", "2", "4"),
    ("-1", "0", "1"),
)
HEADS = ("Events", "Total", "Mean", "SD", "Weight")


def forest(canvas: Canvas, dice: Dice, style: Style, box: Box) -> dict[str, Any]:
    """The plot area is the strip of marks over the axis. It has no truth."""
    em, pen, bold = style.em, style.pen, style.type(1, 1)
    pitch, start = em * dice.uniform(1.15, 1.9), dice.pick(0.3, 0.42, 0.65)
    count = max(min(int((box.height - 6 * em) / pitch), dice.randint(6, 25)), 2)
    top, left = box.top + 2.2 * em, box.left + start * box.width
    area = Box(left, top, left + 0.3 * box.width, top + pitch * (count + 0.3))
    printed = area.left - em if start > 0.6 else min(area.right + 11 * em, box.right)
    columns = np.arange(box.left + 14 * em, area.left - em - 11 * em * (start > 0.6), 4 * em)
    canvas.write("Study", (box.left, top - em), bold, Role.NOTE, (0, 0.5))
    canvas.write(dice.pick("OR", "Hazard Ratio", "MD") + " [95% CI]", (printed, top - em), bold, Role.NOTE, (1, 0.5))
    canvas.segments([(box.left, top, box.right, top)] * dice.chance(0.6), style.axis)
    for x in columns:
        canvas.write(dice.choice(HEADS), (x, top - em), bold, Role.NOTE, (1, 0.5))
    _axis(canvas, dice, style, area)
    colour, form = (
        dice.pick(style.ink, grey(0.6), any_colour(dice)),
        dice.pick("{} [{}, {}]", "{} [{}; {}]", "{} ({}-{})"),
    )
    cap, symbol = dice.pick(0, 0, em / 5), dice.pick("s", "s", "s", "o")
    canvas.series += 1
    for row in range(count):
        y, pooled = top + pitch * (row + 0.6), row == count - 1 or dice.chance(0.08)
        x, reach = area.left + area.width * dice.uniform(0.3, 0.65), area.width * dice.spread(0.03, 0.3)
        name = "Total (95% CI)" if pooled else f"{words.word(dice).title()} {dice.randint(1970, 2030)}"
        canvas.write(name, (box.left, y), bold if pooled else pen, Role.Y_TICK, (0, 0.5))
        figures = (f"{value:.2f}" for value in np.sort(dice.arrays.uniform(0, 3, 3))[[1, 0, 2]])
        canvas.write(form.format(*figures), (printed, y), pen, Role.VALUE, (1, 0.5))
        for column in columns:
            canvas.write(str(dice.count(1, 999)), (column, y), pen, Role.NOTE, (1, 0.5))
        if pooled:
            diamond = [(x - reach / 2, y), (x, y - 0.4 * em), (x + reach / 2, y), (x, y + 0.4 * em)]
            canvas.shape(diamond, dice.pick(style.ink, colour), None, Ink.MARKER)
            continue
        for end in (x - reach, x + reach):
            marks.whisker(canvas, (x, y), (end, y), cap, Stroke(style.ink))
        marks.markers(canvas, [(x, y)], Look(colour, None, symbol, em * dice.uniform(0.15, 0.5), colour))
    canvas.label_plot(area)
    return {"kind": "none", "tags": [], "series": []}


def _axis(canvas: Canvas, dice: Dice, style: Style, area: Box) -> None:
    labels, (middle, _), foot = dice.choice(TICKS), area.centre, area.bottom
    places = np.linspace(area.left, area.right, len(labels))
    canvas.segments(
        [(area.left, foot, area.right, foot), *((x, foot, x, foot + 4) for x in places)], style.axis, Ink.AXIS
    )
    canvas.line([(middle, area.top), (middle, foot)], Stroke(style.ink, 1, dice.pick((), (), (2, 2))), Ink.GRID)
    for x, label in zip(places, labels, strict=True):
        canvas.write(label, (x, foot + style.em), style.pen, Role.X_TICK)
    for side in (0, 1) * dice.chance(0.6):
        at = (middle + style.em * (0.5 - side), foot + 2.3 * style.em)
        canvas.write(f"Favours {words.word(dice)}", at, style.pen, Role.AXIS_TITLE, (side, 0.5))
