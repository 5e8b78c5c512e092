"""How much of each pixel each curve's ink covers, over the paper or over bands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.colour import NEAR, Colour, ink_distance
from unchart.drawing.primitives import Style
from unchart.vision.maps import STROKED
from unchart.vision.view import View

if TYPE_CHECKING:
    from unchart.vision.survival.staircase import Staircase

FAINTEST = 12  # levels from what lies around a pixel
OFF_HUE = 0.3  # of an ink's contrast, by which a pixel may miss every blend of it with its ground
STRONGEST = 1.4  # times the contrast at which a thin line was seen
DENSE = 0.65  # of an ink's contrast: a ground that is stronger is a crowd of marks, and no band


@dataclass(frozen=True)
class Inks:
    rgb: Rgb
    paper: Colour
    styles: list[Style]
    cover: Floats  # (curves, rows, columns), from 0 to 1
    stroked: Mask  # where the network sees lines and markers
    text_height: float

    def alike(self, first: int, second: int) -> bool:
        return ink_distance(self.styles[first].colour, self.styles[second].colour, self.paper) < NEAR

    def drawn(self, curves: list[Staircase], width: float) -> Mask:
        canvas = np.zeros(self.cover.shape[1:], np.uint8)
        corners = [np.rint(16 * (stairs.points - 0.5)).astype(np.int32) for stairs in curves]
        cv2.polylines(canvas, corners, False, 1, max(round(width), 1), shift=4)
        return canvas.view(bool)

    def beside(self, curves: list[list[Staircase]]) -> float:
        """The share of the lines and markers that is neither on the curves nor a mark on one."""
        near = self.drawn([stairs for pieces in curves for stairs in pieces], 1.5 * self.text_height)
        return float((self.stroked & ~near).sum() / (self.stroked.sum() + 1))


def find_inks(view: View, styles: list[Style], upside_down: bool) -> Inks:
    order = slice(None, None, -1 if upside_down else 1)
    rgb, paper = np.ascontiguousarray(view.rgb[order]), view.panel.background
    step = round(0.6 * max(style.stroke for style in styles) + 1.2)
    ground = cv2.medianBlur(np.ascontiguousarray(rgb[::step, ::step]), 5)
    colours = np.array([style.colour for style in styles])
    crowded = np.abs(ground - paper).max(axis=2) > DENSE * np.abs(colours - paper).max(axis=1).min()
    ground[crowded] = paper
    ground = ground.repeat(step, axis=0).repeat(step, axis=1)[: len(rgb), : rgb.shape[1]]
    differs = cv2.inRange(cv2.absdiff(rgb, np.ascontiguousarray(ground)), (0, 0, 0), (FAINTEST,) * 3) == 0
    rows, columns = np.nonzero(differs & ~(view.keys | view.lettering)[order])
    away, inks = rgb[rows, columns] - ground[rows, columns].astype(float), colours[:, None] - ground[rows, columns]
    lengths = np.linalg.norm(inks, axis=2).clip(1)
    shares = ((inks * away).sum(axis=2) / lengths**2).clip(0, STRONGEST)
    off = np.linalg.norm(away - shares[..., None] * inks, axis=2) / lengths
    cover = np.zeros((len(styles), *rgb.shape[:2]), np.float32)
    cover[:, rows, columns] = shares.clip(0, 1) * ((off < OFF_HUE) & (off < off.min(axis=0) + OFF_HUE / 6))
    stroked = (view.probability(*STROKED) > 0.5) & ~view.keys
    if level := view.panel.left.calibration:  # the plot area may have been taken to hold the table
        stroked[max(round(float(level.pixel(0)) + view.panel.text_height) - view.origin[1], 0) :] = False
    return Inks(rgb, paper, styles, cover, stroked[order], view.panel.text_height)
