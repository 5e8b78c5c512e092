"""pgfplots, through pdfLaTeX."""

import subprocess
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from training.programs.spec import Spec, Trace, typeset

PREAMBLE = r"""\documentclass{article}\usepackage{pgfplots}\pgfplotsset{compat=1.18}\pdfgentounicode=1
\hoffset=-1in\voffset=-1in\begin{document}
\def\page#1{\setbox0\hbox{\kern3pt\vbox{\kern3pt\hbox{#1}\kern3pt}\kern3pt}%
\pdfpagewidth=\wd0\pdfpageheight=\dimexpr\ht0+\dp0\relax\shipout\box0}
"""
PLACES = {
    "right": "legend pos=outer north east",
    "top": "legend columns=3,legend style={at={(0.5,1.03)},anchor=south}",
    "bottom": "legend columns=3,legend style={at={(0.5,-0.3)},anchor=north}",
}
CORNERS = ("north east", "north west", "south east", "south west")
DASHES = ("solid", "dashed", "dotted", "dashdotted", "densely dashed", "densely dotted")
OPEN = ("o", "square", "triangle", "x", "diamond", "star", "otimes", "+")
SOLID = ("*", "square*", "triangle*", "diamond*", "pentagon*", "x")
ESCAPES = {c: "\\" + c for c in "%&#$"} | {"_": r"\_", "{": "(", "}": ")", '"': "", "<": "$<$", "=": "$=$", "~": ""}


def draw(specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    pages = ["\\page{" + "".join(_picture(spec.worded(_tex))) + "}" for spec in specs]
    (folder / "charts.tex").write_text(PREAMBLE + "\n".join(pages) + "\\end{document}")
    subprocess.run(["pdflatex", "-interaction=batchmode", "charts.tex"], cwd=folder, capture_output=True, check=False)
    data = (folder / "charts.pdf").read_bytes()
    return ((data, number + 1) for number in range(len(specs)))


def _tex(markup: str) -> str:
    def spelled(letter: str) -> str:
        if letter.isascii():
            return letter
        *words, name = unicodedata.name(letter).lower().replace("lamda", "lambda").replace(" symbol", "").split()
        greek = f"\\ensuremath{{\\{name.title() if 'capital' in words else name}}}"
        return greek if "greek" in words else unicodedata.normalize("NFD", letter).encode("ascii", "ignore").decode()

    text = typeset(markup, "$^{@}$", "$_{@}$", "$@$", lambda letter: ESCAPES.get(letter, letter))
    return "".join(map(spelled, text)).replace("$$", "").replace("$ $", " ")


def _picture(spec: Spec) -> Iterator[str]:
    a, b, c, d, e, *_ = spec.rolls
    yield from (f"\\definecolor{{{part}}}{{HTML}}{{{code[1:].upper()}}}" for part, code in spec.colours.items())
    scale = 10 / spec.em  # TeX's type is 10 points, so the picture shrinks instead
    along, up = ("y", "x") if spec.has("horizontal") else ("x", "y")
    options = [
        f"width={spec.width * scale:.0f}pt,height={spec.height * scale:.0f}pt,axis background/.style={{fill=panel}}",
        "axis line style={draw=axis},tick style={draw=axis},grid style={draw=grid},title style={text=title}",
        "label style={text=axis_title},x tick label style={text=x_tick},y tick label style={text=y_tick}",
        f"title={{{spec.titles[0] * (spec.legend != 'top')}}},{along}label={{{spec.titles[1]}}}",
        f"{up}label={{{spec.titles[2]}}},legend style={{text=legend,fill=paper,draw={'frame' if a < 0.7 else 'none'}}}",
        PLACES.get(spec.legend, f"legend pos={CORNERS[int(4 * b)]}"),
        "legend cell align=left" * (c < 0.8),
        "axis lines*=left" * (d < 0.2),
        "tick align=outside,tick pos=left" * (d > 0.8),
        f"{along}majorgrids" * spec.has("grid_c"),
        f"{up}majorgrids" * spec.has("grid_v"),
        "xmode=log" * (spec.x_scale == "log"),
        "ymode=log" * (spec.y_scale == "log"),
        "enlarge x limits=false" * (e < 0.5 and spec.kind in ("line", "area")),
    ]
    if spec.labels:
        names = ",".join(f"{{{label}}}" for label in spec.labels)
        options.append(f"{along}tick={{0,...,{len(spec.labels) - 1}}},{along}ticklabels={{{names}}}")
        options.append("x tick label style={rotate=45,anchor=east}" * (spec.has("turned") and along == "x"))
    if spec.kind == "bar":
        beside = 1 if spec.has("stacked") else len(spec.series)
        room = (spec.height if along == "y" else spec.width) * scale - 45
        options.append(f"{up}bar{' stacked' if spec.has('stacked') else '=0pt'},area legend")
        options.append(f"bar width={0.7 * room / len(spec.labels) / beside:.2f}pt,enlarge {along} limits={{abs=0.6}}")
        options.append("nodes near coords,nodes near coords style={text=value}" * spec.has("value_labels"))
    yield "\\sffamily" * (a > 0.85) + "\\begin{tikzpicture}\\begin{axis}[" + ",".join(filter(None, options)) + "]\n"
    for index, one in enumerate(spec.series):
        pairs = zip(*((one.y, one.x) if along == "y" else (one.x, one.y)), strict=True)
        points = " ".join(f"({x:.6g},{y:.6g})" for x, y in list(pairs)[:: len(one.x) // 80 + 1])
        yield f"\\addplot[{_style(spec, one, f'series{index}', scale)}] coordinates {{{points}}};"
        yield f"\\addlegendentry{{{one.name}}}\n" * bool(spec.legend)
    yield "\\end{axis}\\end{tikzpicture}"


def _style(spec: Spec, one: Trace, colour: str, scale: float) -> str:
    if one.kind == "bar":
        return f"fill={colour},draw={'edge' if spec.has('outlined') else colour}"
    marks = OPEN if one.hollow else SOLID
    mark = f"mark={marks[(one.marker - 1) % len(marks)]},mark size={one.size * scale / 2:.1f}pt,mark options=solid"
    course = "only marks" if one.kind == "scatter" else "const plot" if spec.has("steps") else "sharp plot"
    width = 0.6 * one.width * scale
    return (
        f"color={colour},{course},line width={width:.2f}pt,{DASHES[one.dash % 6]},{mark if one.marker else 'no marks'}"
    )
