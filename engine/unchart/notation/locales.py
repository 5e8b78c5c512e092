"""The names of months and of large numbers in the common languages.

`training/locale_words.py` writes their table from Babel's copy of the Unicode locale data, which is slow to load.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ENGLISH_MONTHS = "january february march april may june july august september october november december"
WORDS = Path(__file__).with_suffix(".json")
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
    word = folded(word).rstrip(".")
    if len(word) < SHORTEST:
        return None
    return english_month(word) or _table()["months"].get(word)


def english_month(word: str) -> int | None:
    return _ENGLISH_MONTHS.get(word.casefold())


def power_of_ten(words: str) -> int | None:
    """The power of ten that words such as `million`, `Mio.` or `тыс.` stand for."""
    words = folded(words)
    bare = words.rstrip(".")
    if bare in ENGLISH_POWERS or len(bare) < SHORTEST or bare in DOUBTFUL:
        return ENGLISH_POWERS.get(bare)
    powers = _table()["powers"]
    return powers.get(words) or powers.get(bare) or powers.get(f"{bare}.")  # `mil` is 10³, and `mil.` 10⁶


def folded(text: str) -> str:
    """In lower case and without accents, which small type loses."""
    return re.sub("[\u0300-\u036f\u200f]", "", unicodedata.normalize("NFKD", text.casefold())).strip()


def beginnings(name: str, month: int, longest: int) -> Iterator[tuple[str, int]]:
    return ((name[:size], month) for size in {*range(SHORTEST, longest + 1), len(name)})


_ENGLISH_MONTHS = dict(
    pair for month, name in enumerate(ENGLISH_MONTHS.split(), 1) for pair in beginnings(name, month, len(name))
)


@cache
def _table() -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = json.loads(WORDS.read_text(encoding="utf-8"))
    return table
