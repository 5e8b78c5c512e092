"""From the first rows of a CSV file: which columns hold numbers, where the data starts, and what heads it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from unchart.schema.errors import InvalidInput
from unchart.tables.cells import is_adorned, is_missing, is_number, is_word

NOT_A_TABLE = "The file is not a .npy array or a CSV table of numbers. Save it as CSV, with one vector a row."
YEARS = range(1800, 2201)

_UNIT = re.compile(r"|[(\[].*[)\]]|\S{1,5}|.*[/%°²³].*")


class Row(NamedTuple):
    line: int  # counted from 1
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def under(self, columns: Sequence[int]) -> list[str]:
        return [self.cell(column) for column in columns]


@dataclass(frozen=True)
class Layout:
    start: int  # rows before the first row of data
    names: list[str]  # of every column
    numeric: list[int]  # the columns to cluster


def find_layout(rows: list[Row], header: bool | None) -> Layout:
    """`header` says whether the table has a row of names. Where None leaves that in doubt, raises `InvalidInput`."""
    with_numbers = [row for row in rows if any(is_number(cell.strip()) for cell in row.cells)]
    body = with_numbers[len(with_numbers) // 2 :]  # past any title and header
    if not body:
        raise InvalidInput(NOT_A_TABLE)
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    likely = _numeric_columns(body, width)
    start, heading = _start_of_data(rows, likely, width, header)
    given = heading.under(range(width)) if heading else [""] * width
    if heading and len(heading.cells) == width - 1 and any(row.cell(width - 1) for row in body):
        given = ["", *given[:-1]]  # R writes no heading over its row names
    names = [name or f"column {index + 1}" for index, name in enumerate(given)]
    numeric = _numeric_columns(rows[start:], width)
    if heading and not given[0] and len(numeric) > 1 and _are_row_numbers([row.cell(0) for row in rows[start:]]):
        numeric = [column for column in numeric if column != 0]
    for column in sorted(set(range(width)) - set(numeric)):
        adorned = [row for row in rows[start:] if is_adorned(row.cell(column))]
        if 2 * len(adorned) > len(rows) - start:
            raise InvalidInput(
                f"'{names[column]}' holds '{adorned[0].cell(column)}' on line {adorned[0].line}. "
                "Save it as plain numbers, without signs or units."
            )
    return Layout(start, names, numeric)


def holds_numbers(cells: Sequence[str], first: bool = False) -> bool:
    """Whether a column is one of numbers with some faults, rather than one of names of which some are numbers.

    The kind with more distinct values wins, then the more frequent. In a tie, only the `first` column is of names.
    """
    numbers, words = list(filter(is_number, cells)), list(filter(is_word, cells))
    return bool(numbers) and (len(set(numbers)), len(numbers), not first) > (len(set(words)), len(words), False)


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    columns = [column for column in range(width) if holds_numbers([row.cell(column) for row in rows], column == 0)]
    if not columns:
        raise InvalidInput(NOT_A_TABLE)
    return columns


def _are_row_numbers(cells: list[str]) -> bool:
    return all(cell.isdecimal() for cell in cells) and len(set(cells)) == len(cells)


def _start_of_data(rows: list[Row], numeric: list[int], width: int, header: bool | None) -> tuple[int, Row | None]:
    """The index of the first row of data, and the row of names.

    Whatever might be data counts as data, so that a row with a gap is refused and never taken for a title.
    """
    heading: Row | None = None
    for index, row in enumerate(rows):
        cells = row.under(numeric)
        has_numbers = any(map(is_number, cells))
        if heading and (row.line > heading.line + 1 or _is_remark(heading)) and _is_names(cells):
            heading = row  # the one before was a title after all
        elif heading and _heads_groups(heading, numeric) and _is_heading(row, rows[index + 1 :], numeric, header):
            heading = row
        elif _is_title(row, numeric, width, heading is not None):
            continue
        elif heading:
            if has_numbers or not _is_units(row, numeric):
                return index, heading
        elif header or _is_heading(row, rows[index + 1 :], numeric, header):
            heading = row
        else:
            return index, None
    raise InvalidInput("The table has a header and no rows. If its only row is data, set `header` to false.")


def _is_remark(row: Row) -> bool:
    """Whether the row is a comment, or a note such as `Exported by:`."""
    return row.cell(0).startswith("#") or row.cell(0).endswith(":")


def _heads_groups(row: Row, numeric: list[int]) -> bool:
    """Whether the row's names span several columns each, as the upper of two rows of names does."""
    cells = [row.cell(column) for column in numeric if column > 0]
    return (any(cells) and not all(cells)) or len(set(cells)) < len(cells)


def _is_names(cells: list[str]) -> bool:
    return all(map(is_word, cells)) and len(set(cells)) == len(cells)


def _is_title(row: Row, numeric: list[int], width: int, under_heading: bool) -> bool:
    if row.cell(0).startswith("# ") and 0 in numeric and len(row.cells) != width:
        return True
    if under_heading or any(map(is_number, row.under(numeric))):
        return False
    if len(row.cells) < width - 1:
        return True
    return width > 1 and is_word(row.cell(0)) and not any(cell.strip() for cell in row.cells[1:])


def _is_units(row: Row, numeric: list[int]) -> bool:
    """Whether the row gives the columns' units: short or bracketed, and with no name in a column of text."""
    units = row.under(numeric)
    others = [row.cell(column) for column in range(len(row.cells)) if column not in numeric]
    return (
        any(map(is_word, units))
        and all(_UNIT.fullmatch(cell) and (is_word(cell) or cell in ("", "-")) for cell in units)
        and all(cell[:1] in ("", "-", "(", "[") for cell in others)
    )


def _is_heading(row: Row, below: list[Row], numeric: list[int], header: bool | None) -> bool:
    if header is False:
        return False
    cells = row.under(numeric)
    words, numbers = list(filter(is_word, cells)), list(filter(is_number, cells))
    if words:
        return len(words) > len(numbers) or _are_years(numbers) or _is_remark(row)
    if not row.cell(0) and numeric[0] == 0:  # the corner above row numbers
        numeric, cells = numeric[1:], cells[1:]
    if not below or not cells or any(map(is_missing, cells)):
        return False
    verdict = _numbers_are_names(cells, [other.under(numeric) for other in below], empty_corner=not row.cell(0))
    if verdict is None and not header:
        raise InvalidInput(
            f"Line {row.line} ({', '.join(cells[:4])}) could be the names of the columns or a row of data. "
            "Set `header` to true or false."
        )
    return verdict is not False


def _numbers_are_names(cells: list[str], below: list[list[str]], empty_corner: bool) -> bool | None:
    """Whether a first row of numbers names the columns, as years or counted places do. None if it may or may not."""
    if not all(cell.isdecimal() for cell in cells):
        return False
    fractions = any(not cell.lstrip("-").isdecimal() for row in below for cell in row if is_number(cell))
    step = _step(cells)
    stepped = step != 0 and 2 * sum(_step(row) == step for row in below) < len(below)
    if _are_years(cells):
        if 2 * sum(all(map(_is_year, row)) for row in below) >= len(below):
            return None if stepped and (len(cells) > 2 or step == 1) else False
        apart = not any(_is_year(cell) for row in below for cell in row) and _is_outlier(cells, below)
        return True if fractions or apart or len(cells) > 1 else None
    if not stepped:
        return False
    if cells == [str(index) for index in range(len(cells))]:  # how pandas heads columns with no names
        if empty_corner or len(cells) > 3 or (fractions and len(cells) > 2):
            return True
        return None if fractions or len(cells) > 2 else False
    if len(cells) > 2 and (fractions or len(cells) > 4):
        return True if empty_corner else None
    return False


def _is_outlier(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the first cell has more digits than every cell below it, or fewer."""
    lengths = [len(row[0]) for row in below]
    return not min(lengths) <= len(cells[0]) <= max(lengths)


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and int(cell) in YEARS


def _are_years(cells: list[str]) -> bool:
    return all(map(_is_year, cells)) and sorted(set(cells)) in (cells, cells[::-1])


def _step(cells: list[str]) -> int:
    """The step between cells that are whole numbers in equal steps, else 0."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return 0
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    return steps.pop() if len(steps) == 1 else 0
