"""CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from unchart.schema.result import Coordinate

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?")


def csv_text(rows: Iterable[Sequence[Coordinate]]) -> str:
    """The rows as CSV, with `true` and `false` for truth values."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: Coordinate) -> Coordinate:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, str) and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
