"""Workers that share only Redis and an S3-compatible store. Needs SeaweedFS's `weed` on PATH."""

import json
import shutil

import pytest
from redis import Redis

from tests.deployment import UNCHART, WAIT, Deployment, chart_png, eventually, free_port
from unchart_workers.layout import JOBS
from unchart_workers.recovery.backup import back_up
from unchart_workers.store import Store, open_bucket

KEY = "only-for-this-test"

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")


def start_s3(deployment: Deployment) -> str:
    ports = {
        name: free_port()
        for server in ("master", "volume", "filer", "s3")
        for name in (f"{server}.port", f"{server}.port.grpc")
    }
    flags = [f"-{name}={port}" for name, port in ports.items()]
    flags += ["-s3", "-s3.port.iceberg=0", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    flags += [
        "-master.volumeSizeLimitMB=16",
        "-volume.max=40",
        "-volume.preStopSeconds=0",
        "-volume.minFreeSpace=10MiB",
        f"-dir={deployment.folder}",
    ]
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": KEY}], "actions": ["Admin"]}
    (deployment.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    deployment.callback(deployment.spawn(["weed", "server", *flags, f"-s3.config={deployment.folder}/s3.json"]).kill)
    master, filer, endpoint = (f"http://127.0.0.1:{ports[f'{server}.port']}" for server in ("master", "filer", "s3"))

    def writable_volumes() -> int:
        layouts = deployment.http.get(f"{master}/dir/status").json()["Topology"]["Layouts"]
        return sum(len(layout["writables"] or ()) for layout in layouts if layout["collection"] == "charts")

    eventually(lambda: deployment.http.put(f"{filer}/buckets/charts/ready", content=b"makes the bucket").is_success)
    eventually(lambda: writable_volumes() > 1)  # it may make one, then pause for 15 s and fail writes meanwhile
    eventually(lambda: deployment.http.get(endpoint))
    return endpoint


def test_two_workers_share_a_bucket(monkeypatch: pytest.MonkeyPatch) -> None:
    with Deployment(store_url="s3://charts/unchart", source_allow="s3://charts") as deployment:
        deployment.redis()
        aws = {"ENDPOINT": start_s3(deployment), "ALLOW_HTTP": "true", "ACCESS_KEY_ID": KEY, "SECRET_ACCESS_KEY": KEY}
        for name, value in aws.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        for name in ("one", "two"):
            deployment.worker(data_dir=deployment.folder / name)
        deployment.gateway()
        http = deployment.http

        def processes_that_worked() -> int:
            batch = http.post("/batches", files=[("images", chart_png())] * 4, headers=WAIT).json()
            assert batch["counts"]["succeeded"] == 4
            return len(
                {json.loads(line)["process"] for line in deployment.log.splitlines() if '"job finished"' in line}
            )

        eventually(lambda: "unchart_worker_processes 2" in http.get("/metrics").text)
        eventually(lambda: processes_that_worked() == 2)
        bucket = open_bucket("s3://charts")
        for key, data in {"in/a b#.png": chart_png(), "in/deep/b.txt": b"text", "inner/c.png": b"x"}.items():
            bucket.put(key, data)
        batch = http.post("/batches", json={"prefix": "s3://charts/in/"}, headers=WAIT).json()
        assert (batch["total"], batch["counts"]["succeeded"]) == (2, 1)
        missing = http.post("/batches", json={"urls": ["s3://charts/in/none.png"]}, headers=WAIT).json()
        assert "does not exist" in http.get(f"/batches/{missing['id']}/results").json()["error"]["detail"]
        assert http.post("/batches", json={"prefix": "s3://charts/"}).json()["code"] == "forbidden"

        jobs = http.get("/jobs").json()["jobs"]
        assert back_up(deployment.settings, deployment.folder / "backup") > 3 * len(jobs)
        with Redis.from_url(deployment.given["redis_url"]) as redis:
            redis.flushall()
        assert deployment.spawn([*UNCHART, "rebuild"]).wait() == 0
        eventually(lambda: http.get("/readyz").is_success)
        assert jobs == http.get("/jobs").json()["jobs"]
        assert http.get(f"/jobs/{jobs[-1]['id']}/result?format=overlay").content.startswith(b"\x89PNG")
        for batch_id in {job["batch"] for job in jobs}:
            http.delete(f"/batches/{batch_id}")
        assert not any(Store(deployment.settings).keys(JOBS))
        assert deployment.blobs() == []
