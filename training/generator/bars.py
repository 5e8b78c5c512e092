"""Bar charts, bars with a line, and histograms."""

from dataclasses import dataclass, replace

import numpy as np

from training.generator import marks, scales, words
from training.generator.canvas import BLACK, WHITE, Canvas, Pen, Stroke, corners
from training.generator.curves import draw_trace
from training.generator.dice import Dice
from training.generator.fonts import measure, wrap
from training.generator.scales import Plot, Series
from training.generator.shapes import shape
from training.generator.style import Look, Style, colours, fills, lightness, mix, speck, traces
from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

LETTERS = (
    "a",
    "b",
    "c",
    "ab",
    "bc",
    "d",
    "A",
    "B",
    "*",
    "**",
    "***",
    "ns",
    "a",
    "b",
    "abc",
    "AB",
    "Aa",
    "e",
    "a,b",
    "#",
)


@dataclass
class Bars:
    """Draws the bars of a plot."""

    dice: Dice
    style: Style
    bases: Floats  # (series, categories)
    signs: list[int]  # -1 for the series that diverge to the left
    side_by_side: bool
    printed: str  # where values stand: "", "inside", "end" or "outside"
    own_looks: list[Look]  # one a category, where a single series is many-coloured

    def __call__(self, canvas: Canvas, plot: Plot) -> None:
        dice, series = self.dice, [s for s in plot.series if s.kind == "bar"]
        filled = dice.uniform(0.55, 0.92) if dice.chance(0.85) else dice.pick(0.25, 0.4, 0.97)
        width = filled / (len(series) if self.side_by_side else 1)
        half = width / 2 * (dice.pick(1, 1, 0.9, 0.8) if self.side_by_side else 1)
        drawn = []
        finish = "" if self.style.plain or self.style.mono else dice.weighted({"": 7, "sheen": 1.6, "round": 1})
        sheen = dice.pick(WHITE, WHITE, BLACK), (0.0, dice.uniform(0.2, 0.8))[:: dice.pick(1, -1)], dice.chance(0.3)
        shadow = dice.uniform(1.5, 4) * (bool(finish) and dice.chance(0.4))
        for index, one in enumerate(series):
            shift = (index - (len(series) - 1) / 2) * width * self.side_by_side
            for place, (value, base) in enumerate(zip(one.y, self.bases[index], strict=True)):
                x, end = place + shift, base + value * self.signs[index]
                box = plot.box(x - half, x + half, max(base, plot.y.low), end)
                look = self.own_looks[place] if self.own_looks else one.look
                if min(box.width, box.height) > 0.4:
                    for reach in (shadow, shadow / 2) * bool(shadow):
                        canvas.rectangle(box.grown(reach / 2).moved(reach / 3, reach / 3), BLACK, alpha=0.12)
                    marks.block(canvas, box, look, Ink.BAR, self.style.em / 3 * (finish == "round"))
                    if finish == "sheen":
                        canvas.fade(corners(box), *sheen)
                drawn.append((box, look, x, end, value))
        if plot.y.hidden:
            plot.area = Box.around(box for box, *_ in drawn)
        if "error_bars" in plot.tags:
            self._errors(canvas, plot, [(x, end) for _, _, x, end, _ in drawn], half)
            if not self.style.plain and dice.chance(0.25):
                self._observations(canvas, plot, [(x, end) for _, _, x, end, _ in drawn], half)
        for line in plot.series[len(series) :]:
            draw_trace(canvas, plot, line, dice, self.style)
        if self.printed:
            self._values(canvas, plot, drawn)
            if plot.y.low == 0 and not plot.y.hidden and dice.chance(0.3):  # an axis that strikes through values
                canvas.line(plot.points([plot.x.low, plot.x.high], 0), self.style.axis, Ink.AXIS)
        if "totals" in plot.tags:
            self._totals(canvas, plot)
        if plot.naming == "heads":
            self._heads(canvas, plot, [box for box, *_ in drawn[:: len(plot.x.ticks)]])

    def _errors(self, canvas: Canvas, plot: Plot, ends: list[tuple[float, float]], half: float) -> None:
        dice, style = self.dice, self.style
        stroke = Stroke(style.ink, style.axis.width * dice.uniform(0.7, 1.1))
        cap = abs(float(plot.x.pixel(half) - plot.x.pixel(0))) * dice.uniform(0.2, 0.6)
        cap = min(cap, style.em * dice.uniform(0.3, 1.5)) * dice.chance(0.88)
        both, lettered, pen = dice.chance(0.5), dice.chance(0.5), style.type(dice.uniform(0.8, 1.1))
        for x, end in ends:
            reach = np.copysign(min(plot.y.span * dice.spread(0.008, 0.2), abs(end) * 2), end)
            for tip in (end + reach, end - reach)[: 1 + both]:
                tip = min(max(tip, plot.y.low), plot.y.high)
                marks.whisker(canvas, plot.point(x, end), plot.point(x, tip), cap, stroke)
            if lettered and not plot.horizontal and dice.chance(0.85):
                column, row = plot.point(x, max(end + reach, 0))
                canvas.write(dice.choice(LETTERS), (column, row - style.em * 0.45), pen, Role.NOTE, (0.5, 1))

    def _observations(self, canvas: Canvas, plot: Plot, ends: list[tuple[float, float]], half: float) -> None:
        look, count = speck(self.dice, self.style), self.dice.randint(3, 12)
        for x, end in ends:
            values = self.dice.arrays.normal(end, abs(end) * 0.12, count).clip(plot.y.low, plot.y.high)
            marks.markers(canvas, plot.points(x + self.dice.arrays.uniform(-half, half, count) / 2, values), look)

    def _totals(self, canvas: Canvas, plot: Plot) -> None:
        """The sum of each stack, beyond its end or in a column of its own."""
        pen, totals = self.style.type(1, self.dice.pick(0, 1)), self.bases[-1] + plot.series[-1].y
        column = plot.horizontal and plot.y.hidden and self.dice.chance(0.6)
        for place, total in enumerate(totals):
            x, y = plot.point(place, totals.max() * 1.06 if column else total)
            at, align = ((x + 5, y), (0.0, 0.5)) if plot.horizontal else ((x, y - 5), (0.5, 1.0))
            canvas.write(plot.y.numerals.write(total, max(plot.y.digits - 1, 0)), at, pen, Role.VALUE, align)

    def _values(self, canvas: Canvas, plot: Plot, drawn: list[tuple[Box, Look, float, float, float]]) -> None:
        dice, style = self.dice, self.style
        pen = style.type(dice.uniform(0.85, 1.15), dice.pick(0, 1), mix(style.ink, style.paper, dice.uniform(0, 0.3)))
        digits, gap = max(plot.y.digits - dice.pick(-1, 0, 1, 1), 0), style.em * dice.uniform(0.25, 0.8)
        haloed, form = dice.chance(0.35), replace(plot.y.numerals, scientific="")
        shadow = dice.chance(0.5)
        upright = not plot.horizontal and dice.chance(0.04)
        for box, look, x, end, value in drawn:
            text, (column, row), out = form.write(value, digits), plot.point(x, end), 1 if end >= 0 else -1
            room, need = (box.width, measure(text, pen.face)) if plot.horizontal else (box.height, pen.face.size)
            dark = lightness(mix(style.panel, look.colour, look.alpha)) < 0.58
            inner = Pen(pen.face, WHITE, BLACK, shadow) if haloed else Pen(pen.face, WHITE if dark else BLACK)
            if self.printed == "inside":
                if room > need * 0.9 or haloed:
                    canvas.write(text, box.centre, inner, Role.VALUE)
                continue
            within = self.printed == "end" and room > need + 2 * gap
            out, own = (-out, inner) if within else (out, pen)
            if plot.horizontal:
                canvas.write(text, (column + out * gap, row), own, Role.VALUE, (float(out < 0), 0.5))
            else:
                align = (float(out < 0), 0.5) if upright else (0.5, float(out > 0))
                canvas.write(text, (column, row - out * gap), own, Role.VALUE, align, 90 * upright)

    def _heads(self, canvas: Canvas, plot: Plot, first: list[Box]) -> None:
        tinted = self.dice.chance(0.6)
        for series, box in zip(plot.series, first, strict=True):
            pen = self.style.type(1, 1, series.look.colour if tinted else self.style.ink)
            name = wrap(series.name or "", pen.face, max(box.width, 6 * self.style.em), 3)
            canvas.write(name, (box.centre[0], box.top - self.style.em * 0.6), pen, Role.LEGEND, (0.5, 1))


def _bar_values(dice: Dice, layout: str, number: int, count: int) -> Floats:
    size = scales.magnitude(dice)
    trend = dice.uniform(0.02, 1) + shape(dice, dice.pick("walk", "walk", "decay", "spikes"), count + 1)[:count]
    values = trend * dice.arrays.uniform(dice.pick(0.1, 0.5, 0.85), 1, (number, count))
    if layout in ("stacked", "full"):
        values *= np.array([[dice.spread(0.08, 1)] for _ in range(number)])
    if layout in ("full", "diverging"):
        return np.asarray(values / values.sum(axis=0) * dice.pick(100, 100, dice.arrays.uniform(75, 100, count)))
    if layout == "single" and dice.chance(0.4):
        values = -np.sort(-values)
    if layout == "grouped" and dice.chance(0.15):
        values *= dice.arrays.uniform(0.2, 1, (number, 1)) ** 2
    if layout in ("single", "grouped") and dice.chance(0.13):
        values -= values.max() * dice.uniform(0.2, 0.7)
    return np.asarray(values * size)


def bar_chart(dice: Dice, style: Style, box: Box, with_line: bool = False) -> Plot:
    journal, web = style.school == "journal", style.school == "web"
    horizontal = not with_line and dice.chance(0.14 if journal else 0.45 if web else 0.3)
    piled = 0.45 if journal else 1.0
    layout = dice.weighted(
        {
            "single": 4,
            "grouped": 3.5,
            "stacked": 2 * piled,
            "full": 1.3 * piled,
            "diverging": (3 if web else 0.7) * horizontal,
        }
    )
    number = {"single": 1, "diverging": dice.pick(2, 2, 2, 4)}.get(
        layout, dice.count(2, 6 if style.plain else dice.pick(6, 6, 12))
    )
    room = (box.height / style.em / 1.7 if horizontal else box.width / style.em / 1.3) / number ** (
        0.7 * (layout == "grouped")
    )
    count = dice.count(
        2 + web, max(min(int(room), dice.pick(6, 6, 6, 24) if journal else 12 if style.plain else 45), 3)
    )
    values, signs = _bar_values(dice, layout, number, count), [1] * number
    bases = (np.cumsum(values, axis=0) - values) * (layout in ("stacked", "full"))
    if layout == "diverging":
        signs = [-1] * (number // 2) + [1] * (number // 2)
        if number == 4:
            bases[0], bases[3] = -values[1], values[2]
    ends = bases + values * np.array(signs)[:, None]
    errors = (
        layout in ("single", "grouped") and not with_line and dice.chance(0.8 if journal else 0.02 if web else 0.15)
    )
    printed = not errors and dice.chance(0.8 if web else 0.3)
    place = dice.weighted({"outside": 8, "end": 1.3, "inside": 0.7}) if layout in ("single", "grouped") else "inside"
    place = dice.pick("outside", "inside", "end") if layout == "diverging" and number == 2 else place
    totals = printed and layout in ("stacked", "full") and not with_line and not style.plain and dice.chance(0.2)
    headroom = 1.13 if errors or totals or (printed and place != "inside") else 1
    along = box.width / style.em / 2.5 if horizontal else box.height / style.em
    low, high = min(float(ends.min()), 0) * headroom, max(float(ends.max()), 0) * headroom
    if journal and dice.chance(0.4):
        high *= dice.spread(1, 3)
    if low == 0 and layout in ("single", "grouped") and not style.plain and dice.chance(0.06):
        low = float(ends.min()) * 0.75
    y = scales.linear(dice, style, low, high, along, snug=layout == "full")
    y.hidden = printed and not with_line and dice.chance((0.65 if horizontal else 0.2) if web else 0.1)
    x = scales.categorical(words.categories(dice, count, 9 if horizontal else 3), dice.pick(0.5, 0.5, 0.6, 0.8))
    names: list[str | None] = list(words.names(dice, number + 1)) if number > 1 or with_line else [None]
    looks, places = fills(dice, style, number), np.arange(count, dtype=float)
    series = [Series(name, "bar", look, places, row, y) for name, look, row in zip(names, looks, values, strict=False)]
    own = fills(dice, style, count) if layout == "single" and not with_line and dice.chance(0.22) else []
    draw = Bars(dice, style, bases, signs, layout == "grouped", place * printed, own)
    heads = horizontal and layout in ("full", "diverging") and y.hidden and not style.plain and dice.chance(0.7)
    tags = [layout, *["horizontal"] * horizontal, *["error_bars"] * errors, *["value_labels"] * printed]
    tags += ["totals"] * totals
    plot = Plot("bar", x, y, series, draw, horizontal, naming="heads" if heads else "legend", tags=tags)
    return _add_line(dice, style, plot, names[-1], along) if with_line else plot


def _add_line(dice: Dice, style: Style, plot: Plot, name: str | None, room: float) -> Plot:
    places = plot.series[0].x
    values = (0.15 + 0.75 * shape(dice, "walk", len(places))) * plot.y.span + plot.y.low
    if dice.chance(0.7):
        values = (values - plot.y.low) / plot.y.span * scales.magnitude(dice)
        plot.y2 = scales.linear(dice, style, 0, float(values.max()), room)
    look = traces(dice, style, 8, True, dice.chance(0.6))[-1]
    plot.series.append(Series(name, "line", look, places, values, plot.y2 or plot.y))
    return replace(plot, kind="combo")


def histogram(dice: Dice, style: Style, box: Box) -> Plot:
    number, size = dice.pick(1, 1, 1, 2, 2, 3), dice.spread(1, 500)
    count = dice.count(7, 50 if style.plain else dice.pick(50, 200))
    edges, draws = np.linspace(0, 1, count + 1), dice.count(100, 5000) * (1 + count // 50)
    samples = [dice.arrays.normal(dice.uniform(0.25, 0.7), dice.uniform(0.08, 0.22), draws) for _ in range(number)]
    rows = [np.histogram(sample, edges)[0].astype(float) for sample in samples]
    edges = (edges + dice.pick(0, 0, -0.5, 1)) * size
    x = scales.linear(dice, style, edges[0], edges[-1], box.width / style.em / 2, snug=True)
    y = scales.linear(dice, style, 0, float(np.max(rows)), box.height / style.em)
    looks = fills(dice, style, 1)
    if number > 1:
        looks = [Look(c, looks[0].stroke, alpha=dice.uniform(0.4, 0.7)) for c in colours(dice, style, number)]
    names: list[str | None] = list(words.names(dice, number)) if number > 1 else [None]
    centres, half = (
        (edges[1:] + edges[:-1]) / 2,
        size / count / 2 * dice.pick(1, 1, 1, 0.9, 0.9 if style.plain else 0.6),
    )

    def draw(canvas: Canvas, plot: Plot) -> None:
        boxes = [
            (s.look, plot.box(c - half, c + half, 0, v))
            for s in plot.series
            for c, v in zip(s.x, s.y, strict=True)
            if v
        ]
        for look, bar in boxes:
            marks.block(canvas, bar, look, Ink.BAR)
        for _, bar in boxes * (number > 1):
            canvas.label_seam(bar)

    series = [Series(n, "histogram", k, centres, row, y) for n, k, row in zip(names, looks, rows, strict=True)]
    if style.plain or dice.chance(0.8):
        return Plot("histogram", x, y, series, draw)
    outlines = zip(names, traces(dice, style, number, True, False), rows, strict=True)
    series = [Series(n, "line", k, edges.repeat(2), np.r_[0, row.repeat(2), 0], y) for n, k, row in outlines]

    def outline(canvas: Canvas, plot: Plot) -> None:
        for one in plot.series:
            draw_trace(canvas, plot, one, dice, style)

    return Plot("line", x, y, series, outline, tags=["outline"])
