"""One panel's picture and maps, in which its shapes are looked up."""

from dataclasses import dataclass

from unchart.arrays import Rgb
from unchart.coordinates.panel import Panel
from unchart.vision.maps import Maps


@dataclass(frozen=True)
class Scene:
    rgb: Rgb
    maps: Maps
    panel: Panel
