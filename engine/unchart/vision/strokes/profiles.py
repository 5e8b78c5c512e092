"""Lines that run down the page, such as depth profiles: one place in each row, and many in a column."""

import numpy as np

from unchart.series.marks import Mark, Trace
from unchart.vision.strokes.curves import Curve, centreline, is_alone, stroke_width
from unchart.vision.strokes.tracing import CENTRE, INK, MASS, best_path, find_runs
from unchart.vision.vertices import SIMPLIFIED, simplify
from unchart.vision.view import Scene

LEAST_DEPTH = 0.5  # of the plot's height


def find_profiles(scene: Scene) -> list[Trace]:
    """A line for each ink, from the top down; none unless every ink of any length is such a line."""
    view, palette = scene.view, scene.palette
    lined = palette.lined * ~view.lettering
    runs, traces = find_runs(palette.strokes.labels.T.copy(), palette.coverage.T.copy(), lined.T.copy()), []
    for ink, colour in enumerate(palette.strokes.colours):
        own = np.ascontiguousarray(runs[runs[:, INK] == ink])
        if len(own) < LEAST_DEPTH * view.panel.box.height:
            continue
        if not is_alone(own, view.panel.text_height):
            return []
        stroke, dash = max(1.0, float(np.percentile(own[:, MASS], 15))), round(view.panel.text_height)
        path, middles = best_path(own, np.zeros(len(own), bool), stroke, dash, 3 * dash, True)
        taken = own[path]
        taken[:, CENTRE] = middles
        if len(path) > LEAST_DEPTH * view.panel.box.height:
            stroke = stroke_width(taken)
            points = centreline(Curve(ink, stroke, taken, np.ones(len(path), bool)))
            marks = [Mark(x, y) for y, x in points[simplify(points, SIMPLIFIED)].tolist()]
            traces.append(Trace("line", colour, marks, dash="solid", stroke=stroke, ink=ink))
    return traces
