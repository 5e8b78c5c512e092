"""One server with an API key, one Chromium, and a fresh page for each test."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.deployment import Deployment
from tests.workbench.driving import KEY, PATIENCE

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="package")
def site() -> Iterator[Deployment]:
    with Deployment(api_keys=KEY) as deployment:
        deployment.serve()
        deployment.http.headers["Authorization"] = f"Bearer {KEY}"
        yield deployment


@contextmanager
def watched(browser: Browser, site: Deployment, key: str, **device: Any) -> Iterator[Page]:
    """The workbench. A script error, a policy violation or an outside request fails the test."""
    faults: list[str] = []
    own = (f"{site.url}/", "blob:", "data:")
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device) as context:
        context.set_default_timeout(1000 * PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: None if "Failed to load resource" in line.text else faults.append(line.text))
        page.on("request", lambda request: None if request.url.startswith(own) else faults.append(request.url))
        page.on("response", lambda answer: faults.append(answer.url) if answer.status >= 500 else None)
        if key:
            page.add_init_script(f"location.host && sessionStorage.setItem('unchart-key', '{key}')")
        page.goto(site.url)
        yield page
    assert not faults


@pytest.fixture
def stranger(browser: Browser, site: Deployment) -> Iterator[Page]:
    with watched(browser, site, "") as page:
        yield page


@pytest.fixture
def page(browser: Browser, site: Deployment) -> Iterator[Page]:
    with watched(browser, site, KEY, viewport={"width": 1500, "height": 1000}) as page:
        yield page


@pytest.fixture
def phone(browser: Browser, site: Deployment) -> Iterator[Page]:
    with watched(browser, site, KEY, **PHONE) as page:
        yield page
