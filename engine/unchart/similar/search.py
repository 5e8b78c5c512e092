"""Searches over the segments of a collection."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from unchart.arrays import Floats, Ints, Rgb
from unchart.schema.similar import Match, Scan, SearchOptions
from unchart.similar import copies, index
from unchart.similar.items import Table
from unchart.similar.look import look_of
from unchart.similar.nearest import NO_LIMIT, Query, at_length
from unchart.similar.scans import comparable, turned_to
from unchart.similar.segment import Segment
from unchart.similar.series import common_length

OUTLINES_AT_A_TIME = 512  # bounds the memory that turning them takes
CHECKED = 16  # pictures laid over the query, at least: the vote ranks charts of one template only roughly

Rows = Sequence[tuple[Segment, Ints]]  # each segment with those rows of a table whose items have not been replaced
Found = tuple[list[Match], Floats | None]  # and the query as it was compared


@dataclass(frozen=True)
class _Pool:
    """Series to search: `rows` of `values`. Where those are copies, `origins` gives their rows in the segment."""

    segment: Segment
    values: Floats
    starts: Ints
    rows: Ints
    origins: Ints | None = None


def by_series(held: Rows, values: Floats, options: SearchOptions) -> Found:
    query = Query.of(at_length(values, common_length(len(values), longest(held))), options)
    pools = (_Pool(each, each.arrays["series"], each.arrays["series.starts"], rows) for each, rows in held)
    return _nearest(query, pools, "series", options), query.series[0]


def by_outline(held: Rows, image: Rgb, scan: Scan, options: SearchOptions) -> Found:
    query = Query.of(comparable(image, scan), options)
    return _nearest(query, _outlines(held, query, scan), scan, options), query.series[0]


def by_look(held: Rows, image: Rgb, options: SearchOptions) -> Found:
    look, voted = look_of(image), []
    weights = index.rarity(np.sum([np.diff(segment.arrays["postings.starts"]) for segment, _ in held], axis=0))
    for segment, rows in held:
        postings, sizes = segment.arrays["postings"], np.diff(segment.arrays["features.starts"])
        scores = index.votes(look.features, weights, postings, segment.arrays["postings.starts"], sizes)
        voted += [(scores[row], segment, row) for row in rows[np.argsort(-scores[rows])[: CHECKED + options.k]]]
    matches = []
    for _, segment, row in sorted(voted, key=lambda vote: -vote[0])[: CHECKED + options.k]:
        jpeg = segment.row("thumbnail", row)
        distance = round(copies.distance(look, segment.row("features", row), jpeg), 4)
        url = f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}" if options.details else None
        matches.append(Match(**segment.member("features", row), distance=distance, thumbnail=url))
    return sorted(matches, key=lambda match: match.distance)[: options.k], None


def longest(held: Rows) -> int:
    return max(int(np.diff(segment.arrays["series.starts"])[rows].max()) for segment, rows in held)


def _outlines(held: Rows, query: Query, scan: Scan) -> Iterator[_Pool]:
    pose: Callable[[Floats], Floats] = partial(turned_to, query.series) if scan == "radial" else np.asarray
    for segment, rows in held:
        outlines = segment.arrays[scan].reshape(-1, *query.series.shape)
        for some in np.split(rows, range(OUTLINES_AT_A_TIME, len(rows), OUTLINES_AT_A_TIME)):
            starts = np.arange(len(some) + 1) * query.series.size
            yield _Pool(segment, pose(outlines[some]).ravel(), starts, np.arange(len(some)), some)


def _nearest(query: Query, pools: Iterator[_Pool], table: Table, options: SearchOptions) -> list[Match]:
    """What one pool has found bounds the search of the next. Among equals, the earlier item comes first."""
    best: list[tuple[float, Segment, int, Floats]] = []
    for pool in pools:
        limit = best[-1][0] if len(best) == options.k else NO_LIMIT
        for row, cost in zip(*query.nearest(pool.values, pool.starts, pool.rows, options.k, limit), strict=True):
            values = pool.values[pool.starts[row] : pool.starts[row + 1]].copy()
            best.append((cost, pool.segment, row if pool.origins is None else pool.origins[row], values))
        best = sorted(best, key=lambda found: found[0])[: options.k]
    matches = []
    for cost, segment, row, values in best:
        match = Match(**segment.member(table, row), distance=float(query.distances(np.asarray(cost))))
        if options.details:
            compared = at_length(values, query.series.size)
            match.values = for_drawing(compared[: query.series.shape[1]])
            match.path = [(ours, theirs) for ours, theirs in query.path(compared).tolist()]
        matches.append(match)
    return matches


def for_drawing(values: Floats) -> list[float]:
    rounded: list[float] = values.astype(float).round(5).tolist()
    return rounded
