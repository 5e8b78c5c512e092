"""The inverted index from visual words to pictures, and the vote that picks the pictures worth checking."""

import numpy as np
from numba import njit

from unchart.arrays import Floats, Ints
from unchart.similar.look import Features
from unchart.similar.nearest import read_only
from unchart.similar.vocabulary import BITS, shipped

POSTING = np.dtype([("signature", "<u8"), ("row", "<u4")])
MOST_BITS = 22  # in which two signatures of one spot differ; unrelated ones differ in about 32
BITS_SPREAD = 12  # a vote falls off as a Gaussian of this width in differing bits

_VOTES = np.where(np.arange(BITS + 1) <= MOST_BITS, np.exp(-((np.arange(BITS + 1) / BITS_SPREAD) ** 2)), 0)


def postings_of(features: Features, starts: Ints) -> tuple[Features, Ints]:
    """Every picture's features by word, and where each word starts. No pictures take no room."""
    order = np.argsort(features["word"], kind="stable")
    postings = np.empty(len(order), POSTING)
    postings["signature"] = features["signature"][order]
    postings["row"] = np.repeat(np.arange(len(starts) - 1), np.diff(starts))[order]
    words = len(shipped().centres) if len(order) else 0
    return postings, np.searchsorted(features["word"][order], np.arange(words + 1))


def rarity(postings_a_word: Ints) -> Floats:
    """The square of each word's inverse frequency: letters and tick marks are in every chart, and say little."""
    return np.asarray(np.log1p(postings_a_word.sum() / np.maximum(postings_a_word, 1) / 100) ** 2)


def votes(query: Features, weights: Floats, postings: Features, starts: Ints, sizes: Ints) -> Floats:
    """The score of each picture, which has `sizes[row]` features."""
    words, scores = query["word"].astype(np.int64), np.zeros(len(sizes))
    _vote(query["signature"].copy(), words, weights, read_only(postings), read_only(starts), scores)
    return np.asarray(scores / np.sqrt(sizes))


@njit(cache=True)
def _vote(signatures: Ints, words: Ints, weights: Floats, postings: Features, starts: Ints, scores: Floats) -> None:
    """A feature votes once for a picture, however often a pattern repeats in it. A word's postings are by picture."""
    for feature, word in enumerate(words):
        last_row, given = -1, 0.0
        for at in range(starts[word], starts[word + 1]):
            vote = _VOTES[_set_bits(postings[at]["signature"] ^ signatures[feature])]
            if vote:
                row = postings[at]["row"]
                given = given if row == last_row else 0.0
                scores[row] += max(vote - given, 0) * weights[word]
                last_row, given = row, max(vote, given)


@njit(cache=True, inline="always")
def _set_bits(bits: np.uint64) -> np.uint64:
    """The compiler knows this loop, and puts one instruction in its place."""
    count = np.uint64(0)
    while bits:
        bits, count = bits & (bits - np.uint64(1)), count + np.uint64(1)
    return count
