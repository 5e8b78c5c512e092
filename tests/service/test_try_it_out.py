"""`/docs` sends requests that work, with nothing filled in but the file."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, sync_playwright

from tests.deployment import Deployment, chart_png
from tests.service.packing import zipped

PNG = {"name": "chart.png", "mimeType": "image/png", "buffer": chart_png()}
CSV = {"name": "rows.csv", "mimeType": "text/csv", "buffer": b"1,2\n1,3\n9,9\n"}


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    if (program := shutil.which("chromium")) is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.mark.parametrize(
    ("operation", "part", "file"),
    [
        ("compute-extract", "image", PNG),
        ("compute-clusters", "image", PNG),
        ("compute-clusters", "vectors", CSV),
        ("batches-create_batch", "images", PNG),
        (
            "batches-create_batch",
            "archive",
            {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped({"a.png": b""})},
        ),
    ],
)
def test_the_defaults_work(server: Deployment, browser: Browser, operation: str, part: str, file: dict) -> None:
    with browser.new_page() as page:
        page.goto(f"{server.url}/docs")
        section = page.locator(f"#operations-{operation}")
        section.locator(".opblock-summary-control").click()
        section.get_by_role("button", name="Try it out").click()
        if part == "images":
            section.get_by_role("button", name="Add string item").click()
        section.locator(f'tr[data-property-name="{part}"] input[type=file]').set_input_files(file)
        with page.expect_response(lambda answer: answer.request.method == "POST") as sent:
            section.get_by_role("button", name="Execute").click()
        assert sent.value.ok, sent.value.text()
        assert sent.value.json()["metadata"] is None
