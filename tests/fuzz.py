"""Fuzz a parser with atheris: python -m tests.fuzz numbers|dates|pages|svg|options -max_total_time=600."""

import contextlib
import json
import math
import sys

import atheris

with atheris.instrument_imports(include=["unchart"]):
    from unchart.intake import open_document
    from unchart.notation.dates import format_iso, month_starts, parse_iso, read_dates
    from unchart.notation.multipliers import parse_multiplier
    from unchart.notation.numbers import decimal_marks, parse_number, split_name_and_number
    from unchart.notation.units import read_numbers
    from unchart.notation.years import read_years
    from unchart.schema.errors import InvalidOptions, TooLarge, UnreadableImage
    from unchart.schema.limits import MAX_PAGES
    from unchart.schema.options import Options, parse

# Coverage can't see inside regular expressions or Pydantic, so inputs are spliced from the grammar's own pieces.
PIECES = {
    "numbers": "0 1 9 000 10 999 . , - − + e E ^ × ( ) % $ € k M bn ⁴ ⁻ * : ٣ USD x 万 億 ms s MiB тыс. |",
    "dates": "0 1 12 29 31 99 0000 2020 9999 Jan Feb März Q1 - / . , : ' T am pm Mon th -- +01:00 FY 年 月 日 H2 | | |",
    "pages": "0 1 2 9 00 10 500 1000 999999999 - - – , , , ; . + e ٣ ²",
}
SVG_TAGS = "g rect path circle text use svg image style pattern clipPath mask marker symbol linearGradient filter a"
SVG_ATTRIBUTES = """id href x y width height r d viewBox transform fill stroke stroke-width stroke-dasharray clip-path
    mask marker-mid filter style opacity font-size patternUnits xmlns"""
SVG_WORDS = "a b #a #b url(#a) url(#b) red none 0 1 -5 40 300 1e9 1e-9 1e39 nan 50% 3in userSpaceOnUse &lt; &x; ٣"
SVG_VALUES = [
    *SVG_WORDS.split(),
    *("0 0 100 100", "0 0 0 0", "M0 0L90 90 9 70z", "M1 1C9 1e20 5 5 70 9A0 9 0 1 1 5 5", "scale(0)", "rotate(30)"),
    *("scale(1e9)", "0.001 0.001", "fill:url(#a);filter:blur(9px)", "data:image/png;base64,iVBORw0KGgo=", ""),
]
INNER_NAMES = "x y y2 scale min max references pixel value count method k select weights"
NAMES = [*Options.model_fields, *INNER_NAMES.split()]
ATOMS = [None, True, 0, 1, -1, 2.5, 1e308, 10**30, math.nan, "", "log", "time", "auto", "#00ff00", "2020-01", "\ud800"]


def text(data, grammar):
    pieces = [*grammar.split(), " "]
    return "".join(pieces[byte % len(pieces)] if byte < 200 else chr(byte * 7) for byte in data)


def numbers(data):
    string = text(data, PIECES["numbers"])
    for mark in decimal_marks([string]):
        number = parse_number(string, mark)
        assert number is None or (math.isfinite(number.value) and math.isfinite(number.step))
        assert all(math.isfinite(each.value) for each in read_numbers(string.split("|"), mark) if each)
        assert all(map(math.isfinite, parse_multiplier(string, mark) or ()))
        assert len(split_name_and_number(string, mark)[0]) <= len(string)


def dates(data):
    labels = text(data, PIECES["dates"]).split("|")
    readings = read_dates(labels) + read_dates(labels[1:], hint=labels[0], corner=labels[0], bare_months=True)
    assert len(read_years(labels) or labels) == len(labels)
    found = [(day, dates.calendar) for dates in readings for day in dates.days if day is not None]
    for day, calendar in found + [iso for label in labels if (iso := parse_iso(label))]:
        assert parse_iso(format_iso(day, "second", calendar))
        assert month_starts(day, day)


def pages(data):
    with contextlib.suppress(InvalidOptions):
        numbers = parse(Options, {"pages": text(data, PIECES["pages"])}).pages
        assert numbers == sorted(set(numbers)) and 1 <= numbers[0] <= numbers[-1] <= MAX_PAGES
        assert parse(Options, {"pages": ",".join(map(str, numbers))}).pages == numbers


def element(stream, tag, depth=0):
    def pick(choices):
        return choices[next(stream, 0) % len(choices)]

    attributes = {pick(SVG_ATTRIBUTES.split()): pick(SVG_VALUES) for _ in range(pick(range(6)))}
    children = [element(stream, pick(SVG_TAGS.split()), depth + 1) for _ in range(pick(range(4)) * (depth < 4))]
    given = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{given}>{''.join(children) or pick(SVG_VALUES)}</{tag}>"


def svg(data):
    """A file is refused, or its objects are listed and it is drawn."""
    with (
        contextlib.suppress(UnreadableImage, TooLarge),
        open_document(element(iter(data), "svg").encode()).vector_page(1) as page,
    ):
        assert all(math.isfinite(side) for graphic in page.graphics for side in graphic.box)
        assert all(math.isfinite(shape.area) for shape in page.shapes(page.frame))
        assert all(math.isfinite(run.text.length) for run in page.runs)
        assert page.render(page.frame, min(200 / max(page.size), 1)).rgb.size


def value(stream, depth=0):
    byte = next(stream, 0)
    if depth > 4 or byte < 100:
        return ATOMS[byte % len(ATOMS)]
    if byte < 150:
        return [value(stream, depth + 1) for _ in range(byte % 5)]
    return {NAMES[next(stream, 0) % len(NAMES)]: value(stream, depth + 1) for _ in range(byte % 4)}


def options(data):
    for given in (data, json.dumps(value(iter(data))), value(iter(data))):
        with contextlib.suppress(InvalidOptions):
            checked = parse(Options, given)
            assert parse(Options, checked.model_dump_json()) == checked


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=48", *sys.argv[2:]], globals()[sys.argv[1]])
    atheris.Fuzz()
