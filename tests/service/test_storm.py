"""Jobs are sent while each part in turn, then all at once, gets SIGKILL. STORM_JOBS=1000 gives the full test."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import psutil

from tests.deployment import WAIT, Deployment, eventually
from unchart_workers.jobs import Job

JOBS = int(os.environ.get("STORM_JOBS", 100))
TARGETS = ("pool", "worker", "gateway", "redis", "all")


def part_of(process: psutil.Process, supervisor: psutil.Process) -> str:
    if process.ppid() != supervisor.pid:
        return "pool" if "spawn_main" in " ".join(process.cmdline()) else "helper"
    return next((name for name in ("worker", "gateway") if name in process.cmdline()), "redis")


def kill(supervisor: psutil.Process, target: str) -> None:
    victims = []
    for process in supervisor.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            victims += [process] if target in ("all", part_of(process, supervisor)) else []
    assert victims
    for process in victims:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def send(deployment: Deployment, number: int) -> str:
    """Retries as a careful caller does. Even jobs rise and odd jobs fall, so a mixed-up result shows."""
    values = [step * (-1) ** number for step in range(8)]
    body, key = {"values": values, "metadata": {"fault": 0.05, "number": number}}, {"Idempotency-Key": str(number)}
    return eventually(lambda: deployment.http.post("/trend", json=body, headers=key).json().get("id"))


def finished(deployment: Deployment, job_id: str) -> dict:
    def look() -> dict | None:
        job = deployment.http.get(f"/jobs/{job_id}", headers=WAIT).json()
        return job if job.get("finished_at") else None

    return eventually(look)


def test_every_acknowledged_job_ends_once_with_its_result() -> None:
    with Deployment(faults=True) as deployment, ThreadPoolExecutor(4) as callers:
        supervisor = psutil.Process(deployment.serve(workers=2).pid)
        ids: list[str] = []
        for target in TARGETS:
            numbers = range(len(ids), len(ids) + JOBS // len(TARGETS))
            sending = [callers.submit(send, deployment, number) for number in numbers[:-1]]
            sending[len(sending) // 3].result()
            kill(supervisor, target)
            killed = datetime.now(UTC)
            ids += [future.result() for future in sending] + [send(deployment, numbers[-1])]
            jobs = [Job.model_validate(finished(deployment, ids[number])) for number in numbers]
            ends = [(job.finished_at - killed).total_seconds() for job in jobs if job.started_at > killed]
            print(f"{target}: work resumed after {min(ends):.1f} s, and the round ended after {max(ends):.1f} s")

        for number, job_id in enumerate(ids):
            job = finished(deployment, job_id)
            assert (job["status"], job["metadata"]["number"]) == ("succeeded", number)
            assert job["result"]["label"] == ("decreasing" if number % 2 else "increasing")
        listed = deployment.http.get("/jobs?limit=1000").json()["jobs"]
        assert [job["id"] for job in listed] == sorted(ids, reverse=True)[:1000]
        endings = [
            line for line in deployment.http.get("/metrics").text.splitlines() if line.startswith("unchart_jobs_total")
        ]
        assert [float(line.split()[-1]) for line in endings] == [len(ids)]
