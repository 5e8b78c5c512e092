"""What marks look like apart from colour: dash rhythm, marker shape and fill texture."""

from functools import cache

import cv2
import numpy as np

from unchart.scene.arrays import Floats, Mask, Rgb
from unchart.scene.colour import Colour, contrast
from unchart.schema.result import Dash

GLYPH = 13  # pixels a side of a normalised marker
TEXTURED = 22.0  # levels of spread inside a fill


def rhythm(inked: Mask, step: float = 1.0) -> Floats:
    """The log of the longer and the shorter dash, and the inked share, from samples `step` pixels apart."""
    changes = np.flatnonzero(np.diff(inked, prepend=False, append=False))
    dashes = (changes[1::2] - changes[::2]) * step
    duty = float(inked[changes[0] : changes[-1]].mean()) if len(dashes) else 1.0
    if len(dashes) < 2 or duty > 0.93:
        return np.array([4.0, 4.0, 1.0])
    return np.array([*np.log(np.percentile(dashes, [80, 20]).clip(1, np.e**4)), duty])


def dash_name(beat: Floats, stroke: float) -> Dash:
    longer, shorter = np.exp(beat[:2])
    if beat[0] >= 4:
        return "solid"
    return "dotted" if longer < 2.2 * stroke + 1.5 else "dashdot" if longer > 2.2 * shorter else "dashed"


def glyph(strength: Floats) -> tuple[Floats, float]:
    """A marker's patch of contrast, cropped and scaled to a fixed square, and its size in pixels."""
    inked = strength > 0.35 * strength.max()
    rows = np.flatnonzero(inked.any(axis=1))
    size = float(rows[-1] - rows[0] + 1) if len(rows) else 1.0
    columns = np.flatnonzero(inked.sum(axis=0) >= min(0.5 * size, inked.sum(axis=0).max()))
    centre = ((columns[0] + columns[-1]) / 2, (rows[0] + rows[-1]) / 2) if len(rows) else (0.0, 0.0)
    patch = cv2.getRectSubPix(
        cv2.copyMakeBorder(strength.astype(np.float32), 2, 2, 2, 2, cv2.BORDER_CONSTANT),
        (int(size) + 2,) * 2,
        (centre[0] + 2, centre[1] + 2),
    )
    square = np.asarray(cv2.resize(patch, (GLYPH, GLYPH), interpolation=cv2.INTER_LINEAR), np.float32)
    return np.asarray(square / max(float(square.max()), 1.0), np.float32), size


def glyph_distance(a: Floats, b: Floats) -> Floats:
    """From 0 to about 0.5. The ends of the middle rows are left out, since a line may pass there."""
    counted = np.ones((GLYPH, GLYPH), bool)
    counted[GLYPH // 2 - 1 : GLYPH // 2 + 2, [0, 1, -2, -1]] = False
    return np.asarray(np.abs(a - b)[..., counted].mean(axis=-1))


def marker_name(shape: Floats) -> str:
    names, templates = zip(*_templates(), strict=True)
    return str(names[int(glyph_distance(np.array(templates), shape).argmin())])


@cache
def _templates() -> list[tuple[str, Floats]]:
    def polygon(corners: int, turn: float, inner: float = 1.0) -> Floats:
        angles = np.radians(turn + np.arange(corners) * 360 / corners)
        radii = np.resize([1, inner], corners)
        return np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])

    outlines = {
        "circle": polygon(32, 0),
        "square": polygon(4, 45),
        "diamond": polygon(4, 0),
        "triangle": polygon(3, 0),
        "triangle-down": polygon(3, 180),
        "star": polygon(10, 0, 0.4),
        "plus": polygon(8, 0, 0),
        "cross": polygon(8, 45, 0),
    }
    templates = []
    for name, outline in outlines.items():
        corners = np.rint(48 + 36 * outline).astype(np.int32)
        hollow, solid = np.zeros((2, 96, 96), np.uint8)
        cv2.polylines(hollow, [corners], True, 255, 11)
        cv2.fillPoly(solid, [corners], 255)
        drawn = {name: hollow} if name in ("plus", "cross") else {name: solid, f"open-{name}": hollow}
        for label, image in drawn.items():
            templates.append((label, glyph(cv2.resize(image, (16, 16), interpolation=cv2.INTER_AREA).astype(float))[0]))
    return templates


def texture(patch: Rgb) -> Floats:
    """The mean colour, the spread, and how the changes lean: upright against level, and one slant against the other."""
    grey = patch.mean(axis=2)
    if min(grey.shape) < 3:
        return np.array([*patch.reshape(-1, 3).mean(axis=0), 0, 0, 0])
    across, down = (grey[1:-1, 2:] - grey[1:-1, :-2]), (grey[2:, 1:-1] - grey[:-2, 1:-1])
    energy = float((across**2 + down**2).mean()) + TEXTURED**2
    lean = [float((across**2 - down**2).mean()) / energy, 2 * float((across * down).mean()) / energy]
    return np.array([*patch.reshape(-1, 3).mean(axis=0), min(grey.std(), 2.5 * TEXTURED), 70 * lean[0], 70 * lean[1]])


def fill_name(look: Floats, paper: Colour) -> str:
    if look[3] > TEXTURED:
        return "hatched"
    return "none" if np.linalg.norm(look[:3] - paper) < 12 else "solid"


def swatch_rhythm(patch: Rgb, paper: Colour) -> Floats:
    strength = contrast(patch, paper)
    return rhythm(strength[strength.sum(axis=1).argmax()] > 0.45 * strength.max())
