"""The less common kinds in the workbench: what is shown of each, and what a correction keeps."""

import numpy as np
import pytest
from playwright.sync_api import Page, expect

from tests.deployment import Deployment
from tests.engine import test_forests, test_kinds, test_survival
from tests.engine.drawing import drawing
from tests.workbench.driving import card, column, correct_tick, enter, labelled, open_file, stored, texts


def test_a_forest_plot_lists_its_studies_and_keeps_its_summary(page: Page, site: Deployment) -> None:
    with drawing(size=(9, 4)) as drawn:
        test_forests.draw(drawn)
        open_file(page, drawn.saved("png"))
    assert (texts(page, 0), column(page, 1)) == (test_forests.NAMES, test_forests.effects(True)[:, 0].tolist())
    expect(card(page, "Table").get_by_text("summary")).to_have_count(1)
    enter(page, "Series 0 at All trials", "0.75")
    point = stored(site, page.url)[0]["series"][0]["points"][-1]
    assert (point["y"], point["low"], point["summary"]) == (0.75, test_forests.effects(True)[-1, 1], True)


def test_censor_times_and_numbers_at_risk_are_shown_corrected_and_rescaled(page: Page, site: Deployment) -> None:
    with drawing(size=(7.5, 5.5)) as drawn:
        test_survival.draw(drawn, test_survival.arms(2))
        open_file(page, drawn.saved("png"))
    marks = page.locator(".overlay .censored").first
    assert marks.get_attribute("d").count("M") == len(stored(site, page.url)[0]["series"][0]["censored"]) > 5
    enter(page, "Censor times", "30; 12.5")
    enter(page, "Numbers at risk", "0: 80; 12: sixty")
    expect(page.get_by_role("alert").filter(has_text="sixty")).to_be_visible()
    enter(page, "Numbers at risk", "0: 80; 12: 60")
    assert marks.get_attribute("d").count("M") == 2
    correct_tick(page, "x", 60, "600")
    series = stored(site, page.url)[0]["series"][0]
    assert series["censored"] == pytest.approx([125, 300], abs=0.5)
    assert [(row["x"], row["count"]) for row in series["at_risk"]] == [(0, 80), (pytest.approx(120, abs=0.5), 60)]


def test_error_bars_along_x_follow_their_axis(page: Page, site: Deployment) -> None:
    with drawing() as drawn:
        drawn.ax.errorbar([2, 4, 6, 8], [3, 7, 4, 8], xerr=0.8, fmt="o")
        drawn.ax.set(xlim=(0, 10), ylim=(0, 10))
        open_file(page, drawn.saved("pdf"), "chart.pdf")
    card(page, "Table").locator("td:nth-child(2) input").first.focus()
    enter(page, "x_high of the point", "3")
    correct_tick(page, "x", 10, "100")
    point = stored(site, page.url)[0]["series"][0]["points"][0]
    assert (point["x_low"], point["x"], point["x_high"]) == pytest.approx((12, 20, 30), abs=0.2)


def waterfall(drawn) -> None:
    drawn.ax.bar(["Start", "Sales", "Fees", "Rent", "End"], [60, 30, 15, -40, 65], 0.7, [0, 60, 90, 105, 0])
    drawn.ax.set_ylim(0, 120)


def radar(drawn) -> None:
    drawn.figure.clear()
    ax, angles = drawn.figure.add_subplot(projection="polar"), np.linspace(0, 2 * np.pi, 7)
    ax.plot(angles, [3, 4, 2, 5, 4, 3, 3])
    ax.set(xticks=angles[:-1], xticklabels=test_kinds.MONTHS, ylim=(0, 6))


@pytest.mark.parametrize(
    ("kind", "draw", "cell"),
    [
        ("candlestick", lambda drawn: test_kinds.draw_prices(drawn.ax), "Series 0 at 2024-03-05"),
        ("heatmap", lambda drawn: test_kinds.draw_cells(drawn, test_kinds.CELLS), "Lima at Feb"),
        ("waterfall", waterfall, "Series 0 at Sales"),
        ("radar", radar, "Series 0 at Feb"),
    ],
)
def test_a_typed_value_changes_one_point_and_the_kind_stays(page: Page, site: Deployment, kind, draw, cell) -> None:
    with drawing(size=(7, 5.5)) as drawn:
        draw(drawn)
        open_file(page, drawn.saved("png"))
    [read], value = stored(site, page.url), round(float(labelled(page, cell).input_value()) + 0.5, 1)
    enter(page, cell, str(value))
    [chart] = stored(site, page.url)
    before, after = ([point["y"] for series in each["series"] for point in series["points"]] for each in (read, chart))
    assert (read["kind"], chart["kind"]) == (kind, kind)
    assert [new for old, new in zip(before, after, strict=True) if old != new] == [value]
