"""Text is found, placed and read in generated pictures."""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.engine.drawing import drawing
from training.generator import generate
from training.generator.canvas import BLACK, WHITE, Canvas, Pen
from training.generator.fonts import BUNDLED, Face, printed
from training.measure import Tally, tally_maps, tally_text
from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.export.fonts import font_for
from unchart.vision.network import segment
from unchart.vision.text import read_text
from unchart.vision.text.ctc import decode
from unchart.vision.text.fragments import mended
from unchart.vision.text.general import read_general
from unchart.vision.text.latin import UNKNOWN, read_latin


def written(
    markup: str, size: float = 14, dark: bool = False, angle: float = 0, font=BUNDLED / "DejaVuSans.ttf"
) -> tuple[Rgb, Text]:
    canvas = Canvas(320, 240, BLACK if dark else WHITE, crisp=False)
    pen = Pen(Face(font, size), WHITE if dark else BLACK)
    (line,) = canvas.write(markup, (160, 120), pen, Role.NOTE, angle=angle)
    return np.ascontiguousarray(canvas.pixels[..., :3]), line


def piece(left: float, right: float, role: Role, row: float = 50) -> Text:
    return Text("", 0, ((left + right) / 2, row), right - left, 10, 0, tuple(float(role == other) for other in Role))


@pytest.fixture(scope="module")
def tally() -> Tally:
    found = Tally()
    for seed in range(24):
        chart = generate(seed, plain=True)
        maps = segment(chart.image)
        tally_maps(found, chart, maps)
        tally_text(found, chart, read_text(chart.image, maps))
    return found


@pytest.mark.parametrize(
    ("figure", "floor"),
    [
        ("text recall", 0.93),
        ("text precision", 0.9),
        ("text centre within a pixel", 0.93),
        ("string X_TICK", 0.93),
        ("string Y_TICK", 0.95),
        ("string LEGEND", 0.9),
        ("role X_TICK", 0.95),
        ("role Y_TICK", 0.95),
        ("IoU plot", 0.9),
        ("IoU BAR", 0.9),
        ("IoU LINE", 0.55),
    ],
)
def test_the_models_hold_their_floors_on_plain_charts(tally: Tally, figure: str, floor: float) -> None:
    assert tally[figure] >= floor


@pytest.mark.parametrize("markup", ["−0.25", "10^{−3}", "41 856", "$1,200", "12.5%", "1e6", "2020-03-01", "Québec"])
@pytest.mark.parametrize(("size", "dark", "angle"), [(11, False, 0), (30, True, 0), (14, False, 45)])
def test_the_small_recogniser_reads_printed_forms(markup: str, size: float, dark: bool, angle: float) -> None:
    rgb, line = written(markup, size, dark, angle)
    ((string, _),) = read_latin(rgb[..., 0].copy(), [line])
    assert string.replace(" ", "") == printed(markup).replace(" ", "")


def test_most_cyrillic_words_are_read() -> None:
    words = ["Продукция", "Население", "Москва", "Доходы", "Экспорт", "Цена", "январь", "Выручка", "Россия", "годы"]
    read = [read_latin(rgb[..., 0].copy(), [line])[0][0] for rgb, line in map(written, words)]
    assert len(set(read) & set(words)) >= 6


def test_other_scripts_are_flagged_and_read_by_the_general_recogniser() -> None:
    rgb, line = written("Φλψ ξω", 18)
    assert UNKNOWN in read_latin(rgb[..., 0].copy(), [line])[0][0]
    assert read_general(rgb, line)[0].replace(" ", "") == "Φλψξω"


def test_boxes_are_in_the_pixels_of_a_large_picture() -> None:
    chart = generate(2, "bar", plain=True)
    large = np.asarray(cv2.resize(chart.image, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC), np.uint8)
    found = read_text(large, segment(large))
    ticks = [np.multiply(text.centre, 3) for text in chart.labels.texts if text.role == Role.Y_TICK]
    assert np.median([min(math.dist(tick, text.centre) for text in found) for tick in ticks]) < 2


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (700_000, 1), (400, 600)])
def test_a_blank_picture_of_any_shape_has_no_text(shape: tuple[int, int]) -> None:
    blank = np.full((*shape, 3), 255, np.uint8)
    assert read_text(blank, segment(blank)) == []


def test_a_minus_sign_that_the_core_misses_is_taken_into_a_tick_label() -> None:
    rgb, line = written("−2", 20)
    maps, digit = segment(rgb), Box(line.box.right - 9, line.centre[1] - 4, line.box.right - 3, line.centre[1] + 4)
    core, role = np.zeros_like(maps.text), np.zeros_like(maps.role)
    core[digit.scaled(1 / maps.stride).window], role[Role.Y_TICK] = 1, 1
    level = np.stack([np.ones_like(core), 0 * core, 0 * core])
    height = np.full_like(core, line.height / maps.stride)
    given = replace(maps, ink=0 * maps.ink, text=core, role=role, text_height=height, text_angle=level)
    assert [text.string for text in read_text(rgb, given)] == ["-2"]


def test_words_of_one_line_are_joined_but_neighbouring_ticks_are_not() -> None:
    (joined,) = mended([piece(10, 40, Role.LEGEND), piece(44, 90, Role.LEGEND)])
    assert (joined.box.left, joined.box.right) == pytest.approx((10, 90))
    assert len(mended([piece(10, 40, Role.X_TICK), piece(44, 90, Role.X_TICK)])) == 2
    assert len(mended([piece(10, 40, Role.LEGEND), piece(10, 40, Role.LEGEND, row=62)])) == 2


def test_decoding_merges_repeats_and_reports_the_weakest_letter() -> None:
    frames = np.array([[0.1, 0, 0.9, 0], [0.3, 0, 0.7, 0], [1, 0, 0, 0], [0.2, 0, 0.8, 0], [0.1, 0, 0.3, 0.6]])
    assert decode(frames, ["", " ", "1", "0"], space=1) == ("110", pytest.approx(0.6))


def test_a_letter_that_decoding_passes_over_lowers_the_confidence() -> None:
    frames = np.array([[0, 0, 1, 0], [0.55, 0, 0, 0.45], [0, 0, 1, 0]])
    assert decode(frames, ["", " ", "1", "."], space=1) == ("11", pytest.approx(0.55))


def test_most_korean_words_are_read():
    words = ["매출", "영업이익", "서울", "부산", "합계", "인구", "수출", "증가율", "국내", "평균"]
    lines = [written(word, 18, font=Path(font_for("매", 18).path)) for word in words]
    assert len({read_latin(rgb[..., 0].copy(), [line])[0][0] for rgb, line in lines} & set(words)) >= 7


def test_a_name_in_a_script_that_cannot_be_read_is_null_with_a_warning():
    with drawing() as d:
        d.ax.bar(["North", "South", "East"], [3, 5, 4], 0.6, label="שלום עולם הכנסות")
        d.ax.set_ylim(0, 7)
        d.ax.legend()
        chart = d.read()
    assert [series.name for series in chart.series] == [None]
    assert "unread_script" in [warning.code for warning in chart.warnings]


def test_a_letter_that_is_spread_over_two_frames_is_read():
    frames = np.array([[0, 0, 1, 0], [1, 0, 0, 0], [0.55, 0, 0, 0.45], [0.6, 0, 0, 0.4], [1, 0, 0, 0], [0, 0, 1, 0]])
    assert decode(frames, ["", " ", "1", "."], space=1) == ("1.1", pytest.approx(0.85))
