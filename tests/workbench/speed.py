"""Times the opening of a review in Chromium: `python -m tests.workbench.speed [CHARTS]`."""

import shutil
import statistics
import sys

from playwright.sync_api import sync_playwright

from tests.deployment import WAIT, Deployment, eventually
from tests.workbench.charts import FALLING, RISING, chart, zipped

RUNS = 7
# From the start of the navigation until the list, the first chart's picture and its table are drawn.
DRAWN = """() => document.querySelector(".queue [aria-current]") && document.querySelector(".overlay image")
  && document.querySelector("td input") && performance.now()"""


def main(count: int = 1000) -> None:
    pictures = [chart(), chart((RISING,)), chart((FALLING,))]
    archive = zipped({f"chart{index}.png": pictures[index % len(pictures)] for index in range(count)})
    with Deployment() as site, sync_playwright() as playwright:
        site.serve()
        batch = site.http.post("/batches", files={"archive": ("charts.zip", archive)}).raise_for_status().json()["id"]
        eventually(lambda: site.http.get(f"/batches/{batch}", headers=WAIT).json()["finished_at"], seconds=5 * count)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        times = []
        for _ in range(RUNS):
            with browser.new_context() as context:  # with nothing cached
                page = context.new_page()
                page.goto(f"{site.url}/#batch={batch}", wait_until="commit")
                times.append(round(page.wait_for_function(DRAWN).json_value()))
                listed = page.get_by_role("status").first.inner_text()
        print(f"{listed}: a median of {statistics.median(times)} ms, in {times}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
