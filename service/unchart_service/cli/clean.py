"""`unchart clean`."""

from collections.abc import Sequence

from unchart.intake import open_document
from unchart.schema.clean import CleanOptions
from unchart.schema.errors import UnchartError
from unchart_service.cli.inputs import Input
from unchart_service.cli.output import Output
from unchart_service.cli.rendering import Exported, Rendered
from unchart_workers.handlers.clean import clean_page


def clean_files(inputs: Sequence[Input], output: Output, straighten: bool) -> None:
    for source in inputs:
        try:
            document = open_document(source.location)
        except UnchartError as error:
            output.add(source, error.problem())
            continue
        for number in range(1, document.count + 1):
            try:
                _, png = clean_page(document, CleanOptions(page=number, straighten=straighten))
                rendered: Rendered = Exported({"": png})
            except UnchartError as error:
                rendered = error.problem()
            output.add(source, rendered, f".page{number}" if number > 1 else "")
