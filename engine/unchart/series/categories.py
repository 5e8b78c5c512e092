"""The category of each mark."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats, Ints
from unchart.coordinates.panel import Label, Panel, Side
from unchart.drawing.colour import Colour, ink_distance
from unchart.drawing.text import Text, join
from unchart.notation.numbers import parse_number
from unchart.series.marks import Trace

SHADE = 70.0  # ink distance between two shades of one hue


@dataclass(frozen=True)
class Slots:
    """The places along a category axis."""

    pixels: Floats
    names: list[str | None]
    unused: float  # the share of printed labels that name no place

    def index(self, along: float) -> int:
        return int(np.abs(self.pixels - along).argmin())

    def positions(self, along: Floats, labels: Floats) -> list[float]:
        """The place of each mark, counting categories from 0. A label with no mark is a category too.

        A curve whose corners are not evenly spaced lies between the labels, at fractions.
        """
        steps = np.diff(self.pixels)
        if len(labels) > 1 and len(self.pixels) > 2 * len(labels) and np.ptp(steps) > 0.5 * np.median(steps):
            pitch = max(float(np.median(np.diff(labels))), 1)
            return [round(float(pixel - labels[0]) / pitch, 3) for pixel in along]
        reach = 0.6 * float(steps.min()) if len(steps) else np.inf
        empty = labels[np.abs(labels[:, None] - self.pixels).min(axis=1, initial=np.inf) > reach]
        return [float(index + (empty < self.pixels[index]).sum()) for index in map(self.index, along.tolist())]


def find_slots(traces: Sequence[Trace], side: Side) -> Slots:
    wide = [trace for trace in traces if trace.kind in ("bar", "box", "violin")]
    pixels = _groups(wide, side) if wide else _places(traces, side)
    return _named(pixels, side, wrapped=bool(wide))


def labels_among(traces: Sequence[Trace], panel: Panel, horizontal: bool) -> Side:
    """Categories that are printed on or beside the bars themselves: a text in each lane, all in line."""
    marks = [mark for trace in traces if trace.kind == "bar" for mark in trace.marks]
    if len(marks) < 2:
        return Side()
    lanes = _cluster(np.array([mark.along for mark in marks]), 0.45 * marks[0].width)[0]
    reach = 0.75 * float(np.diff(lanes).min()) if len(lanes) > 1 else 0.0
    axis, room = int(horizontal), panel.box.grown(2 * panel.text_height)
    near = [t for t in panel.loose if room.holds(t.centre) and np.abs(lanes - t.centre[axis]).min() < reach]
    best: list[Text] = []
    for places in np.array([(t.box[1 - axis], t.box[3 - axis], t.centre[1 - axis]) for t in near]).T:
        for place in places[:200]:
            row = [near[index] for index in np.flatnonzero(np.abs(places - place) < 0.2 * panel.text_height)]
            if len(best) < len(row) <= len(lanes) and not _are_values(row):
                best = row
    if len(best) < max(2, 0.8 * len(lanes) / len(traces)):
        return Side()
    return Side(
        tuple(Label(text.string, text.centre[axis], (text,)) for text in sorted(best, key=lambda t: t.centre[axis]))
    )


def _are_values(row: list[Text]) -> bool:
    """Numbers are categories only if they count, as years do."""
    numbers = [
        number.value for text in sorted(row, key=lambda text: sum(text.centre)) if (number := parse_number(text.string))
    ]
    return len(numbers) > len(row) / 2 and not (
        len(numbers) > 2 and np.ptp(np.diff(numbers)) == 0 and numbers[0] != numbers[1]
    )


def _cluster(pixels: Floats, apart: float) -> tuple[Floats, Ints]:
    """The means of runs of near positions, and the run of each position."""
    order = pixels.argsort()
    runs = np.empty(len(pixels), int)
    runs[order] = np.r_[0, (np.diff(pixels[order]) > apart).cumsum()]
    return np.bincount(runs, pixels) / np.bincount(runs), runs


def _places(traces: Sequence[Trace], side: Side) -> Floats:
    along = np.concatenate([trace.path[:, 0] for trace in traces])
    steps = np.concatenate([np.diff(trace.path[:, 0]) for trace in traces])
    places = _cluster(along, min(4.0, 0.3 * float(np.median(steps))) if len(steps) else 4.0)[0]
    labels = np.array([label.pixel for label in side.labels])
    return labels if 1 < len(labels) < len(places) and _huddle(traces, places, labels) else places


def _huddle(traces: Sequence[Trace], places: Floats, labels: Floats) -> bool:
    """Whether marks stand around their labels: series side by side, or a strip of jittered points."""
    pitch = float(np.diff(labels).min())
    if np.abs(places[:, None] - labels).min(axis=1).max() > 0.45 * pitch:
        return False
    nearest = [np.abs(trace.path[:, :1] - labels).argmin(axis=1) for trace in traces]
    jittered = all(trace.kind == "scatter" for trace in traces) and np.ptp(np.diff(places)) > 0.2 * pitch
    return bool(jittered or all(len(set(own)) == len(own) for own in nearest))


def _groups(traces: Sequence[Trace], side: Side) -> Floats:
    """The middle of each stack, or of each group of bars side by side."""
    along = np.concatenate([trace.path[:, 0] for trace in traces])
    series = np.concatenate([np.full(len(trace.marks), index) for index, trace in enumerate(traces)])
    width = float(np.median([mark.width for trace in traces for mark in trace.marks]))
    columns, column = _cluster(along, 0.45 * width)
    if len(traces) == 1 or len(columns) < len(along) or len(columns) < 2:
        return columns
    gaps = np.diff(columns)
    if np.ptp(gaps) < 0.1 * gaps.min() + 1 and gaps.min() > 1.1 * width and not any(trace.key for trace in traces):
        return columns
    turn = series[column.argsort()]
    if np.ptp(gaps) < 0.1 * gaps.min() + 1 and len(columns) > 3 * len(traces) and (turn[1:] == turn[:-1]).mean() > 0.3:
        return columns  # even steps, and the series do not take turns
    labels = np.array([label.pixel for label in side.labels])
    if len(labels):
        nearest = np.abs(along[:, None] - labels).argmin(axis=1)
        full = len(along) / len(traces)  # groups, if none lacks a bar
        in_pieces = full < len(labels) < len(columns) and np.ptp(np.diff(labels)) > 0.3 * np.diff(labels).max()
        if len(set(zip(nearest, series, strict=True))) == len(along) and len(labels) <= len(columns) and not in_pieces:
            return labels
    wide = gaps > 1.15 * gaps.min() + 1
    group = np.zeros(len(columns), int)
    seen: set[int] = set()
    for index, own in enumerate(turn):
        if index and (
            own in seen
            or (wide[index - 1] and gaps[index - 1] < 1.9 * gaps.min())
            or gaps[index - 1] > len(traces) * gaps.min()
        ):
            group[index:] += 1
            seen = set()
        seen.add(own)
    return columns if not wide.any() and not group.any() else np.bincount(group, columns) / np.bincount(group)


def _named(pixels: Floats, side: Side, wrapped: bool) -> Slots:
    labels = side.labels
    if not labels:
        return Slots(pixels, [None] * len(pixels), 0.0)
    at = np.array([label.pixel for label in labels])
    pitch = float(np.median(np.diff(pixels))) if len(pixels) > 1 else _pitch(at, labels)
    if len(at) == len(pixels) and np.abs(at - pixels - np.median(at - pixels)).max() < 0.4 * pitch:
        return Slots(pixels, [label.string for label in labels], 0.0)
    lines: dict[int, list[Text]] = {}
    unused = 0
    if wrapped:  # marks say better than spacing does which lines make one label
        for label in labels:
            first = label.lines[0]
            axis = int(abs(first.centre[1] - label.pixel) < abs(first.centre[0] - label.pixel))
            middle = np.mean([line.centre[axis] for line in label.lines])
            for line in (
                label.lines if axis else [part for whole in label.lines for part in _parted(whole, pixels, pitch)]
            ):
                apart = np.abs(pixels - (label.pixel + line.centre[axis] - middle))
                unused += bool(apart.min() > 0.55 * pitch)
                own = lines.get(place := int(apart.argmin()), [])
                twice = any(line.string == other.string and line.box.distance(other.box) == 0 for other in own)
                if apart.min() <= 0.55 * pitch and not twice:
                    lines[place] = [*own, line]
    else:
        apart = np.abs(at[:, None] - pixels)
        reach = max(0.5 * pitch, 0.1 * float(np.median(np.diff(at))) if len(at) > 1 else 0)
        lines = {
            int(j): list(labels[i].lines)
            for i, j in zip(*linear_sum_assignment(apart**0.5), strict=True)
            if apart[i, j] < reach
        }
        unused = len(labels) - len(lines)
    names = [join(lines[index]) if index in lines else None for index in range(len(pixels))]
    return Slots(pixels, _with_settled(names, pixels, side), min(unused / len(labels), 1.0))


def _pitch(at: Floats, labels: Sequence[Label]) -> float:
    """Of the labels around a lone mark. Lines one under another are one label."""
    apart = float(np.diff(at).min()) if len(at) > 1 else 0.0
    return apart if apart > 3 * labels[0].lines[0].height else np.inf


def _parted(line: Text, pixels: Floats, pitch: float) -> list[Text]:
    """Labels that nearly touch may be read as one line. It is cut between the places that it spans."""
    if abs(line.angle) > 12 or line.length < 1.2 * pitch:
        return [line]
    spanned = pixels[np.abs(pixels - line.centre[0]) < line.length / 2].tolist()
    strings, letters = line.string.split(), line.string.replace(" ", "")
    each, over = divmod(len(letters), max(len(spanned), 1))
    if len(strings) != len(spanned) > 1 and not over and (each == 1 or letters.isdigit()):
        strings = textwrap.wrap(letters, each)
    if len(strings) == len(spanned) > 1 and np.ptp(spanned) > line.length - 1.1 * pitch:
        return [
            replace(line, string=s, centre=(x, line.centre[1]), length=0.9 * pitch)
            for s, x in zip(strings, spanned, strict=True)
        ]
    if line.length < 1.5 * pitch or pitch < 3 * line.height:
        return [line]
    places = [int(np.abs(pixels - word.centre[0]).argmin()) for word in line.split([1] * len(line.string.split()))]
    return line.split([len(list(run)) for _, run in groupby(places)])


def _with_settled(names: list[str | None], pixels: Floats, side: Side) -> list[str | None]:
    """An unprinted whole number is known if the printed ones around it leave it no choice."""
    calibration = side.calibration
    if not calibration or calibration.scale != "linear" or calibration.misfit or calibration.broken or calibration.unit:
        return names
    values = calibration.value(pixels)
    if np.abs(values - np.rint(values)).max() > 0.3 or len(set(np.rint(values))) < len(values):
        return names
    return [name or str(round(value)) for name, value in zip(names, values.tolist(), strict=True)]


def without_highlights(traces: list[Trace], slots: Slots, paper: Colour) -> list[Trace]:
    """An unnamed shade that fills the places where a series of its hue has no bar is that series, highlighted."""
    kept: list[Trace] = []
    for trace in sorted(traces, key=lambda trace: -len(trace.marks)):
        places = {slots.index(mark.along) for mark in trace.marks}
        free = [
            other
            for other in kept
            if other.kind == "bar" and places.isdisjoint(slots.index(m.along) for m in other.marks)
        ]
        host = min(free, key=lambda other: ink_distance(other.colour, trace.colour, paper), default=None)
        if host and trace.kind == "bar" and not trace.key and ink_distance(host.colour, trace.colour, paper) < SHADE:
            host.marks = sorted(host.marks + trace.marks, key=lambda mark: mark.along)
        else:
            kept.append(trace)
    return [trace for trace in traces if trace in kept]


def one_series(traces: list[Trace], slots: Slots) -> list[Trace]:
    """Bars that have a colour each, or one highlighted, are one series."""
    marks = [mark for trace in traces for mark in trace.marks]
    apart = len({slots.index(mark.along) for mark in marks}) == len(marks)
    keyed = [trace for trace in traces if trace.key]
    named_twice = all(
        len(t.marks) == 1 and t.key and slots.names[slots.index(t.marks[0].along)] in (None, t.key.name) for t in keyed
    )
    if len(traces) < 2 or not apart or {trace.kind for trace in traces} not in ({"bar"}, {"box"}) or not named_twice:
        return traces
    for trace in keyed:
        slots.names[slots.index(trace.marks[0].along)] = trace.name
    main = max(traces, key=lambda trace: len(trace.marks))
    marks = [replace(mark, colour=trace.colour) for trace in traces for mark in trace.marks]
    return [Trace(main.kind, main.colour, sorted(marks, key=lambda mark: mark.along), fill=main.fill)]
