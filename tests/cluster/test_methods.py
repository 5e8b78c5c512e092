"""Every method and selector, with scikit-learn on repeated points as the oracle."""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.cluster import OPTICS, KMeans
from sklearn.datasets import make_moons
from sklearn.mixture import GaussianMixture

from unchart.cluster import Sample, Settings, density, device, fit, fit_many
from unchart.cluster.problem import Method, Selector
from unchart.schema.errors import InvalidInput, InvalidOptions

Blobs = Callable[..., Sample]
METHODS = get_args(Method)


def one(sample: Sample, **settings: Any) -> Any:
    return fit_many([sample], [Settings(**settings)])[0]


def repeated(sample: Sample, values: Any = None) -> Any:
    return np.repeat(sample.points if values is None else values, sample.weights.astype(int), axis=0)


def palette(seed: int, colours: int) -> Sample:
    """Colours far apart, with weights from 1 to 100 times each other."""
    chance = np.random.default_rng(seed)
    inks = np.array(list(np.ndindex(3, 3, 3)))[chance.permutation(27)[:colours]] * 120
    which = np.arange(chance.integers(3, 12) * colours) % colours
    weights = np.append(100, chance.uniform(5, 30, colours - 1))[which]
    return Sample(inks[which] + chance.uniform(-5, 5, (len(which), 3)), weights)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_five_blobs(blobs: Blobs, method: Method) -> None:
    labels = one(blobs(heaviest=4), method=method).labels
    assert metrics.adjusted_rand_score(np.arange(300) % 5, labels) == 1


@pytest.mark.parametrize("select", get_args(Selector))
@pytest.mark.parametrize("method", ["kmeans", "gmm"])
def test_every_selector_finds_five_blobs(blobs: Blobs, method: Method, select: Selector) -> None:
    if (method, select) == ("gmm", "aic"):  # known to overfit mixtures: it may only err upwards
        assert len(one(blobs(), method=method, select=select).sizes) >= 5
    else:
        assert len(one(blobs(), method=method, select=select).sizes) == 5


@pytest.mark.parametrize("method", ["auto", "dbscan", "optics"])
def test_one_cloud_is_one_cluster(method: Method) -> None:
    assert len(one(Sample(np.random.default_rng(0).normal(size=(400, 6)), np.ones(400)), method=method).sizes) == 1


@pytest.mark.parametrize("method", ["dbscan", "optics"])
def test_density_methods_follow_shapes(method: Method) -> None:
    points, truth = make_moons(600, noise=0.04, random_state=0)
    assert metrics.adjusted_rand_score(truth, one(Sample(points, np.ones(600)), method=method).labels) == 1


def test_weighted_kmeans_is_a_fixed_point_of_the_oracle(blobs: Blobs) -> None:
    sample = blobs(heaviest=5, spread=5)
    ours = one(sample, k=5)
    oracle = KMeans(5, init=ours.centers, n_init=1, tol=0).fit(repeated(sample))
    assert ours.centers == pytest.approx(oracle.cluster_centers_)
    assert oracle.inertia_ <= 1.01 * KMeans(5, n_init=5, random_state=0).fit(repeated(sample)).inertia_


@pytest.mark.parametrize(("copies", "covariance"), [(1, "full"), (4, "diag")])
def test_weighted_mixture_agrees_with_the_oracle(blobs: Blobs, copies: int, covariance: str) -> None:
    parts = [blobs(seed=seed, heaviest=5, spread=3) for seed in range(copies)]
    sample = Sample(np.hstack([part.points for part in parts]), parts[0].weights)
    ours = one(sample, method="gmm", k=5)
    oracle = GaussianMixture(5, covariance_type=covariance, means_init=ours.centers, tol=1e-6, random_state=0)
    assert ours.centers == pytest.approx(oracle.fit(repeated(sample)).means_, abs=0.1)


def test_weighted_reachability_agrees_with_the_oracle(blobs: Blobs) -> None:
    sample = blobs(60, heaviest=3)
    walk = density.order(sample, 6)
    oracle = OPTICS(min_samples=6).fit(repeated(sample))
    assert repeated(sample, walk.core[np.argsort(walk.rows)]) == pytest.approx(oracle.core_distances_)
    assert np.sort(walk.reach)[-5:] == pytest.approx(np.sort(oracle.reachability_)[-5:])


def test_weighted_measures_agree_with_the_oracle(blobs: Blobs) -> None:
    sample = blobs(100, heaviest=3, spread=3)
    sweep, _ = next(fit.sweeps([sample], Settings(max_k=6), device.CPU))
    for k in (2, 5):
        points, labels = repeated(sample), repeated(sample, sweep.labels[:, k - 1])
        assert sweep.silhouette[k - 1] == pytest.approx(metrics.silhouette_score(points, labels))
        assert sweep.davies_bouldin[k - 1] == pytest.approx(metrics.davies_bouldin_score(points, labels))


@given(st.integers(0, 1000), st.integers(1, 16))
def test_resolution_finds_each_colour_however_light(seed: int, colours: int) -> None:
    assert len(one(palette(seed, colours), resolution=25, max_k=16).sizes) == colours


def test_a_sliver_of_stray_weight_gets_no_cluster() -> None:
    points = np.array([[0.0], [100], [200]])
    assert one(Sample(points, np.array([1000.0, 10, 1])), resolution=20).sizes.tolist() == [1000, 11]


@pytest.mark.parametrize("settings", [Settings(resolution=25), Settings(k=3), Settings("gmm", k=3), Settings()])
def test_a_batch_gives_what_its_samples_give_alone(settings: Settings) -> None:
    samples = [palette(seed, 3 + seed) for seed in range(6)]
    roomy = device.Backend("cpu", np, np.asarray, device.GPU_CELLS)
    for sample, together in zip(samples, fit.fit_on(samples, settings, roomy), strict=True):
        assert together.labels.tolist() == fit_many([sample], [settings])[0].labels.tolist()


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 9)), min_size=1, max_size=8),
    st.sampled_from(METHODS),
    st.sampled_from(get_args(Selector)),
    st.none() | st.integers(1, 10),
)
def test_tiny_and_repeated_samples_are_partitioned(rows: Any, method: Method, select: Selector, k: int | None) -> None:
    table = np.array(rows, dtype=float)
    found = one(Sample(table[:, :2], table[:, 2]), method=method, select=select, k=k)
    assert np.bincount(found.labels, table[:, 2]).tolist() == found.sizes.tolist() == sorted(found.sizes, reverse=True)
    assert np.isfinite(found.centers).all()


def test_dimension_weights_steer_the_fit_and_centres_keep_their_units() -> None:
    sample = Sample(np.array([[0.0, 0], [0, 100], [1, 0], [1, 100]]), np.ones(4))
    assert sorted(one(sample, k=2, weights=[5, 0]).centers.tolist()) == [[0, 50], [1, 50]]
    with pytest.raises(InvalidOptions, match="3 numbers for 2 dimensions"):
        one(sample, weights=[1, 1, 1])
    with pytest.raises(InvalidInput, match="finite"):
        one(Sample(np.array([[np.nan]]), np.ones(1)))
