"""Seeing and tuning clusters."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import Page, expect

from tests.workbench.charts import FALLING, RISING, chart, report
from tests.workbench.driving import (
    card,
    choose,
    column,
    downloaded,
    drag,
    keys,
    open_file,
    press,
    reload,
    rows_of,
    settle,
)

INKED = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


def table(*more: str) -> bytes:
    random = np.random.default_rng(0)
    rows = np.column_stack([np.repeat([0, 10, 20], 60) + random.normal(0, 0.3, 180), random.normal(0, 0.3, 180)])
    lines = [f"item {index},{1000 + a:.3f},{b:.3f}" for index, (a, b) in enumerate(rows)]
    return "\n".join(["name,size,wobble", *lines, *more]).encode()


def nearest(colours: list[str], wanted: str) -> tuple[int, int]:
    """The index of the nearest of the texts that start with `#rrggbb`, and how far it is off."""
    distances = np.abs(np.array([list(bytes.fromhex(text[1:7])) for text in colours]) - list(bytes.fromhex(wanted)))
    return int(distances.sum(axis=1).argmin()), int(distances.sum(axis=1).min())


def test_each_colour_of_a_jpeg_leads_back_to_its_own_series(page: Page) -> None:
    jpeg = io.BytesIO()
    Image.open(io.BytesIO(chart())).convert("RGB").save(jpeg, "JPEG", quality=70)
    open_file(page, jpeg.getvalue(), "chart.jpg")
    for colour, values in (("d62728", FALLING), ("1f77b4", RISING)):
        press(page, "Clusters", "tab")
        assert all(canvas.evaluate(INKED) for canvas in page.locator(".tile canvas").all()[:3])
        tiles = page.locator(".tile")
        tiles.nth(nearest(tiles.all_inner_texts(), colour)[0]).click()
        buttons = card(page, "Members").first.get_by_role("button", name="Read this colour")
        read = buttons.nth(nearest([button.get_attribute("title") for button in buttons.all()], colour)[0])
        expect(read).to_be_in_viewport()
        read.click()
        settle(page)
        expect(card(page, "Series").get_by_role("listitem")).to_have_count(1)
        assert column(page, 1) == pytest.approx(values, abs=1)


def test_a_pdf_is_clustered_on_the_page_of_its_chart(page: Page) -> None:
    open_file(page, report(), "report.pdf")
    page.goto(f"{page.url}&chart=1&view=clusters")
    expect(page.get_by_role("article")).to_be_visible()
    assert nearest(page.locator(".tile").all_inner_texts(), "2ca02c")[1] < 20


def test_a_table_is_tuned_brushed_and_compared(page: Page) -> None:
    open_file(page, table(), "table.csv")
    expect(page.get_by_role("article")).to_contain_text("Run 1: kmeans, k = 3")
    expect(card(page, "Validity").get_by_role("figure")).to_have_count(8)
    expect(card(page, "Dimensions").get_by_role("figure")).to_contain_text(["size", "wobble"])

    grip = page.get_by_label("Brush size")
    grip.scroll_into_view_if_needed()
    box = grip.bounding_box()
    drag(page, *((box["x"] + box["width"] / 2, box["y"] + share * box["height"]) for share in (0.01, 0.3)))
    expect(card(page, "Parallel coordinates")).to_contain_text("60 of 180")
    grip.click()
    expect(card(page, "Parallel coordinates")).to_contain_text("180 of 180")

    page.get_by_role("slider", name="k", exact=True).fill("2")
    settle(page)
    page.get_by_role("slider", name="wobble").focus()
    keys(page, "ArrowLeft", "ArrowLeft")
    expect(page.locator(".curl")).to_contain_text('{"k":2,"weights":[1,0.8]}')
    choose(page, "Compare with", "Run 1: kmeans, k = 3")
    reload(page)
    assert [run.locator(".tile").count() for run in page.get_by_role("article").all()] == [3, 2]


def test_members_are_the_users_rows_and_noise_stands_apart(page: Page) -> None:
    open_file(page, table("stray,1005.12345,9"), "table.csv")
    choose(page, "Method", "dbscan")
    labels = rows_of(downloaded(page, "Labels"))
    noise = [row for row in labels if row["noise"].lower() in ("true", "1")]
    assert len(labels) == 181 and noise[-1]["name"] == "stray"

    members = card(page, "Members").first
    inside = sum(row["label"] == "0" and row not in noise for row in labels)
    expect(members).to_contain_text(f"Cluster 0: {inside} rows")
    expect(members).to_contain_text(f"1 to 50 of {inside}")
    page.locator(".tile", has_text="Noise").click()
    expect(members.get_by_role("row").last.get_by_role("cell")).to_have_text(["180", "stray", "1005.12345", "9"])
