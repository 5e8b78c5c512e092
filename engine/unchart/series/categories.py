"""The category of each mark."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats, Ints
from unchart.coordinates.panel import Label, Side
from unchart.drawing.text import Text, join
from unchart.series.marks import Trace
from unchart.series.unprinted import with_unprinted

CENTRED = 0.35  # text heights within which a label stands level with its bars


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


def cluster(pixels: Floats, apart: float) -> tuple[Floats, Ints]:
    """The means of runs of near positions, and the run of each position."""
    order = pixels.argsort()
    runs = np.empty(len(pixels), int)
    runs[order] = np.r_[0, (np.diff(pixels[order]) > apart).cumsum()]
    return np.bincount(runs, pixels) / np.bincount(runs), runs


def _places(traces: Sequence[Trace], side: Side) -> Floats:
    along = np.concatenate([trace.path[:, 0] for trace in traces])
    steps = np.concatenate([np.diff(trace.path[:, 0]) for trace in traces])
    places = cluster(along, min(4.0, 0.3 * float(np.median(steps))) if len(steps) else 4.0)[0]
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
    columns, column = cluster(along, 0.45 * width)
    if len(traces) == 1 or len(columns) < len(along) or len(columns) < 2:
        return columns
    if not side.labels and len(along) == len(traces):  # a bar for each entry of the legend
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
    merged = wrapped and any(
        len(_parted(line, pixels, pitch)) > 1 for label in labels if _axis_of(label) == 0 for line in label.lines[1:]
    )
    if len(at) == len(pixels) and np.abs(at - pixels - np.median(at - pixels)).max() < 0.4 * pitch and not merged:
        return Slots(pixels, [label.string for label in labels], 0.0)
    lines: dict[int, list[Text]] = {}
    unused = 0
    if wrapped:  # marks say better than spacing does which lines make one label
        for label in _without_headings(labels, pixels):
            axis = _axis_of(label)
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
    return Slots(pixels, with_unprinted(names, pixels, side.calibration), min(unused / len(labels), 1.0))


def _axis_of(label: Label) -> int:
    """1 for a label beside the plot, 0 for one below it."""
    column, row = label.lines[0].centre
    return int(abs(row - label.pixel) < abs(column - label.pixel))


def _without_headings(labels: Sequence[Label], pixels: Floats) -> list[Label]:
    """Where a label stands level with its bars, another that is a blank line or more above it is a heading."""

    def is_heading(label: Label, below: Label) -> bool:
        height, (own, other) = label.lines[0].height, np.abs(np.subtract.outer([label.pixel, below.pixel], pixels))
        level = other.min() < CENTRED * height and own.argmin() == other.argmin()
        return bool(_axis_of(label) and level and label.lines[-1].box.gap(below.lines[0].box, 1) > height)

    return [*(label for label, below in pairwise(labels) if not is_heading(label, below)), labels[-1]]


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
