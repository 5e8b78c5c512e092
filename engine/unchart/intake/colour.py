"""From any depth, colour space and transparency to the 8-bit RGB that a viewer would show."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unchart.arrays import Rgb
from unchart.intake.size import check_size
from unchart.schema.errors import UnreadableImage

BAND_PIXELS = 2**16  # copied out of Pillow at a time, which makes two more copies of them on the way
LIGHT_INK = 170  # level in every channel from which ink is hard to see on white
DARK_INK = 140  # level in every channel under which ink is hard to see on black
LETTER_REACH = 1 / 100  # of the longer side: a step of this length leaves the stroke of a letter
ALL_INK = 0.95  # share of the ink that stands for all of it, leaving room for stray edge pixels
RIM_SHADES = 16  # grey levels along the edge of the ink, from which it was smoothed against a ground
RIM_STEP = 24  # levels from a rim to the ink behind it; a gradient, as in a colour bar, has smaller steps
RIM_CONTRAST = 0.03  # from which rims lean one way by more than chance


def image_of_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "buif" or not (array.ndim == 2 or (array.ndim == 3 and 2 <= array.shape[2] <= 4)):
        raise UnreadableImage(
            f"An array of shape {array.shape} and type {array.dtype} is not an image. "
            "Pass numbers as (rows, columns), (rows, columns, 3) for RGB or (rows, columns, 4) for RGBA."
        )
    check_size(array.shape[1], array.shape[0])
    return Image.fromarray(_levels(array))


def in_eight_bits(image: Image.Image) -> Image.Image:
    """The image in mode L, RGB or RGBA."""
    if image.mode in ("I", "F") or image.mode.startswith("I;"):
        return Image.fromarray(_levels(np.asarray(image)))  # `convert` would clip these to white
    if image.mode == "CMYK" and image.info.get("icc_profile"):
        from PIL import ImageCms

        profile = io.BytesIO(image.info["icc_profile"])
        with suppress(ImageCms.PyCMSError):  # with a broken profile, viewers use the plain formula
            return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), "CMYK", "RGB").apply(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def flatten(image: Image.Image) -> Rgb:
    """Lay a transparent image on white, or on black if it was drawn for a dark page."""
    if image.mode == "RGBA" and image.getchannel("A").getextrema()[0] != 255:
        ground = Image.new("RGB", image.size, "black" if _has_light_ink(np.asarray(image)) else "white")
        ground.paste(image, mask=image)
        image = ground
    rgb, rows = np.empty((image.height, image.width, 3), np.uint8), max(BAND_PIXELS // image.width, 1)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        levels = (band if band.mode in ("RGB", "RGBA") else band.convert("RGB")).tobytes("raw", "RGB")
        rgb[top : top + rows] = np.frombuffer(levels, np.uint8).reshape(-1, image.width, 3)
    return rgb


def _has_light_ink(rgba: NDArray[np.uint8]) -> bool:
    """Lettering decides. Pale grid lines and panels are common on both light and dark pages, so they do not."""
    if abs(contrast := _rim_contrast(rgba)) >= RIM_CONTRAST:
        return contrast < 0
    alpha = rgba[..., 3]
    reach = max(round(LETTER_REACH * max(alpha.shape)), 2)
    wide = np.pad(alpha, reach, mode="edge")
    inner, before, after = slice(reach, -reach), slice(None, -2 * reach), slice(2 * reach, None)
    around = np.maximum.reduce([wide[inner, before], wide[inner, after], wide[before, inner], wide[after, inner]])
    isolated = alpha // 2 > around
    if not isolated.any():
        ink = rgba[::4, ::4][alpha[::4, ::4] > 0]
        return len(ink) > 0 and bool((ink[:, :3].min(axis=1) >= LIGHT_INK).mean() > ALL_INK)
    ink = rgba[isolated]
    light, dark = ink[:, :3].min(axis=1) >= LIGHT_INK, ink[:, :3].max(axis=1) < DARK_INK
    return bool(ink[light, 3].sum() > ink[dark, 3].sum())


def _rim_contrast(rgba: NDArray[np.uint8]) -> float:
    """From 1 if the outermost ink is always lighter than the ink behind it, to -1 if it is always darker.

    Where a ground was made transparent, the ink is opaque and its rim shades towards that ground. Else it is 0.
    """
    clear, opaque = rgba[..., 3] == 0, rgba[..., 3] == 255
    grey = np.asarray(Image.fromarray(rgba).convert("L"))
    rims, insides = [], []
    for turns in range(4):
        outside, ink, levels = (np.rot90(each, turns) for each in (clear, opaque, grey))
        entering = outside[:, :-2] & ink[:, 1:-1] & ink[:, 2:]
        rims.append(levels[:, 1:-1][entering])
        insides.append(levels[:, 2:][entering])
    rim = np.concatenate(rims)
    steps = rim.astype(int) - np.concatenate(insides)
    if len(np.unique(rim[np.abs(steps) >= RIM_STEP])) < RIM_SHADES:
        return 0.0
    return float(steps.sum() / max(np.abs(steps).sum(), 1))


def _levels(array: NDArray[Any]) -> NDArray[np.uint8]:
    """White is 1 for fractions, and otherwise the top of the smallest common depth that holds the values."""
    if array.dtype == np.uint8:
        return array
    top = float(array.max())
    if not np.isfinite(top):
        raise UnreadableImage("The image holds NaN or infinite values. Replace them with the background's.")
    whites = (1, 255, 4095, 65535)
    white = next((level for level in whites if top <= level * 1.001), top)
    scaled = np.multiply(array, 255 / white, dtype=np.float32)
    levels: NDArray[np.uint8] = np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
    return levels
