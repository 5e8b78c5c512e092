"""The commands that run and look after a deployment. Each imports what it needs when it runs."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unchart_service.cli.common import COUNT, FOLDER, cores, default_processes, read_settings

if TYPE_CHECKING:
    from unchart_workers.settings import Settings

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="Beyond loopback needs API keys.")
data_dir_option = click.option(
    "--data-dir", type=FOLDER, help="Where jobs and results are kept.  [default: the user's data folder]"
)
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


@click.command()
@host_option
@port_option
@data_dir_option
@click.option("--workers", type=COUNT, help="Worker processes.  [default: one a core, up to 8]")
def serve(host: str, port: int, data_dir: Path | None, workers: int | None) -> None:
    """Run the gateway, workers and a private Redis."""
    from unchart_service.supervisor import serve

    settings = _server_settings(host, data_dir)

    def announce(url: str) -> None:
        key = ' -H "Authorization: Bearer $UNCHART_API_KEY"' if settings.api_keys else ""
        click.echo(f"unchart is ready at {url}, with its API documents at {url}/docs. Try:")
        click.echo(f"  curl{key} -H 'Prefer: wait=30' -F image=@chart.png {url}/extract")

    click.echo(f"Starting, with data in {settings.data_dir}. A first start compiles for a few seconds.", err=True)
    serve(settings, host, port, workers or default_processes(), announce)


@click.command()
@host_option
@port_option
def gateway(host: str, port: int) -> None:
    """Run the HTTP gateway alone, against UNCHART_REDIS_URL."""
    settings = _server_settings(host)
    from unchart_service.gateway import run_gateway

    run_gateway(settings, host, port)


@click.command()
@click.option("--concurrency", type=COUNT, help="Worker processes.  [default: one a core, up to 8]")
@click.option("--all-cores", is_flag=True, help="By default, start one process a core however many there are.")
def worker(concurrency: int | None, all_cores: bool) -> None:
    """Run a worker alone, against UNCHART_REDIS_URL."""
    from unchart_workers.worker import run_worker

    sys.exit(run_worker(_server_settings(), concurrency or (cores() if all_cores else default_processes())))


@click.command()
def doctor() -> None:
    """Check Redis, the store, the models and the backends."""
    from unchart_service.cli.doctor import examine

    sys.exit(0 if examine(read_settings(), click.echo) else 1)


@click.command()
@click.argument("part", type=click.Choice(["gateway", "worker"]))
@port_option
def health(part: str, port: int) -> None:
    """Exit 0 if this machine's gateway or worker is up."""
    if part == "gateway":
        from unchart_service.supervisor import answers

        sys.exit(0 if answers("127.0.0.1", port, "/healthz") else 1)
    from unchart_workers.ledger.client import Ledger, this_host

    sys.exit(0 if any(name.startswith(this_host()) for name in Ledger(read_settings()).stats().workers) else 1)


@click.command()
@click.argument("folder", type=FOLDER)
@data_dir_option
def backup(folder: Path, data_dir: Path | None) -> None:
    """Copy the store into a new folder. The service may be running."""
    from unchart_workers.recovery.backup import back_up

    click.echo(f"Copied {back_up(_server_settings(data_dir=data_dir), folder)} files to {folder}.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@data_dir_option
def restore(folder: Path, data_dir: Path | None) -> None:
    """Put a backup into an empty deployment."""
    from unchart_service.supervisor import locked
    from unchart_workers.recovery.backup import restore

    settings = _server_settings(data_dir=data_dir)
    with nullcontext() if settings.redis_url else locked(settings.data_dir):
        click.echo(f"Restored {restore(folder, settings)} files.")


@click.command()
@data_dir_option
def rebuild(data_dir: Path | None) -> None:
    """Fill an empty Redis from the store."""
    from unchart_workers.errors import operator_told
    from unchart_workers.ledger.client import Ledger

    with operator_told():
        Ledger(_server_settings(data_dir=data_dir)).pair(rebuild=True)
    click.echo("Redis is the index of the store.")


COMMANDS = (serve, gateway, worker, doctor, health, backup, restore, rebuild)


def _server_settings(host: str = "localhost", data_dir: Path | None = None) -> "Settings":
    from unchart.schema.errors import InvalidOptions
    from unchart_service.loopback import is_loopback
    from unchart_workers.logs import use_json_logs

    settings = read_settings()
    if not settings.api_keys and not is_loopback(host):
        raise InvalidOptions(f"Listening on '{host}' with no API keys would let anyone in. Set UNCHART_API_KEYS.")
    use_json_logs()
    return settings.model_copy(update={"data_dir": data_dir}) if data_dir else settings
