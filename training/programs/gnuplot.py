"""gnuplot, through its Cairo terminal."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from training.programs.spec import Spec, Trace, typeset

PLACES = {"right": "outside right top", "top": "above", "bottom": "below"}
CORNERS = ("top right", "top right", "top left", "bottom right")
OPEN, SOLID = (6, 4, 8, 1, 2, 12, 3, 10), (7, 5, 9, 2, 11, 13, 3, 1)


def draw(specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    for spec in specs:
        script = "\n".join(_script(spec.worded(_enhanced)))
        yield subprocess.run(["gnuplot"], input=script.encode(), capture_output=True, check=False).stdout, 1


def _enhanced(markup: str) -> str:
    return typeset(markup, "^{@}", "_{@}", "{/:Italic @}", lambda c: re.sub(r"([_^@&~{}])", r"\\\1", c)).replace(
        "'", ""
    )


def _script(spec: Spec) -> Iterator[str]:
    own, (a, b, c, d, *_) = spec.colours, spec.rolls
    font = "Liberation Sans" if a < 0.4 else spec.font
    yield f"set terminal pdfcairo size {spec.width / 72},{spec.height / 72} font '{font},{spec.em}' fontscale 0.75"
    yield f"set object 1 rect from graph 0,0 to graph 1,1 behind fc rgb '{own['panel']}' fs solid noborder"
    yield f"set border {31 if b < 0.75 else 3} lc rgb '{own['axis']}'"
    mirror = "mirror" if b < 0.75 else "nomirror out"
    turned = spec.has("turned") and spec.x_scale in ("category", "time")
    turn = ("rotate by -45", "rotate by 45 right", "rotate by 90 right")[int(3 * c)] * turned
    yield f"set xtics {mirror} {turn} textcolor rgb '{own['x_tick']}'"
    yield f"set ytics {mirror} textcolor rgb '{own['y_tick']}'"
    twin = any(one.right for one in spec.series)
    yield f"set y2tics textcolor rgb '{own['y_tick']}'; set ytics nomirror" * twin
    for name, title in zip(("title", "xlabel", "ylabel", "y2label")[: 3 + twin], spec.titles, strict=False):
        yield f"set {name} '{title}' textcolor rgb '{own['title' if name == 'title' else 'axis_title']}'"
    grids = "xtics " * spec.has("grid_c") + "ytics" * spec.has("grid_v")
    yield f"set grid {grids} lc rgb '{own['grid']}' dt {'(1,3)' if d < 0.7 else 'solid'} lw 1" * bool(grids)
    place = PLACES.get(spec.legend, CORNERS[int(4 * c)]) + " reverse Left" * (d < 0.3)
    box = f"box lc rgb '{own['frame']}'" * (spec.has("boxed") and a < 0.5)
    yield f"set key {place} {box} textcolor rgb '{own['legend']}'" if spec.legend else "unset key"
    yield "; ".join(f"set logscale {axis}" for axis, s in (("x", spec.x_scale), ("y", spec.y_scale)) if s == "log")
    yield "set format y '10^{%L}'" * (spec.y_scale == "log" and a < 0.6)
    yield "set xdata time; set timefmt '%s'" * (spec.x_scale == "time")
    if spec.labels:
        yield "set xtics (" + ", ".join(f"'{label}' {i}" for i, label in enumerate(spec.labels)) + ")"
        yield f"set xrange [-0.7:{len(spec.labels) - 0.3}]"
    yield "set yrange [*<0:*]" * (spec.series[0].kind == "bar")
    bars = [one for one in spec.series if one.kind == "bar"]
    clauses = []
    for index, one in enumerate(spec.series):
        beside = len(bars) if one.kind == "bar" and spec.kind != "histogram" else 1
        width = one.x[1] - one.x[0] if spec.kind == "histogram" else 0.8 / beside
        shift = (index % beside - (beside - 1) / 2) * width
        rows = (f"{x + shift} {y} {abs(y) * r} {width}" for x, y, r in zip(one.x, one.y, one.reach, strict=True))
        yield f"$d{index} << END\n" + "\n".join(rows) + "\nEND"
        data, axes = f"$d{index} using 1:2", "axes x1y2" * one.right
        clauses.append(f"{data}{':4' * (one.kind == 'bar')} {axes} title '{one.name}' with {_style(spec, one)}")
        if spec.has("error_bars"):  # first, since they rub out what lies at their middle
            clauses.insert(0, f"{data}:3 {axes} notitle with yerrorbars pt 0 lc rgb '{own['whisker']}'")
    yield "plot " + ", ".join(clauses)


def _style(spec: Spec, one: Trace) -> str:
    colour = f"lc rgb '{one.colour}'"
    if one.kind == "bar":
        border = f"border lc rgb '{spec.colours['edge']}'" if spec.has("outlined") else "noborder"
        return f"boxes {colour} fs transparent solid {spec.alpha} {border}"
    line = f"{colour} lw {2 * one.width} dt {one.dash % 5 + 1}"
    point = f"pt {(OPEN if one.hollow else SOLID)[(one.marker - 1) % 8]} ps {one.size / 8}"
    if one.kind == "scatter":
        return f"points {colour} {point} lw 1.5"
    return f"linespoints {line} {point}" if one.marker else f"{'steps' if spec.has('steps') else 'lines'} {line}"
