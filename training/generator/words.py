"""The words that charts print: names, categories, titles and notes."""

import calendar
import re
import string
from datetime import datetime, timedelta
from functools import cache

from babel import Locale

from training.generator.dice import Dice

NOUNS = """revenue sales share rate growth price income population number total average value index cost profit time
temperature pressure energy power speed depth height weight length mass density frequency count level score loss
accuracy error yield biomass concentration response signal voltage current distance age year month day week users
adults people households students workers products services industry agriculture health education government market
company exports imports production consumption emissions spending budget tax debt oil gas coal wind solar water soil
leaf root plant species treatment control sample model group region country city male female men women other none
online mobile digital media news food retail travel transport housing research support quality survey employees
public private annual daily monthly net gross high low medium large small new urban rural north south east west
observed predicted baseline test train validation agree disagree good bad never always very somewhat likely million
billion percent thousand dollars euros units capacity volume activity ratio efficiency survival electricity""".split()  # noqa: SIM905
LINKS = "of in the and by for to per with from on at who that is are a as or not".split()  # noqa: SIM905
PLACES = """United States,United Kingdom,Germany,France,Italy,Spain,Japan,China,India,Brazil,Canada,Mexico,Russia,Kenya,
Australia,Sweden,Norway,Poland,Turkey,Egypt,Nigeria,South Africa,South Korea,Indonesia,Vietnam,Chile,Peru,Iraq,Qatar,
Europe,Asia Pacific,North America,Latin America,Middle East & Africa,World,U.S.,UK,EU-27,New York,Texas,Illinois,Ohio,
Zürich,São Paulo,Québec,Málaga,Côte d'Ivoire,Göteborg,Netherlands,Belgium,Ireland,Iceland,Israel,Jordan,Fiji
""".replace("\n", "").split(",")
UNITS = """% s ms min h days m mm cm km kg g mg °C K V mV Hz kHz nm µm µM ppm USD $ € TWh GW Pa MPa dB a.u. m/s mg/L
t/ha m^{2} m^{−2} g^{−1} s^{−1} cm^{3} ha^{−1} millions thousands years""".split()  # noqa: SIM905
CODES = "C N P NP K CK N+P +N +P Control WT KO A B D T1 T2 LP HP N0 N1 I II III IV CO_{2} H_{2}O Low High".split()  # noqa: SIM905
ONSETS = "b c d f g h j k l m n p qu r s t v w x y z br ch cl dr fl gr ph pr sh st th tr".split()  # noqa: SIM905
VOWELS = "a e i o u a e i o u y ai ea ee ie io oo ou".split()  # noqa: SIM905
ACCENTED = "áàâäãåçéèêëíîïñóôöõøúùûüß"
LANGUAGES = {"ru": 4, "uk": 0.5, "ko": 5, "zh": 2, "ja": 2, "el": 0.3, "ar": 0.4, "he": 0.3, "th": 0.3, "hi": 0.3}
GREEK = "αβγδεηθλπρστχωΔΩφνξκζψϵΓΦΣ"
MONTHS = list(calendar.month_name)[1:]


@cache
def _vocabulary(language: str) -> tuple[list[str], str]:
    """Words from the language's locale data, and its letters about as often as they come there."""
    locale = Locale(language)
    tables = (locale.territories, locale.languages, locale.currencies, locale.scripts, locale.variants)
    text = " ".join(
        [*(name for table in tables for name in table.values()), repr(locale._data["unit_display_names"].base)]
    )
    dates = [*locale.months["format"]["abbreviated"].values(), *locale.days["format"]["abbreviated"].values()]
    found = sorted(set(re.findall(r"[^\x00-\u036f\W]{2,9}", text))) + 5 * [date.strip(".") for date in dates]
    common = bytes(byte for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF) for byte in (row, cell))
    return found, "".join(found) + common.decode("euc_kr") * (language == "ko")


def word(dice: Dice) -> str:
    if dice.language:
        known, letters = _vocabulary(dice.language)
        made = "".join(dice.choices(letters, k=dice.randint(1, 4) if letters[0] > "\u3000" else dice.randint(2, 8)))
        return dice.pick(dice.choice(known), made)
    if dice.chance(0.7):
        return dice.choice(NOUNS)
    made = "".join(dice.choice(ONSETS) + dice.choice(VOWELS) for _ in range(dice.randint(1, 3)))
    made = made[dice.chance(0.2) :] + dice.pick("", "", "n", "s", "r", "l", "t", "ng", "ck", "m", "d")
    if dice.chance(0.08):
        place = dice.randrange(len(made))
        made = made[:place] + dice.choice(ACCENTED) + made[place + 1 :]
    return made


def phrase(dice: Dice, least: int, most: int) -> str:
    count = dice.count(least, most)
    parts = [dice.choice(LINKS) if 0 < i < count - 1 and dice.chance(0.35) else word(dice) for i in range(count)]
    if count > 3 and dice.chance(0.4):
        parts[dice.randrange(1, count)] = dice.pick(str(dice.randint(1950, 2030)), dice.choice(PLACES), "(%)", "U.S.")
    if count > 2 and dice.chance(0.25):
        parts[dice.randrange(count - 1)] += dice.pick(",", ":", " &", " /", ".", " -")
    text = " ".join(parts)
    return dice.weighted({text[0].upper() + text[1:]: 8, text.title(): 2, text.upper(): 0.4, text: 0.8})


def axis_title(dice: Dice) -> str:
    unit = dice.choice(UNITS) + (f" {dice.choice(UNITS)}" if dice.chance(0.2) else "")
    stem = variable(dice) if not dice.plain and dice.chance(0.12) else phrase(dice, 1, 6)
    return stem + dice.pick("", "", f" ({unit})", f" ({unit})", f" [{unit}]", f" in {unit}")


def annotation(dice: Dice) -> str:
    a, b = round(dice.uniform(0, 9), 2), round(dice.random(), 3)
    return dice.pick(
        f"P < {b}",
        f"R^{{2}} = {b}",
        f"y = {a}x + {b}",
        f"n = {dice.count(3, 300)}",
        phrase(dice, 1, 3),
        phrase(dice, 1, 3),
    )


def source(dice: Dice) -> str:
    year = dice.randint(1990, 2030)
    return dice.pick(
        f"Source: {phrase(dice, 2, 12)}",
        f"Note: {phrase(dice, 6, 30)}.",
        f"© {word(dice).title()} {year}",
        f"Fig. {dice.randint(1, 9)}. {phrase(dice, 6, 30)}.",
        phrase(dice, 2, 3).upper(),
        phrase(dice, 2, 3),
    )


def variable(dice: Dice) -> str:
    letter = dice.choice(dice.pick(string.ascii_letters, "NMTkKnhxpLdRt", GREEK))
    index = dice.pick(dice.choice(string.ascii_lowercase), str(dice.randrange(3)), dice.choice(NOUNS)[:3])
    return f"\\{{{letter}}}" + dice.weighted({"": 6, f"_{{{index}}}": 3, f"^{{{dice.pick(2, '(2)', '*', '+')}}}": 0.7})


def identifier(dice: Dice) -> str:
    """A name as programs and papers make them up."""
    a, b, n = word(dice), word(dice), dice.count(1, 999)
    return dice.pick(
        f"{a}{dice.pick('_', '_', '-', '.', '/', '::', '+')}{dice.pick(b, n, f'{n:02}')}",
        f"{a}_{b}{dice.pick('_', '/', '-')}{dice.pick(n, word(dice), f'{n % 9 + 1}e-{n % 5 + 1}')}",
        f"{a.title()}{dice.pick(b.title(), b[:3].upper(), f'-{n}', f'-{n}B', f' v{n % 13}.{n % 10}')}",
        f"{a[:4].upper()}{dice.pick('-', '', '+', ' ', ' + ', '/')}{dice.pick(n, b[:3].upper(), b.title())}",
        f"{a.title()}{dice.pick(' ', '')}({dice.pick(b, b[:4].upper(), n, f'n={n}', f'{n}%', f'{n * 7919}')})",
        f"{dice.pick('w/', 'w/o', 'no')} {a}",
        f"{n}_{a.title()}",
        f"{dice.randint(2015, 2030)}{n % 12 + 1:02}{n % 28 + 1:02}-{dice.getrandbits(24):x}/{a}",
    )


def _settings(dice: Dice, count: int) -> list[str]:
    """Values of one parameter."""
    sign = dice.weighted({" = ": 4, "\u2009 = \u2009": 2, "=": 3, " < ": 0.3, ": ": 0.3})
    name = dice.pick(variable(dice), variable(dice), variable(dice), word(dice))
    lead, unit = dice.pick("", "", "", f"{word(dice).title()}, "), dice.pick("", "", "", f" {dice.choice(UNITS)}")
    first, factor = dice.pick(0.001, 0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 100), dice.pick(0, 0, 2, 10 * (count < 6))
    return [f"{lead}{name}{sign}{first * (factor**i if factor else i + 1):g}{unit}" for i in range(count)]


def names(dice: Dice, count: int) -> list[str]:
    """Distinct names of series."""
    stem, year, unit = word(dice).title(), dice.randint(1990, 2020), dice.choice(UNITS)
    forms = {"phrase": 6, "place": 2, "numbered": 2, "year": 1, "code": 1, "amount": 1}
    coded = {"setting": 3, "identifier": 4, "variable": 1, "number": 0.5, "long": 0.8}
    form = dice.weighted(forms | ({"place": 3, "numbered": 2.5} if dice.plain else coded))
    if form == "setting":
        return _settings(dice, count)
    if form == "number":
        return [str(2**i if year % 2 and count < 12 else i + 1) for i in range(count)]
    if form == "long":
        tail = dice.pick('{{{}="{}",job="{}"}}', " ({}): {}; {}", " - {} - {} {}")
        return [stem.lower() + tail.format(word(dice), identifier(dice), i + 1) for i in range(count)]
    if form == "numbered":
        lettered = dice.chance(0.35)
        return [f"{stem} {chr(65 + i) if lettered else i + 1}" for i in range(count)]
    if form == "year":
        return [str(year + i) for i in range(count)]
    if form == "amount":
        step = dice.pick(1, 5, 10, 25, 0.5)
        return [f"{step * (i + 1):g} {unit}" for i in range(count)]
    return _distinct(dice, form, count, dice.pick(1, 2, 2, 4))


def _distinct(dice: Dice, form: str, count: int, longest: int) -> list[str]:
    pool = {"place": PLACES, "code": CODES}.get(form, [])
    if count <= len(pool):
        return dice.sample(pool, count)
    found: dict[str, None] = {}
    while len(found) < count:
        maker = {"identifier": identifier, "variable": variable}.get(form)
        found[maker(dice) if maker else phrase(dice, 1, longest)] = None
    return list(found)


def periods(dice: Dice, count: int) -> list[str]:
    """Successive years, seasons, quarters, months, days or hours."""
    year, first = dice.randint(1950, 2022), dice.randrange(12)
    form = dice.weighted({
        "{y}": 9, "{y}/{n:02}": 1, "FY {y}": 0.3, "'{s:02}": 0.3, "Q{q} '{qs:02}": 1, "Q{q} {qy}": 1, "{qy} Q{q}": 0.3,
        "{b}": 1.5, "{b} '{ms:02}": 1, "{b} {my}": 1, "{b}-{ms:02}": 0.4, "{my}-{m:02}": 0.7, "{my}-{m:02}-01": 0.5,
        "{b} {d}": 0.5, "{m}/{d}/{my}": 0.4, "{h:02}:00": 0.5, "{B}": 0.3, "{b} {d}, {my}": 0.3, "{d} {b}": 0.3,
    })  # fmt: skip
    step, starred = dice.pick(1, 1, 1, 1, 2, 5), dice.pick(count, count, count, dice.randrange(count))
    labels = []
    for i in range(count):
        y, quarter, month = year + i * step, first + i, (first + i) % 12
        qy, my = year + quarter // 4, year + quarter // 12
        label = form.format(
            y=y, n=(y + 1) % 100, s=y % 100, q=quarter % 4 + 1, qy=qy, qs=qy % 100, b=MONTHS[month][:3],
            B=MONTHS[month], m=month + 1, my=my, ms=my % 100, d=(first + 7 * i) % 28 + 1, h=quarter % 24,
        )  # fmt: skip
        labels.append(label + "*" * (i >= starred and form == "{y}"))
    return labels


def clock(dice: Dice, count: int) -> list[str]:
    """The ticks of a dashboard's time axis, which may mix levels or take two lines."""
    step = dice.pick(1, 5, 10, 30, 60, 120, 360, 720, 1440, 2880, 10080)
    start = datetime(dice.randint(2010, 2030), 1, 1) + timedelta(minutes=step * dice.randrange(300))
    days = ("%m/%d", "%b %d", "%d %b", "%Y-%m-%d", "%a %d", "%d. %b", "%b %d\n%Y", "%m-%d")
    hours = ("%H:%M", "%H:%M", "%H:%M:%S", "%I %p", "%H:%M\n%m-%d", "%m/%d %H:%M", "%I:%M%p")
    form, midnight = dice.choice(days if step >= 1440 else hours), dice.pick(None, dice.choice(days))
    moments = (start + timedelta(minutes=step * i) for i in range(count))
    return [at.strftime((step < 1440 and not at.hour and not at.minute and midnight) or form) for at in moments]


def categories(dice: Dice, count: int, longest: int = 3) -> list[str]:
    form = dice.weighted({"period": 4, "phrase": 5, "place": 3, "code": 2, "range": 1, "number": 1, "letter": 0.6})
    form = "identifier" if not dice.plain and dice.chance(0.1) else form
    step, suffix = dice.pick(1, 1, 5, 10, 20), dice.pick("", "", " years", "%")
    if form == "period":
        return periods(dice, count)
    if form == "range":
        return [f"{15 + 10 * i}-{24 + 10 * i}{suffix}" for i in range(count - 1)] + [f"{5 + 10 * count}+"]
    if form == "letter" and count <= 26:
        return [chr(ord("A") + i) for i in range(count)]
    if form in ("number", "letter"):
        return [str(step * (i + 1)) for i in range(count)]
    return _distinct(dice, form, count, dice.pick(1, 2, longest, longest))
