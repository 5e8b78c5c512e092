"""Letters that look the same in two scripts."""

import re

_LATIN, _CYRILLIC = "aceopxynrmukABCEHKMOPTXY", "асеорхупгмикАВСЕНКМОРТХУ"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_TO_LATIN = str.maketrans(_CYRILLIC + "н", _LATIN.replace("u", "n") + "n")  # an italic n passes for three letters
_WORD = re.compile("[\u0400-\u04ff]{2}|[\u0400-\u04ff]\\.")
_IS_CYRILLIC = re.compile("[\u0400-\u04ff]")
_IS_OTHER = re.compile("[\u0400-\u04ff\u3040-\u9fff\uac00-\ud7af]")


def has_other_script(string: str) -> bool:
    """Whether it holds Cyrillic, Chinese, Japanese or Korean."""
    return bool(_IS_OTHER.search(string))


def in_one_script(strings: list[str]) -> list[str]:
    """Where most labels that show their script are Cyrillic, so are those that could be either.

    With no Cyrillic word among them, a lone Cyrillic letter is a misread Latin one.
    """
    either = [all(letter in _LATIN + _CYRILLIC for letter in string if letter.isalpha()) for string in strings]
    cyrillic = sum(bool(_IS_CYRILLIC.search(string)) for string in strings)
    latin = sum(not open_ and not _IS_CYRILLIC.search(string) for string, open_ in zip(strings, either, strict=True))
    if cyrillic <= latin or not any(map(_WORD.search, strings)):
        return strings if any(map(_WORD.search, strings)) else [string.translate(_TO_LATIN) for string in strings]
    return [
        string.translate(_TO_CYRILLIC) if open_ and sum(map(str.isalpha, string)) > 2 else string
        for string, open_ in zip(strings, either, strict=True)
    ]
