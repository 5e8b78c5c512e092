"""Stacks whose layers differ by texture, parted by comparison with the legend. Everything here is upright."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from unchart.arrays import Floats, Ints, upright
from unchart.series.stacks import Block, columns_of
from unchart.vision.fills.outlines import block_texture
from unchart.vision.keys import key_texture
from unchart.vision.looks import moments, texture_of
from unchart.vision.view import View

MOST_CUTS = 48  # rows of one stack that may be a border
EDGE = 14.0  # levels by which a row must differ from the last, to be one
PLAIN_CUT = 80.0  # and by which it does at an outline
FAINT_CUT = 25.0  # in text heights times levels: the cost of a border where there is no line
LAYER_COST = 60.0  # in pixels times levels: a layer must explain this much
TRUST = np.array([1, 1, 1, 1, 0.4, 0.4])  # in the parts of a texture: a few strokes show their lean poorly
ROUNDS = 3  # of parting the stacks and taking each texture anew from its longest layer
GAIN = 0.7  # the share of the misfit that may remain, if the bars are stacks

Layers = list[tuple[int, float, float]]  # key, and first and last row from the top


def layered_blocks(view: View, parts: list[Block], horizontal: bool) -> tuple[list[Block], list[Floats]]:
    """The layers of each column of blocks and the texture of each series, or nothing if the bars are not stacks."""
    wholes = [
        replace(
            max(column, key=lambda part: part.box.area),
            top=min(p.top for p in column),
            bottom=max(p.bottom for p in column),
        )
        for column in columns_of(parts)
    ]
    if len(view.fill_keys) < 2 or not wholes or _in_groups(wholes):
        return [], []
    textures = np.array([key_texture(view, key) for key in view.fill_keys])
    for _ in range(ROUNDS):
        tables = [_misfits(view, whole, textures, horizontal) for whole in wholes]
        orders = (range(len(textures)), range(len(textures))[::-1])
        fits = min(([_layers(*table, list(order)) for table in tables] for order in orders), key=_total)
        blocks = [
            replace(whole, series=key, top=top, bottom=bottom)
            for whole, (_, layers) in zip(wholes, fits, strict=True)
            for key, top, bottom in layers
        ]
        if len(blocks) == len(wholes):
            break
        if _total(fits) <= GAIN * sum(misfits[0, -1].min() + LAYER_COST for _, misfits in tables):
            return blocks, [key_texture(view, key) for key in view.fill_keys]
        for block in sorted(blocks, key=lambda block: block.box.height):  # a small swatch shows a pattern poorly
            textures[block.series] = block_texture(upright(view.rgb, horizontal), block, horizontal)
    return [], []


def _in_groups(wholes: list[Block]) -> bool:
    """Stacks stand apart, at an even pitch but for any that are empty."""
    gaps = np.diff(sorted(whole.middle for whole in wholes))
    if not len(gaps):
        return False
    steps = gaps / max(gaps.min(), 1)
    return bool(
        np.abs(steps - np.rint(steps)).max() > 0.12 or (steps.max() > 1.5 and gaps.min() < 1.08 * wholes[0].width)
    )


def _total(fits: list[tuple[float, Layers]]) -> float:
    return sum(misfit for misfit, _ in fits)


def _misfits(view: View, whole: Block, textures: Floats, horizontal: bool) -> tuple[Floats, Floats]:
    """The rows that may be borders, and `[from, to, key]` how badly each key suits the stretch between two."""
    rows, columns = whole.box._replace(
        left=whole.left + 0.15 * whole.width, right=whole.right - 0.15 * whole.width
    ).window
    patch = upright(view.rgb, horizontal)[rows, columns]
    if min(patch.shape[:2]) < 3:
        return np.array([whole.top, whole.bottom]), np.zeros((2, 2, len(textures)))
    own = moments(patch, horizontal)
    clear = upright(view.lettering, horizontal)[rows, columns].mean(axis=1) < 0.3
    cuts, faintness = _cuts(
        np.median(patch[..., 1], axis=1), own[:, 1], rim := max(2, round(view.panel.text_height / 6))
    )
    sums = np.vstack([np.zeros(own.shape[1] + 1), np.column_stack([own * clear[:, None], clear]).cumsum(axis=0)])
    middles = (cuts[:, None] + cuts) / 2
    first = np.minimum(cuts[:, None] + rim, middles).astype(int).clip(0, len(own) - 1)
    within = sums[np.maximum((cuts - rim).astype(int), first + 1)] - sums[first]
    seen = texture_of(within[..., :-1] / np.maximum(within[..., -1:], 1))
    misfits = np.linalg.norm((seen[:, :, None] - textures) * TRUST, axis=3) * (within[..., -1:] + 0.5 * rim)
    local = texture_of(
        uniform_filter1d(own, round(view.panel.text_height), axis=0)
    )  # two layers may average to a third
    so_far = np.cumsum(np.linalg.norm((local[:, None] - textures) * TRUST, axis=2) * clear[:, None], axis=0)
    so_far = so_far[(cuts - 1).astype(int).clip(0)]
    misfits = (misfits + so_far - so_far[:, None]) / 2 + FAINT_CUT * view.panel.text_height * faintness[:, None]
    return np.r_[whole.top, rows.start + cuts[1:-1], whole.bottom], misfits


def _cuts(usual: Floats, mean: Floats, rim: int) -> tuple[Floats, Floats]:
    """Both ends, and the middles of the strongest lines and steps between them; and how faint each is, from 0 to 1."""
    change = np.maximum(np.abs(np.diff(usual)), np.abs(np.diff(mean)))
    rows: Ints = np.flatnonzero(change > EDGE)
    runs = [run for run in np.split(rows, np.flatnonzero(np.diff(rows) > rim) + 1) if len(run)]
    runs = [part for run in runs for part in np.array_split(run, 1 + np.ptp(run) // (3 * rim)) if len(part)]
    runs = sorted(runs, key=lambda run: -change[run].max())[:MOST_CUTS]
    found = [(float(np.average(run + 1, weights=change[run])), float(change[run].max())) for run in runs]
    inner = sorted((row, step) for row, step in found if rim < row < len(usual) - rim)
    cuts, steps = np.array([(0, PLAIN_CUT), *inner, (len(usual), PLAIN_CUT)]).T
    return cuts, (1 - steps / PLAIN_CUT).clip(0)


def _layers(cuts: Floats, misfits: Floats, order: list[int]) -> tuple[float, Layers]:
    """The best account of one stack, with the keys in the given order; any of them may be missing."""
    best: list[tuple[float, Layers]] = [(0.0, []), *[(np.inf, [])] * (len(cuts) - 1)]
    for key in order:
        reached = np.array([misfit for misfit, _ in best])[:, None] + misfits[:, :, key] + LAYER_COST
        for end in range(len(cuts) - 1, 0, -1):
            start = int(reached[:end, end].argmin())
            if reached[start, end] < best[end][0]:
                best[end] = reached[start, end], [*best[start][1], (key, cuts[start], cuts[end])]
    return best[-1]
