"""What copying, scanning and compression do to a picture."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.generator.canvas import Labels, Point
from training.generator.dice import Dice
from unchart.arrays import Rgb


def jpeg(image: NDArray[Any], quality: int) -> Rgb:
    return np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], -1), np.uint8)


def reduced(image: Rgb, labels: Labels, scale: float) -> tuple[Rgb, Labels]:
    small = np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
    planes = (cv2.resize(plane, small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT) for plane in labels.planes)

    def moved(point: Point) -> Point:
        return point[0] * scale, point[1] * scale

    texts = [replace(t, centre=moved(t.centre), length=t.length * scale, height=t.height * scale) for t in labels.texts]
    markers = [marker._replace(centre=moved(marker.centre), radius=marker.radius * scale) for marker in labels.markers]
    return small, Labels(*planes, [area.scaled(scale) for area in labels.areas], markers, texts)


def _skew(dice: Dice, image: Rgb, labels: Labels) -> tuple[Rgb, Labels]:
    size, angle = image.shape[1::-1], dice.gauss(0, 0.9)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)

    def moved(point: Point) -> Point:
        x, y = turn @ (*point, 1)
        return x, y

    planes = (cv2.warpAffine(plane, turn, size, flags=cv2.INTER_NEAREST) for plane in labels.planes)
    texts = [replace(text, centre=moved(text.centre), angle=text.angle + angle) for text in labels.texts]
    turned = np.asarray(cv2.warpAffine(image, turn, size, borderMode=cv2.BORDER_REPLICATE), np.uint8)
    markers = [marker._replace(centre=moved(marker.centre)) for marker in labels.markers]
    return turned, Labels(*planes, labels.areas, markers, texts)


def _paper(dice: Dice, image: NDArray[Any]) -> NDArray[Any]:
    """Uneven light, a paper tone, stains and grain."""
    size = image.shape[1::-1]
    light = cv2.resize(1 - dice.arrays.random((3, 3), np.float32) * dice.spread(0.03, 0.3), (48, 48))
    tone = light[..., None] * np.array([1, dice.uniform(0.94, 1), dice.uniform(0.82, 1)], np.float32)
    for _ in range(dice.pick(0, 0, 1, 3)):
        stain = np.zeros((48, 48), np.float32)
        cv2.circle(stain, (dice.randrange(48), dice.randrange(48)), dice.randint(2, 10), 1, dice.pick(-1, -1, 1))
        tone *= 1 - cv2.GaussianBlur(stain, (0, 0), 0.8)[..., None] * np.array([0.4, 0.6, 1]) * dice.uniform(0.1, 0.4)
    shaded = cv2.multiply(image, cv2.resize((tone * 255).astype(np.uint8), size), scale=1 / 255)
    grain = dice.arrays.normal(0, dice.spread(1, 9), (128, 128, 1)).astype(np.int16)
    tiled = np.tile(grain, (size[1] // 128 + 1, size[0] // 128 + 1, 3))[: size[1], : size[0]]
    return np.asarray(cv2.add(shaded, np.ascontiguousarray(tiled), dtype=cv2.CV_8U))


def _blemished(dice: Dice, image: NDArray[Any]) -> NDArray[Any]:
    """The ring of a cup and the shadow of a crease."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    shade, (x, y) = np.zeros((height, width), np.float32), (dice.randrange(width), dice.randrange(height))
    radius = round(min(width, height) * dice.uniform(0.1, 0.35))
    cv2.circle(shade, (x, y), radius, dice.uniform(0, 0.15), -1)
    cv2.circle(shade, (x, y), radius, dice.uniform(0.2, 0.7), dice.randint(1, 5))
    stain = cv2.GaussianBlur(shade, (0, 0), dice.uniform(0.6, 2))[..., None] * np.array([0.5, 0.7, 1], np.float32)
    rows, columns, turn = *np.ogrid[:height, :width], dice.uniform(0, 6.3)
    past = (columns - dice.randrange(width)) * np.cos(turn) + (rows - height / 2) * np.sin(turn)
    crease = np.exp(-np.abs(past) / np.where(past > 0, dice.uniform(4, 25), 0.6)) * dice.uniform(0, 0.3)
    tone = (255 * (1 - stain) * (1 - crease[..., None])).astype(np.uint8)
    return np.asarray(cv2.multiply(image, cv2.resize(tone, image.shape[1::-1]), scale=1 / 255))


def _photocopied(dice: Dice, image: NDArray[Any]) -> NDArray[Any]:
    """Ink spreads and edges turn hard."""
    soft = cv2.GaussianBlur(image, (0, 0), dice.uniform(0.5, 0.9))
    curve = ((np.arange(256) - dice.uniform(185, 215)) * dice.uniform(2.5, 8) + 128).clip(0, 255)
    curve[-1] = 255
    return np.asarray(cv2.LUT(soft, curve.astype(np.uint8)))


def damage(dice: Dice, picture: Rgb, labels: Labels, em: float, mono: bool = False) -> tuple[Rgb, Labels]:
    """Blur is bounded by the size of the type, `em` pixels, so that the text stays legible."""
    scanned, size = dice.chance(0.1), picture.shape[1::-1]
    if scanned and dice.chance(0.6):
        picture, labels = _skew(dice, picture, labels)
    image: NDArray[Any] = picture
    if dice.chance(0.05):
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if mono and em > 12 and dice.chance(0.12):
        image = _photocopied(dice, image)
    if dice.chance(0.04):
        image = _blemished(dice, image)
    if dice.chance(0.25):
        scale = dice.uniform(min(max(8 / em, 0.45), 0.9), 0.95)
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        small = jpeg(small, dice.randint(40, 95)) if dice.chance(0.4) else small
        image = cv2.resize(small, size, interpolation=dice.pick(cv2.INTER_LINEAR, cv2.INTER_CUBIC))
    elif dice.chance(0.15):
        image = cv2.GaussianBlur(image, (0, 0), dice.uniform(0.4, 0.4 + em / 30))
    if scanned:
        image = _paper(dice, image)
    if dice.chance(0.22):
        image = jpeg(image, dice.randint(30, 92))
    return np.asarray(image, np.uint8), labels
