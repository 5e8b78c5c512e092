"""One server with an API key, one Chromium, and a fresh page for each test."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.deployment import Deployment
from tests.workbench.driving import KEY

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 120_000  # only keeps a broken test from hanging


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="package")
def site(browser: Browser) -> Iterator[Deployment]:
    with Deployment(api_keys=KEY) as deployment:
        deployment.serve()
        deployment.http.headers["Authorization"] = f"Bearer {KEY}"
        yield deployment


@pytest.fixture
def stranger(browser: Browser, site: Deployment) -> Iterator[Page]:
    """The workbench with no key yet. A script error, a policy violation or an outside request fails the test."""
    faults: list[str] = []
    own = (f"{site.url}/", "blob:", "data:")
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport={"width": 1400, "height": 1000}, permissions=permissions) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: None if "status of 4" in line.text else faults.append(line.text))
        page.on("request", lambda request: None if request.url.startswith(own) else faults.append(request.url))
        page.goto(site.url)
        yield page
    assert not faults


@pytest.fixture
def page(stranger: Page) -> Page:
    stranger.evaluate("key => sessionStorage.setItem('unchart-key', key)", KEY)
    return stranger
