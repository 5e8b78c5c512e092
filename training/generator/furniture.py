"""The parts of programs' windows and of reports that are no charts: toolbars, menus, tiles, tooltips and sheets."""

import string

import numpy as np

from training.generator import marks, words
from training.generator.canvas import WHITE, Canvas, Colour, Stroke, circle
from training.generator.dice import Dice
from training.generator.fonts import measure, wrap
from training.generator.style import Look, Style, any_colour, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink


def _icon(canvas: Canvas, dice: Dice, style: Style, at: tuple[float, float], size: float) -> None:
    colour = mix(style.ink, dice.pick(style.paper, any_colour(dice)), dice.uniform(0.1, 0.8))
    look = Look(colour, None, dice.choice("*oPXsp<hv+x"), size, dice.pick(colour, None), Stroke(colour, 1.2))
    marks.markers(canvas, [at], look, Ink.FOREIGN)


def check_box(canvas: Canvas, at: tuple[float, float], size: float, colour: Colour) -> None:
    canvas.rectangle(Box(*at, *at).grown(size / 2), colour, None, Ink.FOREIGN)
    canvas.line(at + size * np.array([(-0.3, 0), (-0.1, 0.22), (0.3, -0.25)]), Stroke(WHITE, size / 8))


def figure_text(dice: Dice) -> str:
    """A number as a table or a tile prints it."""
    number = f"{dice.spread(1, 9999):,.{dice.pick(0, 0, 1, 2)}f}"
    return dice.pick("{}", "{}", "{}%", "${}", "{} ms", "{} MiB", "+{}%", "{}K").format(number)


def toolbar(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """A row of icons, buttons and menus."""
    x, y, em = box.left + style.em, box.centre[1], style.em
    rim = Stroke(mix(style.paper, style.ink, dice.uniform(0.1, 0.5)))
    while x < box.right - 6 * em:
        if dice.chance(0.4):
            _icon(canvas, dice, style, (x + em / 2, y), em * 0.45)
            x += em * dice.uniform(1.5, 2.5)
        else:
            text = dice.pick(words.phrase(dice, 1, 2), words.phrase(dice, 1, 1), words.periods(dice, 1)[0], "1h", "30")
            button = Box(x, y - em, x + measure(text, style.pen.face) + 1.4 * em, y + em)
            if button.right < box.right and dice.chance(0.5):
                fill = dice.pick(None, None, mix(style.paper, any_colour(dice), dice.random()))
                canvas.rectangle(button, fill, rim, Ink.FOREIGN)
            if button.right < box.right:
                canvas.write(text, button.centre, style.pen, Role.NOTE)
            x = button.right + em * dice.uniform(0, 1.5)
        x += box.width * dice.uniform(0.1, 0.5) * dice.chance(0.15)


def menu(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """A list of words, each perhaps with an icon, a number or a slider."""
    em, iconed, tail = style.em, dice.chance(0.6), dice.pick("", "", "number", "slider")
    for y in np.arange(box.top + em, box.bottom - em, em * dice.uniform(1.8, 3.2))[: dice.randint(3, 16)]:
        if iconed:
            _icon(canvas, dice, style, (box.left + em, y), em * 0.4)
        text = wrap(words.phrase(dice, 1, 3), style.pen.face, box.width * 0.6, 1)
        canvas.write(text, (box.left + em * (1 + iconed), y), style.pen, Role.NOTE, (0, 0.5))
        if tail == "number":
            canvas.write(figure_text(dice), (box.right - em, y), style.pen, Role.NOTE, (1, 0.5))
        elif tail == "slider" and dice.chance(0.3):
            track = [(box.left + box.width * 0.7, y), (box.right - em, y)]
            canvas.line(track, Stroke(any_colour(dice), em / 4), Ink.FOREIGN)


def tiles(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """Large numbers or icons, each with a few words."""
    em = style.em
    columns, rows = (
        max(int(box.width / em / dice.uniform(10, 18)), 1),
        max(int(box.height / em / dice.uniform(7, 12)), 1),
    )
    width, height, filled, round_ = box.width / columns, box.height / rows, dice.chance(0.5), dice.chance(0.3)
    colour, varied, side = any_colour(dice), dice.chance(0.5), dice.pick(0.0, 0.5)
    for row, column in np.ndindex(rows, columns):
        left, top = box.left + column * width, box.top + row * height
        tile, colour = Box(left, top, left + width, top + height).grown(-em / 2), any_colour(dice) if varied else colour
        if filled:
            canvas.rectangle(tile, mix(style.paper, colour, dice.pick(0.1, 0.3, 1)), None, Ink.FOREIGN)
        x, y = tile.left + em + side * (tile.width - 2 * em), tile.top + tile.height * 0.35
        if round_:
            centre = (x + 2 * em * (1 - 2 * side), y)
            canvas.shape(circle(centre, 2 * em), dice.pick(colour, None), Stroke(colour, 2), Ink.FOREIGN)
            _icon(canvas, dice, style, centre, em)
        else:
            pen = style.type(dice.uniform(1.6, 3), 1, style.ink if filled else colour)
            canvas.write(figure_text(dice), (x, y), pen, Role.NOTE, (side, 0.5))
        text = wrap(words.phrase(dice, 1, 7), style.pen.face, tile.width * 0.85, 2)
        canvas.write(text, (x, y + 2.3 * em), style.pen, Role.NOTE, (side, 0))


def tooltip(canvas: Canvas, dice: Dice, style: Style, area: Box) -> None:
    """A cursor line over a plot, with a card of values beside it."""
    em, x = style.em, dice.uniform(area.left, area.right)
    cursor = Stroke(mix(style.paper, style.ink, dice.uniform(0.3, 1)), 1, dice.pick((), (3, 3)))
    canvas.line([(x, area.top), (x, area.bottom)], cursor, Ink.GRID)
    left, top = min(x + em, area.right - 10 * em), area.top + dice.random() * max(area.height - 5 * em, 0)
    card = Box(left, top, left + 10 * em, top + 3.5 * em)
    if dice.chance(0.6) and area.width > 25 * em:
        canvas.cover(card, mix(style.paper, style.ink, dice.pick(0, 0.1)), Stroke(mix(style.paper, style.ink, 0.3)))
        text = f"{words.periods(dice, 1)[0]}\n{words.word(dice)}: {figure_text(dice)}"
        canvas.write(text, (card.left + em / 2, card.centre[1]), style.pen, Role.NOTE, (0, 0.5))


def cells(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """The grid of a spreadsheet, with numbered rows and a few columns of figures."""
    rule, height = Stroke(mix(style.paper, style.ink, dice.uniform(0.1, 0.3))), style.em * dice.uniform(1.3, 1.8)
    rows, columns = np.arange(box.top, box.bottom, height), np.arange(box.left + 1.6 * height, box.right, 4.5 * height)
    canvas.segments([(box.left, y, box.right, y) for y in rows], rule)
    canvas.segments([(x, box.top, x, box.bottom) for x in columns], rule)
    filled, wide = dice.randint(0, 20), dice.randint(1, 4)
    for x, letter in zip(columns, string.ascii_uppercase, strict=False):
        canvas.write(letter, (x + 2.25 * height, box.top + height / 2), style.pen, Role.NOTE)
    for number, y in enumerate(rows[1:] + height / 2, 1):
        canvas.write(str(number), (box.left + 0.8 * height, y), style.pen, Role.NOTE)
        for x in columns[1 : 1 + wide * (number <= filled)]:
            canvas.write(figure_text(dice), (x - 2, y), style.pen, Role.NOTE, (1, 0.5))
