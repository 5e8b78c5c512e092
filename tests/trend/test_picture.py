"""The trend network, on pictures drawn otherwise than those it was trained on."""

from typing import Any

import numpy as np
import pytest
from PIL import Image, ImageDraw

from unchart.vision.picture import of_picture

RISING = [(40, 170), (110, 110), (160, 135), (270, 35)]
WAVE = [(x, 105 + 50 * np.sin(x / 12)) for x in range(40, 280)]


def sketch(points: list[Any], ground: str, ink: str, width: int) -> Any:
    image = Image.new("RGB", (300, 210), ground)
    pen = ImageDraw.Draw(image)
    pen.line([(25, 15), (25, 190), (285, 190)], "grey", 2)
    pen.line(points, ink, width, joint="curve")
    return np.asarray(image)


@pytest.mark.parametrize(
    ("ground", "ink", "width"), [("white", "black", 2), ("#102030", "lime", 3), ("ivory", "red", 12)]
)
@pytest.mark.parametrize(
    ("points", "label"), [(RISING, "increasing"), ([(x, 205 - y) for x, y in RISING], "decreasing"), (WAVE, "neither")]
)
def test_a_sketch_gets_its_trend(points: list[Any], label: str, ground: str, ink: str, width: int) -> None:
    trend = of_picture(sketch(points, ground, ink, width))
    assert trend is not None
    assert (trend.label, trend.source) == (label, "picture")


def test_text_noise_and_blank_pictures_get_none() -> None:
    text = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(text).multiline_text(
        (20, 10), "Region     2019     2020     2021     Total\n" * 12, "black", font_size=17
    )
    noise = np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)
    blanks = [np.full(shape, 255, np.uint8) for shape in ((300, 400, 3), (1, 1, 3), (2, 900, 3))]
    assert [of_picture(rgb) for rgb in (np.asarray(text), noise, *blanks)] == [None] * 5
