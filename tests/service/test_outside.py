"""Redis and the store as other people run them: failovers, URL options, broken downloads, and a user with no home."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from redis import Redis

import unchart
from tests.deployment import WAIT, Deployment, eventually, free_port
from tests.service.servers import Handler, relay, web_server
from unchart_service.cli import doctor
from unchart_service.private_redis import redis_command
from unchart_workers import store as stores
from unchart_workers.errors import Unavailable
from unchart_workers.settings import Settings

RISING = {"values": [1, 2, 3, 4]}


def start_redis(deployment: Deployment, name: str, **settings: object) -> Redis:
    socket = deployment.folder / f"{name}.sock"
    deployment.spawn(redis_command(deployment.folder / name, socket, bind="127.0.0.1", **settings))
    redis = deployment.enter_context(Redis.from_url(f"unix://{socket}"))
    eventually(redis.ping)
    return redis


def diagnosis(deployment: Deployment, url: str, monkeypatch: pytest.MonkeyPatch) -> str:
    monkeypatch.setattr(doctor, "_models", lambda _: "not tried")
    lines: list[str] = []
    doctor.examine(deployment.settings.model_copy(update={"redis_url": url}), lines.append)
    return next(line for line in lines if " redis: " in line)


def test_the_parts_follow_a_failover_that_leaves_connections_open(monkeypatch: pytest.MonkeyPatch) -> None:
    with Deployment(faults=True) as deployment, relay(deployment.folder / "old.sock") as front:
        ports, http = (free_port(), free_port()), deployment.http
        old = start_redis(deployment, "old", port=ports[0], **{"repl-diskless-sync-delay": 0})
        new = start_redis(deployment, "new", port=ports[1])
        new.replicaof("127.0.0.1", ports[0])
        options = "health_check_interval=30&protocol=3&socket_timeout=4.5&db=2&decode_responses=yes"
        url = deployment.given["redis_url"] = f"redis://127.0.0.1:{front.server_address[1]}?{options}"
        worker = deployment.worker()
        deployment.gateway()
        deployment.until("/readyz", worker)
        before = http.post("/trend", json=RISING, headers=WAIT).json()
        assert diagnosis(deployment, url, monkeypatch).startswith("ok")
        eventually(lambda: old.wait(1, 100) and new.info().get("master_link_status") == "up")

        new.replicaof("NO", "ONE")
        old.replicaof("127.0.0.1", ports[1])
        assert http.get("/readyz").status_code == 503
        assert "read-only replica" in diagnosis(deployment, url, monkeypatch)
        front.target = deployment.folder / "new.sock"
        assert http.get(f"/jobs/{before['id']}").json() == before
        for _ in range(2):
            eventually(lambda: "unchart_busy_processes 0" in http.get("/metrics").text)
            assert http.post("/trend", json=RISING, headers=WAIT).json()["status"] == "succeeded", deployment.log
        assert (http.get("/readyz").status_code, worker.poll()) == (200, None)


def test_doctor_names_cluster_mode(monkeypatch: pytest.MonkeyPatch) -> None:
    with Deployment() as deployment:
        start_redis(deployment, "r", **{"cluster-enabled": "yes", "cluster-port": free_port()})
        assert "cluster mode" in diagnosis(deployment, f"unix://{deployment.folder}/r.sock", monkeypatch)


@pytest.mark.skipif(not shutil.which("redis-server"), reason="needs a Redis that is built with TLS")
def test_doctor_names_a_bad_certificate_and_passes_a_trusted_one(monkeypatch: pytest.MonkeyPatch) -> None:
    with Deployment() as deployment:
        port, key, certificate = free_port(), deployment.folder / "key.pem", deployment.folder / "certificate.pem"
        make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
        tls = {"tls-port": port, "tls-key-file": key, "tls-cert-file": certificate, "tls-auth-clients": "no"}
        start_redis(deployment, "r", **tls)
        url = f"rediss://127.0.0.1:{port}"
        assert "certificate verify failed" in diagnosis(deployment, url, monkeypatch)
        assert diagnosis(deployment, f"{url}?ssl_ca_certs={certificate}", monkeypatch).startswith("ok")


def test_a_download_goes_on_after_the_retry_time(monkeypatch: pytest.MonkeyPatch) -> None:
    blob = os.urandom(100_000)

    def in_pieces(request: Handler) -> None:
        start = int(request.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        headers = {"ETag": '"a"', "Last_Modified": "Mon, 01 Jan 2024 00:00:00 GMT", "Content_Length": len(blob) - start}
        headers["Content_Range"] = f"bytes {start}-{len(blob) - 1}/{len(blob)}" if start else None
        request.reply(206 if start else 200, b"" if "stuck" in request.path else blob[start:][:9000], **headers)

    with web_server(in_pieces) as web:
        for name, value in {"ENDPOINT": web.url, "ALLOW_HTTP": "true", "SKIP_SIGNATURE": "true"}.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        monkeypatch.setattr(stores.open_bucket, "__defaults__", (0,))
        store = stores.Store(Settings(store_url="s3://bucket"))
        assert store.get("slow") == blob
        with pytest.raises(Unavailable):
            store.get("stuck")


def test_kernels_compile_for_a_user_who_can_write_neither_the_package_nor_a_home(tmp_path: Path) -> None:
    package = tmp_path / "unchart"
    package.mkdir()
    for name in ("__init__.py", "kernel_cache.py"):
        shutil.copy(Path(unchart.__file__).with_name(name), package)
    (package / "__pycache__").touch()  # a file in its place stops even root
    (package / "kernel.py").write_text("from numba import njit\n@njit(cache=True)\ndef one(): return 1\n")
    environment = {"HOME": os.devnull, "TMPDIR": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    code = "import numba; from unchart.kernel import one; print(one())"
    run = subprocess.run([sys.executable, "-P", "-c", code], env=environment, capture_output=True, text=True)
    assert run.stdout == "1\n", run.stderr
    assert any(tmp_path.glob("unchart-kernels-*/*/*.nbi"))
