"""A collection's series as a dendrogram, and its picture."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.cluster.hierarchy import leaves_list, linkage

from unchart.arrays import Floats
from unchart.schema.errors import InvalidInput, TooLarge
from unchart.schema.similar import MAX_LEAVES, Dendrogram, Measure, Member, Merge
from unchart.similar.nearest import Query, at_length, band_of
from unchart.similar.search import Rows, longest

MAX_CELLS = 2 * 10**11  # of all the warping tables together: about a minute of one core
ROW, NAMES, SPARK, BRANCHES, MARGIN = 16, 260, 120, 420, 10  # pixels of the picture: a leaf's height, then widths
NAME_LETTERS = 40
INK, CURVE = "#333333", "#1f6fb2"


def leaves_of(held: Rows) -> tuple[list[Member], Floats]:
    """Every series, at the length of the longest."""
    count = sum(len(rows) for _, rows in held)
    if count > MAX_LEAVES:
        raise TooLarge(f"A tree takes up to {MAX_LEAVES} series, and the collection has {count}. Use a smaller one.")
    if not count:
        raise InvalidInput("The collection has no series to make a tree of. Add series, or charts.")
    length, every = longest(held), [(segment, row) for segment, rows in held for row in rows]
    members = [Member(**segment.member("series", row)) for segment, row in every]
    return members, np.stack([at_length(segment.row("series", row), length) for segment, row in every])


def dendrogram(members: list[Member], series: Floats, measure: Measure, version: int) -> Dendrogram:
    """By average linkage."""
    if len(series) == 1:
        return Dendrogram(leaves=members, merges=[], order=[0], version=version)
    links = linkage(_distances(series, measure), "average")
    merges = [Merge(left=left, right=right, distance=distance, size=size) for left, right, distance, size in links]
    return Dendrogram(leaves=members, merges=merges, order=leaves_list(links).tolist(), version=version)


def _distances(series: Floats, measure: Measure) -> Floats:
    """Of every pair, in SciPy's condensed order."""
    count, length = series.shape
    if count * (count - 1) // 2 * int((np.ptp(band_of(length, measure), axis=0) + 1).sum()) > MAX_CELLS:
        raise TooLarge(f"A tree of {count} series of {length} values takes too long. Narrow `window`, or use fewer.")
    starts, distances = np.arange(count + 1) * length, []
    for index in range(count - 1):
        query = Query.of(series[index], measure)
        rows, costs = query.nearest(series.ravel(), starts, np.arange(index + 1, count), count)
        distances.append(query.distances(costs[np.argsort(rows)]))
    return np.concatenate(distances)


def picture(tree: Dendrogram, series: Floats) -> bytes:
    """A PNG with a row for each leaf: its name, its shape, and branches as long as the distances."""
    left, font = MARGIN + NAMES + SPARK + MARGIN, ImageFont.load_default(ROW * 0.7)
    image = Image.new("RGB", (left + BRANCHES + MARGIN, (len(tree.leaves) + 1) * ROW + 2 * MARGIN), "white")
    draw, nodes = ImageDraw.Draw(image), {}
    for place, leaf in enumerate(tree.order):
        nodes[leaf] = (float(left), MARGIN + (place + 1.5) * ROW)
        draw.text((MARGIN + NAMES - 6, nodes[leaf][1]), _name(tree.leaves[leaf]), INK, font, anchor="rm")
        draw.line(_spark(series[leaf], nodes[leaf][1]), CURVE)
    farthest = max((merge.distance for merge in tree.merges), default=0)
    for node, merge in enumerate(tree.merges, len(tree.leaves)):
        x, upper, lower = left + BRANCHES * merge.distance / (farthest or 1), nodes[merge.left], nodes[merge.right]
        draw.line([upper, (x, upper[1]), (x, lower[1]), lower], INK)
        nodes[node] = (x, (upper[1] + lower[1]) / 2)
    draw.text((left, MARGIN), "0", INK, font)
    draw.text((left + BRANCHES, MARGIN), f"distance {farthest:.3g}", INK, font, anchor="ra")
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _name(leaf: Member) -> str:
    words = (leaf.id, leaf.label if str(leaf.label) not in str(leaf.id) else None, leaf.name)
    text = " ".join(" ".join(str(word) for word in words if word is not None).split())
    return text if len(text) <= NAME_LETTERS else f"{text[: NAME_LETTERS // 2 - 3]}...{text[-NAME_LETTERS // 2 :]}"


def _spark(values: Floats, middle: float) -> Sequence[float]:
    heights = (values - values.min()) / (np.ptp(values) or 1) - 0.5
    points = np.column_stack([MARGIN + NAMES + np.linspace(0, SPARK, len(values)), middle - heights * (ROW - 4)])
    flat: list[float] = points.ravel().tolist()
    return flat
