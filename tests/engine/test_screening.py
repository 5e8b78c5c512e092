"""Regions of a document's page that are turned away before they are drawn, and those that must not be."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from unchart.arrays import components
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.figures.regions import may_hold_figures
from unchart.figures.screening import may_be_chart
from unchart.intake.objects import Graphic, Paint, Run

EM, PAGE = 10, Box(0, 0, 1700, 2200)
WORDS = ["Board of directors", "Risk committee", "10.1. Background information"]


def drawn(*box, tint=0, segments=5, pixels=0):
    return Graphic(Box(*box), segments, pixels, Paint((tint, 90, 90, 255), None))


def line(string, centre=(0, 0)):
    return Run(Text(string, 1, centre, 20, 7, 0, (1,)), centre, centre, EM, 0)


def with_values(cells):
    return cells, [line("42", cell.box.centre) for cell in cells]


def grid(tint):
    return [drawn(80 * c, 20 * r, 80 * c + 80, 20 * r + 20, tint=tint(r, c)) for r in range(5) for c in range(4)]


def test_a_table_is_turned_away_and_a_heat_map_is_not():
    assert not may_be_chart(*with_values(grid(lambda row, column: row % 2)), EM)
    assert may_be_chart(*with_values(grid(lambda row, column: 4 * row + column)), EM)


def test_stacks_of_full_width_that_hold_their_values_are_no_table():
    cuts = [(0, 70 + 13 * row, 300 - 9 * row, 400) for row in range(6)]
    cells = [drawn(at[n], 20 * row, at[n + 1], 20 * row + 20, tint=n) for row, at in enumerate(cuts) for n in range(3)]
    assert may_be_chart(*with_values(cells), EM)


BOXES = [drawn(0, 0, 90, 40), drawn(120, 0, 190, 40), drawn(0, 60, 140, 100)]
ARROWHEADS = [drawn(n, 50, n + 8, 58, segments=12) for n in (10, 40, 70)]


def test_a_diagram_of_words_is_turned_away():
    assert not may_be_chart(BOXES + ARROWHEADS, list(map(line, WORDS)), EM)


@pytest.mark.parametrize(
    "labels",
    [
        ["1.2 million", "3.4 million"],
        ["Wind and solar power 45%", "All other sources 55%"],
        ["January 2020 February 2020 March 2020"],
        ["North America: 120", "Latin America (340)"],
        ["Q1 2020", "Q2 2020"],
        ["ABCD", "ABCE", "\ufffd\ufffd"],
    ],
)
def test_any_sign_of_numbers_gets_a_look(labels):
    assert may_be_chart(BOXES, list(map(line, WORDS + labels)), EM)


@pytest.mark.parametrize(
    "graphics",
    [
        [drawn(0, 0, 200, 100, segments=0, pixels=80_000)],
        [drawn(9 * n, 110, 9 * n + 6, 118, segments=12 + n) for n in range(3)],
        [drawn(0, 0, 50, 100, segments=9), drawn(50, 0, 100, 100, tint=200, segments=9)],
    ],
    ids=["bitmap", "outlined labels", "pie"],
)
def test_what_needs_no_numbers_in_the_text_layer_gets_a_look(graphics):
    assert may_be_chart(BOXES + graphics, list(map(line, WORDS)), EM)


def test_thin_bars_are_told_from_rules():
    assert may_hold_figures([drawn(100 + 5 * n, 900 - 17 * n, 103 + 5 * n, 1000) for n in range(20)], PAGE)
    assert not may_hold_figures([drawn(100, 40 * n, 900 + 300 * (n % 2), 40 * n + 2) for n in range(40)], PAGE)


def test_components_are_those_of_scipy():
    for linked in np.random.default_rng(0).random((50, 12, 12)) < 0.07:
        count, labels = connected_components(linked, directed=False)
        assert components(linked) == [np.flatnonzero(labels == label).tolist() for label in range(count)]
