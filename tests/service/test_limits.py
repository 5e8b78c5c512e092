"""A job that crashes, hangs or outgrows its worker fails alone. `faults/` makes jobs misbehave."""

from collections.abc import Iterator

import pytest

from tests.deployment import UNCHART, WAIT, Deployment, eventually


@pytest.fixture(scope="module")
def faulty() -> Iterator[Deployment]:
    with Deployment(faults=True, job_seconds=4, job_memory_mb=900) as deployment:
        deployment.serve()
        yield deployment


def submit(deployment: Deployment, fault: str | float) -> str:
    return deployment.http.post("/trend", json={"values": [1, 2, 3, 4], "metadata": {"fault": fault}}).headers[
        "location"
    ]


@pytest.mark.parametrize(
    ("fault", "code"),
    [("raise", "internal_error"), ("crash", "worker_crashed"), ("hang", "timed_out"), ("grow", "out_of_memory")],
)
def test_a_bad_job_fails_alone_with_a_code(faulty: Deployment, fault: str, code: str) -> None:
    paths = [submit(faulty, fault), submit(faulty, 0)]
    bad, good = (faulty.http.get(path, headers=WAIT).json() for path in paths)
    assert (bad["status"], bad["error"]["code"], bad["metadata"]) == ("failed", code, {"fault": fault})
    assert "private" not in bad["error"]["detail"]
    assert good["status"] == "succeeded"


def test_cancel_stops_a_running_job(faulty: Deployment) -> None:
    path = submit(faulty, "hang")
    eventually(lambda: faulty.http.get(path).json()["status"] == "running")
    assert faulty.http.post(f"{path}/cancel").json()["status"] == "canceled"
    assert faulty.http.get(submit(faulty, 0), headers=WAIT).json()["status"] == "succeeded"
    assert f'"job_id": "{path[-32:]}", "code": "canceled"' in faulty.log


def test_a_stopping_worker_finishes_its_job_and_takes_no_other() -> None:
    with Deployment(faults=True) as deployment:
        deployment.redis()
        worker = deployment.worker()
        deployment.gateway()
        deployment.until("/readyz", worker)
        assert deployment.spawn([*UNCHART, "health", "worker"]).wait() == 0
        paths = [submit(deployment, 2) for _ in range(3)]
        eventually(lambda: deployment.http.get(paths[0]).json()["status"] != "queued")
        worker.terminate()
        assert worker.wait(120) == 0
        statuses = [deployment.http.get(path).json()["status"] for path in paths]
        assert (statuses[0], statuses[2]) == ("succeeded", "queued")
        assert deployment.http.get("/readyz").status_code == 503
