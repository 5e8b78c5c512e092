"""The fit of the confidence, on readings whose chances are known."""

import numpy as np
from pytest import approx
from scipy.special import expit

from benchmarks.calibrate import Image, cross_validate, figures, fit


def readings(count, charts, judged_apart):
    rng = np.random.default_rng(0)
    for index in range(count):
        evidence = [{"hidden": float(rng.random() < 0.3), "gaps": float(rng.random() < 0.5)} for _ in range(charts)]
        wrong = [bool(rng.random() > expit(3 - 3 * own["hidden"])) for own in evidence]
        yield Image("made", str(index), False, float(not any(wrong)), evidence, wrong if judged_apart else [])


def test_the_weights_are_found_from_charts_and_from_whole_pages():
    for images in (readings(1200, 1, True), readings(1200, 3, False)):
        weights = fit(list(images))
        assert (weights["bias"], weights["hidden"], weights["gaps"]) == approx((3, 3, 0), abs=0.5)


def test_held_out_figures():
    images = list(readings(400, 1, True))
    cross_validate(images)
    clear = [image for image in images if not image.evidence[0]["hidden"]]
    found = figures(images)
    assert found["trusted"] == len(clear)
    assert found["misled"] == found["silent"] == approx(np.mean([image.wrong[0] for image in clear]))
