"""The names of months and of large numbers in the common languages, from Babel's copy of the Unicode locale data.

Loading a language takes some 4 ms, so English needs none, and each script's languages load when first asked for.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

ENGLISH_MONTHS = "january february march april may june july august september october november december"
LANGUAGES = {
    "LATIN": "de fr es it pt nl sv da nb fi pl cs sk hu ro tr id vi",
    "CYRILLIC": "ru uk bg",
    "GREEK": "el",
    "ARABIC": "ar",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "THAI": "th",
}
SHORTEST = 3  # letters; shorter names, such as `mi` and `tn`, mean too many things

ENGLISH_POWERS = {
    **dict.fromkeys(("thousand", "thousands", "thous", "tsd"), 3),
    **dict.fromkeys(("lakh", "lakhs"), 5),
    **dict.fromkeys(("million", "millions", "mln", "mio", "mn"), 6),
    **dict.fromkeys(("crore", "crores"), 7),
    **dict.fromkeys(("billion", "billions", "bn", "mrd", "md", "mds"), 9),
    **dict.fromkeys(("trillion", "trillions", "trn", "tn"), 12),
}
DOUBTFUL = ("bln", "bil", "bill", "mie")  # 10⁹ in English and 10¹² elsewhere, or a misread MiB: they stay units


def month_number(word: str) -> int | None:
    """The month, from 1, that a name or its abbreviation stands for."""
    word = _folded(word).rstrip(".")
    if len(word) < SHORTEST:
        return None
    return english_month(word) or _months(_script(word)).get(word)


def english_month(word: str) -> int | None:
    return _ENGLISH_MONTHS.get(word.casefold())


def power_of_ten(words: str) -> int | None:
    """The power of ten that words such as `million`, `Mio.` or `тыс.` stand for."""
    words = _folded(words)
    bare = words.rstrip(".")
    if bare in ENGLISH_POWERS or len(bare) < SHORTEST or bare in DOUBTFUL:
        return ENGLISH_POWERS.get(bare)
    powers = _powers(_script(words))
    return powers.get(words) or powers.get(bare) or powers.get(f"{bare}.")  # `mil` is 10³, and `mil.` 10⁶


def _folded(text: str) -> str:
    """In lower case and without accents, which small type loses."""
    return re.sub("[\u0300-\u036f\u200f]", "", unicodedata.normalize("NFKD", text.casefold())).strip()


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def _unambiguous(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    meanings = defaultdict(set)
    for word, meaning in pairs:
        meanings[word].add(meaning)
    return {word: found.pop() for word, found in meanings.items() if len(found) == 1}


def _beginnings(name: str, month: int, longest: int) -> Iterator[tuple[str, int]]:
    return ((name[:size], month) for size in {*range(SHORTEST, longest + 1), len(name)})


_ENGLISH_MONTHS = dict(
    pair for month, name in enumerate(ENGLISH_MONTHS.split(), 1) for pair in _beginnings(name, month, len(name))
)


@cache
def _months(script: str) -> dict[str, int]:
    """Full names and the languages' own abbreviations, and else the first three or four letters of a name."""
    from babel import Locale

    names = [
        (_folded(name).rstrip("."), month)
        for language in LANGUAGES.get(script, "").split()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in Locale(language).months[context][width].items()
    ]
    return _unambiguous(pair for name, month in names for pair in _beginnings(name, month, 4)) | _unambiguous(names)


@cache
def _powers(script: str) -> dict[str, int]:
    from babel import Locale

    return _unambiguous(
        (_folded(form.pattern.replace("0", "").replace("'", "")), len(size) - 1)
        for language in LANGUAGES.get(script, "").split()
        for width in ("short", "long")
        for forms in Locale(language).compact_decimal_formats[width].values()
        for size, form in forms.items()
        if form.pattern.count("0") == 1
    )
