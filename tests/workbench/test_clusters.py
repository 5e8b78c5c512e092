"""Seeing and tuning clusters."""

import numpy as np
import pytest
from playwright.sync_api import Page, expect

from tests.workbench.driving import FALLING, card, chart, column, drag, open_file, press, settle

INKED = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


def test_a_charts_colours_lead_back_to_its_series(page: Page) -> None:
    open_file(page, chart())
    press(page, "Clusters", "tab")
    tiles = page.locator(".tile")
    assert all(canvas.evaluate(INKED) for canvas in tiles.locator("canvas").all()[:4])
    centres = np.array([list(bytes.fromhex(text[1:7])) for text in tiles.all_inner_texts()])
    red = int(np.abs(centres - [0xD6, 0x27, 0x28]).sum(axis=1).argmin())
    press(page, f"Cluster {red} in the tree")
    expect(card(page, "Tree").get_by_role("row").nth(1)).to_contain_text("#d62")
    press(page, "Read this colour")
    assert column(page, 1) == pytest.approx(FALLING, abs=1)


def test_a_table_is_tuned_brushed_and_compared(page: Page) -> None:
    random = np.random.default_rng(0)
    rows = np.column_stack([np.repeat([0, 10, 20], 40) + random.normal(0, 0.3, 120), random.normal(0, 0.3, 120)])
    open_file(page, "\n".join(["size,noise", *(f"{a:.3f},{b:.3f}" for a, b in rows)]).encode(), "table.csv")
    expect(page.get_by_role("article")).to_contain_text("Run 1: kmeans, k = 3")
    expect(card(page, "Validity").get_by_role("figure")).to_have_count(8)
    expect(card(page, "Dimensions").get_by_role("figure")).to_contain_text(["size", "noise"])

    drag(page.get_by_label("Brush size"), (0.5, 0.01), (0.5, 0.3))
    expect(card(page, "Parallel coordinates")).to_contain_text("40 of 120")
    page.get_by_label("Brush size").click()
    expect(card(page, "Parallel coordinates")).to_contain_text("120 of 120")

    for slider, value in (("k", "2"), ("noise", "0")):
        page.get_by_role("slider", name=slider, exact=True).fill(value)
        settle(page)
    expect(page.locator(".curl")).to_contain_text('{"k":2,"weights":[1,0]}')
    page.get_by_label("Compare with").select_option("Run 1: kmeans, k = 3")
    assert [run.locator(".tile").count() for run in page.get_by_role("article").all()] == [3, 2]
