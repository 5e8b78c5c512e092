"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from pydantic import BaseModel

from unchart.schema.errors import UnchartError
from unchart.stopwatch import Stopwatch
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry


@dataclass(frozen=True)
class Task:
    """A job and its input. A task can run more than once, so what it changes must be safe to change again."""

    job: Entry
    data: bytes
    ledger: Ledger


@dataclass(frozen=True)
class Outcome:
    result: BaseModel
    png: bytes | None = None  # served at ?format=png; an errand's file of any type


Handler = Callable[[Sequence[Task], Stopwatch], Sequence[Outcome | UnchartError]]


def handler_for(kind: str) -> Handler:
    handler: Handler = import_module(f"unchart_workers.handlers.{kind}").handle
    return handler


def one_at_a_time(handle: Callable[[Task], Outcome]) -> Handler:
    """A handler for a kind that gains nothing from running its jobs together. `handle` raises to fail its job."""
    return lambda tasks, _: [handle(task) for task in tasks]
