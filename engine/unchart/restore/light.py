"""The paper's tone and the light that fell on it: the smooth part of the damage, which needs no learning."""

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb

CELLS = 48  # along the longer side
EDGE = 0.04  # change in log brightness from one cell to the next that is ink, not light
REFITS = 4
BRIGHTEST = 0.15  # share of the page that is taken for bare paper: a chart's margins are at least this
_POWERS = np.array([(i, j) for i in range(5) for j in range(5 - i) if i + j])  # a quartic in column and row


def paper_under(rgb: Rgb) -> Floats:
    """The colour that bare paper would have, on a coarse grid.

    The light is fitted to the gradients between cells, not to their values, so it is seen through fills as well.
    """
    scale = CELLS / max(rgb.shape[:2])
    size = max(round(rgb.shape[1] * scale), 4), max(round(rgb.shape[0] * scale), 4)
    cells = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA).astype(np.float32) + 1
    light = np.exp(_fit_light(np.log(cells.mean(axis=2))))[..., None]
    even = (cells / light).reshape(-1, 3)
    brightest = np.argsort(np.minimum.reduce(even.T.copy()))[-max(round(BRIGHTEST * len(even)), 1) :]
    paper: Floats = light * np.median(even[brightest], axis=0) - 1
    return paper.clip(1, 255).astype(np.float32)


def _fit_light(logs: Floats) -> Floats:
    rows, columns = (np.vander(np.linspace(-1, 1, count), 5, True).T.astype(np.float32) for count in logs.shape)
    terms = rows[_POWERS[:, 0], :, None] * columns[_POWERS[:, 1], None, :]
    design = np.concatenate([np.diff(terms, axis=axis).reshape(len(_POWERS), -1) for axis in (1, 2)], axis=1)
    steps = np.concatenate([np.diff(logs, axis=axis).ravel() for axis in (0, 1)])
    misfit = steps
    for refit in range(REFITS):
        trusted = design * (1 / (1 + (misfit * 2**refit / EDGE) ** 2)) ** 2
        normal = trusted @ design.T + 1e-4 * np.eye(len(_POWERS), dtype=np.float32)
        coefficients = np.linalg.solve(normal, trusted @ steps)
        misfit = steps - coefficients @ design
    light: Floats = np.tensordot(coefficients, terms, 1)
    return light
