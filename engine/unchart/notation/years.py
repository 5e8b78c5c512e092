"""Years as axes print them: 1998, '99, FY00, 2001년."""

import re
from collections.abc import Sequence
from statistics import median

YEAR = r"1[5-9]\d\d|2[01]\d\d"
NEAR = 10  # years from the labels within which a year in a title tells their century

_LABEL = re.compile(
    rf"(?P<mark>[fc]y ?['’‘`]?|['’‘`])?(?P<year>{YEAR}|\d\d) ?(?P<suffix>年度?|년|г\.?|[aefp])?\**", re.IGNORECASE
)


def full_year(year: int) -> int:
    """Two digits stand for a year from 1950 to 2049."""
    return year + (2000 if year < 50 else 1900 if year < 100 else 0)


def full_years(years: Sequence[int | None], hint: str = "") -> list[int | None]:
    """The years of an axis, in its order, with a century for those of two digits.

    Each is the nearest to the one before. The century is that of the axis's full years, else that of the years in
    `hint`, which is the chart's title or caption, else the one that centres the axis between 1950 and 2049.
    """
    known = [year for year in years if year is not None]
    if all(year >= 100 for year in known):
        return list(years)
    run = [known[0] % 100]
    for year in known[1:]:
        run.append(run[-1] + (year - run[-1] + 49) % 100 - 49)
    shifts = [year - place for year, place in zip(known, run, strict=True) if year >= 100]
    middle = int(median(run))
    usual = full_year(middle % 100) - middle
    shift = shifts[0] if shifts else _hinted_shift(min(run), max(run), usual, hint)
    places = iter(run)
    return [year if year is None else (next(places) + shift, year)[year >= 100] for year in years]


def _hinted_shift(first: int, last: int, usual: int, hint: str) -> int:
    """The whole centuries that bring the years from `first` to `last` near the most years in `hint`."""
    named = [int(year) for year in re.findall(rf"(?<![\d.,])(?:{YEAR})(?!\d|[.,]\d)", hint)]

    def merit(shift: int) -> tuple[int, int]:
        return sum(first + shift - NEAR <= year <= last + shift + NEAR for year in named), -abs(shift - usual)

    return max(range(1400, 2300, 100), key=merit)


def read_years(labels: Sequence[str], hint: str = "") -> list[int | None] | None:
    """Each label's year, or None if nothing shows that the labels are years and not plain numbers.

    It shows in marks (`'98`, `FY22`, `2024년`, `2025E`), in full years among short ones, and in `98`, `99`, `00`.
    """
    matches = [_LABEL.fullmatch(label.strip()) for label in labels]
    found = [match for match in matches if match]
    short = [match["year"] for match in found if len(match["year"]) == 2]
    marked = sum(bool(match["mark"] or (match["suffix"] and len(match["year"]) == 4)) for match in found)
    wraps = len(short) > 2 and short[0] >= "50" > short[-1] and sum(map(str.__gt__, short, short[1:])) == 1
    if len(found) < 2 or not (2 * marked > len(found) or marked > 2 or 0 < len(short) < len(found) or wraps):
        return None
    return full_years([int(match["year"]) if match else None for match in matches], hint)
