"""Which label is whose: by colour or place, and by whether its number suits the slice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.drawing.colour import Colour
from unchart.kinds.pie.disc import Disc
from unchart.kinds.pie.labels import Figure, Label
from unchart.series.pairing import cheapest_pairs

FARTHEST = 0.17  # turns by which a label may lie outside its slice; a colour that is `UNLIKE` costs as much
SLACK = 0.008  # turns by which a slice may differ from its printed value
WRONG_SIZE = 0.05  # turns that a label costs, at most, for a number that does not suit the slice
DISORDER = 0.02  # turns a slice that it is worth to have a legend in the order of the slices
MOST = 0.6  # of the numbers in names must suit their slices, to be values

_pairs = partial(cheapest_pairs, most=FARTHEST, unpaired=1.2)


@dataclass(frozen=True)
class Values:
    """By slice, the printed figure that agrees with it; and the total that they are parts of."""

    agreed: dict[int, tuple[Label, Figure]] = field(default_factory=dict)
    total: float = 100.0
    percent: bool = True
    in_names: bool = False  # whether numbers that are not set off from their names are values too

    def figure(self, label: Label) -> Figure | None:
        """The label's figure of this kind, whether or not it agrees with a slice."""
        agreed = (figure for own, figure in self.agreed.values() if own is label)
        others = [] if label.numeral and not self.agreed else _figures(label, self.percent, self.in_names)
        return next(agreed, None) or next(iter(others), None)

    def name(self, label: Label) -> str:
        figure = self.figure(label)
        return min(label.name, figure.name, key=len) if figure else label.name or label.numeral


def costs_of(labels: Sequence[Label], disc: Disc, paper: Colour) -> Floats:
    """`(slices, labels)`: how ill each label suits each slice, in turns."""
    costs = np.full((len(disc.marks), len(labels)), FARTHEST / 2)
    for index, label in enumerate(labels):
        if label.key:
            unlike = [colour_cost(m.colour, label.key, paper, True) for m in disc.marks if m.colour is not None]
            costs[:, index] = np.multiply(unlike, FARTHEST / UNLIKE)
        elif not label.central:
            turns = disc.turns(label.box)
            outside = np.maximum(turns - disc.shares / 2, 0)
            costs[:, index] = outside + 0.1 * turns + outside**2  # the square keeps leader lines from crossing
    return costs


def find_values(labels: Sequence[Label], costs: Floats, shares: Floats) -> Values:
    """Amounts where they are printed, else percentages. With neither, no figure agrees."""
    found = [_agreeing(labels, costs, shares, percent=False, in_names=False)]
    found.append(_agreeing(labels, costs, shares, percent=True, in_names=False))
    if has_numbered_names(labels):
        named = _agreeing(labels, costs, shares, percent=False, in_names=True)
        printed = sum(bool(named.figure(label)) for label in labels)
        found = [named, *found] if len(named.agreed) >= MOST * min(printed, len(shares)) else found
    best = max(found, key=lambda values: len(values.agreed))
    if best.agreed:
        return best
    return max(reversed(found), key=lambda values: sum(bool(values.figure(label)) for label in labels))


def has_numbered_names(labels: Sequence[Label]) -> bool:
    """Whether most names end in a number that may be a value. Years and 1, 2, 3 are parts of the names."""
    named = [label for label in labels if label.name]
    figures = [figure for label in named for figure in [f for f in label.figures if not f.set_off][:1]]
    values = np.sort([figure.number.value for figure in figures])
    if len(values) < max(2, MOST * len(named)) or ((values > 1900) & (values < 2100)).all():
        return False
    return len({figure.name for figure in figures}) > 1 or not (np.diff(values) == 1).all()


def _figures(label: Label, percent: bool, in_names: bool) -> list[Figure]:
    """The figure in a doughnut's hole is its total, unless it is a percentage."""
    own = [figure for figure in label.figures if (figure.number.unit == "%") == percent]
    return [figure for figure in own if (figure.set_off or in_names) and (percent or not label.central)]


def _agreeing(labels: Sequence[Label], costs: Floats, shares: Floats, percent: bool, in_names: bool) -> Values:
    """The most figures of one kind that suit their slices as parts of one total."""
    best = Values(percent=percent, in_names=in_names)
    options = [_figures(label, percent, in_names) for label in labels]
    if not any(options):
        return best
    table = np.full((len(labels), max(map(len, options)), 2), np.nan)
    for row, figures in zip(table, options, strict=True):
        row[: len(figures)] = np.reshape([(f.number.value, f.number.step) for f in figures], (-1, 2))
    values, steps = table[..., 0], table[..., 1]
    costs = np.where(np.isfinite(values[:, 0]), costs, np.inf)
    ratios = [float(values[j, 0] / shares[i]) for i, j in _pairs(costs)]
    for total in (100.0, float(np.nansum(values[:, 0])), *ratios):
        agree = np.abs(values - shares[:, None, None] * total) <= SLACK * total + steps / 2
        pairs = _pairs(np.where(agree.any(axis=2), costs, np.inf))
        if total > 0 and len(pairs) > len(best.agreed) and (len(pairs) > 1 or (percent and total == 100)):
            agreed = {i: (labels[j], options[j][int(agree[i, j].argmax())]) for i, j in pairs}
            best = Values(agreed, total, percent, in_names)
    return best


def find_names(labels: Sequence[Label], costs: Floats, shares: Floats, values: Values) -> dict[int, Label]:
    """By slice, the label that names it: from the legend or, if that names less than half, from around the pie."""
    costs = costs.copy()
    for index, label in enumerate(labels):
        if values.agreed and (figure := values.figure(label)):
            costs[:, index] += np.minimum(np.abs(shares - figure.number.value / values.total), WRONG_SIZE)
    keyed = [index for index, label in enumerate(labels) if label.key]
    worded = [index for index, label in enumerate(labels) if values.name(label) and not label.key]
    names = {i: labels[keyed[j]] for i, j in _in_order(costs[:, keyed]) or _pairs(costs[:, keyed])}
    if len(names) < len(shares) / 2 and worded:
        return {i: labels[worded[j]] for i, j in _pairs(costs[:, worded])}
    return names


def _in_order(costs: Floats) -> list[tuple[int, int]]:
    """A legend's entries paired with the slices in turn, either way round, if their colours all but bear that out."""
    count, capped = len(costs), np.minimum(costs, FARTHEST)
    if costs.shape != (count, count):
        return []
    slices = np.arange(count)
    orders = [(start + step * slices) % count for step in (1, -1) for start in range(count)]
    order = min(orders, key=lambda order: float(capped[slices, order].sum()))
    own = capped[slices, order]
    alike = np.median(own) < FARTHEST / 2 and (own - capped.min(axis=1)).mean() < DISORDER
    return list(enumerate(order.tolist())) if alike else []


def find_overruling(labels: Sequence[Label], disc: Disc, values: Values, names: dict[int, Label]) -> dict[int, Figure]:
    """By slice, a figure that it is not drawn to, but which was read for certain and can be no other slice's."""
    taken = [label for label, _ in values.agreed.values()]
    left = {
        label: figure
        for label in labels
        if label not in taken and not label.central and (figure := values.figure(label))
    }
    overruling = {}
    for index in set(range(len(disc.marks))) - set(values.agreed):
        own = [
            label
            for label in left
            if label is names.get(index)
            or not (label.key or label in names.values() or disc.turns(label.box)[index] > disc.shares[index] / 2)
        ]
        if len(own) == 1 and own[0].sure and (own[0] is names.get(index) or not own[0].name):
            overruling[index] = left[own[0]]
    scaled = values.percent or values.agreed or len(overruling) == len(disc.marks)
    return overruling if scaled else {}  # amounts cannot stand beside measured percentages
