"""LibreOffice, from a flat OpenDocument drawing with one chart a page."""

import subprocess
from collections.abc import Iterator
from html import escape
from pathlib import Path

from training.generator.fonts import printed
from training.programs.spec import Spec, Trace

PREFIXES = {name: f"{name}:1.0" for name in ("office", "style", "text", "table", "chart")}
PREFIXES |= {"draw": "drawing:1.0", "fo": "xsl-fo-compatible:1.0", "svg": "svg-compatible:1.0"}
SPACES = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{urn}"' for name, urn in PREFIXES.items())
PAGE = (
    '<office:automatic-styles><style:page-layout style:name="p"><style:page-layout-properties fo:margin="0pt" '
    'fo:page-width="1000pt" fo:page-height="1000pt"/></style:page-layout></office:automatic-styles>'
    '<office:master-styles><style:master-page style:name="m" style:page-layout-name="p"/></office:master-styles>'
)
SYMBOLS = ("square", "diamond", "arrow-down", "arrow-up", "circle", "bow-tie", "star")
PLACES = {"inside": "end", "right": "end", "top": "top", "bottom": "bottom"}


def draw(specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    pages = "".join(
        f'<draw:page draw:master-page-name="m"><draw:frame svg:x="0pt" svg:y="0pt" {_size(spec)}><draw:object>'
        f"{_chart(spec.worded(lambda text: escape(printed(text))))}</draw:object></draw:frame></draw:page>"
        for spec in specs
    )
    (folder / "charts.fodg").write_text('<?xml version="1.0" encoding="UTF-8"?>' + _document("graphics", PAGE, pages))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "charts.fodg"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    data = (folder / "charts.pdf").read_bytes()
    return ((data, number + 1) for number in range(len(specs)))


def _size(spec: Spec) -> str:
    return f'svg:width="{spec.width}pt" svg:height="{spec.height}pt"'


def _document(form: str, styles: str, body: str) -> str:
    tag, kind = "chart" if form == "chart" else "drawing", f"application/vnd.oasis.opendocument.{form}"
    return (
        f'<office:document {SPACES} office:version="1.3" office:mimetype="{kind}">{styles}'
        f"<office:body><office:{tag}>{body}</office:{tag}></office:body></office:document>"
    )


def _style(spec: Spec, name: str, chart: str = "", graphic: str = "", text: str = "value", scale: float = 1) -> str:
    font = "Carlito" if spec.rolls[0] < 0.5 else spec.font
    return (
        f'<style:style style:name="{name}" style:family="chart"><style:chart-properties {chart}/>'
        f'<style:graphic-properties {graphic}/><style:text-properties fo:font-family="{font}" '
        f'fo:font-size="{spec.em * scale:.1f}pt" fo:color="{spec.colours[text]}"/></style:style>'
    )


def _fill(colour: str) -> str:
    return f'draw:fill="solid" draw:fill-color="{colour}" '


def _stroke(colour: str | None, width: float = 0.75) -> str:
    return (
        f'draw:stroke="solid" svg:stroke-color="{colour}" svg:stroke-width="{width}pt"'
        if colour
        else 'draw:stroke="none"'
    )


def _series_style(spec: Spec, one: Trace, name: str) -> str:
    symbol = f'chart:symbol-name="{SYMBOLS[(one.marker - 1) % 7]}" chart:symbol-width="{one.size}pt" '
    symbol += f'chart:symbol-height="{one.size}pt" chart:symbol-type="{"named-symbol" if one.marker else "none"}"'
    labels = ' chart:data-label-number="value"' * spec.has("value_labels")
    edge = one.colour if one.kind == "line" else spec.colours["edge"] * (spec.has("outlined") and one.kind == "bar")
    return _style(spec, name, symbol + labels, _fill(one.colour) + _stroke(edge, one.width))


def _styles(spec: Spec) -> Iterator[str]:
    own, lying = spec.colours, spec.has("horizontal")
    yield _style(spec, "chart", graphic=_fill(own["paper"]) + _stroke(own["frame"] * spec.has("boxed")))
    yield _style(spec, "wall", graphic=_fill(own["panel"]) + _stroke(own["axis"] * (spec.rolls[1] < 0.3)))
    flags = {"vertical": lying, "stacked": spec.has("stacked")}
    settings = " ".join(f'chart:{name}="{str(on).lower()}"' for name, on in flags.items())
    yield _style(spec, "plot", settings + ' chart:interpolation="cubic-spline"' * spec.has("smooth"))
    yield _style(spec, "grid", graphic=_stroke(own["grid"]))
    yield _style(spec, "legend", graphic='draw:fill="none" ' + _stroke(None), text="legend")
    yield _style(spec, "title", text="title", scale=1.35)
    for name, scale, upright in (("x", spec.x_scale, lying), ("y", spec.y_scale, not lying), ("y2", "linear", True)):
        ticks = f'chart:tick-marks-major-outer="{str(spec.rolls[2] < 0.6).lower()}" chart:display-label="true" '
        ticks += f'chart:logarithmic="{str(scale == "log").lower()}" text:line-break="true" chart:gap-width="80"'
        line = _stroke(own["axis"] * (name == "x" or spec.rolls[2] < 0.6))
        yield _style(spec, name, ticks, line, "y_tick" if upright else "x_tick")
        yield _style(spec, f"{name}title", f'style:rotation-angle="{90 * upright}"', text="axis_title")
    yield from (_series_style(spec, one, f"s{index}") for index, one in enumerate(spec.series))


def _title(text: str, style: str) -> str:
    return f'<chart:title chart:style-name="{style}"><text:p>{text}</text:p></chart:title>' * bool(text)


def _chart(spec: Spec) -> str:
    xs = sorted({x for one in spec.series for x in one.x})
    numeric, last = spec.x_scale != "category", len(xs) + 1

    def form(one: Trace) -> str:
        return "chart:" + ("scatter" if numeric and one.kind != "area" else one.kind.replace("scatter", "line"))

    def cells(column: int) -> str:
        return f"local-table.${chr(65 + column)}$2:.${chr(65 + column)}${last}"

    def axis(name: str, title: str, inner: str = "") -> str:
        grid = '<chart:grid chart:style-name="grid" chart:class="major"/>'
        grid *= spec.has({"x": "grid_c", "y": "grid_v"}.get(name, ""))
        label = "secondary-y" if name == "y2" else f"primary-{name}"
        head = f'<chart:axis chart:dimension="{name[0]}" chart:name="{label}" chart:style-name="{name}">'
        return f"{head}{_title(title, name + 'title')}{inner}{grid}</chart:axis>"

    plot = axis("x", spec.titles[1], f'<chart:categories table:cell-range-address="{cells(0)}"/>' * (not numeric))
    plot += axis("y", spec.titles[2]) + axis("y2", spec.titles[3]) * any(one.right for one in spec.series)
    for index, one in enumerate(spec.series, 1):
        domain = f'<chart:domain table:cell-range-address="{cells(0)}"/>' * (form(one) == "chart:scatter")
        plot += (
            f'<chart:series chart:style-name="s{index - 1}" chart:values-cell-range-address="{cells(index)}" '
            f'chart:label-cell-address="local-table.${chr(65 + index)}$1" chart:class="{form(one)}" '
            f'chart:attached-axis="{"secondary" if one.right else "primary"}-y">{domain}</chart:series>'
        )
    legend = f'<chart:legend chart:legend-position="{PLACES.get(spec.legend)}" chart:style-name="legend"/>'
    body = (
        f'<chart:chart {_size(spec)} chart:class="{form(spec.series[0])}" chart:style-name="chart">'
        f"{_title(spec.titles[0], 'title')}{legend * bool(spec.legend)}"
        f'<chart:plot-area chart:style-name="plot">{plot}<chart:wall chart:style-name="wall"/></chart:plot-area>'
        f"{_table(spec, xs)}</chart:chart>"
    )
    return _document("chart", f"<office:automatic-styles>{''.join(_styles(spec))}</office:automatic-styles>", body)


def _table(spec: Spec, xs: list[float]) -> str:
    def row(values: list[str | float]) -> str:
        kinds = ('"string"' if isinstance(value, str) else f'"float" office:value="{value}"' for value in values)
        cell = "<table:table-cell office:value-type={}><text:p>{}</text:p></table:table-cell>"
        return f"<table:table-row>{''.join(map(cell.format, kinds, values))}</table:table-row>"

    columns = [dict(zip(one.x, one.y, strict=True)) for one in spec.series]
    rows = [[spec.labels[round(x)] if spec.labels else x, *(one.get(x, float("nan")) for one in columns)] for x in xs]
    return (
        '<table:table table:name="local-table"><table:table-header-columns><table:table-column/>'
        "</table:table-header-columns><table:table-columns>"
        f'<table:table-column table:number-columns-repeated="{len(columns)}"/>'
        f"</table:table-columns><table:table-header-rows>{row(['', *(one.name for one in spec.series)])}"
        f"</table:table-header-rows><table:table-rows>{''.join(map(row, rows))}</table:table-rows></table:table>"
    )
