"""Choosing a backend, surviving its loss, and, where there is a GPU, agreeing with the CPU."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import onnxruntime
import pytest

from unchart import models, tables
from unchart.cluster import Sample, Settings, backends, device, fit_many
from unchart.schema.errors import InvalidOptions

Blobs = Callable[..., Sample]


@pytest.fixture(autouse=True)
def back_to_the_cpu() -> Iterator[None]:
    yield
    backends.use("cpu")
    models.use_cuda(False)


@pytest.fixture(params=["cupy", "cuml"])
def gpu(request: pytest.FixtureRequest) -> str:
    """Skips without a device, but not where a device is there and the self-check fails."""
    cupy = pytest.importorskip("cupy", reason="no GPU: CuPy is not installed")
    pytest.importorskip(request.param, reason=f"no GPU: {request.param} is not installed")
    if not cupy.cuda.is_available():
        pytest.skip("no GPU: CUDA finds no device")
    return str(request.param)


def pretend(monkeypatch: pytest.MonkeyPatch, to_host: Callable[[Any], Any]) -> None:
    """NumPy stands in for a GPU whose copies back go through `to_host`."""
    stand_in = device.Backend("stand-in", np, to_host, device.GPU_CELLS)
    monkeypatch.setattr(device, "load", lambda name: device.CPU if name == "cpu" else stand_in)


def test_the_cpu_passes_its_check_and_unknown_names_are_refused() -> None:
    assert {each.name: each.ok for each in backends.check()}["cpu"]
    with pytest.raises(InvalidOptions, match="no backend 'tpu'"):
        backends.use("tpu")


def test_a_backend_that_computes_wrongly_is_not_used(monkeypatch: pytest.MonkeyPatch) -> None:
    pretend(monkeypatch, lambda array: array * 0)
    assert backends.use("cupy") == "cpu"
    assert "wrong answer" in backends.check()[1].detail


def test_a_lost_gpu_costs_a_retry_on_the_cpu(monkeypatch: pytest.MonkeyPatch, blobs: Blobs) -> None:
    faults: list[Exception] = []

    def to_host(array: Any) -> Any:
        if faults:
            raise faults.pop()
        return array

    pretend(monkeypatch, to_host)
    assert backends.use("cupy") == "stand-in"
    faults.append(MemoryError("out of device memory"))
    retried, recovered = (fit_many([blobs()], [Settings(k=5)])[0] for _ in range(2))
    assert (retried.backend, recovered.backend) == ("cpu", "stand-in")
    assert retried.labels.tolist() == recovered.labels.tolist()


def test_a_model_that_fails_on_cuda_runs_on_the_cpu(monkeypatch: pytest.MonkeyPatch) -> None:
    def lost(_: object) -> None:
        raise RuntimeError("no CUDA device")

    monkeypatch.setattr(models.Session, "_cuda", property(lost))
    inputs = {"sketch": np.zeros((1, 3, 96, 96), np.float32)}
    on_cuda = models.Session(models.FOLDER / "trend.onnx", on_cuda=True)
    assert np.array_equal(on_cuda.run(None, inputs)[0], models.session("trend").run(None, inputs)[0])


@pytest.mark.parametrize("settings", [Settings(resolution=6), Settings(), Settings("gmm"), Settings("dbscan")])
def test_gpu_fits_match_the_cpu(gpu: str, blobs: Blobs, settings: Settings) -> None:
    samples = [blobs(200 + seed, seed, heaviest=9) for seed in range(8)]
    expected = fit_many(samples, [settings] * 8)
    assert backends.use(gpu) == gpu
    for found, wanted in zip(fit_many(samples, [settings] * 8), expected, strict=True):
        assert found.backend != "cpu" or (gpu, settings.method) == ("cupy", "dbscan")
        assert found.centers == pytest.approx(wanted.centers, abs=1e-3)


@pytest.mark.parametrize("method", ["kmeans", "gmm", "optics"])
def test_gpu_tables_match_the_cpu(gpu: str, blobs: Blobs, method: Any) -> None:
    table = tables.of_rows(blobs(50_010).points[np.arange(50_010) % 5 <= np.arange(50_010) // 10_002])
    expected = tables.analyse(table, Settings(method))
    assert backends.use(gpu) == gpu
    found = tables.analyse(table, Settings(method))
    assert (found.backend, found.labels) == (gpu, expected.labels)


def test_gpu_models_match_the_cpu() -> None:
    if models.CUDA not in onnxruntime.get_available_providers():
        pytest.skip("no GPU: ONNX Runtime has no CUDA provider")
    inputs = {"sketch": np.random.default_rng(0).uniform(0, 255, (2, 3, 96, 96)).astype(np.float32)}
    assert models.use_cuda(True)
    model = models.session("trend")
    assert model._cuda.get_providers()[0] == models.CUDA
    assert model._cuda.run(None, inputs)[0] == pytest.approx(model.cpu.run(None, inputs)[0], abs=1e-4)
