"""Sheets of loose text, with more kinds of string than charts alone would show the recogniser."""

import string
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from training.generator import words
from training.generator.canvas import BLACK, WHITE, Canvas, Pen, Stroke
from training.generator.damage import damage
from training.generator.dice import Dice
from training.generator.figure import Chart
from training.generator.fonts import Face, families
from training.generator.numerals import numerals
from training.generator.style import any_colour, grey, lightness, mix, scripts
from unchart.drawing.text import Role

DICTIONARY = Path("/usr/share/dict/words")
SIGNS = ".,:;'\"!?()[]+-*/=<>%&#@_|~$€£¥°±×·µ©≤≥ÉÄÅÖÜ’…–"
SIZES = ("k", "K", "M", "B", "G", "ms", "s", "µs", "MB", "MiB", "GiB", "kB/s", "req/s", "x", "bn", "pp", "°C")
SHEET = (26, 22)  # ems


@cache
def _dictionary() -> list[str]:
    listed = DICTIONARY.read_text().split() if DICTIONARY.exists() else words.NOUNS
    return [word for word in listed if "'" not in word and len(word) < 12]


def _number(dice: Dice) -> str:
    value = dice.spread(0.01, 1e7 if dice.chance(0.4) else 200) * dice.pick(1, 1, 1, -1)
    digits = dice.pick(0, 0, 1, 1, 2, 3) if abs(value) < 1e4 else dice.pick(0, 0, 0, 1, 2)
    text = numerals(dice, abs(value)).write(round(value, dice.pick(3, 3, 3, 0, -1, -3)), digits)
    return dice.weighted({text: 30, f"({text})": 1, f"+{text}": 0.7, f"{text}*": 0.5, f"<{text}": 0.4, f">{text}": 0.4})


def _words(dice: Dice) -> str:
    text = dice.pick(" ", " ", " ", " ", ", ", "-", "/", " & ").join(dice.choices(_dictionary(), k=dice.count(1, 3)))
    text = dice.pick(text, text.capitalize(), text.capitalize(), text.title(), text.title(), text.upper())
    return dice.weighted({"{}": 20, "({})": 1, "{}*": 1, "{}?": 0.5, "{}…": 0.7, "{}’s": 0.7, '"{}"': 0.4}).format(text)


def _everyday(dice: Dice) -> str:
    """Short forms that a dictionary lacks."""
    a, b, word = dice.choice(string.ascii_uppercase), dice.choice(string.ascii_uppercase), words.word(dice)
    contraction = dice.pick("Don't", "I'm", "didn't", "I don’t", "Can’t", "it's", "I", "I didn’t", "All", "Not at all")
    return dice.pick(
        f"{contraction} {word}",
        f"{a}.{b}. {word.title()}",
        f"{word.title()} {dice.pick('I', 'II', 'III', 'IV', a, dice.randint(1, 12))}",
        f"{dice.spread(1, 999):.{dice.randint(0, 2)}f} {dice.pick('million', 'billion', 'years', 'kg', 't')}",
        f"% of {word}",
        f"{dice.randint(1, 60)}{dice.pick('-', '–', ' - ', ' to ')}{dice.randint(10, 99)}",
        str(dice.count(1, 12)),
        dice.choice(words.CODES + words.PLACES),
    )


def _technical(dice: Dice) -> str:
    """What dashboards and papers print: identifiers, sizes, dates and short formulae."""
    a, b, n, day = words.word(dice), words.word(dice), dice.count(1, 999), dice.randint(1, 28)
    letter, month = dice.choice(string.ascii_letters + 3 * words.GREEK), dice.choice(words.MONTHS)[:3]
    variable = letter + dice.pick(
        "", "", f"_{{{dice.choice(string.ascii_lowercase + '012')}}}", "^{2}", f"_{{{a[:3]}}}"
    )
    return dice.pick(
        f"{a}{dice.pick('_', '-', '.', '/', '::', '+')}{dice.pick(b, n, f'{n:02}')}",
        f"{a.title()}{dice.pick(b.title(), b[:3].upper(), f'-{n}', f'-{n}B', f' v{day}.{n % 10}')}",
        f"{a[:4].upper()}{dice.pick('-', '', '+', ' ')}{dice.pick(n, b[:3].upper())}",
        f"{dice.pick(n, n / 10, n / 100)}{dice.pick('', ' ')}{dice.choice(SIZES)}",
        f"{variable}{dice.pick(' = ', '=', ' = ', ' < ', '/')}{dice.pick(n, n / 10, n / 100, n / 1000, letter)}",
        f"{a.title()} ({variable}{dice.pick('', f' = {n / 10}')})",
        f"{variable}({dice.choice('xtzk')})",
        f"{a}{{{b}}}",
        dice.pick(
            f"{month}-{day:02}",
            f"{n % 12 + 1:02}/{day:02}",
            f"{day:02}. {month}",
            f"{day % 12 + 1} {dice.pick('AM', 'PM')}",
        ),
        f"{n % 24:02}:{dice.pick(0, 30, day * 2):02}{dice.pick('', '', f':{day:02}')}",
        f"{dice.pick('', f'{n / 10:g}')}{dice.pick('·', '×', 'x ', ' × ')}10^{{{dice.pick('', '−')}{day % 10}}}",
        f"{dice.pick(1, 1, n / 100)}{dice.pick('e', 'e+', 'e-', 'e+0', 'E+0', 'E-0', 'e−')}{day % 10}",
        f"{dice.pick('.', '-.')}{n % 100}",
    )


def _string(dice: Dice) -> str:
    forms = {
        "number": 10,
        "words": 11,
        "everyday": 4,
        "period": 2,
        "technical": 6,
        "power": 3.5,
        "title": 1,
        "code": 1.5,
        "signs": 1,
        "other": 6,
        "name": 4,
        "clock": 1.5,
    }
    form = dice.weighted(forms)
    if form == "period":
        return dice.choice(words.periods(dice, 4))
    if form == "power":
        return (
            dice.pick("10", "10", "10", "10", "2", "×10", "5×10", "·10", "2 · 10")
            + f"^{{{dice.pick('', '−', '-')}{dice.count(1, 16) - 1}}}"
        )
    if form in ("code", "signs"):
        pool = (
            string.ascii_letters + string.digits + SIGNS if form == "signs" else string.ascii_uppercase + string.digits
        )
        return dice.choice(string.ascii_letters) + "".join(dice.choices(pool, k=dice.randint(0, 5)))
    if form == "other":
        dice.language = dice.weighted(words.LANGUAGES)
        foreign, other, dice.language = words.word(dice), words.word(dice), ""
        forms = ("{0}", "{0}", "{0} {1}", "{0} ({2})", "{3}{4}", "{3} {0}", "{5}{0}", "{0}_{5}")
        parts = dice.choice(words.UNITS), dice.count(1, 2030), other[0], words.word(dice)[:4]
        return dice.choice(forms).format(dice.pick(foreign, foreign.title()), other, *parts)
    if form == "name":
        return dice.choice(words.names(dice, 3))
    if form == "clock":
        return dice.choice(words.clock(dice, 2)).replace("\n", " ")
    makers = {"number": _number, "words": _words, "everyday": _everyday, "title": words.axis_title}
    return (makers | {"technical": _technical})[form](dice)


def specimen(seed: int) -> Chart:
    dice = Dice(seed)
    em = dice.spread(8.5, 15) if dice.chance(0.7) else dice.spread(15, 30)
    paper = dice.weighted({WHITE: 5, any_colour(dice): 2, grey(dice.random()): 1})
    ink = BLACK if lightness(paper) > 0.55 else WHITE
    width, height = round(SHEET[0] * em), round(SHEET[1] * em)
    canvas = Canvas(width, height, paper, dice.chance(0.5))
    for _ in range(dice.pick(0, 0, 0, 3, 8)):
        path = dice.arrays.random((2, 2)) * (width, height)
        canvas.line(path, Stroke(mix(paper, any_colour(dice), dice.uniform(0.3, 1)), dice.uniform(0.8, em / 4)))
    angle, y = dice.pick(0, 0, 0, 0, 0, dice.uniform(-8, 8)), em
    while y < height - em:
        x = em * dice.uniform(0.5, 1.5)
        family = dice.weighted(families(True))
        face = Face(
            family[dice.pick(0, 0, 0, 0, 1, 1, 2)], em, dice.chance(0.5), dice.pick(0, dice.uniform(-0.05, 0.08))
        )
        pen = Pen(
            replace(face, script=scripts(dice), italic=dice.pick(None, family.italic)),
            mix(ink, dice.pick(paper, any_colour(dice)), dice.uniform(0, 0.5)),
        )
        if paper != WHITE and dice.chance(0.35):
            pen = replace(pen, colour=WHITE, halo=BLACK, shadow=dice.chance(0.5))
        while x < width - 4 * em:
            written = canvas.write(_string(dice), (x, y), pen, Role.NOTE, (0, 0.5), angle)
            x += (written[0].length if written else em) + em * dice.uniform(0.6, 2)
        y += em * dice.uniform(1.15, 1.9)
    image, labels = damage(
        dice, np.asarray(cv2.cvtColor(canvas.pixels, cv2.COLOR_RGBA2RGB), np.uint8), canvas.labels, em
    )
    return Chart(image, {"kind": "none", "series": []}, labels)
