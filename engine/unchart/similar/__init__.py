"""Finds similar series by their shape, silhouettes and words by their outline, and pictures by their look."""

from unchart.similar.collection import Collection
from unchart.similar.items import Item, image_item, series_item
from unchart.similar.scans import outline
from unchart.similar.series import series_of
from unchart.similar.warming import warm_up

__all__ = ["Collection", "Item", "image_item", "outline", "series_item", "series_of", "warm_up"]
