"""What a finished batch of 10,000 costs to export, list and rebuild: `python -m benchmarks.batches`."""

import time

import unchart
from benchmarks.service import peak_mb
from tests.deployment import BLANK, Deployment, chart_png
from tests.service.packing import zipped
from unchart_workers.layout import record_key
from unchart_workers.ledger.client import Ledger

JOBS = 10_000


def finish_all(ledger: Ledger) -> None:
    """Every job gets one real chart's result, as a worker would record it."""
    result = unchart.extract(chart_png())
    ledger.heartbeat("benchmark", 1, lease=3600)
    while entry := ledger.claim("benchmark", 1):
        job = entry.as_job().model_copy(update={"status": "succeeded", "result": result})
        ledger.store.create(record_key(job.id, entry.attempts), job.model_dump_json().encode())
        ledger.commit(entry, job, {})


def main() -> None:
    with Deployment() as deployment:
        deployment.redis()
        pid, http, ledger = deployment.gateway().pid, deployment.http, Ledger(deployment.settings)
        archive = zipped({f"charts/{number}.png": BLANK for number in range(JOBS)})
        accepted = http.post("/batches", files={"archive": archive}).raise_for_status()
        print(f"accepted in {accepted.elapsed.total_seconds():.1f} s, gateway peak {peak_mb(pid):.0f} MB")
        finish_all(ledger)
        batch = accepted.json()["id"]
        for form in ("json", "csv", "markdown"):
            start = time.perf_counter()
            with http.stream("GET", f"/batches/{batch}/results", params={"format": form}) as answer:
                size = sum(map(len, answer.iter_bytes())) / 2**20
            print(f"{form}: {size:.0f} MB in {time.perf_counter() - start:.1f} s, gateway peak {peak_mb(pid):.0f} MB")
        listed = http.get("/jobs", params={"batch": batch, "limit": 1000}).raise_for_status()
        print(f"a list of 1,000 jobs: {listed.elapsed.total_seconds():.2f} s")
        print(f"Redis holds {ledger.redis.info()['used_memory_dataset'] / JOBS:.0f} B a finished job")
        ledger.redis.flushall()
        start = time.perf_counter()
        ledger.pair(rebuild=True)
        print(f"rebuilt in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
