"""The numbers of a whole axis, whose labels may change unit along it: 900 ms, 1.2 s."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from unchart.notation.numbers import DecimalMark, Number, parse_number

PREFIXES = {
    **{"p": 1e-12, "n": 1e-9, "µ": 1e-6, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 1e-2, "": 1.0},
    **{"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15},
    **{f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTP", 1)},
}
SECONDS = {
    **{f"{prefix}s": size for prefix, size in PREFIXES.items() if size <= 1 and prefix != "c"},
    **dict.fromkeys(("sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
    **dict.fromkeys(("d", "day", "days"), 86_400.0),
    **dict.fromkeys(("w", "week", "weeks"), 604_800.0),
}


def read_numbers(labels: Sequence[str], decimal: DecimalMark = ".") -> list[Number | None]:
    """The number of each label, in axis order. Where they mix units of one kind, all are given in the largest."""
    numbers = [parse_number(label, decimal) for label in labels]
    if any(number and re.match(r"[kKMGTP]i?[Bb]", number.unit or "") for number in numbers):
        numbers = [_bytes(label, decimal) or number for label, number in zip(labels, numbers, strict=True)]
    sizes = _sizes({number.unit or "" for number in numbers if number and number.value})
    if not sizes:
        return numbers
    largest = max(sorted(sizes), key=sizes.__getitem__)
    converted = [
        number and _in_unit(number, sizes.get(number.unit or "", 1) / sizes[largest], largest) for number in numbers
    ]
    finite = all(math.isfinite(number.value + number.step) for number in converted if number)
    return (
        converted if finite and _orderliness(converted) >= _orderliness(numbers) else numbers
    )  # or a unit was misread


def _bytes(label: str, decimal: DecimalMark) -> Number | None:
    """Beside kilobytes, B is for bytes and not for billions."""
    match = re.fullmatch(r"(.*\d) ?([Bb])", label.strip())
    number = match and parse_number(match[1], decimal)
    return number._replace(unit=match[2]) if match and number else None


def _sizes(units: set[str]) -> dict[str, float] | None:
    """Each unit's size, if there are several of one kind."""
    if len(units) < 2:
        return None
    if units <= SECONDS.keys():
        return {unit: SECONDS[unit] for unit in units}
    shortest = min(sorted(units), key=len)
    for base in (shortest[start:] for start in range(len(shortest), -1, -1)):
        if all(unit.endswith(base) and unit.removesuffix(base) in PREFIXES for unit in units):
            return {unit: PREFIXES[unit.removesuffix(base)] for unit in units}
    return None


def _in_unit(number: Number, factor: float, unit: str) -> Number:
    return Number(float(f"{number.value * factor:.15g}"), unit or None, number.step * factor)


def _orderliness(numbers: list[Number | None]) -> int:
    """By how many the steps in one direction outnumber those in the other."""
    values = [number.value for number in numbers if number]
    return abs(sum((after > before) - (after < before) for before, after in pairwise(values)))
