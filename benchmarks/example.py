"""Draw the README's example chart, and the same chart beside its overlay: python -m benchmarks.example."""

from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

import unchart
from unchart.export.overlay import draw_overlay

DOCS = Path(__file__).parent.parent / "docs"
YEARS = range(2016, 2025)
SERIES = {
    "Wind": ([21, 26, 25, 34, 41, 39, 48, 55, 61], "o-"),
    "Coal": ([58, 55, 49, 44, 30, 33, 27, 19, 14], "--"),
    "Solar": ([4, 5, 8, 10, 15, 21, 24, 33, 42], "-"),
}


def main() -> None:
    with matplotlib.style.context("seaborn-v0_8-whitegrid"):
        figure = Figure((6.4, 4), dpi=100, layout="constrained")
        axes = figure.subplots()
        for name, (values, style) in SERIES.items():
            axes.plot(YEARS, values, style, label=name, linewidth=2)
        axes.set(title="Electricity by source", ylabel="Output (TWh)", ylim=(0, 80))
        figure.legend(loc="outside right upper")
        figure.savefig(DOCS / "example.png", metadata={"Software": None})
    chart = Image.open(DOCS / "example.png").convert("RGB")
    overlay = draw_overlay(chart, unchart.extract(chart).charts)
    both = Image.new("RGB", (chart.width + overlay.width, overlay.height), "white")
    both.paste(chart)
    both.paste(overlay, (chart.width, 0))
    both.save(DOCS / "overlay.png", optimize=True)


if __name__ == "__main__":
    main()
