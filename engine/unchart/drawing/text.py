"""A line of text in a picture."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from unchart.drawing.box import Box
from unchart.drawing.colour import Colour

LEADING = 0.62  # text heights of clear space, at most, between the lines of one label
UNREADABLE = "\ufffc"  # stands for letters of a script that no recogniser knows


class Role(IntEnum):
    TITLE = 0
    NOTE = 1  # subtitles, captions, sources, annotations and anything else
    X_TICK = 2  # along a horizontal axis
    Y_TICK = 3  # along a vertical axis
    AXIS_TITLE = 4
    LEGEND = 5  # the name of a series or slice, wherever it stands
    VALUE = 6  # a printed data value
    OFFSET = 7  # a multiplier such as 1e6 at the end of an axis


class Links(NamedTuple):
    """The probabilities of what a line belongs with. A half says nothing."""

    before: float = 0.5  # it is named by a legend key on its left
    after: float = 0.5  # or on its right
    above: float = 0.5  # it continues the line above it


@dataclass(frozen=True, eq=False)
class Text:
    """Superscripts are written with `^`, and every minus sign as `-`."""

    string: str
    confidence: float
    centre: tuple[float, float]
    length: float  # of the ink, along the reading direction
    height: float  # of the ink, across it
    angle: float  # degrees anticlockwise: 90 reads upwards, -45 runs down to the right
    roles: tuple[float, ...]  # a probability for each Role
    colour: Colour = field(default_factory=lambda: np.zeros(3))
    background: Colour = field(default_factory=lambda: np.full(3, 255.0))
    links: Links = field(default_factory=Links)

    @cached_property
    def role(self) -> Role:
        return Role(self.roles.index(max(self.roles)))

    @cached_property
    def box(self) -> Box:
        """The upright box around the text."""
        cos, sin = abs(math.cos(math.radians(self.angle))), abs(math.sin(math.radians(self.angle)))
        wide, high = (self.length * cos + self.height * sin) / 2, (self.length * sin + self.height * cos) / 2
        return Box(self.centre[0] - wide, self.centre[1] - high, self.centre[0] + wide, self.centre[1] + high)

    def split(self, counts: list[int]) -> list["Text"]:
        """Parts of so many words each, placed by their share of the characters."""
        words, parts, start = self.string.split(), [], 0
        size = self.length / len(" ".join(words))
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        for first, last in pairwise(accumulate(counts, initial=0)):
            string = " ".join(words[first:last])
            offset = (start + len(string) / 2) * size - self.length / 2
            centre = self.centre[0] + offset * cos, self.centre[1] - offset * sin
            parts.append(replace(self, string=string, centre=centre, length=len(string) * size))
            start += len(string) + 1
        return parts


def join(lines: Iterable[Text]) -> str:
    """The words of a wrapped label. A line that ends in a hyphen or a slash runs on."""
    return re.sub(r"(?<=\w[-/])\n", "", "\n".join(line.string.strip() for line in lines)).replace("\n", " ")


def is_level(text: Text) -> bool:
    return abs(text.angle) < 12


def wrap(texts: Iterable[Text], leading: float = LEADING) -> list[list[Text]]:
    """Group lines that follow one another, each group in reading order."""
    blocks: list[list[Text]] = []
    for text in sorted(texts, key=lambda t: t.centre[1] if is_level(t) else t.centre[0] * t.angle):
        block = next((block for block in reversed(blocks) if _follows(block[-1], text, leading)), None)
        if block:
            block.append(text)
        else:
            blocks.append([text])
    return blocks


def _follows(first: Text, second: Text, leading: float) -> bool:
    if abs(first.angle - second.angle) > 12 or not (is_level(first) or abs(first.angle) > 78):
        return False
    along = 0 if is_level(first) else 1
    overlap = -first.box.gap(second.box, along)
    height = max(first.height, second.height)
    return overlap > 0.4 * min(first.length, second.length) and first.box.gap(second.box, 1 - along) < leading * height


def tick_height(texts: Sequence[Text], plot: Box, least: float = 6.0) -> float:
    """The typical height of a plot's labels, in pixels."""
    ticks = [text.height for text in texts if text.role in (Role.X_TICK, Role.Y_TICK)]
    return max(least, float(np.median(ticks or [text.height for text in texts] or [plot.height / 30])))
