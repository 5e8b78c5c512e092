"""The commands and their arguments. Each imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unchart import __version__
from unchart_service.cli import stored
from unchart_service.cli.arguments import FORMATS, extraction_options, given_options, min_confidence_option
from unchart_service.cli.common import COUNT, FOLDER, THREAD_VARIABLES, default_processes, read_settings

if TYPE_CHECKING:
    from unchart.export.formats import Format

YOUNG_OBJECTS = 20_000  # between collections; at the usual 700, they take a tenth of the start

paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path())


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """An error that stops a whole command is printed as a problem document."""
        try:
            return super().invoke(ctx)
        except Exception as error:
            from unchart.schema.errors import InvalidOptions, UnchartError

            if not isinstance(error, UnchartError):
                raise
            click.echo(error.problem().model_dump_json(), err=True)
            sys.exit(2 if isinstance(error, InvalidOptions) else 1)


@click.group(cls=Commands, commands=stored.COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Turns chart images into data. Settings are UNCHART_* environment variables."""
    # Parallel work comes from processes. These must be set before NumPy loads, and child processes inherit them.
    for name in THREAD_VARIABLES:
        os.environ.setdefault(name, "1")
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # or Python spends 0.3 s on collecting what SciPy and Numba loaded


@main.command()
@paths_argument
@click.option("--out", type=FOLDER, help="Write one file an input here.  [default: standard output]")
@click.option("--format", "form", type=click.Choice(FORMATS), default="json")
@extraction_options
@click.option("--chart", type=click.IntRange(min=0), help="Write only the chart at this index of each result.")
@min_confidence_option
@click.option("--jobs", type=COUNT, help="Processes to use.  [default: one a core for many files, up to 8]")
@click.option("--server", metavar="URL", help="Send the files to this server. Its key is read from UNCHART_API_KEY.")
def extract(
    paths: tuple[str, ...],
    out: Path | None,
    form: "Format",
    options: str | None,
    pages: str | None,
    chart: int | None,
    min_confidence: float | None,
    jobs: int | None,
    server: str | None,
) -> None:
    """Read the charts in files or folders. With --server, also at URLs that it may fetch."""
    from unchart.schema.options import in_process
    from unchart_service.cli.inputs import find_inputs
    from unchart_service.cli.output import Output
    from unchart_service.cli.rendering import Rendering

    parsed, inputs = given_options(options, pages), find_inputs(paths, out, urls=bool(server))
    parsed = parsed if server else in_process(parsed)
    many = len(paths) > 1 or os.path.isdir(paths[0])  # noqa: PTH112  # which takes a long URL for no folder
    with Output(inputs, out, Rendering(form, chart, min_confidence, bool(out), many)) as output:
        if server:
            from unchart_service.cli.remote import extract_remotely

            with stored.connect(server) as client:
                extract_remotely(inputs, parsed, output, client)
        else:
            from unchart_service.cli.local import FILES_A_PROCESS, extract_locally

            jobs = jobs or min(default_processes(), 1 + len(inputs) // FILES_A_PROCESS)
            extract_locally(inputs, parsed, output, jobs, read_settings().backend)
    sys.exit(1 if output.failures else 0)


@main.command()
@paths_argument
@click.option("--out", type=FOLDER, required=True, help="Write the pictures here.")
@click.option("--straighten", is_flag=True, help="Also undo skew and perspective, which changes the size.")
def clean(paths: tuple[str, ...], out: Path, straighten: bool) -> None:
    """Clean scans and photos, and write each page as a PNG."""
    from unchart_service.cli.clean import clean_files
    from unchart_service.cli.inputs import find_inputs
    from unchart_service.cli.output import Output
    from unchart_service.cli.rendering import Rendering

    inputs = find_inputs(paths, out)
    with Output(inputs, out, Rendering("overlay")) as output:
        clean_files(inputs, output, straighten)
    sys.exit(1 if output.failures else 0)
