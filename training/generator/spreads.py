"""Whole pages and dashboards: several charts, each in its own style, among things that are no charts."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from training.generator import foreign, furniture
from training.generator.canvas import Canvas, Stroke
from training.generator.dice import Dice
from training.generator.style import Style, any_colour, lightness, mix, style
from unchart.drawing.box import Box

Charter = Callable[[Canvas, Dice, Style, Box], None]  # draws a chart into a box

LEAST_CHART = (17, 12)  # ems
FILLERS = {
    "document": {
        foreign.prose: 7, foreign.table: 2, foreign.diagram: 1.2, foreign.photo: 1, furniture.tiles: 0.8,
        foreign.plates: 1.5,
    },
    "dashboard": {
        foreign.table: 3, furniture.tiles: 3, furniture.menu: 2, foreign.prose: 1, foreign.land: 0.5,
        foreign.diagram: 0.5, foreign.gauges: 1, foreign.treemap: 0.7, furniture.cells: 0.4,
    },
}  # fmt: skip


def spread(dice: Dice, em: float, width: int, height: int, charter: Charter) -> Canvas:
    form = dice.pick(*FILLERS)
    base = style(dice, em, False, "web" if form == "dashboard" else dice.pick("journal", "journal", "web"))
    while form == "dashboard" and lightness(base.paper) > 0.5 and dice.chance(0.72):  # dark themes are commoner there
        base = style(dice, em, False, "web")
    carded = dice.chance(0.75 if form == "dashboard" else 0.25)
    tone = dice.pick(base.ink, base.ink, any_colour(dice))
    ground = mix(base.paper, tone, dice.pick(0, 0.05, 0.1, 0.2) * carded)
    canvas = Canvas(width, height, ground, crisp=dice.chance(0.5))
    box = canvas.box.grown(-em * dice.uniform(0.3, 1 if form == "dashboard" else 4))
    box = _window(canvas, dice, base, box) if form == "dashboard" else box
    rim, gutter = (
        dice.pick(None, Stroke(mix(base.paper, base.ink, dice.spread(0.08, 0.8)))),
        dice.spread(0.15, 1.2) * em,
    )
    if form == "dashboard" and dice.chance(0.25):
        _spreadsheet(canvas, dice, base, box, charter)
        return canvas
    look = base
    for cell in _split(dice, box, em):
        cell = cell.grown(-gutter)
        charted = cell.width > LEAST_CHART[0] * em and cell.height > LEAST_CHART[1] * em and dice.chance(0.62)
        look = _matching(dice, base) if charted and dice.chance(0.4) else look
        if carded and (charted or form == "dashboard"):
            canvas.rectangle(cell, look.paper, rim)
        own = look if carded else replace(look, paper=ground, panel=ground if look.panel == look.paper else look.panel)
        if charted:
            charter(canvas, dice, own, cell.grown(-em / 2))
        elif min(cell.width, cell.height) > 4 * em:
            dice.weighted(FILLERS[form])(canvas, dice, own, cell.grown(-em / 2))
    return canvas


def _spreadsheet(canvas: Canvas, dice: Dice, look: Style, box: Box, charter: Charter) -> None:
    """Charts that float over cells."""
    furniture.cells(canvas, dice, look, box)
    for cell in _split(dice, box._replace(left=box.left + box.width * dice.uniform(0.05, 0.3)), look.em):
        card = cell.grown(-dice.uniform(0.02, 0.18) * min(cell.width, cell.height))
        if card.width > LEAST_CHART[0] * look.em and card.height > LEAST_CHART[1] * look.em and dice.chance(0.75):
            canvas.cover(card, look.paper, dice.pick(None, Stroke(mix(look.paper, look.ink, 0.3))))
            charter(canvas, dice, look, card.grown(-look.em / 2))


def _matching(dice: Dice, base: Style) -> Style:
    """Another style that is as light or dark."""
    while (
        other := style(dice, base.em * dice.uniform(0.85, 1.1), False, dice.pick(base.school, "program"))
    ).ink != base.ink:
        pass
    return other


def _window(canvas: Canvas, dice: Dice, look: Style, box: Box) -> Box:
    """Draw toolbars and a side bar, and return the box that is left."""
    for _ in range(dice.pick(0, 1, 1, 2)):
        bar = box._replace(bottom=box.top + look.em * dice.uniform(2.4, 4))
        canvas.rectangle(bar, mix(look.paper, dice.pick(look.ink, any_colour(dice)), dice.pick(0, 0.1, 0.1, 0.8)))
        furniture.toolbar(canvas, dice, look, bar)
        box = box._replace(top=bar.bottom)
    if dice.chance(0.4):
        side = box._replace(right=box.left + look.em * dice.uniform(10, 16))
        canvas.rectangle(side, mix(look.paper, dice.pick(look.ink, any_colour(dice)), dice.pick(0, 0.1, 0.3)))
        furniture.menu(canvas, dice, look, side)
        box = box._replace(left=side.right)
    return box


def _split(dice: Dice, box: Box, em: float) -> Iterator[Box]:
    """Cells, by cutting across the side that has more room for charts."""
    room = box.width / em / LEAST_CHART[0], box.height / em / LEAST_CHART[1]
    axis = int(room[1] * dice.spread(0.7, 2) > room[0])
    if room[axis] < dice.uniform(1.9, 3.4):
        yield box
        return
    low, high = box.span(axis)
    at = low + (high - low) * dice.pick(0.5, 0.5, dice.uniform(0.25, 0.75))
    near, far = ("right", "left") if axis == 0 else ("bottom", "top")
    yield from _split(dice, box._replace(**{near: at}), em)
    yield from _split(dice, box._replace(**{far: at}), em)
