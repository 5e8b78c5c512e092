"""The texts that name a pie's slices or give their values: on them, around them and in the legend."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text, join, wrap
from unchart.kinds.pie.disc import Disc
from unchart.notation.numbers import DecimalMark, Number, decimal_marks, parse_number, split_name_and_number
from unchart.series.printed import CERTAIN

LEADERS = " -·•"  # what a leader line or a bullet is read as
LABELLING = 0.6  # the probability of being a name or a value, from which a text far from the pie is one


class Figure(NamedTuple):
    """One way to take a number out of a label."""

    name: str  # what is left
    number: Number
    set_off: bool  # by a percent sign, a colon, brackets or its own line; if not, it may be the 10 of "Windows 10"


@dataclass(frozen=True, eq=False)
class Label:
    box: Box
    name: str  # without the figures that are set off
    figures: tuple[Figure, ...]  # as printed first
    sure: bool
    key: Key | None = None  # if it belongs to its slice by colour, and not by place
    central: bool = False  # in a doughnut's hole
    numeral: str = ""  # all its text, if that is a number which may be a name, such as a year


def find_labels(panel: Panel, disc: Disc, given: DecimalMark | None) -> list[Label]:
    """`given` is the caller's decimal mark."""
    strings = [text.string for text in panel.loose] + [key.name for key in panel.legend]
    decimal = given or decimal_marks(re.findall(r"\d[\d.,]*\d|\d", " ".join(strings)))[0]
    columns = {key: _values_after(key, panel, disc) for key in panel.legend}
    free = [text for text in panel.loose if all(text not in row for row in columns.values())]
    texts = [text for text in free if _may_label(text, disc, panel)]
    texts += [text for text in free if text not in texts and any(_runs_on(line, text) for line in texts)]
    labels = [_label(lines, decimal) for block in wrap(texts, 0.85) for lines in _parted(block, decimal)]
    labels = [
        replace(label, name="", numeral="", central=True) if disc.is_in_hole(label.box) else label for label in labels
    ]
    if sum(bool(label.numeral) for label in labels) <= sum(bool(label.name) for label in labels):
        labels = [replace(label, numeral="") for label in labels]  # among words, a number is a value or a speck
    bulleted = len(panel.legend) <= sum(bool(label.name) for label in labels)  # only some labels have a bullet
    for key, row in columns.items():
        name, figures = _split(": ".join([key.name, *(text.string for text in row)]), decimal)
        sure = bool(row) and all(text.confidence > CERTAIN for text in row)
        labels.append(Label(key.box, name, figures, sure, None if bulleted else key, numeral="" if name else key.name))
    return labels


def _may_label(text: Text, disc: Disc, panel: Panel) -> bool:
    distance = disc.distance(text.box)
    if distance > 1.5 * disc.radius + 3 * panel.text_height:  # at the end of a long leader line
        level = abs(text.centre[1] - disc.centre[1]) < disc.radius + panel.text_height
        return level and not panel.legend and text.roles[Role.LEGEND] + text.roles[Role.VALUE] > LABELLING
    return distance < disc.radius or text.roles[Role.NOTE] + text.roles[Role.TITLE] < 0.75


def _runs_on(line: Text, text: Text) -> bool:
    """Whether a text that seems to be a note is the next line of a label. A note would be longer."""
    below = text.centre[1] > line.centre[1] and text.length < 1.5 * line.length
    return below and len(wrap([line, text])) == 1


def _values_after(key: Key, panel: Panel, disc: Disc) -> list[Text]:
    """The numbers to the right of an entry, in a legend that is laid out as a table."""
    stops = [other.extent.left for other in panel.legend if other.box.gap(key.box, 1) < 0]
    stops = [stop for stop in (*stops, disc.centre[0] - disc.radius) if stop > key.box.right]
    in_column = sum(abs(other.box.left - key.box.left) < panel.text_height for other in panel.legend) > 1
    row = [
        text
        for text in panel.loose
        if in_column
        and key.box.top < text.centre[1] < key.box.bottom
        and key.box.right < text.centre[0] < min(stops, default=text.box.right)
        and disc.distance(text.box) > disc.radius + 2 * panel.text_height
        and (parse_number(text.string) or parse_number(text.string, ","))
    ]
    return sorted(row, key=lambda text: text.centre)[:2]


def _parted(block: list[Text], decimal: DecimalMark) -> Iterator[list[Text]]:
    """The labels among lines that follow one another. A number ends a label."""
    ends = [index + 1 for index, line in enumerate(block[:-1]) if split_name_and_number(line.string, decimal)[1]]
    return (block[first:last] for first, last in pairwise([0, *ends, len(block)]))


def _label(lines: Sequence[Text], decimal: DecimalMark) -> Label:
    alone = len(lines) > 1 and parse_number(lines[-1].string.strip(LEADERS), decimal)
    name, figures = _split(f"{join(lines[:-1])}: {lines[-1].string}" if alone else join(lines), decimal)
    numeral = "" if name or "%" in lines[-1].string or lines[-1].role == Role.VALUE else join(lines)
    sure = lines[-1].confidence > CERTAIN and not numeral
    return Label(Box.around(line.box for line in lines), name, figures, sure, numeral=numeral)


def _split(text: str, decimal: DecimalMark) -> tuple[str, tuple[Figure, ...]]:
    """A label's name, and its figures: two in "Coal 120 (35%)", and each of them in any way that it may be read."""
    name = text = text.rstrip(LEADERS)
    figures: list[Figure] = []
    for _ in range(2):
        rest, number = split_name_and_number(text, decimal)
        if not number or (number.value < 0 and rest[-1:].isdigit()):  # a range such as 18-24
            break
        printed = text.removeprefix(rest) if text.startswith(rest) else text.removesuffix(rest)
        set_off = not rest or bool(number.unit == "%" or re.search(r"[:(]", printed))
        number = number._replace(value=abs(number.value))  # a minus is a leader line
        figures.append(Figure(rest.strip(LEADERS), number, set_off))
        if re.search(r"\d[.,]\d{3}\b", printed) and (other := split_name_and_number(text, _other(decimal))[1]):
            figures.append(Figure(rest.strip(LEADERS), other, set_off))  # a comma that looks like a point
        if (last := re.fullmatch(r"(.+\d) (\d{3})", text)) and (other := parse_number(last[2])):
            figures.append(Figure(last[1], other, False))  # "Windows 10 335"
        if not set_off:
            break
        name = text = rest
    return name.strip(LEADERS), tuple(figures)


def _other(decimal: DecimalMark) -> DecimalMark:
    return "," if decimal == "." else "."
