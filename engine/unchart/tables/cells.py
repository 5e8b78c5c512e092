"""What one cell of a CSV file holds."""

import math
import re
from collections.abc import Iterable

from unchart.schema.errors import InvalidInput

SPACES = " \u00a0\u202f'’"  # group thousands and nothing else

_GROUPED = rf"\d{{1,3}}(?:[.,{SPACES}]\d{{2,3}})*[.,{SPACES}]\d{{3}}"
_NUMBER = re.compile(rf"[-+−]?(?:(?:\d+|{_GROUPED})(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+−]?\d+)?")
_MISSING = re.compile(r"|[-–—.?]+|n[./]?[ad]\.?|[-+]?(nan|inf)|null|none|missing|#(n/a|nv|[\w/]+[!?])", re.IGNORECASE)
_ADORNED = re.compile(r"[^\w#]{0,3}\d+(?:[.,]\d{3})*(?:[.,]\d+)?\W{0,3}")  # 12%, $5, (3)
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 or 1,234
_GROUPING = {
    decimal: re.compile(rf"(?<=\d)[{group}{SPACES}](?=\d{{3}}(?!\d)|\d\d,\d\d)") for decimal, group in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds what programs write for no value, such as `NA` or `#DIV/0!`."""
    return _MISSING.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def is_adorned(cell: str) -> bool:
    """Whether the cell is a number with a sign of its unit."""
    return not is_number(cell) and _ADORNED.fullmatch(cell) is not None


def value(cell: str, decimal: str) -> float:
    """The cell's number, or NaN if it has none with that decimal mark."""
    plain = _GROUPING[decimal].sub("", cell.strip()).replace("−", "-")
    if decimal == "," and "." in plain:
        return math.nan
    try:
        return float(plain.replace(decimal, "."))
    except ValueError:
        return math.nan


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that the numbers use for decimals. Raises `InvalidInput` if they all read both ways."""
    marked = [cell for cell in cells if is_number(cell) and ("." in cell or "," in cell)]
    for cell in marked:
        if not _EITHER.fullmatch(cell):
            last = max(".,", key=cell.rfind)
            return last if cell.count(last) == 1 else ".,".replace(last, "")
    doubtful = [cell for cell in marked if "," in cell or separator == ";"]
    if doubtful:
        raise InvalidInput(
            f"The mark in '{doubtful[0]}' could be for decimals or thousands. Set `decimal` to ',' or '.'."
        )
    return "."
