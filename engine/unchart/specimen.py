"""Small charts, drawn on the spot, that take the engine through each of its compiled kernels."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from unchart.arrays import Rgb

CURVE = [(95, 150), (175, 90), (255, 120), (335, 60), (415, 40)]


def specimens() -> Iterator[Rgb]:
    for kind in ("combo", "lying bars", "area"):
        image = Image.new("RGB", (480, 320), "white")
        draw = ImageDraw.Draw(image)
        draw.line([(50, 20), (50, 280), (460, 280)], fill="black")
        for step in range(5):
            row, column = 255 - 55 * step, 95 + 80 * step
            side = "ABCDE"[step] * 2 if kind == "lying bars" else str(10 * step + 5)
            draw.text((42, row), side, fill="black", anchor="rm", font_size=13)
            draw.text((column, 288), str(20 * step + 10), fill="black", anchor="mt", font_size=13)
            if kind == "combo":
                draw.rectangle((column - 25, 230 - 15 * step, column + 25, 279), fill="steelblue")
            elif kind == "lying bars":
                draw.rectangle((51, row - 18, column, row + 18), fill="steelblue")
        if kind == "combo":
            draw.line(CURVE, fill="firebrick", width=3)
            for corner in CURVE:
                draw.circle(corner, 6, fill="firebrick")
        elif kind == "area":
            draw.polygon([*CURVE, (415, 279), (95, 279)], fill="steelblue")
        yield np.array(image)
