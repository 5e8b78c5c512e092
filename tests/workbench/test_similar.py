"""Filling a collection and searching it."""

from playwright.sync_api import Page, expect

from tests.workbench.driving import FALLING, RISING, card, chart, open_file, press, settle


def test_matches_are_drawn_over_the_query(page: Page) -> None:
    for name, values in (("rising.png", RISING), ("falling.png", FALLING)):
        open_file(page, chart((values,)), name)
        press(page, "Find similar", "tab")
        page.get_by_label("Name of a new or existing collection").fill("reports")
        press(page, "Add this chart")
        expect(page.get_by_text("Added to reports")).to_be_visible()

    open_file(page, chart((RISING,), "jpg"), "copy.jpg")
    press(page, "Find similar", "tab")
    expect(card(page, "Matches").get_by_role("button")).to_have_text(["rising.png", "falling.png"])
    expect(page.locator(".trace")).to_have_count(3)
    press(page, "falling.png")
    assert page.locator(".tie").get_attribute("d")

    page.get_by_label("Match by").select_option("look of the picture")
    settle(page)
    assert page.get_by_alt_text("Match: rising.png").evaluate("image => image.decode().then(() => image.naturalWidth)")
