"""Whether the marks from a file's paths account for what its picture shows."""

from collections.abc import Sequence

import cv2
import numpy as np

from unchart.drawing.primitives import Marker, Part, Path, Primitive, Rect, Wedge
from unchart.drawing.text import Text
from unchart.vector.scene import Scene
from unchart.vision.maps import FILLED, STROKED

SURE = 0.8  # the network's probability from which a cell holds a mark


def unexplained(scene: Scene, marks: Sequence[Primitive], texts: Sequence[Text]) -> float:
    """The larger share of the network's filled or stroked marks that the primitives leave out."""
    stride, panel = scene.maps.stride, scene.panel
    canvas = np.zeros(scene.maps.plot.shape, np.uint8)
    for mark in marks:
        if isinstance(mark, Rect):
            canvas[mark.box.scaled(1 / stride).grown(1).window] = 1
        elif isinstance(mark, Marker | Wedge):
            radius = mark.radii[1] if isinstance(mark, Wedge) else 0.7 * mark.style.marker_size
            cv2.circle(canvas, [int(at / stride) for at in mark.centre], round(radius / stride) + 2, 1, -1)
        elif isinstance(mark, Path):
            corners = (mark.points / stride).astype(np.int32)
            cv2.polylines(canvas, [corners], False, 1, round(mark.style.stroke / stride) + 4)
            if mark.part == Part.AREA:
                cv2.fillPoly(canvas, [corners], 1)
    for box in (*(text.box for text in texts), *(key.extent for key in panel.legend)):
        canvas[box.scaled(1 / stride).grown(1).window] = 1
    cells = panel.box.scaled(1 / stride).window
    filled, stroked = (sum(scene.maps.ink[ink][cells] for ink in inks) > SURE for inks in (FILLED, STROKED))
    missed, slack = canvas[cells] == 0, panel.box.width / stride
    banded = any(isinstance(mark, Path) and mark.part == Part.LINE for mark in marks) and not any(
        isinstance(mark, Rect) for mark in marks
    )
    shares = [
        np.count_nonzero(ink & missed) / (np.count_nonzero(ink) + slack * weight)
        for ink, weight in ((stroked, 0.5), (filled, 4))
    ]
    return float(shares[0] if banded else max(shares))
