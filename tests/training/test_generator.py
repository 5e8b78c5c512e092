"""The generator's pictures, labels and truth agree with each other."""

import json

import numpy as np
import pytest

from training.generator import KINDS, generate
from training.generator.fonts import printed
from training.generator.numerals import Numerals
from training.targets import targets
from unchart.drawing.text import Role
from unchart.vision.maps import Ink

MARKS = {
    "line": Ink.LINE,
    "bar": Ink.BAR,
    "scatter": Ink.MARKER,
    "area": Ink.AREA,
    "pie": Ink.SLICE,
    "histogram": Ink.BAR,
    "box": Ink.BOX,
    "combo": Ink.BAR,
}


def test_a_seed_always_gives_the_same_figure() -> None:
    first, other, again = generate(3), generate(4), generate(3)
    assert np.array_equal(first.image, again.image)
    assert first.truth == again.truth != other.truth


@pytest.mark.parametrize("kind", MARKS)
def test_a_plain_chart_has_its_marks_inside_one_plot_area(kind: str) -> None:
    for seed in range(3):
        chart = generate(seed, kind, plain=True)
        (area,) = chart.labels.areas
        marks = chart.labels.ink == MARKS[kind]
        assert marks[area.grown(8).window].sum() == marks.sum() > 0
        assert json.loads(json.dumps(chart.truth))["kind"] == kind
        assert all(series["points"] for series in chart.truth["series"])


@pytest.mark.parametrize("seed", range(6))
def test_the_truth_of_a_scatter_chart_lies_where_its_markers_are(seed: int) -> None:
    chart = generate(seed, "scatter", plain=True)
    (area,), scale = chart.labels.areas, chart.truth["series"][0]["y"]
    values = np.array([y for series in chart.truth["series"] for _, y in series["points"]])
    shares = (np.log10(values) if scale["scale"] == "log" else values) / scale["span"]
    rows = np.array(chart.labels.centres)[:, 1]
    assert np.ptp(rows + shares * area.height) < 1e-6


def test_pictures_without_a_chart_have_no_plot_area() -> None:
    for seed in range(8):
        chart = generate(seed, "none")
        assert not chart.labels.plot.any()
        assert set(np.unique(chart.labels.ink)) <= {Ink.BACKGROUND, Ink.FOREIGN}


def test_mixed_figures_show_every_class_and_role() -> None:
    labels = [generate(seed).labels for seed in range(70)]
    assert {int(ink) for one in labels for ink in np.unique(one.ink[::2, ::2])} == set(Ink)
    assert {text.role for one in labels for text in one.texts} >= set(Role) - {Role.OFFSET}


def test_an_unknown_kind_is_refused_with_the_choices() -> None:
    with pytest.raises(ValueError, match=", ".join(KINDS)):
        generate(0, "radar")


@pytest.mark.parametrize(
    ("form", "value", "digits", "expected"),
    [
        (Numerals(thousands=" ", minus="−"), -41856, 0, "-41 856"),
        (Numerals(thousands=".", decimal=","), 1234.5, 1, "1.234,5"),
        (Numerals(multiples=("k", "M", "B"), prefix="$"), 2.5e6, 0, "$2.5M"),
        (Numerals(scientific="{m}×10^{{{e}}}"), 0.002, 3, "2×10^-3"),
        (Numerals(suffix="%"), -0.001, 0, "0%"),
    ],
)
def test_numbers_are_printed_as_a_reader_should_return_them(
    form: Numerals, value: float, digits: int, expected: str
) -> None:
    assert printed(form.write(value, digits)) == expected


def test_targets_of_a_window_line_up_with_the_labels() -> None:
    chart, left, top = generate(1, "scatter", plain=True), 10, 6
    window = targets(chart, left, top, 896, 640)
    for x, y in chart.labels.centres:
        assert window.flags[int(y - top) // 2, int(x - left) // 2, 1] > 0.7
    for text in chart.labels.texts:
        if text.centre[0] > left + 2 and text.centre[1] > top + 2:
            cell = int(text.centre[1] - top) // 2, int(text.centre[0] - left) // 2
            assert window.flags[cell][3] >= 0.5
            assert window.lines[window.owner[cell]][1] == text.role
