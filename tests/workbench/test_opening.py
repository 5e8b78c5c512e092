"""Opening files, and what the page shows of them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import Deployment
from tests.workbench.charts import FALLING, RISING, YEARS, chart
from tests.workbench.driving import (
    KEY,
    card,
    column,
    enter,
    labelled,
    open_file,
    open_files,
    place,
    press,
    reload,
    settle,
    stored,
)

HEIC = Path(__file__).parents[1] / "intake" / "fixtures" / "turned.heic"
HAND_OVER = """([kind, bytes]) => {
  const files = new DataTransfer();
  files.items.add(new File([new Uint8Array(bytes)], `${kind}.png`));
  const init = { bubbles: true, dataTransfer: files, clipboardData: files };
  document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, init) : new ClipboardEvent(kind, init));
}"""


def test_the_page_needs_no_key_and_has_a_strict_policy(site: Deployment) -> None:
    for path in ("/", "/workbench/main.js"):
        policy = (
            site.http.get(path, headers={"Authorization": ""}).raise_for_status().headers["content-security-policy"]
        )
        assert "default-src 'none'" in policy and "unsafe" not in policy
    assert site.http.get("/workbench/%2e%2e/__init__.py").json()["code"] == "not_found"
    tag = site.http.get("/workbench/names.js").headers["etag"]
    statuses = [
        site.http.get(path, headers={"If-None-Match": tag}).status_code for path in ("/workbench/names.js", "/")
    ]
    assert statuses == [304, 200]
    assert site.http.post("/workbench/main.js").json()["code"] == "method_not_allowed"


def test_a_dropped_chart_asks_for_the_key_and_a_pasted_one_reuses_it(stranger: Page) -> None:
    stranger.get_by_role("button", name="Cancel").click()
    stranger.evaluate(HAND_OVER, ["drop", list(chart())])
    for reason, key in (("needs an API key", "wrong"), ("refused that key", KEY)):
        expect(stranger.get_by_role("dialog")).to_contain_text(reason)
        labelled(stranger, "Key").fill(key)
        stranger.keyboard.press("Enter")
    expect(card(stranger, "Series").get_by_role("listitem")).to_contain_text(["increasing", "decreasing"])
    assert column(stranger, 0) == YEARS
    assert column(stranger, 1) + column(stranger, 2) == pytest.approx(RISING + FALLING, abs=1)

    stranger.evaluate(HAND_OVER, ["paste", list(chart((FALLING,)))])
    expect(card(stranger, "Series").get_by_role("listitem")).to_have_count(1)


def test_svg_and_heic_are_shown_as_the_servers_png(page: Page) -> None:
    asked = []
    page.on("request", lambda request: asked.append(request.url.split("/")[-1]) if "/input" in request.url else None)
    open_file(page, chart(form="svg"), "chart.svg")
    assert column(page, 1) == pytest.approx(RISING, abs=1)
    open_file(page, HEIC.read_bytes(), "photo.heic")
    expect(page.locator(".overlay image")).to_be_visible()
    assert asked == ["input?page=1"] * 2


def test_a_broken_file_is_named_as_such(page: Page) -> None:
    page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"no image"})
    expect(page.locator(".problem")).to_contain_text("Unreadable image")
    open_files(page, {"a.png": b"no image", "b.png": b"nor this"})
    expect(page.locator(".problem")).to_contain_text("Unreadable image")
    expect(card(page, "Picture")).to_be_hidden()
    page.goto(f"{page.url}0")
    expect(page.locator(".problem")).to_contain_text("Not found")


def test_text_from_an_image_stays_text_and_messages_name_no_option(page: Page, site: Deployment) -> None:
    markup = "<img src=x><b>bold</b>"
    open_file(page, chart(), "<b>.png")
    [found] = stored(site, page.url)
    found["axes"]["x"]["label"] = found["series"][0]["name"] = markup
    found |= {"title": markup, "figure": "Figure 3", "panel": "b", "caption": markup, "region": [20, 20, 680, 390]}
    messages = (markup, "Fewer series were found than `series_count` gives.")
    found["warnings"] = [{"code": "series_count", "message": message} for message in messages]
    site.http.put(f"/jobs/{place(page.url)['job']}/charts", json={"charts": [found]}).raise_for_status()
    reload(page)
    for label, value in (("Title", markup), ("Figure", "Figure 3"), ("Panel", "b")):
        expect(labelled(page, label)).to_have_value(value)
    expect(page.locator(".caption")).to_have_text(markup)
    expect(page.locator(".region")).to_have_attribute("width", "660")
    expect(page.locator(".warning")).to_have_text([markup, "Fewer series were found than the series count gives."])
    expect(page.locator("body b, main img")).to_have_count(0)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_line_repeats_the_run_without_showing_the_key(page: Page, tmp_path: Path) -> None:
    name = """it's "$(a)", b;c.png"""
    open_file(page, chart(), name)
    (tmp_path / page.locator("#filename").inner_text()).write_bytes(chart())
    card(page, "Read again").locator("summary").click()
    enter(page, "Options as JSON", '{"sampling": {"count": 3}}')
    press(page, "Read again")
    page.get_by_role("button", name="Copy curl").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    settle(page)
    line = page.evaluate("navigator.clipboard.readText()")
    assert KEY not in line
    environment = {"PATH": os.environ["PATH"], "UNCHART_API_KEY": KEY}
    job = json.loads(subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True).stdout)
    assert [point["y"] for point in job["result"]["charts"][0]["series"][0]["points"]] == column(page, 1)
