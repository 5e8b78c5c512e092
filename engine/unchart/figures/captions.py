"""The caption and the number of each chart, and the letter of each panel."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text, is_level, join
from unchart.schema.result import Chart

_WORDS = (
    "fig(?:ure|ura|uur)?s?|chart|exhibit|graph|diagram|abb(?:ildung)?|"
    "gr[aá]fi(?:co|k)|graphique|рис(?:унок)?|図表?|图|圖|그림"
)
NUMBER = re.compile(
    rf"((?:(?:text|box|annex|appendix|supplementary|supplemental|extended data) )?(?:{_WORDS})\.? ?"
    r"(?:[A-Z]{1,3}[.-]?)?\d+(?:[.-]\d+)*)(?:[a-z]\b)?",
    re.IGNORECASE,
)
SPACED = re.compile(r"^(?:[A-Z] ){4,}[A-Z]\b")
LETTER = re.compile(r"\(?([A-Za-z])[).]?|\(?([a-hA-H])\) .*|([A-H])\. .*")
WORDED = (Role.NOTE, Role.TITLE, Role.AXIS_TITLE, Role.LEGEND)  # a bare letter in another role is a tick or a value
LEADING = 1.0  # text heights of clear space between the lines of a caption, at most


class _Caption(NamedTuple):
    number: str
    text: str
    box: Box


def add_captions(charts: Sequence[Chart], lines: Sequence[Text]) -> None:
    """Set `figure`, `caption` and `panel`. The lines are those of the charts' page, in the same pixels."""
    level: list[Text] = []
    for line in sorted(filter(is_level, lines), key=lambda line: -line.length):  # figures that overlap read it twice
        if line.confidence == 1 or not any(line.box.share_in(other.box) > 0.5 for other in level):
            level.append(line)
    level.sort(key=lambda line: line.box.top)
    captions = [caption for line in level if (caption := _caption(line, level))]
    plots = [Box(*chart.bbox) for chart in charts]
    captions = [caption for caption in captions if not any(plot.holds(caption.box.centre) for plot in plots)]
    below = min((True, False), key=lambda below: _unpaired(plots, captions, below))
    for chart, plot in zip(charts, plots, strict=True):
        if caption := min(captions, key=lambda caption: _cost(plot, caption, below), default=None):
            chart.figure, chart.caption = caption.number, caption.text
        chart.panel = _letter(plot, level)


def _caption(first: Text, lines: list[Text]) -> _Caption | None:
    """A line that starts with a figure's number and does not go on as a sentence about it, with those under it."""
    string = SPACED.sub(lambda word: word[0].replace(" ", ""), first.string)
    if not (match := NUMBER.match(string)) or re.match(r"\s*[),;]| [a-z]{2}", string[match.end() :]):
        return None
    if any(
        _follows(line.box, first)
        and not line.string.endswith(".")
        and len(line.string) > 30
        and abs(line.box.left - first.box.left) < 2
        and line.box.gap(first.box, 1) < 0.6 * first.height
        for line in lines
    ):
        return None
    block, box = [first], first.box
    for line in lines:
        beside = (
            abs(line.centre[1] - first.centre[1]) < first.height / 2
            and 0 <= line.box.left - box.right < 3 * first.height
        )
        if line not in block and not NUMBER.match(line.string) and beside:
            block.append(line)
            box = Box.around([box, line.box])
    for line in lines:
        if (
            line not in block
            and _follows(box, line)
            and not NUMBER.match(line.string)
            and line.box.left < box.left + 8 * line.height
            and len(line.string) > 8
        ):
            block.append(line)
            box = Box.around([box, line.box])
    return _Caption(" ".join(match[1].split()), join(block), box)


def _follows(box: Box, line: Text) -> bool:
    return line.centre[1] > box.bottom and box.gap(line.box, 1) < LEADING * line.height and box.gap(line.box, 0) < 0


def _cost(plot: Box, caption: _Caption, below: bool) -> float:
    """The distance, where a step to the side or a caption on the wrong side counts for much more."""
    wrong_side = (caption.box.centre[1] > plot.centre[1]) != below and plot.gap(caption.box, 1) > 0
    return (
        max(plot.gap(caption.box, 1), 0)
        + 0.6 * max(plot.gap(caption.box, 0), 0)
        + wrong_side * 3 * (plot.height + plot.width)
    )


def _unpaired(plots: list[Box], captions: list[_Caption], below: bool) -> float:
    """How ill it suits a page that its captions are all below, or all above, their figures."""
    return sum(min((_cost(plot, caption, below) for caption in captions), default=0) for plot in plots) + sum(
        min((_cost(plot, caption, below) for plot in plots), default=0) for caption in captions
    )


def _letter(plot: Box, lines: list[Text]) -> str | None:
    """A lone letter at the top left corner, or one that starts a title above or below the plot."""
    found = []
    for line in lines:
        if not (match := LETTER.fullmatch(line.string)):
            continue
        (x, y), size = line.centre, line.height
        cornered = -9 * size < y - plot.top < 2.5 * size and -12 * size < line.box.left - plot.left < 4 * size
        titled = ")" in line.string[:3] and plot.left < x < plot.right and line.box.gap(plot, 1) < 9 * size
        if (cornered or titled) and (")" in line.string[:3] or line.role in WORDED):
            corner = Box(plot.left, plot.top, plot.left, plot.top)
            distance = line.box.distance(corner) if cornered else plot.height + line.box.distance(plot)
            found.append((distance, match[1] or match[2] or match[3]))
    return min(found)[1] if found else None
