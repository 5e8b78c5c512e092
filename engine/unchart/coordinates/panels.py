"""Put each plot area together with its axes, legend and text."""

from dataclasses import replace

import numpy as np

from unchart.coordinates.axes import is_doubtful, read_side
from unchart.coordinates.legends import find_legends, in_reading_order
from unchart.coordinates.margin import Edge, Margin
from unchart.coordinates.names import bare_names, coloured_names, column_heads
from unchart.coordinates.panel import Panel, Side
from unchart.coordinates.scale_bars import with_scale_bars
from unchart.drawing.box import Box
from unchart.drawing.colour import is_grey
from unchart.drawing.primitives import Drawing, Key, Plot
from unchart.drawing.text import Role, Text, join, tick_height, wrap
from unchart.schema.options import Options

Sides = tuple[Box, dict[Edge, Side], list[Text]]  # a plot area, the sides read so far, and the texts still free

LABELS = (Role.VALUE, Role.LEGEND, Role.AXIS_TITLE)
FEWEST_FURTHER = 3  # labels of an axis that stands apart from the plot area, which must also have a title
SECOND_AXIS = 5.0  # text heights from a plot area to the labels of a second axis; a neighbour's stand farther off
PAGE_TEXT = 12.0  # text heights from a plot area; text farther off belongs to the page around the chart


def find_panels(drawing: Drawing, options: Options, scales: dict[Edge, str] | None = None) -> list[Panel]:
    """One for each plot area. `scales` names the scale of any side whose scale the caller knows."""
    plots = [plot.box for plot in drawing.plots]
    legends = find_legends(drawing.legend, plots)
    names = bare_names(drawing.texts)
    scales = scales or {}
    owned = [[text for text in drawing.texts if _belongs(text, plot, plots)] for plot in plots]
    read = [_main_sides(drawing.frame, *pair, options, scales) for pair in zip(drawing.plots, owned, strict=True)]
    labels = [
        {line for side in sides.values() for label in side.labels for line in label.lines} for _, sides, _ in read
    ]
    panels = []
    for index, (area, texts) in enumerate(zip(drawing.plots, owned, strict=True)):
        others = set().union(*labels[:index], *labels[index + 1 :]) - labels[index]
        own = [keys for keys in legends if _nearest(Box.around(key.extent for key in keys), plots) == area.box]
        own = [keys for keys in own if not _is_parted(keys, area.box, drawing.texts)] or own
        keys = in_reading_order([key for keys in own or _shared(legends, area.box, plots) for key in keys])
        bare = [key for key in names if _nearest(key.box, plots) == area.box]
        borrowed = not bare and not legends and sum(not is_grey(key.colour) for key in names) > 1
        bare = names if borrowed else bare
        beyond = {t for t in texts if t.centre[0] > area.box.right and _nearest(t.box, plots) != area.box}
        texts = [text for text in texts if text not in others and text not in beyond]
        panel = _panel(drawing.frame, area, texts, read[index], keys, bare, options, scales)
        panels.append(replace(panel, borrows_legend=borrowed or (bool(keys) and not own)))
    return [_with_shared_axes(panel, panels) for panel in panels]


def _is_parted(keys: list[Key], plot: Box, texts: tuple[Text, ...]) -> bool:
    """Whether a title stands between a legend and the plot below it, so that it is of the figure above."""
    foot = max(key.box.bottom for key in keys)
    return any(text.role == Role.TITLE and foot < text.centre[1] < plot.top for text in texts)


def _shared(legends: list[list[Key]], plot: Box, plots: list[Box]) -> list[list[Key]]:
    """What a panel with no legend may borrow: a figure's only legend, or the nearest that stands outside all plots."""
    boxes = [Box.around(key.extent for key in keys) for keys in legends]
    outside = [index for index, box in enumerate(boxes) if not any(other.holds(box.centre) for other in plots)]
    beside = [
        index for index, box in enumerate(boxes) if min(_nearest(box, plots).gap(plot, axis) for axis in (0, 1)) < 0
    ]
    if len({_nearest(box, plots) for box in boxes}) < 2:
        return legends
    if beside and not outside and len({frozenset(key.name for key in keys) for keys in legends}) == 1:
        return [legends[min(beside, key=lambda index: boxes[index].gap(plot, 1))]]
    return [legends[min(outside, key=lambda index: boxes[index].distance(plot))]] if outside else []


def _nearest(box: Box, plots: list[Box]) -> Box:
    return min(plots, key=box.distance)


def _belongs(text: Text, plot: Box, plots: list[Box]) -> bool:
    """Text between two panels is offered to both, since tick labels may lie nearer the neighbour."""
    nearest = _nearest(text.box, plots)
    between = not nearest.holds(text.centre) and text.box.distance(plot) < 3 * text.height
    return nearest == plot or between


def _main_sides(frame: Box, area: Plot, texts: list[Text], options: Options, scales: dict[Edge, str]) -> Sides:
    return _with_sides(
        frame, area, (area.box, {}, texts), ("left", "bottom"), tick_height(texts, area.box), options, scales
    )


def _with_sides(
    frame: Box,
    area: Plot,
    read: Sides,
    edges: tuple[Edge, ...],
    height: float,
    options: Options,
    scales: dict[Edge, str],
) -> Sides:
    plot, sides, free = read
    for edge in edges:
        if edge == "top" and len(sides["bottom"].labels) > 1:
            continue
        margin = Margin(plot, edge, height)
        side, used = read_side(area.rulings, margin, free, options.decimal, scales.get(edge))
        if edge == "bottom" and len(side.labels) < 3:
            side, used = _along_zero(area, margin, sides["left"], free, options) or (side, used)
        if edge in ("left", "bottom") or _stands_alone(side, margin, sides):
            sides = sides | {edge: side}
            free = [text for text in free if text not in used]
            plot = plot if options.crop else _fitted_to(side, margin, frame)
    return plot, sides, free


def _along_zero(
    area: Plot, margin: Margin, left: Side, texts: list[Text], options: Options
) -> tuple[Side, set[Text]] | None:
    """Where values go below zero, the labels may stand under the line of zero, and look like printed values."""
    if not left.calibration or left.calibration.scale != "linear":
        return None
    zero, height = float(left.calibration.pixel(0)), margin.text_height
    row = [
        t for t in texts if 0 < t.centre[1] - zero < 2 * height and margin.plot.left < t.centre[0] < margin.plot.right
    ]
    if len(row) < 3 or zero > margin.plot.bottom - height or np.ptp([text.box.top for text in row]) > 0.4 * height:
        return None
    ticks = [replace(text, roles=tuple(float(role == Role.X_TICK) for role in Role)) for text in row]
    at_zero = replace(margin, plot=margin.plot._replace(bottom=zero))
    return read_side(area.rulings, at_zero, ticks, options.decimal, None)[0], set(row)


def _panel(
    frame: Box,
    area: Plot,
    texts: list[Text],
    main: Sides,
    legend: list[Key],
    names: list[Key],
    options: Options,
    scales: dict[Edge, str],
) -> Panel:
    """`texts` lack the labels of the neighbours' axes, so those are never a second axis here."""
    height, kept = tick_height(texts, area.box), set(texts)
    main = main[0], main[1], [text for text in main[2] if text in kept]
    plot, sides, free = _with_sides(frame, area, main, ("right", "top"), height, options, scales)
    sides, free = with_scale_bars(sides, area.rulings, free, options.decimal)
    further, free = _further_axes(area, plot, height, sides, free, options)
    left, right, bottom = sides["left"], sides.get("right", Side()), sides.get("top", sides["bottom"])
    if not left.labels and right.labels:
        left, right = right, Side()
    near = [text for text in free if text.box.distance(plot) < PAGE_TEXT * height]
    title = min(wrap([t for t in near if t.role == Role.TITLE], 0.9), key=lambda b: b[0].centre[1], default=[])
    labelled = {line.box for side in sides.values() for label in side.labels for line in label.lines}
    names = [name for name in names if name.box not in labelled]
    others = coloured_names(plot, [text for text in near if text.role in (Role.NOTE, Role.AXIS_TITLE)])
    names += [other for other in others if all(other.box.distance(name.box) for name in names)]
    doubtful = [label.lines[0] for side in sides.values() if is_doubtful(side, plot) for label in side.labels]
    parts = [text.box for text in texts if text not in free or text in title or (text in near and text.role in LABELS)]
    return Panel(
        box=plot,
        background=area.background,
        text_height=height,
        bottom=bottom,
        left=left,
        right=right,
        further=tuple(further),
        legend=tuple(legend),
        names=tuple(names),
        heads=tuple(column_heads(plot, texts, height) if left.labels and not (left.calibration or legend) else ()),
        loose=(*(text for text in near if text not in title), *doubtful),
        title=join(title) or None,
        notes=tuple(text for text in near if text.role in (Role.NOTE, Role.TITLE) and text not in title),
        region=Box.around([plot, *parts, *(key.extent for key in (*legend, *names))]).grown(height / 2).within(frame),
    )


def _further_axes(
    area: Plot, plot: Box, height: float, sides: dict[Edge, Side], free: list[Text], options: Options
) -> tuple[list[Side], list[Text]]:
    """Value axes that stand outside the one on the right or the left, and the texts that they leave."""
    further: list[Side] = []
    edges: tuple[Edge, ...] = ("right", "left")
    for edge in edges:
        side = sides.get(edge, Side())
        while side.calibration and side.labels:
            labels = Box.around(line.box for label in side.labels for line in label.lines)
            margin = Margin(plot._replace(**{edge: getattr(labels, edge)}), edge, height)
            beyond = [text for text in free if margin.depth(text.box)[0] > 0]
            if sum(text.role == Role.Y_TICK for text in beyond) < FEWEST_FURTHER:
                break
            side, used = read_side(area.rulings, margin, beyond, options.decimal, None)
            ticks = [pixel for pixel, _ in side.calibration.ticks] if side.calibration and side.title else []
            if len(ticks) < FEWEST_FURTHER or np.ptp(ticks) < 0.5 * plot.height or is_doubtful(side, plot):
                break
            further.append(side)
            free = [text for text in free if text not in used]
    return further, free


def _stands_alone(side: Side, margin: Margin, sides: dict[Edge, Side]) -> bool:
    """Labels on the right or on top are an axis only on good evidence: printed values line up there too."""
    role = Role.Y_TICK if margin.along else Role.X_TICK
    sure = np.mean([label.lines[0].roles[role] for label in side.labels] or [0.0])
    steps = np.diff([level for _, level in side.calibration.ticks] if side.calibration else [])
    even = len(steps) > 1 and np.ptp(steps) < 0.01 * abs(steps[0])
    if margin.edge == "top":
        return len(side.labels) > 1 and bool(sure > 0.5 or (even and len(steps) > 2))
    if side.calibration is None:
        return not sides["left"].labels and bool(sure > 0.7)
    if np.ptp(side.calibration.pixels) < 0.3 * margin.plot.height:  # a legend of numbers
        return False
    if min(margin.depth(label.lines[0].box)[0] for label in side.labels) > SECOND_AXIS * margin.text_height:
        return not sides["left"].calibration and bool(sure > 0.5)
    return bool(sure > 0.5 or even)


def _fitted_to(side: Side, margin: Margin, frame: Box) -> Box:
    """A plot area reaches at least to its outermost ticks, and stops short of the labels on its left."""
    if side.calibration is None:
        return margin.plot
    sides, along = list(margin.plot), margin.along
    ticks = [pixel for pixel, _ in side.calibration.ticks]
    sides[along] = max(min(sides[along], *ticks), 0)
    sides[along + 2] = min(max(sides[along + 2], *ticks), frame[along + 2])
    labels = Box.around(line.box for label in side.labels for line in label.lines)
    if margin.edge == "left" and margin.plot.left + 2 * margin.text_height < labels.left < margin.plot.centre[0]:
        sides[0] = labels.right
    return Box(*sides)


def _with_shared_axes(panel: Panel, panels: list[Panel]) -> Panel:
    """A panel with no labels on a side takes those of the nearest panel that lines up with it."""

    def lines_up(other: Panel, axis: int) -> bool:
        return bool(np.abs(np.subtract(other.box.span(axis), panel.box.span(axis))).max() < 1.5 * panel.text_height)

    others = sorted(panels, key=lambda other: other.box.distance(panel.box))
    left = next((p.left for p in others if len(p.left.labels) > 1 and lines_up(p, 1)), panel.left)
    bottom = next(
        (
            p.bottom
            for p in others
            if len(p.bottom.labels) > 1
            and lines_up(p, 0)
            and (p.box.top > panel.box.top or p.box.gap(panel.box, 1) < 4 * panel.text_height)
        ),
        panel.bottom,
    )
    left = panel.left if panel.left.calibration or len(panel.left.labels) > 1 else left
    bottom = panel.bottom if panel.bottom.calibration or len(panel.bottom.labels) > 1 else bottom
    return replace(panel, left=left, bottom=bottom, borrows_axis=left is not panel.left or bottom is not panel.bottom)
