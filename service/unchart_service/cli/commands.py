"""The commands and their arguments. Each imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unchart import __version__

if TYPE_CHECKING:
    from unchart.export.formats import Format
    from unchart_workers.settings import Settings

FOLDER = click.Path(file_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)

paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
host_option = click.option("--host", default="127.0.0.1", show_default=True, help="Beyond loopback needs API keys.")
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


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


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Turns chart images into data. Settings are UNCHART_* environment variables."""
    # Parallel work comes from processes. These must be set before NumPy loads, and child processes inherit them.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    atexit.register(gc.freeze)  # or Python spends 0.3 s on collecting what SciPy and Numba loaded


@main.command()
@host_option
@port_option
@click.option("--data-dir", type=FOLDER, help="Where jobs and results are kept.  [default: the user's data folder]")
@click.option("--workers", type=COUNT, help="Worker processes.  [default: one a core, up to 8]")
def serve(host: str, port: int, data_dir: Path | None, workers: int | None) -> None:
    """Run the gateway, workers and a private Redis."""
    from unchart_service.supervisor import serve

    settings = _server_settings(host)
    if data_dir:
        settings = settings.model_copy(update={"data_dir": data_dir})

    def announce(url: str) -> None:
        key = ' -H "Authorization: Bearer $UNCHART_API_KEY"' if settings.api_keys else ""
        click.echo(f"unchart is ready at {url}, with its API documents at {url}/docs. Try:")
        click.echo(f"  curl{key} -H 'Prefer: wait=30' -F image=@chart.png {url}/extract")

    click.echo(f"Starting, with data in {settings.data_dir}. A first start compiles for up to a minute.", err=True)
    serve(settings, host, port, workers or _default_processes(), announce)


@main.command()
@host_option
@port_option
def gateway(host: str, port: int) -> None:
    """Run the HTTP gateway alone, against UNCHART_REDIS_URL."""
    settings = _server_settings(host)
    from unchart_service.gateway import run_gateway

    run_gateway(settings, host, port)


@main.command()
@click.option("--concurrency", type=COUNT, help="Worker processes.  [default: one a core, up to 8]")
def worker(concurrency: int | None) -> None:
    """Run a worker alone, against UNCHART_REDIS_URL."""
    from unchart_workers.worker import run_worker

    sys.exit(run_worker(_server_settings(), concurrency or _default_processes()))


@main.command()
@paths_argument
@click.option("--out", type=FOLDER, help="Write one file an input here.  [default: standard output]")
@click.option("--format", "form", type=click.Choice(["json", "csv", "table", "overlay", "wpd"]), default="json")
@click.option("--options", metavar="JSON", help='Extraction options, such as \'{"kind": "line"}\'.')
@click.option("--chart", type=click.IntRange(min=0), help="Write only the chart at this index of each result.")
@click.option("--jobs", type=COUNT, help="Processes to use.  [default: one a core for many files, up to 8]")
@click.option("--server", metavar="URL", help="Send the files to this server. Its key is read from UNCHART_API_KEY.")
def extract(
    paths: tuple[Path, ...],
    out: Path | None,
    form: "Format",
    options: str | None,
    chart: int | None,
    jobs: int | None,
    server: str | None,
) -> None:
    """Read the charts in files or folders."""
    from unchart.schema.options import Options, in_process, parse
    from unchart_service.cli.inputs import find_inputs
    from unchart_service.cli.output import Output

    parsed, inputs = parse(Options, options), find_inputs(paths, out)
    parsed = parsed if server else in_process(parsed)
    with Output(inputs, out, form, chart, many=len(paths) > 1 or paths[0].is_dir()) as output:
        if server:
            from unchart_service.cli.remote import extract_remotely

            extract_remotely(inputs, parsed, output, server, os.environ.get("UNCHART_API_KEY"))
        else:
            from unchart_service.cli.local import FILES_A_PROCESS, extract_locally

            jobs = jobs or min(_default_processes(), 1 + len(inputs) // FILES_A_PROCESS)
            extract_locally(inputs, parsed, output, jobs, _settings().backend)
    sys.exit(1 if output.failures else 0)


@main.command()
@paths_argument
@click.option("--out", type=FOLDER, required=True, help="Write the pictures here.")
@click.option("--straighten", is_flag=True, help="Also undo skew and perspective, which changes the size.")
def clean(paths: tuple[Path, ...], out: Path, straighten: bool) -> None:
    """Clean scans and photos, and write each page as a PNG."""
    from unchart_service.cli.clean import clean_files
    from unchart_service.cli.inputs import find_inputs
    from unchart_service.cli.output import Output

    inputs = find_inputs(paths, out)
    with Output(inputs, out, "overlay") as output:
        clean_files(inputs, output, straighten)
    sys.exit(1 if output.failures else 0)


@main.command()
def doctor() -> None:
    """Check Redis, the store, the models and the backends."""
    from unchart_service.cli.doctor import examine

    sys.exit(0 if examine(_settings(), click.echo) else 1)


@main.command()
@click.argument("part", type=click.Choice(["gateway", "worker"]))
@port_option
def health(part: str, port: int) -> None:
    """Exit 0 if this machine's gateway or worker is up."""
    if part == "gateway":
        from unchart_service.supervisor import answers

        sys.exit(0 if answers("127.0.0.1", port, "/healthz") else 1)
    from unchart_workers.ledger.client import Ledger, this_host

    sys.exit(0 if any(name.startswith(this_host()) for name in Ledger(_settings()).stats().workers) else 1)


def _default_processes() -> int:
    return min(8, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def _settings() -> "Settings":
    from unchart_workers.settings import read_settings

    return read_settings()


def _server_settings(host: str = "localhost") -> "Settings":
    from unchart.schema.errors import InvalidOptions
    from unchart_service.loopback import is_loopback
    from unchart_workers.logs import use_json_logs

    settings = _settings()
    if not settings.api_keys and not is_loopback(host):
        raise InvalidOptions(f"Listening on '{host}' with no API keys would let anyone in. Set UNCHART_API_KEYS.")
    use_json_logs()
    return settings
