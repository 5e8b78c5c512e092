"""Outlines and looks."""

import io

import cv2
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from unchart.schema.errors import InvalidInput, UnreadableImage
from unchart.similar import Collection, image_item, outline

COPY = 0.25  # the distance that the docs give


def silhouette(seed: int, turn: float = 0, size: int = 200) -> np.ndarray:
    """A dark blob with no symmetry, on white."""
    random, angles = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 200)
    radius = 0.3 + sum(0.04 * np.sin(lobes * angles + random.uniform(0, 7)) for lobes in range(2, 6))
    corners = size * (0.5 + radius * np.array([np.cos(angles + turn), np.sin(angles + turn)]))
    return cv2.fillPoly(np.full((size, size), 255, np.uint8), [corners.T.astype(np.int32)], 0)


def written(word: str, slant: float = 0, scale: float = 2) -> np.ndarray:
    page = cv2.putText(np.full((120, 520), 235, np.uint8), word, (70, 80), cv2.FONT_HERSHEY_SIMPLEX, scale, 30, 2)
    return cv2.warpAffine(page, np.array([[1, -slant, 60 * slant], [0, 1, 0.0]]), (520, 120), borderValue=235)


def chart(seed: int, bars: list[float] | None = None) -> np.ndarray:
    """All in one template: only the data differ."""
    figure, png = Figure((5, 3.6)), io.BytesIO()
    axes = figure.subplots()
    if bars:
        axes.bar(list("ABCDEFGH"), bars)
    else:
        axes.plot(range(2001, 2021), np.random.default_rng(seed).uniform(10, 90, 20), color="#5599dd")
    axes.set(ylim=(0, 100), title="Quarterly revenue by region", xlabel="Fiscal year", ylabel="Millions")
    figure.savefig(png)
    return np.asarray(Image.open(png).convert("RGB"))


def photographed(rgb: np.ndarray) -> np.ndarray:
    view = np.array([[1.1, 0.12, 40], [-0.05, 1.15, 70], [0.0001, 0.00015, 1]])
    photo = cv2.warpPerspective(rgb, view, (700, 560), borderValue=(90, 80, 70))
    return (cv2.blur(photo, (2, 2)) * np.linspace(0.6, 1, 700)[:, None]).astype(np.uint8)


def recompressed(rgb: np.ndarray) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, 20])[1], cv2.IMREAD_COLOR)


@pytest.fixture(scope="module")
def charts(tmp_path_factory: pytest.TempPathFactory) -> Collection:
    collection, path = Collection(), tmp_path_factory.mktemp("charts") / "saved"
    for seed in range(9):
        collection.add([image_item(seed, chart(seed), by=["look"])])
    collection.save(path)
    return Collection.open(path)


@pytest.mark.parametrize(
    "damage",
    [
        recompressed,
        photographed,
        np.rot90,
        lambda rgb: cv2.resize(rgb, None, fx=0.55, fy=0.55, interpolation=cv2.INTER_AREA),
        lambda rgb: rgb[40:, :380],
    ],
)
def test_a_copy_is_told_from_other_charts_in_its_template(charts: Collection, damage) -> None:
    first, second = charts.search_look(damage(chart(4)), k=2).matches
    assert first.id == 4 and first.distance < COPY < second.distance


def test_a_new_chart_in_the_template_is_no_copy(charts: Collection) -> None:
    [match] = charts.search_look(chart(99), k=1, details=True).matches
    assert match.distance > COPY and match.thumbnail.startswith("data:image/jpeg;base64,/9j/")


def test_one_changed_bar_is_no_copy() -> None:
    bars, collection = [30, 55, 70, 20, 80, 45, 60, 35], Collection()
    pictures = {"same": chart(0, bars), "changed": chart(0, [*bars[:3], 50, *bars[4:]])}
    collection.add(image_item(name, picture, by=["look"]) for name, picture in pictures.items())
    first, second = collection.search_look(photographed(pictures["same"])).matches
    assert first.id == "same" and first.distance < COPY < second.distance


def test_a_silhouette_is_found_turned_scaled_mirrored_and_in_negative() -> None:
    collection = Collection()
    collection.add(image_item(seed, silhouette(seed), by=["outline"]) for seed in range(12))
    for seed in range(12):
        query = silhouette(seed, turn=seed, size=120 + 40 * seed)[:, :: (-1) ** seed]
        assert collection.search_outline(255 - query if seed % 3 else query, k=1).matches[0].id == seed


def test_the_radial_scan_is_the_distance_from_the_centre() -> None:
    blank = np.zeros((300, 300), np.uint8)
    disc, ellipse = cv2.circle(blank.copy(), (150, 150), 99, 255, -1), blank.copy()
    cv2.ellipse(ellipse, (140, 160), (120, 60), 30, 0, 360, 255, -1)
    assert outline(disc).values == pytest.approx([1] * 128, abs=0.02)
    assert max(outline(ellipse).values) / min(outline(ellipse).values) == pytest.approx(2, abs=0.06)


def test_a_word_is_found_whatever_its_slant() -> None:
    words, collection = ["Orders", "Letters", "Company", "Virginia", "fight", "hope"], Collection()
    collection.add(image_item(word, written(word), by=["outline"]) for word in words)
    found = [collection.search_outline(written(word, 0.6, 1.7), "linear", k=1).matches[0].id for word in words]
    assert found == words
    assert list(outline(written("hope"), "linear").profiles) == ["ink", "upper", "lower", "strokes"]


def test_blank_and_wrong_pictures_are_refused(charts: Collection) -> None:
    blank = np.full((40, 60, 3), 255, np.uint8)
    for attempt in (outline, charts.search_look, lambda image: image_item("a", image)):
        with pytest.raises(InvalidInput, match="blank"):
            attempt(blank)
        with pytest.raises(UnreadableImage):
            attempt(blank.astype(float))


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (5, 5), (3, 9000)])
def test_slivers_give_finite_numbers_or_a_refusal(charts: Collection, shape: tuple[int, int]) -> None:
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    for attempt in (
        lambda: list(outline(noise).profiles.values()),
        lambda: list(outline(noise, "linear").profiles.values()),
        lambda: [match.distance for match in charts.search_look(noise).matches],
    ):
        try:
            assert np.isfinite(attempt()).all()
        except InvalidInput as refusal:
            assert "picture" in str(refusal)
