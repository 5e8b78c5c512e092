"""Correcting ticks and axes."""

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import Deployment
from tests.workbench.charts import (
    FALLING,
    RISING,
    YEARS,
    bars_beside_a_line,
    chart,
    dated_and_logarithmic,
    diverging,
    stack,
)
from tests.workbench.driving import (
    choose,
    click_at,
    column,
    correct_tick,
    drag_in_picture,
    enter,
    keys,
    labelled,
    open_file,
    pixel_of,
    place,
    press,
    reload,
    stored,
    texts,
)

READ_NUMBERS = """async (texts) => {
  const { numberIn } = await import("./workbench/chart/values.js");
  return texts.map((text) => { try { return numberIn(text); } catch { return null; } });
}"""
NUMBERS = {
    **{"1,000": 1000, "1k": 1000, "1 000": 1000, "1,5": 1.5, "0,125": 0.125, "1.000,5": 1000.5, "1,234.5": 1234.5},
    **{"2.5M": 2.5e6, "1.1k": 1100, "−3": -3, "-$4": -4, "12%": 12, "1e-3": 0.001, ".5": 0.5, "1.000.000": 1e6},
    **dict.fromkeys(["", "k", "1,2,3", "1.2.3", "2020-03", "1e999", "five"]),
}


def test_numbers_are_read_as_people_write_them(page: Page) -> None:
    assert dict(zip(NUMBERS, page.evaluate(READ_NUMBERS, list(NUMBERS)), strict=True)) == NUMBERS


def test_tick_corrections_add_up_and_touch_only_their_own_panel(page: Page, site: Deployment) -> None:
    open_file(page, bars_beside_a_line())
    bars, line = stored(site, page.url)
    keys(page, "-", "-")
    click_at(page, [line["bbox"][0] + 20, 200])
    correct_tick(page, "y", 650, "65")
    correct_tick(page, "y", 60, "60")
    assert column(page, 1) == pytest.approx([30 + 0.6 * value for value in RISING], abs=0.3)

    reload(page)
    correct_tick(page, "y", 60, "55")  # with 65 as it was typed, a step is now 10
    assert column(page, 1) == pytest.approx([-5 + 1.2 * value for value in RISING], abs=0.6)
    first, second = stored(site, page.url)
    assert first == bars and second["reviewed"]
    assert [point["y"] for point in second["series"][0]["points"]] == column(page, 1)

    press(page, "Set the y axis")
    page.get_by_role("button", name="Open chart 0").focus()
    keys(page, "Enter")
    expect(labelled(page, "y lower value")).to_have_count(0)
    correct_tick(page, "y", 50, "5")
    [bar, *_] = stored(site, page.url)[0]["series"][0]["points"]
    assert (bar["y"], bar["low"], bar["high"]) == pytest.approx((3, 2.6, 3.4), abs=0.05)
    assert stored(site, page.url)[1] == second


def test_a_tick_is_typed_by_keyboard_and_nonsense_is_refused(page: Page) -> None:
    open_file(page, chart())
    page.get_by_role("button", name="Correct the y tick 100").focus()
    keys(page, "Enter")
    page.keyboard.type("850")
    expect(labelled(page, "Value of the y tick")).to_have_value("850")
    keys(page, "Enter")
    assert column(page, 1) == pytest.approx([8.5 * value for value in RISING], abs=8)

    correct_tick(page, "y", 850, "1k")
    before = column(page, 1)
    assert before == pytest.approx([10 * value for value in RISING], abs=10)
    for text, message in (("lots", "“lots” is not a number"), ("0", "must differ")):
        correct_tick(page, "y", 1000, text)
        expect(page.locator(".problem")).to_contain_text(message)
        keys(page, "Escape")
    assert column(page, 1) == before


def test_any_axis_is_set_and_a_series_moves_to_a_new_one(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    [read] = stored(site, page.url)
    press(page, "Add an axis")
    choose(page, "Scale", "log")
    labelled(page, "y2 lower value").fill("1")
    press(page, "Pick the y2 upper place")
    click_at(page, pixel_of(read, 2018, 50))
    enter(page, "y2 upper value", "10")
    enter(page, "Unit of y2", "t")
    labelled(page, "Name of series 1").click()
    choose(page, "Axis of the series", "y2 axis")
    assert column(page, 1) == pytest.approx(RISING, abs=1)
    assert column(page, 2) == pytest.approx([10 ** (value / 50) for value in FALLING], rel=0.04)

    press(page, "Set the x axis")
    choose(page, "Scale", "time")
    labelled(page, "x left value").fill("2020-03-01")
    enter(page, "x right value", "2020-03-07")
    assert texts(page, 0) == [f"2020-03-0{day}" for day in range(1, len(YEARS) + 1)]
    [saved] = stored(site, page.url)
    assert (saved["series"][1]["axis"], saved["axes"]["y2"]["unit"], saved["axes"]["x"]["scale"]) == ("y2", "t", "time")


def test_ticks_in_perspective_keep_their_spacing(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    [read] = stored(site, page.url)
    for tick in read["axes"]["y"]["ticks"]:
        tick["pixel"] += tick["value"] * (100 - tick["value"]) / 250
    site.http.put(f"/jobs/{place(page.url)['job']}/charts", json={"charts": [read]}).raise_for_status()
    reload(page)
    before = column(page, 1)
    correct_tick(page, "y", 100, "200")
    assert column(page, 1) == pytest.approx([2 * value for value in before], abs=0.06)


def test_a_stack_keeps_its_own_values(page: Page, site: Deployment) -> None:
    open_file(page, stack())
    correct_tick(page, "y", 0, "10")
    correct_tick(page, "y", 100, "210")
    assert column(page, 1) + column(page, 2) == pytest.approx([70, 110, 50, 40, 20, 80], abs=1.5)
    keys(page, "Control+z", "Control+z")

    lower, upper = (series["points"][0]["pixel"] for series in stored(site, page.url)[0]["series"])
    drag_in_picture(page, lower, [lower[0], (lower[1] + upper[1]) / 2])
    assert column(page, 1) + column(page, 2) == pytest.approx([40, 50, 20, 10, 10, 40], abs=1)


def test_a_diverging_bar_keeps_its_printed_sign(page: Page, site: Deployment) -> None:
    open_file(page, diverging())
    [read] = stored(site, page.url)
    bar = read["series"][0]["points"][0]
    bar["y"] = 30  # as where the bar's label is printed without its sign
    site.http.put(f"/jobs/{place(page.url)['job']}/charts", json={"charts": [read]}).raise_for_status()
    reload(page)
    keys(page, "]", "Shift+ArrowDown")
    assert column(page, 1)[0] == pytest.approx(30 + 10 * read["axes"]["y"]["resolution"], abs=0.5)


def test_dates_and_logarithms_follow_a_moved_point(page: Page, site: Deployment) -> None:
    open_file(page, dated_and_logarithmic())
    first, second, *_ = (point["pixel"] for point in stored(site, page.url)[0]["series"][0]["points"])
    drag_in_picture(page, first, [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2])
    assert texts(page, 0)[0] in ("2020-01-16", "2020-01-17")
    assert column(page, 1)[0] == pytest.approx(10**0.5, rel=0.04)
