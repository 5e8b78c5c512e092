"""Files that any viewer shows whole are read whole, and files that lack pixels are refused."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, PngImagePlugin

from tests.intake.test_files import chart, difference, saved
from unchart.intake import open_document, probe
from unchart.schema.errors import UnreadableImage

JPEGS = [{}, {"progressive": True}, {"restart_marker_rows": 1}]


def rgb(data):
    return open_document(data).page(1).rgb


def with_chunk(png, kind, body, checksum=None, late=False):
    checksum = zlib.crc32(kind + body) if checksum is None else checksum
    place = len(png) - 12 if late else 33
    return png[:place] + struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum) + png[place:]


@pytest.mark.parametrize("settings", JPEGS)
@pytest.mark.parametrize("missing", [1, 2])
def test_a_jpeg_needs_no_end_marker(settings, missing):
    data = saved(chart(), "JPEG", **settings)
    assert np.array_equal(rgb(data[:-missing]), rgb(data))


@given(st.sampled_from(JPEGS), st.integers(8, 1500))
def test_a_jpeg_that_lacks_pixels_is_refused(settings, missing):
    data = saved(chart(), "JPEG", **settings)
    assume(b"\xff\xc4" not in data[-missing - 1 : -missing + 3])  # between two scans, each of which has every pixel
    with pytest.raises(UnreadableImage):
        rgb(data[:-missing])


def test_a_jpeg_cut_at_a_restart_marker_is_refused():
    data = saved(chart(), "JPEG", restart_marker_rows=1)
    with pytest.raises(UnreadableImage, match="cut short"):
        rgb(data[: data.rindex(b"\xff\xd5")])


@pytest.mark.filterwarnings("ignore:(Corrupt EXIF|Truncated File)")
@pytest.mark.parametrize("format", ["PNG", "WEBP", "JPEG"])
@pytest.mark.parametrize("exif", [b"not exif at all", b"II*\0", b"MM\0*\0\0\0\x08\0\x05\x01"])
def test_damaged_exif_is_passed_over(format, exif):
    assert np.array_equal(rgb(saved(chart(), format, exif=b"Exif\0\0" + exif)), rgb(saved(chart(), format)))


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("kind", [b"tEXt", b"iCCP", b"pHYs", b"eXIf"])
def test_a_bad_checksum_outside_the_pixels_is_passed_over(kind, late):
    assert difference(with_chunk(saved(chart(), "PNG"), kind, b"Title\0Sales", 1, late), chart()) == 0


def test_megabytes_of_xmp_are_passed_over():
    xmp, text = "<x:xmpmeta>" + " " * 2**21, PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp, zip=True)
    assert difference(saved(chart(), "PNG", pnginfo=text), chart()) == 0
    assert difference(saved(chart(), "WEBP", xmp=xmp.encode(), lossless=True), chart()) == 0


def test_cmyk_with_a_broken_profile_is_read_without_it():
    assert difference(saved(chart().convert("CMYK"), "JPEG", quality=95, icc_profile=b"broken" * 40), chart()) < 1.5


def test_heic_is_read_and_turned_once():
    """The fixture is the picture below, stored on its side by pillow-heif. The reader that we use cannot write."""
    data = (Path(__file__).parent / "fixtures/turned.heic").read_bytes()
    expected = Image.new("RGB", (96, 64), "white")
    expected.paste("steelblue", (16, 32, 48, 64))
    assert difference(data, expected) < 2
    assert probe(data).media_type == "image/heif"
    with pytest.raises(UnreadableImage):
        rgb(data[:-20])


@pytest.mark.parametrize(("order", "entry"), [("<u2", "<HHIH"), (">u2", ">HHIH")])
def test_a_deep_tiff_may_have_white_at_zero(order, entry):
    grey = chart().convert("L")
    data = saved(Image.fromarray(((255 - np.asarray(grey, int)) * 257).astype(order)), "TIFF")
    black_is_zero, white_is_zero = (struct.pack(entry, 262, 3, 1, value) for value in (1, 0))
    assert difference(data.replace(black_is_zero, white_is_zero), grey) == 0


def test_a_fax_gets_square_pixels_and_leads_back_to_its_own():
    fax = Image.new("1", (408, 196), 1)
    ImageDraw.Draw(fax).rectangle((204, 98, 305, 146), 0)  # half an inch each way
    document = open_document(saved(fax, "TIFF", compression="group3", dpi=(204, 98)))
    page = document.page(1)
    rows, columns = np.nonzero(page.rgb[..., 0] < 128)
    assert (np.ptp(rows) + 1, np.ptp(columns) + 1) == (102, 102)
    assert page.as_sent(np.array([[columns.min(), rows.min()]]))[0] == pytest.approx([204, 98])
    assert document.page(1, reduce=False).rgb.shape[1::-1] == page.size == (408, 196)


def plotted(ink, ground, **saving):
    figure = Figure((4, 3), facecolor=ground)
    axes = figure.add_subplot(facecolor=ground)
    axes.plot([0, 1, 2, 3], [3, 1, 4, 2], "o-", markeredgecolor="white")
    axes.set_title("Sales by quarter", color=ink)
    axes.tick_params(colors=ink)
    axes.spines[:].set_color(ink)
    axes.grid(color="#ddd" if ground == "white" else "#333")
    figure.savefig(file := io.BytesIO(), format="png", **saving)
    return Image.open(file)


@pytest.mark.parametrize(("ink", "ground"), [("black", "white"), ("#666666", "white"), ("white", "black")])
@pytest.mark.parametrize("hidden", [0, 255])
def test_a_ground_that_was_made_transparent_is_put_back(ink, ground, hidden):
    opaque = plotted(ink, ground)
    keyed = np.array(opaque)
    keyed[(keyed == keyed[0, 0]).all(axis=2)] = (hidden, hidden, hidden, 0)
    assert difference(keyed, opaque) == 0
    assert difference(plotted(ink, ground, transparent=True), opaque) < 0.5


def test_white_may_be_keyed_out_of_a_picture_whose_margin_was_transparent_already():
    figure = Figure((4, 3), facecolor="none")
    axes = figure.add_subplot()
    for slope in range(6):
        axes.plot([0, 1], [0, slope], ":", color="wheat", label=f"Series {slope}")
    axes.legend()
    figure.savefig(file := io.BytesIO(), format="png")
    keyed = np.array(Image.open(file))
    keyed[(keyed == 255).all(axis=2), 3] = 0
    assert np.array_equal(rgb(keyed), rgb(file.getvalue()))


@pytest.mark.parametrize("shading", [1, -1])
def test_an_opaque_gradient_says_nothing_of_the_ground(shading):
    picture = chart("black", (0, 0, 0, 0), "RGBA")
    rows, columns = np.mgrid[-50:50, -50:50]
    picture.paste(Image.fromarray((128 + shading * np.hypot(rows, columns) + columns).astype(np.uint8)), (120, 20))
    assert rgb(picture)[0, 0].tolist() == [255, 255, 255]
