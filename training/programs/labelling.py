"""Labels for a program's PDF page, from the colours of its paths and text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, permutations
from operator import attrgetter

import cv2
import numpy as np
from matplotlib.colors import to_rgb

from training.generator.canvas import SHIFT, Canvas, Marker, fixed
from training.programs.spec import Spec
from unchart.drawing.box import Box
from unchart.drawing.text import Links, Role, Text
from unchart.intake.objects import Paint, Run, Shape
from unchart.intake.pdf import VectorPage
from unchart.vector.lines import join_runs, with_drawn_signs
from unchart.vision.maps import Ink

OFFSET = re.compile(r"^([·×x] ?10|1e[-+]?\d+$|[-+]\d.*e)")
RULES = {"grid": Ink.GRID, "axis": Ink.AXIS}
LARGEST_MARKER = 2.2  # ems
KEY_REACH = 3.5  # ems from a name to its key
LONGEST_GAP = 12  # pixels between dashes
LEAST_PLOT = 0.16  # of the picture


class Unlabelled(Exception):
    """The program did not draw what it was asked to, or made a mess of it."""


def part_of(colour: Sequence[float] | None, parts: Mapping[str, str]) -> str:
    return "" if colour is None else parts.get("#" + "".join(f"{int(level):02x}" for level in colour[:3]), "")


def page_canvas(page: VectorPage, box: Box, hidden: Mapping[str, str]) -> Canvas:
    """The picture with no labels yet. `hidden` maps colours that only mark a part to those that they stand for."""
    rgb = page.render(box, 1).rgb
    for marked, shown in hidden.items():
        levels = np.rint(np.multiply(to_rgb(marked), 255))
        rgb[cv2.inRange(rgb, levels, levels) > 0] = np.rint(np.multiply(to_rgb(shown), 255))
    canvas = Canvas(rgb.shape[1], rgb.shape[0], (1, 1, 1), True)
    canvas.pixels[..., :3] = rgb
    return canvas


def lines_of(runs: Sequence[Run], role: Role) -> list[Text]:
    roles = tuple(float(role == other) for other in Role)
    joined = join_runs([replace(run, text=replace(run.text, roles=roles)) for run in runs if not run.paint])
    return [replace(run.text, roles=roles, links=Links(0, 0)) for run in joined if run.text.height > 0.5]


def label_chart(page: VectorPage, spec: Spec, zoom: float, on_sheet: bool) -> Canvas:
    """`zoom` is in pixels to a point of the spec. A chart `on_sheet` is in the corner of a larger page."""
    parts, em = {code: part for part, code in spec.colours.items()}, spec.em * zoom
    shapes = [part for _, path in groupby(page.shapes(page.frame), attrgetter("order")) for part in _undashed([*path])]
    panel, paper = spec.colours["panel"], spec.colours["paper"]
    unseen = np.abs(np.subtract(to_rgb(panel), to_rgb(paper))).max() < 0.02
    frame = Box(0, 0, spec.width * zoom, spec.height * zoom).within(page.frame)
    canvas = page_canvas(page, frame if on_sheet else page.frame, {panel: paper} if unseen else {})
    texts = _texts(with_drawn_signs(page.runs, shapes), parts)
    owned = [(shape, part_of(shape.paint.fill, parts), part_of(shape.paint.stroke, parts)) for shape in shapes]
    areas = {shape.box.within(shape.clip) for shape, fill, _ in owned if fill == "panel"}
    areas = [area for area in areas if min(area.width, area.height) > 2.5 * em]
    marks = [(shape, part) for shape, *both in owned for part in both if part.startswith("series")]
    texts, keys = _keyed(texts, marks, em)
    for shape, fill, stroke in owned:
        if ink := RULES.get(stroke, RULES.get(fill)):
            canvas.label_lines([shape.points], shape.paint.width, ink)
    cards = [shape for shape, fill, _ in owned if shape.paint.fill and fill in ("paper", "") and keys]
    cards = [card for card in cards if card.box.holds(keys[0].centre) and card.order > min(s.order for s, _ in marks)]
    data = [entry for entry in owned if not any(_within(entry[0].box, key.grown(2)) for key in keys)]
    _label_marks(canvas, data, spec, em)
    for card in cards:
        canvas.cover(card.box, None, None)
    for key in keys:
        canvas.label_box(key, Ink.SWATCH)
    if spec.kind == "pie":
        canvas.label_disc(Box.around(shape.box for shape, fill, _ in data if fill.startswith("series")))
    for area in areas * (spec.kind != "pie"):
        canvas.label_plot(area)
    canvas.labels.texts = [text for text in texts if text.box.share_in(canvas.box) > 0.8]
    small = sum(area.area for area in canvas.labels.areas) < LEAST_PLOT * canvas.box.area
    if small or len(keys) < len(spec.series) * bool(spec.legend) or _is_jumbled(canvas.labels.texts, canvas.box):
        raise Unlabelled
    return canvas


def _is_jumbled(texts: list[Text], frame: Box) -> bool:
    """Whether labels run into each other, as nobody would leave them."""
    square = [text for text in texts if text.angle % 90 == 0]
    ticks = [text for text in square if text.role == Role.X_TICK and not text.angle]
    run_on = any(text.length > 0.35 * frame.width for text in ticks) or len(ticks) == 1
    return run_on or any(a.box.share_in(b.box) > 0.1 for a, b in permutations(square, 2))


def _undashed(path: list[Shape]) -> list[Shape]:
    """Chromium prints a dashed line as the filled outlines of its dashes."""
    first = path[0]
    if len(path) < 3 or first.paint.stroke or any(a.box.distance(b.box) > LONGEST_GAP for a, b in pairwise(path)):
        return path
    points = np.array([shape.box.centre for shape in path])
    width = float(np.median([min(cv2.minAreaRect(shape.points.astype(np.float32))[1]) for shape in path]))
    return [
        Shape(points, np.ones(len(points), bool), False, Paint(None, first.paint.fill, width), first.order, first.clip)
    ]


def _within(box: Box, other: Box) -> bool:
    return other.holds(box[:2]) and other.holds(box[2:])


def _texts(runs: Sequence[Run], parts: Mapping[str, str]) -> list[Text]:
    roles = [Role.__members__.get(part_of(run.text.colour, parts).upper(), Role.NOTE) for run in runs]
    texts = [
        text for role in Role for text in lines_of([r for r, own in zip(runs, roles, strict=True) if own == role], role)
    ]
    offset = tuple(float(role == Role.OFFSET) for role in Role)

    def is_offset(text: Text) -> bool:
        return [other for other in texts if other.role == text.role and OFFSET.match(other.string)] == [text]

    ticks = (Role.X_TICK, Role.Y_TICK, Role.NOTE)
    return [replace(text, roles=offset) if text.role in ticks and is_offset(text) else text for text in texts]


def _keyed(texts: list[Text], marks: list[tuple[Shape, str]], em: float) -> tuple[list[Text], list[Box]]:
    """The texts with their links, and the keys: on the side where the names have more of them, and nearer."""
    names = [text for text in texts if text.role == Role.LEGEND]
    small = [(shape.box, part) for shape, part in marks if shape.box.height < 2.2 * em and shape.box.width < 6 * em]

    def key(name: Text, side: int) -> Box | None:
        level = [
            (box, part)
            for box, part in small
            if abs(box.centre[1] - name.centre[1]) < 0.55 * em
            and (box.centre[0] - name.centre[0]) * side > name.length / 2
            and box.gap(name.box, 0) < KEY_REACH * em
        ]
        if not level:
            return None
        nearest, own = min(level, key=lambda entry: entry[0].gap(name.box, 0))
        parts = [box for box, part in level if part == own and box.gap(nearest, 0) < 0.3 * em]
        whole = Box.around(parts)
        return Box.around([whole, Box(*whole.centre, *whole.centre).grown(2.5)])

    def merit(found: dict[Text, Box]) -> tuple[int, float]:
        return len(set(found.values())), -sum(box.gap(name.box, 0) for name, box in found.items())

    sides = [{name: box for name in names if (box := key(name, side))} for side in (-1, 1)]
    found = max(sides, key=merit)
    links = Links(found is sides[0], found is sides[1], 0)
    return [replace(text, links=links) if text in found else text for text in texts], list(set(found.values()))


def _label_marks(canvas: Canvas, owned: list[tuple[Shape, str, str]], spec: Spec, em: float) -> None:
    dots: dict[tuple[int, int, int], Marker] = {}
    for shape, fill, stroke in owned:
        part = next((part for part in (fill, stroke) if part.startswith(("series", "band", "whisker"))), "")
        if part == "whisker":
            canvas.label_lines([shape.points], shape.paint.width, Ink.WHISKER)
        elif part.startswith("band") and part == fill:
            cv2.fillPoly(canvas.labels.ink, [fixed(shape.points)], int(Ink.AREA), shift=SHIFT)
        elif part.startswith("series"):
            canvas.series = int(part.removeprefix("series")) + 1
            trace, box = spec.series[canvas.series - 1], shape.box
            if trace.kind == "bar":
                if min((box := box.within(shape.clip)).width, box.height) > 0.4:
                    canvas.label_box(box, Ink.BAR)
                    canvas.label_seam(box)
            elif trace.kind in ("area", "pie"):
                ink = Ink.AREA if trace.kind == "area" else Ink.SLICE
                if part == fill:
                    cv2.fillPoly(canvas.labels.ink, [fixed(shape.points)], int(ink), shift=SHIFT)
                elif ink == Ink.AREA:
                    canvas.label_lines([shape.points], shape.paint.width, ink)
            elif trace.marker and max(box.width, box.height) < LARGEST_MARKER * em:
                radius = (max(box.width, box.height) + shape.paint.width) / 2
                dots[canvas.series, *(round(at / 2) for at in box.centre)] = Marker(box.centre, "o", False, radius)
            elif part == stroke:
                canvas.label_lines([shape.points], shape.paint.width, Ink.LINE)
    for (canvas.series, *_), marker in dots.items():
        canvas.label_marker(marker)
