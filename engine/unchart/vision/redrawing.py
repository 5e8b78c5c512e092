"""A reading with the means to redraw it, and how the redrawing compares with the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from unchart.arrays import Mask, share
from unchart.series.marks import Trace
from unchart.vision.maps import FILLED, STROKED, Ink
from unchart.vision.reading import Reading
from unchart.vision.view import MarkReader, Scene


@dataclass(frozen=True)
class Rival:
    reader: MarkReader
    reading: Reading

    def drawn(self, shape: tuple[int, int]) -> Mask:
        canvas = np.zeros(shape, np.uint8)
        self.reader.draw(self.reading, canvas)
        return canvas.view(bool)

    def keeping(self, traces: list[Trace]) -> "Rival | None":
        return Rival(self.reader, replace(self.reading, traces=traces)) if traces else None


def comparison(scene: Scene, filled: Mask | None, stroked: Mask) -> dict[str, float]:
    """The share of the ink that the redrawn marks leave out, and of the redrawn marks that the picture lacks."""
    view, errors = scene.view, [(0.0, 0.0)]
    if filled is not None:
        inner = cv2.erode(filled.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        errors.append(
            (
                share(~filled, (view.probability(*FILLED) > 0.8) & ~view.keys),
                share(view.probability(*FILLED) < 0.2, inner),
            )
        )
    elif (blocks := view.amount(Ink.BAR, Ink.BOX)) > 2 * view.amount(*STROKED):
        errors.append((blocks / (blocks + view.amount(*STROKED)), 0.0))
    if scene.palette.strokes.colours:
        errors.append(stroke_errors(scene, stroked, filled))
    missed, invented = np.max(errors, axis=0).tolist()
    data, foreign = view.amount(*FILLED, *STROKED), view.amount(Ink.FOREIGN)
    shares = {"unexplained": missed, "invented": invented, "foreign": foreign / max(data + foreign, 1)}
    return shares | {"measured_pixels": 1.0}


def stroke_errors(scene: Scene, stroked: Mask, filled: Mask | None = None) -> tuple[float, float]:
    """The same two shares for lines and markers. Beside a fill, a few stray strokes count for little."""
    view = scene.view
    probability = scene.palette.lined + view.probability(Ink.MARKER)
    seen = (probability > 0.6) & (scene.palette.coverage > 0.5) & ~view.lettering
    missed = share(~stroked, seen) if filled is None else share(~(stroked | filled), seen, view.panel.box.width)
    return missed, share(probability < 0.02, stroked)
