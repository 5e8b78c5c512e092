"""Collections over HTTP, with two worker processes and two keys."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.deployment import BLANK, WAIT, Deployment, chart_png, png_of
from unchart_workers.layout import CARD, SEGMENTS
from unchart_workers.ledger.manifests import Manifest

BOB = {"Authorization": "Bearer bob"}
RISE, FALL = {"id": "rise", "values": [1, 2, 3, 5]}, {"id": 7, "values": [9, 4, 3, 1, 0], "label": "<b>down</b>"}


@pytest.fixture(scope="module")
def site() -> Iterator[Deployment]:
    with Deployment(api_keys="ann, bob") as deployment:
        deployment.serve(workers=2)
        deployment.http.headers.update(WAIT | {"Authorization": "Bearer ann"})
        yield deployment


def done(site: Deployment, path: str, **request) -> dict:
    job = site.http.post(path, **request).json()
    assert job.get("status") == "succeeded", job
    return job["result"]


def test_series_are_added_replaced_searched_and_deleted(site: Deployment) -> None:
    assert done(site, "/collections/basic/items", json=[RISE, FALL])["added"] == 2
    found = done(site, "/collections/basic/search", json={"values": [50, 20, 10], "metric": "dtw", "details": True})
    assert [(match["id"], match["label"]) for match in found["matches"]] == [(7, "<b>down</b>"), ("rise", None)]
    assert len(found["query"]) == len(found["matches"][0]["values"]) == found["matches"][0]["path"][-1][0] + 1

    done(site, "/collections/basic/items", json=[{"id": "rise", "values": [50, 20, 10]}])
    found = done(site, "/collections/basic/search", json={"values": [5, 2, 1], "options": {"k": 1}})
    assert found["matches"] == [{"id": "rise", "label": None, "distance": pytest.approx(0, abs=1e-5)}]
    info = site.http.get("/collections/basic").json()
    assert (info["items"], info["version"], found["version"]) == (2, 2, 2)

    tree = site.http.post("/collections/basic/tree").json()
    assert [leaf["id"] for leaf in tree["result"]["leaves"]] == [7, "rise"]
    assert site.http.get(f"/jobs/{tree['id']}/result?format=png").content.startswith(b"\x89PNG")
    assert done(site, "/collections/basic/tree", json={"metric": "lcss"})["merges"][0]["distance"] <= 1

    assert site.http.delete("/collections/basic").status_code == 204
    assert not any((site.settings.data_dir / "store" / SEGMENTS).iterdir())
    assert site.http.get("/collections/basic").status_code == 404


def test_a_key_sees_only_its_own_collections(site: Deployment) -> None:
    done(site, "/collections/private/items", json=[RISE])
    for method, path in (("GET", ""), ("DELETE", ""), ("POST", "/search"), ("POST", "/tree")):
        answer = site.http.request(method, f"/collections/private{path}", headers=BOB, json={"values": [1, 2]})
        assert (answer.status_code, answer.json()["code"]) == (404, "not_found")
    for name in ("private", "other"):
        done(site, f"/collections/{name}/items", json=[FALL], headers=BOB)
    page = site.http.get("/collections?limit=1", headers=BOB).json()
    rest = site.http.get(f"/collections?cursor={page['next_cursor']}", headers=BOB).json()
    assert [each["name"] for each in page["collections"] + rest["collections"]] == ["other", "private"]
    found = done(site, "/collections/private/search", json={"values": [1, 2]})
    assert [match["id"] for match in found["matches"]] == ["rise"]


@pytest.mark.parametrize(
    ("values", "status", "words"),
    [
        ("[]", 422, "empty"),
        ("[3, 3]", 422, "constant"),
        ("[1, 1e999]", 422, "finite"),
        (list(range(5000)), 413, "4096"),
    ],
)
def test_series_with_no_shape_are_refused_before_a_job(site: Deployment, values, status: int, words: str) -> None:
    done(site, "/collections/strict/items", json=[RISE])
    for route, body in {"items": f'[{{"id": "a", "values": {values}}}]', "search": f'{{"values": {values}}}'}.items():
        answer = site.http.post(
            f"/collections/strict/{route}", content=body, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code == status and words in answer.json()["detail"]


def test_wrong_requests_are_refused(site: Deployment) -> None:
    done(site, "/collections/strict/items", json=[RISE])
    for path, request, code in (
        ("strict/search", {"json": {"values": [1, 2], "metric": "cosine"}}, "invalid_options"),
        ("strict/search", {"json": {"values": [1, 2], "options": {"by": "look"}}}, "invalid_input"),
        ("strict/tree", {"files": {"image": BLANK}}, "invalid_input"),
        ("strict/items", {"json": []}, "invalid_input"),
        ("a:b/items", {"json": [RISE]}, "invalid_options"),
    ):
        answer = site.http.post(f"/collections/{path}", **request)
        assert (answer.status_code, answer.json()["code"]) == (422, code), path
    assert site.http.post("/collections/blank/items", content=BLANK).json()["error"]["code"] == "invalid_input"
    assert site.http.get("/collections/blank").status_code == 404


def test_adds_and_searches_at_once_lose_nothing(site: Deployment) -> None:
    series = np.random.default_rng(0).normal(size=(60, 16)).tolist()

    def add_then_find(index: int) -> int:
        done(site, "/collections/busy/items", json=[{"id": index, "values": series[index]}])
        return done(site, "/collections/busy/search", json={"values": series[index], "k": 1})["matches"][0]["id"]

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(add_then_find, range(60))) == list(range(60))
    found = done(site, "/collections/busy/search", json={"values": series[0], "k": 100})
    assert (sorted(match["id"] for match in found["matches"]), found["version"]) == (list(range(60)), 60)
    cards = (site.settings.data_dir / "store" / SEGMENTS).glob(f"*{CARD}")
    manifests = (Manifest.model_validate_json(path.read_bytes()) for path in cards)
    assert len(max((each for each in manifests if each.name == "busy"), key=lambda each: each.revision).segments) < 30


def test_items_are_listed_and_removed(site: Deployment) -> None:
    path = "/collections/edited/items"
    done(
        site, path, json=[RISE | {"id": number} for number in range(25)] + [RISE | {"id": "a/b?.png", "label": "hush"}]
    )
    done(site, path, json=[FALL, FALL | {"id": "a/b?.png"}])

    def listed() -> list[dict]:
        items, query = [], {"limit": 10}
        while query.get("cursor", True):
            page = site.http.get(path, params=query).json()
            items, query = items + page["items"], query | {"cursor": page["next_cursor"]}
        return items

    assert len(items := listed()) == 26 and {"id": 7, "label": "<b>down</b>"} in items
    assert [site.http.delete(f"{path}/{name}").status_code for name in (7, "a/b%3F.png", 7)] == [204, 204, 404]
    assert site.http.delete(f"{path}/8", headers=BOB).status_code == site.http.get(path, headers=BOB).status_code == 404
    assert listed() == [item for item in items if item["id"] not in (7, "a/b?.png")]
    assert not any(b"hush" in file.read_bytes() for file in (site.settings.data_dir / "store" / SEGMENTS).iterdir())
    assert site.http.get("/collections/edited").json()["items"] == 24
    assert len(done(site, "/collections/edited/search", json={"values": [3, 2, 1], "k": 100})["matches"]) == 24


def test_a_collection_with_its_last_item_removed_is_empty(site: Deployment) -> None:
    done(site, "/collections/emptied/items", json=[RISE])
    site.http.delete("/collections/emptied/items/rise")
    assert site.http.get("/collections/emptied/items").json() == {"items": [], "next_cursor": None}
    assert done(site, "/collections/emptied/search", json={"values": [1, 2]})["matches"] == []


def test_extraction_fills_a_collection_and_pictures_find_themselves(site: Deployment) -> None:
    for seed in (1, 2):
        done(
            site, "/extract", files={"image": ("same.png", chart_png(seed))}, data={"options": '{"collection": "seen"}'}
        )
    assert site.http.get("/collections/seen").json()["items"] == 2
    firsts = {}
    for seed, by in ((1, "look"), (1, "series"), (2, "look")):
        request = {"files": {"image": chart_png(seed)}, "data": {"options": f'{{"by": "{by}"}}'}}
        firsts[seed, by] = match = done(site, "/collections/seen/search", **request)["matches"][0]
        assert match["distance"] < 0.05 and match["label"] == "same.png"
    assert firsts[1, "look"]["id"] == firsts[1, "series"]["id"] != firsts[2, "look"]["id"]
    assert firsts[1, "series"]["chart"] == 0


def test_outlines(site: Deployment) -> None:
    def polygon(sides: int, rotation: int = 0) -> bytes:
        image = Image.new("L", (160, 160), 255)
        ImageDraw.Draw(image).regular_polygon((80, 80, 60), sides, rotation, fill=0)
        return png_of(image)

    assert len(done(site, "/outline", content=polygon(3))["values"]) == 128
    for sides in (3, 4, 5):
        assert done(site, f"/collections/shapes/items?filename={sides}", content=polygon(sides))["added"] == 1
    found = done(site, "/collections/shapes/search", content=polygon(4, 25), params={"options": '{"by": "outline"}'})
    assert found["matches"][0]["label"] == "4"


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_page_s_examples_run(site: Deployment) -> None:
    root = Path(__file__).parents[2]
    text = (root / "docs" / "similar.md").read_text().replace("http://127.0.0.1:8000", site.url)
    prelude = "curl() { command curl --fail -sS -H 'Authorization: Bearer ann' \"$@\"; }\n"
    for code in re.findall(r"```sh\n(.+?)```", text, re.DOTALL):
        run = subprocess.run(["sh", "-ec", prelude + code], cwd=root, capture_output=True, text=True)
        assert run.returncode == 0 and '"status":"failed"' not in run.stdout, run.stdout + run.stderr
