"""The figures that the networks learn from: ours, real programs' charts, and pages and windows that hold both."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from training.generator import Chart, generate, generate_page
from training.generator.canvas import BLACK, WHITE, Canvas, Labels
from training.generator.damage import damage, jpeg, reduced
from training.generator.dice import Dice
from training.generator.figure import draw_chart
from training.generator.style import Style, lightness, style
from training.programs.store import load
from unchart.arrays import Rgb
from unchart.drawing.box import Box

SHARES = {"generated": 48, "program": 27, "page": 13, "window": 12}
LEAST_EM = 7.5  # pixels, to which a program's chart may be reduced
LEAST_SLOT = (14, 9)  # ems


class Mixture:
    """Without the programs' folder, it holds only our own figures."""

    def __init__(self, folder: Path, without: Collection[str] = ()) -> None:
        files = [file for file in sorted(folder.glob("*/*.pickle")) if file.parent.name not in without]
        self.windows = [file for file in files if file.parent.name == "windows"]
        self.charts = [file for file in files if file.parent.name != "windows"]

    def figure(self, seed: int) -> Chart:
        dice = Dice(seed << 20)  # unlike the figure's own
        absent = {source: 0 for source, files in (("program", self.charts), ("window", self.windows)) if not files}
        source = dice.weighted(SHARES | absent)
        if source == "generated":
            return generate(seed)
        if source == "page":
            return generate_page(seed, self._draw_chart)
        return self.program(dice) if source == "program" else self._window(dice)

    def program(self, dice: Dice) -> Chart:
        chart, em, _ = load(dice.choice(self.charts))
        scale = dice.pick(1, dice.uniform(min(max(LEAST_EM / em, 0.5), 1), 1))
        image, labels = reduced(_recoloured(dice, chart.image), chart.labels, scale)
        image, labels = damage(dice, image, labels, em * scale)
        return Chart(image, chart.truth, labels)

    def _draw_chart(self, canvas: Canvas, dice: Dice, look: Style, box: Box) -> None:
        """A program's chart if it fits the box at about the page's size of type, or else one of ours."""
        if self.charts and dice.chance(0.5):
            chart, em, _ = load(dice.choice(self.charts))
            scale = min(box.width / chart.image.shape[1], box.height / chart.image.shape[0], 1.2 * look.em / em)
            if em * scale > max(0.6 * look.em, 6):
                _paste(canvas, *reduced(_recoloured(dice, chart.image), chart.labels, scale), box, dice)
                return
        draw_chart(canvas, dice, look, box)

    def _window(self, dice: Dice) -> Chart:
        window, em, slots = load(dice.choice(self.windows))
        canvas = Canvas(*window.image.shape[1::-1], WHITE, True)
        canvas.pixels[..., :3], canvas.labels = _recoloured(dice, window.image), window.labels
        for slot in (slot for slot in slots if slot.width > LEAST_SLOT[0] * em and slot.height > LEAST_SLOT[1] * em):
            paper = tuple(canvas.pixels[int(slot.centre[1]), int(slot.centre[0]), :3] / 255)
            ink, size = BLACK if lightness(paper) > 0.5 else WHITE, em * dice.uniform(0.75, 1)
            while (look := style(dice, size, False, dice.pick("web", "web", "web", "program"))).ink != ink:
                pass
            look = replace(look, paper=paper, panel=paper if look.panel == look.paper else look.panel)
            self._draw_chart(canvas, dice, look, slot.grown(-2))
        image = np.ascontiguousarray(canvas.pixels[..., :3])
        image, labels = reduced(image, canvas.labels, dice.pick(1, dice.uniform(0.5, 0.9), dice.uniform(0.5, 0.9)))
        return Chart(jpeg(image, dice.randint(60, 95)) if dice.chance(0.15) else image, window.truth, labels)


def _recoloured(dice: Dice, image: Rgb) -> Rgb:
    planes = cv2.split(image)
    return cv2.merge(dice.sample(planes, 3))


def _paste(canvas: Canvas, image: Rgb, labels: Labels, box: Box, dice: Dice) -> None:
    """The chart's paper becomes the page's, turned to its theme if need be."""
    height, width = image.shape[:2]
    left, top = (
        int(box.left + dice.random() * (box.width - width)),
        int(box.top + dice.random() * (box.height - height)),
    )
    window = np.s_[max(top, 0) : top + height, max(left, 0) : left + width]
    target = canvas.pixels[window][..., :3]
    if target.shape != image.shape:
        return
    ground = target[height // 2, width // 2].astype(float)
    image = 255 - image if (image[2, 2].mean() > 128) != (ground.mean() > 128) else image
    target[:] = cv2.add(image, (*(ground - image[2, 2]), 0))
    own = canvas.labels
    for plane, part in zip(own.planes, labels.planes, strict=True):
        plane[window] = part
    own.series[window] += np.uint8(dice.randrange(200)) * (labels.series > 0)
    own.areas += [area.moved(left, top) for area in labels.areas]
    own.markers += [m._replace(centre=(m.centre[0] + left, m.centre[1] + top)) for m in labels.markers]
    own.texts += [replace(text, centre=(text.centre[0] + left, text.centre[1] + top)) for text in labels.texts]
