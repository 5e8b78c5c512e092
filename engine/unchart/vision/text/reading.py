"""Read every line of text that the maps show."""

import re
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import UNREADABLE, Role, Text
from unchart.vision.maps import Maps
from unchart.vision.text.boxes import UPRIGHT, find_lines
from unchart.vision.text.crops import Bytes
from unchart.vision.text.fragments import mended
from unchart.vision.text.general import columns, read_general
from unchart.vision.text.latin import UNKNOWN, read_latin
from unchart.vision.text.scripts import has_other_script, in_one_script

SUREST = 0.999  # a confidence of 1 is kept for a file's own text
UNSURE = 0.9  # the confidence under which the small recogniser tries a looser box
LONGER, HIGHER = 0.3, 1.12  # text heights added to that box's length, and the factor of its height
DOUBT = 0.65  # the confidence under which a line is tried upside down, and then by PP-OCR
LEAST = 0.3  # the confidence under which a lone character is taken for a mark that only looks like text
DOUBT_BUDGET = 350  # columns of PP-OCR's input for doubtful lines, at about 0.1 ms each
SCRIPT_BUDGET = 6000  # and for lines in other scripts, which have no other reader
MOST_SIBLINGS = 40  # labels that are read again because their chart has text in another script
NAMING = (Role.X_TICK, Role.Y_TICK, Role.LEGEND, Role.OFFSET)  # they end up in the data, and no geometry checks them
STRAYS = {  # how a tick mark behind a label reads, and a key or a leader beside a name
    Role.Y_TICK: re.compile(r" -$"),
    Role.LEGEND: re.compile(r"^[-+=·.]+ ?(?=[A-Z][A-Za-z]{2})|^[-=]+ | -$"),
}
DOTTED_LINE = re.compile(r"^[:;|] ?(?=\d\d?:\d\d)")  # and a grid line just before a time
WORD = 3.0  # text heights: the least length of a note that is worth reading in another script
GUESS = 0.25  # the confidence under which PP-OCR's reading of another script is gibberish
LETTER, LOST = 0.75, 1.5  # text heights: the width of a letter, and the least of a word that was not read
LATIN_A_RUN = 6  # Latin letters for each run of unknown ones, from which a line counts as Latin


def read_text(rgb: Rgb, maps: Maps, settled: Sequence[Box] = (), known: Sequence[Text] = ()) -> list[Text]:
    """One Text for each line, from the top of the picture down.

    Those in `settled` boxes get no second opinion. `known` lines, with no strings yet, replace those that they cover.
    """
    grey = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    found = [line for line in find_lines(grey, maps) if not any(_overlap(line, other) for other in known)]
    lines = _read(grey, [*found, *mended(list(known))])
    plain = [line for line in lines if any(box.holds(line.centre) for box in settled)]
    lines = [line for line in lines if line not in plain]
    lines = _second_opinions(rgb, _loosened(grey, _right_way_up(grey, _digits_turned(grey, lines)))) + plain
    lines = [replace(line, string=STRAYS.get(line.role, DOTTED_LINE).sub("", line.string)) for line in lines]
    strings = zip(lines, in_one_script([line.string for line in lines]), strict=True)
    lines = [replace(line, string=string, confidence=min(line.confidence, SUREST)) for line, string in strings]
    return [line for line in lines if len(line.string) > 1 or _is_character(line)]


def read_boxes(rgb: Rgb, maps: Maps, boxes: Sequence[Box]) -> list[Text]:
    """The lines that touch some boxes, by the small recogniser alone."""
    grey = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    lines = [line if _quality(line) else _unread(line) for line in _read(grey, find_lines(grey, maps, boxes))]
    return [replace(line, confidence=min(line.confidence, SUREST)) for line in lines if line.string]


def _overlap(line: Text, other: Text) -> bool:
    return line.box.share_in(other.box) > 0.5 or other.box.holds(line.centre) or line.box.holds(other.centre)


def _is_character(line: Text) -> bool:
    ringed = line.string in "Oo0" and line.role in (Role.NOTE, Role.LEGEND)  # an open marker
    return line.string == UNREADABLE or (bool(line.string) and line.confidence >= LEAST and not ringed)


def _read(grey: Bytes, lines: list[Text]) -> list[Text]:
    readings = zip(lines, read_latin(grey, lines), strict=True)
    return [replace(line, string=string, confidence=confidence) for line, (string, confidence) in readings]


def _digits_turned(grey: Bytes, lines: list[Text]) -> list[Text]:
    """Only reading a column of lone digits shows whether they stand or lie."""
    ticks = [line for line in lines if line.role == Role.Y_TICK]
    short = [
        line
        for line in ticks
        if max(line.length, line.height) < 2.2 * min(line.length, line.height) or len(line.string) < 2
    ]

    def legibility(column: list[Text]) -> float:
        return sum(line.confidence * (line.string.isdigit() and len(line.string) == 1) for line in column)

    if (
        len(short) < max(2, 0.7 * len(ticks))
        or legibility(short) > 0.8 * sum(len(line.string) < 2 for line in short) > 1
    ):
        return lines
    turned = _read(grey, [replace(t, angle=90.0 * (t.angle == 0), length=t.height, height=t.length) for t in short])
    better = (
        dict(zip(short, turned, strict=True)) if legibility(turned) > max(legibility(short), 0.6 * len(short)) else {}
    )
    return [better.get(line, line) for line in lines]


def _right_way_up(grey: Bytes, lines: list[Text]) -> list[Text]:
    """The network often confuses reading up with reading down, so doubtful lines are tried both ways."""
    doubtful = [line for line in lines if abs(line.angle) > 90 - UPRIGHT and _quality(line) < DOUBT]
    turned = _read(grey, [replace(line, angle=line.angle - np.sign(line.angle) * 180) for line in doubtful])
    better = {line: other for line, other in zip(doubtful, turned, strict=True) if _quality(other) > _quality(line)}
    return [better.get(line, line) for line in lines]


def _loosened(grey: Bytes, lines: list[Text]) -> list[Text]:
    """Read uncertain labels again through a looser box, and keep the surer string."""
    unsure = [line for line in lines if line.confidence < UNSURE and line.role in (*NAMING, Role.VALUE)]
    boxes = [replace(line, length=line.length + LONGER * line.height, height=line.height * HIGHER) for line in unsure]
    better = {
        line: replace(line, string=other.string, confidence=other.confidence)
        for line, other in zip(unsure, _read(grey, boxes), strict=True)
        if _quality(other) > line.confidence and UNKNOWN not in line.string and not _took_a_neighbour(line, other)
    }
    return [better.get(line, line) for line in lines]


def _took_a_neighbour(line: Text, looser: Text) -> bool:
    return line.role == Role.X_TICK and line.string in looser.string.split() and line.string != looser.string


def _quality(line: Text) -> float:
    return 0.0 if UNKNOWN in line.string or UNREADABLE in line.string else line.confidence


def _in_another_script(line: Text) -> bool:
    """A stray unknown in a long Latin line, or alone in a note, is an icon or a blemish."""
    runs, letters = line.string.count(UNKNOWN) + line.string.count(UNREADABLE), sum(map(str.isalpha, line.string))
    wanted = line.role != Role.NOTE or line.length > WORD * line.height
    return runs > 0 and wanted and (line.role in NAMING or letters < LATIN_A_RUN * runs)


def _unread(line: Text) -> Text:
    """What is left of a line if PP-OCR does not read it either: nothing, if it is a word in another script."""
    rest = " ".join(line.string.replace(UNKNOWN, "").replace(UNREADABLE, "").split())
    lost = line.length > (LETTER * len(rest) + LOST) * line.height
    return replace(line, string=UNREADABLE if lost and line.role in NAMING else rest, confidence=0.0)


def _second_opinions(rgb: Rgb, lines: list[Text]) -> list[Text]:
    """Ask PP-OCR about other scripts and doubtful labels, the most useful first, while the budgets last."""
    foreign = sorted(filter(_in_another_script, lines), key=lambda line: line.role not in NAMING)
    doubtful = [line for line in lines if line.role in NAMING and 0 < _quality(line) < DOUBT and "^" not in line.string]
    revised = {line: _unread(line) for line in lines if UNKNOWN in line.string or UNREADABLE in line.string}
    for queue, budget in ((foreign, SCRIPT_BUDGET), (sorted(doubtful, key=_quality), DOUBT_BUDGET)):
        for line in queue:
            if columns(line) <= budget:
                budget -= columns(line)
                string, confidence = read_general(rgb, line)
                if confidence > (_quality(line) or (DOUBT if UNREADABLE in line.string else GUESS)):
                    revised[line] = replace(line, string=string, confidence=confidence)
    scripted = {line.role for line in foreign if line in revised and has_other_script(revised[line].string)}
    roles = (scripted & set(NAMING)) | {Role.X_TICK} if scripted else set()
    for line in [line for line in lines if line.role in roles and line not in revised][:MOST_SIBLINGS]:
        string, confidence = read_general(rgb, line)  # the small recogniser may skip a letter that it does not know
        if confidence > DOUBT and has_other_script(string):
            revised[line] = replace(line, string=string, confidence=confidence)
    return [revised.get(line, line) for line in lines]
