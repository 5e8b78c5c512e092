"""`unchart clean`."""

from collections.abc import Sequence

from unchart.intake import open_document
from unchart.schema.clean import CleanOptions
from unchart.schema.errors import InvalidOptions, UnchartError
from unchart_service.cli.inputs import Input
from unchart_service.cli.output import Output, Rendered
from unchart_workers.handlers.clean import clean_page


def clean_files(inputs: Sequence[Input], output: Output, straighten: bool) -> None:
    taken = {output.path(source) for source in inputs}
    for source in inputs:
        try:
            document = open_document(source.path)
        except UnchartError as error:
            output.add(source, error.problem())
            continue
        for number in range(1, document.count + 1):
            page = source if number == 1 else Input(source.path, source.name, f"{source.stem}.page{number}")
            if number > 1 and output.path(page) in taken:
                raise InvalidOptions(
                    f"Page {number} of {source.name!r} would replace another file's output. Rename one."
                )
            try:
                rendered: Rendered = clean_page(document, CleanOptions(page=number, straighten=straighten))[1]
            except UnchartError as error:
                rendered = error.problem()
            output.add(page, rendered, counted=number == 1)
