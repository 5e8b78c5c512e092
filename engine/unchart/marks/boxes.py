"""Box plots."""

import numpy as np
from numpy.typing import NDArray

from unchart.marks.blocks import Block
from unchart.marks.keys import Look, match_keys
from unchart.marks.outlines import fit_block
from unchart.marks.whiskers import whisker_end
from unchart.scene.arrays import upright
from unchart.scene.blobs import Blob, find_blobs
from unchart.scene.box import Box
from unchart.scene.colour import Colour, commonest
from unchart.scene.maps import Ink
from unchart.scene.reading import Mark, Reading, Trace
from unchart.scene.view import Scene, View

INKS = (Ink.BOX,)

SAME_FILL = 30.0  # levels


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    if not view.may_hold(Ink.BOX):
        return []
    horizontal = bool(view.panel.bottom.calibration) and not view.panel.left.calibration
    boxes = [_without_offshoots(blob) for blob in find_blobs(upright(view.filled, horizontal), 3)]
    traces: list[Trace] = []
    for box in sorted(box.grown(-1) for box in boxes if box.width >= max(5, 0.5 * boxes[0].width)):
        mark, colour = _box(view, Block(0, box.left, box.right, box.top, box.bottom), horizontal)
        trace = next((trace for trace in traces if np.linalg.norm(trace.colour - colour) < SAME_FILL), None)
        if trace:
            trace.marks.append(mark)
        else:
            traces.append(Trace("box", colour, [mark], fill="solid"))
    for trace, key in zip(traces, match_keys(view, [Look(t.colour, filled=True) for t in traces]), strict=True):
        trace.key = key
    bare = [None in mark.whiskers for trace in traces for mark in trace.marks]  # as a bar is at its base
    return [Reading(traces, horizontal, evidence={"irregular": float(np.mean(bare))})] if traces else []


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for mark in (mark for trace in reading.traces for mark in trace.marks):
        top, bottom = (bound or 0.0 for bound in mark.bounds)
        box = Box(mark.along - mark.width / 2, top, mark.along + mark.width / 2, bottom)
        upright(canvas, reading.horizontal)[box.grown(2).window] = 1


def _without_offshoots(blob: Blob) -> Box:
    """The rows in which a blob has about its whole width."""
    widths = blob.own.shape[1] - blob.own[:, ::-1].argmax(axis=1) - blob.own.argmax(axis=1)
    rows = np.flatnonzero(widths > 0.8 * np.median(widths))
    return blob.box._replace(top=blob.top + rows[0], bottom=blob.top + rows[-1] + 1)


def _box(view: View, rough: Block, horizontal: bool) -> tuple[Mark, Colour]:
    rgb = upright(view.rgb, horizontal)
    block = fit_block(rgb, rough, int(max(2 * view.maps.stride, 0.6 * view.panel.text_height)))
    top = max(int(block.top), 0)
    inside = rgb[
        top : int(block.bottom) + 1, int(rough.left + 0.12 * rough.width) : int(rough.right - 0.12 * rough.width) + 1
    ]
    colour = commonest(inside)
    flanks = np.abs(np.linspace(-1, 1, inside.shape[1])) > 0.5  # a mean is often marked in the middle
    shades = inside[:, flanks].mean(axis=1)
    ruled = np.abs(shades - np.median(shades, axis=0)).max(axis=1)
    rows = np.flatnonzero(ruled > 0.5 * ruled.max())
    lines = [run for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(run)]
    inner = [run for run in lines if run[0] > 1 and run[-1] < len(ruled) - 2]
    median = max(inner or lines, key=lambda run: float(ruled[run].sum()), default=np.array([len(ruled) / 2]))
    mark = Mark(block.middle, top + float(median.mean()) + 0.5, width=block.width, bounds=(block.top, block.bottom))
    mark.whiskers = (
        whisker_end(view, mark, block.top, -1, horizontal, 1),
        whisker_end(view, mark, block.bottom, 1, horizontal, 1),
    )
    return mark, colour
