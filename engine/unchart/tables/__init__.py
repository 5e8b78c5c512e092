"""Tables of vectors: reading them from files, and clustering and describing them."""

from unchart.tables.analysis import analyse
from unchart.tables.files import read
from unchart.tables.table import MAX_COLUMNS, MAX_ROWS, Table, of_colours, of_rows

__all__ = ["MAX_COLUMNS", "MAX_ROWS", "Table", "analyse", "of_colours", "of_rows", "read"]
