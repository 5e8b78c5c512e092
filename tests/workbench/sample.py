"""Draws the sample that the first page offers, from made-up figures: `python -m tests.workbench.sample`."""

import io
import zipfile
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from unchart_service import workbench

TARGET = Path(workbench.__file__).parent / "static" / "sample.zip"


def electricity() -> Figure:
    figure = Figure(figsize=(8, 4.4), layout="constrained")
    axes = figure.subplots(subplot_kw={"title": "Electricity by source", "ylabel": "Generation (TWh)"})
    sources = {
        "Wind": (21, 25, 27, 34, 37, 44, 51, 53, 60, 68, 74),
        "Solar": (6, 8, 10, 13, 17, 20, 26, 31, 39, 50, 62),
        "Coal": (88, 84, 79, 78, 73, 63, 55, 61, 52, 40, 33),
    }
    for name, values in sources.items():
        axes.plot(range(2014, 2025), values, "o-", label=name)
    axes.set(xlabel="Year", ylim=(0, 100))
    axes.legend(ncols=3)
    return figure


def visitors() -> Figure:
    """Its value axis has no labels, so there is something to correct."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots(subplot_kw={"title": "Visitors (the frame runs from 0 to 500)"})
    axes.plot(range(2018, 2025), [180, 240, 90, 150, 320, 410, 450], "o-", color="#12936a")
    axes.set(xlabel="Year", ylim=(0, 500), yticklabels=[])
    return figure


def report_page() -> Figure:
    figure = Figure(figsize=(8.3, 5))
    left, right = figure.subplots(1, 2, gridspec_kw={"bottom": 0.25, "wspace": 0.3})
    left.bar(["Control", "Low", "High"], [12, 19, 27], yerr=[2, 3, 2.5], capsize=5, color="#8250df")
    left.set(title="(a) Growth", ylabel="Height (cm)")
    hours = np.arange(0, 25, 3)
    right.plot(hours, 80 * np.exp(-hours / 9), "s-", color="#e8730c")
    right.set(title="(b) Decay", xlabel="Time (h)", ylabel="Dose left (mg)")
    figure.text(0.12, 0.08, "Figure 1. Growth of the seedlings by dose, and the dose's decay over a day.")
    return figure


def main() -> None:
    with zipfile.ZipFile(TARGET, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, figure in (("electricity.png", electricity()), ("visitors.png", visitors())):
            with archive.open(name, "w") as file:
                figure.savefig(file, format="png", dpi=120)
        report = io.BytesIO()
        with PdfPages(report) as pages:
            pages.savefig(report_page())
        archive.writestr("report.pdf", report.getvalue())


if __name__ == "__main__":
    main()
