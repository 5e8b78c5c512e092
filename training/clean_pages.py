"""Clean pages and charts, and what paper, light, cups and cameras do to them."""

import cv2
import numpy as np

from training.generator import generate, words
from training.generator.damage import jpeg
from training.generator.dice import Dice
from training.generator.fonts import Face, families, letter
from unchart.arrays import Floats, Rgb

COFFEE = np.array([0.42, 0.66, 1.0], np.float32)  # how much of each channel a brown stain takes


def original(seed: int) -> Rgb:
    """A page of text or a chart, on white."""
    dice = Dice(seed)
    if dice.chance(0.3):
        return _text_page(dice)
    mono = dice.chance(0.35)
    kinds = (None, "bar", "bar", "box") if mono else (None, "bar", "bar", "area")
    while True:
        image = generate(dice.getrandbits(48), dice.pick(*kinds), plain=True, mono=mono).image
        if image[:2].min() >= 250:
            break
    if dice.chance(0.4):
        image = _paled(dice, image)
    for _ in range(dice.pick(0, 0, 0, 1)):  # a tinted panel, which must be kept
        top, left, bottom, right = (dice.randint(15, 90) for _ in range(4))
        tint = np.array(dice.pick((235, 235, 235), (229, 236, 246), (234, 234, 242), (245, 245, 245))) / 255
        image[top:-bottom, left:-right] = image[top:-bottom, left:-right] * tint
    if dice.chance(0.15):
        image = np.asarray(cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), np.uint8)
    size = (32 * round(side * scale / 32) for scale in [dice.spread(0.75, 1.7)] for side in image.shape[1::-1])
    return np.asarray(cv2.resize(image, tuple(size), interpolation=cv2.INTER_LINEAR), np.uint8)


def _paled(dice: Dice, image: Rgb) -> Rgb:
    """One or two of the commonest inks in light grey, which only its straight edges tell from a shadow."""
    colours, counts = np.unique(image[::4, ::4].reshape(-1, 3), axis=0, return_counts=True)
    fills = colours[(counts > 0.004 * counts.sum()) & (colours.min(axis=1) < 240) & (colours.max(axis=1) > 40)].tolist()
    for colour in dice.sample(fills, min(len(fills), dice.pick(1, 1, 2))):
        image[np.abs(image - np.array(colour)).max(axis=2) < 12] = dice.randint(160, 232)
    return image


def _text_page(dice: Dice) -> Rgb:
    family = dice.choice(list(families(True)))
    face = Face(dice.pick(family.regular, family.italic, family.italic, dice.choice(family)), dice.spread(13, 38))
    ink = np.zeros((384 + 64, 512 + 600), np.uint8)
    for top in range(0, 384, round(face.size * dice.uniform(1.1, 1.5))):
        left = dice.randrange(20)
        while left < 512:
            mask, baseline = letter(words.word(dice) + dice.pick("", "", "", ",", "."), face)
            window = ink[max(top + round(face.size - baseline), 0) :, left:][: mask.shape[0], : mask.shape[1]]
            np.maximum(window, mask[: window.shape[0], : window.shape[1]], out=window)
            left += mask.shape[1] + round(face.size * 0.4)
    return np.asarray(cv2.cvtColor(255 - ink[:384, :512], cv2.COLOR_GRAY2RGB), np.uint8)


def _noise(dice: Dice, shape: tuple[int, ...], across: float, down: float | None = None) -> Floats:
    """Smooth noise of unit size, whose features are about so many pixels wide and high."""
    cells = round(shape[0] / (down or across)) + 2, round(shape[1] / across) + 2
    coarse = dice.arrays.standard_normal(cells, np.float32)
    return np.asarray(cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def _ring(dice: Dice, x: Floats, y: Floats) -> Floats:
    """How much a cup's ring, or a spill with a dried edge, takes."""
    radius, width = dice.spread(25, 260), dice.spread(2, 16)
    away = np.hypot(x - dice.uniform(0, x.max()), (y - dice.uniform(0, y.max())) * dice.uniform(0.9, 1.1)) - radius
    away += _noise(dice, away.shape, dice.spread(15, 80)) * dice.spread(0.5, 7)
    rim = np.exp(-(np.minimum(np.abs(away / width), 3) ** dice.pick(2, 2, 4, 8)))
    rim *= (dice.uniform(0.2, 0.6) * (1 + dice.uniform(0.05, 0.35) * _noise(dice, away.shape, 40))).clip(0, 0.7)
    taken: Floats = np.maximum(rim, (0.5 - away / width).clip(0, 1) * dice.pick(0, 1, 1) * dice.uniform(0.04, 0.22))
    return taken


def _crease(dice: Dice, x: Floats, y: Floats) -> Floats:
    """A fold: a step in the light that fades on each side, and perhaps a dark line."""
    angle = dice.uniform(0, 2 * np.pi)
    away = (x - dice.uniform(0, x.max())) * float(np.cos(angle)) + (y - dice.uniform(0, y.max())) * float(np.sin(angle))
    away += _noise(dice, away.shape, 60) * dice.pick(0, 0, 1.5)
    side = (0.5 + away / dice.spread(1, 5)).clip(0, 1)
    fade = np.exp(-np.abs(away) / dice.spread(8, 110))
    line = np.exp(-np.minimum(np.abs(away), 20) / dice.spread(0.6, 3)) * dice.pick(0, dice.uniform(0, 0.25))
    shade: Floats = fade * (side * dice.uniform(0.08, 0.35) - (1 - side) * dice.pick(0, dice.uniform(0, 0.1))) + line
    return shade


def _crumples(dice: Dice, shape: tuple[int, ...]) -> Floats:
    """Light falling across a surface of ridges."""
    size = dice.spread(30, 110)
    height = sum(
        np.abs(_noise(dice, shape, size / 2**i, size / 2**i * dice.spread(0.6, 1.6))) / 2.6**i for i in range(3)
    )
    slope = np.gradient(height, axis=dice.randrange(2)) * dice.pick(1, -1)
    shade: Floats = (slope / slope.std() * dice.spread(0.02, 0.11)).clip(-0.15, 0.5)
    return shade


def damaged(dice: Dice, clean: Rgb) -> tuple[Rgb, Rgb]:
    """The damaged page, and the page that cleaning should give: as soft as the copy, since it does not sharpen."""
    shape, is_text = clean.shape[:2], clean.shape[:2] == (384, 512)
    if dice.chance(0.15 if is_text else 0.5):
        clean = np.asarray(cv2.GaussianBlur(clean, (0, 0), dice.uniform(0.4, 1.1 if is_text else 1.6)), np.uint8)
    y, x = (np.arange(side, dtype=np.float32) for side in shape)
    x, y = x[None], y[:, None]
    rough, brown = dice.chance(0.85 if is_text else 0.15), not dice.chance(0.8 if is_text else 0.12)
    light: Floats = np.ones(shape, np.float32)
    stain: Floats = np.zeros(shape, np.float32)
    if dice.chance(0.4):
        light -= dice.uniform(0, 0.4) * ((x / x.max() - dice.random()) ** 2 + (y / y.max() - dice.random()) ** 2) / 1.5
        light *= 1 + _noise(dice, shape, 300) * dice.spread(0.005, 0.05)
    handled = is_text or dice.chance(0.75)
    for _ in range(dice.pick(0, 1, 1, 1, 2, 3 * is_text) * handled):
        stain = 1 - (1 - stain) * (1 - _ring(dice, x, y))
    for _ in range(dice.pick(0, 1, 1, 2) * handled):
        light *= 1 - _crease(dice, x, y)
    if rough:
        light *= 1 - _crumples(dice, shape) * dice.chance(0.55)
        light *= 1 + _noise(dice, shape, dice.spread(2, 12), dice.spread(2, 40)) * dice.spread(0.004, 0.03)
        stain = np.maximum(stain, (_noise(dice, shape, dice.spread(3, 9)) - 2.7).clip(0, 0.4) * dice.chance(0.4))
    tone = np.array([1, dice.uniform(0.93, 1), dice.uniform(0.8, 1.04)] if brown and dice.chance(0.5) else [1, 1, 1])
    takes = COFFEE ** dice.uniform(0.6, 1.5) if brown else np.ones(3, np.float32)
    exposure = 1 if dice.chance(0.3) and not rough else dice.uniform(0.65, 0.98)
    paper = cv2.merge(
        [light * (1 - stain * take) * float(exposure * part) for take, part in zip(takes, tone, strict=True)]
    )
    black = dice.uniform(0, 35) if rough or dice.chance(0.3) else 0  # ink and flare leave no true black
    dirty = (clean.astype(np.float32) * (1 - black / 255) + black) * paper
    if exposure < 1:
        dirty += dice.arrays.standard_normal((*shape, 1), np.float32) * dice.spread(1, 8)
    image = np.rint(dirty.clip(0, 255)).astype(np.uint8)
    return (
        jpeg(image, dice.randint(55, 92)) if exposure < 1 and dice.chance(0.25 if is_text else 0.7) else image
    ), clean
