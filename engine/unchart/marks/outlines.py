"""Bars known by their outline and not their colour: white, hatched, or touching in one grey."""

import numpy as np

from unchart.marks.blocks import NARROW, Block
from unchart.marks.looks import texture
from unchart.scene.arrays import Floats, Rgb, upright
from unchart.scene.blobs import find_blobs
from unchart.scene.view import View

SAME_TEXTURE = 38.0


def outlined_blocks(view: View, horizontal: bool) -> tuple[list[Block], list[Floats]]:
    """The rectangles that the network sees, fitted to the pixels, and the texture of each series."""
    inner = view.filled & (view.enlarge(view.maps.seam) < 0.5)
    rgb, inner = upright(view.rgb, horizontal), upright(inner, horizontal)
    reach = int(2.5 * view.maps.stride) + 1
    blocks = []
    for left, top, own in find_blobs(inner, 2):
        height, width = own.shape
        if width >= 3:
            tops, bottoms = own.argmax(axis=0), height - own[::-1].argmax(axis=0)
            rough = Block(0, left, left + width, top + float(np.median(tops)), top + float(np.median(bottoms)))
            blocks.append(fit_block(rgb, rough, reach))
    if not blocks:
        return [], []
    usual = np.median(np.repeat([b.width for b in blocks], [int(b.bottom - b.top) + 1 for b in blocks]))
    blocks = [block for block in blocks if block.width >= NARROW * usual]
    return blocks, _sort_into_series(rgb, blocks, horizontal)


def fit_block(rgb: Rgb, rough: Block, reach: int) -> Block:
    """Move each side out onto the line or step in brightness that bounds it."""
    columns = slice(int(rough.left + 0.1 * rough.width), int(rough.right - 0.1 * rough.width) + 1)
    rows = slice(int(rough.top), int(rough.bottom) + 1)
    down, across = rgb[:, columns, 1], rgb[rows, :, 1].T
    top, bottom = _side(down, rough.top, -1, reach), _side(down, rough.bottom, 1, reach)
    left, right = _side(across, rough.left, -1, reach), _side(across, rough.right, 1, reach)
    return Block(rough.series, left, max(right, left + 1), top, max(bottom, top + 1))


def _side(grey: Rgb, at: float, step: int, reach: int) -> float:
    rows = (int(at - (step > 0)) + step * np.arange(-reach, reach + 3)).clip(0, len(grey) - 1)
    profile = np.percentile(grey[rows], 65, axis=1)  # a full line darkens the whole row, and hatching or a cap does not
    change = np.diff(profile)
    if np.abs(change).max() < 12:
        return at
    steps = np.abs(change) * (1 - 0.4 * np.abs(np.arange(len(change)) - reach - 1) / len(change))
    first = int(steps.argmax())
    opposite = np.where(change * change[first] < 0, np.abs(change), 0)
    opposite[np.abs(np.arange(len(change)) - first) > reach] = 0
    second = int(opposite.argmax()) if opposite.max() > 0.3 * abs(change[first]) else first
    return float(rows[0] + 0.5 + step * ((first + second) / 2 + 0.5))


def _sort_into_series(rgb: Rgb, blocks: list[Block], horizontal: bool) -> list[Floats]:
    """Tall bars, whose texture is clearest, found the series."""
    looks: list[Floats] = []
    for block in sorted(blocks, key=lambda block: block.top - block.bottom):
        rim_x, rim_y = max(2, 0.15 * block.width), min(max(2, 0.15 * block.width), 0.3 * (block.bottom - block.top))
        rows = slice(max(int(block.top + rim_y), 0), int(block.bottom - rim_y) + 1)
        middle = int(block.middle)
        columns = np.arange(max(int(block.left + rim_x), 0), int(block.right - rim_x) + 1).clip(0, rgb.shape[1] - 1)
        patch = rgb[rows][:, columns if len(columns) else [min(middle, rgb.shape[1] - 1)]]
        patch = patch[len(patch) // 2 :] if len(patch) > 4 * rim_x else patch  # an error bar may reach into the top
        if not patch.size:
            continue
        look = texture(upright(patch, horizontal))
        apart = [float(np.linalg.norm(look - known)) for known in looks]
        if not looks or (min(apart) > SAME_TEXTURE and len(patch) > 0.4 * block.width):
            looks.append(look)
            apart.append(0.0)
        block.series = int(np.argmin(apart))
    return looks
