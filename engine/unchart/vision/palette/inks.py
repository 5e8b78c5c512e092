"""From clustered colours to inks: merge what is one ink, add what the legend shows, and label the pixels."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from unchart.arrays import Floats, Ints
from unchart.cluster import Clustering, Settings
from unchart.drawing.colour import Colour, from_hex, ink_features
from unchart.drawing.primitives import Key
from unchart.vision.palette.floors import with_floors
from unchart.vision.palette.layers import NO_INK, PAPER, Layer, Palette
from unchart.vision.palette.samples import Sampled, Samples
from unchart.vision.pixels import nearest_colour
from unchart.vision.view import View

MOST_INKS = 24
STROKE_RESOLUTION, FILL_RESOLUTION = 15.0, 8.0  # the radius of a cluster, in its layer's features
STROKE_REACH, FILL_REACH = 60.0, 36.0  # the farthest that a pixel may be from its ink
STROKE_BLUR, FILL_BLUR = 85.0, 30.0  # how far noise and anti-aliasing can scatter one ink
RINGING = 0.02  # of a fill's pixels
MINGLED = 0.1  # contacts for each pixel of the smaller cluster; distinct inks touch only where they cross


def settings(view: View, samples: Samples) -> list[Settings]:
    """How to cluster each of `samples.present`."""
    given = view.options.cluster
    return [
        Settings(
            method=given.method,
            k=given.k and min(given.k, MOST_INKS, len(layer.commonest)),
            select=given.select,
            max_k=MOST_INKS,
            resolution=STROKE_RESOLUTION if layer is samples.strokes else FILL_RESOLUTION,
            weights=given.weights and _weights(given.weights, layer.features.shape[1]),
        )
        for layer in samples.present
    ]


def _weights(rgb: list[float], dimensions: int) -> list[float]:
    """A stroke's fourth feature, its strength, draws on all three channels."""
    return [*rgb, sum(rgb) / 3][:dimensions]


def build(view: View, samples: Samples, clusterings: Sequence[Clustering]) -> Palette:
    empty = Layer([], np.full(view.shape, NO_INK, np.int8))
    strokes = _strokes(view, samples.strokes, clusterings[0]) if samples.strokes else empty
    fills = _fills(view, samples.fills, clusterings[-1]) if samples.fills else empty
    return Palette(strokes, samples.coverage, with_floors(view, strokes, samples.lined), fills)


def _strokes(view: View, sampled: Sampled, clustering: Clustering) -> Layer:
    keyed = [ink_features(key.edge, key.background) for key in view.panel.legend]
    centres = _centres(sampled, clustering)
    apart = cdist(sampled.features, centres)
    groups, colours = _inks(view, sampled, apart.argmin(axis=1), centres, keyed, STROKE_BLUR)
    names = np.where(apart.min(axis=1) <= STROKE_REACH, groups[apart.argmin(axis=1)], NO_INK)
    labels = np.full(view.shape, NO_INK, np.int8)
    labels.ravel()[sampled.at] = names[sampled.which]
    return Layer(colours, labels)


def _fills(view: View, sampled: Sampled, clustering: Clustering) -> Layer:
    paper = view.panel.background
    centres = _centres(sampled, clustering)
    keyed = [_on_plot(key, paper, centres) for key in view.fill_keys if key.swatch and key.swatch.height >= 5]
    cluster = cdist(sampled.features, centres).argmin(axis=1)
    groups, colours = _inks(view, sampled, cluster, centres, keyed, FILL_BLUR)
    blank = [index for index, colour in enumerate(colours) if np.linalg.norm(colour - paper) < FILL_RESOLUTION]
    groups = np.where(np.isin(groups, blank), PAPER, groups)
    outlines = _outlines(view, sampled, groups[cluster], colours, keyed)
    known, names = [*centres, paper], [*np.where(np.isin(groups, outlines), NO_INK, groups), PAPER]
    for colour in keyed:  # a series may be too thin, or too hidden, to have been sampled
        if len(colours) < 2 * MOST_INKS and cdist([colour], known).min() > 2 * FILL_RESOLUTION:
            known.append(colour)
            names.append(len(colours))
            colours.append(colour)
    reach = np.clip(0.45 * np.linalg.norm(np.array(known) - paper, axis=1), FILL_RESOLUTION, FILL_REACH)
    reach[len(centres)] = 2.5 * FILL_RESOLUTION
    labels = nearest_colour(view.rgb, np.array(known), reach, np.array(names, np.int8), NO_INK)
    labels[view.keys] = NO_INK
    return Layer(colours, labels)


def _on_plot(key: Key, paper: Colour, centres: Floats) -> Colour:
    """A translucent fill looks different on the plot's background than on the legend's."""
    shades = key.colour + np.outer([0, 0.3, 0.5, 0.7], paper - key.background)
    apart = cdist(shades, centres).min(axis=1)
    shade: Colour = shades[apart.argmin() if apart.min() < FILL_RESOLUTION else 0]
    return shade


def _outlines(view: View, sampled: Sampled, inks: Ints, colours: list[Colour], keyed: list[Floats]) -> list[int]:
    """The inks that only ever show as thin strokes, in the stronger shade of a fill or in grey."""
    inks, paper = inks[sampled.which], view.panel.background
    image = np.full(view.shape[0] * view.shape[1], NO_INK, np.int8)
    image[sampled.at] = inks
    step = max(2, round(0.2 * view.panel.text_height))
    below, beside = (image.take(sampled.at + shift, mode="clip") == inks for shift in (step * view.shape[1], step))
    sizes, solid = (
        np.bincount(inks[kept], minlength=len(colours)) for kept in (inks >= 0, (inks >= 0) & below & beside)
    )
    thin = solid < 0.12 * sizes
    hues = ink_features(np.array(colours), paper)[:, :3]
    shaded = (cdist(hues, hues[~thin]) < 30).any(axis=1) | (np.ptp(colours, axis=1) < 12)
    named = cdist(colours, keyed).min(axis=1) < 2 * FILL_RESOLUTION if keyed else np.zeros(len(colours), bool)
    named &= ~(cdist(hues, hues[~thin & ~named]) < 30).any(axis=1)  # a key may show the outline of a paler fill
    return np.flatnonzero(thin & (shaded | bool(keyed)) & ~named).tolist() if not thin.all() else []


def _centres(sampled: Sampled, clustering: Clustering) -> Floats:
    """Weighted by pixels, where the fit used their square roots."""
    chosen, labels = sampled.commonest, np.asarray(clustering.labels)
    members = [chosen[labels == label] for label in np.unique(labels[labels >= 0])[:MOST_INKS]] or [chosen]
    return np.array([np.average(sampled.features[m], axis=0, weights=sampled.counts[m]) for m in members])


def _inks(
    view: View, sampled: Sampled, cluster: Ints, centres: Floats, keyed: list[Floats], blur: float
) -> tuple[Ints, list[Colour]]:
    """The ink of each cluster, and each ink's colour."""
    if view.options.colors and not keyed:  # they stand in for a legend
        wanted = np.array([from_hex(text) for text in view.options.colors])
        keyed = list(wanted if centres.shape[1] == 3 else ink_features(wanted, view.panel.background))
    sizes = np.asarray(np.bincount(cluster, sampled.counts, len(centres)), float)
    if view.options.cluster.k:
        groups: Ints = np.arange(len(centres))
    else:
        groups = _merge(_contacts(view, sampled, cluster, len(centres)), sizes, centres, keyed, blur)
    colours = []
    for group in range(groups.max() + 1):
        strength = np.linalg.norm(sampled.colours - view.panel.background, axis=1) if centres.shape[1] == 4 else 1
        colours.append(sampled.colours[np.argmax((groups[cluster] == group) * (sampled.counts + 0.1) * strength**2)])
    return groups, colours


def _contacts(view: View, sampled: Sampled, cluster: Ints, count: int) -> Floats:
    """How often the pixels of each two clusters are neighbours."""
    image = np.full(view.shape[0] * view.shape[1] + view.shape[1] + 2, count, np.int8)
    at = sampled.at[sampled.sure]
    image[at] = cluster[sampled.which[sampled.sure]]
    stride = len(at) // 30_000 + 1
    at = at[::stride]
    own = image[at].astype(np.intp) * (count + 1)
    steps = (1, view.shape[1] - 1, view.shape[1], view.shape[1] + 1)
    pairs = np.bincount(np.concatenate([own + image[at + step] for step in steps]), minlength=(count + 1) ** 2)
    contacts = pairs.reshape(count + 1, count + 1)[:count, :count] * float(stride)
    both: Floats = contacts + contacts.T
    return both


def _merge(contacts: Floats, sizes: Floats, centres: Floats, keyed: list[Floats], blur: float) -> Ints:
    """Join clusters whose pixels mingle, unless the legend tells them apart."""
    groups, sizes, centres = np.arange(len(sizes)), sizes.copy(), centres.copy()
    claimed = np.zeros(len(sizes), bool)
    for apart in cdist(keyed, centres) if keyed else ():
        claimed[np.argmin(apart + np.where(sizes < 0.01 * sizes.sum(), 10, 0))] |= apart.min() < blur / 2
    while True:
        apart = cdist(centres, centres)
        mingling = contacts / np.maximum(np.minimum.outer(sizes, sizes), 1)
        merit = (mingling + 0.02) / (MINGLED * (0.1 + (3 * apart / blur) ** 2))
        merit[apart > blur] = 0
        if centres.shape[1] == 3:  # compression rings along the edges of a fill, in patches that don't mingle
            ringing = np.minimum.outer(sizes, sizes) < RINGING * np.maximum.outer(sizes, sizes)
            merit += ringing * (apart < 1.3 * blur) * (1 + 1 / (1 + apart))
        merit[np.outer(claimed, claimed) | np.eye(len(sizes), dtype=bool)] = 0
        merit[np.minimum.outer(sizes, sizes) < 0] = 0
        first, second = np.unravel_index(merit.argmax(), merit.shape)
        if merit[first, second] < 1:
            return np.unique(groups, return_inverse=True)[1]
        centres[first] = np.average(centres[[first, second]], axis=0, weights=sizes[[first, second]] + 1)
        contacts[first] += contacts[second]
        contacts[:, first] += contacts[:, second]
        sizes[first], sizes[second] = sizes[first] + sizes[second], -1
        claimed[first] |= claimed[second]
        groups[groups == second] = first
