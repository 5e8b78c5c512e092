"""CSV as spreadsheets save it: any usual separator, decimal commas, a title, a header or none, and columns of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import BinaryIO

import charset_normalizer
import numpy as np

from unchart.arrays import Floats
from unchart.cluster.tables import MAX_ROWS, Table, check_shape, of_rows
from unchart.schema.errors import InvalidInput

HEAD_BYTES = 2**16  # read to find the encoding
ENCODINGS = ["utf_8", "cp1252", "utf_16"]  # those that spreadsheets write, the likeliest first
HEAD_LINES = 200  # read to find the layout
MOST_BREAKS = 100  # lines within one cell
SEPARATORS = "\t;|, "  # in order: a comma beside a semicolon is a decimal mark
SPACES = " \u00a0\u202f'’"  # group thousands and nothing else

_NUMBER = re.compile(rf"[-+−]?[.,]?\d[\d.,{SPACES}]*([eE][-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 or 1,234
_OPENS_QUOTE = re.compile(rf'(^|[{SEPARATORS}])"')
_FILLED = re.compile(r'[^\s,;|"\x1a]')
_ADORNED = re.compile(r"\W{0,3}\d[\d.,]*\W{0,3}")  # 12%, $5, (3)
_NOT_A_TABLE = "The file is not a .npy array or a CSV table of numbers. Save it as CSV, with one vector a row."


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    start: int  # lines before the first row
    width: int
    columns: list[int]  # those of numbers
    names: list[str]  # of every column
    skipped: tuple[str, ...]

    def number(self, cell: str) -> float:
        group = re.escape("," if self.decimal == "." else ".")
        plain = re.sub(rf"(?<=\d)[{group}{SPACES}](?=\d{{3}}(?!\d))", "", cell.strip())
        return float(
            plain.replace(self.decimal, ".").replace("−", "-") if self.decimal == "." or "." not in plain else ""
        )


def read(file: BinaryIO, decimal: str | None) -> Table:
    fitting = [match.encoding for match in charset_normalizer.from_bytes(file.read(HEAD_BYTES), cp_isolation=ENCODINGS)]
    encoding = min(fitting, key=ENCODINGS.index, default="utf_8").replace("utf_8", "utf_8_sig")
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors="replace") as text:
        lines = ((number, line) for number, line in _records(text) if _FILLED.search(line) and line[0] != "#")
        first = list(islice(lines, HEAD_LINES))
        try:
            layout = _layout([line for _, line in first], decimal)
            rows = _rows(islice(chain(first, lines), layout.start, layout.start + MAX_ROWS + 1), layout)
            points = np.fromiter(chain.from_iterable(rows), float).reshape(-1, len(layout.columns))
        except csv.Error:
            raise InvalidInput(_NOT_A_TABLE) from None
    if layout.skipped and _ends_in_totals(points):
        points = points[:-1]
    return replace(of_rows(points, [layout.names[column] for column in layout.columns]), skipped=layout.skipped)


def _records(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each row with its line number. A quoted cell may run over several lines."""
    lines = enumerate(text, 1)
    for number, line in lines:
        for _, more in islice(lines, MOST_BREAKS) if _is_open(line) else ():
            if not _is_open(line := f"{line.rstrip()} {more}"):
                break
        yield number, line


def _is_open(line: str) -> bool:
    return line.count('"') % 2 == 1 and _OPENS_QUOTE.search(line) is not None


def _ends_in_totals(points: Floats) -> bool:
    """Whether the last row is the sum of the others in every column, and by no coincidence."""
    if len(points) < 4 or np.count_nonzero(points[-1]) < 2 or not np.isfinite(points).all():
        return False
    return np.allclose(points[:-1].sum(axis=0), points[-1], rtol=1e-3, atol=0)


def _cells(line: str, separator: str) -> list[str]:
    if '"' in line:
        return next(csv.reader([line.strip(" \r\n")], delimiter=separator, skipinitialspace=True))
    return line.split(None if separator == " " else separator)


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def _layout(lines: list[str], decimal: str | None) -> Layout:
    separator = _separator(lines, decimal)
    rows = [[cell.strip() for cell in _cells(line, separator)] for line in lines]
    body = rows[len(rows) // 2 :]  # past any title and header
    width = Counter(map(len, body)).most_common(1)[0][0]
    by_column = list(zip(*(row for row in body if len(row) == width), strict=True))
    columns = [index for index, cells in enumerate(by_column) if any(map(_is_number, cells))]
    if not columns:
        raise InvalidInput(_NOT_A_TABLE)
    check_shape((1, len(columns)))
    start = next(index for index, row in enumerate(rows) if _is_data(row, columns))
    counted = [str(index) for index in range(len(columns))]
    start += len(columns) > 2 and [cell for cell in rows[start] if cell] == counted  # how pandas heads bare columns
    headers = [row for row in rows[max(start - 2, 0) : start] if len(row) > columns[-1]]  # the second may give units
    header = max(headers, key=lambda row: sum(bool(row[column]) for column in columns), default=[])
    names = [(header[index : index + 1] or [""])[0] or f"column {index + 1}" for index in range(width)]
    if header and not header[0] and columns[0] == 0 and len(columns) > 1:
        columns = columns[1:]  # pandas and R write row numbers under an empty heading
    skipped = [index for index, cells in enumerate(by_column) if index not in columns and any(cells)]
    for index in skipped:
        if not _is_number(cell := by_column[index][0]) and _ADORNED.fullmatch(cell):
            raise InvalidInput(f"'{names[index]}' holds '{cell}'. Save it as plain numbers, without signs or units.")
    cells = [row[column] for row in rows[start:] if len(row) > columns[-1] for column in columns]
    decimal = decimal or _decimal(cells, separator)
    return Layout(separator, decimal, start, width, columns, names, tuple(names[index] for index in skipped))


def _is_data(row: list[str], columns: list[int]) -> bool:
    """Numbers under most of the numeric columns. A row with a gap is still data, so that the gap is reported."""
    return 2 * sum(column < len(row) and _is_number(row[column]) for column in columns) >= len(columns)


def _separator(lines: list[str], decimal: str | None) -> str:
    if not lines:
        raise InvalidInput("The table is empty. Send at least one vector, with one vector a row.")
    body = [re.sub(r'"[^"]*"', "", line.strip(" \r\n")) for line in lines[len(lines) // 2 :]]
    for separator in SEPARATORS:
        if 2 * sum(separator in line for line in body) > len(body) and separator != decimal:
            if separator == "," and decimal is None and _is_one_column(lines[0], body):
                raise InvalidInput(
                    f"'{body[0]}' could be one number or two, and the header has one name. Set `decimal` to ',' or '.'."
                )
            return separator
    return ";"  # a single column


def _is_one_column(header: str, body: list[str]) -> bool:
    return "," not in header and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in body)


def _decimal(cells: list[str], separator: str) -> str:
    marked = [cell for cell in cells if _is_number(cell) and ("." in cell or "," in cell)]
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


def _rows(lines: Iterable[tuple[int, str]], layout: Layout) -> Iterator[list[float]]:
    for number, line in lines:
        simple = layout.decimal == "." or ("." not in line and layout.separator != ",")
        cells = _cells(line if layout.decimal == "." or not simple else line.replace(",", "."), layout.separator)
        if len(cells) <= layout.columns[-1] or "".join(cells[layout.width :]).strip():
            raise InvalidInput(
                f"Line {number} has {len(cells)} values where the others have {layout.width}. Correct it."
            )
        try:
            yield [float(cells[column]) for column in layout.columns] if simple else _typed(number, line, layout)
        except ValueError:
            yield _typed(number, line, layout)


def _typed(number: int, line: str, layout: Layout) -> list[float]:
    """The slower way, for grouped thousands and typographic signs."""
    cells, values = _cells(line, layout.separator), []
    for column in layout.columns:
        try:
            values.append(layout.number(cells[column]))
        except ValueError:
            raise InvalidInput(
                f"Line {number} has '{cells[column].strip()[:40]}' under '{layout.names[column]}', which is not a "
                f"number with '{layout.decimal}' for decimals. Correct it, or drop the row."
            ) from None
    return values
