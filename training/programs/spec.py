"""What a program is asked to draw. Every part has a colour of its own, by which it is found again in the PDF."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import product
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from training.generator import words
from training.generator.canvas import BLACK, WHITE, Colour
from training.generator.dice import Dice
from training.generator.fonts import SCRIPTS, family_name, printed
from training.generator.panel import PLANS
from training.generator.scales import Plot
from training.generator.style import Style, colours, mix, style
from unchart.drawing.box import Box

KINDS = {"line": 38, "bar": 24, "scatter": 13, "area": 7, "combo": 6, "histogram": 4, "pie": 5}
NUDGES = sorted(product(range(4), repeat=3), key=sum)  # levels by which a colour may move to be unlike all others
SHAPING = {"horizontal", "stacked", "full", "diverging", "reversed", "loop", "outline", "sparse_markers"}
TAGS = {"horizontal", "stacked", "steps", "smooth", "band", "error_bars", "value_labels"}


@dataclass
class Trace:
    name: str
    kind: str  # line, scatter, bar, area or pie; each slice of a pie is a trace
    x: list[float]  # places, on a category axis; seconds, on a time axis
    y: list[float]
    colour: str
    width: float = 1.0
    dash: int = 0  # 0 is solid; the others, like markers, are counted through the program's own list
    marker: int = 0  # 0 is none
    size: float = 6.0
    hollow: bool = False
    right: bool = False  # it is on the second value axis
    reach: list[float] = field(default_factory=list)  # of error bars or a band, as shares of the values


@dataclass
class Spec:
    """Lengths are in points."""

    seed: int
    kind: str
    width: int
    height: int
    em: float
    font: str
    x_scale: str  # category, linear, log or time
    y_scale: str
    labels: list[str]  # of categories
    titles: list[str]  # of the chart, and of x, y and the second y; empty for none
    legend: str  # inside, right, top, bottom, or empty for none
    tags: list[str]
    alpha: float
    series: list[Trace]
    colours: dict[str, str]  # by part
    rolls: list[float]  # from 0 to 1, for the choices that are a program's own

    def has(self, tag: str) -> bool:
        return tag in self.tags

    def worded(self, convert: Callable[[str], str]) -> "Spec":
        """With its text in a program's own markup."""
        series = [replace(one, name=convert(one.name)) for one in self.series]
        labels, titles = ([convert(text) for text in texts] for texts in (self.labels, self.titles))
        return replace(self, labels=labels, titles=titles, series=series)


def typeset(markup: str, raised: str, lowered: str, variable: str, escape: Callable[[str], str] = str) -> str:
    """Our markup in another, given by a template for each of its parts."""
    forms = {"^": raised, "_": lowered, "\\": variable}
    text = SCRIPTS.sub(lambda m: escape(m[3]) if m[3] else forms[m[1]].replace("@", m[2].replace("−", "-")), markup)
    return re.sub(r"\s+", " ", text)


def _distinct(wanted: dict[str, Colour]) -> dict[str, str]:
    """Only the paper may be a pure grey, since programs draw their own extras in those."""
    found = {"paper": to_hex(wanted["paper"])}
    for part, colour in wanted.items():
        levels = np.rint(np.multiply(colour, 255))
        near = (levels + np.where(levels > 127, -1, 1) * nudge for nudge in NUDGES)
        free = (code for one in near if np.ptp(one) and (code := to_hex(one / 255)) not in found.values())
        found.setdefault(part, next(free))
    return found


def _parts(dice: Dice, look: Style) -> dict[str, Colour]:
    text = look.pen.colour
    parts = {"paper": look.paper, "panel": look.panel, "axis": look.axis.colour, "grid": look.grid.colour}
    parts |= {"title": look.ink, "axis_title": dice.pick(look.ink, text), "x_tick": text, "y_tick": text}
    parts |= {"legend": text, "value": text, "note": text, "whisker": look.ink, "edge": dice.pick(look.ink, look.panel)}
    return parts | {"frame": mix(look.paper, look.ink, dice.pick(0.2, 1))}


def _traces(dice: Dice, plot: Plot, timed: bool) -> list[Trace]:
    start, length = datetime(dice.randint(1995, 2029), 1, 1, tzinfo=UTC).timestamp(), dice.spread(3e3, 6e8)
    start += dice.uniform(0, 3e7)
    shapes = list(dict.fromkeys(one.look.marker for one in plot.series))
    dashes = list(dict.fromkeys([(), *(one.look.stroke.dash for one in plot.series if one.look.stroke)]))
    traces = []
    for one in plot.series:
        look, x = one.look, start + (one.x - plot.x.low) / plot.x.span * length if timed else one.x
        x, y = (10**values if axis.scale == "log" else values for values, axis in ((x, plot.x), (one.y, one.axis)))
        reach = dice.spread(0.03, 0.2) * dice.arrays.uniform(dice.pick(0.3, 0.9), 1, len(y))
        traces.append(
            Trace(
                one.name or words.names(dice, 1)[0],
                "bar" if one.kind == "histogram" else one.kind,
                *([float(f"{value:.{digits}g}") for value in row] for row, digits in ((x, 10), (y, 4))),
                colour="",
                width=round(look.stroke.width if look.stroke else 1, 2),
                dash=dashes.index(look.stroke.dash) if look.stroke else 0,
                marker=shapes.index(look.marker) + 1 if look.marker else int(one.kind == "scatter"),
                size=round(2 * look.radius, 1),
                hollow=look.hollow,
                right=one.axis is plot.y2,
                reach=reach.round(3).tolist(),
            )
        )
    return traces


def make_spec(seed: int, school: str, kinds: tuple[str, ...], extras: tuple[str, ...], plain: bool = False) -> Spec:
    """`extras` are those of `TAGS`, and of "y2", "time", "facets" and "dark", that the program can draw.

    A `plain` spec is for measuring: its series can be told apart, and its axes show all of its truth.
    """
    dice = Dice(seed)
    kind, em = dice.weighted({kind: KINDS[kind] for kind in kinds}), dice.spread(9, 16)
    width = round(em * dice.spread(28, 62))
    height = round(max(width / dice.spread(1.1, dice.pick(1.9, 1.9, 3.2)), 17 * em))
    while (
        look := style(dice, em, plain, "program" if plain and school == "journal" else school)
    ).paper != WHITE and "dark" not in extras:
        pass
    plot = None
    while kind != "pie" and not (plot and _suits(plot, extras)):
        plot = PLANS[kind](dice, look, Box(0, 0, width, height))
    tags = {tag.replace("full", "stacked") for tag in plot.tags} & set(extras) if plot else set()
    if plot and sum(len(one.x) for one in plot.series) * 3.5 * em > width * (1 + 2 * ("stacked" in tags)):
        tags.discard("value_labels")
    chances = {"facets": 0.15 * (plot is not None and 1 < len(plot.series) < 7 and not plot.y2 and kind != "combo")}
    tags |= {tag for tag, chance in chances.items() if tag in extras and dice.chance(chance)}
    chances = {"turned": 0.2, "outlined": 0.3, "boxed": 0.5, "mirrored": 0.4, "holed": 0.6}
    tags |= {tag for tag, chance in chances.items() if dice.chance(chance)}
    tags |= {f"grid_{way}" for way in look.grids}
    timed = plot is not None and plot.x.scale == "linear" and kind in ("line", "area") and "time" in extras
    timed = timed and not plain and dice.chance(0.6 if school == "web" else 0.15)
    if plot:
        series, inks = _traces(dice, plot, timed), [one.look.colour for one in plot.series]
        inks = [mix(ink, BLACK, 0.15) if ink == look.panel else ink for ink in inks]
    else:
        names = words.names(dice, dice.count(2, 8))
        series = [Trace(name, "pie", [0], [round(dice.uniform(8, 60), 1)], "") for name in names]
        inks = colours(dice, look, len(names))
    parts = _parts(dice, look) | {f"{part}{i}": ink for i, ink in enumerate(inks) for part in ("series", "band")}
    codes = _distinct(parts)
    labels = plot.x.labels if plot and plot.x.scale == "category" else []
    if "horizontal" not in tags and sum(map(len, labels)) * 0.62 * em > 0.8 * width:
        tags.add("turned")
    titled = 0.35 if school == "web" else 0.9
    titles = [words.phrase(dice, 2, 5) * dice.chance(0.45)]
    titles += [" ".join(words.axis_title(dice).split()[-3:]) * dice.chance(titled) for _ in range(3)]
    places = {"inside": 0 if school == "web" or not plot else 6, "right": 3, "top": 2, "bottom": 2}
    named = (len(series) > 1 and dice.chance(0.95)) or dice.chance(0.25) or not plot
    return Spec(
        seed, kind, width, height, round(em, 1), family_name(look.family),
        "time" if timed else plot.x.scale if plot else "category", plot.y.scale if plot else "linear",
        labels, titles, dice.weighted(places) * named, sorted(tags), plot.series[0].look.alpha if plot else 1.0,
        [replace(one, colour=codes[f"series{i}"]) for i, one in enumerate(series)], codes,
        [dice.random() for _ in range(8)],
    )  # fmt: skip


def _suits(plot: Plot, extras: tuple[str, ...]) -> bool:
    shaping = SHAPING & set(plot.tags)
    if plot.horizontal and plot.kind != "bar":
        return False
    small = len(plot.series) <= 12 and sum(len(one.x) for one in plot.series) < 1500 and len(plot.x.labels) < 20
    small = small and all(len(one.name or "") < 32 for one in plot.series)
    return small and (not plot.y2 or "y2" in extras) and shaping - {"full"} <= set(extras)


def truth(spec: Spec, group: str) -> dict[str, Any]:
    """In the benchmark's format."""

    def scale(name: str, values: list[float], grounded: bool = False) -> dict[str, Any]:
        span = np.ptp(np.log10(values) if name == "log" else values + [0.0] * grounded)
        return {"scale": name} | (
            {} if name == "category" else {"span": float(span) / (86400 if name == "time" else 1)}
        )

    def place(x: float) -> Any:
        if spec.x_scale == "time":
            return datetime.fromtimestamp(x, UTC).strftime("%Y-%m-%dT%H:%M:%S")
        return printed(spec.labels[round(x)]) if spec.x_scale == "category" else x

    if spec.kind == "pie":
        total = sum(one.y[0] for one in spec.series)
        points = [[printed(one.name), 100 * one.y[0] / total] for one in spec.series]
        series = [{"name": None, "kind": "pie", "y": {"scale": "linear", "span": 100.0}, "points": points}]
    else:
        series = []
        for one in spec.series:
            fellows = [other.y for other in spec.series if other.right == one.right]
            stacked = spec.has("stacked") and not one.right
            values = np.sum(fellows, axis=0).tolist() if stacked else [y for row in fellows for y in row]
            series.append({
                "name": printed(one.name) if spec.legend else None,
                "kind": "histogram" if spec.kind == "histogram" else one.kind,
                "y": scale("linear" if one.right else spec.y_scale, values, spec.series[0].kind in ("bar", "area")),
                "points": [[place(x), y] for x, y in zip(one.x, one.y, strict=True)],
            })  # fmt: skip
    x = scale(spec.x_scale, [x for one in spec.series for x in one.x])
    return {"kind": spec.kind, "tags": spec.tags, "x": x, "series": series, "complete": True, "group": group}
