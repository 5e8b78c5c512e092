"""Scale bars in place of axes."""

from collections.abc import Sequence

from unchart.coordinates.calibration import Calibration
from unchart.coordinates.margin import Edge
from unchart.coordinates.panel import Side
from unchart.drawing.primitives import Ruling
from unchart.drawing.scale_bar import ScaleBar
from unchart.drawing.text import Text
from unchart.notation.numbers import DecimalMark, parse_length


def with_scale_bars(
    sides: dict[Edge, Side], rulings: Sequence[Ruling], texts: list[Text], decimal: DecimalMark | None
) -> tuple[dict[Edge, Side], list[Text]]:
    """The sides, with a bar's scale for each that has no row of labels, and the texts that are left."""
    for bar in (ruling for ruling in rulings if isinstance(ruling, ScaleBar)):
        edge: Edge = "left" if bar.axis else "bottom"
        opposite: Edge = "right" if bar.axis else "top"
        labelled = any(len(sides.get(own, Side()).labels) > 1 for own in (edge, opposite))
        if not labelled and (length := parse_length(bar.label.string, decimal)):
            ends, levels = tuple(bar.positions.tolist()), (length.value, 0.0) if bar.axis else (0.0, length.value)
            ticks = tuple(zip(ends, levels, strict=True))
            scale = Calibration("linear", ends, levels, ticks, unit=length.unit, floating=True)
            sides = {own: side for own, side in sides.items() if own != opposite} | {edge: Side((), scale, bar=bar.box)}
            texts = [text for text in texts if text is not bar.label]
    return sides, texts
