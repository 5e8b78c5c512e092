"""A review in Firefox, which Selenium drives through geckodriver."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from tests.deployment import Deployment, eventually
from tests.workbench.charts import RISING, chart, pie
from tests.workbench.driving import KEY, ON_SCREEN, Spot, pixel_of, rows_of, stored

IS_IDLE = "return !document.querySelector('progress') && document.getElementById('saved')?.textContent !== 'Saving…'"
WATCH = """window.faults = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(type, (event) => faults.push(String(event.message ?? event.reason ?? event.violatedDirective)));"""


class Firefox(webdriver.Firefox):
    def settle(self) -> None:
        self.execute_async_script("requestAnimationFrame(arguments[0])")
        eventually(lambda: self.execute_script(IS_IDLE))

    def open(self, folder: Path, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            (folder / name).write_bytes(data)
        self.find_element(By.ID, "file").send_keys("\n".join(str(folder / name) for name in files))
        eventually(lambda: "#job=" in self.current_url)
        self.settle()

    def named(self, name: str) -> WebElement:
        return self.find_element(
            By.XPATH, f"//*[@aria-label='{name}' or @role='tab' and .='{name}' or self::button and .='{name}']"
        )

    def press(self, name: str) -> None:
        self.named(name).click()
        self.settle()

    def keys(self, *texts: str) -> None:
        for text in texts:
            ActionChains(self).send_keys(text).perform()
            self.settle()

    def on_screen(self, pixel: Spot) -> list[int]:
        return [round(value) for value in self.execute_script(f"return ({ON_SCREEN})(arguments[0])", pixel)]

    def stroke(self, kind: str, *pixels: Spot) -> None:
        """A press of the `mouse` or by `touch` at the first pixel of the picture, which goes on through the others."""
        actions = ActionBuilder(self, mouse=PointerInput(kind, kind), duration=30)
        actions.pointer_action.move_to_location(*self.on_screen(pixels[0])).pointer_down()
        for pixel in pixels[1:]:
            actions.pointer_action.move_to_location(*self.on_screen(pixel))
        actions.pointer_action.pointer_up()
        actions.perform()
        self.settle()


@pytest.fixture(scope="module")
def downloads(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def program(downloads: Path) -> Iterator[Firefox]:
    binary, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (binary and driver):
        pytest.skip("Firefox or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1500, 1100)
        yield browser


@pytest.fixture
def firefox(program: Firefox, site: Deployment) -> Iterator[Firefox]:
    """The workbench. A script error or a policy violation fails the test."""
    program.get(f"{site.url}/workbench/icon.svg")
    program.execute_script("sessionStorage.setItem('unchart-key', arguments[0])", KEY)
    program.get(site.url)
    program.execute_script(WATCH)
    yield program
    assert program.execute_script("return window.faults") == []


def wind(site: Deployment, firefox: Firefox) -> list[float]:
    return [point["y"] for point in stored(site, firefox.current_url)[0]["series"][0]["points"]]


def test_the_mouse_corrects_points_and_ticks(firefox: Firefox, site: Deployment, tmp_path: Path) -> None:
    firefox.open(tmp_path, {"chart.png": chart()})
    [read] = stored(site, firefox.current_url)
    firefox.stroke("mouse", pixel_of(read, 2016, 14), pixel_of(read, 2016, 40))
    firefox.press("Zoom in")
    firefox.press("Add points")
    firefox.stroke("mouse", pixel_of(read, 2017.5, 60))
    firefox.press("Move")
    firefox.press("Fit")
    firefox.named("Correct the y tick 60").find_element(By.TAG_NAME, "text").click()
    firefox.keys("600", Keys.ENTER)
    assert wind(site, firefox) == pytest.approx([100, 400, 220, 600, 250, 370, 410, 520], abs=8)

    firefox.press("Clusters")
    assert len(eventually(lambda: firefox.find_elements(By.CSS_SELECTOR, ".tile canvas"))) >= 2
    firefox.back()
    firefox.settle()
    assert float(firefox.named("Wind at 2016").get_property("value")) == wind(site, firefox)[1]


def test_the_keyboard_reviews_a_batch(firefox: Firefox, tmp_path: Path, downloads: Path) -> None:
    firefox.open(tmp_path, {"chart.png": chart(), "pie.png": pie()})
    eventually(lambda: "0 of 2 charts" in firefox.named("Charts").text)
    firefox.find_element(By.PARTIAL_LINK_TEXT, "pie.png").send_keys(Keys.ENTER)
    firefox.settle()
    firefox.keys("x", "]", Keys.DELETE)
    firefox.named("Correct the y tick 100").send_keys(Keys.ENTER)
    firefox.keys("1,000", Keys.ENTER, "a")
    firefox.find_element(By.XPATH, "//summary[.='Export']").send_keys(Keys.ENTER)
    firefox.named("↓ CSV").send_keys(Keys.ENTER)
    rows = eventually(lambda: (downloads / "charts.csv").exists() and rows_of((downloads / "charts.csv").read_bytes()))
    assert {row["file"] for row in rows} == {"chart.png"}
    values = [float(row["y"]) for row in rows if row["series"] == "Wind"]
    assert values == pytest.approx([10 * value for value in RISING[1:]], abs=8)


def test_a_finger_moves_only_the_point_that_it_chose(firefox: Firefox, site: Deployment, tmp_path: Path) -> None:
    firefox.open(tmp_path, {"chart.png": chart()})
    [read] = stored(site, firefox.current_url)
    start, middle, end = (pixel_of(read, 2016, y) for y in (14, 30, 50))
    firefox.stroke("touch", start, middle, end)
    assert stored(site, firefox.current_url) == [read]
    firefox.stroke("touch", start)
    firefox.stroke("touch", start, middle, end)
    assert wind(site, firefox) == pytest.approx([10, 50, *RISING[2:]], abs=1)
