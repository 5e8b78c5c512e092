"""A clustering as CSV with one row for each row of the input."""

from collections.abc import Iterator
from itertools import count, islice

from unchart.export.cells import csv_text
from unchart.schema.cluster import ClusterResult

CHUNK_ROWS = 10_000


def label_rows(result: ClusterResult) -> Iterator[bytes]:
    """Chunks of a CSV file with the columns `row` (from 0), `label`, `noise`, and the input's columns of text."""
    yield csv_text([("row", "label", "noise", *(column.name for column in result.text_columns))]).encode()
    is_noise = map(set(result.noise).__contains__, count())
    rows = zip(count(), result.labels, is_noise, *(column.values for column in result.text_columns))
    while chunk := list(islice(rows, CHUNK_ROWS)):
        yield csv_text(chunk).encode()
