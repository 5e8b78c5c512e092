"""What ten times the markers, bars, panels or pages costs in CPU time: python -m benchmarks.growth [NAME...]."""

import io
import sys
import time
from collections.abc import Callable

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import unchart
from benchmarks.charts import one_thread
from unchart_workers.engine import start_engine


def saved(figure: Figure, form: str) -> bytes:
    figure.savefig(file := io.BytesIO(), format=form, dpi=110)
    return file.getvalue()


def markers(count: int, form: str) -> bytes:
    figure = Figure((12, 9))
    for points in np.random.default_rng(0).random((2, 2, count // 2)):
        figure.gca().scatter(*points, s=16)
    return saved(figure, form)


def bars(count: int, form: str) -> bytes:
    figure = Figure((14, 6))
    figure.gca().bar(np.arange(count) + 1800, np.random.default_rng(0).uniform(2, 9, count))
    return saved(figure, form)


def vertices(count: int, form: str) -> bytes:
    figure = Figure((12, 6))
    figure.gca().plot(np.random.default_rng(0).normal(size=(count, 2)).cumsum(axis=0))
    return saved(figure, form)


def _panels(count: int) -> Figure:
    columns = min(count, 5)
    figure = Figure((3 * columns, 2.4 * count / columns), layout="constrained")
    for index, ax in enumerate(figure.subplots(count // columns, columns, squeeze=False).flat):
        ax.plot(np.random.default_rng(index).normal(size=12).cumsum(), "o-")
    return figure


def panels(count: int, form: str) -> bytes:
    return saved(_panels(count), form)


def pages(count: int, form: str = "pdf") -> bytes:
    figure = _panels(1)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    with PdfPages(file := io.BytesIO()) as report:
        for _ in range(count):
            report.savefig(figure)
    return file.getvalue()


CASES: dict[Callable[[int, str], bytes], int] = {markers: 300, bars: 20, vertices: 1000, panels: 2, pages: 3}


def measure(file: bytes) -> tuple[float, int]:
    """The seconds, and the points that were read."""
    start = time.process_time()
    [result] = unchart.extract_many([file])
    seconds, charts = time.process_time() - start, getattr(result, "charts", [])
    return seconds, sum(len(series.points) for chart in charts for series in chart.series)


def main() -> None:
    one_thread()
    start_engine(warm=True)
    measure(pages(1))
    for make, count in CASES.items():
        if make.__name__ in (sys.argv[1:] or [make.__name__]):
            for form in ("pdf",) if make is pages else ("png", "pdf"):
                (few, read_few), (many, read_many) = (measure(make(size, form)) for size in (count, 10 * count))
                print(f"{count} and {10 * count} {make.__name__} as {form}: {few:.2f} and {many:.2f} s", end=", ")
                print(f"{many / few:.1f} times; {read_few} and {read_many} points")


if __name__ == "__main__":
    main()
