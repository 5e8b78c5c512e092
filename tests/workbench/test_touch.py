"""The editor on a phone."""

import math

import pytest
from playwright.sync_api import Page, expect

from tests.deployment import Deployment
from tests.workbench.charts import RISING, chart
from tests.workbench.driving import Spot, column, on_screen, open_file, pixel_of, settle, stored

STEPS = 6
REST_MS = 200  # a finger that lifts while it moves flings, and the next tap only stops the fling


def swipe(page: Page, *fingers: tuple[Spot, Spot]) -> None:
    """Each finger goes from its first place on the screen to its second."""
    touch = page.context.new_cdp_session(page)
    for step in range(STEPS + 1):
        spots = [[a + (b - a) * step / STEPS for a, b in zip(*finger, strict=True)] for finger in fingers]
        points = [{"id": index, "x": x, "y": y} for index, (x, y) in enumerate(spots)]
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    page.wait_for_timeout(REST_MS)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


def test_a_swipe_scrolls_and_changes_nothing(phone: Page, site: Deployment) -> None:
    open_file(phone, chart())
    [read] = stored(site, phone.url)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    x, y = on_screen(phone, pixel_of(read, 2016, 14))
    swipe(phone, ((x, y), (x + 20, y - 150)))
    assert phone.evaluate("scrollY") > 50
    assert stored(site, phone.url) == [read]
    expect(phone.locator(".crop")).to_have_count(0)


def test_a_finger_draws_a_box_and_corrects_a_tick(phone: Page, site: Deployment) -> None:
    open_file(phone, chart())
    for name in ("Discard", "Add a chart"):
        phone.get_by_role("button", name=name).tap()
        settle(phone)
    swipe(phone, (on_screen(phone, (10, 10)), on_screen(phone, (690, 395))))
    phone.get_by_role("button", name="Correct the y tick 40").locator("text").tap()
    phone.keyboard.type("400\n")
    settle(phone)
    [boxed] = stored(site, phone.url)
    assert [point["y"] / 10 for point in boxed["series"][0]["points"]] == pytest.approx(RISING, abs=1)


def test_fingers_move_a_point_and_zoom(phone: Page, site: Deployment) -> None:
    open_file(phone, chart())
    [read] = stored(site, phone.url)
    start, end = (on_screen(phone, pixel_of(read, 2016, y)) for y in (14, 60))
    phone.touchscreen.tap(*start)
    swipe(phone, (start, end))
    assert column(phone, 1) == pytest.approx([10, 60, *RISING[2:]], abs=1.5)

    a, b = pixel_of(read, 2017.5, 50), pixel_of(read, 2018.5, 50)
    (left, y), (right, _) = on_screen(phone, a), on_screen(phone, b)
    swipe(phone, ((left, y), (left - 40, y)), ((right, y), (right + 40, y)))
    assert math.dist(on_screen(phone, a), on_screen(phone, b)) == pytest.approx(right - left + 80, abs=4)
    x, y = on_screen(phone, a)
    swipe(phone, ((x, y), (x, y + 50)))
    assert on_screen(phone, a) == pytest.approx([x, y + 50], abs=3)
