"""Run every GPU check and timing. Needs CuPy and a GPU; PyTorch, cuML and onnxruntime-gpu are used where installed.

python -m benchmarks.gpu CHARTS_FOLDER
"""

import argparse
import importlib.util
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import unchart
from benchmarks.cluster import PALETTE, colours, seconds
from unchart import models
from unchart.cluster import backends, fit_many
from unchart.intake import SUFFIXES, open_document

PALETTES = 256
CHARTS = 64
ROWS, COLUMNS, K = 1_300_000, 128, 1000


def wall(work: Callable[[], object], repeats: int = 5) -> float:
    """A GPU's work is not in the process's CPU time."""
    return seconds(work, repeats, time.perf_counter)


def report(claim: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {claim}")
    return met


def palettes(paths: list[Path]) -> bool:
    distinct = [colours(open_document(path).page(1).rgb) for path in paths]
    samples = [distinct[index % len(distinct)] for index in range(PALETTES)]
    work, times = partial(fit_many, samples, [PALETTE] * PALETTES), {}
    for name in ("cpu", "cupy"):
        backends.use(name)
        times[name] = wall(work)
    ratio, stayed = times["cpu"] / times["cupy"], work()[0].backend == "cupy"
    return report(f"{PALETTES} palettes, transfers included: {ratio:.1f} times one core (20)", ratio >= 20 and stayed)


def iteration() -> bool:
    cupy, cuda = import_module("cupy"), import_module("unchart.cluster.cuda")
    points = cupy.random.default_rng(0).standard_normal((ROWS, COLUMNS), dtype=cupy.float32)
    weights, centres, finish = cupy.ones(ROWS, cupy.float32), points[:K].copy(), cupy.cuda.Device().synchronize
    ours = wall(lambda: (cuda.step(points, weights, centres), finish()))
    met = report(f"one iteration on {ROWS:,} x {COLUMNS}, k = {K}: {ours * 1000:.1f} ms (20 on an H100)", ours <= 0.02)
    if importlib.util.find_spec("torch") is None or not (torch := import_module("torch")).cuda.is_available():
        print("not run: the comparison with PyTorch, which needs its CUDA build")
        return met
    table, start = torch.from_dlpack(points), torch.from_dlpack(centres)
    peer = wall(lambda: (torch.zeros_like(start).index_add_(0, torch.cdist(table, start).argmin(1), table), finish()))
    return report(f"the same against PyTorch: {ours / peer:.2f} of its time (0.5)", ours <= peer / 2) and met


def extraction(paths: list[Path]) -> bool:
    values = {}
    for name in ("cpu", "cupy"):
        on_cuda = models.use_cuda(backends.use(name) != "cpu")
        list(unchart.extract_many(paths[:2]))
        start = time.perf_counter()
        values[name] = [_values(result) for result in unchart.extract_many(paths)]
        rate = len(paths) / (time.perf_counter() - start)
        print(f"{name}, models on {'CUDA' if on_cuda else 'the CPU'}: {rate:.1f} charts a second")
    pairs = zip(values["cpu"], values["cupy"], strict=True)
    same = sum(len(a) == len(b) and np.allclose(a, b, rtol=1e-3) for a, b in pairs)
    return report(f"extraction matches the CPU's on {same} of {len(paths)} charts", same == len(paths))


def _values(result: unchart.Result | unchart.UnchartError) -> list[float]:
    if isinstance(result, unchart.UnchartError):
        return []
    return [point.y for chart in result.charts for series in chart.series for point in series.points]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charts", type=Path)
    paths = sorted(path for path in parser.parse_args().charts.rglob("*") if path.suffix.lower() in SUFFIXES)[:CHARTS]
    if not paths:
        parser.error("that folder holds no images")
    for check in backends.check():
        print(f"{check.name}: {check.detail}")
    if backends.use("cupy") != "cupy":
        sys.exit("Nothing was measured: CuPy did not pass its check on this machine.")
    tests = Path(__file__).parents[1] / "tests/cluster/test_backends.py"
    passed = subprocess.run([sys.executable, "-m", "pytest", "-rs", tests], check=False).returncode == 0
    with threadpool_limits(1):
        outcomes = [report("the GPU tests", passed), palettes(paths), iteration(), extraction(paths)]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
