"""Where a pie's slices are, and how far each text stands from each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.primitives import Wedge
from unchart.series.marks import Candidate, Mark

ELBOW = 1.3  # radii from the centre at which a leader line turns to run level


@dataclass(frozen=True)
class Disc:
    centre: tuple[float, float]
    hole: float  # the inner radius of a doughnut
    radius: float
    marks: Sequence[Mark]

    @staticmethod
    def of(candidate: Candidate) -> "Disc":
        wedges = [(*part.centre, *part.radii) for part in candidate.explains if isinstance(part, Wedge)]
        x, y, hole, radius = np.median(wedges, axis=0).tolist()
        return Disc((x, y), hole, radius, candidate.traces[0].marks)

    @property
    def shares(self) -> Floats:
        return np.array([mark.share for mark in self.marks])

    def distance(self, box: Box) -> float:
        return box.distance(Box(*self.centre, *self.centre))

    def is_in_hole(self, box: Box) -> bool:
        return float(np.hypot(*np.subtract(box.centre, self.centre))) < 0.8 * self.hole

    def turns(self, box: Box) -> Floats:
        """How far round from the middle of each slice a text lies."""
        if self.distance(box) < self.radius:
            x, y = (np.clip(self.centre, box[:2], box[2:]) + box.centre) / 2 - self.centre
        else:
            x, y = np.clip(self.centre[0], box.left, box.right) - self.centre[0], box.centre[1] - self.centre[1]
            x = np.clip(x, -ELBOW * self.radius, ELBOW * self.radius)
        middles = np.array([(mark.along, mark.end) for mark in self.marks]) - self.centre
        return np.asarray(np.abs(((np.arctan2(*middles.T) - np.arctan2(x, y)) / (2 * np.pi) + 0.5) % 1 - 0.5))
