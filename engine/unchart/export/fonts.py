"""The fonts that overlays are lettered in."""

from functools import lru_cache
from importlib.resources import files

from PIL import ImageFont

ALPHABETS = ("fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf")  # Latin, Greek, Cyrillic and Devanagari
EAST_ASIAN = ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf")  # Chinese, Japanese, Korean and symbols
FIRST_SYMBOL = "\u2190"  # the arrows, from which on only the second font has glyphs


def font_for(text: str, size: int) -> ImageFont.FreeTypeFont:
    """A font, `size` pixels high, that has the text's letters."""
    return _load(EAST_ASIAN if max(text.replace("−", "-"), default="") >= FIRST_SYMBOL else ALPHABETS, size)


@lru_cache(maxsize=8)
def _load(font: tuple[str, str], size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files(font[0]) / font[1]), size)
