"""Write the engine's table of month names and number words from the Unicode locale data (CLDR), through Babel."""

import json
from collections import defaultdict
from collections.abc import Iterable

from babel import Locale

from unchart.notation.locales import WORDS, beginnings, folded

LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro tr id vi ru uk bg el ar he hi th"


def unambiguous(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    meanings = defaultdict(set)
    for word, meaning in pairs:
        meanings[word].add(meaning)
    return {word: found.pop() for word, found in meanings.items() if len(found) == 1}


def months() -> dict[str, int]:
    """Full names and the languages' own abbreviations, and else the first three or four letters of a name."""
    names = [
        (folded(name).rstrip("."), month)
        for language in LANGUAGES.split()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in Locale(language).months[context][width].items()
    ]
    return unambiguous(pair for name, month in names for pair in beginnings(name, month, 4)) | unambiguous(names)


def powers() -> dict[str, int]:
    return unambiguous(
        (folded(form.pattern.replace("0", "").replace("'", "")), len(size) - 1)
        for language in LANGUAGES.split()
        for width in ("short", "long")
        for forms in Locale(language).compact_decimal_formats[width].values()
        for size, form in forms.items()
        if form.pattern.count("0") == 1
    )


if __name__ == "__main__":
    table = json.dumps({"months": months(), "powers": powers()}, ensure_ascii=False, sort_keys=True)
    WORDS.write_text(table + "\n", encoding="utf-8")
