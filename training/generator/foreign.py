"""Pictures that are not charts, and charts of kinds that are not read."""

import math
from collections.abc import Callable

import cv2
import matplotlib
import numpy as np
from matplotlib.colors import to_rgb

from training.generator import words
from training.generator.canvas import WHITE, Canvas, Pen, Stroke, circle
from training.generator.dice import Dice
from training.generator.fonts import wrap
from training.generator.style import Style, any_colour, colours, mix
from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink


def _clouds(dice: Dice, shape: tuple[int, ...], channels: int, finest: int) -> Floats:
    """Noise at several scales, from about 0 to 1."""
    total = np.zeros((3, 3, channels), np.float32)
    for octave in range(1, finest + 1):
        side = 2**octave + 1
        total = cv2.resize(total, (side, side), interpolation=cv2.INTER_CUBIC).reshape(side, side, channels)  # type: ignore[assignment]
        total += dice.arrays.normal(0, 0.25 * 0.7**octave, (side, side, 1)) + dice.arrays.normal(
            0, 0.12 * 0.6**octave, total.shape
        )
    return np.asarray(cv2.resize(total + 0.5, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)).clip(0, 1)


def photo(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    target = canvas.pixels[box.window][..., :3]
    picture = _clouds(dice, target.shape, 3, dice.randint(4, 8))
    for _ in range(dice.count(1, 25)):
        ring = dice.arrays.normal(dice.arrays.random(2), dice.spread(0.03, 0.3), (dice.randint(3, 7), 2))
        cover = cv2.fillPoly(np.zeros(target.shape[:2], np.uint8), [(ring * target.shape[1::-1]).astype(np.int32)], 1)
        cv2.add(picture, (*(dice.arrays.normal(dice.gauss(0, 0.2), 0.08, 3)), 0), picture, cover)
    target[:] = 255 * picture.clip(0, 1)
    canvas.label_box(box, Ink.FOREIGN)


def plates(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """Micrographs or blots in a grid, with their labels."""
    columns, rows, blots, em = dice.randint(1, 4), dice.randint(1, 4), dice.chance(0.4), style.em
    width, height = (box.width - 4 * em) / columns, (box.height - 2 * em) / rows
    tint, power = np.array(dice.pick(WHITE, any_colour(dice))), dice.pick(4, 4, 0.3)
    for row, column in np.ndindex(rows, columns) if min(width, height) > 2 * em else ():
        left, top = box.left + column * width, box.top + 2 * em + row * height
        cell = Box(left, top, left + width, top + (min(height, 3 * em) if blots else height)).grown(-2)
        target = canvas.pixels[cell.window][..., :3]
        grain = _clouds(dice, target.shape, 1, 7)[..., None]
        if blots:
            lanes = np.sin(np.linspace(0, np.pi * dice.randint(3, 8), target.shape[1])) ** 2
            band = np.exp(-(np.linspace(-4, 4, len(target))[:, None] ** 2)) * (3 * lanes).clip(max=1)
            target[:] = 235 * (1 - 1.6 * band[..., None] * grain).clip(0, 1)
        else:
            target[:] = 255 * grain**power * (tint if power > 1 else 0.7 + 0.3 * tint)
        canvas.rectangle(cell, None, dice.pick(None, style.axis), Ink.FOREIGN)
        canvas.write(dice.choice(words.CODES), (cell.centre[0], box.top + em), style.pen, Role.NOTE)
        canvas.write(
            f"{dice.randint(10, 99)} kDa", (box.right - 3.8 * em, cell.centre[1]), style.pen, Role.NOTE, (0, 0.5)
        )


def gauges(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    radius, sweep = min(box.width, box.height, 16 * style.em) * 0.42, dice.pick(1.57, 2.1, 2.35)
    colour, hole = any_colour(dice), dice.uniform(0.6, 0.85)
    for x in np.arange(box.left + radius, box.right - radius, 2.5 * radius):
        centre = (x, box.centre[1])
        for end, fill in ((sweep, mix(style.paper, style.ink, 0.15)), (dice.uniform(-sweep, sweep), colour)):
            ring = np.vstack([circle(centre, radius, -sweep, end), circle(centre, radius * hole, end, -sweep)])
            canvas.shape(ring, fill, None, Ink.FOREIGN)
        canvas.write(f"{dice.randrange(100)}%", centre, style.type(1.8, 1), Role.NOTE)


def treemap(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    for colour in colours(dice, style, dice.randint(4, 12)):
        share = dice.uniform(0.25, 0.55)
        if box.width > box.height:
            cell, box = box._replace(right=(x := box.left + share * box.width)), box._replace(left=x)
        else:
            cell, box = box._replace(bottom=(y := box.top + share * box.height)), box._replace(top=y)
        canvas.rectangle(cell, colour, Stroke(style.paper, 1.5), Ink.FOREIGN)
        canvas.write(words.word(dice), (cell.left + 4, cell.top + 4), Pen(style.pen.face, WHITE), Role.NOTE, (0, 0))


def heat_map(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    area = Box(box.left + 4 * style.em, box.top, box.right - box.width * 0.13, box.bottom - 2 * style.em)
    table = matplotlib.colormaps[dice.pick("viridis", "jet", "coolwarm", "Blues", "magma", "RdYlGn", "YlOrRd")]
    rows, columns = dice.count(4, 40), dice.count(4, 40)
    field = _clouds(dice, (rows, columns), 1, 5) * 2 - 0.5
    bar = Box(area.right + box.width * 0.03, area.top, area.right + box.width * 0.07, area.bottom)
    for place, values in ((area, field), (bar, np.linspace(1, 0, 64)[:, None])):
        target = canvas.pixels[place.window]
        if target.size:
            target[:] = cv2.resize(table(values, bytes=True), target.shape[1::-1], interpolation=dice.pick(0, 0, 1))
            canvas.label_box(place, Ink.FOREIGN)
    for index, name in enumerate(words.periods(dice, 6)):
        share = (index + 0.5) / 6
        canvas.write(name, (area.left + share * area.width, area.bottom + style.em), style.pen, Role.X_TICK)
        canvas.write(str(index * 5), (area.left - 5, area.top + share * area.height), style.pen, Role.Y_TICK, (1, 0.5))


def land(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """A map of regions."""
    target = canvas.pixels[box.window][..., :3]
    ground, regions = _clouds(dice, target.shape, 1, 6) > 0.5, (_clouds(dice, target.shape, 1, 4) * 14).astype(int)
    target[ground] = 255 * np.array(colours(dice, style, 5))[regions[ground] % 5]
    canvas.labels.ink[box.window][ground] = Ink.FOREIGN


def polar(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    radius, spokes = max(min(box.width, box.height) / 2 - 2 * style.em, 20), dice.randint(5, 12)
    turns = np.linspace(0, math.tau, spokes + 1)
    rays = np.column_stack([np.sin(turns), -np.cos(turns)]) * radius
    rule, round_ = Stroke(mix(style.paper, style.ink, dice.uniform(0.2, 0.6))), dice.chance(0.6)
    for share in np.linspace(0.2, 1, 5):
        canvas.line(circle(box.centre, radius * share) if round_ else box.centre + rays * share, rule)
    for ray, name in zip(rays, words.categories(dice, spokes, 1), strict=False):
        canvas.line([box.centre, box.centre + ray], rule)
        canvas.write(name, tuple(box.centre + ray * 1.08), style.pen, Role.NOTE, (0.5 - ray[0] / radius / 2, 0.5))
    for colour in colours(dice, style, dice.count(1, 3)):
        ring = box.centre + rays[:-1] * dice.arrays.uniform(0.3, 1, (spokes, 1))
        canvas.shape(ring, colour, Stroke(colour, 2), alpha=dice.pick(0, 0.3))
    canvas.shape(circle(box.centre, radius), None, None, Ink.FOREIGN)


def surface(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    """A surface or columns in three dimensions."""
    side, columns = dice.randint(4, 14), dice.chance(0.4)
    heights, table = (
        _clouds(dice, (side + 1, side + 1), 1, 3),
        matplotlib.colormaps[dice.pick("viridis", "jet", "Blues")],
    )

    def project(i: float, j: float, z: float) -> tuple[float, float]:
        across, down = 0.4 + (0.55 * i - 0.35 * j) / side, 0.55 + (0.15 * i + 0.25 * j) / side - 0.5 * z
        return box.left + box.width * across, box.top + box.height * down

    for k in np.linspace(0, 1, 6):
        canvas.line([project(0, side, k), project(0, 0, k), project(side, 0, k)], style.grid, Ink.FOREIGN)
        canvas.write(f"{k:.1f}", project(-0.06 * side, side, k), style.pen, Role.NOTE, (1, 0.5))
    for i, j in np.ndindex(side, side):
        z = float(heights[i, j])
        colour = to_rgb(table(z))
        square = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        if not columns:
            canvas.shape(
                [project(a, b, float(heights[a, b])) for a, b in square], colour, Stroke(style.ink, 0.3), Ink.FOREIGN
            )
        elif i % 2 == j % 2 == 0:
            for shade, a, b in ((0.35, square[1], square[2]), (0.15, square[2], square[3])):
                wall = [project(*a, 0), project(*b, 0), project(*b, z), project(*a, z)]
                canvas.shape(wall, mix(colour, style.ink, shade), None, Ink.FOREIGN)
            canvas.shape([project(a, b, z) for a, b in square], colour, None, Ink.FOREIGN)


def table(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    pitch, columns = style.em * dice.uniform(1.4, 3.4), dice.randint(2, max(int(box.width / style.em / 6), 2))
    width, ruled, shade = (
        box.width / columns,
        dice.pick("", "rows", "cells"),
        mix(style.paper, any_colour(dice), dice.spread(0.04, 0.3)),
    )
    rule, banded, digits = (
        Stroke(mix(style.paper, style.ink, dice.spread(0.08, 1))),
        dice.chance(0.4),
        dice.randint(0, 3),
    )
    sides = dice.pick((0.5, 0.5), (0.0, 1.0), (0.0, 0.5), (0.0, 0.0))
    for row, column in np.ndindex(min(int(box.height / pitch), 18), columns):
        left, top = box.left + column * width, box.top + row * pitch
        cell = Box(left, top, left + width, top + pitch)
        canvas.rectangle(cell, shade if banded and row % 2 == 0 else None, rule if ruled == "cells" else None)
        if ruled == "rows" or row == 0:
            canvas.line([(left, cell.bottom), (cell.right, cell.bottom)], rule)
        text = f"{dice.spread(1, 999):.{digits}f}" if row and column else words.phrase(dice, 1, 1)
        side = sides[column > 0]
        at = (left + width * (0.05 + 0.9 * side), cell.centre[1])
        canvas.write(text, at, style.type(1, int(row == 0)), Role.NOTE, (side, 0.5))


def diagram(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    spots = [(box.left + box.width * (i + 0.5) / 4, box.top + box.height * (j + 0.5) / 4) for i, j in np.ndindex(4, 4)]
    nodes, edge = dice.sample(spots, dice.randint(3, 14)), Stroke(style.ink, dice.uniform(0.8, 2))
    for a, b in zip(nodes, nodes[1:], strict=False):  # noqa: RUF007
        canvas.line(dice.pick([a, b], [a, (a[0], b[1]), b]), edge, Ink.FOREIGN)
    for x, y in nodes:
        fill = mix(style.paper, any_colour(dice), dice.pick(0, 0.3, 0.8, 1))
        if dice.chance(0.3):
            canvas.shape(circle((x, y), min(box.width, box.height) / 10), fill, edge, Ink.FOREIGN)
        else:
            wide, high = box.width * dice.uniform(0.05, 0.12), box.height * dice.spread(0.03, 0.12)
            canvas.rectangle(
                Box(x - wide, y - high, x + wide, y + high), fill, dice.pick(edge, edge, None), Ink.FOREIGN
            )
        canvas.write(words.phrase(dice, 1, 1), (x, y), style.pen, Role.NOTE)


def logo(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    size, colour = min(box.width, box.height), mix(any_colour(dice), style.ink, dice.uniform(0, 0.6))
    if dice.chance(0.5):
        canvas.rectangle(box, colour, None, Ink.FOREIGN)
    else:
        for _ in range(dice.count(1, 5)):
            centre = dice.arrays.normal(box.centre, size * 0.08)
            ring = circle((centre[0], centre[1]), size * dice.uniform(0.2, 0.45))[:: dice.pick(1, 1, 4, 7)]
            canvas.shape(ring, any_colour(dice), None, Ink.FOREIGN)
    pen = Pen(style.type(min(size * 0.3, 40) / style.em, 1).face, WHITE)
    canvas.write(wrap(words.phrase(dice, 1, 2), pen.face, box.width, 2), box.centre, pen, Role.NOTE)


def prose(canvas: Canvas, dice: Dice, style: Style, box: Box) -> None:
    pen, pitch = style.type(dice.uniform(0.9, 1.2), 0, style.ink), style.em * dice.uniform(1.4, 1.8)
    for row in range(int(box.height / pitch)):
        line = wrap(words.phrase(dice, 14, 22), pen.face, box.width * dice.pick(1, 1, 1, 1, 0.5), 1)
        canvas.write(line, (box.left, box.top + row * pitch), pen, Role.NOTE, (0, 0))


PICTURES: dict[Callable[[Canvas, Dice, Style, Box], None], float] = {
    photo: 2, heat_map: 1.5, land: 1, polar: 1.5, surface: 1.5, table: 2, diagram: 2, logo: 1, prose: 0.5,
    plates: 1.5, gauges: 0.7, treemap: 1,
}  # fmt: skip
