"""What stands around a chart: titles, notes, logos, buttons and running text."""

from training.generator import foreign, furniture, marks, words
from training.generator.canvas import LEADING, Canvas, Pen, Stroke
from training.generator.dice import Dice
from training.generator.fonts import Face, families, wrap
from training.generator.style import Look, Style, any_colour, mix
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

LEAST_HEIGHT = 13  # ems that are kept for the chart


def furnish(canvas: Canvas, dice: Dice, style: Style) -> Box:
    """Draw the page, and return the box that is left for the chart."""
    em, web = style.em, style.school == "web"
    left, top, right, bottom = (em * dice.spread(0.15, 2.5) for _ in range(4))
    box = Box(left, top, canvas.box.right - right, canvas.box.bottom - bottom)
    if not style.plain:
        for row in (1.0, canvas.box.bottom - 1) * (web and dice.chance(0.15)):
            canvas.line(
                [(0, row), (canvas.box.right, row)], Stroke(mix(style.paper, style.ink, dice.uniform(0.2, 1)), 2)
            )
        if box.height > 30 * em and dice.chance(0.16):
            box = _surround(canvas, dice, style, box)
        if dice.chance(0.3 if web else 0.1):
            rule = Stroke(mix(style.paper, style.ink, dice.spread(0.04, 1)), dice.uniform(0.8, 2))
            if web and dice.chance(0.5):  # a card on a page of another tone
                canvas.rectangle(canvas.box, None, Stroke(mix(style.paper, style.ink, 0.05), dice.uniform(4, 24)))
            canvas.rectangle(canvas.box.grown(-dice.uniform(0.5, max(min(left, top, right, bottom), 1))), None, rule)
        if web and box.height > 25 * em and dice.chance(0.1):
            box = _banner(canvas, dice, style, box)
        if web and dice.chance(0.3):
            box = _buttons(canvas, dice, style, box)
        elif web and dice.chance(0.2):
            foreign.logo(canvas, dice, style, Box(box.right - 5 * em, box.top, box.right, box.top + 2.8 * em))
        if web and box.height > 24 * em and dice.chance(0.15):
            furniture.toolbar(canvas, dice, style, box._replace(bottom=box.top + 3 * em))
            box = box._replace(top=box.top + 3 * em)
        if style.school == "program" and dice.chance(0.05):
            furniture.cells(canvas, dice, style, canvas.box)
            canvas.labels.texts = [text for text in canvas.labels.texts if not text.box.share_in(box)]
            canvas.rectangle(box, style.paper, Stroke(mix(style.paper, style.ink, 0.2)))
    box = captioned(canvas, dice, style, box)
    if box.height > 25 * em and dice.chance(0.1):
        box = box._replace(bottom=box.bottom - box.height * dice.uniform(0.05, 0.2))
    return box


def captioned(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    """Perhaps draw a heading and notes, and return the box between them."""
    if dice.chance({"journal": 0.15, "program": 0.75, "web": 0.6}[style.school]):
        box = _heading(canvas, dice, style, box)
    return _notes(canvas, dice, style, box) if dice.chance(0.7 if style.school == "web" else 0.12) else box


def _heading(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    web = style.school == "web"
    side = 0.0 if dice.chance(0.85 if web else 0.25) else 0.5
    title = style.type(dice.uniform(1.05, 1.7), dice.pick(0, 1), dice.pick(style.ink, style.pen.colour))
    family = dice.weighted(families(not style.plain))
    subtitle = Pen(Face(family[dice.pick(0, 2)], style.em * dice.uniform(0.95, 1.2)), mix(style.ink, style.paper, 0.45))
    blocks = [(title, Role.TITLE, words.phrase(dice, 2, 14 if web else 6))] * dice.chance(0.85)
    blocks += [(subtitle, Role.NOTE, words.phrase(dice, 4, 24))] * dice.chance(0.6 if web else 0.1)
    for pen, role, text in blocks:
        text = wrap(text, pen.face, box.width * 0.88)
        depth = pen.face.size * (LEADING * (text.count("\n") + 1) + dice.uniform(0, 0.7))
        if box.height - depth > LEAST_HEIGHT * style.em:
            canvas.write(text, (box.left + side * box.width, box.top + 2), pen, role, (side, 0))
            box = box._replace(top=box.top + depth)
    return box


def _notes(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    for _ in range(dice.count(1, 3)):
        colour = dice.pick(style.pen.colour, mix(style.ink, style.paper, 0.5), mix(any_colour(dice), style.ink, 0.3))
        pen = style.type(dice.uniform(0.8, 1.1), dice.pick(0, 0, 0, 1, 2), colour)
        text = wrap(words.source(dice), pen.face, box.width * 0.95)
        depth = pen.face.size * (LEADING * (text.count("\n") + 1) + dice.uniform(0.2, 1.2))
        if box.height - depth < LEAST_HEIGHT * style.em:
            break
        for side in dice.pick((0,), (0,), (1,), (0, 1)):
            iconed = not style.plain and "\n" not in text and dice.chance(0.25)
            x, y, inward = box.right if side else box.left, box.bottom - pen.face.size * 0.3, 1 - 2 * side
            if canvas.write(text, (x + inward * style.em * 1.3 * iconed, y), pen, Role.NOTE, (side, 1)) and iconed:
                icon = Look(colour, None, dice.pick("o", "o", "s", "P"), style.em * 0.45, colour)
                marks.markers(canvas, [(x + inward * style.em * 0.5, y - style.em * 0.35)], icon, Ink.FOREIGN)
            text = words.phrase(dice, 2, 3)
        box = box._replace(bottom=box.bottom - depth)
    return box


def _banner(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    strip, colour = box._replace(right=box.right - 4 * style.em, bottom=box.top + 3.5 * style.em), any_colour(dice)
    canvas.rectangle(strip, mix(style.paper, colour, dice.uniform(0.08, 0.25)), None, Ink.FOREIGN)
    pen = style.type(1.15, dice.pick(0, 1), mix(colour, style.ink, 0.5))
    text = wrap(words.phrase(dice, 5, 14), pen.face, strip.width * 0.8, 1)
    canvas.write(text, (strip.left + 2 * style.em, strip.centre[1]), pen, Role.NOTE, (0, 0.5))
    return box._replace(top=strip.bottom + style.em)


def _buttons(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    size, down = style.em * dice.uniform(1.8, 3.2), dice.chance(0.8)
    colour = mix(style.paper, mix(style.ink, any_colour(dice), 0.3), dice.uniform(0.3, 0.9))
    rim = Stroke(mix(style.paper, style.ink, dice.uniform(0.03, 0.15)), dice.uniform(1, 3))
    for index in range(dice.randint(1, 6)):
        x, y = box.right - size * (1 + 1.2 * index * (not down)), box.top + size * 1.25 * index * down
        button = Box(x, y, x + size, y + size)
        canvas.rectangle(button, style.paper, rim, Ink.FOREIGN)
        icon = Look(
            colour, None, dice.choice("*oPXsp<h"), size * 0.18, dice.pick(colour, colour, None), Stroke(colour, 1.5)
        )
        marks.markers(canvas, [button.centre], icon, Ink.FOREIGN)
    return box._replace(right=box.right - size * 1.1) if down else box._replace(top=box.top + size)


def _surround(canvas: Canvas, dice: Dice, style: Style, box: Box) -> Box:
    """Running text, and perhaps the bar of a window."""
    if dice.chance(0.35):
        bar = Box(0, 0, canvas.box.right, style.em * dice.uniform(2, 4))
        canvas.rectangle(bar, mix(any_colour(dice), style.paper, dice.random()), None, Ink.FOREIGN)
        box = box._replace(top=bar.bottom + style.em)
    top, bottom = box.top + box.height * dice.uniform(0, 0.25), box.bottom - box.height * dice.uniform(0, 0.25)
    foreign.prose(canvas, dice, style, box._replace(bottom=top))
    foreign.prose(canvas, dice, style, box._replace(top=bottom))
    box = Box(box.left, top + style.em, box.right, bottom - style.em)
    if box.width > 45 * style.em and dice.chance(0.5):
        split = box.left + box.width * dice.uniform(0.2, 0.35)
        dice.pick(foreign.prose, foreign.prose, foreign.photo)(canvas, dice, style, box._replace(right=split))
        box = box._replace(left=split + 2 * style.em)
    if style.panel != style.paper and dice.chance(0.6):
        canvas.rectangle(box.grown(style.em / 2), style.panel)
    return box
