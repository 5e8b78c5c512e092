"""A whole generated figure."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from training.generator import words
from training.generator.canvas import Canvas, Labels, Stroke
from training.generator.damage import damage, jpeg, reduced
from training.generator.dice import Dice
from training.generator.foreign import PICTURES
from training.generator.page import captioned, furnish
from training.generator.panel import panel
from training.generator.spreads import Charter, spread
from training.generator.style import Style, mix, style
from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Role

KINDS = {"line": 29, "bar": 30, "scatter": 18, "area": 6, "pie": 4, "histogram": 4, "box": 8, "combo": 4, "none": 4}
RARE_KINDS = {"special": 4, "forest": 2, "traces": 1.2}  # that are drawn for the network alone, and have no truth
SCHOOLS = {"journal": 4.2, "program": 3.0, "web": 2.8}
LEAST_PANEL = (14, 11)  # ems


@dataclass(frozen=True)
class Chart:
    image: Rgb
    truth: dict[str, Any]  # in the benchmark's format; of the first panel, where there are several
    labels: Labels


def generate(seed: int, kind: str | None = None, plain: bool = False, mono: bool = False) -> Chart:
    """Draw a figure of a kind in `KINDS`; "none" is a picture with no chart that can be read.

    A `plain` figure is one undamaged chart in fonts that come with matplotlib, so it is the same on every machine.
    A `mono` one is a journal's, in black, white and grey.
    """
    if kind is not None and kind not in KINDS:
        raise ValueError(f"Unknown kind {kind!r}: choose from {', '.join(KINDS)}.")
    dice = Dice(seed)
    dice.plain = plain
    kind = kind or dice.weighted(KINDS | ({"none": 0} if plain else RARE_KINDS))
    if not plain and dice.chance(0.08):
        dice.language = dice.weighted(words.LANGUAGES)
    school = "journal" if mono else dice.weighted(SCHOOLS | ({"journal": 0} if plain else {}))
    width, height, em = _size(dice, plain, school)
    look = style(dice, em, plain, school, mono)
    canvas = Canvas(width, height, look.paper, crisp=dice.chance(0.55))
    box = furnish(canvas, dice, look)
    if kind == "none":
        dice.weighted(PICTURES)(canvas, dice, look, box)
        truth: dict[str, Any] = {"kind": "none", "tags": [], "series": []}
    else:
        cells, beside = _cells(canvas, dice, look, box), replace(look, sharing=dice.chance(0.5))
        looks = [beside if cell.left > box.left else look for cell in cells]
        if not plain and kind in ("line", "area", "scatter", "histogram") and box.height > 18 * em and dice.chance(0.2):
            cells, looks = _stacked(dice, look, box)
        truth, *_ = [panel(canvas, dice, own, cell, kind) for own, cell in zip(looks, cells, strict=True)]
    if not plain and dice.chance(0.04):  # the edge of a window, or a border from cropping
        canvas.rectangle(canvas.box, None, Stroke(mix(look.paper, look.ink, dice.pick(1, 0.3)), dice.uniform(2, 16)))
    image, labels = np.asarray(cv2.cvtColor(canvas.pixels, cv2.COLOR_RGBA2RGB), np.uint8), canvas.labels
    if not plain:
        image, labels = damage(dice, image, labels, em, look.mono and look.panel == look.paper)
    return Chart(image, truth | {"complete": len(labels.areas) <= 1, "group": f"generated-{seed}"}, labels)


def draw_chart(canvas: Canvas, dice: Dice, look: Style, box: Box) -> None:
    """One of any kind, perhaps with a heading and notes."""
    panel(canvas, dice, look, captioned(canvas, dice, look, box), dice.weighted(KINDS | RARE_KINDS | {"none": 0}))


def generate_page(seed: int, charter: Charter = draw_chart) -> Chart:
    """A page or a dashboard, reduced as it is for a first look. It has labels but no truth."""
    dice = Dice(seed)
    em, aspect, area = dice.uniform(8, 12.5), dice.pick(0.75, 1.3, 1.6, 1.9), dice.uniform(0.45e6, 0.95e6)
    canvas = spread(dice, em, round((area * aspect) ** 0.5), round((area / aspect) ** 0.5), charter)
    image = np.asarray(cv2.cvtColor(canvas.pixels, cv2.COLOR_RGBA2RGB), np.uint8)
    image, labels = reduced(image, canvas.labels, dice.pick(1, dice.uniform(0.5, 0.9), dice.uniform(0.5, 0.9)))
    return Chart(
        jpeg(image, dice.randint(60, 95)) if dice.chance(0.15) else image, {"kind": "none", "series": []}, labels
    )


def _size(dice: Dice, plain: bool, school: str) -> tuple[int, int, float]:
    """Width, height and the size of the tick labels' type, in pixels."""
    if plain:
        return dice.randint(680, 860), dice.randint(480, 600), dice.uniform(12, 15)
    tight = school == "journal" and dice.chance(0.6)  # one panel, in type that is large for it
    area = dice.spread(0.1e6, 0.3e6) if tight else dice.spread(0.15e6, 0.55e6)
    aspect = dice.uniform(1.15, 1.9) if dice.chance(0.8) else dice.uniform(0.6, 1.2)
    aspect = dice.uniform(2, 3.4) if dice.chance(0.1) else aspect
    width, height = round((area * aspect) ** 0.5), round((area / aspect) ** 0.5)
    em = dice.spread(18, 32) if dice.chance(0.14) else dice.spread(13 if tight else 7.8, 20)
    return width, height, min(em, min(width, height) / 14)


def _stacked(dice: Dice, look: Style, box: Box) -> tuple[list[Box], list[Style]]:
    """Panels over one another that share the lowest's axis."""
    count, gap = dice.count(2, min(int(box.height / look.em / 7), 5)), look.em * dice.pick(0, 0, 0.3, 0.8, 1.5)
    shares = np.r_[0, np.cumsum([dice.pick(1, 1, 2) for _ in range(count)])]
    rows = box.top + (box.height - 3 * look.em) * shares / shares[-1]
    cells = [box._replace(top=top, bottom=bottom - gap) for top, bottom in pairwise(rows.tolist())]
    looks = [replace(look, stacking="upper")] * (count - 1) + [replace(look, stacking="lowest")]
    return [*cells[:-1], cells[-1]._replace(bottom=box.bottom)], looks


def _cells(canvas: Canvas, dice: Dice, look: Style, box: Box) -> list[Box]:
    """One box for each panel."""
    if look.plain or not dice.chance(0.3 if look.school == "journal" else 0.22):
        return [box]
    gutter = look.em * dice.pick(0.3, 0.3, -0.1)
    columns = dice.randint(1, max(min(int(box.width / look.em / LEAST_PANEL[0]), 3), 1))
    rows = dice.randint(1, max(min(int(box.height / look.em / LEAST_PANEL[1]), 3), 1))
    width, height, headed, cells = box.width / columns, box.height / rows, dice.pick("", "", "title", "strip"), []
    for row, column in np.ndindex(rows, columns):
        left, top = box.left + column * width, box.top + row * height
        head = Box(left + 3 * look.em, top, left + width - look.em, top + 1.5 * look.em * bool(headed))
        if headed == "strip":
            canvas.rectangle(head, mix(look.paper, look.ink, 0.15))
        if headed:
            canvas.write(words.phrase(dice, 1, 2), head.centre, look.type(1.05), Role.TITLE)
        cells.append(Box(left, head.bottom, left + width - gutter, top + height - gutter))
    return cells
