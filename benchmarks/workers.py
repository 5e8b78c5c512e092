"""How workers scale and last: python -m benchmarks.workers scaling|endurance FOLDER. Needs Linux."""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks.charts import find_charts
from benchmarks.service import peak_mb
from tests.deployment import Deployment, eventually

BATCH = 250  # images


def seconds_for(deployment: Deployment, images: list[Path]) -> float:
    """From the upload of one batch to its last result."""
    files, start = [("images", (path.name, path.read_bytes())) for path in images], time.perf_counter()
    batch = deployment.http.post("/batches", files=files).raise_for_status().json()
    wait = {"Prefer": "wait=30"}
    eventually(lambda: deployment.http.get(f"/batches/{batch['id']}", headers=wait).json()["finished_at"], 3600)
    return time.perf_counter() - start


def scaling(images: list[Path], count: int) -> None:
    sample, rates = images[:: len(images) // count + 1], {}
    for workers in (1, 2):
        with Deployment() as deployment:
            deployment.serve(workers)
            seconds_for(deployment, sample[:: len(sample) // 30 + 1])
            rates[workers] = len(sample) / min(seconds_for(deployment, sample) for _ in range(2))
    print(f"{len(sample)} charts: {rates[1]:.1f} a second with one worker, {rates[2]:.1f} with two")
    print(f"two give {rates[2] / rates[1]:.2f} times one")


def endurance(images: list[Path], count: int) -> None:
    """The same process must read them all: one that was replaced would hide a leak."""
    endless = cycle(images)
    with Deployment() as deployment:
        parts = psutil.Process(deployment.serve().pid).children(recursive=True)
        worker = max(parts, key=lambda part: part.memory_info().rss)
        for done in range(BATCH, count + 1, BATCH):
            seconds_for(deployment, list(islice(endless, BATCH)))
            print(
                f"{done} charts: {worker.memory_info().rss / 2**20:.0f} MB, peak {peak_mb(worker.pid):.0f}", flush=True
            )
        print(f"the pool's parent peaks at {peak_mb(worker.ppid()):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=("scaling", "endurance"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", help="only these subfolders")
    parser.add_argument("--count", type=int, help="charts; by default 250 for scaling and 10,000 for endurance")
    args = parser.parse_args()
    run, count = (scaling, BATCH) if args.name == "scaling" else (endurance, 10_000)
    run(find_charts(args.folder, args.sets), args.count or count)


if __name__ == "__main__":
    main()
