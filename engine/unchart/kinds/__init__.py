"""One module for each kind of chart. A module that is put here is found and used; nothing else lists them."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.series.marks import Candidate
from unchart.series.table import Coordinates, Table


class Kind(Protocol):
    """Kinds that share one `to_series` function may share a plot."""

    def propose(self, drawing: Drawing, panel: Panel) -> list[Candidate]:
        """The ways in which some of the marks may be of this kind; none if there are no such marks."""

    def to_series(self, candidate: Candidate, system: Coordinates) -> Table:
        """The values of a candidate that was chosen."""


@cache
def all_kinds() -> tuple[Kind, ...]:
    return tuple(cast("Kind", import_module(f"{__name__}.{module.name}")) for module in pkgutil.iter_modules(__path__))
