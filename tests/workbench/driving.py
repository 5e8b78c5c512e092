"""What a user does in the page, with Playwright."""

import csv
import io
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Locator, Page, expect

from tests.deployment import Deployment

KEY = "workbench-key"
PATIENCE = 120  # seconds, which only keep a broken test from hanging
ON_SCREEN = """([x, y]) => {
  const spot = new DOMPoint(x, y).matrixTransform(document.querySelector(".overlay").getScreenCTM());
  return [spot.x, spot.y];
}"""

Spot = Sequence[float]


def open_files(page: Page, files: dict[str, bytes]) -> None:
    before = page.url
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.set_input_files("#file", given)
    page.wait_for_url(lambda url: url != before and "#job=" in url)
    settle(page)


def open_file(page: Page, data: bytes, name: str = "chart.png") -> None:
    open_files(page, {name: data})


def settle(page: Page) -> None:
    """Waits until nothing is being loaded or saved."""
    page.evaluate("() => new Promise(requestAnimationFrame)")  # a link's `hashchange` comes after its click
    expect(page.locator("progress, #saved:text-is('Saving…')")).to_have_count(0)


def reload(page: Page) -> None:
    page.reload()
    settle(page)


def press(page: Page, name: str, role: str = "button") -> None:
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def keys(page: Page, *names: str) -> None:
    for name in names:
        page.keyboard.press(name)
        settle(page)


def labelled(page: Page, label: str) -> Locator:
    return page.get_by_label(label, exact=True)


def enter(page: Page, label: str, text: str) -> None:
    labelled(page, label).fill(text)
    keys(page, "Enter")


def choose(page: Page, label: str, option: str) -> None:
    labelled(page, label).select_option(option)
    settle(page)


def correct_tick(page: Page, name: str, shown: object, text: str) -> None:
    page.get_by_role("button", name=f"Correct the {name} tick {shown}", exact=True).locator("text").click()
    page.keyboard.type(text)
    keys(page, "Enter")


def card(page: Page | Locator, title: str) -> Locator:
    return page.get_by_role("region", name=title, exact=True)


def texts(page: Page, number: int) -> list[str]:
    """A column of the table of points, from 0 for x."""
    cells = card(page, "Table").locator(f"td:nth-child({number + 1}) input")
    return cells.evaluate_all("inputs => inputs.map(input => input.value)")


def column(page: Page, number: int) -> list[float]:
    return [float(text) for text in texts(page, number) if text]


def place(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).fragment))


def stored(site: Deployment, url: str) -> list[dict]:
    """The charts that the server holds for the file that a URL of the page shows."""
    return site.http.get(f"/jobs/{place(url)['job']}/result").raise_for_status().json()["charts"]


def pixel_of(chart: dict, x: float, y: float) -> list[float]:
    """Of two values on a chart with linear axes."""
    ends = [(chart["axes"][name]["ticks"][0], chart["axes"][name]["ticks"][-1]) for name in "xy"]
    return [
        a["pixel"] + (value - a["value"]) / (b["value"] - a["value"]) * (b["pixel"] - a["pixel"])
        for value, (a, b) in zip((x, y), ends, strict=True)
    ]


def on_screen(page: Page, pixel: Spot) -> list[float]:
    page.locator(".stage").scroll_into_view_if_needed()
    return page.evaluate(ON_SCREEN, list(pixel))


def click_at(page: Page, pixel: Spot) -> None:
    page.mouse.click(*on_screen(page, pixel))
    settle(page)


def drag(page: Page, start: Spot, end: Spot) -> None:
    """Between two places on the screen."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    settle(page)


def drag_in_picture(page: Page, start: Spot, end: Spot) -> None:
    drag(page, on_screen(page, start), on_screen(page, end))


def downloaded(page: Page, name: str) -> bytes:
    with page.expect_download() as download:
        press(page, f"↓ {name}")
    return download.value.path().read_bytes()


def exported(page: Page, scope: str, name: str = "CSV") -> bytes:
    if not card(page, "Export").is_visible():
        page.locator("summary", has_text="Export").click()
    choose(page, "What to export", scope)
    return downloaded(page, name)


def rows_of(data: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
