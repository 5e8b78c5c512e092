"""Every row of data in a CSV file gets a place in the table, or the file is refused with its line."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart import tables
from unchart.schema.errors import InvalidInput


def read(text, **options):
    return tables.read(text.replace(" / ", "\n").encode(), **options)


@pytest.mark.parametrize(
    ("text", "names", "first", "skipped_lines"),
    [
        ("country,2021,2022 / Chad,5,6 / Peru,7,9", ["2021", "2022"], [5, 6], [1]),
        ("country,1990,2020 / Chad,5000,600 / Peru,7,9", ["1990", "2020"], [5000, 600], [1]),
        ("country,2021 / Chad,5 / Peru,7", ["2021"], [5], [1]),
        ("country,area,2021,2022 / Chad,1,5,6 / Peru,2,7,9", ["area", "2021", "2022"], [1, 5, 6], [1]),
        ("GDP,, /  / ,2021,2022 / Chad,5,6 / Peru,7,9", ["2021", "2022"], [5, 6], [1, 2, 3]),
        (",Sales, / country,2021,2022 / Chad,5,6 / Peru,7,9", ["2021", "2022"], [5, 6], [1, 2]),
        ("Ada,1815,1852 / Bo,1901,1977 / Cy,1920,1999", ["column 2", "column 3"], [1815, 1852], []),
        ("0,1,2 / 0.5,4,1 / 3,2.5,1", ["0", "1", "2"], [0.5, 4, 1], [1]),
        (",0,1 / 0,7,4 / 1,3,2", ["0", "1"], [7, 4], [1]),
        ("1,2,3 / 4,5,6 / 7,8,9", ["column 1", "column 2", "column 3"], [1, 2, 3], []),
        ('"a" "b" / "1" 5 6 / "2" 7 9', ["a", "b"], [5, 6], [1]),
        (",a / 0.5,1 / 0.7,2", ["column 1", "a"], [0.5, 1], [1]),
        ("# made by hand, in 2020, for fun / a,b / 1,2 / # a remark / 3,5", ["a", "b"], [1, 2], [1, 2, 4]),
        ("Made by:,Ada / a,b / 1,2 / 3,5", ["a", "b"], [1, 2], [1, 2]),
        ("day,a / 01.02.2020,1 / 02.02.2020,2", ["a"], [1], [1]),
        ("genre,a,b / x|y,1,2 / y|z,3,5", ["a", "b"], [1, 2], [1]),
        ("name,a / Ada,1 / Bo,2 / Total,3", ["a"], [1], [1, 4]),
    ],
)
def test_the_header_is_told_from_the_data(text, names, first, skipped_lines):
    table = read(text)
    assert (table.names, table.sample.points[0].tolist(), table.skipped_lines) == (names, first, skipped_lines)


@pytest.mark.parametrize("name", ["#tag", "#N/A", "911", "NA", "# of cars", "#1", "Total", ""])
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("header", ["", "name,a,b / "])
def test_no_name_costs_its_row(name, place, header):
    names = ["Ada", "Bo", "Cy"]
    names.insert(place, name)
    table = read(header + " / ".join(f"{each},{row + 5},{row * row}" for row, each in enumerate(names)))
    assert table.sample.points.tolist() == [[5, 0], [6, 1], [7, 4], [8, 9]]
    assert table.text_columns[0].values == names


def test_a_last_row_that_happens_to_be_the_sum_is_kept():
    assert len(read("name,a,b / A,1,1 / B,1,2 / C,2,1 / D,4,4").sample.points) == 4


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a,b / NA,NA / 1,2 / 3,4", 2),
        ("NA,NA / 1,2 / 3,4", 1),
        ("a,b / 1,2 / #N/A,5 / 3,4", 3),
        ("a / 1 / #N/A / 3", 3),
        ("a b / 1 2 / #N/A #N/A / 3 4", 3),
        ("name,a,b / Ada,, / Bo,1,2 / Cy,3,4", 2),
        ("name,a,b / Ada,absent,ill / Bo,1,2 / Cy,3,4", 2),
        ("a,b / 1,2 / 3,4 / 5, / 6, / 7,", 4),
        ("a,b / " + "1, / " * 300 + "1,2", 2),
        ('a,name / 1,Ada / 2,"Bo / 3,Cy / 4,Di', 3),
        ('name,a / "Ada\nKing",1 / Bo,x / Cy,3 / Di,4', 4),
    ],
)
def test_a_row_with_a_gap_is_refused_with_its_line(text, line):
    with pytest.raises(InvalidInput, match=f"^Line {line} "):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["Ada,2021,2022 / Bo,1900,2100 / Cy,2050,1980", "0,1,2 / 5,3,9 / 4,4,1", "s,400,410,420 / a,.1,.5,.2 / b,1,0,3"],
)
def test_a_doubtful_first_row_is_settled_by_the_caller(text):
    with pytest.raises(InvalidInput, match=r"Line 1 .* Set `header`"):
        read(text)
    assert [len(read(text, header=header).sample.points) for header in (True, False)] == [2, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_an_accent_far_down_the_file_is_kept(encoding):
    data = ("name,a\n" + "Ada,1\n" * 12_000 + "Zoë Müller,2\n").encode(encoding)
    assert tables.read(data).text_columns[0].values[-1] == "Zoë Müller"


NAMES = st.text('abé#,;|" \n', max_size=6).map(lambda text: f"{text}x".strip())
VALUES = st.integers(-9999, 9999).map(lambda number: number / 4 + 0.1)


@given(st.lists(st.tuples(NAMES, VALUES, VALUES), min_size=2, max_size=8), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_is_read_back(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("name", "a", "b"), *rows])
    table = tables.read(text.getvalue().encode(), ".")
    assert table.sample.points.tolist() == [list(row[1:]) for row in rows]
    assert table.text_columns[0].values == [row[0] for row in rows]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_an_odd_row_far_down_is_read_or_named_like_any_other(separator: str, mark: str) -> None:
    lines = ["name|a|b", *(f"row {index}|{index}.5|-2.25" for index in range(900))]

    def read_with(line: str) -> tables.Table:
        text = "\n".join([*lines[:700], line, *lines[701:]])
        return tables.read(text.replace(".", mark).replace("|", separator).encode())

    table = read_with("odd|1 234.5|−3")
    assert table.sample.points[698:701].tolist() == [[698.5, -2.25], [1234.5, -3], [700.5, -2.25]]
    assert table.text_columns[0].values[699] == "odd"
    for line in ("odd|NA|1", "odd|inf|1", "odd|1"):
        with pytest.raises(InvalidInput, match="Line 701 "):
            read_with(line)
