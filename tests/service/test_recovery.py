"""What callers stored outlives Redis, an upgrade, a copy and a restore."""

import json
import os
import shutil
import subprocess
import tarfile
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
from redis import Redis

from tests.deployment import BLANK, UNCHART, WAIT, Deployment, chart_png, eventually
from unchart_service.private_redis import redis_command, redis_programs
from unchart_workers.layout import input_key

ANN, BOB = {"Authorization": "Bearer ann"}, {"Authorization": "Bearer bob"}
# A data folder of format 1, with the log of the bundled Valkey, and what the service answered before it was stopped.
FORMAT_1 = Path(__file__).with_name("format1.tar.xz")


def keyed(**settings: object) -> Deployment:
    deployment = Deployment(faults=True, api_keys="ann,bob", **settings)
    deployment.http.headers.update(ANN)
    return deployment


def lines(deployment: Deployment, path: str) -> list[dict]:
    return [json.loads(line) for line in deployment.http.get(path).text.splitlines()]


def run(deployment: Deployment, *words: object, **settings: object) -> subprocess.CompletedProcess:
    command = [*UNCHART, *map(str, words)]
    return subprocess.run(command, env=deployment.environment(**settings), capture_output=True, text=True, timeout=120)


def unpack_format_1(deployment: Deployment) -> dict:
    with tarfile.open(FORMAT_1) as archive:
        archive.extractall(deployment.folder, filter="data")
    return json.loads((deployment.folder / "expected.json").read_text())


def assert_whole(deployment: Deployment, expected: dict) -> None:
    http = deployment.http
    assert {path: lines(deployment, path) for path in expected["answers"]} == expected["answers"]
    assert http.get(f"/jobs/{expected['bobs']['id']}", headers=BOB).json() == expected["bobs"]
    listed = {job["id"]: job for job in http.get("/jobs").json()["jobs"]}
    [job] = expected["answers"][f"/jobs/{expected['job']}"]
    assert list(listed)[-len(expected["ids"]) :] == expected["ids"]
    assert listed[job["id"]]["confidence"] == job["result"]["charts"][0]["confidence"]
    image, again = http.get(f"/jobs/{job['id']}/input").content, {"Idempotency-Key": "one"}
    replay = http.post("/extract", files={"image": ("é.png", image)}, data={"metadata": '{"row": 7}'}, headers=again)
    assert replay.json() == job
    assert http.post("/extract", content=BLANK, headers={"Idempotency-Key": "two"}).status_code == 422
    queued = http.get(f"/batches/{expected['queued']}", headers=WAIT).json()
    assert (queued["counts"]["succeeded"], queued["counts"]["failed"], queued["options"]) == (1, 1, {"kind": "line"})
    search = http.post("/collections/shapes/search", json={"values": [0, 5, 3, 1]}, headers=WAIT).json()["result"]
    assert [(m["id"], m["label"]) for m in search["matches"]] == [
        (m["id"], m["label"]) for m in expected["search"]["matches"]
    ]


def test_a_data_folder_of_format_1_opens_whole_even_after_a_power_cut() -> None:
    with keyed() as deployment:
        expected = unpack_format_1(deployment)
        with next(deployment.folder.glob("data/redis/*/*.incr.aof")).open("ab") as log:
            log.write(bytes(5000))
        for _ in ("upgraded", "opened again"):
            server = deployment.serve()
            assert_whole(deployment, expected)
            server.terminate()
            assert server.wait(60) == 0
        assert sorted(path.name for path in deployment.settings.data_dir.iterdir()) == ["lock", "store"]


def test_a_redis_of_format_1_is_upgraded_only_with_its_own_store() -> None:
    with keyed() as deployment:
        expected, socket = unpack_format_1(deployment), deployment.folder / "redis.sock"
        (deployment.folder / "data/redis").rename(deployment.folder / "redis")
        deployment.spawn(redis_command(deployment.folder / "redis", socket, redis_programs()[-1], appendonly="yes"))
        deployment.given["redis_url"] = f"unix://{socket}"
        redis = deployment.enter_context(Redis.from_url(f"unix://{socket}"))
        eventually(redis.dbsize)
        assert "not in this store" in run(deployment, "rebuild", data_dir=deployment.folder / "other").stderr
        worker = deployment.worker()
        deployment.gateway()
        deployment.until("/readyz", worker)
        assert_whole(deployment, expected)
        assert redis.keys("unchart:v1:*") == []


def test_nothing_is_served_or_swept_on_an_empty_redis_and_a_rebuild_brings_all_back() -> None:
    with keyed(retention_days=365) as deployment:
        deployment.redis()
        http, redis = deployment.http, deployment.enter_context(Redis.from_url(deployment.given["redis_url"]))
        old = deployment.settings.data_dir / "store" / input_key("0" * 32)  # of format 1, whose Redis is elsewhere
        old.parent.mkdir(parents=True)
        old.write_bytes(BLANK)
        worker = deployment.worker(retention_days=1e-9)
        deployment.gateway()
        submission = {"content": chart_png(), "headers": WAIT | {"Idempotency-Key": "k"}}
        job = http.post("/extract", **submission).json()
        job = http.put(
            f"/jobs/{job['id']}/charts", json={"charts": [job["result"]["charts"][0] | {"title": "New"}]}
        ).json()
        batch = http.post("/batches", files=[("images", each) for each in (BLANK, b"x", BLANK)], headers=WAIT).json()
        http.delete(f"/jobs/{batch['id']}0002")
        http.post("/collections/c/items", json=[{"id": 1, "values": [1, 2]}], headers=WAIT)
        paths = ["/jobs", "/batches", "/collections", "/collections/c/items", "/webhooks/secret"]
        paths += [f"/batches/{batch['id']}/results", f"/jobs/{job['id']}", f"/jobs/{job['id']}/result?original=true"]
        before, tag = [lines(deployment, path) for path in paths], http.get(f"/jobs/{job['id']}").headers["etag"]
        blobs = deployment.blobs()

        redis.flushall()
        worker.terminate()
        worker.wait(60)
        said = deployment.log.count("unchart rebuild")
        worker = deployment.worker(retention_days=1e-9)
        eventually(lambda: deployment.log.count("unchart rebuild") > said)
        assert "unchart rebuild" in http.get("/readyz").json()["detail"]
        assert run(deployment, "rebuild").returncode == 0
        deployment.until("/readyz", worker)
        assert deployment.blobs() == blobs and old.exists()
        assert [lines(deployment, path) for path in paths] == before
        assert http.get(f"/jobs/{job['id']}").headers["etag"] == tag
        assert http.post("/extract", **submission).json() == job
        assert http.get(f"/jobs/{job['id']}", headers=BOB).status_code == 404
        assert "another store" in run(deployment, "serve", "--port", 0, data_dir=deployment.folder / "other").stderr


def test_a_backup_and_a_plain_copy_taken_during_additions_both_open() -> None:
    with Deployment(faults=True) as live, Deployment(faults=True) as restored, Deployment(faults=True) as copied:
        live.serve()
        job, added, stop = live.http.post("/extract", content=chart_png(), headers=WAIT).json(), [], threading.Event()

        def add() -> None:
            for number in count():
                live.http.post("/collections/c/items", json=[{"id": number, "values": [1, 2]}], headers=WAIT)
                added.append(number)
                if stop.is_set():
                    return

        adding = threading.Thread(target=add)
        adding.start()
        try:
            least = eventually(lambda: len(added) > 20 and len(added))
            assert run(live, "backup", live.folder / "backup", "--data-dir", live.given["data_dir"]).returncode == 0
            with suppress(shutil.Error):  # unfinished files come and go
                shutil.copytree(live.given["data_dir"], copied.given["data_dir"])
        finally:
            stop.set()
            adding.join()
        assert "not empty" in run(live, "backup", live.folder / "backup").stderr
        assert "already holds" in run(copied, "restore", live.folder / "backup").stderr
        assert "not a finished backup" in run(restored, "restore", live.folder).stderr
        assert run(restored, "restore", live.folder / "backup").returncode == 0
        for each in (restored, copied):
            each.serve()
            assert each.http.get(f"/jobs/{job['id']}").json() == job
            search = {"values": [1, 2], "k": 1000}
            matches = each.http.post("/collections/c/search", json=search, headers=WAIT).json()["result"]["matches"]
            assert {match["id"] for match in matches} >= set(range(least))


def test_a_part_that_cannot_start_says_why_once(tmp_path: Path) -> None:
    with Deployment(faults=True) as deployment:
        (tmp_path / "file").touch()
        (tmp_path / "redis-server").write_text("#!/bin/sh\nexit 7\n")
        (tmp_path / "redis-server").chmod(0o755)
        for settings, path, words in (
            ({"data_dir": tmp_path / "file" / "data"}, "", "Cannot write in"),
            ({}, f"{tmp_path}{os.pathsep}", "private Redis cannot start (exit status 7)"),
            ({"broken_engine": 1}, "", "a-missing-model"),
        ):
            environment = deployment.environment(**settings) | {"PATH": path + os.environ["PATH"]}
            command = [*UNCHART, "serve", "--port", "0", "--workers", "2"]
            ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
            assert (ran.returncode, ran.stderr.count(words), "Traceback" in ran.stderr) == (1, 1, False), ran.stderr


def test_a_full_disk_still_reads_and_deletes() -> None:
    """A limit of 0 on the size of files fails every write, as a full disk does."""
    with Deployment(faults=True) as deployment:
        http, server = deployment.http, deployment.serve()
        job = http.post("/extract", content=chart_png(), headers=WAIT).json()
        http.post("/collections/c/items", json=[{"id": 1, "values": [1, 2]}], headers=WAIT)
        for process in psutil.Process(server.pid).children(recursive=True):
            process.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
        assert http.post("/extract", content=BLANK).status_code == 503
        assert http.get(f"/jobs/{job['id']}").json() == job
        assert http.get(f"/jobs/{job['id']}/result?format=csv").status_code == 200
        assert http.get(f"/jobs/{job['id']}/result?format=overlay").json()["detail"].startswith("The store is full")
        assert [http.delete(path).status_code for path in (f"/jobs/{job['id']}", "/collections/c")] == [204, 204]
        assert not any(name.startswith(job["id"]) for name in deployment.blobs())
