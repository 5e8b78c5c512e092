"""Where survival curves start, and the pixels in which they fall."""

import re
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.primitives import Path
from unchart.vision.view import View

WORDS = re.compile(
    r"(?i)surviv|at risk|kaplan|[a-z]-free|log-?rank|hazard ratio|cumulative (inc|haz|event)"
    r"|\b(os|[deprb]fs)\b|\bHR ?[=:]"
)
AT_START = 0.12  # of the plot, each way, from a curve's start to the corner where all subjects are still at risk
AT_FULL = 0.015  # the same in height, where no words speak of survival


@dataclass(frozen=True)
class Frame:
    """The pixels of a view, turned upside down if its curves rise, as those of cumulative incidence do."""

    view: View
    corner: tuple[float, float]  # time zero and the level at which curves start, in the page's pixels
    rising: bool
    worded: bool  # whether its text speaks of survival

    @property
    def height(self) -> float:
        return self.view.panel.text_height

    @property
    def start(self) -> Floats:
        return self.local(np.array(self.corner))

    @property
    def plot(self) -> Box:
        (left, first), (right, last) = self.local(np.reshape(self.view.panel.box, (2, 2))).tolist()
        return Box(left, min(first, last), right, max(first, last))

    def local(self, points: Floats) -> Floats:
        return np.asarray((points - self._origin) * (1, -1 if self.rising else 1))

    def placed(self, points: Floats) -> Floats:
        return np.asarray(points * (1, -1 if self.rising else 1) + self._origin)

    def starts(self, line: Path) -> bool:
        box = self.view.panel.box
        reach = AT_START * box.width, (AT_START if self.worded else AT_FULL) * box.height
        return bool((np.abs(line.points[0] - self.corner) < reach).all())

    @property
    def _origin(self) -> tuple[int, int]:
        return self.view.origin[0], self.view.origin[1] + self.rising * self.view.shape[0]


def find_frame(view: View, lines: list[Path]) -> Frame | None:
    """None unless a line starts at time zero and at 1 or 100 or, if the words speak of survival, one could."""
    box, time, level = view.panel.box, view.panel.bottom.calibration, view.panel.left.calibration
    if not (lines and time and level and time.scale == level.scale == "linear"):
        return None
    zero, (one, hundred, none) = float(time.pixel(0)), level.pixel([1, 100, 0]).tolist()
    if abs(zero - box.left) > AT_START * box.width:
        return None
    worded = any(WORDS.search(text.string) for text in view.texts)
    frames = [Frame(view, (zero, row), False, worded) for row in (one, hundred) if abs(row - box.top) < box.height / 4]
    rising = [Frame(view, (zero, none), True, worded)] * (worded and none > box.centre[1])
    begun = (frame for frame in frames + rising if any(map(frame.starts, lines)))
    return next(begun, frames[0] if worded and frames else None)
