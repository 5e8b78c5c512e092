"""Charts of kinds that are not read, drawn by Matplotlib. Each function fills an empty figure."""

import numpy as np
from matplotlib.patches import Polygon, Rectangle, Wedge
from matplotlib.sankey import Sankey

WORDS = ["Energy", "Health", "Retail", "Banks", "Media", "Mining", "Food", "Travel"]


def _bare(figure):
    ax = figure.subplots()
    ax.set_axis_off()
    return ax


def surface(figure):
    x, y = np.meshgrid(*[np.linspace(-3, 3, 25)] * 2)
    figure.add_subplot(projection="3d").plot_surface(x, y, np.sin(np.hypot(x, y)), cmap="viridis")


def points_in_depth(figure):
    figure.add_subplot(projection="3d").scatter(*np.random.default_rng(0).normal(size=(3, 60)))


def line_in_depth(figure):
    turns = np.linspace(0, 14, 200)
    figure.add_subplot(projection="3d").plot(np.cos(turns), np.sin(turns), turns)


def bars_in_depth(figure):
    x, y = (grid.ravel() for grid in np.meshgrid(range(4), range(3)))
    figure.add_subplot(projection="3d").bar3d(x, y, 0, 0.6, 0.6, 1 + x + 2 * y)


def choropleth(figure):
    random, ax = np.random.default_rng(1), _bare(figure)
    corners = np.dstack(np.meshgrid(range(8), range(6))) + random.uniform(-0.35, 0.35, (6, 8, 2))
    for row, column in np.ndindex(5, 7):
        if np.hypot((row - 2) / 2.4, (column - 3) / 3.3) < 1:
            ring = corners[[row, row, row + 1, row + 1, row], [column, column + 1, column + 1, column, column]]
            ax.add_patch(Polygon(ring, fc=(0.1, 0.3, 0.6, random.uniform(0.15, 1)), ec="w"))
    figure.colorbar(ax.scatter([0, 7], [0, 5], 0, [0, 40], cmap="Blues"), shrink=0.6)
    ax.set_title("Unemployment by region (%)")


def treemap(figure):
    ax, (left, bottom, width, height) = _bare(figure), (0, 0, 1, 1)
    shares = np.array([30, 22, 15, 11, 8, 6, 5, 3])
    for index, (word, share) in enumerate(zip(WORDS, shares, strict=True)):
        part = share / shares[index:].sum()
        size = (width, height * part) if index % 2 else (width * part, height)
        ax.add_patch(Rectangle((left, bottom), *size, fc=f"C{index}", ec="w", lw=2))
        ax.text(left + size[0] / 2, bottom + size[1] / 2, f"{word}\n{share}", ha="center", va="center", color="w")
        left, width = (left, width) if index % 2 else (left + size[0], width - size[0])
        bottom, height = (bottom + size[1], height - size[1]) if index % 2 else (bottom, height)


def flows(figure):
    ax, x = _bare(figure), np.linspace(0, 1, 60)
    ease, sizes = 3 * x**2 - 2 * x**3, np.array([[20, 10, 5], [8, 14, 12], [4, 6, 18]])
    starts = (sizes.cumsum().reshape(3, 3) - sizes) + 6 * np.arange(3)[:, None]
    ends = (sizes.T.cumsum().reshape(3, 3).T - sizes) + 6 * np.arange(3)
    for (source, target), size in np.ndenumerate(sizes):
        foot = starts[source, target] + ease * (ends[source, target] - starts[source, target])
        ax.fill_between(x, foot, foot + size, color=f"C{source}", alpha=0.4, lw=0)
    for side, (feet, totals) in enumerate([(starts[:, 0], sizes.sum(axis=1)), (ends[0], sizes.sum(axis=0))]):
        ax.bar([side] * 3, totals, 0.04, feet, color="0.3")
        for word, foot, total in zip(WORDS[3 * side :], feet, totals, strict=False):
            ax.text(1.08 * side - 0.04, foot + total / 2, f"{word} {total}", ha="left" if side else "right")


def sankey(figure):
    Sankey(_bare(figure), flows=[0.6, 0.4, -0.5, -0.3, -0.2], labels=WORDS[:5], orientations=[0, 1, 0, 1, -1]).finish()


def ternary(figure):
    ax, corners = _bare(figure), np.array([(0, 0), (1, 0), (0.5, 0.866)])
    for turn in range(3):
        a, b, c = np.roll(corners, turn, axis=0)
        for share in np.linspace(0, 1, 6):
            ax.plot(*np.transpose([a + share * (b - a), c + share * (b - c)]), color="0.8" if share else "k", lw=0.8)
            ax.text(*(a + share * (b - a) + 0.06 * (a - c)), f"{100 * share:.0f}", ha="center", va="center")
    ax.scatter(*(np.random.default_rng(2).dirichlet([3, 2, 4], 40) @ corners).T, zorder=3)
    ax.set_aspect("equal")


def gauge(figure):
    ax = _bare(figure)
    for start, end, colour in [(108, 180, "seagreen"), (45, 108, "gold"), (0, 45, "crimson")]:
        ax.add_patch(Wedge((0, 0), 1, start, end, width=0.3, fc=colour))
    for value in range(0, 101, 20):
        ax.text(-1.12 * np.cos(np.pi * value / 100), 1.12 * np.sin(np.pi * value / 100), value, ha="center")
    ax.plot([0, 0.45], [0, 0.65], "k", lw=3)
    ax.text(0, -0.2, "69", ha="center", size=24)
    ax.set(xlim=(-1.3, 1.3), ylim=(-0.3, 1.3), aspect="equal")


KINDS = [surface, points_in_depth, line_in_depth, bars_in_depth, choropleth, treemap, flows, sankey, ternary, gauge]
