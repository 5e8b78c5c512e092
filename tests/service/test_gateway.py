"""What the gateway decides by itself: keys, refusals, idempotency, listing and back-pressure."""

import struct
import subprocess
import zlib
from collections.abc import Iterator

import httpx
import pytest

from tests.deployment import BLANK, UNCHART, Deployment, clean_environment

BOB = {"Authorization": "Bearer bob"}


def png_claiming(width: int, height: int) -> bytes:
    header = b"IHDR" + struct.pack(">II", width, height) + BLANK[24:29]
    return BLANK[:12] + header + struct.pack(">I", zlib.crc32(header)) + BLANK[33:]


def endless() -> Iterator[bytes]:
    for _ in range(1000):
        yield bytes(2**20)
    pytest.fail("the gateway read on")


REFUSALS = {
    "empty": ({"content": b""}, "unreadable_image", "empty"),
    "text": ({"files": {"image": b"hello"}}, "unreadable_image", "not an image"),
    "bytes": ({"files": {"image": bytes(25 * 2**20 + 1)}}, "too_large", "25 MB"),
    "pixels": ({"content": png_claiming(8000, 7000)}, "too_large", "50 megapixels"),
    "option": ({"files": {"image": BLANK}, "data": {"options": '{"colour": 1}'}}, "invalid_options", "'colour'"),
    "query": ({"content": BLANK, "params": {"kind": "bar"}}, "invalid_options", "'kind'"),
    "part": ({"files": {"file": BLANK}}, "invalid_input", "'image'"),
    "two": ({"files": [("image", BLANK), ("image", BLANK)]}, "invalid_input", "/batches"),
    "json": ({"json": {"image": "a.png"}}, "invalid_input", "multipart"),
    "metadata": ({"content": BLANK, "params": {"metadata": "{"}}, "invalid_input", "metadata"),
    "nesting": ({"content": BLANK, "params": {"metadata": "[" * 199 + "]" * 199}}, "invalid_input", "nested"),
    "webhook": ({"content": BLANK, "params": {"webhook": "http://localhost:1/"}}, "invalid_input", "private"),
    "form": (
        {
            "content": b"--b\r\nContent-Disposition: form-data; name=image\r\n\r\n" + BLANK,
            "headers": {"Content-Type": "multipart/form-data; boundary=b"},
        },
        "invalid_input",
        "cut short",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_input_is_refused_before_a_job_exists(idle: Deployment, name: str) -> None:
    request, code, cause = REFUSALS[name]
    before = idle.blobs()
    answer = idle.http.post("/extract", **request)
    assert answer.headers["content-type"] == "application/problem+json"
    assert (answer.json()["code"], answer.json()["status"]) == (code, answer.status_code)
    assert cause in answer.json()["detail"]
    assert idle.blobs() == before


@pytest.mark.parametrize("body", [{}, {"values": []}, {"values": ["a"]}, {"values": [1], "x": [1, 2]}, [1], 3])
def test_a_bad_json_body_is_refused(idle: Deployment, body: object) -> None:
    assert idle.http.post("/trend", json=body).json()["code"] == "invalid_input"


@pytest.mark.parametrize("path", ["/extract", "/batches"])
def test_an_endless_upload_is_cut_off(idle: Deployment, path: str) -> None:
    assert idle.http.post(path, content=endless()).json()["code"] == "too_large"


def test_keys_are_required_except_for_health(idle: Deployment) -> None:
    for path in ("/jobs", "/metrics", "/webhooks/secret"):
        answer = idle.http.get(path, headers={"Authorization": "Bearer an"})
        assert (answer.json()["code"], answer.headers["www-authenticate"]) == ("unauthorized", "Bearer")
    statuses = [
        httpx.get(idle.url + path, trust_env=False).status_code for path in ("/healthz", "/readyz", "/docs", "/jobs")
    ]
    assert statuses == [200, 503, 200, 401]


def test_a_key_sees_only_its_own(idle: Deployment) -> None:
    job = idle.http.post("/extract", content=BLANK).headers["location"]
    batch = idle.http.post("/batches", files={"images": BLANK}).headers["location"]
    for path, result in ((job, "result"), (job, "input"), (batch, "results")):
        for method, suffix in (("GET", ""), ("GET", f"/{result}"), ("POST", "/cancel"), ("DELETE", "")):
            assert idle.http.request(method, path + suffix, headers=BOB).status_code == 404
        assert idle.http.get(path).json()["status"] == "queued"
    assert job[-32:] not in idle.http.get("/jobs", headers=BOB).text
    assert idle.http.get("/webhooks/secret").json() != idle.http.get("/webhooks/secret", headers=BOB).json()


@pytest.mark.parametrize(("path", "part"), [("/extract", "image"), ("/batches", "images")])
def test_an_idempotency_key_gives_one_job(idle: Deployment, path: str, part: str) -> None:
    def post(headers: dict[str, str], **data: str) -> dict:
        return idle.http.post(path, files={part: BLANK}, data=data, headers={"Idempotency-Key": path, **headers}).json()

    first, blobs = post({}), idle.blobs()
    assert (post({}), idle.blobs()) == (first, blobs)
    assert post({}, metadata="1")["code"] == "idempotency_conflict"
    assert post(BOB)["id"] != first["id"]


def test_a_wait_that_runs_out_gives_202(idle: Deployment) -> None:
    answer = idle.http.post("/extract", content=BLANK, headers={"Prefer": "respond-async, wait=0.05"})
    assert (answer.status_code, answer.json()["status"]) == (202, "queued")
    assert idle.http.get(answer.headers["location"] + "/result").json()["code"] == "not_finished"


def test_cancel_ends_a_job_and_keeps_its_metadata(idle: Deployment) -> None:
    path = idle.http.post("/extract", content=BLANK, params={"metadata": "[]"}).headers["location"]
    job = idle.http.post(f"{path}/cancel").json()
    assert (job["status"], job["metadata"]) == ("canceled", [])
    assert idle.http.get(f"{path}/result").json()["code"] == "canceled"


def test_listing_pages_through_every_job_once(idle: Deployment) -> None:
    idle.http.post("/batches", files=[("images", BLANK)] * 5)
    everything, seen, query = idle.http.get("/jobs?limit=1000").json()["jobs"], [], {"limit": 2}
    while len(seen) < len(everything):
        page = idle.http.get("/jobs", params=query).json()
        seen, query = seen + page["jobs"], query | {"cursor": page["next_cursor"]}
        if len(seen) > 20:
            query["limit"] = 1000
    assert (seen, page["next_cursor"]) == (everything, None)


def test_a_full_queue_answers_429_and_a_lost_redis_503() -> None:
    with Deployment(max_queued=2) as deployment:
        redis, http = deployment.redis(), deployment.http
        deployment.gateway()
        assert [http.post("/batches", files=[("images", BLANK)] * n).status_code for n in (1, 2, 1)] == [202, 429, 202]
        answers = [http.post("/extract", content=BLANK) for _ in range(3)]
        assert [answer.status_code for answer in answers] == [202, 202, 429]
        redis.kill()
        redis.wait()
        assert http.get("/jobs").status_code == 503
        refused = [answers[-1], http.post("/extract", content=BLANK)]
        assert [answer.json()["code"] for answer in refused] == ["queue_full", "unavailable"]
        assert all(answer.json()["retryable"] and answer.headers["retry-after"] for answer in refused)
        assert sum(name.endswith(".input") for name in deployment.blobs()) == 4
        deployment.redis()
        assert http.get(answers[0].headers["location"]).json()["status"] == "queued"


def test_a_full_disk_answers_503(idle: Deployment) -> None:
    with Deployment(**idle.given | {"min_free_mb": 2**40, "api_keys": ""}) as deployment:
        deployment.gateway()
        answer = deployment.http.post("/extract", content=BLANK)
    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (503, True)


@pytest.mark.parametrize("command", ["serve", "gateway"])
def test_no_keys_means_loopback_only(command: str) -> None:
    run = subprocess.run(
        [*UNCHART, command, "--host", "0.0.0.0"], env=clean_environment(), capture_output=True, timeout=60
    )
    assert (run.returncode, b"UNCHART_API_KEYS" in run.stderr) == (2, True)
