"""A small chart of bars and a line, drawn on the spot, that takes the engine through its usual paths."""

import numpy as np
from PIL import Image, ImageDraw

from unchart.scene.arrays import Rgb


def specimen() -> Rgb:
    image = Image.new("RGB", (480, 320), "white")
    draw = ImageDraw.Draw(image)
    draw.line([(50, 20), (50, 280), (460, 280)], fill="black")
    for step in range(5):
        row, column = 280 - 60 * step, 95 + 80 * step
        draw.line([(45, row), (50, row)], fill="black")
        draw.text((40, row), str(10 * step), fill="black", anchor="rm", font_size=13)
        draw.text((column, 288), str(2020 + step), fill="black", anchor="mt", font_size=13)
        draw.rectangle((column - 25, 230 - 15 * step, column + 25, 279), fill="steelblue")
    draw.line([(95, 150), (175, 90), (255, 120), (335, 60), (415, 40)], fill="firebrick", width=3)
    return np.array(image)
