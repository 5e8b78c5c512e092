"""The courses that series take."""

import numpy as np

from training.generator.dice import Dice
from unchart.arrays import Floats

FORMS = {"walk": 7, "wave": 1.2, "peak": 1.5, "rise": 2, "decay": 1.2, "spikes": 0.4, "straight": 0.8, "levels": 0.7}
DENSE_FORMS = ("noise", "spikes", "ringing", "spectrum", "bursts", "bursts")  # for series of many points


def shape(dice: Dice, form: str, count: int) -> Floats:
    """Values from 0 to 1."""
    t, noise = np.linspace(0, 1, count), dice.arrays.normal(size=count)
    if form == "walk":
        y = np.cumsum(noise + dice.gauss(0, 2.5) / count**0.4)
    elif form == "wave":
        y = np.sin(t * dice.uniform(4, 30) + dice.uniform(0, 6)) * np.exp(-t * dice.uniform(0, 3))
    elif form == "peak":
        y = np.exp(-(np.abs((t - dice.uniform(0.1, 0.9)) / dice.spread(0.015, 0.3)) ** dice.pick(2, 2, 6)))
    elif form == "rise":
        y = 1 / (1 + np.exp((dice.uniform(-0.1, 0.9) - t) * dice.spread(4, 30)))
    elif form == "noise":
        y = noise + np.cumsum(dice.arrays.normal(size=count)) * dice.uniform(0, 0.3)
    elif form == "ringing":
        y = np.sin(t * dice.uniform(0.15, 0.9) * count) * np.exp(-np.abs(t - dice.random()) * dice.uniform(0, 6))
    elif form == "spectrum":
        places, widths = dice.arrays.random((2, dice.count(3, 25), 1))
        y = dice.pick(1, -1) * (widths[::-1] ** 2 / (1 + ((t - places) / (0.002 + 0.02 * widths**3)) ** 2)).sum(axis=0)
    elif form == "bursts":
        y = np.abs(noise) * (dice.arrays.random(count) < dice.spread(0.02, 0.2)) + (t == t[count // 2])
    elif form == "levels":
        y = noise[np.cumsum(dice.arrays.random(count) < 6 / count).clip(max=count - 1)] + t * dice.pick(0.01, 1)
    elif form == "spikes":
        y = np.abs(noise) ** 4
    else:
        y = np.exp(-t * dice.spread(2, 20)) if form == "decay" else t * dice.pick(1, -1)
    y = y + noise * np.ptp(y) * dice.pick(0, 0, 0, 0.01, 0.04)
    return np.asarray((y - y.min()) / max(np.ptp(y), 1e-9))


def courses(dice: Dice, series: int, count: int) -> list[Floats]:
    """One row of values for each series."""
    form, apart, rows = dice.weighted(FORMS), dice.chance(0.5), []
    form = dice.choice(DENSE_FORMS) if count > 90 and dice.chance(0.45) else form
    if series > 1 and dice.chance(0.14):  # a family of like curves, side by side or fanning out from one start
        common, fanned = shape(dice, form, count), dice.chance(0.5)
        gains = dice.arrays.permutation(np.linspace(dice.pick(-1, 0.3, 0.6), 1, series))
        wobble = dice.arrays.normal(0, dice.pick(0, 0.01, 0.04), (series, count))
        family = np.outer(gains, common - common[0]) if fanned else common + gains[:, None] * dice.spread(0.3, 3)
        return list((family + wobble - np.min(family + wobble)) / max(np.ptp(family + wobble), 1e-9))
    for index in range(series):
        height = dice.spread(0.25, 1) if series == 1 or not apart else dice.spread(0.3, 2) / series
        floor = index / series if apart else dice.uniform(0, 1 - height) * (form != "peak")
        rows.append(floor + height * shape(dice, form, count))
    if series > 1 and dice.chance(0.16):
        rows[0] = rows[0] * dice.pick(0, 0.02, 0.05) + dice.pick(0, 0, dice.random())  # flat, often along the axis
    return dice.sample(rows, series)
