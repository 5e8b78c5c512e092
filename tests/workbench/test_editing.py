"""Correcting points, series and whole charts with the mouse and the keyboard."""

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import BLANK, Deployment
from tests.workbench.charts import FALLING, PLACES, RISING, YEARS, bars_beside_a_line, chart, pie, report
from tests.workbench.driving import (
    card,
    choose,
    click_at,
    column,
    correct_tick,
    drag,
    drag_in_picture,
    enter,
    keys,
    labelled,
    on_screen,
    open_file,
    pixel_of,
    place,
    press,
    settle,
    stored,
    texts,
)

MIDDLE = "canvas => [...canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data]"


def test_points_are_moved_added_and_deleted_and_all_is_undone(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    [read] = stored(site, page.url)
    drag_in_picture(page, pixel_of(read, 2016, 14), pixel_of(read, 2016.02, 40))
    press(page, "Add points")
    click_at(page, pixel_of(read, 2017.5, 60))
    press(page, "Move")
    click_at(page, pixel_of(read, 2021, 64))
    press(page, "Delete point")
    wind, coal = (series["points"] for series in stored(site, page.url)[0]["series"])
    assert [point["x"] for point in wind[:4]] == [2015, 2016, 2017, pytest.approx(2017.5, abs=0.02)]
    assert [point["y"] for point in wind[:4]] == pytest.approx([10, 40, 22, 60], abs=0.6)
    assert [point["source"] == "edited" for point in wind[:4]] == [False, True, False, True]
    assert [point["x"] for point in coal] == YEARS[:-1]

    for _ in range(3):
        press(page, "Undo")
    assert stored(site, page.url) == [read]
    press(page, "Redo")
    assert column(page, 1)[1] == wind[1]["y"]


def test_points_are_corrected_by_keyboard_alone(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    worth = stored(site, page.url)[0]["axes"]["y"]["resolution"]
    keys(page, "s", "]", "]", "Shift+ArrowUp", "ArrowDown", "]", "Delete")
    assert column(page, 2) == pytest.approx([90, 86 + 9 * worth, *FALLING[3:]], abs=0.3)

    labelled(page, "Wind at 2017").focus()
    for text in ("1,5", "83"):
        keys(page, "Control+a")
        page.keyboard.type(text)
        keys(page, "Tab")
    expect(labelled(page, "x 2018")).to_be_focused()
    labelled(page, "New point: x").fill("2022")
    enter(page, "New point: y", "61")
    enter(page, "high of the point", "63")
    enter(page, "Wind at 2015", "")
    wind, coal = (series["points"] for series in stored(site, page.url)[0]["series"])
    assert (wind[1]["x"], wind[1]["y"], coal[2]["x"], coal[2]["y"]) == (2017, 1.5, 2017, 83)
    assert (coal[-1]["x"], coal[-1]["y"], coal[-1]["high"]) == (2022, 61, 63)


def test_series_are_added_renamed_merged_and_deleted(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    [read] = stored(site, page.url)
    press(page, "Add a series")
    click_at(page, pixel_of(read, 2015.5, 50))
    labelled(page, "Name of series 2").fill("Solar")
    press(page, "Move")  # the click that leaves the field is not lost
    expect(page.get_by_role("button", name="Move")).to_have_attribute("aria-pressed", "true")
    assert [series["name"] for series in stored(site, page.url)[0]["series"]] == ["Wind", "Coal", "Solar"]

    choose(page, "Merge into", "Coal")
    labelled(page, "Name of series 0").click()
    press(page, "Delete the series")
    [coal] = stored(site, page.url)[0]["series"]
    assert [point["y"] for point in coal["points"]] == pytest.approx([90, 50, *FALLING[1:]], abs=1)


def test_categories_and_slices_are_edited(page: Page, site: Deployment) -> None:
    open_file(page, pie())
    enter(page, "x Wind", "Water")
    enter(page, "Series 0 at Water", "31")
    labelled(page, "New point: x").fill("Gas")
    enter(page, "New point: y", "4")
    slices = {point["x"]: point["y"] for point in stored(site, page.url)[0]["series"][0]["points"]}
    assert slices == pytest.approx({"Water": 31, "Coal": 50, "Solar": 20, "Gas": 4}, abs=0.5)

    open_file(page, bars_beside_a_line())
    enter(page, "x South", "Süd")
    bars = stored(site, page.url)[0]
    assert [tick["value"] for tick in bars["axes"]["x"]["ticks"]] == texts(page, 0) == ["North", "Süd", "West"]


def test_reading_again_keeps_corrected_ticks_and_the_other_charts(page: Page, site: Deployment) -> None:
    open_file(page, report(), "report.pdf")
    first = stored(site, page.url)
    correct_tick(page, "y", 100, "1,000")
    card(page, "Read again").locator("summary").click()
    page.get_by_label("Leave out #").first.click()
    press(page, "Pick a colour")
    click_at(page, pixel_of(first[0], 2016, 14))
    page.get_by_label("Leave out #").first.click()
    press(page, "Read again")
    expect(card(page, "Series").get_by_role("listitem")).to_have_count(1)
    assert column(page, 1) == pytest.approx([10 * value for value in RISING], abs=10)
    assert stored(site, page.url)[1:] == first[1:]

    press(page, "Restore the file's first reading")
    assert stored(site, page.url) == first


def test_a_pdf_is_zoomed_and_a_missed_chart_is_boxed(page: Page, site: Deployment) -> None:
    open_file(page, report(), "report.pdf")
    _, bars, line = stored(site, page.url)
    press(page, "Next page")
    expect(card(page, "Reading")).to_contain_text("no chart on this page")
    press(page, "Next page")
    assert texts(page, 0) == PLACES

    top = bars["series"][0]["points"][1]["pixel"]
    inside = [top[0] + 15, top[1] + 60]
    before, spot = on_screen(page, top), on_screen(page, inside)
    page.mouse.click(*spot)
    page.mouse.wheel(0, -100)
    expect(page.locator(".stage.held")).to_be_visible()
    assert on_screen(page, inside) == pytest.approx(spot, abs=2) and on_screen(page, top)[1] < before[1] - 5
    drag(page, spot, [spot[0] + 40, spot[1] + 30])
    assert on_screen(page, inside) == pytest.approx([spot[0] + 40, spot[1] + 30], abs=2)
    assert labelled(page, "Magnifier").evaluate(MIDDLE) == [0x2C, 0xA0, 0x2C, 255]

    press(page, "Discard")
    page.goto(f"{site.url}/#job={place(page.url)['job']}&chart=1")
    expect(card(page, "Reading")).to_contain_text("page 3")
    settle(page)
    keys(page, "b")
    left, upper, right, lower = bars["bbox"]
    drag_in_picture(page, [left - 70, upper - 30], [right + 20, lower + 60])
    assert texts(page, 0) == PLACES and column(page, 1) == pytest.approx([30, 50, 20], abs=1)
    _, kept, boxed = stored(site, page.url)
    assert kept == line and boxed["page"] == 3
    assert boxed["series"][0]["points"][1]["pixel"] == pytest.approx(top, abs=2)


def test_a_chart_that_cannot_be_read_is_filled_in_by_hand(page: Page, site: Deployment) -> None:
    open_file(page, BLANK)
    expect(page.locator(".problem")).to_contain_text("no chart")
    keys(page, "b", "Enter")
    for name, first, second, end in (("x", "left", "right", "64"), ("y", "lower", "upper", "480")):
        press(page, f"Set the {name} axis")
        labelled(page, f"{name} {first} value").fill("0")
        enter(page, f"{name} {second} value", end)
    press(page, "Add points")
    click_at(page, [16, 12])
    [point] = stored(site, page.url)[0]["series"][0]["points"]
    assert (point["x"], point["y"]) == pytest.approx((16, 360), rel=0.02)
