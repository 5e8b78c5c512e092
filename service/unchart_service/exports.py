"""The exports that are text, which the gateway makes itself."""

from typing import NoReturn

from unchart.export.formats import Format, export
from unchart.schema.errors import InvalidOptions
from unchart.schema.result import Result
from unchart_workers.ledger.values import Entry


def as_text(entry: Entry, result: bytes, form: Format, chart: int | None, min_confidence: float | None) -> bytes:
    """One job's result, which is given as JSON."""
    if form == "json" and chart is None and min_confidence is None:
        return result
    if entry.kind != "extract":
        raise InvalidOptions("Only an extraction has charts and exports. Ask for format=json, without `chart`.")
    return export(Result.model_validate_json(result), form, entry.filename or "", _no_picture, chart)


def _no_picture(page: int) -> NoReturn:
    raise AssertionError("a format of text needs no picture")
