"""Charts drawn by Matplotlib."""

import io
from contextlib import contextmanager

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import unchart


class Drawing:
    def __init__(self, size, **subplots):
        self.figure = Figure(size, dpi=100, layout="constrained")
        self.ax = self.figure.subplots(**subplots)

    @property
    def image(self):
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())[..., :3]

    def read(self, **options):
        [chart] = unchart.extract(self.image, options).charts
        return chart

    def saved(self, form):
        self.figure.savefig(file := io.BytesIO(), format=form)
        return file.getvalue()

    def read_as(self, form):
        [chart] = unchart.extract(self.saved(form)).charts
        return chart


@contextmanager
def drawing(style="default", size=(7, 4.5), **subplots):
    with matplotlib.style.context(style):
        yield Drawing(size, **subplots)


def xs(series):
    return [point.x for point in series.points]


def ys(series):
    return [point.y for point in series.points]


def named(chart):
    return {series.name: series for series in chart.series}


def error(series, x, y):
    """The worst difference between a curve that was read and the true one, at the true points."""
    order = np.argsort(xs(series))
    return np.abs(np.interp(x, np.array(xs(series))[order], np.array(ys(series))[order]) - y).max()
