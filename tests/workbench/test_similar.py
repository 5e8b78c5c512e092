"""Filling a collection, searching it and emptying it."""

from playwright.sync_api import Page, expect

from tests.workbench.charts import FALLING, RISING, chart, pie
from tests.workbench.driving import card, choose, labelled, open_file, press, reload


def add(page: Page, data: bytes, name: str, collection: str) -> None:
    open_file(page, data, name)
    press(page, "Find similar", "tab")
    labelled(page, "Name of a new or existing collection").fill(collection)
    press(page, "Add this chart")
    expect(page.get_by_text(f"Added to {collection}")).to_be_visible()


def test_matches_are_drawn_over_the_query_and_can_be_removed(page: Page) -> None:
    for name, values in (("rising.png", RISING), ("falling.png", FALLING)):
        add(page, chart((values,)), name, "reports")

    open_file(page, chart((RISING,), "jpg"), "copy.jpg")
    press(page, "Find similar", "tab")
    expect(card(page, "Matches").get_by_role("button")).to_have_text(["rising.png", "falling.png"])
    expect(page.locator(".trace")).to_have_count(3)
    press(page, "falling.png")
    assert page.locator(".tie").get_attribute("d")

    choose(page, "Match by", "look of the picture")
    reload(page)
    expect(page.locator(".verdict")).to_have_text("This picture is a copy of rising.png.")
    assert page.get_by_alt_text("Match: rising.png").evaluate("image => image.decode().then(() => image.naturalWidth)")
    press(page, "Remove rising.png")
    expect(page.get_by_text("There is no copy")).to_be_visible()
    expect(card(page, "Items").get_by_role("listitem")).to_contain_text(["falling.png"])
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete the collection")
    expect(card(page, "Matches")).to_contain_text("no collection yet")


def test_a_pie_is_added_and_found_with_no_error(page: Page) -> None:
    add(page, pie(), "pie.png", "slices")
    expect(page.locator(".verdict")).to_have_text("This picture is a copy of pie.png.")
    expect(page.locator(".problem")).to_have_count(0)
