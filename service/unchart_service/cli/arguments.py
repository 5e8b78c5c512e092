"""The arguments that several commands take. Nothing here is slow to import, so that `--help` is instant."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from unchart.schema.options import Options

Command = TypeVar("Command", bound=Callable[..., Any])

FORMATS = ["json", "csv", "table", "markdown", "overlay", "crop", "wpd"]

min_confidence_option = click.option(
    "--min-confidence", type=click.FloatRange(0, 1), help="Leave out charts under it, unless they were reviewed."
)


def extraction_options(command: Command) -> Command:
    """Adds `--options` and `--pages`, which `given_options` reads."""
    options = click.option("--options", metavar="JSON", help='Extraction options, as \'{"kind": "line"}\' or as @FILE.')
    return options(click.option("--pages", metavar="RANGES", help="The pages to read, such as 2-5,9.")(command))


def given_options(options: str | None, pages: str | None) -> "Options":
    from unchart.schema.errors import InvalidOptions
    from unchart.schema.options import Options, parse

    try:
        parsed = parse(Options, Path(options[1:]).read_bytes() if options and options.startswith("@") else options)
    except OSError as error:
        raise InvalidOptions(f"Cannot open the options in {error.filename}: {error.strerror}.") from None
    return parsed if pages is None else parse(Options, parsed.model_dump(exclude_unset=True) | {"pages": pages})
