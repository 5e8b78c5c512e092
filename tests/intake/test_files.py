"""Files as people save them give the picture that a clean PNG does, and bad ones a message that names the cause."""

import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw

from unchart.intake import open_document, probe
from unchart.intake.size import WORKING_PIXELS
from unchart.schema.errors import InvalidOptions, TooLarge, UnchartError, UnreadableImage
from unchart.schema.limits import MAX_BYTES, MAX_PAGES


def chart(ink: Any = "black", ground: Any = "white", mode: str = "RGB", grid: Any = None) -> Image.Image:
    image = Image.new(mode, (240, 160), ground)
    pen = ImageDraw.Draw(image)
    for row in range(20, 130, 10) if grid else ():
        pen.line([(30, row), (230, row)], grid)
    pen.rectangle((48, 64, 95, 127), "steelblue")
    pen.text((30, 135), "2019  2020  2021", ink)
    return image


def saved(image: Image.Image, format: str, **settings: Any) -> bytes:
    image.save(file := io.BytesIO(), format, **settings)
    return file.getvalue()


def difference(source: Any, expected: Image.Image) -> float:
    return float(np.abs(open_document(source).page(1).rgb - np.asarray(expected.convert("RGB"), float)).mean())


def png_claiming(width: int, height: int) -> bytes:
    data = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("format", "mode", "settings"),
    [
        ("PNG", "P", {}),
        ("PNG", "RGBA", {}),
        ("JPEG", "RGB", {"progressive": True, "quality": 95}),
        ("JPEG", "CMYK", {"quality": 95}),
        ("WEBP", "RGB", {"lossless": True}),
        ("AVIF", "RGB", {"quality": 95, "speed": 10}),
        ("GIF", "RGB", {}),
        ("BMP", "RGB", {}),
        ("TIFF", "CMYK", {"compression": "tiff_lzw"}),
    ],
)
def test_every_format_gives_the_same_picture(format: str, mode: str, settings: dict[str, Any], tmp_path: Path) -> None:
    path = tmp_path / "wrong-extension.txt"
    path.write_bytes(saved(chart().convert(mode, palette=Image.Palette.ADAPTIVE), format, **settings))
    assert difference(path, chart()) < 1.5
    assert (probe(path.read_bytes()).format, open_document(path).paged) == (format, False)


@pytest.mark.parametrize("white", [4095, 65535])
def test_deep_grey_is_scaled_and_not_clipped(white: int) -> None:
    grey = chart().convert("L")
    deep = Image.fromarray((np.asarray(grey) / 255 * white).round().astype(np.uint16))
    assert difference(saved(deep, "PNG"), grey) == 0


def test_images_and_arrays_of_any_depth_are_accepted() -> None:
    array = np.asarray(chart())
    for source in (chart(), array, array / 255, array.astype(np.int64), array.astype(np.uint16) * 257):
        assert difference(source, chart()) == 0


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(("orientation", "stored"), [(6, "ROTATE_90"), (8, "ROTATE_270"), (3, "ROTATE_180")])
def test_exif_rotation_is_applied_once(format: str, orientation: int, stored: str) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(chart().transpose(Image.Transpose[stored]), format, exif=exif)
    assert open_document(data).page(1).size == (240, 160)
    assert difference(data, chart()) < 3


@pytest.mark.parametrize(("ink", "ground"), [("black", "white"), ("#666", "white"), ("white", "black")])
def test_transparency_takes_the_ground_that_the_lettering_needs(ink: str, ground: str) -> None:
    clear = chart(ink, (*Image.new("RGB", (1, 1), ink).getpixel((0, 0)), 0), "RGBA", grid="#e6e6e6")  # type: ignore[misc]
    assert difference(saved(clear, "PNG"), chart(ink, ground, grid="#e6e6e6")) < 0.1


@pytest.mark.parametrize("format", ["JPEG", "BMP"])
def test_a_large_picture_is_reduced_and_leads_back_to_its_pixels(format: str) -> None:
    large = Image.new("L", (4001, 3003), "white")
    ImageDraw.Draw(large).rectangle((3600, 2700, 3639, 2739), "black")
    document = open_document(saved(large, format))
    page = document.page(1)
    ink = 255.0 - page.rgb[..., 0]
    centre = [np.average(np.arange(ink.shape[1 - axis]) + 0.5, weights=ink.sum(axis=axis)) for axis in (0, 1)]
    assert ink.size <= WORKING_PIXELS
    assert page.as_sent(np.array([centre]))[0] == pytest.approx([3620, 2720], abs=0.3)
    assert document.page(1, reduce=False).rgb.shape[1::-1] == page.size == (4001, 3003)


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_pages_are_numbered_from_one(format: str) -> None:
    data = saved(chart(), format, save_all=True, append_images=[chart(ground="red")])
    document = open_document(data)
    assert (document.count, document.paged, probe(data).paged) == (2, True, True)
    assert document.page(2).rgb[5, 5] == pytest.approx([255, 0, 0], abs=3)
    with pytest.raises(InvalidOptions, match="no page 3"):
        document.page(3)


def test_a_poster_sized_pdf_page_is_rendered_at_the_working_size() -> None:
    page = open_document(saved(chart(), "PDF", resolution=1.5)).page(1)
    assert page.size[0] * page.size[1] < 1.01 * WORKING_PIXELS
    assert page.dpi == pytest.approx(page.size[0] / 160, rel=0.01)


def test_an_encrypted_pdf_says_so() -> None:
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >> /Root" % (b"o" * 32, b"u" * 32)
    with pytest.raises(UnreadableImage, match="encrypted"):
        open_document(saved(chart(), "PDF").replace(b"/Root", lock))


def many_pages(format: str) -> bytes:
    dot = Image.new("L", (1, 1))
    return saved(dot, format, save_all=True, append_images=[dot] * MAX_PAGES)


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: b"", UnreadableImage, "empty"),
        (lambda: b"<html></html>", UnreadableImage, "not an image"),
        (lambda: saved(chart(), "PNG")[:-400], UnreadableImage, "cut short"),
        (lambda: saved(chart(), "JPEG")[:-400], UnreadableImage, "cut short"),
        (lambda: saved(chart(), "PDF")[:600], UnreadableImage, "PDF is cut short"),
        (lambda: bytes(MAX_BYTES + 1), TooLarge, "25 MB"),
        (lambda: png_claiming(8000, 7000), TooLarge, "50 megapixels"),
        (lambda: png_claiming(10_000, 10_000), TooLarge, "50 megapixels"),
        (lambda: png_claiming(60_000, 60_000), TooLarge, "50 megapixels"),
        (lambda: many_pages("PDF"), TooLarge, "500 pages"),
        (lambda: "no-such-file.png", UnreadableImage, "No such file"),
        (lambda: np.zeros((4, 4, 7)), UnreadableImage, "shape"),
        (lambda: np.zeros((0, 4)), UnreadableImage, "no pixels"),
        (lambda: np.full((4, 4), np.nan), UnreadableImage, "NaN"),
    ],
)
def test_bad_input_names_its_cause(make: Any, error: type[UnchartError], cause: str) -> None:
    with pytest.raises(error, match=cause):
        open_document(make()).page(1)


@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP", "TIFF"]), st.floats(0, 1))
def test_a_file_cut_anywhere_is_refused_or_read_whole(format: str, share: float) -> None:
    data = saved(chart(), format)
    try:
        page = open_document(data[: int(len(data) * share)]).page(1)
    except UnreadableImage:
        return
    assert np.array_equal(page.rgb, open_document(data).page(1).rgb)


def test_the_light_modules_load_no_heavy_library() -> None:
    heavy = "{'cv2', 'onnxruntime', 'sklearn'}"
    code = f"import sys, unchart.intake, unchart.cluster, unchart.trend; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
