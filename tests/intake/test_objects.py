"""The paths and letters of a vector page, which are listed in bulk."""

import numpy as np
import pytest
import typst

from unchart.intake import open_document


def objects(body):
    with open_document(f'<svg width="300" height="200">{body}</svg>'.encode()).vector_page(1) as page:
        return page.shapes(page.frame), page.runs


def test_each_part_of_each_path_keeps_its_own_points_knots_and_matrix():
    shapes, _ = objects(
        '<g fill="none" stroke="red"><path d="M10 10L40 10L40 30Z M60 60L90 70"/>'
        '<path transform="translate(100 50) scale(2)" d="M0 0C10 0 20 10 20 20C20 30 30 40 40 40L60 40"/></g>'
    )
    triangle, stroke, curve = shapes
    assert [(shape.closed, shape.curved, shape.order) for shape in shapes] == [
        (True, False, 0),
        (False, False, 0),
        (False, True, 1),
    ]
    assert triangle.points == pytest.approx(np.array([(10, 10), (40, 10), (40, 30), (10, 10)]), abs=0.01)
    assert stroke.points == pytest.approx(np.array([(60, 60), (90, 70)]), abs=0.01)
    assert curve.points[curve.knots] == pytest.approx(
        np.array([(100, 50), (140, 90), (180, 130), (220, 130)]), abs=0.01
    )
    assert curve.points[4] == pytest.approx((127.5, 62.5), abs=0.01)  # half way along the first curve


def test_letters_make_runs_with_their_spaces_and_a_page_may_have_no_paths():
    shapes, runs = objects('<text x="10" y="50">Wind power</text><text x="200" y="150" fill="blue">-12.5 é</text>')
    assert (shapes, [run.text.string for run in runs]) == ([], ["Wind power", "-12.5 é"])
    assert runs[1].start == pytest.approx((200, 150), abs=0.5)
    assert runs[1].text.colour.tolist() == [0, 0, 255]


def test_typst_gets_its_document_as_a_file(monkeypatch):
    """Given as bytes, the 65,536th SVG of a process panics."""
    given, real = [], typst.compile
    monkeypatch.setattr(typst, "compile", lambda document, **more: given.append(document) or real(document, **more))
    objects("")
    assert given[0].is_file()
