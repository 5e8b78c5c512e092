"""A person may correct a chart into any shape that the schema allows, and every format must still write it."""

import io

import pandas
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from unchart.export.formats import FILE_TYPES, export
from unchart.schema.errors import NotFound
from unchart.schema.result import Axes, Axis, Chart, ImageInfo, Point, Result, Series, Tick
from unchart.schema.trend import Trend

NUMBERS = st.sampled_from([0, 1, -1, 2.5, 40, 1e-300, 1e300, -1e300])
PIXELS = st.sampled_from([0, 10, 10.5, 40, -5, 1e12])
PLACES = st.one_of(NUMBERS, st.sampled_from([None, "", "a", "2020-01", "0001-01-01", "12:00:00", "--02-29"]))
TREND = st.just(Trend(label=None, confidence=0, source="series"))
AXES = st.builds(Axis, ticks=st.lists(st.builds(Tick, value=PLACES, pixel=PIXELS), max_size=3))
POINTS = st.builds(
    Point, x=PLACES, y=NUMBERS, pixel=st.tuples(PIXELS, PIXELS), low=st.none() | NUMBERS, gap=st.none() | st.just(True)
)
SERIES = st.builds(
    Series,
    name=st.sampled_from([None, "x", "chart", "a\nb"]),
    color=st.sampled_from([None, "#ff0000", "no colour"]),
    axis=st.sampled_from(["y", "y2"]),
    points=st.builds(list.__mul__, st.lists(POINTS, max_size=4), st.sampled_from([1, 1, 20])),
    trend=TREND,
    confidence=st.just(0.5),
)
CHARTS = st.builds(
    Chart,
    bbox=st.tuples(PIXELS, PIXELS, PIXELS, PIXELS),
    axes=st.builds(Axes, x=AXES, y=AXES),
    series=st.lists(SERIES, max_size=2),
    trend=TREND,
    confidence=st.just(0.5),
)


@settings(max_examples=60)
@given(st.lists(CHARTS, max_size=2))
def test_every_format_writes_any_chart(charts):
    result = Result(image=ImageInfo(width=50, height=50, sha256=""), charts=charts)
    files = {}
    for form in sorted(FILE_TYPES.keys() - {"png"}):
        try:
            files[form] = export(result, form, "a.png", lambda page: Image.new("RGB", (50, 50)))
        except NotFound:
            assert form == "crop"
    count = sum(len(series.points) for chart in charts for series in chart.series)
    assert len(pandas.read_csv(io.BytesIO(files["csv"]))) == count
    assert len(pandas.read_csv(io.BytesIO(files["table"]))) <= count
    assert b"NaN" not in files["wpd"].partition(b"\x89PNG")[0]
