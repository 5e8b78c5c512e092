"""The libraries that draw in a browser, through Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from training.generator.fonts import printed
from training.programs.spec import Spec

MODULES = Path(__file__).parent / "node_modules"
SCRIPTS = {
    "plotly": ["plotly.js-dist-min/plotly.min.js"],
    "vega": ["vega/build/vega.min.js", "vega-lite/build/vega-lite.min.js"],
    "echarts": ["echarts/dist/echarts.min.js"],
    "chartjs": ["chart.js/dist/chart.umd.min.js"],
    "recharts": [
        "react/umd/react.production.min.js",
        "react-dom/umd/react-dom.production.min.js",
        "prop-types/prop-types.min.js",
        "recharts/umd/Recharts.js",
    ],
}
SHEET = "1000px"  # larger than any chart
POINT = 0.75  # of a PDF, to a pixel of CSS


@contextmanager
def blank_page() -> Iterator[Page]:
    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page()
        page.set_content("<!doctype html><body style='margin:0'>")
        yield page


def draw(program: str, specs: list[Spec], folder: Path) -> Iterator[tuple[bytes, int]]:
    with blank_page() as page:
        for script in (*(MODULES / name for name in SCRIPTS[program]), Path(__file__).with_name("charts.js")):
            page.add_script_tag(path=script)
        page.evaluate(
            "([program, specs]) => drawAll(program, specs)", [program, [asdict(s.worded(printed)) for s in specs]]
        )
        data = page.pdf(width=SHEET, height=SHEET, print_background=True)
    return ((data, number + 1) for number in range(len(specs)))
