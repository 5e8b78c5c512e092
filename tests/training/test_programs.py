"""A real program's chart gets labels that agree with what it was asked to draw."""

import numpy as np
import pytest

from benchmarks.score import LOOSE, score_series
from training.generator.dice import Dice
from training.mixture import Mixture
from training.programs.catalogue import PROGRAMS, drawn
from training.programs.spec import make_spec, typeset
from training.programs.store import load, save
from training.targets import targets
from unchart import extract
from unchart.drawing.text import Role
from unchart.vision.maps import SIDE_UNIT, Ink

INKS = {
    "line": Ink.LINE,
    "bar": Ink.BAR,
    "histogram": Ink.BAR,
    "scatter": Ink.MARKER,
    "area": Ink.AREA,
    "pie": Ink.SLICE,
}


@pytest.fixture(scope="module")
def stored():
    return [one for _, one in drawn("matplotlib", range(8), plain=True)]


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_part_of_a_spec_has_a_colour_of_its_own(name):
    for seed in range(6):
        spec = make_spec(seed, *PROGRAMS[name][1:])
        assert len(set(spec.colours.values())) == len(spec.colours)
        assert [one.colour for one in spec.series] == [spec.colours[f"series{i}"] for i in range(len(spec.series))]


def test_markup_is_given_in_a_programs_own():
    assert typeset(r"\{x}_{0} = 10^{−3} %", "$^{@}$", "$_{@}$", "$@$", lambda c: c.replace("%", r"\%")) == (
        r"$x$$_{0}$ = 10$^{-3}$ \%"
    )


def test_marks_keys_and_names_are_found_by_their_colours(stored):
    assert len(stored) >= 6
    for chart, _, _ in stored:
        inks, series = set(np.unique(chart.labels.ink)), chart.truth["series"]
        assert {INKS[one["kind"]] for one in series} <= inks
        keyed = [text for text in chart.labels.texts if text.links.before]
        assert all(text.role == Role.LEGEND for text in keyed)
        assert bool(keyed) == (Ink.SWATCH in inks) == (chart.truth["kind"] == "pie" or bool(series[0]["name"]))


def test_the_truth_is_what_the_picture_shows(stored):
    whole = [chart for chart, _, _ in stored if len(chart.labels.areas) == 1]
    readings = [[one.model_dump() for found in extract(chart.image).charts for one in found.series] for chart in whole]
    assert (
        np.median([score_series(chart.truth, own, LOOSE)[0] for chart, own in zip(whole, readings, strict=True)]) > 0.95
    )


def test_a_stored_chart_comes_back_whole_and_joins_the_mixture(stored, tmp_path):
    save(path := tmp_path / "matplotlib" / "0.pickle", stored[0])
    before, after = stored[0].chart, load(path).chart
    assert np.array_equal(before.image, after.image)
    assert all(map(np.array_equal, before.labels.planes, after.labels.planes))
    assert Mixture(tmp_path).program(Dice(1)).truth == before.truth
    assert not Mixture(tmp_path, without=["matplotlib"]).charts


def test_a_cell_in_a_plot_knows_how_far_its_sides_are(stored):
    chart = next(chart for chart, _, _ in stored if chart.truth["kind"] != "pie")
    area, window = chart.labels.areas[0], targets(chart, 0, 0, 1280, 1024)
    column, row = (int(at) // 4 * 4 + 2 for at in area.centre)
    [sides] = window.at(np.array([row // 2]), np.array([column // 2]))["sides"]
    wanted = column - area.left, row - area.top, area.right - column, area.bottom - row
    assert np.expm1(sides) * SIDE_UNIT == pytest.approx(wanted, abs=0.1)
