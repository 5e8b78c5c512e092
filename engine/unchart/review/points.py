"""Fills in what a corrected point leaves out."""

from collections import defaultdict
from collections.abc import Sequence

from unchart.review.ruler import Ruler
from unchart.schema.corrections import GivenChart, GivenPoint
from unchart.schema.errors import InvalidInput
from unchart.schema.result import WITHOUT_STRAIGHT_AXES, Coordinate, Point

LARGEST = 1e100  # leaves room for every difference and ratio in a trend
WANTED = {
    "linear": "a number",
    "log": "a number over 0",
    "negative_log": "a number under 0",
    "reciprocal": "a number over 0",
}


class Plot:
    """A chart's axes as rulers. In a picture that was sent `turned`, rows and columns change places."""

    def __init__(self, chart: GivenChart, turned: bool) -> None:
        self._chart, self._along = chart, int((chart.orientation == "horizontal") != turned)
        left, top, right, bottom = chart.bbox
        edges = (left, right), (bottom, top)
        self.rulers = {
            name: Ruler(axis, edges[self._along if name == "x" else 1 - self._along])
            for name, axis in chart.axes
            if axis
        }
        self.x = self.rulers["x"]
        self._stacks: dict[tuple[Coordinate, bool], float] = defaultdict(float)
        for name, ruler in self.rulers.items():
            for index, tick in enumerate(ruler.axis.ticks):
                _require_on(ruler, tick.value, f"axes.{name}.ticks.{index}.value")
                _require_small(tick.pixel, f"axes.{name}.ticks.{index}.pixel")

    def ruler_of(self, series: int) -> Ruler:
        name = self._chart.series[series].axis
        if name not in self.rulers:
            raise InvalidInput(f"series.{series}.axis: the chart has no axis {name}. Add it to `axes`.")
        return self.rulers[name]

    def reach(self, points: Sequence[Point]) -> float:
        """How many pixels the points cover along x."""
        along = [point.pixel[self._along] for point in points]
        return max(along) - min(along) + 1 if along else 0

    def points_of(self, series: int) -> list[Point]:
        """Call it for the series in order, since a stacked one stands on those before it."""
        given, ruler = self._chart.series[series], self.ruler_of(series)
        stacked = self._chart.stacked and given.kind in ("bar", "area", "histogram")
        points = [
            self._point(
                point, ruler, stacked, self._chart.kind in WITHOUT_STRAIGHT_AXES, f"series.{series}.points.{index}"
            )
            for index, point in enumerate(given.points)
        ]
        for point in points if stacked else ():
            self._stacks[point.x, point.y < 0] += point.y
            if point.top is not None:
                point.top = float(f"{self._stacks[point.x, point.y < 0]:.12g}")
        return points

    def _point(self, given: GivenPoint, ruler: Ruler, stacked: bool, sliced: bool, where: str) -> Point:
        x, y, pixel = given.x, given.y, given.pixel
        for number in pixel or ():
            _require_small(number, f"{where}.pixel")
        if "x" not in given.model_fields_set and pixel and not sliced:
            x = self.x.value(pixel[self._along])
        _require_on(self.x, x, f"{where}.x")
        if y is None:
            level = ruler.value(pixel[1 - self._along]) if pixel and not sliced else None
            if not isinstance(level, float):
                raise InvalidInput(f"{where}: no pixel on an axis of two numbered ticks tells its value. Give `y`.")
            y = float(f"{level - self._stacks[x, level < 0]:.12g}") if stacked else level
        _require_small(y, f"{where}.y")
        if pixel is None:
            along, across = self.x.pixel(x), ruler.pixel(y + self._stacks[x, y < 0] if stacked else y)
            if sliced or along is None or across is None:
                raise InvalidInput(f"{where}: the axes' ticks do not tell where it is. Give `pixel`.")
            pixel = (across, along) if self._along else (along, across)
        return Point(**vars(given) | {"x": x, "y": y, "pixel": pixel})


def _require_on(ruler: Ruler, value: Coordinate, where: str) -> None:
    if value is None or ruler.axis.scale == "category":
        return
    if not isinstance(value, str):
        _require_small(value, where)
    if ruler.level(value) is None:
        wanted = "an ISO 8601 date" if ruler.dated else WANTED.get(ruler.formula.spacing, "a number within its range")
        raise InvalidInput(f"{where}: {str(value)[:40]!r} is not on a {ruler.axis.scale} axis. Give {wanted}.")


def _require_small(number: float, where: str) -> None:
    if not abs(number) <= LARGEST:
        raise InvalidInput(f"{where}: the number is beyond {LARGEST:g}. Correct it.")
