"""A panel cut out of its page: all that a detector may look at."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Mask, Rgb
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text
from unchart.schema.options import Options
from unchart.vision.colours import commonest
from unchart.vision.fills.gradients import flatten_gradients
from unchart.vision.maps import FILLED, STROKED, Ink, Maps
from unchart.vision.markers.found import Markers
from unchart.vision.palette.layers import Palette
from unchart.vision.reading import Reading

MARGIN = 0.9  # text heights: markers and thick lines overhang the plot area
TINT = 6  # levels


@dataclass(frozen=True)
class View:
    """Its arrays start at `origin`. The panel and the texts keep the page's positions."""

    page: Rgb
    maps: Maps
    panel: Panel
    texts: tuple[Text, ...]
    options: Options
    _probabilities: dict[tuple[Ink, ...], Floats] = field(default_factory=dict)

    @cached_property
    def window(self) -> tuple[slice, slice]:
        return self.panel.box.grown(0 if self.options.crop else MARGIN * self.panel.text_height).window

    @cached_property
    def origin(self) -> tuple[int, int]:
        return self.window[1].start, self.window[0].start

    @cached_property
    def rgb(self) -> Rgb:
        """With flat bars, and a plot's tint carried on over the margin, lest the paper there pass for white marks."""
        rgb = self.page[self.window].copy()
        paper = commonest(np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]))
        if np.abs(paper - self.panel.background).max() > TINT:
            blank = cv2.inRange(rgb, paper - TINT, paper + TINT)
            blank[self.local(self.panel.box).grown(-1).window] = 0
            rgb[blank > 0] = self.panel.background
        if self.amount(Ink.BAR) > 1:
            flatten_gradients(rgb, self.origin, self.maps, self.lettering)
        return rgb

    @property
    def shape(self) -> tuple[int, int]:
        return self.page[self.window].shape[0], self.page[self.window].shape[1]

    def local(self, box: Box) -> Box:
        return box.moved(-self.origin[0], -self.origin[1])

    def enlarge(self, cells: Floats) -> Floats:
        """One of the network's maps, resampled to this view's pixels."""
        stride = self.maps.stride
        column, row = ((start + 0.5) / stride - 0.5 for start in self.origin)
        to_cells = np.array([[1 / stride, 0, column], [0, 1 / stride, row]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(
            cv2.warpAffine(cells, to_cells, self.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE), np.float32
        )

    def probability(self, *inks: Ink) -> Floats:
        """For each pixel, the probability that it is one of `inks`."""
        if inks not in self._probabilities:
            self._probabilities[inks] = self.enlarge(reduce(np.add, (self.maps.ink[ink] for ink in inks)))
        return self._probabilities[inks]

    def amount(self, *inks: Ink) -> float:
        """How much of these inks the network sees here, in square text heights."""
        return sum(self._amounts[ink] for ink in inks)

    def may_hold(self, ink: Ink) -> bool:
        """Whether one kind of filled mark is worth reading."""
        return self.amount(*FILLED) > 0.5 and (
            self.amount(ink) > 0.04 * self.amount(*FILLED) or bool(self.options.kind)
        )

    @cached_property
    def _amounts(self) -> list[float]:
        cells = self.panel.box.scaled(1 / self.maps.stride).grown(1).window
        cell = (self.maps.stride / self.panel.text_height) ** 2
        return [cell * np.count_nonzero(probabilities[cells] > 0.5) for probabilities in self.maps.ink]

    @cached_property
    def filled(self) -> Mask:
        """Pixels of any filled mark, also under dots. The network is surer of that than of which kind."""
        filled = self.probability(*FILLED) > 0.5
        if min(self.amount(Ink.MARKER), self.amount(Ink.BAR, Ink.BOX)) > 1:
            reach = np.ones((round(self.panel.text_height) * 2 + 1,) * 2, np.uint8)
            around = cv2.morphologyEx(filled.view(np.uint8), cv2.MORPH_CLOSE, reach).view(bool)
            filled |= around & (self.probability(*FILLED, Ink.MARKER) > 0.5)
        return filled & ~self.keys

    @cached_property
    def stroked(self) -> Mask:
        return self.probability(*STROKED, Ink.WHISKER) > 0.5

    @cached_property
    def lettering(self) -> Mask:
        """Pixels within a line of text."""
        mask = np.zeros(self.shape, np.uint8)
        for text in self.texts:
            if text.confidence > (0.5 if text.role == Role.NOTE else 0.2) and any(map(str.isalnum, text.string)):
                centre = (text.centre[0] - self.origin[0] - 0.5, text.centre[1] - self.origin[1] - 0.5)
                corners = cv2.boxPoints((centre, (text.length + 3, text.height + 3), -text.angle))
                cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), 1)
        return mask.view(bool)

    @cached_property
    def fill_keys(self) -> tuple[Key, ...]:
        """The keys that may name filled marks. Where bars and lines meet, those drawn as lines name the lines."""
        blocks = tuple(key for key in self.panel.legend if not key.is_line)
        return blocks if blocks and self.amount(Ink.LINE) > 1 and self.amount(Ink.BAR) > 1 else self.panel.legend

    @cached_property
    def keys(self) -> Mask:
        """Pixels of legend entries, which are never data."""
        mask = np.zeros(self.shape, bool)
        for key in self.panel.legend:
            mask[self.local(key.extent).grown(2).window] = True
        return mask


@dataclass(frozen=True)
class Scene:
    view: View
    palette: Palette
    markers: Markers


class MarkReader(Protocol):
    """What each detector offers. Positions are those of the view."""

    @property
    def INKS(self) -> tuple[Ink, ...]:
        """What the network calls these marks."""

    def read(self, scene: Scene) -> list[Reading]:
        """Rival readings of this kind of mark; none if there is no such mark."""

    def draw(self, reading: Reading, canvas: NDArray[np.uint8]) -> None:
        """Set the pixels that the reading accounts for to 1."""
