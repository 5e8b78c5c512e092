"""Run every GPU check and timing, and fail if a target is missed: python -m benchmarks.gpu CHARTS_FOLDER.

Needs onnxruntime-gpu and CuPy; PyTorch and cuML are used where installed. `--backend batched` rehearses it with no GPU.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import cycle, islice
from multiprocessing import get_context
from multiprocessing.synchronize import Barrier
from pathlib import Path

import numpy as np

import unchart
from unchart.gpu.trials import choose, seconds
from unchart.intake import SUFFIXES
from unchart_service.cli.common import THREAD_VARIABLES, cores
from unchart_workers.engine import start_engine
from unchart_workers.shared_gpu import shared_gpu

ROWS, COLUMNS, K = 1_300_000, 128, 1000
TARGET = 2.0  # times the host's cores alone, and times plain PyTorch
ALIKE = 0.005  # of a chart's range of values

Reading = tuple[str, list[float]]  # the provider and the values


def report(claim: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {claim}", flush=True)
    return met


def kmeans() -> bool:
    """One of Lloyd's steps on a table that is on the device already."""
    cupy, cuda = import_module("cupy"), import_module("unchart.cluster.cuda")
    points = cupy.random.default_rng(0).standard_normal((ROWS, COLUMNS), dtype=cupy.float32)
    weights, centres, finish = cupy.ones(ROWS, cupy.float32), points[:K].copy(), cupy.cuda.Device().synchronize
    ours = seconds(lambda: (cuda.step(points, weights, centres), finish()))
    print(f"a k-means step on {ROWS:,} x {COLUMNS}, k = {K}: {ours * 1000:.1f} ms")
    if importlib.util.find_spec("torch") is None or not (torch := import_module("torch")).cuda.is_available():
        return report("k-means against PyTorch: not run, for want of its CUDA build", False)
    table, start = torch.from_dlpack(points), torch.from_dlpack(centres)

    def step() -> None:
        torch.zeros_like(start).index_add_(0, torch.cdist(table, start).argmin(1), table)
        finish()

    ratio = seconds(step) / ours
    return report(f"k-means is {ratio:.1f} times as fast as plain PyTorch ({TARGET:g})", ratio >= TARGET)


def _start(link: str, everyone: Barrier) -> None:
    start_engine(link, warm=True)
    everyone.wait()


def _read(path: Path) -> Reading:
    [result] = unchart.extract_many([path])
    if isinstance(result, unchart.UnchartError):
        return "none", []
    series = (series for chart in result.charts for series in chart.series)
    return result.provider, [point.y for one in series for point in one.points]


def pool_rate(paths: list[Path], backend: str, processes: int) -> tuple[float, list[Reading]]:
    """Charts a second through a pool that is set up as a worker's is. A first pass meets every size."""
    spawn = get_context("spawn")
    with (
        shared_gpu(backend) as link,
        ProcessPoolExecutor(processes, spawn, _start, (link, spawn.Barrier(processes))) as pool,
    ):
        list(pool.map(_read, paths))
        start = time.perf_counter()
        readings = list(pool.map(_read, paths))
        return len(paths) / (time.perf_counter() - start), readings


def _alike(a: list[float], b: list[float]) -> bool:
    return len(a) == len(b) and (not a or np.allclose(a, b, rtol=0, atol=ALIKE * (np.ptp(a) or abs(a[0]))))


def extraction(paths: list[Path], backend: str, processes: int) -> bool:
    (alone, wanted), (helped, found) = (pool_rate(paths, name, processes) for name in ("cpu", backend))
    print(f"{processes} processes: {alone:.1f} charts a second alone, {helped:.1f} with the backend `{backend}`")
    print(f"networks ran on cuda for {sum(provider == 'cuda' for provider, _ in found)} of {len(paths)} charts")
    print(f"{sum(_alike(a[1], b[1]) for a, b in zip(wanted, found, strict=True))} have the CPU's points and values")
    return report(f"{helped / alone:.2f} times the cores alone ({TARGET:g})", helped >= TARGET * alone)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charts", type=Path)
    parser.add_argument("--backend", default="auto", choices=("auto", "cuml", "cupy", "batched"))
    parser.add_argument("--processes", type=int, default=cores())
    parser.add_argument("--each", type=int, default=60, help="charts for each process")
    args = parser.parse_args()
    found, count = sorted(p for p in args.charts.rglob("*") if p.suffix.lower() in SUFFIXES), args.each * args.processes
    if not found:
        parser.error("that folder holds no images")
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    choice = choose(args.backend)
    for finding in choice.findings:
        print(f"{finding.name}: {finding.detail}")
    print(choice.summary)
    if not choice.taken:
        sys.exit("Nothing was measured: no work goes to a GPU on this machine.")
    paths = list(islice(cycle(found[:: max(len(found) // count, 1)]), count))
    outcomes = [extraction(paths, args.backend, args.processes)]
    if args.backend != "batched":
        tests = [sys.executable, "-m", "pytest", "-qrs", Path(__file__).parents[1] / "tests/gpu"]
        outcomes.append(report("the GPU tests", subprocess.run(tests, check=False).returncode == 0))
        outcomes.append(kmeans() if importlib.util.find_spec("cupy") else report("k-means: CuPy is missing", False))
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
