"""Charts with known data, and what a user does with them in the page."""

import io
from functools import cache

from matplotlib.figure import Figure
from playwright.sync_api import Locator, Page, expect

KEY = "workbench-key"
YEARS = list(range(2015, 2022))
RISING, FALLING = (10, 14, 22, 25, 37, 41, 52), (90, 86, 84, 75, 73, 66, 64)


@cache
def chart(lines: tuple[tuple[int, ...], ...] = (RISING, FALLING), form: str = "png") -> bytes:
    figure = Figure(figsize=(7, 4), dpi=100)
    axes = figure.subplots()
    for name, values, colour in zip(("Wind", "Coal"), lines, ("#1f77b4", "#d62728"), strict=False):
        axes.plot(YEARS, values, "o-", label=name, color=colour)
    axes.set(title="Electricity", ylim=(0, 100))
    axes.legend(loc="lower right")
    return _saved(figure, form)


def bars_beside_a_pie() -> bytes:
    figure = Figure(figsize=(10, 4), dpi=100)
    left, right = figure.subplots(1, 2)
    left.bar(["North", "South", "West"], [30, 50, 20], yerr=4, capsize=5)
    right.pie([30, 50, 20], labels=["Wind", "Coal", "Solar"])
    return _saved(figure, "png")


def _saved(figure: Figure, form: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form)
    return file.getvalue()


def open_file(page: Page, data: bytes, name: str = "chart.png") -> None:
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": data})
    expect(page.locator("#filename")).to_have_text(name)
    settle(page)


def settle(page: Page) -> None:
    expect(page.get_by_role("progressbar")).to_have_count(0)


def press(page: Page, name: str, role: str = "button") -> None:
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def card(page: Page | Locator, title: str) -> Locator:
    return page.get_by_role("region", name=title, exact=True)


def column(page: Page, number: int) -> list[float]:
    """Of the table of points, from 0 for x."""
    return [float(text) for text in card(page, "Table").locator(f"td:nth-child({number + 1})").all_inner_texts()]


def drag(over: Locator, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Between two places given as shares of the element's width and height."""
    over.scroll_into_view_if_needed()
    box, mouse = over.bounding_box(), over.page.mouse
    mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    mouse.down()
    mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=2)
    mouse.up()
