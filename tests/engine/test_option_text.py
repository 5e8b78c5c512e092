"""Options as people type and save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart.schema.errors import InvalidOptions
from unchart.schema.options import Options, parse


@pytest.mark.parametrize("text", ['\ufeff{"kind": "bar"}', '{"kind": "bar"}'.encode("utf-8-sig")])
def test_a_byte_order_mark_is_passed_over(text):
    assert parse(Options, text).kind == "bar"


@pytest.mark.parametrize("pages", ["2-5,9", " 9, 2 – 5, 3", [2, 3, 4, 5, 9]])
def test_pages_take_ranges(pages):
    assert parse(Options, {"pages": pages}).pages == [2, 3, 4, 5, 9]


@pytest.mark.parametrize("pages", ["", "5-2", "0-3", "2-", "1-999999999", "two", "1,,2", [], [0]])
def test_bad_pages_are_refused(pages):
    with pytest.raises(InvalidOptions, match=r"^pages"):
        parse(Options, {"pages": pages})


@given(st.lists(st.tuples(st.integers(1, 450), st.integers(0, 50)), min_size=1, max_size=6))
def test_ranges_name_exactly_their_pages(ranges):
    options = parse(Options, {"pages": ",".join(f"{first}-{first + more}" for first, more in ranges)})
    assert options.pages == sorted({first + step for first, more in ranges for step in range(more + 1)})
    assert parse(Options, options.model_dump_json()) == options
