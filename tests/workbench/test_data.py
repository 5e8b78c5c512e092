"""Opening a chart, correcting it and exporting it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import BLANK, WAIT, Deployment
from tests.workbench.driving import (
    FALLING,
    KEY,
    RISING,
    YEARS,
    bars_beside_a_pie,
    card,
    chart,
    column,
    drag,
    open_file,
    press,
    settle,
)

HAND_OVER = """([kind, bytes]) => {
  const files = new DataTransfer();
  files.items.add(new File([new Uint8Array(bytes)], `${kind}.png`));
  const init = { bubbles: true, dataTransfer: files, clipboardData: files };
  document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, init) : new ClipboardEvent(kind, init));
}"""


def options(page: Page) -> dict:
    return json.loads(page.get_by_label("Options as JSON").input_value())


def test_the_page_needs_no_key_and_has_a_strict_policy(site: Deployment) -> None:
    for path in ("/", "/workbench/main.js"):
        policy = (
            site.http.get(path, headers={"Authorization": ""}).raise_for_status().headers["content-security-policy"]
        )
        assert "default-src 'none'" in policy and "unsafe" not in policy
    assert site.http.get("/workbench/%2e%2e/__init__.py").json()["code"] == "not_found"
    assert site.http.post("/workbench/main.js").json()["code"] == "method_not_allowed"


def test_a_dropped_chart_asks_for_the_key_and_a_pasted_one_reuses_it(stranger: Page) -> None:
    stranger.evaluate(HAND_OVER, ["drop", list(chart())])
    for reason, key in (("needs an API key", "wrong"), ("refused that key", KEY)):
        expect(stranger.get_by_role("dialog")).to_contain_text(reason)
        stranger.get_by_label("Key", exact=True).fill(key)
        stranger.keyboard.press("Enter")
    expect(card(stranger, "Reading").get_by_role("listitem")).to_contain_text(["increasing", "decreasing"])
    assert column(stranger, 0) == YEARS
    assert column(stranger, 1) + column(stranger, 2) == pytest.approx(RISING + FALLING, abs=1)
    expect(stranger.locator(".series circle")).to_have_count(2 * len(YEARS))

    stranger.evaluate(HAND_OVER, ["paste", list(chart((FALLING,)))])
    expect(card(stranger, "Reading").get_by_role("listitem")).to_have_count(1)


def test_each_correction_changes_the_next_run(page: Page) -> None:
    open_file(page, chart())
    page.get_by_role("button", name="Correct the y tick 80").locator("text").click()
    page.keyboard.type("800\n")
    settle(page)
    assert column(page, 1) == pytest.approx([10 * value for value in RISING], abs=10)

    press(page, "Reset")
    page.get_by_label("Series count").select_option("1")
    press(page, "Run again")
    expect(card(page, "Reading").get_by_role("listitem")).to_have_count(1)

    press(page, "Reset")
    page.get_by_label("Leave out").first.click()
    press(page, "Run again")
    assert column(page, 1) == pytest.approx(FALLING, abs=1)

    press(page, "Reset")
    drag(page.locator(".overlay image"), (0.126, 0.5), (0.6, 0.89))
    assert options(page)["crop"] == pytest.approx([88, 200, 420, 356], abs=2)
    press(page, "Run again")
    assert float(page.locator(".frame").get_attribute("width")) == pytest.approx(332, abs=3)


def test_a_colour_and_a_tick_can_be_picked_in_the_picture(page: Page) -> None:
    open_file(page, chart())
    page.get_by_label("Leave out").first.click()
    dot = page.locator(".series circle").first
    for button in ("Pick a colour", "Move y tick 2"):
        press(page, button)
        dot.click(force=True)
    assert options(page)["colors"][-1] == "#1f77b4"
    assert options(page)["axes"]["y"]["references"][1]["pixel"] == pytest.approx(float(dot.get_attribute("cy")), abs=1)


def test_a_correction_narrows_the_run_to_the_chart_on_show(page: Page) -> None:
    open_file(page, bars_beside_a_pie())
    for index, kind in ((1, "pie"), (0, "bar")):
        page.get_by_label("Chart", exact=True).select_option(index=index)
        expect(card(page, "Reading")).to_contain_text(f"{kind} chart")
    page.get_by_label("y value 1").fill("500")
    press(page, "Run again")
    assert "crop" in options(page)
    expect(page.get_by_label("Chart", exact=True)).to_have_count(0)
    expect(card(page, "Table").locator("td:first-child")).to_have_text(["North", "South", "West"])


def test_every_export_downloads(page: Page) -> None:
    open_file(page, chart())
    starts = {"CSV": b"file,", "Table": b"", "JSON": b"{", "Overlay": b"\x89PNG", "WebPlotDigitizer": b"unchart/"}
    for name, start in starts.items():
        with page.expect_download() as download:
            press(page, f"↓ {name}")
        data = download.value.path().read_bytes()
        assert data.startswith(start) and (name == "Overlay" or b"Wind" in data)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_line_repeats_the_run_without_showing_the_key(page: Page, tmp_path: Path) -> None:
    name = """it's "$(a)", b;c.png"""
    (tmp_path / name).write_bytes(chart())
    open_file(page, chart(), name)
    page.get_by_label("Options as JSON").fill('{"sampling": {"count": 3}}')
    press(page, "Run again")
    press(page, "Copy curl")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    line = page.evaluate("navigator.clipboard.readText()")
    assert KEY not in line
    environment = {"PATH": os.environ["PATH"], "UNCHART_API_KEY": KEY}
    job = json.loads(subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True).stdout)
    assert [point["y"] for point in job["result"]["charts"][0]["series"][0]["points"]] == column(page, 1)


def test_text_from_an_image_stays_text(page: Page, site: Deployment) -> None:
    markup = "<img src=x><b>bold</b>"
    job = site.http.post("/extract", content=chart(), headers=WAIT).json()
    [found] = job["result"]["charts"]
    found["title"] = found["axes"]["x"]["label"] = found["series"][0]["name"] = markup
    found["warnings"] = [{"code": "weak_trace", "message": markup}]
    page.route("**/extract", lambda route: route.fulfill(json=job))
    open_file(page, chart(), "<b>.png")
    expect(page.get_by_role("heading", name=markup)).to_be_visible()
    expect(page.locator("body b, main img")).to_have_count(0)


def test_a_pdf_is_shown_and_problems_are_named(page: Page) -> None:
    open_file(page, chart(form="pdf"), "report.pdf")
    expect(page.locator(".overlay image")).to_be_visible()
    assert column(page, 1) == pytest.approx(RISING, abs=1)

    page.get_by_label("Options as JSON").fill('{"colour": 1}')
    press(page, "Run again")
    expect(page.locator(".problem")).to_contain_text("unknown option 'colour'")
    for data, code in ((b"no image", "unreadable_image"), (BLANK, "no_chart_found")):
        open_file(page, data, f"{code}.png")
        expect(page.locator(".problem")).to_contain_text(code)
        expect(card(page, "Table")).to_have_count(0)
