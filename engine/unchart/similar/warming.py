"""Compiles this stage's kernels ahead of the first search."""

import numpy as np

from unchart.similar.collection import Collection
from unchart.similar.items import image_item, series_item


def warm_up() -> None:
    collection, noise = Collection(), np.random.default_rng(0).integers(0, 256, (48, 48), np.uint8)
    collection.add([series_item("series", noise[0]), image_item("picture", noise, by=["look"])])
    collection.search(noise[1, :40], details=True)
    collection.search_look(noise)
