"""Put each plot area together with its axes, legend and text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Rgb
from unchart.layout.axes import Edge, Margin, read_side
from unchart.layout.blocks import wrap
from unchart.layout.legend import coloured_names, column_heads, find_keys
from unchart.layout.overrides import crop_box, overridden
from unchart.layout.plots import find_plots
from unchart.page import Page
from unchart.scene.box import Box
from unchart.scene.colour import Colour, commonest
from unchart.scene.maps import Ink, Maps
from unchart.scene.panel import Key, Panel, Side
from unchart.scene.text import Role, Text, join
from unchart.schema.options import Options

PAGE_TEXT = 12.0  # text heights from a plot area; text farther off belongs to the page around the chart


def find_panels(page: Page, maps: Maps, texts: Sequence[Text], options: Options) -> list[Panel]:
    plots = [crop_box(page, options.crop)] if options.crop else find_plots(page.rgb, maps)
    if not plots:
        return []
    texts = [text for text in texts if any(map(str.isalnum, text.string))]
    legend, names, keyed = find_keys(page.rgb, maps, [text for text in texts if not _is_tick(text)])
    panels = []
    for plot in plots:
        own = [text for text in texts if text not in keyed and _belongs(text, plot, plots)]
        keys = [key for key in legend if _nearest(key.box, plots) == plot]
        bare = [key for key in names if _nearest(key.box, plots) == plot]
        panels.append(_panel(page, maps, plot, own, keys or legend, bare, options))
    return [_with_shared_axes(panel, panels) for panel in panels]


def _is_tick(text: Text) -> bool:
    return text.roles[Role.X_TICK] + text.roles[Role.Y_TICK] + text.roles[Role.VALUE] > 0.9


def _nearest(box: Box, plots: list[Box]) -> Box:
    return min(plots, key=box.distance)


def _belongs(text: Text, plot: Box, plots: list[Box]) -> bool:
    """Text between two panels is offered to both, since tick labels may lie nearer the neighbour."""
    nearest = _nearest(text.box, plots)
    between = not nearest.holds(text.centre) and text.box.distance(plot) < 3 * text.height
    return nearest == plot or between


def _panel(
    page: Page, maps: Maps, plot: Box, texts: list[Text], legend: list[Key], names: list[Key], options: Options
) -> Panel:
    ticks = [text.height for text in texts if text.role in (Role.X_TICK, Role.Y_TICK)]
    height = max(6.0, float(np.median(ticks or [text.height for text in texts] or [plot.height / 30])))
    sides: dict[Edge, Side] = {}
    free = texts
    for edge, given in (
        ("left", options.axes.y),
        ("bottom", options.axes.x),
        ("right", options.axes.y2),
        ("top", None),
    ):
        margin = Margin(plot, edge, height)  # type: ignore[arg-type]
        side, used = read_side(page.rgb, margin, free, options.decimal, given.scale if given else None)
        if edge in ("left", "bottom") or _stands_alone(side, margin, sides):
            sides[margin.edge] = side
            free = [text for text in free if text not in used]
            plot = plot if options.crop else _fitted_to(side, margin, page.rgb)
    left, right, bottom = sides["left"], sides.get("right", Side()), sides.get("top", sides["bottom"])
    if not left.labels and right.labels:
        left, right = right, Side()
    x, y = options.axes.x, options.axes.y
    if lying := _lies_down(maps, plot, left):
        x, y = y, x
    near = [text for text in free if text.box.distance(plot) < PAGE_TEXT * height]
    title = min(wrap([t for t in near if t.role == Role.TITLE], 0.9), key=lambda b: b[0].centre[1], default=[])
    labelled = {line.box for side in sides.values() for label in side.labels for line in label.lines}
    names = [name for name in names if name.box not in labelled]
    heads = column_heads(page.rgb, plot, texts, height) if lying and not legend else []
    others = coloured_names(page.rgb, plot, [text for text in near if text.role in (Role.NOTE, Role.AXIS_TITLE)])
    names = heads or [*names, *(other for other in others if all(other.box.distance(name.box) for name in names))]
    return Panel(
        box=plot,
        background=_background(page.rgb, maps, plot),
        text_height=height,
        bottom=overridden(bottom, x, page, plot, 0),
        left=overridden(left, y, page, plot, 1),
        right=overridden(right, options.axes.y2, page, plot, 1),
        legend=tuple(legend),
        names=tuple(names),
        loose=tuple(text for text in near if text not in title),
        title=join(title) or None,
        notes=tuple(text for text in near if text.role in (Role.NOTE, Role.TITLE) and text not in title),
    )


def _stands_alone(side: Side, margin: Margin, sides: dict[Edge, Side]) -> bool:
    """Labels on the right or on top are an axis only on good evidence: printed values line up there too."""
    role = Role.Y_TICK if margin.along else Role.X_TICK
    sure = np.mean([label.lines[0].roles[role] for label in side.labels] or [0.0])
    if margin.edge == "top":
        return len(sides["bottom"].labels) < 2 and len(side.labels) > 1 and bool(sure > 0.5)
    if side.calibration is None:
        return not sides["left"].labels and bool(sure > 0.7)
    if np.ptp(side.calibration.pixels) < 0.3 * margin.plot.height:  # a legend of numbers
        return False
    steps = np.diff([level for _, level in side.calibration.ticks])
    return bool(sure > 0.5 or (len(steps) > 1 and np.ptp(steps) < 0.01 * abs(steps[0])))


def _lies_down(maps: Maps, plot: Box, left: Side) -> bool:
    """Whether the categories run down the side, so that the contract's `y` is the horizontal axis."""
    barred = (maps.ink[Ink.BAR][plot.scaled(1 / maps.stride).window] > 0.5).mean() > 0.03
    return bool(barred) and bool(left.labels) and left.calibration is None


def _fitted_to(side: Side, margin: Margin, rgb: Rgb) -> Box:
    """A plot area reaches at least to its outermost ticks, and stops short of the labels on its left."""
    if side.calibration is None:
        return margin.plot
    sides, along = list(margin.plot), margin.along
    ticks = [pixel for pixel, _ in side.calibration.ticks]
    sides[along] = max(min(sides[along], *ticks), 0)
    sides[along + 2] = min(max(sides[along + 2], *ticks), rgb.shape[1 - along])
    labels = Box.around(line.box for label in side.labels for line in label.lines)
    if margin.edge == "left" and margin.plot.left + 2 * margin.text_height < labels.left < margin.plot.centre[0]:
        sides[0] = labels.right
    return Box(*sides)


def _background(rgb: Rgb, maps: Maps, plot: Box) -> Colour:
    for box in (plot, plot.grown(0.1 * plot.width)):
        rows, columns = box.scaled(1 / maps.stride).window
        at = np.argwhere(maps.ink[Ink.BACKGROUND][rows, columns][::3, ::3] > 0.7) * 3 + (rows.start, columns.start)
        if len(at) > 0.05 * box.area / (3 * maps.stride) ** 2:
            pixels = np.minimum((at + 0.5) * maps.stride, np.array(rgb.shape[:2]) - 1).astype(int)
            return commonest(rgb[pixels[:, 0], pixels[:, 1]])
    return commonest(rgb)


def _with_shared_axes(panel: Panel, panels: list[Panel]) -> Panel:
    """A panel with no labels on a side takes those of the nearest panel that lines up with it."""

    def lines_up(other: Panel, axis: int) -> bool:
        return bool(np.abs(np.subtract(other.box.span(axis), panel.box.span(axis))).max() < 1.5 * panel.text_height)

    others = sorted(panels, key=lambda other: other.box.distance(panel.box))
    left = next((p.left for p in others if len(p.left.labels) > 1 and lines_up(p, 1)), panel.left)
    bottom = next((p.bottom for p in others if len(p.bottom.labels) > 1 and lines_up(p, 0)), panel.bottom)
    return replace(
        panel,
        left=panel.left if panel.left.calibration or len(panel.left.labels) > 1 else left,
        bottom=panel.bottom if panel.bottom.calibration or len(panel.bottom.labels) > 1 else bottom,
    )
