"""The minimum spanning tree of the centres, laid out in a plane."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

from unchart.arrays import Floats
from unchart.cluster.problem import squared_distances

STEPS = 40
SHORTEST = 0.05  # of the longest edge: shorter ones are drawn this long, so that their nodes stay apart


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    distance: float


@dataclass(frozen=True)
class Tree:
    edges: list[Edge]
    positions: list[list[float]]


def spanning_tree(centres: Floats) -> Tree:
    if len(centres) == 1:
        return Tree([], [[0.5, 0.5]])
    distances = np.sqrt(squared_distances(centres, centres))
    lengths = np.triu(distances / max(distances.max(), 1e-300) + 1e-6, 1)  # SciPy takes a zero for no edge
    tree = minimum_spanning_tree(lengths).tocoo()
    edges = [Edge(int(a), int(b), float(distances[a, b])) for a, b in zip(tree.row, tree.col, strict=True)]
    tree.data = np.maximum(tree.data / tree.data.max(), SHORTEST)
    return Tree(edges, _layout(shortest_path(tree.tocsr(), directed=False)).round(4).tolist())


def _layout(paths: Floats) -> Floats:
    """A spring between every two nodes, as long as the path between them (Kamada and Kawai), in the unit square."""
    count = len(paths)
    stiffness = 1 / (paths + np.eye(count)) ** 2 - np.eye(count)
    settle = np.linalg.inv(np.diag(stiffness.sum(axis=1)) - stiffness + 1 / count)
    squares = paths**2 - (paths**2).mean(axis=0)
    values, vectors = np.linalg.eigh(squares.mean(axis=1, keepdims=True) - squares)
    nudge = np.random.default_rng(0).normal(0, SHORTEST, (count, 2))  # parts the branches that start on one line
    positions = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]) / 2) + nudge
    for _ in range(STEPS):
        pulls = stiffness * paths / np.maximum(np.sqrt(squared_distances(positions, positions)), 1e-6)
        positions = settle @ (pulls.sum(axis=1, keepdims=True) * positions - pulls @ positions)
    middle = (positions.max(axis=0) + positions.min(axis=0)) / 2
    placed: Floats = 0.5 + (positions - middle) / np.ptp(positions, axis=0).max()
    return placed
