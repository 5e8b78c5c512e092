"""The commands for what a server holds: its batches, jobs, results, inputs and collections."""

import os
import sys
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

import click

from unchart_service.cli.arguments import FORMATS, extraction_options, given_options, min_confidence_option

if TYPE_CHECKING:
    from pydantic import BaseModel

    from unchart_service.client import Client
    from unchart_workers.jobs import Job, Status

server_option = click.option(
    "--server",
    metavar="URL",
    default="http://127.0.0.1:8000",
    show_default=True,
    help="Its key is read from UNCHART_API_KEY.",
)


def connect(server: str) -> "Client":
    from unchart.schema.errors import InvalidOptions
    from unchart_service.client import Client

    if not server.startswith(("http://", "https://")):
        raise InvalidOptions("--server must start with http:// or https://.")
    return Client(server, os.environ.get("UNCHART_API_KEY"))


@click.command()
@click.argument("sources", nargs=-1, required=True)
@extraction_options
@server_option
def submit(sources: tuple[str, ...], options: str | None, pages: str | None, server: str) -> None:
    """Start a batch of URLs, or of one prefix such as s3://bucket/folder/, and print its id."""
    with connect(server) as client:
        if len(sources) == 1 and sources[0].startswith("s3://") and sources[0].endswith("/"):
            click.echo(client.submit_prefix(sources[0], given_options(options, pages)).id)
        else:
            click.echo(client.submit_urls(sources, given_options(options, pages)).id)


@click.command()
@server_option
def batches(server: str) -> None:
    """List your batches, newest first, one JSON object a line."""
    with connect(server) as client:
        _print_lines(client.batches())


@click.command()
@click.option("--batch", metavar="ID", help="Only this batch's jobs.")
@click.option("--status", type=click.Choice(["queued", "running", "succeeded", "failed", "canceled"]))
@click.option("--max-confidence", type=click.FloatRange(0, 1), help="Only jobs with a chart so unsure.")
@server_option
def jobs(batch: str | None, status: "Status | None", max_confidence: float | None, server: str) -> None:
    """List your jobs, newest first, one JSON object a line."""
    with connect(server) as client:
        _print_lines(client.jobs(batch, status, max_confidence))


@click.command()
@click.argument("id")
@click.option("--format", "form", type=click.Choice([*FORMATS, "png"]), default="json")
@click.option("--chart", type=click.IntRange(min=0), help="Only the chart at this index.")
@click.option("--page", type=click.IntRange(min=1), help="Only the charts of this page.")
@min_confidence_option
@click.option("--original", is_flag=True, help="The first reading, without corrections.")
@server_option
def export(
    id: str, form: str, chart: int | None, page: int | None, min_confidence: float | None, original: bool, server: str
) -> None:
    """Wait for a job or a whole batch, and write its results to standard output."""
    from unchart.schema.errors import InvalidOptions
    from unchart_workers.jobs import BATCH_ID_DIGITS

    with connect(server) as client:
        if len(id) != BATCH_ID_DIGITS:
            job = client.job(id, wait=True)
            data = client.download(id, form, chart, min_confidence, page, original)
            _write(data, binary=form in ("overlay", "crop", "wpd", "png"))
            sys.exit(_report([job]) if job.kind == "extract" else 0)
        if form not in ("json", "csv", "markdown") or chart is not None or page or original:
            raise InvalidOptions("A batch takes --format json, csv or markdown, and --min-confidence. Or name a job.")
        for chunk in client.download_batch(id, form, min_confidence):
            sys.stdout.buffer.write(chunk)
        sys.exit(_report(client.results(id, min_confidence=1)))  # the charts are not needed again


@click.command("input")
@click.argument("job")
@click.option("--page", type=click.IntRange(min=1), help="A PNG of this page instead.")
@server_option
def input_(job: str, page: int | None, server: str) -> None:
    """Write a job's file, as it was sent, to standard output."""
    with connect(server) as client:
        _write(client.input(job, page), binary=True)


@click.command()
@click.argument("job")
@click.argument("file", type=click.File("rb"))
@click.option("--if-match", metavar="ETAG", help="Refuse if the job has changed since it had this ETag.")
@server_option
def correct(job: str, file: IO[bytes], if_match: str | None, server: str) -> None:
    """Replace a job's charts with those in FILE, which is its JSON result as edited. Prints the new ETag."""
    import json

    from unchart.schema.errors import InvalidInput

    try:
        charts = list(json.loads(file.read())["charts"])
    except (ValueError, KeyError, TypeError) as error:
        raise InvalidInput(f'The file is not JSON with a list of "charts" ({error}). Edit the job\'s result.') from None
    with connect(server) as client:
        click.echo(client.correct(job, charts, if_match).etag)


@click.command()
@click.argument("collection")
@click.option("--remove", metavar="ID", multiple=True, help="Erase this item instead. May be repeated.")
@server_option
def items(collection: str, remove: tuple[str, ...], server: str) -> None:
    """List a collection's items, one JSON object a line."""
    with connect(server) as client:
        for item in remove:
            client.remove_item(collection, item)
        if not remove:
            _print_lines(client.items(collection))


COMMANDS = [submit, batches, jobs, export, input_, correct, items]


def _print_lines(entries: "Iterable[BaseModel]") -> None:
    for entry in entries:
        sys.stdout.buffer.write(entry.model_dump_json().encode() + b"\n")


def _write(data: bytes, binary: bool) -> None:
    if binary and sys.stdout.isatty():
        raise click.UsageError("This is a binary file. Redirect it, as in `> FILE`.")
    sys.stdout.buffer.write(data)


def _report(ended: "Iterable[Job]") -> int:
    """Names the jobs and pages that an export lacks, and returns the exit status."""
    from unchart.schema.errors import UnchartError
    from unchart_service.cli.failures import complaints, failed_pages
    from unchart_service.client import outcome_of

    status = 0
    for job in ended:
        outcome = outcome_of(job)
        failure = outcome.problem() if isinstance(outcome, UnchartError) else failed_pages(outcome)
        for line in complaints(job.filename or job.id, failure):
            click.echo(line, err=True)
            status = 1
    return status
