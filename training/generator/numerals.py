"""The ways in which charts print numbers."""

from dataclasses import dataclass

from training.generator.dice import Dice


@dataclass(frozen=True)
class Numerals:
    thousands: str = ""
    decimal: str = "."
    minus: str = "-"
    prefix: str = ""
    suffix: str = ""
    trim: bool = False  # drop trailing zeros
    bare: bool = False  # drop the zero before the decimal mark
    multiples: tuple[str, ...] = ()  # the letters for thousands, millions and billions
    scientific: str = ""  # a template of mantissa `m` and exponent `e`

    def write(self, value: float, digits: int) -> str:
        value = float(value)
        size, multiple = abs(round(value, digits)), ""
        if self.scientific and size:
            mantissa, exponent = f"{size:.2e}".split("e")
            body = self.scientific.format(m=f"{float(mantissa):g}", e=int(exponent))
            return self.minus * (value < 0) + body
        for power, letter in reversed(list(enumerate(self.multiples, 1))):
            if size >= 1000**power and not multiple:
                size, multiple, digits = size / 1000**power, letter, 2
        body = f"{size:,.{digits}f}"
        if "." in body and (self.trim or multiple):
            body = body.rstrip("0").rstrip(".")
        if self.bare and body.startswith("0."):
            body = body[1:]
        body = body.translate({ord(","): self.thousands, ord("."): self.decimal})
        return self.minus * (value < 0 < size) + self.prefix + body + multiple + self.suffix


def numerals(dice: Dice, largest: float) -> Numerals:
    thousands, decimal = dice.weighted({("", "."): 5, (",", "."): 3, (" ", "."): 3, (".", ","): 0.3, (" ", ","): 0.3})
    percent = largest <= 150 and dice.chance(0.3)
    multiples = dice.pick(("k", "M", "B"), ("K", "M", "B"), ("k", " M", " B"), ("k", "M", "G"), ("k", "m", "bn"))
    scientific = dice.pick("{m}e{e:+03}", "{m}E{e:+03}", "{m}×10^{{{e}}}", "{m}x10^{{{e}}}")
    return Numerals(
        thousands=thousands,
        decimal="·" if dice.chance(0.02) else decimal,
        bare=dice.chance(0.04),
        minus=dice.pick("-", "−", "−", "–"),
        prefix=dice.pick("$", "$", "€", "£") if not percent and dice.chance(0.08) else "",
        suffix=dice.pick("%", "%", "%", " %") if percent else dice.pick(" t", " €", "°", " kg") * dice.chance(0.03),
        trim=dice.chance(0.5),
        multiples=multiples if largest > 5000 and dice.chance(0.3 if largest < 3e6 else 0.7) else (),
        scientific=scientific if (largest > 1e5 or largest < 0.01) and dice.chance(0.12) else "",
    )
