"""What marks look like apart from colour: dash rhythm and fill texture."""

import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.colour import Colour
from unchart.schema.result import Dash
from unchart.vision.colours import contrast

TEXTURED = 22.0  # levels of spread inside a fill


def rhythm(inked: Mask, step: float = 1.0) -> Floats:
    """The log of the longer and the shorter dash, and the inked share, from samples `step` pixels apart."""
    changes = np.flatnonzero(np.diff(inked, prepend=False, append=False))
    dashes = (changes[1::2] - changes[::2]) * step
    duty = float(inked[changes[0] : changes[-1]].mean()) if len(dashes) else 1.0
    if len(dashes) < 2 or duty > 0.93:
        return np.array([4.0, 4.0, 1.0])
    return np.array([*np.log(np.percentile(dashes, [80, 20]).clip(1, np.e**4)), duty])


def dash_name(pattern: Floats, stroke: float) -> Dash:
    longer, shorter = np.exp(pattern[:2])
    if pattern[0] >= 4:
        return "solid"
    return "dotted" if longer < 2.2 * stroke + 1.5 else "dashdot" if longer > 2.2 * shorter else "dashed"


def moments(patch: Rgb, transposed: bool = False) -> Floats:
    """`(rows, 8)` means over each row, from which `texture_of` gives the texture of any run of rows."""
    colours = patch.astype(np.float32)
    grey = colours.mean(axis=2)
    down, across = 2 * np.array(np.gradient(grey) if min(grey.shape) > 1 else (0 * grey, 0 * grey))
    down, across = (across, down) if transposed else (down, across)
    means: Floats = np.dstack([colours, grey, grey**2, across**2, down**2, across * down]).mean(axis=1)
    return means


def texture_of(means: Floats) -> Floats:
    """The mean colour, the spread, and how the changes lean: upright against level, and one slant against the other."""
    red, green, blue, grey, square, across, down, slant = np.moveaxis(means, -1, 0)
    spread, energy = np.sqrt((square - grey**2).clip(0)), (across + down + TEXTURED**2) / 70
    leans = (across - down) / energy, 2 * slant / energy
    return np.stack([red, green, blue, np.minimum(spread, 2.5 * TEXTURED), *leans], axis=-1)


def texture(patch: Rgb) -> Floats:
    return texture_of(moments(patch).mean(axis=0))


def fill_name(look: Floats, paper: Colour) -> str:
    if look[3] > TEXTURED:
        return "hatched"
    return "none" if np.linalg.norm(look[:3] - paper) < 12 else "solid"


def swatch_rhythm(patch: Rgb, paper: Colour) -> Floats:
    strength = contrast(patch, paper)
    return rhythm(strength[strength.sum(axis=1).argmax()] > 0.45 * strength.max())
