"""Single jobs through real HTTP, Redis and a Celery worker."""

import io
import json
from functools import partial

import numpy as np
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families

import unchart
from tests.deployment import BLANK, WAIT, Deployment, chart_png, eventually
from unchart.export.formats import export
from unchart.schema.result import Result
from unchart_service.client import Client, ServerError
from unchart_workers.pictures import picture_as_sent


@pytest.fixture(scope="module")
def job(server: Deployment) -> dict:
    fields = {"options": '{"decimal": "."}', "metadata": '{"row": [1, "é"]}'}
    answer = server.http.post("/extract", files={"image": ("é.png", chart_png())}, data=fields, headers=WAIT)
    assert answer.status_code == 200
    return answer.json()


def test_a_posted_chart_gives_what_python_gives(job: dict) -> None:
    assert (job["status"], job["kind"], job["filename"], job["error"]) == ("succeeded", "extract", "é.png", None)
    assert (job["options"], job["metadata"]) == ({"decimal": "."}, {"row": [1, "é"]})
    assert job["result"] == unchart.extract(chart_png(), {"decimal": "."}).model_dump(mode="json")


def test_without_a_wait_the_answer_points_at_the_job(server: Deployment) -> None:
    answer = server.http.post("/extract", content=chart_png())
    assert (answer.status_code, answer.headers["retry-after"]) == (202, "1")
    assert server.http.get(answer.headers["location"], headers=WAIT).json()["status"] == "succeeded"


@pytest.mark.parametrize(
    ("form", "start"),
    [
        ("json", b'{"schema'),
        ("csv", b"file,page"),
        ("overlay", b"\x89PNG"),
        ("wpd", b"unchart/"),
        ("crop", b"\x89PNG"),
        ("markdown", b"#"),
    ],
)
def test_results_come_in_each_format(server: Deployment, job: dict, form: str, start: bytes) -> None:
    assert server.http.get(f"/jobs/{job['id']}/result", params={"format": form}).content.startswith(start)


def test_a_picture_with_no_chart_fails_its_job(server: Deployment) -> None:
    failed = server.http.post("/extract", content=BLANK, headers=WAIT).json()
    assert (failed["status"], failed["error"]["code"]) == ("failed", "no_chart_found")
    assert server.http.get(f"/jobs/{failed['id']}/result").json() == failed["error"]


def test_a_cut_short_picture_is_named_as_the_cause(server: Deployment) -> None:
    answer = server.http.post("/extract", content=chart_png()[:2000], headers=WAIT).json()
    assert answer["error"]["code"] == "unreadable_image"


def test_the_client_returns_a_result_or_raises(server: Deployment, job: dict) -> None:
    with Client(server.url) as client:
        assert client.extract(chart_png(), {"decimal": "."}).model_dump(mode="json") == job["result"]
        assert client.download(job["id"], "csv").startswith(b"file,page")
        with pytest.raises(ServerError) as raised:
            client.extract(BLANK)
    assert raised.value.code == "no_chart_found"


def test_trend_takes_values_or_a_picture(server: Deployment) -> None:
    values = server.http.post("/trend", json={"values": [9, 7, None, 4, 2, 1], "metadata": 7}, headers=WAIT).json()
    marked = {"content": b'\xef\xbb\xbf{"values": [1, 2]}', "headers": WAIT | {"Content-Type": "application/json"}}
    assert server.http.post("/trend", **marked).json()["status"] == "succeeded"
    assert (values["result"]["label"], values["metadata"]) == ("decreasing", 7)
    assert server.http.post("/trend", content=chart_png(), headers=WAIT).json()["result"]["label"]


def test_clean_serves_its_picture(server: Deployment) -> None:
    cleaned = server.http.post("/clean", content=chart_png(), headers=WAIT).json()
    png = server.http.get(f"/jobs/{cleaned['id']}/result?format=png").content
    assert Image.open(io.BytesIO(png)).size == (cleaned["result"]["width"], cleaned["result"]["height"])
    assert server.http.get(f"/jobs/{cleaned['id']}/result?format=csv").json()["code"] == "invalid_options"


def test_clusters_takes_json_npy_csv_and_pictures(server: Deployment) -> None:
    rows = np.random.default_rng(0).normal(size=(30, 2)) + np.repeat([[0, 0], [50, 50]], [20, 10], axis=0)
    npy, options = io.BytesIO(), {"cluster": {"k": 2}}
    np.save(npy, rows)
    text, data = "\n".join(f"{x},{y}" for x, y in rows), {"options": json.dumps(options)}
    for request in (
        {"json": {"vectors": rows.tolist(), "options": options}},
        {"files": {"vectors": npy.getvalue()}, "data": data},
        {"files": {"vectors": text.encode()}, "data": data},
    ):
        assert server.http.post("/clusters", headers=WAIT, **request).json()["result"]["sizes"] == [20, 10]
    assert server.http.post("/clusters", content=chart_png(), headers=WAIT).json()["result"]["k"] >= 1


def test_clusters_come_as_one_csv_row_for_each_row(server: Deployment) -> None:
    table = "\ufeffname,x\n=a,1\nb,1.1\nc,50\nd,50.2\n".encode()
    fields = {"options": '\ufeff{"header": true, "cluster": {"k": 2}}'}
    job = server.http.post("/clusters", files={"vectors": table}, data=fields, headers=WAIT).json()
    header, *rows = server.http.get(f"/jobs/{job['id']}/result?format=csv").text.splitlines()
    assert (header, [row.split(",")[3] for row in rows]) == ("row,label,noise,name", ["'=a", "b", "c", "d"])
    assert server.http.get(f"/jobs/{job['id']}/input").content == table


def test_min_confidence_leaves_charts_out(server: Deployment, job: dict) -> None:
    path = f"/jobs/{job['id']}/result"
    assert server.http.get(path, params={"min_confidence": 0}).json() == job["result"]
    assert server.http.get(path, params={"min_confidence": 1}).json()["charts"] == []
    assert server.http.get(path, params={"min_confidence": 1, "format": "crop"}).status_code == 404


def test_delete_erases_the_image_and_the_result(server: Deployment) -> None:
    job_id = server.http.post("/extract?filename=a-private-name", content=chart_png(), headers=WAIT).json()["id"]
    assert {f"{job_id}.input", f"{job_id}.1.json"} < set(server.blobs())
    assert server.http.delete(f"/jobs/{job_id}").status_code == 204
    assert server.http.get(f"/jobs/{job_id}").status_code == 404
    assert not any(name.startswith(job_id) for name in server.blobs())
    assert f'"job_id": "{job_id}", "why": "asked"' in server.log
    files = (path for path in server.settings.data_dir.rglob("*") if path.is_file())
    assert not any(b"a-private-name" in path.read_bytes() for path in files)


def test_metrics_and_logs_tell_of_the_job(server: Deployment, job: dict) -> None:
    samples = [s for family in text_string_to_metric_families(server.http.get("/metrics").text) for s in family.samples]
    names = {sample.name for sample in samples}
    assert {"unchart_queue_depth", "unchart_queue_age_seconds", "unchart_stage_seconds_total"} <= names
    assert any(s.labels == {"kind": "extract", "status": "succeeded", "code": ""} and s.value for s in samples)
    eventually(lambda: server.log.count(job["id"]) == 2)
    lines = [json.loads(line) for line in server.log.splitlines() if job["id"] in line]
    assert {line["message"] for line in lines} == {"accepted", "job finished"}


def test_serve_prints_a_curl_line(server: Deployment) -> None:
    assert eventually(lambda: f"-F image=@chart.png {server.url}/extract" in server.log)


def test_the_docs_need_no_other_host(server: Deployment) -> None:
    page = server.http.get("/docs").text
    assert "swagger-ui-bundle.js" in page
    assert "https://" not in page


@pytest.mark.parametrize("header", [{"Host": "pages.example"}, {"Origin": "http://pages.example"}, {"Origin": "null"}])
def test_with_no_keys_other_sites_are_refused(server: Deployment, header: dict[str, str]) -> None:
    assert server.http.post("/extract", content=BLANK, headers=header).json()["code"] == "forbidden"


def test_with_no_keys_the_gateways_own_pages_are_served(server: Deployment) -> None:
    assert server.http.get("/jobs", headers={"Origin": server.url}).status_code == 200


def test_a_pdf_gives_a_chart_and_an_overlay_for_each_page(server: Deployment) -> None:
    pdf, page = io.BytesIO(), Image.open(io.BytesIO(chart_png()))
    page.save(pdf, "PDF", save_all=True, append_images=[page.resize((page.width + 40, page.height))], resolution=200)
    job = server.http.post("/extract", content=pdf.getvalue(), headers=WAIT).json()
    last, second_page = len(job["result"]["charts"]) - 1, job["result"]["pages"][1]
    overlay = server.http.get(f"/jobs/{job['id']}/result", params={"format": "overlay", "chart": last}).content
    result, picture = Result.model_validate(job["result"]), partial(picture_as_sent, pdf.getvalue())
    assert overlay == export(result, "overlay", "", picture, last) != export(result, "overlay", "", picture, 0)
    assert server.http.get(f"/jobs/{job['id']}/result?format=overlay&page=2").content == overlay
    page = server.http.get(f"/jobs/{job['id']}/input?page=2").content
    assert Image.open(io.BytesIO(page)).size == (second_page["width"], second_page["height"])
    assert server.http.get(f"/jobs/{job['id']}/result?format=overlay&chart=9").json()["code"] == "not_found"
