"""An SVG file as a PDF of one page. It runs no script, expands no entity and loads nothing from outside itself."""

import re
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException, ElementTree

from unchart.schema.errors import TooLarge, UnreadableImage

DPI = 96  # CSS pixels, so that the image as sent has the size that a browser shows
MOST_ELEMENTS = 300_000  # with every copy that a reference makes
MOST_DEPTH = 200
NAMESPACE = "{http://www.w3.org/2000/svg}"
_OWN = re.compile(r"#|data:image/(png|jpe?g|gif|webp)[;,]")
_FILTER = re.compile(r"(?<![\w-])filter\s*:[^;}]*")
_REFERENCE = re.compile(r"^#(.+)$|url\(\s*['\"]?#([^)'\"\s]+)")
# A file, since a document given as bytes uses up one of Typst's 65,535 file ids each time, and it panics without them.
_DOCUMENT = Path(__file__).with_suffix(".typ")


def to_pdf(data: bytes) -> bytes:
    import typst

    root = _parse(data)
    _check_size(root)
    for element in root.iter():
        _seal(element)
    try:
        source = {"svg": tostring(root, encoding="unicode")}
        return typst.compile(_DOCUMENT, font_paths=_fonts(), sys_inputs=source, pdf_tags=False)
    except typst.TypstError as error:
        raise UnreadableImage(f"The SVG cannot be drawn: {error.message}. Export it again.") from None


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts()


def _parse(data: bytes) -> Element:
    try:
        root: Element = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException:
        raise UnreadableImage("The SVG defines XML entities, which are not expanded. Save it as plain SVG.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableImage(f"The SVG is not well-formed XML ({error}). Export it again.") from None
    return root


def _seal(element: Element) -> None:
    """Drop links to other files, and filters, which would turn paths into bitmaps at any cost."""
    if not element.tag.startswith("{"):  # as copied out of a web page
        element.tag = NAMESPACE + element.tag
    for name, value in list(element.attrib.items()):
        if name == "filter" or (name.endswith("href") and not _OWN.match(value.strip())):
            del element.attrib[name]
        elif name == "style":
            element.set(name, _FILTER.sub("", value))
    if element.tag == NAMESPACE + "style" and element.text:
        element.text = _FILTER.sub("", element.text)


def _check_size(root: Element) -> None:
    named = {element.get("id"): element for element in root.iter()}
    sizes: dict[Element, int] = {}

    def size(element: Element, depth: int) -> int:
        if depth > MOST_DEPTH:
            raise TooLarge(f"The SVG is nested more than {MOST_DEPTH} deep, which is the limit. Send a picture of it.")
        if element not in sizes:
            sizes[element] = 1  # a cycle of references draws nothing
            links = (_REFERENCE.search(value) for value in element.attrib.values() if "#" in value[:200])
            copied = [named[name] for link in links if link and (name := link[1] or link[2]) in named]
            sizes[element] += sum(size(part, depth + 1) for part in (*element, *copied))
            if sizes[element] > MOST_ELEMENTS:
                raise TooLarge(
                    f"The SVG draws over {MOST_ELEMENTS:,} elements, which is the limit. Send a picture of it."
                )
        return sizes[element]

    size(root, 0)
