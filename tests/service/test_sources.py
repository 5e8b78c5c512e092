"""Inputs in base64 or at a URL, fetched only from servers that these tests run on loopback."""

import base64
import io
import json
import threading
from collections.abc import Iterator

import pytest
from PIL import Image

from tests.deployment import BLANK, WAIT, Deployment, chart_png
from tests.service.servers import Handler, web_server
from unchart.schema.errors import InvalidInput
from unchart_workers.errors import Forbidden, SourceFailed
from unchart_workers.settings import Settings
from unchart_workers.sources import fetch, permitted

CHART = chart_png()


def answer(request: Handler) -> None:
    match request.path.partition("?")[0].removeprefix("/open/"):
        case "chart.png":
            request.reply(200, CHART)
        case "chart.pdf":
            Image.open(io.BytesIO(CHART)).save(pdf := io.BytesIO(), "PDF", resolution=200)
            request.reply(200, pdf.getvalue())
        case "text":
            request.reply(200, b"hello")
        case "moved" | "leaves" | "loop" as name:
            request.reply(302, Location={"moved": "chart.png", "leaves": "/open/../closed/a.png", "loop": "loop"}[name])
        case "large":
            request.reply(200, Content_Length=2**30)
        case "endless":
            request.reply(200, Content_Length=None)
            while True:
                request.wfile.write(bytes(2**20))
        case "cut":
            request.reply(200, CHART[:100], Content_Length=len(CHART))
        case _:
            request.reply(404)


@pytest.fixture(scope="module")
def web() -> Iterator:
    with web_server(answer) as server:
        yield server


@pytest.fixture(scope="module")
def site(web) -> Iterator[Deployment]:
    with Deployment(source_allow=f"{web.url}/open/") as deployment:
        deployment.serve()
        deployment.http.headers.update(WAIT)
        yield deployment


def test_base64_and_urls_give_what_an_upload_gives(site: Deployment, web) -> None:
    expected, text = site.http.post("/extract", content=CHART).json()["result"], base64.encodebytes(CHART).decode()
    for given in ({"image": text}, {"image": f"data:image/png;base64,{text}"}, {"url": f"{web.url}/open/moved?key=1"}):
        job = site.http.post("/extract", json=given | {"metadata": [1], "options": {}}).json()
        assert (job["result"], job["metadata"]) == (expected, [1])
        assert site.http.get(f"/jobs/{job['id']}/input").content == CHART
    assert job["filename"] == f"{web.url}/open/moved"


@pytest.mark.parametrize("path", ["/trend", "/clean", "/clusters", "/outline", "/collections/c/items"])
def test_every_route_that_takes_an_image_takes_both(site: Deployment, web, path: str) -> None:
    for given in ({"image": base64.b64encode(CHART).decode()}, {"url": f"{web.url}/open/chart.png"}):
        assert site.http.post(path, json=given).json()["status"] == "succeeded"


def test_a_source_that_fails_fails_its_own_job_and_names_the_cause(site: Deployment, web) -> None:
    expected = {
        "chart.pdf": None,
        "gone": ("source_failed", "answered 404"),
        "text": ("unreadable_image", "not an image"),
        "leaves": ("forbidden", "/closed/a.png"),
        "loop": ("source_failed", "redirects"),
        "large": ("too_large", "25 MB"),
        "endless": ("too_large", "25 MB"),
        "cut": ("source_failed", "closed connection"),
        "chart.png": None,
    }
    batch = site.http.post("/batches", json={"urls": [f"{web.url}/open/{name}" for name in expected]}).json()
    jobs = map(json.loads, site.http.get(f"/batches/{batch['id']}/results").text.splitlines())
    for job, fault in zip(sorted(jobs, key=lambda job: job["index"]), expected.values(), strict=True):
        assert (job["error"]["code"] == fault[0] and fault[1] in job["error"]["detail"]) if fault else job["result"], (
            job
        )
    assert not any("closed" in path for path in web.asked)


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("/extract", {"url": "WEB/opened/a.png"}, "forbidden"),
        ("/batches", {"urls": ["WEB/open/chart.png", "WEB/a.png"]}, "forbidden"),
        ("/batches", {"prefix": "WEB/open/"}, "invalid_input"),
        ("/batches", {"urls": []}, "invalid_input"),
        ("/batches", {"urls": ["WEB/open/a"] * 10_001}, "too_large"),
        ("/extract", {"url": "WEB/open/chart.png", "image": "AA=="}, "invalid_input"),
        ("/extract", {"url": "WEB/open/chart.png", "kind": "bar"}, "invalid_input"),
        ("/extract", {"url": 7}, "invalid_input"),
        ("/extract", {"image": "AAAA"}, "unreadable_image"),
        ("/trend", {"image": base64.b64encode(BLANK).decode(), "values": [1, 2]}, "invalid_input"),
    ],
)
def test_a_wrong_source_is_refused_before_a_job_exists(site: Deployment, web, path: str, body: dict, code: str) -> None:
    assert site.http.post(path, json=json.loads(json.dumps(body).replace("WEB", web.url))).json()["code"] == code


def test_nothing_is_fetched_by_default(idle: Deployment, web) -> None:
    assert idle.http.post("/extract", json={"url": f"{web.url}/open/chart.png"}).json()["code"] == "forbidden"


def test_prefixes_match_whole_hosts_and_segments_and_never_the_store(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AWS_ENDPOINT", "http://s3.test:9000")
    allowed = "https://files.test/in, s3://charts, http://s3.test:9000/"
    settings = Settings(source_allow=allowed, store_url="s3://charts/unchart")
    for url in (
        "https://FILES.test:443/in/a%20b.png?x=/../",
        "s3://charts/unchart2/a?#.png",
        "http://s3.test:9000/b/a",
    ):
        assert permitted(url, settings)
    for url in (
        *("https://files.test/inner", "https://files.test.other.test/in/a", "http://files.test/in/a"),
        *("https://files.test:444/in/a", "https://files.test/in/../a", "https://files.test/in/%2e%2e/a"),
        *("https://files.test/in/..%2fa", "https://files.test/in/..\\a", "https://files.test/in/%252e%252e/a"),
        *("s3://charts2/a", "s3://charts/unchart/v1/store.json", "s3://charts//unchart/a", "s3://charts/a/../unchart"),
        "http://s3.test:9000/charts/unchart/v1/store.json",
    ):
        with pytest.raises(Forbidden):
            permitted(url, settings)
    with pytest.raises(Forbidden):
        permitted("s3://charts/", settings, folder=True)
    for url in ("file:///in/a", "https://files.test@other.test/in/a", "files.test/in", ""):
        with pytest.raises((InvalidInput, Forbidden)):
            permitted(url, settings)


def test_a_source_that_stalls_is_named_before_the_job_s_time_is_up() -> None:
    given_up = threading.Event()
    with web_server(lambda _: given_up.wait()) as web, pytest.raises(SourceFailed, match="took over"):
        try:
            fetch(f"{web.url}/a.png", Settings(source_allow=web.url, job_seconds=0.2))
        finally:
            given_up.set()
