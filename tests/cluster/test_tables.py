"""Reading tables as they are saved, and the analysis of a whole one."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics import adjusted_rand_score

from unchart import tables
from unchart.cluster import Sample, Settings
from unchart.schema.cluster import ClusterResult
from unchart.schema.errors import InvalidInput, InvalidOptions, TooLarge

Blobs = Callable[..., Sample]
ROWS = [[1.5, -2], [1234.25, 4], [5, 0.5]]


def npy(array: Any) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def result(table: tables.Table, **settings: Any) -> ClusterResult:
    return ClusterResult.model_validate(tables.analyse(table, Settings(**settings)))


@pytest.mark.parametrize(
    "data",
    [
        b"1.5,-2\n1234.25,4\n5,.5",
        b"\xef\xbb\xbfa,b\r\n1.5,-2\r\n1234.25,4\r\n5,0.5\r\n,\r\n\r\n",
        b"a;b\r1,5;-2\r1234,25;4\r5;0,5\r",
        "Größe;b;\n1,5;-2;\n1.234,25;4;\n5;0,5;\n".encode("cp1252"),
        "a\tb\n1.5\t−2\n1234.25\t4\n5\t5e-1\n".encode("utf-16"),
        b'Survey of 2020\n\n"a, cm",b\n"1,5",-2\n"1234,25",4\n5,"0,5"\n',
        b'name,a,b\nAda,1.5,-2\n"Bo, Jr",  "1,234.25", 4\nCy,5,0.5\n',
        "name,a,b\nAda,1.5,−2\nBo,1234.25,4\nCy,5,0.5\nTotal,1240.75,2.5\n".encode(),
        b",a,b\n0,1.5,-2\n1,1234.25,4\n2,5,0.5\n",
        b"# saved by numpy\n1.5  -2\n1234.25 4\n 5 0.5\n",
        npy(np.array(ROWS)),
        npy(np.asfortranarray(ROWS, ">f4")),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data: bytes, tmp_path: Path) -> None:
    (tmp_path / "table").write_bytes(data)
    assert tables.read(data).sample.points.tolist() == tables.read(tmp_path / "table").sample.points.tolist() == ROWS


@pytest.mark.parametrize("first", [b"Ada", b'"Ada\nKing"', b";m;kg\nAda"], ids=["plain", "line break", "row of units"])
def test_names_and_columns_of_text_are_reported(first: bytes) -> None:
    table = tables.read(b"id;height;mass\n%b;1,7;60\nBo;1,8;80\n" % first)
    assert (table.names, [column.name for column in table.text_columns]) == (["height", "mass"], ["id"])


def test_an_ambiguous_mark_is_settled_by_the_caller() -> None:
    data = b"a;b\n1,234;5\n2,500;6\n"
    with pytest.raises(InvalidInput, match="'1,234' could be for decimals or thousands"):
        tables.read(data)
    assert [tables.read(data, mark).sample.points[0, 0] for mark in (",", ".")] == [1.234, 1234]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"just,some\nplain,words\n", "not a .npy array or a CSV"),
        (b"a,b\n1,2\n3,\n5,6\n", "Line 3 has '' under 'b'"),
        (b"a,b\n1,2\n3,4,5\n5,6\n7,8\n", "Line 3 has 3 values"),
        (b"a,b\n1,2\n3,nan\n", "Line 3 has 'nan' under 'b'"),
        (npy(np.array([[1, 2], [3, np.nan]])), "Row 2, column 2 holds nan"),
        (b"a,b\n1,20%\n3,40%\n", "'b' holds '20%'"),
        (b"a\n1,5\n2,25\n", "one number or two"),
        (npy(np.ones((9, 2)))[:-8], "cut short"),
        (npy(np.ones((2, 2, 2))), "shape"),
        (npy(np.array([{}, {}])), "not real numbers"),
    ],
)
def test_a_bad_table_names_its_cause(data: bytes, cause: str) -> None:
    with pytest.raises(InvalidInput, match=cause):
        tables.read(data)


def test_limits_are_checked_before_the_values_are_read() -> None:
    for shape in ((tables.MAX_ROWS + 1, 1), (2, tables.MAX_COLUMNS + 1)):
        with pytest.raises(TooLarge, match="limit"):
            tables.read(npy(np.zeros(shape, np.uint8))[:128])
    with pytest.raises(InvalidOptions, match="only 3 rows"):
        result(tables.of_rows(ROWS), k=4)


@pytest.mark.parametrize("method", ["auto", "gmm", "dpgmm", "dbscan", "optics"])
def test_a_fit_tuned_on_a_sample_labels_every_row(blobs: Blobs, method: str) -> None:
    points = blobs(20_000).points + 1e9  # far enough out to be lost in float32, were it not centred
    found = result(tables.of_rows(points), method=method)
    assert adjusted_rand_score(np.arange(20_000) % 5, found.labels) == 1
    assert np.array(found.centers)[found.labels[:5]] - 1e9 == pytest.approx(blobs(5, spread=0).points, abs=0.4)
    assert found.validity.picks["auto"] == 5
    assert [sum(counts) for counts in found.dimensions[0].histogram] == found.sizes
    assert found.sample.labels == [found.labels[row] for row in found.sample.rows]


def test_recommended_weights_beat_equal_ones_among_noise(blobs: Blobs) -> None:
    chance = np.random.default_rng(0)
    noise = [chance.normal(0, 40, (800, 3)), chance.uniform(0, 200, (800, 2)), chance.integers(0, 2, (800, 1)) * 50]
    table = tables.of_rows(np.hstack([blobs(800).points, *noise]))
    equal = result(table, k=5)
    weighted = result(table, k=5, weights=equal.recommended_weights)
    scores = [adjusted_rand_score(np.arange(800) % 5, each.labels) for each in (equal, weighted)]
    assert sorted(dimension.rank for dimension in equal.dimensions[:3]) == [1, 2, 3]
    assert scores[0] < 0.2 < 0.95 < scores[1]


def test_noise_is_counted_for_each_cluster(blobs: Blobs) -> None:
    found = result(tables.of_rows([*blobs(500).points, [900, 900, 900]]), method="dbscan")
    assert 500 in found.noise
    assert found.noise_sizes == np.bincount(np.array(found.labels)[found.noise], minlength=found.k).tolist()


def test_the_tree_joins_neighbours_and_its_layout_keeps_their_order() -> None:
    tree = result(tables.of_rows([[0], [0], [0], [10], [10], [30]]), k=3).tree
    assert [(edge.source, edge.target, round(edge.distance)) for edge in tree.edges] == [(0, 1, 10), (1, 2, 20)]
    near, far = np.linalg.norm(np.diff(tree.positions, axis=0), axis=1)
    assert far == pytest.approx(2 * near, rel=0.05)


def test_the_colours_of_a_picture_are_counted_in_pixels() -> None:
    rgb = np.full((20, 30, 3), 255, np.uint8)
    rgb[:5], rgb[5:7] = (200, 0, 0), (0, 0, 200)
    found = result(tables.of_colours(rgb))
    assert found.sizes == [390, 150, 60]
    assert np.round(found.centers).tolist() == [[255, 255, 255], [200, 0, 0], [0, 0, 200]]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.floats(-1e9, 1e9, width=32)))
def test_any_small_table_gives_a_result_that_is_valid_json(points: Any) -> None:
    found = result(tables.of_rows(points))
    assert ClusterResult.model_validate_json(found.model_dump_json()) == found
    assert (sum(found.sizes), len(found.tree.edges)) == (len(points), found.k - 1)
