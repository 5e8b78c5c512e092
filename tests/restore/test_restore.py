"""Straightening keeps the way back to the image as sent, cleaning keeps colour, and drawn pictures are left alone."""

from typing import Any

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unchart.page import Page
from unchart.restore import clean, restore, straighten, turn

SIZE = (560, 400)
BARS = {(31, 119, 180): (120, 150), (255, 127, 14): (230, 90), (150, 150, 150): (340, 210)}  # colour: left, top
DOTS = np.array([[90.5, 60.5], [480.5, 70.5], [470.5, 300.5]])


def chart(ground: Any = (255, 255, 255), ink: Any = (0, 0, 0)) -> Any:
    rgb = np.empty((SIZE[1], SIZE[0], 3), np.uint8)
    rgb[:] = ground
    for row in range(90, 340, 50):
        cv2.line(rgb, (60, row), (520, row), (190, 190, 190))
        cv2.putText(rgb, str(row), (25, row + 4), cv2.FONT_HERSHEY_SIMPLEX, 0.45, ink)
    for colour, (left, top) in BARS.items():
        rgb[top:340, left : left + 70] = colour
    cv2.rectangle(rgb, (60, 40), (520, 340), ink, 2)
    for x, y in DOTS.astype(int):
        cv2.circle(rgb, (x, y), 5, (0, 200, 0), -1)
    return rgb


def page_of(rgb: Any) -> Page:
    return Page(np.ascontiguousarray(rgb), rgb.shape[1::-1])


def grainy(rgb: Any) -> Any:
    return (
        (rgb * [0.93, 0.9, 0.82] + np.random.default_rng(0).normal(0, 3, (*rgb.shape[:2], 1))).clip(0, 255).astype("u1")
    )


def dots(rgb: Any) -> Any:
    """The centres of the three green dots, in the order of `DOTS`."""
    green = rgb[..., 1].astype(int) - np.maximum(rgb[..., 0], rgb[..., 2]) > 80
    centres = cv2.connectedComponentsWithStats(green.astype(np.uint8))[3][1:] + 0.5
    return centres[np.argsort(centres @ [1, 3])]


def assert_upright(page: Page, sent: Any) -> None:
    """The dots lie as they were drawn, up to a scale on each axis, and lead back to where they were sent."""
    found = dots(page.rgb)
    scale = np.ptp(found, axis=0) / np.ptp(DOTS, axis=0)
    assert (found - found[0]) / scale == pytest.approx(DOTS - DOTS[0], abs=1.5)
    assert page.as_sent(found) == pytest.approx(dots(sent), abs=0.7)


def stripes() -> Any:
    return np.where(np.arange(SIZE[0])[:, None] // 40 % 2, 244, 255)


def ramp() -> Any:
    return np.linspace(170, 255, SIZE[1])[:, None, None]


@pytest.mark.parametrize("ground", [(255, 255, 255), (250, 240, 220), (20, 24, 30), stripes(), ramp()])
@pytest.mark.parametrize("quality", [None, 60])
def test_a_drawn_chart_is_left_alone(ground: Any, quality: int | None) -> None:
    rgb = chart(ground, (110, 110, 110))
    if quality:
        rgb = cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], -1)
    page = page_of(rgb)
    assert restore(page) is page


def test_sloping_data_lines_are_not_taken_for_skew() -> None:
    rgb = np.full((400, 560, 3), 255, np.uint8)
    for row in (100, 200, 300):
        cv2.line(rgb, (30, row), (530, row + 20), (200, 0, 0), 2, cv2.LINE_AA)
    assert restore(page_of(rgb)).steps == ()


@settings(max_examples=8)
@given(st.floats(0.7, 6), st.sampled_from([1, -1]), st.booleans())
def test_skew_is_undone(degrees: float, sign: int, grain: bool) -> None:
    turned = cv2.warpAffine(
        chart(), cv2.getRotationMatrix2D((280, 200), sign * degrees, 1), SIZE, borderValue=(255,) * 3
    )
    sent = grainy(turned) if grain else turned
    page = restore(page_of(sent))
    assert page.steps == (("deskew", "clean") if grain else ("deskew",))
    assert_upright(page, sent)


@pytest.mark.parametrize(("desk", "step"), [((90, 60, 30), "sheet"), ((255, 255, 255), "deskew")])
def test_perspective_is_undone_with_or_without_the_edges_of_the_sheet(desk: Any, step: str) -> None:
    corners = np.array([[[0, 0], [560, 0], [560, 400], [0, 400]], [[70, 50], [640, 75], [670, 470], [40, 490]]], "f4")
    sent = grainy(cv2.warpPerspective(chart(), cv2.getPerspectiveTransform(*corners), (720, 540), borderValue=desk))
    page = straighten(page_of(sent))
    assert page.steps[0] == step
    assert_upright(page, sent)


@given(st.integers(-4, 7), st.integers(0, 4), st.integers(0, 2))
def test_a_turned_pixel_leads_back_to_itself(quarters: int, column: int, row: int) -> None:
    rgb = np.zeros((3, 5, 3), np.uint8)
    rgb[row, column] = 255
    page = turn(page_of(rgb), quarters)
    assert np.array_equal(page.rgb, np.rot90(rgb, quarters))
    assert page.as_sent(np.argwhere(page.rgb[..., 0])[:, ::-1] + 0.5).tolist() == [[column + 0.5, row + 0.5]]


@pytest.mark.parametrize(("grain", "steps"), [(False, ("unstain",)), (True, ("clean",))])
def test_a_stain_and_a_crease_go_and_the_colours_stay(grain: bool, steps: tuple[str, ...]) -> None:
    y, x = np.indices(SIZE[::-1])
    ring = 0.45 * np.exp(-(((np.hypot(x - 400, y - 170) - 85) / 5) ** 2))
    crease = 0.2 * np.exp(-np.abs(x + 0.4 * y - 200) / 30) * (x + 0.4 * y > 200)
    stained = (chart() * (1 - ring[..., None] * [0.4, 0.65, 1]) * (1 - crease[..., None])).astype(np.uint8)
    page = restore(page_of(grainy(stained) if grain else stained))
    left, before = (np.sqrt(np.mean((rgb.astype(float) - chart()) ** 2)) for rgb in (page.rgb, stained))
    assert page.steps == steps
    assert left < before / 2
    for colour, (column, top) in BARS.items():
        assert np.median(page.rgb[top:340, column : column + 70], axis=(0, 1)) == pytest.approx(colour, abs=12)


@settings(max_examples=15)
@given(st.integers(1, 330), st.integers(1, 70))
def test_cleaning_whitens_blank_paper_of_any_size(width: int, height: int) -> None:
    page = restore(page_of(np.full((height, width, 3), (225, 215, 190), np.uint8)), "on")
    assert page.rgb.shape == (height, width, 3)
    assert page.rgb.min() > 250


def test_off_does_nothing_and_a_dark_page_is_not_whitened() -> None:
    scan, dark = page_of(grainy(chart())), page_of(grainy(chart((20, 24, 30), (255, 255, 255))))
    assert restore(scan, "off") is scan
    assert clean(dark) is dark


def test_light_lines_on_a_dark_ground_are_not_a_sheet() -> None:
    rgb = np.full((400, 560, 3), 20, np.uint8)
    cv2.polylines(rgb, [np.array([[60, 200], [130, 340], [500, 130], [420, 50]])], False, (255, 255, 255), 3)
    assert "sheet" not in restore(page_of(grainy(rgb))).steps


@pytest.mark.parametrize("grey", [170, 190, 205, 220])
@pytest.mark.parametrize(("width", "outlined"), [(22, False), (22, True), (60, True)])
def test_light_grey_bars_are_not_taken_for_shadows(grey: int, width: int, outlined: bool) -> None:
    rgb, bars = np.full((400, 560, 3), 255, np.uint8), [(90, 120), (210, 200), (330, 70), (430, 260)]
    cv2.rectangle(rgb, (60, 40), (520, 340), (0, 0, 0), 2)
    for left, top in bars:
        rgb[top:339, left : left + width] = grey
        cv2.rectangle(rgb, (left, top), (left + width, 340), (0 if outlined else grey,) * 3)
    for cleaned in (clean(page_of(rgb)).rgb, restore(page_of(grainy(rgb))).rgb):
        assert [np.median(cleaned[top:340, left : left + width]) for left, top in bars] == pytest.approx(
            [grey] * 4, abs=15
        )


def test_a_sheet_is_found_in_a_photo_whose_grain_was_smoothed_away() -> None:
    corners = np.float32([[0, 0], [SIZE[0], 0], SIZE, [0, SIZE[1]]])
    move = cv2.getPerspectiveTransform(corners, np.float32([[95, 30], [590, 48], [655, 478], [25, 455]]))
    sent = cv2.warpPerspective(chart(), move, (690, 510), borderValue=(70, 50, 30))
    page = restore(page_of(sent))
    assert "sheet" in page.steps
    assert_upright(page, sent)


def test_a_light_area_on_a_dark_ground_is_not_a_sheet() -> None:
    rgb = np.full((400, 560, 3), 20, np.uint8)
    cv2.fillPoly(rgb, [np.array([[60, 200], [500, 140], [500, 360], [60, 360]])], (240, 240, 240))
    assert "sheet" not in restore(page_of(rgb)).steps
