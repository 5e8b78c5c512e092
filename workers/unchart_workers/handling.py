"""What a handler is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module

from pydantic import BaseModel

from unchart.stopwatch import Stopwatch
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry


@dataclass(frozen=True)
class Task:
    """A job and its input. A task can run more than once, so what it changes must be safe to change again."""

    job: Entry
    data: bytes
    ledger: Ledger
    stopwatch: Stopwatch = field(default_factory=Stopwatch)


@dataclass(frozen=True)
class Outcome:
    result: BaseModel
    png: bytes | None = None  # served at ?format=png; an errand's file of any type


def handler_for(kind: str) -> Callable[[Task], Outcome]:
    """A handler raises to fail its job."""
    handler: Callable[[Task], Outcome] = import_module(f"unchart_workers.handlers.{kind}").handle
    return handler
