"""Bars known by their outline and not their colour: white, hatched, or touching in one grey."""

import numpy as np

from unchart.arrays import Floats, Rgb, upright
from unchart.series.stacks import Block
from unchart.vision.blobs import find_blobs
from unchart.vision.fills.blocks import NARROW, unstriped, usual_width
from unchart.vision.fills.frames import framed_blocks
from unchart.vision.looks import texture
from unchart.vision.view import View

SAME_TEXTURE = 38.0
MOST_BLOCKS = 200
LEAST_FILLED = 0.12  # of the frames passes for bars; the cells of a grid are frames too


def outlined_blocks(view: View, horizontal: bool, framed: bool) -> list[Block]:
    """Rectangles fitted to the pixels.

    They are those that the network sees, or if `framed` those whose strokes stand on the axis, with any others.
    """
    rgb, reach = upright(view.rgb, horizontal), int(2.5 * view.maps.stride) + 1
    seen = [(rough, fit_block(rgb, rough, reach)) for rough in seen_blocks(view, horizontal)]
    blocks = [block for rough, block in seen if np.count_nonzero(np.subtract(rough.box, block.box)) > 2]  # with edges
    blocks = unstriped(blocks, view.panel.text_height / 4)
    if framed:
        frames = framed_blocks(view, horizontal)
        filled = upright(view.filled, horizontal)
        if len(frames) < 2 or np.mean([filled[frame.box.window].mean() for frame in frames]) < LEAST_FILLED:
            return []
        for frame in frames:
            fitted = fit_block(rgb, frame, max(2, round(view.panel.text_height / 6)))
            frame.top, frame.bottom = fitted.top, fitted.bottom
        apart = [b for b in blocks if all(min(b.right, f.right) - max(b.left, f.left) < 0.3 * b.width for f in frames)]
        blocks = frames + [block for block in apart if abs(block.width - frames[0].width) < 0.25 * block.width]
    usual = usual_width(blocks) if blocks else 0
    return [block for block in blocks if block.width >= NARROW * usual]


def by_texture(view: View, blocks: list[Block], horizontal: bool) -> list[Floats]:
    """Set each block's series, and give the texture of each series."""
    looks = [block_texture(upright(view.rgb, horizontal), block, horizontal) for block in blocks]
    if len(view.fill_keys) == 1 < len(view.panel.legend):  # the other keys' lines cross the bars, and mar their looks
        return [np.median(looks, axis=0)]
    return _by_place(blocks, looks, len(view.fill_keys)) or _by_likeness(blocks, looks)


def is_stack(view: View, frame: Block, horizontal: bool) -> bool:
    """An outline may take a whole stack for one bar."""
    inside = upright(view.rgb, horizontal)[frame.box.grown(-0.15 * min(frame.width, frame.box.height)).window]
    if len(inside) < 12 or not inside.size:
        return False
    thirds = [part.mean(axis=(0, 1)) for part in np.array_split(inside, 3)]
    return bool(np.linalg.norm(np.ptp(thirds, axis=0)) > 1.2 * SAME_TEXTURE)


def seen_blocks(view: View, horizontal: bool) -> list[Block]:
    """The insides that the network sees between borders."""
    inner, blocks = view.filled & (view.enlarge(view.maps.seam) < 0.5), []
    for left, top, own in find_blobs(upright(inner, horizontal), 3)[:MOST_BLOCKS]:
        tops, bottoms = own.argmax(axis=0), len(own) - own[::-1].argmax(axis=0)
        blocks.append(
            Block(0, left, left + own.shape[1], top + float(np.median(tops)), top + float(np.median(bottoms)))
        )
    return blocks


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
    if not grey.size:
        return at
    profile = np.sort(grey[rows], axis=1)[
        :, int(0.65 * grey.shape[1])
    ]  # a line darkens all of a row, and hatching does not
    change = profile[1:] - profile[:-1].astype(float)
    if np.abs(change).max() < 12:
        return at
    steps = np.abs(change) * (1 - 0.4 * np.abs(np.arange(len(change)) - reach - 1) / len(change))
    first = int(steps.argmax())
    opposite = np.where(change * change[first] < 0, np.abs(change), 0)
    opposite[np.abs(np.arange(len(change)) - first) > reach] = 0
    second = int(opposite.argmax()) if opposite.max() > 0.3 * abs(change[first]) else first
    return float(rows[0] + 0.5 + step * ((first + second) / 2 + 0.5))


def block_texture(rgb: Rgb, block: Block, horizontal: bool) -> Floats:
    rim = max(2, 0.15 * block.width)
    patch = rgb[block.box.grown(-min(rim, 0.3 * min(block.width, block.box.height))).window]
    if len(patch) > 4 * rim:  # an error bar may reach into the far end
        patch = patch[: len(patch) // 2] if horizontal else patch[len(patch) // 2 :]
    return texture(upright(patch if patch.size else rgb[:1, :1], horizontal))


def _by_place(blocks: list[Block], looks: list[Floats], keys: int) -> list[Floats]:
    """In groups of one size a bar's place gives its series, more surely than a glimpse of its texture."""
    order = np.argsort([block.middle for block in blocks])
    gaps = np.diff([blocks[index].middle for index in order])
    if len(gaps) < 3 or gaps.min() < 0.5 * blocks[0].width:
        return []
    groups = np.split(order, np.flatnonzero(gaps > 1.12 * np.median(gaps) + 1) + 1)
    if (
        keys > 1
        and len(order) % keys == 0
        and gaps[keys - 1 :: keys].min(initial=np.inf) > np.delete(gaps, np.s_[keys - 1 :: keys]).max()
    ):
        groups = list(order.reshape(-1, keys))
    if len(groups) < 2 or len(groups[0]) < 2 or len({len(group) for group in groups}) > 1:
        return []
    typical = []
    for series, members in enumerate(np.transpose(groups)):
        typical.append(looks[max(members, key=lambda index: blocks[index].bottom - blocks[index].top)])
        for index in members:
            blocks[index].series = series
    return typical if len(typical) == keys or np.ptp(typical, axis=0).max() > SAME_TEXTURE / 2 else []


def _by_likeness(blocks: list[Block], looks: list[Floats]) -> list[Floats]:
    """Tall bars, whose texture is clearest, found the series."""
    typical: list[Floats] = []
    for block, look in sorted(zip(blocks, looks, strict=True), key=lambda pair: pair[0].top - pair[0].bottom):
        apart = [float(np.linalg.norm(look - known)) for known in typical]
        if not typical or (min(apart) > SAME_TEXTURE and block.bottom - block.top > 0.6 * block.width):
            typical.append(look)
            apart.append(0.0)
        block.series = int(np.argmin(apart))
    return typical
