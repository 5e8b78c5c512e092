import json

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unchart
from benchmarks.score import LOOSE, score_image, score_series, summarise
from tests.engine.drawing import ys
from training.generator import generate

FLOORS = {"line": 0.8, "bar": 0.8, "area": 0.8, "scatter": 0.8, "pie": 0.8, "histogram": 0.7}
SEEDS = range(9_000_000, 9_000_012)  # far from those that the models were trained on


def score(chart, image):
    series = [s.model_dump() for found in unchart.extract(image).charts for s in found.series]
    return score_series(chart.truth, series, LOOSE)[0]


@pytest.mark.parametrize("kind", FLOORS)
def test_accuracy_floor(kind, tmp_path):
    rows = []
    for seed in SEEDS:
        chart, truth = generate(seed, kind, plain=True), tmp_path / f"{seed}.json"
        truth.write_text(json.dumps(chart.truth))
        [outcome] = unchart.extract_many([chart.image])
        rows.append(score_image(truth, outcome.model_dump() if isinstance(outcome, unchart.Result) else {}))
    assert summarise(rows)["score"] >= FLOORS[kind]


def test_the_same_input_gives_the_same_output():
    image = generate(SEEDS[0], "line", plain=True).image
    assert unchart.extract(image).model_dump_json() == unchart.extract(image).model_dump_json()


@pytest.mark.parametrize("seed", SEEDS)
def test_scaling_padding_and_recolouring_leave_the_values_alone(seed):
    """Drawn by NumPy, since Hypothesis mixes in constants from the source and so draws anew after any edit."""
    rng = np.random.default_rng(seed)
    chart, zoom = generate(seed, str(rng.choice(["line", "bar", "pie"])), plain=True), rng.uniform(1, 1.8)
    changed = cv2.resize(chart.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    margins = rng.integers(0, 60, 4).tolist()
    changed = cv2.copyMakeBorder(changed, *margins, cv2.BORDER_CONSTANT, value=chart.image[0, 0].tolist())
    changed = np.ascontiguousarray(changed[..., rng.permutation(3)])
    if chart.truth["kind"] == "pie":
        before, after = (ys(unchart.extract(image).charts[0].series[0]) for image in (chart.image, changed))
        assert after == pytest.approx(before, rel=0.02, abs=0.3)
    else:
        assert score(chart, changed) >= score(chart, chart.image) - 0.1


@settings(max_examples=25)
@given(
    seed=st.sampled_from(SEEDS),
    corner=st.tuples(st.floats(0, 0.9), st.floats(0, 0.9)),
    size=st.tuples(st.integers(1, 500), st.integers(1, 500)),
    kind=st.sampled_from([None, "line", "bar", "pie", "scatter", "box", "area", "histogram"]),
)
def test_any_scrap_of_a_chart_gets_a_result_or_a_refusal(seed, corner, size, kind):
    image = generate(seed, plain=True).image
    top, left = np.multiply(corner, image.shape[:2]).astype(int)
    [outcome] = unchart.extract_many([image[top : top + size[0], left : left + size[1]]], {"kind": kind})
    if isinstance(outcome, unchart.Result):
        assert unchart.Result.model_validate_json(outcome.model_dump_json()).charts
    else:
        assert outcome.code in ("no_chart_found", "unsupported_chart"), outcome.__cause__
