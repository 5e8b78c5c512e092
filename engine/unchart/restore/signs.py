"""Quick signs that a picture has been on paper. Each looks at a sparse sample of the pixels."""

import numpy as np

from unchart.arrays import Rgb

SMALLEST = 130  # pixels on a side: anything less is an icon or a sparkline
PATCHES = 32  # along each side
PATCH = 8  # pixels
FLAT = 1  # levels within which a patch counts as one colour
DRAWN = 0.08  # share of flat patches from which a picture was drawn by a program
PAPER = 110  # the least level of lit paper
STAIN_CELLS = 200  # along the longer side
SOFT = 24  # levels from one cell to the next: a steeper change is the edge of a mark
MARGIN = 0.08  # of each side, left out because the shadows of windows and cards turn their corners there
COOL = 14  # levels by which a tinted panel may be bluer than grey; stains are brown or grey
STAINED = 0.0007  # share of the cells on a soft, slanted slope from which the page has a stain or a crease
BANDS, BAND_COLUMNS = 8, 10
DRIFTS = np.array([0, *(sign * drift for drift in (2, 3, 5, 8, 12, 18, 27, 40, 60) for sign in (1, -1))])  # pixels


def has_grain(rgb: Rgb) -> bool:
    """A program fills even a tinted or striped ground with exact colours, or with ramps. A sensor cannot."""
    if min(rgb.shape[:2]) < SMALLEST:
        return False
    rows, columns = (
        (np.linspace(0, side - PATCH, PATCHES).astype(int) + np.arange(PATCH)[:, None]).ravel()
        for side in rgb.shape[:2]
    )
    patches = rgb[rows][:, columns, 1].reshape(PATCH, PATCHES, PATCH, PATCHES).swapaxes(1, 2)
    patches = patches.reshape(PATCH**2, -1)
    return bool((np.ptp(patches, axis=0) <= FLAT).mean() < DRAWN)


def has_stains(rgb: Rgb) -> bool:
    """Stains and creases fade in every direction. A designer's gradients and shadows run along rows or columns."""
    if min(rgb.shape[:2]) < SMALLEST:
        return False
    step, (top, left) = max(max(rgb.shape[:2]) // STAIN_CELLS, 2), (round(side * MARGIN) for side in rgb.shape[:2])
    red, green, blue = rgb[top:-top:step, left:-left:step].transpose(2, 0, 1).astype(np.int16, order="C")
    slanted = ((blue >= PAPER) & (blue <= green + COOL) & (green <= red + COOL))[1:-1, 1:-1]
    fading = np.zeros_like(slanted)
    for before, after in ((blue[:-2, 1:-1], blue[2:, 1:-1]), (blue[1:-1, :-2], blue[1:-1, 2:])):
        rise, further = blue[1:-1, 1:-1] - before, after - blue[1:-1, 1:-1]
        agreement = np.sign(rise) * np.sign(further)
        slanted &= (agreement >= 0) & (after != before) & (np.abs(after - before) <= 2 * SOFT)
        fading |= agreement > 0
    sloped = slanted & fading
    return bool((sloped[1:, 1:] & sloped[1:, :-1] & sloped[:-1, 1:] & sloped[:-1, :-1]).mean() > STAINED)


def is_upright(rgb: Rgb) -> bool:
    """Whether horizontal edges line up across the picture better as they are than under any shear."""
    if min(rgb.shape[:2]) < SMALLEST:
        return True
    columns = np.linspace(0, rgb.shape[1] - 1, BANDS * BAND_COLUMNS).astype(int)
    bands = rgb[:, columns, 1].T.reshape(BANDS, BAND_COLUMNS, -1).sum(axis=1, dtype=np.float32)
    reach = int(DRIFTS.max())
    edges = np.pad(np.diff(bands, axis=1), ((0, 0), (reach, reach)))
    shifted = np.lib.stride_tricks.sliding_window_view(edges, len(rgb) + reach - 1, axis=1)
    offsets = np.rint(DRIFTS[:, None] * np.linspace(-0.5, 0.5, BANDS)).astype(int) + reach // 2
    return bool((shifted[np.arange(BANDS), offsets].sum(axis=1) ** 2).sum(axis=1).argmax() == 0)
