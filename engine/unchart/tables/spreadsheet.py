"""CSV as spreadsheets save it: any usual separator, decimal commas, a title, a header or none, and columns of text.

Every row of data becomes a row of the table, or the file is refused with its line.
"""

import csv
import io
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import charset_normalizer
import numpy as np

from unchart.arrays import Floats
from unchart.schema.errors import InvalidInput, TooLarge
from unchart.tables import cells
from unchart.tables.layout import Layout, Row, find_layout, holds_numbers
from unchart.tables.table import MAX_ROWS, Table, TextColumn, check_shape, of_rows

ENCODINGS = ["utf_8", "cp1252", "utf_16"]  # those that spreadsheets write, the likeliest first
HEAD_ROWS = 200  # read to find the layout
BLOCK_ROWS = 256  # converted together
SEPARATORS = "\t;|, "  # in order: a comma beside a semicolon is a decimal mark
MAX_TEXT_CELLS = 10_000_000  # they come back in the result
MAX_EMPTY_LINES = 2 * MAX_ROWS
SURE_TOTALS = 8  # rows from which a last row that equals the sums is no coincidence

_TOTAL = re.compile(
    r"\b(total\w*|tota+l|sum(me|a)?|gesamt\w*|insgesamt|итого|всего)\b|合计|合計|总计|합계", re.IGNORECASE
)
_PADDING = " \t\r\n\x1a"  # DOS ends a file with the last


def read(data: bytes, decimal: str | None, header: bool | None) -> Table:
    """The table in a CSV file. `decimal` and `header` settle what the file leaves open."""
    fitting = [match.encoding for match in charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS)]
    encoding = min(fitting, key=ENCODINGS.index, default="utf_8")
    with io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace") as text:
        lines = chain([text.readline().removeprefix("\ufeff")], text)
        first_lines = list(islice(lines, HEAD_ROWS))
        separator = _separator(first_lines, decimal)
        skipped: list[int] = []
        rows = _rows(chain(first_lines, lines), separator, skipped)
        head = list(islice(rows, HEAD_ROWS))
        layout = find_layout(head, header)
        check_shape((1, len(layout.numeric)))
        above, body = head[: layout.start], head[layout.start :]
        decimal = decimal or cells.decimal_mark((cell for row in body for cell in row.under(layout.numeric)), separator)
        table = _table(chain(body, rows), layout, separator, decimal)
    return replace(table, skipped_lines=sorted([*skipped, *(row.line for row in above), *table.skipped_lines]))


def _separator(lines: list[str], decimal: str | None) -> str:
    """The first separator that splits most lines, and leaves a number in them."""
    filled = [line.strip(_PADDING) for line in lines if line.strip(_PADDING + SEPARATORS)]
    if not filled:
        raise InvalidInput("The table is empty. Send at least one vector, with one vector a row.")
    with_digits = [line for line in filled if re.search(r"\d", line) and not line.startswith("# ")] or filled
    body = with_digits[len(with_digits) // 2 :]
    doubtful = [line for line in body if re.fullmatch(r"-?\d+,\d+", line)]
    if decimal is None and doubtful and "," not in filled[0] and all(map(cells.is_number, filled[1:])):
        raise InvalidInput(
            f"'{doubtful[0]}' could be one number or two, and the header has one name. Set `decimal` to ',' or '.'."
        )
    for separator in SEPARATORS:
        rows = [row for line in body for row in _rows([line], separator, []) if len(row.cells) > 1]
        with_numbers = sum(any(cells.is_number(cell.strip()) for cell in row.cells) for row in rows)
        if 2 * with_numbers > len(body):
            one_column = separator == decimal and all(map(cells.is_number, body))
            return ";" if one_column else separator
    return ";"  # a single column


def _rows(lines: Iterable[str], separator: str, skipped: list[int]) -> Iterator[Row]:
    """The rows that hold anything, each with the line where it starts. Empty lines and comments go to `skipped`."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if separator == " " and row and not row[-1]:
                row.pop()
            filled = row and (row[0].strip(_PADDING) or "".join(row).strip(_PADDING))
            if filled and not (row[0][:1] == "#" and _is_comment(row, separator)):
                yield Row(line, row)
            elif len(skipped) < MAX_EMPTY_LINES:
                skipped.append(line)
            else:
                raise TooLarge(f"The table has over {MAX_EMPTY_LINES:,} empty lines and comments. Remove them.")
            line = reader.line_num + 1
    except csv.Error:
        raise _open_quote(line) from None


def _is_comment(row: list[str], separator: str) -> bool:
    """`# a remark` is one, and `#tag,1,2` and `#N/A` are rows."""
    if separator == " ":
        return row[0] == "#" or not (cells.is_missing(row[0]) or any(map(cells.is_number, row)))
    return not "".join(row[1:]) and not cells.is_missing(row[0])


def _open_quote(line: int) -> InvalidInput:
    return InvalidInput(f"Line {line} opens a quotation mark that it does not close. Correct it.")


def _table(rows: Iterable[Row], layout: Layout, separator: str, decimal: str) -> Table:
    values, lines = array("d"), array("q")
    texts: dict[int, list[str]] = {column: [] for column in range(len(layout.names)) if column not in layout.numeric}
    rows = islice(rows, MAX_ROWS + 1)
    while block := list(islice(rows, BLOCK_ROWS)):
        values.frombytes(_block(block, layout, separator, decimal).tobytes())
        lines.extend(row.line for row in block)
        for column, text in texts.items():
            text += [row.cell(column) for row in block]
        if len(lines) * len(texts) > MAX_TEXT_CELLS:
            raise TooLarge(
                f"The table has over {MAX_TEXT_CELLS:,} cells of text, which is the limit. Drop some columns."
            )
    for column, text in texts.items():
        if not any(text[: HEAD_ROWS // 2]) and holds_numbers(text):  # they start below the rows that were looked at
            raise _not_a_number(lines[0], "", layout.names[column], decimal)
    points = np.frombuffer(values).reshape(-1, len(layout.numeric))
    kept = {column: text for column, text in texts.items() if any(text)}
    count = len(points) - _ends_in_totals(points, [text[-1] for text in kept.values()])
    return replace(
        of_rows(points[:count], [layout.names[column] for column in layout.numeric]),
        text_columns=[TextColumn(layout.names[column], text[:count]) for column, text in kept.items()],
        skipped_lines=list(lines[count:]),
    )


def _block(rows: list[Row], layout: Layout, separator: str, decimal: str) -> Floats:
    """The rows' numbers. Plain ones, in rows of full width and one line each, are converted by the column."""
    width, count = len(layout.names), len(rows)
    every = list(chain.from_iterable(row.cells for row in rows))
    if {len(row.cells) for row in rows} == {width} and "\n" not in "".join(every):
        columns = (every[column::width] for column in layout.numeric)
        if decimal == ",":
            columns = ("\n".join(column).replace(".", "?").replace(",", ".").split("\n") for column in columns)
        with suppress(ValueError):
            numbers = np.column_stack([np.fromiter(map(float, column), float, count) for column in columns])
            if np.isfinite(numbers).all():
                return numbers
    return np.array([_numbers(row, layout, separator, decimal) for row in rows])


def _holds_rows(cell: str, layout: Layout, separator: str) -> bool:
    """Whether a cell of several lines has swallowed rows of data, as one does after a stray quotation mark."""
    rows = [Row(0, line.split(separator)) for line in cell.splitlines()]
    return any(len(row.cells) > 1 and all(map(cells.is_number, row.under(layout.numeric))) for row in rows)


def _numbers(row: Row, layout: Layout, separator: str, decimal: str) -> list[float]:
    width = len(layout.names)
    if width > len(layout.numeric) and any("\n" in cell and _holds_rows(cell, layout, separator) for cell in row.cells):
        raise _open_quote(row.line)
    if len(row.cells) != width and (len(row.cells) <= layout.numeric[-1] or "".join(row.cells[width:]).strip()):
        raise InvalidInput(f"Line {row.line} has {len(row.cells)} values where the others have {width}. Correct it.")
    numbers = [cells.value(row.cells[column], decimal) for column in layout.numeric]
    for column, number in zip(layout.numeric, numbers, strict=True):
        if not math.isfinite(number):
            raise _not_a_number(row.line, row.cell(column), layout.names[column], decimal)
    return numbers


def _not_a_number(line: int, cell: str, name: str, decimal: str) -> InvalidInput:
    return InvalidInput(
        f"Line {line} has '{cell[:40]}' under '{name}', which is not a number with '{decimal}' for decimals. "
        "Correct it, or drop the row."
    )


def _ends_in_totals(points: Floats, labels: list[str]) -> bool:
    """Whether the last row is the sum of the others in every column, and its `labels` or its size rule out chance."""
    if len(points) < 3 or not labels or not np.allclose(points[:-1].sum(axis=0), points[-1], rtol=1e-3, atol=0):
        return False
    sure = len(points) >= SURE_TOTALS and np.count_nonzero(points[-1]) > 1
    return bool(sure) or any(map(_TOTAL.search, labels))
