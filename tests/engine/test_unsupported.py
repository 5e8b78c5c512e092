"""Kinds that are not read are refused as such, and never given as another kind."""

import numpy as np
import pytest

from tests.engine.drawing import drawing
from tests.engine.unsupported import KINDS
from unchart.drawing.text import Text
from unchart.page import Page
from unchart.schema.errors import NoChartFound, UnsupportedChart
from unchart.vision.unsupported import refusal_for


def test_every_picture_is_refused_and_most_as_unsupported():
    codes = []
    for draw in KINDS:
        with drawing() as drawn:
            drawn.figure.clear()
            draw(drawn.figure)
            with pytest.raises((UnsupportedChart, NoChartFound)) as refusal:
                drawn.read()
        codes.append(refusal.value.code)
    assert codes.count("unsupported_chart") >= 0.7 * len(KINDS)


@pytest.mark.parametrize("draw", KINDS)
def test_a_page_gives_only_the_chart_beside_it(draw):
    with drawing(size=(12, 4.5)) as drawn:
        drawn.figure.clear()
        left, right = drawn.figure.subfigures(1, 2, wspace=0.15)
        draw(left)
        right.subplots().bar(["North", "South", "West"], [30, 50, 20])
        chart = drawn.read_as("pdf")
    assert (chart.kind, [round(point.y) for point in chart.series[0].points]) == ("bar", [30, 50, 20])


def test_the_diagonal_of_a_table_is_no_slanted_axis():
    page = Page(np.full((300, 400, 3), 255, np.uint8), (400, 300))
    cells = [
        Text(str(value), 0.99, (40 + 60 * column, 30 + 40 * row), 14, 10, 0, (1.0,))
        for (row, column), value in np.ndenumerate(np.arange(25).reshape(5, 5))
    ]
    assert refusal_for(page, cells) is None
    assert "slanted axes" in str(refusal_for(page, cells[::6]))
