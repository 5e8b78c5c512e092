"""A figure's text: from the file's text layer where the picture bears it out, and from the picture elsewhere."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from unchart.drawing.text import Links, Role, Text
from unchart.intake.objects import UNKNOWN, Paint, Run, Shape
from unchart.page import Page
from unchart.vector.lines import join_runs, with_drawn_signs
from unchart.vector.outlines import outlined_lines
from unchart.vision.maps import Ink, Maps
from unchart.vision.text import read_text

FAINTEST = 12  # levels within a run's box; with less it is covered or blank
COVERED = 0.3  # of a line that was read from the picture lies under the layer's text, if it is that text
SURE = 0.9  # the confidence from which the recogniser may contradict the layer
GARBLED = 0.45  # likeness to what the picture shows, under which a font's letters are mapped wrongly
TESTS, TEST_LENGTH = 4, 10  # lines of each font that are read from the picture too, and their best length
LAST = 10**9  # the place of a glyph in the painting order
ROUND = "•●○◦⬤lm"  # the last two in fonts of dingbats
LIGATURE = re.compile(r"[a-z][!#$%*:;<=>?@\d][a-z]{2}")  # how some programs map a ligature such as ti
UNMAPPED = "\ufffd"


def read_layer(page: Page, maps: Maps, runs: Sequence[Run], shapes: Sequence[Shape]) -> tuple[list[Text], list[Shape]]:
    """The lines of text, and the glyphs that are no letters but swatches or markers.

    `runs` and `shapes` are in the pixels of the page as sent, and the result in those of `page`."""
    sent = page.box_as_sent(page.frame)
    signed = with_drawn_signs([run for run in runs if sent.holds(run.text.centre)], shapes)
    placed = [run for run in _placed(page, signed) if _shows(page, run.text)]
    solid = {run: run.paint for run in placed if run.paint}
    placed = [run for run in placed if not run.paint]
    lines = join_runs([replace(run, text=_with_roles(maps, run.text)) for run in _once(placed)])
    mapped = [line for line in lines if UNMAPPED not in line.text.string]
    outlined = [_with_roles(maps, line) for line in outlined_lines(page, maps, shapes)]
    unread = _beyond_doubt(mapped)
    while True:
        seen = read_text(page.rgb, _without(maps, unread), [line.text.box for line in mapped], outlined)
        under = {text: [line for line in lines if text.box.share_in(line.text.box) > 0.05] for text in seen}
        twins = {own[0]: t for t, own in under.items() if len(own) == 1 and own[0].text.box.share_in(t.box) > 0.6}
        garbled = _garbled_fonts(twins)
        if not any(line.font in garbled for line in unread):
            break
        unread = []
    kept = {line: _checked(line.text, twins.get(line)) for line in lines if line.font not in garbled}
    texts = [text for text in kept.values() if text]
    letters = [shape for shape in shapes if shape.paint.fill and not shape.paint.stroke]
    for text, own in under.items():
        covered = sum(text.box.share_in(line.text.box.grown(1)) for line in own if kept.get(line))
        if covered < COVERED and (own or len(mapped) < (len(seen) + len(unread)) / 2 or _is_drawn(page, text, letters)):
            texts.append(text)
    texts = [
        t for t in texts if t.confidence == 1 or not any(t.box.share_in(run.text.box.grown(3)) > 0.7 for run in solid)
    ]
    return sorted(texts, key=lambda text: text.centre[1]), [_as_shape(page, *item) for item in solid.items()]


def _beyond_doubt(lines: list[Run]) -> list[Run]:
    """The lines that the recogniser need not read: level words, beyond the few that test each font.

    A number may lack its sign, and a ligature may be mapped wrongly.
    """
    fonts: dict[int, list[Run]] = {}
    for line in sorted(lines, key=lambda line: abs(len(line.text.string) - TEST_LENGTH)):
        string = line.text.string
        if not line.text.angle and string[:1].isalpha() and len(string) > 2 and not LIGATURE.search(string):
            fonts.setdefault(line.font, []).append(line)
    return [line for own in fonts.values() for line in own[TESTS:]]


def _without(maps: Maps, lines: list[Run]) -> Maps:
    if not lines:
        return maps
    text = maps.text.copy()
    for line in lines:
        text[line.text.box.scaled(1 / maps.stride).window] = 0
    return replace(maps, text=text)


def _as_shape(page: Page, run: Run, paint: Paint) -> Shape:
    """A glyph that is a picture, as a polygon in its box. Glyphs that differ get polygons that differ."""
    box, code = page.box_as_sent(run.text.box), ord(run.text.string[:1] or " ")
    turns = np.linspace(0, 2 * np.pi, 17 if run.text.string in ROUND else 6 + code % 7)
    corners = np.column_stack([np.cos(turns) * box.width, np.sin(turns) * box.height]) / 2 + box.centre
    return Shape(corners, np.ones(len(corners), bool), True, paint, LAST, page.box_as_sent(page.frame))


def _is_drawn(page: Page, text: Text, shapes: Sequence[Shape]) -> bool:
    """Whether the outline of a letter or a bitmap lies under a text. Else marks only look like one."""
    box = page.box_as_sent(text.box.grown(2))
    return any(
        box.share_in(shape.box) > 0.5 if shape.paint.fill == UNKNOWN else shape.box.share_in(box) > 0.9
        for shape in shapes
    )


def _placed(page: Page, runs: Sequence[Run]) -> list[Run]:
    if not runs:
        return []
    origin, step = page.from_sent(np.array([(0.0, 0.0), (1.0, 0.0)]))
    zoom, turn = math.dist(origin, step), math.degrees(math.atan2(origin[1] - step[1], step[0] - origin[0]))
    points = page.from_sent(np.reshape([(run.text.centre, run.start, run.end) for run in runs], (-1, 2)))
    placed = []
    for run, own in zip(runs, points.reshape(-1, 3, 2).tolist(), strict=True):
        centre, start, end = ((column, row) for column, row in own)
        length, height = run.text.length * zoom, max(run.text.height * zoom, 1)
        angle = round((run.text.angle + turn + 180) % 360 - 180, 1)
        text = replace(run.text, centre=centre, angle=angle, length=length, height=height)
        placed.append(Run(text, start, end, run.em * zoom, run.font, run.paint))
    return placed


def _shows(page: Page, text: Text) -> bool:
    patch = page.rgb[text.box.grown(1).window]
    return bool(patch.size) and max(int(np.ptp(patch[..., channel])) for channel in (1, 0)) >= FAINTEST


def _once(runs: list[Run]) -> list[Run]:
    """Text is often drawn twice in one place, for a halo or for boldness."""
    places = {(run.text.string, round(run.start[0] / 2), round(run.start[1] / 2)): run for run in runs}
    return list(places.values())


def _with_roles(maps: Maps, text: Text) -> Text:
    turn, steps = math.radians(text.angle), np.linspace(-0.4, 0.4, 9) * text.length
    rows, columns = (
        ((text.centre[axis] + steps * slope) / maps.stride).astype(int).clip(0, maps.text.shape[1 - axis] - 1)
        for axis, slope in ((1, -math.sin(turn)), (0, math.cos(turn)))
    )
    weights = maps.text[rows, columns] + 0.02
    weights /= weights.sum()
    foreign = float(maps.ink[Ink.FOREIGN][rows, columns] @ weights)
    roles = maps.role[:, rows, columns] @ weights * (1 - foreign)
    roles[Role.NOTE] += foreign
    links = Links(*(maps.links[:, rows // 2, columns // 2] @ weights).tolist())
    return replace(text, roles=tuple(roles.tolist()), links=links)


def _garbled_fonts(twins: dict[Run, Text]) -> set[int]:
    scores: dict[int, list[float]] = {}
    for line, seen in twins.items():
        if seen.confidence > SURE and len(seen.string) > 1:
            own, shown = (string.casefold().replace(" ", "") for string in (line.text.string, seen.string))
            scores.setdefault(line.font, []).append(SequenceMatcher(None, own, shown).ratio())
    return {font for font, ratios in scores.items() if len(ratios) > 1 and np.median(ratios) < GARBLED}


def _checked(text: Text, seen: Text | None) -> Text | None:
    """A layer often lacks a sign that is drawn as a path, or has no letter for it. `None` to use the picture's."""
    if seen and seen.string.startswith("-") and seen.string[1:] == text.string.lstrip(UNMAPPED):
        return replace(seen, roles=text.roles, confidence=1.0)
    if seen and seen.confidence > SURE and LIGATURE.search(text.string) and not LIGATURE.search(seen.string):
        return replace(text, string=seen.string)
    if UNMAPPED not in text.string:
        return text
    rest = text.string.replace(UNMAPPED, "")
    if seen and seen.confidence > 0.5 and len(rest) < 12:
        return None
    return replace(text, string=" ".join(rest.split()), confidence=0.5) if len(rest) > len(text.string) / 2 else None
