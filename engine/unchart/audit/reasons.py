"""Each piece of evidence against a reading, as a warning for a person."""

from collections.abc import Mapping
from typing import NamedTuple

from unchart.audit.confidence import TRUSTED, confidence, costs
from unchart.schema.result import ChartWarning

NOTABLE = 0.5  # of the weightiest reason for a doubt, from which another is given too


class Reason(NamedTuple):
    code: str
    message: str
    always: float | None = None  # the level from which it is given whatever the confidence


_AXIS = Reason("axis_doubtful", "An axis rests on few or ill-placed labels. Check a value at each end.")
_CATEGORIES = Reason("categories_doubtful", "Some marks and category labels could not be paired. Check each `x`.")
_OVERLAP = Reason("marks_overlap", "Marks hide or touch one another. Check the places where they do.")
_PARTIAL = Reason("series_partial", "A series has gaps, stops early or lacks bars. Check that it is whole.")
_NAMES = Reason("names_doubtful", "The names of the series may be missing, misread or mixed up. Check the legend.")
_UNCONFIRMED = Reason("unconfirmed", "No printed values or exact shapes bear the measurements out. Check a few.")
_DISAGREES = "Some printed values disagree with their marks. Check which is right."
_VALUES = Reason("values_unmatched", "Some printed values have no mark, or some marks no value. Check for lost marks.")
_EXTRA = Reason("extra_series", "A series may be a guide, a note or a piece of another. Check that each is data.")
_UNSURE = Reason("unsure_labels", "Some labels were hard to read. Check their spelling.")
REASONS = {
    "no_values": Reason(
        "axis_unreadable", "The value axis has no readable labels, so `y` runs from 0 to 1. `x` is as labelled.", 0.5
    ),
    "unsure_multiplier": Reason(
        "multiplier_unsure", "The multiplier at the end of an axis was hard to read. Check the size of the values.", 0.1
    ),
    "relative": Reason(
        "axis_unreadable", "An axis could not be read, so its values run from 0 to 1. Give `axes`.", 0.5
    ),
    "broken": Reason("broken_axis", "The axis is broken. Values near the break may be wrong.", 0.5),
    "ambiguous": Reason("ambiguous_dates", "The labels fit more than one date format. Give `axes`.", 0.5),
    "thousands": Reason("ambiguous_numbers", "Labels such as 2.000 were read as thousands. Give `decimal`.", 0.5),
    "stray_multiplier": Reason(
        "multiplier_unread", "Text at the end of an axis may be a multiplier. Check the size of the values.", 0.5
    ),
    "uneven": Reason("uneven_axis", "An axis's labels fit no formula, so values between them are interpolated.", 0.5),
    "mended": Reason("labels_mended", "A point, comma or exponent was put back into some tick labels.", 0.3),
    "misfit": Reason("ticks_disagree", "Some tick labels do not fit the axis and were left out.", 0.15),
    "foreign": Reason("unsupported_marks", "Much of the plot holds marks of a kind that is not supported.", 0.3),
    "unexplained": Reason("unexplained_ink", "Part of the ink belongs to no series that was read.", 0.08),
    "invented": Reason("weak_trace", "Part of a series has little ink under it.", 0.1),
    "irregular": Reason("irregular_marks", "The marks are not as regular as their kind of chart should be.", 0.15),
    "unmatched_keys": Reason("legend_unmatched", "The legend names a series that was not found.", 0.01),
    "lost_series": Reason("legend_unmatched", "A label names a series that was not found.", 0.5),
    "lost_marks": Reason("marks_missing", "A category has a label and a printed value, but no mark was found.", 0.5),
    "unkeyed": Reason("series_unnamed", "A series or slice was found that has no name, though the others have.", 0.01),
    "disagreeing": Reason(
        "label_disagrees", "A number near a mark disagrees with it. The measured value is given.", 0.01
    ),
    "guessed_axis": Reason("axis_assignment", "The picture does not show which value axis a series belongs to.", 0.5),
    "miscounted": Reason("series_count", "Fewer series were found than `series_count` or `colors` gives.", 0.5),
    "overruled": Reason("label_disagrees", _DISAGREES),
    "no_axis": Reason("no_value_axis", "There is no value axis, so the scale comes from the printed values."),
    "small_text": Reason("small_text", "The text is small or blurred. Check the labels, or send a larger picture."),
    "stray_words": Reason("unexplained_text", "Some text in or beside the plot has no known job. Check what it says."),
    "lone_mark": Reason("lone_mark", "Only one mark was found. Check for others."),
    "not_data": Reason("fit_or_reference", "A line was taken for a fit or a reference. Check that it is no data."),
    "patterned_stack": Reason("patterned_stack", "Stacked bars were parted by their patterns. Check the borders."),
    "maybe_stacked": Reason("maybe_stacked", "The areas were read as overlapping, but may be stacked."),
    "narrow_bins": Reason("narrow_bins", "The bins are too narrow to count for certain."),
    "many_series": Reason("many_series", "There are many series. Check that none is missing or mixed with another."),
    **dict.fromkeys(("two_ticks", "unsnapped", "residual", "short_axis", "unchecked", "upside_down"), _AXIS),
    **dict.fromkeys(("unlike_ticks", "extrapolated"), _AXIS),
    "borrowed_axis": Reason("shared_axis", "An axis takes a neighbour's labels. Check that the two share it."),
    **dict.fromkeys(
        ("several_axes", "unused_axis"),
        Reason("axis_assignment", "There are several value axes. Check that each series is on its own."),
    ),
    "spare_ticks": Reason("unexplained_text", "Some labels beside the plot belong to no axis. Check for another axis."),
    "small_plot": Reason("small_plot", "The plot is so small that a pixel is worth much. Send a larger picture."),
    **dict.fromkeys(("spare_values", "unprinted_values"), _VALUES),
    **dict.fromkeys(("mixed_marks", "same_looks"), _EXTRA),
    "same_labels": _CATEGORIES,
    "alike_colours": Reason("alike_colours", "Two series have much the same colour. Check that they are not mixed up."),
    **dict.fromkeys(("unused_labels", "unlabelled", "crowded_slots", "numbered_names", "unscaled"), _CATEGORIES),
    **dict.fromkeys(("hidden", "touching", "scatter", "one_colour"), _OVERLAP),
    **dict.fromkeys(("gaps", "short_lines", "missing_bars", "unequal_series"), _PARTIAL),
    **dict.fromkeys(("unmatched_names", "unnamed", "same_names", "named_by_elimination"), _NAMES),
    **dict.fromkeys(("unsure_labels", "unsure_ticks"), _UNSURE),
    "unread_script": Reason(
        "unread_script", "Some text is in a script that cannot be read, so those names are null.", 0.001
    ),
    **dict.fromkeys(("unconfirmed", "measured_pixels"), _UNCONFIRMED),
}


def warnings(evidence: Mapping[str, float]) -> list[ChartWarning]:
    """What is always worth saying and, for a reading that is not trusted, the weightiest reasons why."""
    weighed = costs(evidence) if confidence(evidence) < TRUSTED else {}
    least = NOTABLE * max(weighed.values(), default=0)
    given: dict[str, str] = {}
    for name, (code, message, always) in REASONS.items():
        if (always is not None and evidence.get(name, 0) >= always) or weighed.get(name, 0) > least:
            given.setdefault(code, message)
    return [ChartWarning(code=code, message=message) for code, message in given.items()]
