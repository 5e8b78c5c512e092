"""Charts with known data."""

import io
import zipfile
from datetime import date
from functools import cache

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

YEARS = list(range(2015, 2022))
RISING, FALLING = (10, 14, 22, 25, 37, 41, 52), (90, 86, 84, 75, 73, 66, 64)
PLACES = ["North", "South", "West"]


def _lines(lines: tuple[tuple[int, ...], ...]) -> Figure:
    figure = Figure(figsize=(7, 4), dpi=100)
    axes = figure.subplots()
    for name, values, colour in zip(("Wind", "Coal"), lines, ("#1f77b4", "#d62728"), strict=False):
        axes.plot(YEARS, values, "o-", label=name, color=colour)
    axes.set(title="Electricity", ylim=(0, 100))
    axes.legend(loc="lower right")
    return figure


def _panels() -> Figure:
    figure = Figure(figsize=(10, 4), dpi=100)
    left, right = figure.subplots(1, 2)
    left.bar(PLACES, [30, 50, 20], yerr=4, capsize=5, color="#2ca02c")
    right.plot(YEARS, [300 + 6 * value for value in RISING], "o-", color="#9467bd")
    right.set(ylim=(300, 650))
    return figure


@cache
def chart(lines: tuple[tuple[int, ...], ...] = (RISING, FALLING), form: str = "png") -> bytes:
    return _saved(_lines(lines), form)


@cache
def bars_beside_a_line() -> bytes:
    return _saved(_panels())


@cache
def pie() -> bytes:
    figure = Figure(figsize=(5, 4), dpi=100)
    figure.subplots().pie([30, 50, 20], labels=["Wind", "Coal", "Solar"])
    return _saved(figure)


def stack() -> bytes:
    figure = Figure(figsize=(6, 4), dpi=100)
    axes = figure.subplots()
    axes.bar(PLACES, [30, 50, 20], label="Old")
    axes.bar(PLACES, [20, 10, 40], bottom=[30, 50, 20], label="New")
    axes.set(ylim=(0, 100))
    axes.legend()
    return _saved(figure)


def diverging() -> bytes:
    figure = Figure(figsize=(6, 4), dpi=100)
    figure.subplots().bar(PLACES, [-30, 50, 20])
    return _saved(figure)


def dated_and_logarithmic() -> bytes:
    figure = Figure(figsize=(8, 4), dpi=100)
    axes = figure.subplots()
    axes.semilogy([date(2020, month, 1) for month in range(1, 8)], [2, 5, 20, 40, 150, 300, 800], "o-")
    axes.set(ylim=(1, 1000))
    return _saved(figure)


@cache
def report() -> bytes:
    """A page with the lines, one with nothing, and one with two panels."""
    file = io.BytesIO()
    with PdfPages(file) as pages:
        for figure in (_lines((RISING, FALLING)), Figure(figsize=(4, 3)), _panels()):
            pages.savefig(figure)
    return file.getvalue()


def zipped(files: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def _saved(figure: Figure, form: str = "png") -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form)
    return file.getvalue()
