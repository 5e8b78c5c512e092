"""Matplotlib."""

import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.dates
import numpy as np
from matplotlib.figure import Figure

from training.programs.spec import Spec, Trace, typeset

DASHES, MARKERS = ("-", "--", ":", "-."), "os^vDx+*<pP"
PLACES = {
    "inside": {"loc": "best"},
    "right": {"loc": "upper left", "bbox_to_anchor": (1.02, 1)},
    "top": {"loc": "lower center", "bbox_to_anchor": (0.5, 1.0), "ncols": 3},
    "bottom": {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22), "ncols": 3},
}
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it notes each weight that a font lacks


def draw(specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    for spec in specs:
        with matplotlib.rc_context(_settings(spec)):
            figure, file = Figure((spec.width / 72, spec.height / 72)), io.BytesIO()
            _chart(figure, spec.worded(_mathtext))
            figure.savefig(file, format="pdf", bbox_inches="tight", pad_inches=0.03 + 0.1 * spec.rolls[0])
        yield file.getvalue(), 1


def _mathtext(markup: str) -> str:
    return typeset(markup, "$^{@}$", "$_{@}$", "$@$", lambda letter: letter.replace("$", r"\$")).replace("$$", "")


def _settings(spec: Spec) -> dict[str, Any]:
    own, (_, a, b, c, d, *_) = spec.colours, spec.rolls
    settings = {
        "font.family": ["DejaVu Sans"] if a < 0.5 else [spec.font, "DejaVu Sans"], "font.size": spec.em,
        "mathtext.fontset": "dejavusans" if a < 0.4 else "cm" if b < 0.6 else "stix", "text.color": own["note"],
        "figure.facecolor": own["paper"], "axes.facecolor": own["panel"], "axes.edgecolor": own["axis"],
        "axes.labelcolor": own["axis_title"], "axes.titlecolor": own["title"], "grid.color": own["grid"],
        "axes.spines.top": c < 0.7, "axes.spines.right": c < 0.7, "axes.axisbelow": True,
        "grid.linestyle": ("-", "-", "--", ":")[int(4 * b)], "axes.formatter.use_mathtext": b < 0.3,
        "axes.formatter.limits": (-3, 4) if d < 0.4 else (-5, 6), "axes.xmargin": 0.05 * (d < 0.6),
        "legend.facecolor": own["paper"], "legend.edgecolor": own["frame"], "legend.labelcolor": own["legend"],
        "legend.frameon": spec.has("boxed") or b < 0.5, "legend.numpoints": 1 + (d < 0.15),
        "legend.labelspacing": 0.5 if c < 0.6 else 0.15, "xtick.top": c < 0.25, "ytick.right": c < 0.25,
    }  # fmt: skip
    for axis in "xy":
        settings |= {f"{axis}tick.color": own["axis"], f"{axis}tick.labelcolor": own[f"{axis}_tick"]}
        settings |= {f"{axis}tick.direction": "in" if c < 0.3 else "out", f"{axis}tick.minor.visible": c < 0.1}
    return settings


def _chart(figure: Figure, spec: Spec) -> None:
    count, stacked = len(spec.series) if spec.has("facets") else 1, spec.rolls[5] < 0.5 and len(spec.series) < 4
    gaps = {"hspace": 0.25 * spec.rolls[6] ** 2, "wspace": 0.3 * spec.rolls[6] ** 2}
    shape = (count, 1) if stacked else (1, count)
    grid = figure.subplots(*shape, sharex=True, sharey=not stacked, squeeze=False, gridspec_kw=gaps).ravel()
    second = grid[0].twinx() if any(one.right for one in spec.series) else None
    if spec.kind == "pie":
        slices, names = [one.y[0] for one in spec.series], [one.name for one in spec.series]
        wedges = {"width": 0.45 if spec.has("holed") else 1}
        text = {"color": spec.colours["value"]}
        inks = [one.colour for one in spec.series]
        handles = grid[0].pie(slices, colors=inks, autopct="%.1f%%", wedgeprops=wedges, textprops=text)[0]
        grid[0].legend(handles, names, **PLACES[spec.legend])
        return
    base = np.zeros(len(spec.series[0].y))
    handles = []
    for index, one in enumerate(spec.series):
        handles.append(_marks(second if one.right else grid[index % count], spec, one, index, base))
        base = base + one.y if spec.has("stacked") and count == 1 else base
    for axes in grid:
        _axes(axes, spec, outer=count > 1)
    if second:
        second.set_ylabel(spec.titles[3])
    grid[0].set_title(spec.titles[0] * (spec.legend != "top"))
    if spec.legend:
        grid[-(spec.legend == "right")].legend(handles, [one.name for one in spec.series], **PLACES[spec.legend])


def _marks(axes: Any, spec: Spec, one: Trace, index: int, base: Any) -> Any:
    own, y = spec.colours, np.array(one.y)
    x, reach = np.array(one.x) / (86400 if spec.x_scale == "time" else 1), np.abs(y) * one.reach
    if one.kind == "bar":
        beside = 1 if spec.has("stacked") or spec.kind == "histogram" else sum(s.kind == "bar" for s in spec.series)
        width = x[1] - x[0] if spec.kind == "histogram" else 0.8 / beside
        places, way = x + (index % beside - (beside - 1) / 2) * width, "x" if spec.has("horizontal") else "y"
        errors = {f"{way}err": reach, "ecolor": own["whisker"], "capsize": 3} if spec.has("error_bars") else {}
        edge = own["edge"] if spec.has("outlined") else None
        bars = axes.barh if spec.has("horizontal") else axes.bar
        drawn = bars(places, y, width, base, color=one.colour, edgecolor=edge, alpha=spec.alpha, **errors)
        if spec.has("value_labels"):
            place = "center" if spec.has("stacked") else "edge"
            axes.bar_label(drawn, fmt="%.3g", label_type=place, color=own["value"], size=0.85 * spec.em)
        return drawn
    if one.kind == "area":
        return axes.fill_between(x, base, base + y, color=one.colour, alpha=spec.alpha, linewidth=0)
    if spec.has("band"):
        axes.fill_between(x, y - reach, y + reach, color=own[f"band{index}"], alpha=0.25, linewidth=0)
    if spec.has("error_bars"):
        axes.errorbar(x, y, reach, fmt="none", ecolor=own["whisker"], capsize=3 * (spec.rolls[7] < 0.7), zorder=1)
    return axes.plot(
        x, y, color=one.colour, linewidth=one.width, linestyle=DASHES[one.dash % 4] if one.kind == "line" else "",
        marker=MARKERS[(one.marker - 1) % len(MARKERS)] if one.marker else "", markersize=one.size,
        markerfacecolor="none" if one.hollow else one.colour,
        drawstyle="steps-post" if spec.has("steps") else "default",
    )[0]  # fmt: skip


def _axes(axes: Any, spec: Spec, outer: bool) -> None:
    along, up = (axes.yaxis, axes.xaxis) if spec.has("horizontal") else (axes.xaxis, axes.yaxis)
    if spec.x_scale == "category":
        turned = spec.has("turned") and not spec.has("horizontal")
        angle = (30, 45, 45, 90)[int(4 * spec.rolls[7])] * turned
        along.set_ticks(range(len(spec.labels)), spec.labels, rotation=angle, **({"ha": "right"} if angle % 90 else {}))
    elif spec.x_scale == "time":
        along.set_major_locator(locator := matplotlib.dates.AutoDateLocator(maxticks=7))
        along.set_major_formatter(matplotlib.dates.ConciseDateFormatter(locator))
    for name, scale in (("x", spec.x_scale), ("y", spec.y_scale)):
        if scale == "log":
            axes.set(**{f"{name}scale": "log"})
    for axis, title, way in ((along, spec.titles[1], "c"), (up, spec.titles[2], "v")):
        axis.set_label_text(title)
        axis.grid(spec.has(f"grid_{way}"))
    if outer:
        axes.label_outer()
