"""Application windows, built from Bootstrap's parts, with empty slots for charts."""

from collections.abc import Iterator
from functools import cache
from html import escape

import numpy as np
from matplotlib.colors import to_hex

from training.generator import furniture, words
from training.generator.canvas import WHITE, Canvas, Colour
from training.generator.dice import Dice
from training.generator.fonts import families, family_name, printed
from training.generator.style import any_colour, grey, mix
from training.programs.browser import MODULES, POINT, blank_page
from training.programs.labelling import lines_of, page_canvas, part_of
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.intake.pdf import PdfFile
from unchart.vision.maps import Ink

EM = 12  # pixels, as stored
TONES = ("primary", "secondary", "success", "danger", "warning", "info")


@cache
def _icons() -> list[str]:
    return [path.read_text() for path in sorted((MODULES / "bootstrap-icons/icons").glob("*.svg"))]


class Window:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.dark = dice, dice.chance(0.4)
        tint = any_colour(dice)
        card: Colour = mix(grey(dice.uniform(0.05, 0.24)), tint, dice.pick(0, 0.08)) if self.dark else WHITE
        self.card = mix(card, tint, dice.uniform(0.05, 0.7) * dice.chance(0.08))
        self.ground = mix(self.card, dice.pick(grey(0), grey(0), tint), dice.pick(0, 0.05, 0.1, 0.3 * self.dark))
        levels = np.rint(np.multiply(self.card, 255))
        self.slot = to_hex(np.add(levels, (0, 0, 1 if levels[2] < 255 else -1)) / 255)
        self.accent, self.tone = to_hex(any_colour(dice)), dice.choice(TONES)
        self.size = dice.weighted({(1280, 800): 4, (1440, 760): 2, (1000, 700): 3, (820, 560): 2, (420, 860): 0.7})

    def words(self, most: int = 2) -> str:
        dice = self.dice
        return escape(printed(words.identifier(dice) if dice.chance(0.2) else words.phrase(dice, 1, most)))

    def icon(self) -> str:
        colour = f"class='text-{self.tone}'" * self.dice.chance(0.3)
        return f"<span {colour}>{self.dice.choice(_icons())}</span> "

    def control(self) -> str:
        dice, label = self.dice, self.words()
        checked, switch = "checked" * dice.chance(0.6), " form-switch" * dice.chance(0.2)
        button = f"btn btn-sm btn-{dice.pick('', 'outline-', 'outline-')}{dice.pick(self.tone, 'secondary')}"
        periods = (f"<button class='{button}'>{period}</button>" for period in ("1h", "3h", "6h", "1d", "7w"))
        value, box = dice.pick(label, escape(words.clock(dice, 1)[0]), 30), dice.pick("checkbox", "radio")
        return dice.pick(
            f"<button class='{button}'>{self.icon() * dice.chance(0.5)}{label}</button>",
            f"<span class='btn-group'>{''.join(periods)}</span>",
            f"<select class='form-select form-select-sm w-auto'><option>{label}</select>",
            f"<input class='form-control form-control-sm' style='width:{dice.randint(5, 18)}em' value='{value}'>",
            f"<label class='form-check{switch}'><input class=form-check-input type={box} {checked}> {label}</label>",
            f"<label><input type=checkbox style='accent-color:{self.accent}' {checked}> {self.words(4)}</label>",
            f"<input type=range style='accent-color:{self.accent}' value={dice.randrange(100)}>",
            f"<span class='badge text-bg-{dice.choice(TONES)}'>{label}</span>",
            f"<a href=#>{self.icon()}{label}</a>",
            "".join(self.icon() for _ in range(dice.randint(1, 5))),
            label,
        )

    def bar(self) -> str:
        dice = self.dice
        if dice.chance(0.25):
            tabs = "".join(
                f"<a class='nav-link {'active' * (i == 0)}'>{self.words()}</a>" for i in range(dice.randint(2, 5))
            )
            return f"<nav class='nav flex-nowrap nav-{dice.pick('tabs', 'pills', 'underline')}'>{tabs}</nav>"
        parts = [self.control() for _ in range(dice.randint(2, 7))]
        parts.insert(dice.randrange(len(parts) + 1), "<span class=me-auto></span>")
        return f"<div class='d-flex gap-2 align-items-center p-1 overflow-hidden flex-shrink-0'>{''.join(parts)}</div>"

    def table(self) -> str:
        dice, columns = self.dice, self.dice.randint(2, 5)
        lead = dice.pick("", "", "<input type=checkbox> ", self.icon())
        rows = [[self.words() for _ in range(columns)]]
        rows += [[lead + self.words(), *(furniture.figure_text(dice) for _ in range(columns - 1))] for _ in range(14)]
        form = dice.pick("", "table-striped", "table-bordered", "table-borderless")
        body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
        return f"<table class='table table-sm {form}' style='table-layout:fixed'>{body}</table>"

    def column(self, menu: bool) -> str:
        items = (self.icon() + self.words() if menu else self.control() for _ in range(self.dice.randint(4, 14)))
        return "".join(f"<div class='p-{1 + menu}'>{item}</div>" for item in items)

    def tile(self) -> str:
        dice = self.dice
        fill = f"<div class='progress-bar bg-{dice.choice(TONES)}' style='width:{dice.randrange(100)}%'></div>"
        tail = dice.pick(
            "", f"<div class=progress>{fill}</div>", f"<small class=text-success>+{dice.randrange(40)}%</small>"
        )
        return f"{self.icon()}{self.words()}<h3>{furniture.figure_text(dice)}</h3>{tail}"

    def card_of(self, body: str, grow: float, headed: bool) -> str:
        dice = self.dice
        tools = "".join(self.icon() for _ in range(dice.pick(0, 1, 3)))
        shade = dice.weighted({"": 5, "card-header": 2, f"text-bg-{self.tone}": 0.5})
        head = f"<div class='d-flex gap-1 p-1 {shade}'><span class=me-auto></span>{tools}</div>" * bool(tools or shade)
        rim = "border-0" * dice.chance(0.3)
        style = f"flex:{grow} 1 0;background:{to_hex(self.card)};min-width:0"
        return f"<div class='card overflow-hidden p-1 {rim}' style='{style}'>{head * headed}{body}</div>"

    def rows(self) -> Iterator[str]:
        dice, (width, height) = self.dice, self.size
        slot = f"<div style='flex:1;background:{self.slot}'></div>"
        for _ in range(dice.pick(0, 1, 1, 2)):
            yield self.bar()
        if dice.chance(0.3):
            cards = (self.card_of(self.tile(), 1, False) for _ in range(width // 280))
            yield f"<div class='d-flex gap-2'>{''.join(cards)}</div>"
        for _ in range(dice.randint(1, height // 260)):
            bodies = [
                dice.weighted(
                    {slot: 8, self.bar() + slot: 1.5, slot + self.bar(): 0.5, self.table(): 2, self.column(False): 0.7}
                )
                for _ in range(dice.randint(1, max(width // 400, 1)))
            ]
            cards = (self.card_of(body, dice.pick(1, 1, 2), dice.chance(0.5)) for body in bodies)
            yield f"<div class='d-flex gap-{dice.randint(1, 3)}' style='flex:1 1 0;min-height:0'>{''.join(cards)}</div>"

    def html(self) -> str:
        dice, (width, height) = self.dice, self.size
        shade = dice.pick(
            "", "class=bg-body-tertiary", "class=text-bg-dark", f"style='background:{self.accent};color:#fff'"
        )
        sides = [
            f"<div {shade}><div style='width:{dice.randint(9, 16)}em;overflow:hidden'>{self.column(menu)}</div></div>"
            * (width > 900 and dice.chance(chance))
            for menu, chance in ((dice.chance(0.6), 0.5), (False, 0.15))
        ]
        main = f"<div class='d-flex flex-column gap-2 p-2' style='flex:1;min-width:0'>{''.join(self.rows())}</div>"
        font = family_name(dice.weighted(families(True)))
        style = f'width:{width}px;height:{height}px;background:{to_hex(self.ground)};font-family:"{font}"'
        return (
            f"<div data-bs-theme={'dark' if self.dark else 'light'} style='{style}' "
            f"class='d-flex flex-column text-body text-nowrap overflow-hidden'>"
            f"<div {shade}>{self.bar() * dice.chance(0.7)}</div>"
            f"<div class=d-flex style='flex:1;min-height:0'>{sides[0]}{main}{sides[1]}</div></div>"
        )


def draw_windows(seeds: range) -> Iterator[tuple[Canvas, list[Box]]]:
    """Each with its slots."""
    with blank_page() as page:
        page.add_style_tag(path=MODULES / "bootstrap/dist/css/bootstrap.min.css")
        page.add_style_tag(content="html{font-size:14px} td{overflow:hidden;text-overflow:ellipsis}")
        for seed in seeds:
            window = Window(Dice(seed))
            page.evaluate("html => document.body.innerHTML = html", window.html())
            data = page.pdf(width=f"{window.size[0]}px", height=f"{window.size[1] + 1}px", print_background=True)
            yield _labelled(data, window)


def _labelled(data: bytes, window: Window) -> tuple[Canvas, list[Box]]:
    with PdfFile(data, 72 / POINT * EM / 14).vector_page(1) as page:
        canvas = page_canvas(
            page, page.frame._replace(bottom=page.frame.bottom - 2), {window.slot: to_hex(window.card)}
        )
        shapes, texts = page.shapes(page.frame), lines_of(page.runs, Role.NOTE)
    slots = [shape.box.within(shape.clip) for shape in shapes if part_of(shape.paint.fill, {window.slot: "slot"})]
    for box in (shape.box.within(shape.clip) for shape in shapes if len(shape.points) > 5):
        if 3 < box.height < 2.4 * EM and 3 < box.width < 9 * EM:  # an icon or a control
            canvas.label_box(box, Ink.FOREIGN)

    def shows(box: Box) -> bool:
        """What overflows its card is in the PDF, but clipped or covered."""
        halves = np.array_split(canvas.pixels[box.window][..., 1], 3, axis=1)
        return all(half.size and np.ptp(half) > 25 for half in halves)

    canvas.labels.texts = [text for text in texts if shows(text.box)]
    return canvas, slots
