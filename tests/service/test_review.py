"""Lists, inputs and corrections: what a review needs."""

import io

import pytest
from PIL import Image

from tests.deployment import BLANK, WAIT, Deployment, chart_png


@pytest.fixture
def job(server: Deployment) -> dict:
    return server.http.post("/extract", files={"image": ('in/é "1".png', chart_png())}, headers=WAIT).json()


def put(server: Deployment, job: dict, charts: list, **headers: str):
    return server.http.put(f"/jobs/{job['id']}/charts", json={"charts": charts}, headers=headers)


def test_a_correction_reaches_every_export_and_keeps_the_first_reading(server: Deployment, job: dict) -> None:
    path = f"/jobs/{job['id']}"
    first, overlay = server.http.get(path), server.http.get(f"{path}/result?format=overlay").content
    [chart] = first.json()["result"]["charts"]
    series = chart["series"][0]
    series["name"], moved = "Renamed", series["points"][0]
    series["points"][0] = {"pixel": series["points"][1]["pixel"], "x": moved["x"]}
    answer = put(server, job, [chart], **{"If-Match": first.headers["etag"]})

    now = server.http.get(path)
    assert (answer.json(), answer.headers["etag"]) == (now.json(), now.headers["etag"])
    [chart] = now.json()["result"]["charts"]
    edited, kept = chart["series"][0]["points"][:2]
    assert edited["y"] == pytest.approx(kept["y"], abs=chart["axes"]["y"]["resolution"])
    assert (edited["source"], kept["source"], chart["reviewed"]) == ("edited", "measured", True)
    assert "Renamed" in chart["series"][0]["trend"]["summary"]
    assert "Renamed" in server.http.get(f"{path}/result?format=csv").text
    assert server.http.get(f"{path}/result?format=overlay").content != overlay
    assert server.http.get(f"{path}/result?format=overlay&original=true").content == overlay
    assert server.http.get(f"{path}/result?original=true").json() == job["result"]

    stale = put(server, job, [], **{"If-Match": first.headers["etag"]})
    assert (stale.status_code, stale.json()["code"]) == (412, "edit_conflict")
    assert put(server, job, [], **{"If-Match": now.headers["etag"]}).json()["result"]["charts"] == []
    assert sum(name.startswith(job["id"]) and name.endswith(".edit") for name in server.blobs()) == 1
    server.http.delete(path)
    assert not any(name.startswith(job["id"]) for name in server.blobs())


def test_accepting_changes_nothing_but_reviewed(server: Deployment, job: dict) -> None:
    [chart] = job["result"]["charts"]
    for reviewed in (True, False):
        assert put(server, job, [chart | {"reviewed": reviewed}]).json()["result"]["charts"] == [
            chart | {"reviewed": reviewed}
        ]
        listed = next(each for each in server.http.get("/jobs").json()["jobs"] if each["id"] == job["id"])
        assert listed["charts"] == [{"confidence": chart["confidence"], "reviewed": reviewed}]


def test_a_wrong_correction_is_refused_with_its_place(server: Deployment, job: dict) -> None:
    [chart] = job["result"]["charts"]
    for change, words in (({"titel": "a"}, "titel"), ({"page": 2}, "charts.0.page")):
        answer = put(server, job, [chart | change])
        assert answer.status_code == 422 and words in answer.json()["detail"]
    assert server.http.get(f"/jobs/{job['id']}").json() == job


def test_a_missed_chart_can_be_drawn_in(server: Deployment, job: dict) -> None:
    batch = server.http.post("/batches", files={"images": BLANK}, headers=WAIT).json()
    [failed] = server.http.get("/jobs", params={"batch": batch["id"]}).json()["jobs"]
    fixed = put(server, failed, job["result"]["charts"]).json()
    assert (fixed["status"], fixed["error"], fixed["result"]["image"]["width"]) == ("succeeded", None, 64)
    assert server.http.get(f"/batches/{batch['id']}").json()["counts"]["succeeded"] == 1
    assert server.http.get(f"/jobs/{failed['id']}/result?original=true").json()["code"] == "no_chart_found"


def test_the_input_comes_back_as_sent_and_as_a_page(server: Deployment, job: dict) -> None:
    sent = server.http.get(f"/jobs/{job['id']}/input")
    assert (sent.content, sent.headers["content-type"]) == (chart_png(), "image/png")
    assert sent.headers["content-disposition"].startswith("attachment; filename*=UTF-8''%C3%A9%20")
    page = Image.open(io.BytesIO(server.http.get(f"/jobs/{job['id']}/input?page=1").content))
    assert page.tobytes() == Image.open(io.BytesIO(chart_png())).tobytes()
    assert "no page 2" in server.http.get(f"/jobs/{job['id']}/input?page=2").json()["detail"]
    assert all(each["kind"] != "render" for each in server.http.get("/jobs").json()["jobs"])


def test_lists_filter_and_page(server: Deployment) -> None:
    files = [("images", chart_png(seed, kind)) for seed, kind in ((1, "line"), (2, "bar"), (3, "scatter"))]
    older = server.http.post("/batches", files={"images": BLANK}).json()
    batch = server.http.post("/batches", files=[*files, ("images", BLANK)], headers=WAIT).json()

    def listed(**query: object) -> list[dict]:
        jobs, query = [], {"batch": batch["id"], "limit": 1, **query}
        while query.get("cursor", True):
            page = server.http.get("/jobs", params=query).json()
            jobs, query = jobs + page["jobs"], query | {"cursor": page["next_cursor"]}
        return jobs

    failed, *read = listed()
    assert (listed(status="failed"), listed(status="succeeded"), failed["confidence"]) == ([failed], read, None)
    for job in read:
        charts = server.http.get(f"/jobs/{job['id']}/result").json()["charts"]
        assert job["confidence"] == min(chart["confidence"] for chart in charts)
        assert listed(max_confidence=job["confidence"]) == [j for j in read if j["confidence"] <= job["confidence"]]
    page = server.http.get("/batches?limit=1").json()
    assert page["batches"] == [{name: batch[name] for name in batch if name not in ("options", "metadata")}]
    assert server.http.get("/batches", params={"cursor": page["next_cursor"]}).json()["batches"][0]["id"] == older["id"]


@pytest.mark.parametrize("path", ["/jobs", "/batches", "/collections", "/jobs/0/result", "/batches/0/results"])
def test_an_unknown_query_parameter_is_refused_by_name(server: Deployment, path: str) -> None:
    problem = server.http.get(path, params={"formt": "csv"}).json()
    assert (problem["code"], "'formt'" in problem["detail"]) == ("invalid_options", True)


def test_a_picture_needs_a_worker(idle: Deployment) -> None:
    answer = idle.http.get(idle.http.post("/extract", content=BLANK).headers["location"] + "/input?page=1")
    assert (answer.status_code, "needs a worker" in answer.json()["detail"]) == (503, True)
