"""The compiled search against plain, slow definitions of its distances."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart.schema.errors import InvalidInput, InvalidOptions, TooLarge
from unchart.schema.similar import MAX_LENGTH, Measure
from unchart.similar import Collection, series_item
from unchart.similar.bounds import envelope, lb_improvements
from unchart.similar.nearest import Query, _bounds, band_of, read_only
from unchart.similar.warping import FAR, LANES, warp_lanes

seeds = st.integers(0, 2**32 - 1)
measures = st.one_of(
    st.builds(Measure, metric=st.sampled_from(["dtw", "lcss", "euclidean"]), window=st.floats(0, 1)),
    st.builds(Measure, metric=st.sampled_from(["dtw", "lcss"]), window=st.sampled_from([0, 0.1, 0.2])),
    st.sampled_from([Measure(band="itakura"), Measure(band="free"), Measure(metric="lcss", band="free", epsilon=0.6)]),
)


def allowed(i: int, j: int, length: int, measure: Measure) -> bool:
    if measure.band == "itakura":
        return all(a < 2 * (b + 1) and b < 2 * (a + 1) for a, b in ((i, j), (length - 1 - i, length - 1 - j)))
    share = 0 if measure.metric == "euclidean" else 1 if measure.band == "free" else measure.window
    return abs(i - j) <= math.ceil(round(share * length, 9))


def plain_cost(a: np.ndarray, b: np.ndarray, measure: Measure) -> float:
    """Of two `(channels, length)` series: DTW's sum of squares, or the length less the common subsequence's."""
    length, lcss = a.shape[1], measure.metric == "lcss"
    gaps = ((a[:, :, None].astype(float) - b[:, None]) ** 2).sum(axis=0).tolist()
    table = [[0.0 if lcss or i == j == 0 else math.inf for j in range(length + 1)] for i in range(length + 1)]
    for i in range(length):
        for j in range(length):
            if lcss:
                pair = allowed(i, j, length, measure) and gaps[i][j] <= measure.epsilon**2 * len(a)
                table[i + 1][j + 1] = max(table[i][j] + pair, table[i][j + 1], table[i + 1][j])
            elif allowed(i, j, length, measure):
                table[i + 1][j + 1] = gaps[i][j] + min(table[i][j], table[i][j + 1], table[i + 1][j])
    return length - table[-1][-1] if lcss else table[-1][-1]


def plain_distance(a: np.ndarray, b: np.ndarray, length: int, measure: Measure) -> float:
    a, b = (np.interp(np.linspace(0, 1, length), np.linspace(0, 1, len(each)), each) for each in (a, b))
    cost = plain_cost(*((each[None] - each.mean()) / each.std() for each in (a, b)), measure)
    return cost / length if measure.metric == "lcss" else math.sqrt(cost)


def collected(series: list[np.ndarray], at_a_time: int = 1000) -> Collection:
    collection, items = Collection(), [series_item(index, values) for index, values in enumerate(series)]
    for start in range(0, len(items), at_a_time):
        collection.add(items[start : start + at_a_time])
    return collection


@given(seeds, measures, st.integers(1, 150), st.integers(3, 20), st.integers(1, 40), st.booleans(), st.integers(3, 200))
def test_search_returns_what_brute_force_does(seed, measure, count, length, k, ragged, at_a_time) -> None:
    random = np.random.default_rng(seed)
    query, *series = (random.normal(size=length + ragged * random.integers(4)).cumsum() for _ in range(count + 1))
    common = max(map(len, [query, *series]))
    truth = np.array([plain_distance(query, each, common, measure) for each in series])
    matches = collected(series, at_a_time).search(query, k=k, **measure.model_dump()).matches
    assert [match.distance for match in matches] == pytest.approx(np.sort(truth)[:k], abs=1e-4)
    assert [match.distance for match in matches] == pytest.approx(truth[[match.id for match in matches]], abs=1e-4)
    assert len({match.id for match in matches}) == len(matches)


@given(seeds, measures, st.integers(2, 20), st.integers(1, 3))
def test_no_bound_exceeds_the_cost(seed, measure, length, channels) -> None:
    first, *others = np.random.default_rng(seed).normal(size=(LANES + 1, channels, length)).cumsum(axis=2)
    query, series = Query.of(first, measure), np.array(others, np.float32)
    truth = np.array([plain_cost(query.series, each, measure) for each in series])
    block, around = np.moveaxis(series, 0, 2).reshape(channels, -1).copy(), envelope(query.series, query.band)
    assert warp_lanes(query.series, block, query.band, query.tolerance, float(FAR)) == pytest.approx(truth, rel=1e-4)
    starts = read_only(np.arange(LANES + 1) * first.size)
    bounds = _bounds(read_only(series.ravel()), starts, np.arange(LANES), around, query.tolerance)
    if measure.metric != "lcss":
        gains = lb_improvements(query.series, around, block, query.band)
        assert (gains >= 0).all()
        bounds += gains
    assert (bounds <= truth * (1 + 1e-4) + 1e-6).all()


@given(seeds, measures, st.integers(2, 70))
def test_the_envelope_is_tight(seed, measure, length) -> None:
    series, band = np.random.default_rng(seed).normal(size=(1, length)).astype(np.float32), band_of(length, measure)
    near = [series[0, first : last + 1] for first, last in band.T]
    assert envelope(series, band)[:, 0].tolist() == [[each.min() for each in near], [each.max() for each in near]]


@given(seeds, measures, st.integers(3, 40))
def test_the_path_explains_the_distance(seed, measure, length) -> None:
    random = np.random.default_rng(seed)
    query, other = random.normal(size=length).cumsum(), random.normal(size=length + 2).cumsum()
    found = collected([other]).search(query, details=True, **measure.model_dump())
    [match], common = found.matches, length + 2
    assert len(found.query) == len(match.values) == common
    assert all(allowed(i, j, common, measure) for i, j in match.path)
    gaps = np.array([found.query[i] - match.values[j] for i, j in match.path])
    steps = np.diff(np.reshape(match.path, (-1, 2)), axis=0)
    if measure.metric == "lcss":
        assert (np.abs(gaps) <= measure.epsilon + 1e-4).all() and (steps >= 1).all()
        assert match.distance == pytest.approx(1 - len(gaps) / common)
    else:
        assert (match.path[0], match.path[-1]) == ((0, 0), (common - 1, common - 1))
        assert set(map(tuple, steps)) <= {(0, 1), (1, 0), (1, 1)}
        assert match.distance == pytest.approx(np.linalg.norm(gaps), abs=1e-3)


@pytest.mark.parametrize(("scale", "offset"), [(1e300, 0), (1e-310, 0), (1, 1e15), (-1e307, 1e308)])
def test_scale_and_offset_do_not_matter(scale: float, offset: float) -> None:
    values = np.array([0.0, 3, 1, 4, 1, 5])
    found = collected([values * np.sign(scale)]).search(values * scale + offset)
    assert found.matches[0].distance == pytest.approx(0, abs=1e-5)


def test_a_short_query_does_not_flatten_longer_series() -> None:
    ramp = np.linspace(0, 1, 201)
    found = collected([ramp + np.sin(ramp * 4 * np.pi), ramp]).search([1, 2, 3]).matches
    assert [match.id for match in found] == [1, 0] and found[1].distance > 1


@pytest.mark.parametrize(
    ("values", "error", "words"),
    [
        ([], InvalidInput, "empty"),
        ([1], InvalidInput, "single"),
        ([2, 2, 2], InvalidInput, "constant"),
        ([1, math.nan], InvalidInput, "not finite"),
        ([1, -math.inf], InvalidInput, "not finite"),
        ([[1, 2], [3, 4]], InvalidInput, "not a list of numbers"),
        (["a", "b"], InvalidInput, "not a list of numbers"),
        (range(MAX_LENGTH + 1), TooLarge, "limit is 4096"),
    ],
)
def test_series_with_no_shape_are_refused(values, error, words) -> None:
    with pytest.raises(error, match=f"'sales'.*{words}"):
        series_item("sales", values)
    with pytest.raises(error, match=words):
        Collection().search(values)


@pytest.mark.parametrize("options", [{"k": 0}, {"windw": 1}, {"metric": "lcss", "band": "itakura"}, {"window": 2}])
def test_wrong_options_are_refused(options) -> None:
    with pytest.raises(InvalidOptions):
        Collection().search([1, 2], **options)
