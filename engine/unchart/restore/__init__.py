"""Straightens and cleans scans and photos, and leaves born-digital pictures alone."""

from typing import Literal

from unchart.page import Page
from unchart.restore.cleaning import clean
from unchart.restore.fills import unstain
from unchart.restore.geometry import straighten, turn
from unchart.restore.signs import has_grain, has_stains, is_upright

__all__ = ["clean", "restore", "straighten", "turn"]


def restore(page: Page, mode: Literal["auto", "on", "off"] = "auto") -> Page:
    """`auto` does only what the picture shows signs of needing, `on` does everything, and `off` nothing."""
    if mode == "off":
        return page
    captured = mode == "on" or has_grain(page.rgb)
    if captured or not is_upright(page.rgb):
        page = straighten(page, captured)
    if captured or "sheet" in page.steps:  # a camera may smooth its grain away
        return clean(page, to_measure=True)
    return unstain(page) if has_stains(page.rgb) else page
