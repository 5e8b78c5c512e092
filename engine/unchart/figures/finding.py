"""Find first, then look closely: each figure of a picture or of a vector page."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2

from unchart import restore
from unchart.coordinates.overrides import crop_box
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.figures.figure import Figure, Glance, glance, study
from unchart.figures.framing import card, card_under, is_illegible, legibility, quarter_turns
from unchart.figures.grouping import Group, group_plots
from unchart.figures.regions import Region, find_regions, may_hold_figures
from unchart.figures.tables import with_tables
from unchart.intake.size import largest_scale
from unchart.page import Page
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch
from unchart.vector.lines import join_runs
from unchart.vision.maps import Ink
from unchart.vision.network import CELL, LEGIBLE, MOST_PIXELS
from unchart.vision.plots import overlooked_discs
from unchart.vision.text.boxes import rough_lines
from unchart.vision.text.reading import read_boxes
from unchart.vision.webs.finding import find_webs

if TYPE_CHECKING:
    from unchart.intake.pdf import VectorPage

Enlarger = Callable[[Box, float], Page]  # a box of the page as sent, at so many pixels to each of its own

FILLS = 0.4  # of a picture lies in its figures, if a second look at them alone would show nothing new
BLANK = 0.5  # of a picture, under which its content is cut out before the first look
PLAIN = 6  # levels by which blank paper varies
CAPTION = 7.0  # text heights from a figure to the end of its caption
SHARP = 13.0  # pixels: the text height from which more pixels do not help the recogniser


def figures_of_picture(page: Page, enlarge: Enlarger | None, options: Options, timed: Stopwatch) -> Iterator[Figure]:
    """`enlarge` is there if the file has more pixels than `page`."""
    with timed("restore"):
        page = restore.restore(page, options.clean)
    with timed("intake"):
        if not options.crop and (content := _content(page)).area < BLANK * page.frame.area:
            page = _cut(page, content, None, enlarge)
    return _figures(page, None, None, enlarge, options, timed)


def _content(page: Page) -> Box:
    """The box around all that differs from a large picture's corner, with a margin."""
    if page.frame.area < 2 * MOST_PIXELS:
        return page.frame
    corner = page.rgb[0, 0].astype(int)
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(cv2.inRange(page.rgb, corner - PLAIN, corner + PLAIN)))
    return Box(left, top, left + width, top + height).grown(8 + 0.02 * max(width, height)).within(page.frame)


def figures_of_vector(source: "VectorPage", options: Options, timed: Stopwatch) -> Iterator[Figure]:
    """A page with no graphics costs no rendering and no network."""
    with timed("intake"):
        if not options.crop and not may_hold_figures(source.graphics, source.frame):
            return
        regions = find_regions(source.graphics, join_runs(source.runs), source.frame)
    if options.crop:
        crop = Box(*options.crop)
        region = max(regions, key=lambda region: crop.share_in(region.box), default=None)
        box = (
            Box.around([crop, region.box]).within(source.frame)
            if region and crop.share_in(region.box)
            else source.frame
        )
        regions = [Region(box, [], min(region.zoom if region else 1, largest_scale(box.width, box.height)), None)]
    for box, neighbours, zoom, text_height in regions:
        with timed("intake"):
            page = source.render(box, zoom)
        with timed("restore"):
            page = page if text_height and options.clean == "auto" else restore.restore(page, options.clean)
        for figure in _figures(page, text_height and text_height * zoom, source, source.render, options, timed):
            boxes = (figure.page.box_as_sent(panel.box) for panel in figure.panels)
            outside = {
                index for index, plot in enumerate(boxes) if any(other.holds(plot.centre) for other in neighbours)
            }
            yield replace(figure, foreign=figure.foreign | outside)


def _figures(
    page: Page,
    text_height: float | None,
    source: "VectorPage | None",
    enlarge: Enlarger | None,
    options: Options,
    timed: Stopwatch,
) -> Iterator[Figure]:
    first = _with_webs(glance(page, timed, text_height), options, timed)
    if first.webs and len(first.plots) == len(first.webs):
        yield replace(_settled(first, source, options, timed), alone=True)
        return
    with timed("layout"):
        discs = [] if options.crop or page.frame.area < MOST_PIXELS else overlooked_discs(first.maps, first.plots)
        plots = [crop_box(page, options.crop)] if options.crop else first.plots + discs
        groups = group_plots(plots, rough_lines(first.maps), page.frame)
        groups = [with_tables(group, first.tables, page.frame) for group in groups]
        themed = card_under(page, plots) if len(groups) == 1 and not options.crop else None
        groups = [groups[0]._replace(box=themed)] if themed else groups
    if not groups and source and first.maps.ink[Ink.BAR].max() < 0.5:  # nothing that its paths could complete
        return
    if not (discs or themed) and _suits(first, groups):
        yield replace(_settled(first, source, options, timed), alone=True)
        return
    for group in groups:
        with timed("intake"):
            part = _cut(page, group.box, group.text_height, enlarge)
        zoom = part.frame.width / group.box.width
        closer = _with_webs(glance(part, timed, group.text_height * zoom), options, timed)
        figure = _settled(closer, source, options, timed)
        boxes = (page.box_from_sent(figure.page.box_as_sent(panel.box)) for panel in figure.panels)
        foreign = {index for index, box in enumerate(boxes) if _owner(box, groups) is not group}
        with timed("text"):
            around = () if source and source.runs else _captions(first, group)
        yield replace(
            figure,
            foreign=frozenset(foreign),
            around=around,
            alone=len(groups) == 1 and group.box.area > page.frame.area / 3,
        )


def _with_webs(seen: Glance, options: Options, timed: Stopwatch) -> Glance:
    """Each web is one plot area, in place of the scraps of it that the network took for some."""
    with timed("layout"):
        sought = not options.crop and options.kind in (None, "radar", "polar")
        webs = find_webs(seen.page.rgb, seen.maps, seen.plots) if sought else ()
    others = [plot for plot in seen.plots if all(plot.share_in(web.box.grown(0.4 * web.radius)) < 0.5 for web in webs)]
    return replace(seen, plots=[*(web.box for web in webs), *others], webs=webs)


def _captions(first: Glance, group: Group) -> tuple[Text, ...]:
    box, reach = group.box, CAPTION * group.text_height
    strips = [
        box._replace(top=box.top - reach, bottom=box.top),
        box._replace(top=box.bottom, bottom=box.bottom + reach),
    ]
    lines = read_boxes(first.page.rgb, first.maps, [strip.grown(group.text_height) for strip in strips])
    return tuple(map(first.page.text_as_sent, lines))


def _suits(first: Glance, groups: list[Group]) -> bool:
    """Whether a second look would show nothing new: the labels were legible, and there is little else."""
    if not groups:
        return True
    scale, area = CELL / first.maps.stride, first.page.frame.area
    legible = min(group.text_height for group in groups) * scale >= 0.8 * LEGIBLE or scale > 1.3
    return legible and (sum(group.box.area for group in groups) >= FILLS * area or area < MOST_PIXELS)


def _owner(box: Box, groups: list[Group]) -> Group:
    def claim(group: Group) -> tuple[float, float]:
        return sum(box.share_in(plot) for plot in group.plots), -min(box.distance(plot) for plot in group.plots)

    return max(groups, key=claim)


def _cut(page: Page, box: Box, text_height: float | None, enlarge: Enlarger | None) -> Page:
    """From the file's own pixels or paths, where the page's picture is too coarse for text of that height."""
    if not enlarge or page.steps or (text_height and text_height >= SHARP):
        return page.cut(box)
    sent = page.box_as_sent(box)
    zoom = box.width / sent.width * SHARP / text_height if text_height else 1.0
    return enlarge(sent, min(1.0 if 0.7 < zoom < 1 else zoom, largest_scale(sent.width, sent.height)))


def _settled(seen: Glance, source: "VectorPage | None", options: Options, timed: Stopwatch) -> Figure:
    """The figure as it was seen, or turned upright or cut from a page of another theme if it then reads better."""
    figure = study(seen, source, options, timed)
    if seen.webs:
        return replace(figure, webs=seen.webs)
    with timed("layout"):
        turns = quarter_turns(seen.page, figure.texts, figure.panels)
        box = card(seen.page) if not turns and is_illegible(figure.panels) else None
        other = restore.turn(seen.page, turns) if turns else box and seen.page.cut(box)
    if other:
        second = study(glance(other, timed), source, options, timed)
        if second.panels and legibility(second.panels) >= legibility(figure.panels) + bool(turns):
            return second
    return figure
