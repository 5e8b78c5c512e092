"""A better view of a page that the first look did not suit: turned upright, or cut down to its figure."""

from collections.abc import Sequence

import numpy as np

from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.page import Page
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import commonest, contrast

STEP = 4  # pixels between the samples in which a card is sought
OTHER_THEME = 200.0  # levels between a card and the page around it
CARD_AREA = (0.08, 0.9)  # of the page


def quarter_turns(page: Page, texts: Sequence[Text], panels: Sequence[Panel]) -> int:
    """How many quarter turns anticlockwise may set the page upright.

    Labels belong on the left and below. Digits read much the same either way up, so their place tells the way.
    """
    odd = sum(abs(text.angle) > 70 or text.confidence < 0.9 for text in texts)
    level = sum(len(text.string) > 1 for text in texts if abs(text.angle) < 20 and text.confidence > 0.95)
    if any(text.confidence == 1 and abs(text.angle) < 20 and len(text.string) > 3 for text in texts):
        return 0
    if len(texts) < 5 or odd < 0.4 * len(texts) or level > 3 or (level and legibility(panels) > 5):
        return 0
    places = np.array([text.centre for text in texts]) / page.rgb.shape[1::-1]
    return 3 if places.mean() > 0.5 else 1


def legibility(panels: Sequence[Panel]) -> float:
    """How many level tick labels fit a scale."""
    return sum(
        (1 - side.calibration.misfit) ** 2 * (1.0 if abs(label.lines[0].angle) < 70 else 0.4)
        for panel in panels
        for side in (panel.left, panel.bottom)
        if side.calibration
        for label in side.labels
    )


def is_illegible(panels: Sequence[Panel]) -> bool:
    """A heat map has no scale, but many labels on both sides."""
    fewest = min((len(side.labels) for panel in panels for side in (panel.left, panel.bottom)), default=0)
    return fewest < (2 if legibility(panels) else 3)


def card_under(page: Page, plots: Sequence[Box]) -> Box | None:
    """The card on which all of some plot areas lie."""
    around = Box.around(plots)
    ground = commonest(page.rgb[around.window][:: 2 * STEP, :: 2 * STEP])
    if np.linalg.norm(ground - commonest(page.rgb[-1, ::STEP])) < OTHER_THEME or not (box := card(page)):
        return None
    return box if around.share_in(box) > 0.9 and around.area < 0.9 * box.area else None


def card(page: Page) -> Box | None:
    """A dark figure on a light page, or the reverse, passes for a photo until it is seen alone."""
    coarse = page.rgb[::STEP, ::STEP]
    border = np.concatenate([coarse[-1], coarse[:, 0], coarse[:, -1]])
    for blob in find_blobs(contrast(coarse, commonest(border)) > OTHER_THEME, 20)[:1]:
        sides = (blob.own[1], blob.own[-2], blob.own[:, 1], blob.own[:, -2])
        square = min(side.mean() for side in sides) > 0.9
        if square and CARD_AREA[0] < blob.own.size / coarse[..., 0].size < CARD_AREA[1]:
            return blob.box.grown(-0.5).scaled(STEP)
    return None
