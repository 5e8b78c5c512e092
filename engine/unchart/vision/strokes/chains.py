"""Lines read from marker to marker. Where lines share an ink, their symbols say which way each goes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numba import njit

from unchart.arrays import Floats, Ints, Mask
from unchart.vision.maps import Ink
from unchart.vision.markers.groups import Group
from unchart.vision.strokes.tracing import walk_back
from unchart.vision.view import Scene

MOST_MARKERS = 700
AHEAD = 70  # markers further right that one may be joined to
SAMPLES = 24  # along a link
UNDRAWN = 4.0  # the cost, in markers, of a link with no line under it
BORROWED = 0.3  # the cost of passing through another series' marker, which may hide one's own
CHAINED = 0.8  # of a group's markers are on chains, if it is a line and not a scatter
OWN = 0.6  # of the markers of a further chain are in no other
DRAWN = 0.85  # of a link is line, if there is no doubt of it


@dataclass(eq=False)
class Chain:
    group: Group
    members: Ints  # from left to right
    doubt: float = 0.0  # the share of its markers and links that the picture does not plainly show


def find_chains(scene: Scene, groups: list[Group]) -> list[Chain]:
    markers, lined = scene.markers, scene.palette.lined
    if not 3 <= len(markers) <= MOST_MARKERS:
        return []
    drawn = _links(markers.centres, markers.size, lined + scene.view.probability(Ink.MARKER))
    chains = [chain for group in groups for chain in _chains(group, drawn, markers.alone)]
    chains = [chain for chain in chains if _is_lined(scene, chain)]
    taken = {link for chain in chains for link in pairwise(chain.members.tolist())}
    for chain in chains:
        _lengthen(chain, drawn, taken)
        links = drawn[chain.members[:-1], np.diff(chain.members) - 1]
        chain.doubt = float((np.sum(links < DRAWN) + np.sum(chain.group.excess[chain.members] > 0) / 2) / len(links))
    return chains


def _chains(group: Group, drawn: Floats, alone: Mask) -> list[Chain]:
    """The best chain through a group's markers, then the best through those that are left, and so on."""
    worth = np.maximum(1 - 1.5 * group.excess, -BORROWED) - 0.3 * (group.excess > 0) * (group.excess < 0.5)
    left, chains = group.excess == 0, list[Chain]()
    while True:
        members = _best_chain(worth, drawn)
        least = max(3, 0.4 * len(chains[0].members)) if chains else 2 if group.key else 3
        if left[members].sum() < max(least, OWN * len(members) * bool(chains)):
            astray = left @ np.where(alone, 1, 0.6)  # one that touches other ink may be an arrowhead
            return chains if astray <= (1 - CHAINED) * len(group.members) else []
        chains.append(Chain(group, members))
        left[members], worth[members] = False, -BORROWED


def _is_lined(scene: Scene, chain: Chain) -> bool:
    """Markers that touch make a chain too, with no line between them."""
    corners = scene.markers.centres[chain.members]
    x, y = ((corners[1:] + corners[:-1]) / 2).astype(int).T
    return bool(scene.palette.lined[y, x].mean() > 0.25)


def _lengthen(chain: Chain, drawn: Floats, taken: set[tuple[int, int]]) -> None:
    """Series often start or end at one point, under one marker. The link there is one that no chain has taken."""
    first, last = chain.members[[0, -1]].tolist()
    before = [(start, first) for start in range(first - 1, max(first - AHEAD, 0) - 1, -1)]
    after = [(last, end) for end in range(last + 1, min(last + AHEAD + 1, len(drawn)))]
    for links in (before, after):
        for start, end in links:
            passing = any(b == end and a != start for a, b in taken) and any(a == start and b != end for a, b in taken)
            if drawn[start, end - start - 1] > DRAWN and (start, end) not in taken and not passing:
                chain.members = np.union1d(chain.members, (start, end))
                taken.add((start, end))
                break
            if drawn[start, end - start - 1] > DRAWN:
                break


def _links(centres: Floats, size: float, probability: Floats) -> Floats:
    """`(n, AHEAD)`: how much of the way from each marker to each of the next is drawn, or -1 if it is no way."""
    drawn = np.full((len(centres), AHEAD), -1.0)
    _sample_links(np.ascontiguousarray(centres), size, np.ascontiguousarray(probability), drawn)
    return drawn


def _best_chain(worth: Floats, drawn: Floats) -> Ints:
    score, before = worth.copy(), np.full(len(worth), -1)
    _score_chains(worth, drawn, score, before)
    return walk_back(score, before)


@njit(cache=True)
def _sample_links(centres: Floats, size: float, probability: Floats, drawn: Floats) -> None:
    for start in range(len(centres)):
        x, y = centres[start, 0], centres[start, 1]
        for step in range(min(len(centres) - start - 1, AHEAD)):
            dx, dy = centres[start + step + 1, 0] - x, centres[start + step + 1, 1] - y
            if dx < 0.35 * size:
                continue
            inset, total = min(0.5 * size / np.hypot(dx, dy), 0.45), 0.0
            for sample in range(SAMPLES):
                along = inset + (1 - 2 * inset) * sample / (SAMPLES - 1)
                total += min(2 * probability[int(y + along * dy), int(x + along * dx)], 1.0)
            drawn[start, step] = total / SAMPLES


@njit(cache=True)
def _score_chains(worth: Floats, drawn: Floats, score: Floats, before: Ints) -> None:
    for end in range(len(worth)):
        for start in range(max(end - AHEAD, 0), end):
            share = drawn[start, end - start - 1]
            reached = score[start] + worth[end] - UNDRAWN * max(0.95 - share, 0.0) - 0.1 * (1 - share)
            if share >= 0 and reached > score[end]:
                score[end], before[end] = reached, start
