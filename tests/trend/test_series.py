"""The series rule, the summary, and the trend of a whole chart."""

from typing import Any

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from unchart.schema.errors import InvalidInput
from unchart.schema.trend import Trend
from unchart.trend import combine, needs_picture, of_chart, of_series, of_values, unordered

T = np.linspace(0, 1, 300)
NOISE = np.random.default_rng(0).normal(size=300)
SERIES = st.lists(st.integers(-1000, 1000), min_size=2, max_size=60).map(lambda values: np.array(values, float))
OPPOSITE = {"increasing": "decreasing", "decreasing": "increasing", "neither": "neither"}
UP, DOWN, LEVEL = of_values([1, 2, 3]), of_values([3, 2, 1]), of_values([2, 2, 2])


@pytest.mark.parametrize(
    ("values", "label", "shape"),
    [
        (T + 0.03 * NOISE, "increasing", "steady"),
        (np.exp(4 * T), "increasing", "accelerating"),
        (np.exp(-30 * T) + 0.01 * NOISE, "decreasing", "slowing"),
        ((T > 0.5) * 1.0, "increasing", "step"),
        (3 * T + 0.8 * np.sin(30 * T), "increasing", "uneven"),
        (np.sin(np.pi * T), "neither", "peak"),
        ((T - 0.5) ** 2, "neither", "trough"),
        (np.sin(25 * T), "neither", "cyclical"),
        (NOISE + 0.5 * T, "neither", "flat"),
        (np.full(9, 0.1) * 3, "neither", "flat"),
    ],
)
def test_labels_and_shapes(values: Any, label: str, shape: str) -> None:
    trend = of_values(values)
    assert (trend.label, trend.shape) == (label, shape)


@given(SERIES, st.floats(1e-6, 1e6), st.integers(-(10**6), 10**6))
def test_shifting_and_scaling_keep_the_label(values: Any, scale: float, shift: int) -> None:
    moved = of_values((values + shift) * scale, np.arange(len(values)) * scale + shift)
    assert moved.label == of_values(values).label


@given(SERIES)
def test_negating_swaps_the_label(values: Any) -> None:
    assert of_values(-values).label == OPPOSITE[str(of_values(values).label)]


@given(SERIES, st.integers(2, 30))
def test_tracing_a_curve_densely_keeps_its_label(values: Any, density: int) -> None:
    x = np.arange((len(values) - 1) * density + 1) / density
    assert of_values(np.interp(x, np.arange(len(values)), values), x).label == of_values(values).label


@given(st.lists(st.none() | st.floats(-1e99, 1e99), min_size=1, max_size=20))
def test_any_values_with_gaps_give_valid_json(values: list[float | None]) -> None:
    assume(any(value is not None for value in values))
    trend = of_values(values)
    assert Trend.model_validate_json(trend.model_dump_json()) == trend


def test_a_fast_cycle_does_not_alias_into_a_drift() -> None:
    assert of_values(np.sin(np.linspace(0, 2 * np.pi * 256.4, 50_000))).label == "neither"


def test_dense_tracing_does_not_make_a_wander_significant() -> None:
    dense = np.interp(np.linspace(0, 5, 700), np.arange(6), [1, 4, 2, 5, 1, 3])
    assert of_values(dense).p_value > 0.3 > 1e-6 > of_values(T + 0.1 * NOISE).p_value  # type: ignore[operator]


def test_a_move_too_small_for_its_axis_is_level() -> None:
    assert [of_series(T, 50 + T, span=span).label for span in (100, 5)] == ["neither", "increasing"]


def test_order_comes_from_x_and_a_log_axis_is_read_in_decades() -> None:
    assert of_values([1, 2, 3], ["2021-03", "2020-11", "2020-01-15"]).label == "decreasing"
    growth = of_series(T, 10 ** (3 * T), log=True, span=3)
    assert (growth.shape, growth.slope) == ("steady", pytest.approx(3))


@pytest.mark.parametrize(
    ("trend", "summary"),
    [
        (
            of_values([100, 70, 66, 64, 61, 60, 58], range(2012, 2019), "Exports"),
            "Exports fell 42% from 2012 to 2018, most steeply in 2013.",
        ),
        (
            of_series([0, 1], [12, 30], labels=["Q1", "Q2"], unit="%"),
            "The series rose from 12% to 30% between Q1 and Q2.",
        ),
        (of_values([1, 4, 7500, 3, 1], range(2001, 2006)), "The series rose to a peak of 7,500 in 2003, then fell."),
        (of_series([0, 1], [0.1, 0.9], calibrated=False), "The series rose."),
        (of_values([None, 5]), "The series has a single point, which shows no trend."),
        (of_chart([UP, UP, DOWN]), "Of 3 series, 2 rose and 1 fell."),
    ],
)
def test_summaries(trend: Trend, summary: str) -> None:
    assert trend.summary == summary


def test_segments_run_between_the_turning_points() -> None:
    segments = of_values([0, 5, 10, 6, 2, 9], list("abcdef")).segments or []
    assert [(each.start, each.end, each.change) for each in segments] == [("a", "c", 10), ("c", "e", -8), ("e", "f", 7)]


@pytest.mark.parametrize(
    ("y", "x", "cause"),
    [([], None, "no finite"), ([None, np.nan], None, "no finite"), ([1, np.inf], None, "inf at index 1"),
     ([1, 2], [1], "2 values but 1"), (["a"], None, "list of numbers"), ([[1, 2]], None, "not a table")],
)  # fmt: skip
def test_bad_values_name_their_cause(y: Any, x: Any, cause: str) -> None:
    with pytest.raises(InvalidInput, match=cause):
        of_values(y, x)


@pytest.mark.parametrize(
    ("trends", "label"),
    [([UP, UP, LEVEL], "increasing"), ([UP, DOWN], "neither"), ([DOWN, LEVEL, LEVEL], "neither"), ([], None),
     ([DOWN, unordered()], "decreasing")],
)  # fmt: skip
def test_a_chart_follows_most_of_its_series(trends: list[Trend], label: str | None) -> None:
    assert of_chart(trends).label == label


def test_the_picture_overrules_only_a_doubtful_reading() -> None:
    picture = Trend(label="decreasing", confidence=0.95, source="picture")
    assert not needs_picture(UP, 0.95)
    assert combine(UP, 0.95, picture) == combine(UP, 0.1, None) == UP
    assert [combine(unordered(), confidence, picture).label for confidence in (0.6, 0.1)] == [None, "decreasing"]
    overruled = combine(UP, 0.1, picture)
    assert (overruled.label, overruled.source) == ("decreasing", "picture")
    assert overruled.confidence < picture.confidence
