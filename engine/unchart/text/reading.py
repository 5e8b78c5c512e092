"""Read every line of text that the maps show."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.scene.arrays import Rgb
from unchart.scene.maps import Maps
from unchart.scene.text import Text
from unchart.text.boxes import find_lines
from unchart.text.general import read_general


def read_text(rgb: Rgb, maps: Maps) -> list[Text]:
    """One Text for each line, from the top of the picture down."""
    grey = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    read = [(line, *read_general(rgb, line)) for line in find_lines(grey, maps)]
    return [replace(line, string=string, confidence=confidence) for line, string, confidence in read if string]
