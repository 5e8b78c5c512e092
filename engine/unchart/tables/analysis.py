"""Clusters a whole table, and describes the result well enough to explore and tune it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster import device, fit, whole
from unchart.cluster.device import Backend
from unchart.cluster.dimensions import Dimension, profile, recommend
from unchart.cluster.problem import Clustering, Fit, Sample, Selector, Settings, draw, thinned
from unchart.cluster.validity import MEASURES, Sweep
from unchart.schema.errors import InvalidOptions
from unchart.tables.table import Table, TextColumn
from unchart.tables.tree import Tree, spanning_tree

TUNING_ROWS = 1500  # the silhouette and the density methods cost the square of this
ROWS_A_CLUSTER = 10  # at least, in the sample that k-means and mixtures start from
PROFILE_ROWS = 20_000
SHOWN_ROWS = 1000
SLICE_ROWS = 2**14


@dataclass(frozen=True)
class Members:
    rows: list[int]
    vectors: list[list[float]]
    labels: list[int]
    weights: list[float]


@dataclass(frozen=True)
class Analysis:
    """`schema.cluster.ClusterResult` describes the fields."""

    k: int
    method: str
    centers: list[list[float]]
    sizes: list[int]
    labels: list[int]
    noise: list[int]
    noise_sizes: list[int]
    validity: dict[str, object]
    dimensions: list[Dimension]
    recommended_weights: list[float]
    skipped_columns: list[str]
    skipped_lines: list[int]
    text_columns: list[TextColumn]
    tree: Tree
    sample: Members
    backend: str


def analyse(table: Table, settings: Settings) -> Analysis:
    """Tune on a sample, then fit every row."""
    sample = table.sample
    scales = settings.scales(sample.points.shape[1])
    if settings.k is not None and settings.k > len(sample.points):
        raise InvalidOptions(f"cluster.k is {settings.k}, but there are only {len(sample.points)} rows. Lower it.")
    clustering, sweep = device.attempt(partial(_cluster, sample, settings), sample.points.size)
    dimensions = _dimensions(table, clustering, scales)
    noise = np.empty(0, int) if clustering.noise is None else np.flatnonzero(clustering.noise)
    noise_sizes = np.bincount(clustering.labels[noise], sample.weights[noise], len(clustering.sizes))
    return Analysis(
        k=len(clustering.sizes),
        method="kmeans" if settings.method == "auto" else settings.method,
        centers=clustering.centers.tolist(),
        sizes=np.rint(clustering.sizes).astype(int).tolist(),
        labels=clustering.labels.tolist(),
        noise=noise.tolist(),
        noise_sizes=np.rint(noise_sizes).astype(int).tolist(),
        validity=_validity(sweep),
        dimensions=dimensions,
        recommended_weights=[dimension.recommended_weight for dimension in dimensions],
        skipped_columns=[column.name for column in table.text_columns],
        skipped_lines=table.skipped_lines,
        text_columns=table.text_columns,
        tree=spanning_tree(clustering.centers * scales),
        sample=_members(sample, clustering),
        backend=clustering.backend,
    )


def _cluster(sample: Sample, settings: Settings, backend: Backend) -> tuple[Clustering, Sweep]:
    scales = settings.scales(sample.points.shape[1])
    scaled, origin, unit = _standardised(sample, scales)
    settings = replace(settings, weights=None, resolution=settings.resolution and settings.resolution / unit)
    tuning = thinned(scaled, TUNING_ROWS)
    sweep, centres = next(fit.sweeps([tuning], settings, backend))
    by_centres = settings.method in ("auto", "kmeans", "gmm")
    if by_centres and settings.k is None and settings.resolution is None:
        found, name = fit.chosen(sweep, centres, settings), backend.name
    else:
        if by_centres:
            tuning = thinned(scaled, max(TUNING_ROWS, ROWS_A_CLUSTER * (settings.k or 0)))
        tuned = fit.fit_on([tuning], settings, backend)[0]
        found, name = Fit(tuned.centers, tuned.labels, tuned.noise), tuned.backend
    if len(tuning.points) < len(scaled.points):
        found, name = _extended(found, tuning, scaled, settings, backend), backend.name
    return fit.tidy(sample, replace(found, centers=found.centers * unit + origin * scales), scales, name), sweep


def _standardised(sample: Sample, scales: Floats) -> tuple[Sample, Floats, float]:
    """The one copy of the table: weighted, centred and of unit size, which float32 then holds without loss."""
    known = thinned(sample, TUNING_ROWS).points
    origin = known.mean(axis=0, dtype=float)
    unit = float(np.abs((known - origin) * scales).max()) or 1.0
    points = np.empty(sample.points.shape, float if len(sample.points) <= SLICE_ROWS else np.float32)
    for start in range(0, len(points), SLICE_ROWS):
        points[start : start + SLICE_ROWS] = (sample.points[start : start + SLICE_ROWS] - origin) * (scales / unit)
    return Sample(points, sample.weights), origin, unit


def _extended(found: Fit, tuning: Sample, sample: Sample, settings: Settings, backend: Backend) -> Fit:
    if settings.method == "gmm":
        return whole.mixture_of(sample, tuning, found.labels, backend)
    if settings.method in ("auto", "kmeans"):
        return whole.lloyd(sample, found.centers[np.unique(found.labels)], backend)
    return whole.by_neighbour(sample, tuning, found, backend)


def _validity(sweep: Sweep) -> dict[str, object]:
    curves = {
        name: [float(f"{value:.6g}") if np.isfinite(value) else None for value in getattr(sweep, name)]
        for name in MEASURES
    }
    return {"k": sweep.ks.tolist(), **curves, "picks": {name: sweep.choose(name) for name in get_args(Selector)}}


def _dimensions(table: Table, clustering: Clustering, scales: Floats) -> list[Dimension]:
    weights, k = table.sample.weights, len(clustering.sizes)
    plain = len(weights) <= PROFILE_ROWS and bool((weights == 1).all())
    rows = np.arange(len(weights)) if plain else draw(weights, PROFILE_ROWS)
    columns, labels = table.sample.points[rows].T.astype(float), clustering.labels[rows]
    profiles = [profile(column) for column in columns]
    ranks = np.argsort(np.argsort([-each.score for each in profiles], kind="stable")) + 1
    recommended = recommend(profiles)
    return [
        Dimension(
            name=table.names[index],
            rank=int(ranks[index]),
            entropy=round(each.entropy, 4),
            outliers=round(each.outliers, 4),
            distinct=each.distinct,
            weight=float(scales[index]),
            recommended_weight=float(f"{recommended[index]:.4g}"),
            edges=each.edges.tolist(),
            histogram=_histogram(columns[index], labels, each.edges, k, float(weights.sum()) / len(rows)),
        )
        for index, each in enumerate(profiles)
    ]


def _histogram(values: Floats, labels: Ints, edges: Floats, k: int, weight: float) -> list[list[int]]:
    bins = len(edges) - 1
    counts = np.bincount(labels * bins + np.searchsorted(edges[1:-1], values, "right"), minlength=k * bins)
    rows: list[list[int]] = np.rint(counts.reshape(k, bins) * weight).astype(int).tolist()
    return rows


def _members(sample: Sample, clustering: Clustering) -> Members:
    """An equal share of the rows from every cluster, so that a small one can be looked into too."""
    share = max(SHOWN_ROWS // len(clustering.sizes), 1)
    groups = np.split(np.argsort(clustering.labels, kind="stable"), np.cumsum(np.bincount(clustering.labels))[:-1])
    rows = np.unique(
        np.concatenate([rows if len(rows) <= share else rows[draw(sample.weights[rows], share)] for rows in groups])
    )
    vectors = sample.points[rows].tolist()
    return Members(rows.tolist(), vectors, clustering.labels[rows].tolist(), sample.weights[rows].tolist())
