"""The look of one figure: colours, type, axes and marks."""

import colorsys
from dataclasses import dataclass, replace

import matplotlib
from matplotlib.colors import to_rgb

from training.generator.canvas import BLACK, WHITE, Colour, Pen, Stroke
from training.generator.dice import Dice
from training.generator.fonts import Face, Family, families

PALETTES = ("tab10", "tab10", "Set1", "Set2", "Dark2", "Paired", "tab20", "Accent", "Pastel1", "Set3", "tab20b")
# In line widths.
DASHES = ((3.7, 1.6), (1, 1.65), (6.4, 1.6, 1, 1.6), (4, 4), (8, 4), (2, 2), (1, 3), (6, 3, 2, 3), (5, 8), (1.5, 5))
MARKERS = "os^vDdo<>p*hPXx+"
HATCHES = ("/", "\\", "x", "-", "|", "+", ".", ".")


@dataclass(frozen=True)
class Look:
    """How one series is drawn."""

    colour: Colour
    stroke: Stroke | None = None  # of a line, or of the outline of a filled shape
    marker: str = ""
    radius: float = 3.0
    marker_fill: Colour | None = None
    marker_edge: Stroke | None = None
    hatch: str = ""
    hatch_gap: float = 6.0
    hatch_stroke: Stroke = Stroke(BLACK)  # noqa: RUF009
    alpha: float = 1.0

    @property
    def hollow(self) -> bool:
        return self.marker_fill != self.colour


@dataclass(frozen=True)
class Style:
    school: str  # "journal", "program" or "web"
    plain: bool
    mono: bool
    family: Family
    paper: Colour
    panel: Colour  # inside the plot area
    ink: Colour
    pen: Pen  # of tick labels
    axis: Stroke
    spines: str  # some of "lbrt"
    tick_sides: str
    tick: tuple[float, float]  # pixels inside and outside
    grid: Stroke
    grids: str  # "v" along the value axis, "c" along the other
    minor: bool
    stripes: bool
    sharing: bool = False  # the panel stands close beside another, and has no labels on its left
    dense: bool = False  # its minor grid lines are as strong as the others
    stacking: str = ""  # "upper" or "lowest" among panels that stand close over one another, and share an axis

    @property
    def em(self) -> float:
        return self.pen.face.size

    def type(self, scale: float = 1.0, cut: int | None = None, colour: Colour | None = None) -> Pen:
        """A pen relative to the tick labels'. `cut` indexes the family."""
        path = self.pen.face.path if cut is None else self.family[cut]
        return Pen(replace(self.pen.face, path=path, size=max(self.em * scale, 7.2)), colour or self.pen.colour)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def grey(level: float) -> Colour:
    return level, level, level


def lightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def any_colour(dice: Dice) -> Colour:
    return colorsys.hsv_to_rgb(dice.random(), dice.uniform(0.35, 1), dice.uniform(0.45, 1))


def scripts(dice: Dice) -> tuple[float, float]:
    """The size and the rise of superscripts, in ems."""
    return dice.pick(0.6, 0.7, 0.7, 0.8), dice.uniform(0.3, 0.65)


def _grounds(dice: Dice, school: str, plain: bool) -> tuple[Colour, Colour]:
    if school == "journal":
        return WHITE, WHITE if dice.chance(0.9) else grey(dice.uniform(0.75, 0.95))
    tint = mix(WHITE, dice.pick(any_colour(dice), grey(0.4)), dice.uniform(0.04, 0.22))
    dark = mix(grey(dice.uniform(0, 0.2)), any_colour(dice), dice.pick(0, 0, 0.15))
    vivid = mix(any_colour(dice), WHITE, 0.3)
    pairs = [(WHITE, WHITE), (WHITE, tint), (tint, tint), (tint, WHITE), (dark, dark), (dark, mix(dark, WHITE, 0.1))]
    return dice.choices([*pairs, (vivid, vivid)], [60, 17, 7, 4, 7, 3, 2 * (school == "web" and not plain)])[0]


def _grid(dice: Dice, school: str, paper: Colour, panel: Colour, ink: Colour, weight: float, plain: bool) -> Stroke:
    width = dice.uniform(0.6, 1.2) * weight
    dash = dice.weighted({(): 6, (1, 2): 1.3, (1, 3): 0.7, (4, 2): 1, (4, 4): 0.7})
    if school != "web" and not plain and dice.chance(0.1):  # bold black dots
        return Stroke(ink, size := weight * dice.uniform(1, 1.8), (size, size * dice.uniform(1.5, 4)))
    if panel != paper and lightness(panel) < lightness(paper) and dice.chance(0.8):
        return Stroke(paper, width * 1.2)
    strong = dice.chance({"journal": 0.65, "program": 0.18, "web": 0.02}[school])
    share = min(dice.uniform(0.5, 1.4), 1) if strong else dice.spread(0.04, 0.33) * (1.4 if dash else 1)
    tone = any_colour(dice) if school != "web" and dice.chance(0.06) else ink
    return Stroke(mix(panel, tone, share), width, tuple(weight * step for step in dash))


def style(dice: Dice, em: float, plain: bool, school: str, mono: bool = False) -> Style:
    paper, panel = _grounds(dice, school, plain)
    ink = BLACK if lightness(paper) > 0.5 else WHITE
    family = dice.weighted(families(not plain))
    face = Face(family[dice.chance(0.1)], em, dice.chance(0.4), dice.pick(0, 0, dice.uniform(-0.03, 0.06)))
    face = replace(face, script=scripts(dice), italic=family.italic if not plain and dice.chance(0.7) else None)
    weight = max(em / 13, 0.9) ** 0.8
    fade = {"journal": dice.pick(0, 0, 0.15), "program": dice.pick(0, 0.15, 0.35), "web": dice.uniform(0.1, 0.55)}
    spines: dict[str, dict[str, float]] = {
        "journal": {"lb": 1, "lbrt": 1},
        "program": {"lbrt": 4, "lb": 2, "": 2.5, "b": 1},
        "web": {"b": 5, "": 4, "lb": 1.5, "l": 0.4},
    }
    sides = dice.weighted({"lb": 6, "lbrt": 2, "l": 1, "b": 1, "": 1} if school != "web" else {"": 5, "b": 3, "lb": 1})
    edges, length = (
        dice.weighted(spines[school]),
        em * dice.uniform(0.25, 1.1 if not plain and dice.chance(0.1) else 0.6),
    )
    grids: dict[str, dict[str, float]] = {
        "journal": {"": 7, "v": 2, "vc": 1.3},
        "program": {"": 3, "v": 2, "vc": 5},
        "web": {"v": 7, "vc": 2, "": 1},
    }
    axis = mix(ink, paper, dice.pick(0, fade[school], 0 if school == "journal" else 0.75))
    return Style(
        school=school,
        plain=plain,
        mono=dice.chance(0.68 if school == "journal" else 0.06 * (not plain and ink == BLACK)) or mono,
        family=family,
        paper=paper,
        panel=panel,
        ink=ink,
        pen=Pen(face, mix(ink, paper, fade[school])),
        axis=Stroke(axis, weight * dice.spread(0.7, 2.2 if school == "journal" else 1.3)),
        spines=edges,
        tick_sides=sides if "r" in edges else sides[:2],
        tick=dice.weighted({(0, length): 6, (length, 0): 3 * ("l" in edges), (length / 2, length / 2): 0.5}),
        grid=_grid(dice, school, paper, panel, ink, weight, plain),
        grids=dice.weighted(grids[school]),
        minor=dice.chance(0.05 if school == "web" else 0.25),
        stripes=school == "web" and dice.chance(0.3),
    )


def colours(dice: Dice, look: Style, count: int) -> list[Colour]:
    form = "named" if look.plain else dice.weighted({"named": 3, "any": 4, "tints": 1.5, "sober": 2, "pure": 0.7})
    if form == "named":
        table = matplotlib.colormaps["tab10" if look.plain else dice.choice(PALETTES)]
        first = dice.pick(0, dice.randrange(table.N))
        return [to_rgb(table((first + i) % table.N)) for i in range(count)]
    if form == "tints":
        base, palest = mix(any_colour(dice), look.ink, dice.uniform(0, 0.4)), dice.uniform(0.5, 0.92)
        tints = [mix(base, look.panel, palest * i / max(count - 1, 1)) for i in range(count)]
        return tints[:: dice.pick(1, -1)]
    found = [any_colour(dice) for _ in range(count)]
    if form == "pure":
        found = [look.ink, *(to_rgb(name) for name in ("red", "blue", "green", "magenta", "cyan", "y")), *found]
    if form == "sober":
        found += [mix(look.ink, found[0], 0.2), mix(look.panel, look.ink, dice.spread(0.06, 0.5))]
    return dice.sample(found, count)


def fills(dice: Dice, look: Style, count: int) -> list[Look]:
    """Looks for bars, boxes and slices."""
    outline = Stroke(look.ink, look.axis.width * dice.uniform(0.7, 1.2))
    if look.mono:
        hatched, gap = dice.chance(0.6), look.em * dice.spread(0.14, 0.9)
        tones = [WHITE, BLACK, grey(dice.uniform(0.65, 0.87)), grey(dice.uniform(0.25, 0.6))]
        plain = [Look(tone, outline if tone == WHITE or dice.chance(0.85) else None) for tone in tones]
        thin = Stroke(grey(dice.pick(0, 0, 0.4)), min(outline.width * dice.uniform(0.5, 1.3), gap / 3))
        pool = (
            plain
            + plain[:1] * (count == 1) * 2
            + [
                Look(dice.pick(WHITE, WHITE, tones[2]), outline, hatch=hatch, hatch_gap=gap, hatch_stroke=thin)
                for hatch in HATCHES * hatched
            ]
        )
        pale = Stroke(WHITE, thin.width)
        pool += [Look(tones[3], outline, hatch=dice.choice(HATCHES), hatch_gap=gap, hatch_stroke=pale)] * hatched
        if count > len(pool):
            return [Look(grey(i / count), outline) for i in range(count)]
        chosen = dice.sample(pool, count)
        return chosen if plain[0] in chosen or dice.chance(0.45) else [plain[0], *chosen[1:]]
    edge = dice.weighted({"none": 6, "ink": 8 if look.school == "journal" else 1, "paper": 1.5, "own": 0.8})
    strokes = {"none": None, "ink": outline, "paper": Stroke(look.panel, dice.uniform(0.6, 1.6))}
    alpha = dice.uniform(0.25, 0.7) if edge == "own" else dice.pick(1, 1, 1, 1, 1, 1, 0.8)
    hatched = not look.plain and dice.chance(0.07)
    return [
        Look(colour, strokes.get(edge, Stroke(colour, 1.4)), alpha=alpha, hatch=dice.choice(HATCHES) * hatched)
        for colour in colours(dice, look, count)
    ]


def traces(dice: Dice, look: Style, count: int, lines: bool, markers: bool) -> list[Look]:
    """Looks for lines and points."""
    shades = [grey(dice.pick(0, 0, 0, 0.1, 0.5)) for _ in range(count)] if look.mono else colours(dice, look, count)
    width = max(look.em / 12, 0.9) ** 0.7 * dice.spread(
        1.3 if look.plain else 0.7, (3 if look.school == "web" else 2) if markers else 3.2
    )
    width *= dice.uniform(1.5, 4) if not look.plain and not markers and dice.chance(0.06) else 1
    radius = max(look.em * dice.spread(0.13, 0.55), 1.5, width * dice.uniform(1.05, 1.9) * lines)
    large = not look.plain and look.school != "web" and dice.chance(0.12)
    radius = max(radius, look.em * dice.uniform(0.45, 0.75) * large)
    dashed = dice.chance((0.4 if markers else 0.7) if look.mono else 0.28)
    shapes = (
        dice.sample(MARKERS[: dice.pick(5, 7, 16)] * (3 + count // 5), count)
        if look.mono or large or dice.chance(0.4)
        else ["o"] * count
    )
    finish = dice.weighted({"solid": 5, "open": 2 + 10 * large, "mixed": 7 if look.mono else 1.2, "rimmed": 1})
    alpha = dice.uniform(0.4, 0.8) if not lines and not look.mono and dice.chance(0.2) else 1.0
    looks, fine = [], dice.pick(1, 1, 0.6)
    for index, (colour, shape) in enumerate(zip(shades, shapes, strict=True)):
        pattern = dice.choice(DASHES) if dashed and dice.chance(0.85 if index else 0.2) else ()
        stroke = Stroke(colour, width, tuple(step * max(width, 1.2) for step in pattern))
        hollow = finish == "open" or (finish == "mixed" and dice.chance(0.5))
        rim = dice.pick(look.ink, look.panel) if finish == "rimmed" else colour
        edge = Stroke(colour if shape in "x+" else rim, max(min(width, radius / 2.5) * fine, 0.6), alpha=alpha)
        fill = dice.pick(look.panel, None if large else look.panel, None) if hollow else colour
        looks.append(Look(colour, stroke if lines else None, shape * markers, radius, fill, edge, alpha=alpha))
    return looks


def speck(dice: Dice, style: Style) -> Look:
    """The look of single observations over their summary."""
    look = traces(dice, style, 1, False, True)[0]
    return replace(look, radius=max(look.radius * dice.uniform(0.5, 0.9), 1.6))
