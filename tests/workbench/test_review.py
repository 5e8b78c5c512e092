"""Going through many charts, losing nothing, and exporting them."""

import json

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import BLANK, Deployment
from tests.workbench.charts import bars_beside_a_line, chart, pie, zipped
from tests.workbench.driving import (
    card,
    column,
    enter,
    exported,
    keys,
    labelled,
    open_file,
    open_files,
    place,
    press,
    reload,
    rows_of,
    settle,
    stored,
)


def test_a_batch_is_reviewed_by_keyboard_and_exported_as_one_file(page: Page, site: Deployment) -> None:
    open_files(page, {"blank.png": BLANK, "lines.png": chart(), "panels.png": bars_beside_a_line(), "pie.png": pie()})
    links = card(page, "Charts").get_by_role("link")
    expect(links).to_have_count(5)
    expect(links.last).to_have_text("blank.pngfailed")
    order = [place(link.get_attribute("href")) for link in links.all()[:4]]
    charts = [stored(site, f"#job={each['job']}")[int(each["chart"])] for each in order]
    assert [each["confidence"] for each in charts] == sorted(each["confidence"] for each in charts)

    links.first.click()
    settle(page)
    keys(page, "j", "j", "k", "k", "a")
    assert place(page.url) == order[1]
    keys(page, "x", "Control+z")
    assert place(page.url) == order[1]
    keys(page, "x")
    enter(page, "Name of series 0", "Checked")
    keys(page, "Escape", "a", "a")
    expect(page.locator(".finished")).to_be_visible()
    rows = rows_of(exported(page, "All charts of the batch"))
    kept = [charts[0], *charts[2:]]
    assert sorted(float(row["y"]) for row in rows) == sorted(
        point["y"] for each in kept for series in each["series"] for point in series["points"]
    )
    assert "Checked" in {row["series"] for row in rows}
    assert b"Checked" in exported(page, "All charts of the batch", "Markdown")
    assert len(exported(page, "All charts of the batch", "JSON lines").splitlines()) == 4

    press(page, "unchart", "link")
    card(page, "Earlier batches").get_by_role("link").first.click()
    expect(card(page, "Charts")).to_contain_text("3 of 3 charts reviewed")


def test_a_zip_and_the_sample_open(page: Page) -> None:
    press(page, "Try a sample")
    expect(card(page, "Charts")).to_contain_text("0 of 4 charts reviewed")
    expect(card(page, "Charts").get_by_role("link").first).to_contain_text("visitors.png")
    page.locator("summary", has_text="Export").click()
    page.get_by_label("Leave out unreviewed").check()
    names = {row["file"] for row in rows_of(exported(page, "All charts of the batch"))}
    assert "electricity.png" in names and "visitors.png" not in names

    open_file(page, zipped({"a/pie.png": pie()}), "charts.zip")
    expect(card(page, "Charts").get_by_role("link")).to_contain_text(["a/pie.png"])


def test_each_export_holds_what_is_on_screen(page: Page) -> None:
    open_file(page, bars_beside_a_line())
    keys(page, "j" if page.get_by_role("button", name="Next chart").is_enabled() else "k")
    expect(card(page, "Reading")).to_contain_text("Chart 1")
    labelled(page, "Series 0 at 2015").fill("123.25")
    rows = rows_of(exported(page, "This chart"))
    assert {row["chart"] for row in rows} == {"1"}
    assert [float(row["y"]) for row in rows] == column(page, 1) and column(page, 1)[0] == 123.25
    for name in ("Markdown", "Table", "JSON", "WebPlotDigitizer"):
        assert b"123.25" in exported(page, "This chart", name)
    for name in ("Picture", "Overlay"):
        assert exported(page, "This chart", name).startswith(b"\x89PNG")
    assert len(json.loads(exported(page, "All charts of this file", "JSON"))["charts"]) == 2


def test_a_reload_or_back_loses_nothing(page: Page, site: Deployment) -> None:
    open_file(page, chart())
    held = []
    page.route("**/charts", lambda route: held.append(route))
    labelled(page, "Wind at 2015").fill("11")
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_have_text("Saving…")
    labelled(page, "Wind at 2016").fill("15")  # still in its field
    page.route("**/charts", lambda route: route.continue_())
    reload(page)
    assert len(held) == 1 and column(page, 1)[:2] == [11, 15]

    press(page, "Find similar", "tab")
    page.go_back()
    labelled(page, "Wind at 2017").fill("23")
    page.go_back()
    expect(page.get_by_role("button", name="Try a sample")).to_be_visible()
    page.go_forward()
    settle(page)
    assert [point["y"] for point in stored(site, page.url)[0]["series"][0]["points"][:3]] == [11, 15, 23]


@pytest.mark.parametrize(("answer", "title"), [("Keep my version", "Mine"), ("Load the other version", "Theirs")])
def test_an_edit_made_elsewhere_is_not_overwritten_in_silence(
    page: Page, site: Deployment, answer: str, title: str
) -> None:
    open_file(page, pie())
    theirs = [stored(site, page.url)[0] | {"title": "Theirs"}]
    site.http.put(f"/jobs/{place(page.url)['job']}/charts", json={"charts": theirs}).raise_for_status()
    enter(page, "Title", "Mine")
    assert stored(site, page.url)[0]["title"] == "Theirs"
    press(page, answer)
    expect(labelled(page, "Title")).to_have_value(title)
    assert stored(site, page.url)[0]["title"] == title


def test_a_failed_save_is_shown_and_can_be_tried_again(page: Page, site: Deployment) -> None:
    open_file(page, pie())
    page.route("**/charts", lambda route: route.abort(), times=1)
    press(page, "Accept")
    expect(page.locator("#saved")).to_have_text("Not saved")
    press(page, "Try again")
    assert stored(site, page.url)[0]["reviewed"]
