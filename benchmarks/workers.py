"""How workers scale and last: python -m benchmarks.workers scaling|endurance|report FOLDER. Needs Linux."""

import argparse
import io
import random
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
import pypdfium2

from benchmarks.charts import find_charts
from benchmarks.service import peak_mb
from tests.deployment import Deployment, eventually
from unchart.schema.limits import MAX_BYTES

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


def report(images: list[Path], count: int) -> None:
    """One PDF of so many pages, taken from the folder's PDFs."""
    pages, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    small = [path for path in images if path.suffix == ".pdf" and path.stat().st_size < MAX_BYTES / count]
    for path in islice(cycle(small), count):
        pages.import_pages(pypdfium2.PdfDocument(path), [0])
    pages.save(file)
    with Deployment() as deployment:
        parts, start = psutil.Process(deployment.serve(2).pid).children(recursive=True), time.perf_counter()
        before = {part: part.cpu_times().user for part in parts}
        job = deployment.http.post("/extract", content=file.getvalue(), headers={"Prefer": "wait=600"}, timeout=600)
        seconds, result = time.perf_counter() - start, job.json()["result"]
        *_, second, first = sorted(part.cpu_times().user - before[part] for part in parts)
    print(f"{len(result['pages'])} pages with {len(result['charts'])} charts in {seconds:.1f} s", end="; ")
    print(f"two processes worked for {first:.1f} and {second:.1f} s")


def endurance(images: list[Path], count: int) -> None:
    """The same process must read them all: one that was replaced would hide a leak."""
    endless = cycle(random.Random(0).sample(images, len(images)))
    with Deployment() as deployment:
        parts = psutil.Process(deployment.serve().pid).children(recursive=True)
        worker = max(parts, key=lambda part: part.memory_info().rss)
        for done in range(BATCH, count + 1, BATCH):
            seconds_for(deployment, list(islice(endless, BATCH)))
            print(
                f"{done} charts: {worker.memory_info().rss / 2**20:.0f} MB, peak {peak_mb(worker.pid):.0f}", flush=True
            )
        print(f"the pool's parent peaks at {peak_mb(worker.ppid()):.0f} MB")


BENCHMARKS = {"scaling": (scaling, BATCH), "endurance": (endurance, 5000), "report": (report, 200)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", help="only these subfolders")
    parser.add_argument("--count", type=int, help="files, or the report's pages")
    args = parser.parse_args()
    run, count = BENCHMARKS[args.name]
    run(find_charts(args.folder, args.sets), args.count or count)


if __name__ == "__main__":
    main()
