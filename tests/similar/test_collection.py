"""Replacing, merging, files, trees, and the series of an extraction."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import unchart
from unchart.schema.errors import InvalidInput, InvalidOptions, TooLarge, UnreadableCollection
from unchart.schema.result import Result
from unchart.schema.similar import MAX_LEAVES
from unchart.similar import Collection, series_item, series_of
from unchart.similar.series import normalised
from unchart.similar.tiers import MOST_BYTES, due_for_merging

X = np.linspace(0, 1, 40)


def test_the_latest_item_of_an_id_wins_through_merges_and_files(tmp_path: Path) -> None:
    random, collection, latest = np.random.default_rng(0), Collection(), {}
    for step in range(60):
        name = f"é{random.integers(25)}"
        latest[name] = (step, random.normal(size=12))
        collection.add([series_item(name, latest[name][1], step)])
    collection.save(tmp_path / "saved")
    for each in (collection, Collection.open(tmp_path / "saved")):
        assert len(each) == len(each.search(X, k=100).matches) == len(latest)
        for name, (step, values) in latest.items():
            [match] = each.search(values, k=1).matches
            assert (match.id, match.label, match.distance) == (name, step, 0)
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]


def test_an_id_given_twice_adds_nothing() -> None:
    collection = Collection()
    with pytest.raises(InvalidInput, match="'7' is given twice"):
        collection.add([series_item("a", X), series_item(7, X), series_item("7", -X)])
    assert (len(collection), collection.version, collection.search(X).matches) == (0, 0, [])


@pytest.mark.parametrize("damage", [lambda data: data[:-200], lambda data: data[:8] + b"\2" + data[9:], lambda _: b""])
def test_a_damaged_or_newer_file_is_refused(tmp_path: Path, damage) -> None:
    collection, path = Collection(), tmp_path / "saved"
    collection.add([series_item("a", X)])
    collection.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UnreadableCollection):
        Collection.open(path)


def test_merging_keeps_segments_few_and_rewrites_little() -> None:
    segments, written, most, size = [], 0, 0, 25_000
    for _ in range(100_000):
        segments.append((size, 1))
        if count := due_for_merging(segments):
            segments[-count:] = [tuple(map(sum, zip(*segments[-count:], strict=True)))]
            written += segments[-1][0]
        most = max(most, len(segments))
    assert most < 100 and written < 8 * size * 100_000 and max(segments)[0] <= MOST_BYTES


def test_the_tree_joins_like_with_like() -> None:
    collection = Collection()
    collection.add(series_item(i, np.sin(X * 9 + i / 20) if i % 2 else X ** (1 + i / 10), "<b>\n") for i in range(8))
    tree, png = collection.tree(window=0.2)
    assert [tree.leaves[leaf].id % 2 for leaf in tree.order] in ([0] * 4 + [1] * 4, [1] * 4 + [0] * 4)
    assert tree.merges[-1].size == 8 and Image.open(io.BytesIO(png)).height > 8 * 16
    first = tree.merges[0]
    values = np.sin(X * 9 + first.left / 20) if first.left % 2 else X ** (1 + first.left / 10)
    assert collection.search(values, k=2, window=0.2).matches[1].distance == pytest.approx(first.distance)


def test_a_tree_of_one_none_or_too_many() -> None:
    collection = Collection()
    with pytest.raises(InvalidInput, match="no series"):
        collection.tree()
    collection.add([series_item(0, X)])
    assert collection.tree()[0].order == [0]
    collection.add(series_item(index + 1, [0, 1]) for index in range(MAX_LEAVES))
    with pytest.raises(TooLarge):
        collection.tree()


def result_with(scale: str, xs: list, ys: list[float], kind: str = "line") -> Result:
    trend = {"label": None, "confidence": 1, "source": "series", "shape": None, "summary": ""}
    points = [{"x": x, "y": y, "pixel": [0, 0]} for x, y in zip(xs, ys, strict=True)]
    series = {"name": None, "kind": kind, "points": points, "trend": trend, "confidence": 1}
    axes = {"x": {"scale": scale}, "y": {"scale": "linear"}}
    chart = {"bbox": [0, 0, 1, 1], "kind": kind, "axes": axes, "series": [series], "trend": trend, "confidence": 1}
    return Result.model_validate({"image": {"width": 1, "height": 1, "sha256": ""}, "charts": [chart]})


@pytest.mark.parametrize(
    ("scale", "xs"),
    [
        ("linear", [0, 1, 10]),
        ("log", [1, 10, 1e10]),
        ("time", ["2020-03-01", "2020-03-02", "2020-03-11"]),
        ("time", ["12:00:00", "12:01:00", "12:10:00"]),
    ],
)
def test_uneven_points_keep_their_places(scale: str, xs: list) -> None:
    drawn = np.interp(np.linspace(0, 10, 256), [0, 1, 10], [0, 5, 2])
    assert series_of(result_with(scale, xs, [0, 5, 2])) == pytest.approx(normalised(drawn), abs=1e-5)


def test_dates_with_no_year_keep_their_places() -> None:
    bare, full = (
        result_with("time", [f"{year}-03-{day}" for day in (10, 11, 20)], [0, 5, 2]) for year in ("-", "2020")
    )
    assert series_of(bare) == pytest.approx(series_of(full))


def test_pies_and_flat_lines_have_no_series() -> None:
    for result in (result_with("category", ["a", "b"], [1, 2], "pie"), result_with("linear", [1, 2], [3, 3])):
        with pytest.raises(InvalidInput, match="no such data series"):
            series_of(result)


def test_the_collection_option_is_not_ignored_without_a_server() -> None:
    with pytest.raises(InvalidOptions, match="needs a server"):
        unchart.extract(b"", {"collection": "mine"})
