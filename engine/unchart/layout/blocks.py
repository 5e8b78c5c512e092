"""Lines of text that wrap into one label."""

from collections.abc import Iterable

from unchart.scene.text import Text

LEADING = 0.62  # text heights of clear space, at most, between the lines of one label


def is_level(text: Text) -> bool:
    return abs(text.angle) < 12


def wrap(texts: Iterable[Text], leading: float = LEADING) -> list[list[Text]]:
    """Group lines that follow one another, each group in reading order."""
    blocks: list[list[Text]] = []
    for text in sorted(texts, key=lambda t: t.centre[1] if is_level(t) else t.centre[0] * t.angle):
        block = next((block for block in reversed(blocks) if _follows(block[-1], text, leading)), None)
        if block:
            block.append(text)
        else:
            blocks.append([text])
    return blocks


def _follows(first: Text, second: Text, leading: float) -> bool:
    if abs(first.angle - second.angle) > 12 or not (is_level(first) or abs(first.angle) > 78):
        return False
    along = 0 if is_level(first) else 1
    overlap = -first.box.gap(second.box, along)
    height = max(first.height, second.height)
    return overlap > 0.4 * min(first.length, second.length) and first.box.gap(second.box, 1 - along) < leading * height
