"""What a detector found, in the pixels of its view."""

from __future__ import annotations

from dataclasses import dataclass, field

from unchart.series.marks import Mark, Trace


@dataclass(eq=False)
class Reading:
    """One reading of a panel's marks."""

    traces: list[Trace]
    horizontal: bool = False  # values run along columns
    stacked: bool = False
    baseline: float = 0.0  # where bars and areas stand
    disc: tuple[float, float, float, float] | None = None  # a pie's column, row, inner and outer radius
    outlined: bool = False  # drawn outlines prove these marks, whatever the network sees
    handicap: float = 0.0  # how much more of the ink it must explain than its rivals
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against it, by name

    def pixel(self, mark: Mark) -> tuple[float, float]:
        return (mark.end, mark.along) if self.horizontal else (mark.along, mark.end)
