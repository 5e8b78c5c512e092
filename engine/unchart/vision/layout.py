"""The part of a drawing that is not data: plot areas, rulings, text and legend."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Drawing, Plot
from unchart.drawing.text import UNREADABLE, Role, Text, tick_height
from unchart.vision.colours import commonest, strongest
from unchart.vision.legend import find_keys
from unchart.vision.maps import Ink, Maps
from unchart.vision.rulings import find_rulings
from unchart.vision.scale_bars import find_scale_bars


def lay_out(rgb: Rgb, maps: Maps, plots: Sequence[Box], texts: Sequence[Text], seek_legend: bool = True) -> Drawing:
    """A drawing with no marks yet. `texts` are `worded`."""
    frame = Box(0, 0, rgb.shape[1], rgb.shape[0])
    if not plots:
        return Drawing(frame)
    legend, keyed = find_keys(rgb, maps, [text for text in texts if seek_legend and not _is_measure(text)])
    texts = [text for text in texts if text not in keyed]
    return Drawing(frame, tuple(_plot(rgb, maps, box, plots, texts) for box in plots), tuple(texts), tuple(legend))


def _is_measure(text: Text) -> bool:
    """Whether a text is surely a tick label or a printed value."""
    return text.roles[Role.X_TICK] + text.roles[Role.Y_TICK] + text.roles[Role.VALUE] > 0.9


def worded(rgb: Rgb, texts: Sequence[Text]) -> list[Text]:
    """Those that hold a letter or a digit, read or not, with their colours."""
    return [
        _with_colours(rgb, text) for text in texts if text.string == UNREADABLE or any(map(str.isalnum, text.string))
    ]


def _with_colours(rgb: Rgb, text: Text) -> Text:
    background = commonest(rgb[text.box.grown(2).window])
    return replace(text, colour=strongest(rgb[text.box.window], background), background=background)


def _plot(rgb: Rgb, maps: Maps, box: Box, plots: Sequence[Box], texts: Sequence[Text]) -> Plot:
    own = [text for text in texts if min(plots, key=text.box.distance) == box]
    height = tick_height(own, box)
    under = [t.centre[0] for t in own if t.roles[Role.X_TICK] > 0.8 and 0 < t.centre[1] - box.bottom < 2 * height]
    short = len(under) > 2 and min(under) < box.left - 1.5 * height  # names inside the frame can pass for its labels
    rulings = find_rulings(rgb, box._replace(left=min(under)) if short else box, [text.box for text in own], height)
    return Plot(box, background_of(rgb, maps, box), (*rulings, *find_scale_bars(rgb, own)))


def background_of(rgb: Rgb, maps: Maps, plot: Box) -> Colour:
    for box in (plot, plot.grown(0.1 * plot.width)):
        rows, columns = box.scaled(1 / maps.stride).window
        at = np.argwhere(maps.ink[Ink.BACKGROUND][rows, columns][::3, ::3] > 0.7) * 3 + (rows.start, columns.start)
        if len(at) > 0.05 * box.area / (3 * maps.stride) ** 2:
            pixels = np.minimum((at + 0.5) * maps.stride, np.array(rgb.shape[:2]) - 1).astype(int)
            return commonest(rgb[pixels[:, 0], pixels[:, 1]])
    return commonest(rgb)
