"""Choosing a device, surviving its loss, and, where there is a GPU, agreeing with the CPU."""

import sys
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

import unchart
from tests.deployment import chart_png
from unchart import models, offload, tables
from unchart.cluster import Settings, device, fit_many
from unchart.gpu import device as gpu_device
from unchart.gpu import trials
from unchart.gpu.packing import PACKINGS, Stack
from unchart.schema.errors import InvalidOptions


@pytest.fixture(params=["cupy", "cuml"])
def gpu(request):
    """Skips without a device, but not where a device is there and the self-check fails."""
    cupy = pytest.importorskip("cupy", reason="no GPU: CuPy is not installed")
    pytest.importorskip(request.param, reason=f"no GPU: {request.param} is not installed")
    if not cupy.cuda.is_available():
        pytest.skip("no GPU: CUDA finds no device")
    return request.param


def pretend(monkeypatch, to_host=np.asarray, answer=lambda outputs: outputs):
    """NumPy stands in for CuPy, and the CPU for CUDA with the two smallest networks."""
    stand_in = device.Backend("stand-in", np, to_host, device.GPU_CELLS)
    monkeypatch.setattr(device, "load", lambda name: device.CPU if name == "cpu" else stand_in)

    def on_cuda(name):
        real = models.on_cpu(models.path_of(name))
        return SimpleNamespace(
            get_inputs=real.get_inputs, get_providers=lambda: [gpu_device.CUDA], run=lambda *a: answer(real.run(*a))
        )

    monkeypatch.setattr(trials, "on_cuda", on_cuda)
    small = {"recogniser": PACKINGS["recogniser"], "symbols": Stack((2, 3, 24, 24))}
    monkeypatch.setattr(trials, "PACKINGS", small)
    monkeypatch.setattr(trials, "TABLE_ROWS", 200)


def test_the_cpu_passes_its_check_and_unknown_names_are_refused():
    assert [(finding.name, finding.used) for finding in trials.choose("cpu").findings] == [("backend cpu", True)]
    with pytest.raises(InvalidOptions, match="no backend 'tpu'"):
        unchart.use_backend("tpu")


def test_a_device_that_computes_wrongly_is_not_used_even_if_asked_for(monkeypatch):
    pretend(monkeypatch, lambda array: array * 0, lambda outputs: [output + 1 for output in outputs])
    choice = trials.choose("cupy")
    assert choice.taken == []
    assert all("answer" in finding.detail for finding in choice.findings[1:])


def test_auto_takes_only_the_work_that_was_faster_and_a_named_backend_takes_all(monkeypatch):
    pretend(monkeypatch)
    recogniser, symbols, palettes, table = (1, 0.5), (1, 9), (1, 3), (1, 0.9, 0.2)  # on the CPU, then on the device
    times = iter([*recogniser, *symbols, *palettes, *table])
    monkeypatch.setattr(trials, "seconds", lambda work: work() and next(times))
    choice = trials.choose("auto")
    assert choice.summary == "on cuda: recogniser; on cpu: symbols, palettes; on stand-in: tables"
    assert choice.tables.least_cells > 0
    assert unchart.use_backend("cupy") == ["recogniser", "symbols", "palettes", "tables"]


def test_a_result_names_what_really_ran(monkeypatch):
    lost = []

    def answer(value):
        if lost:
            raise MemoryError("out of device memory")
        return value

    pretend(monkeypatch, answer, answer)
    unchart.use_backend("cupy")
    found = unchart.extract(chart_png())
    lost.append(True)
    retried = unchart.extract(chart_png())
    assert (found.provider, found.backend, retried.provider, retried.backend) == ("cuda", "stand-in", "cpu", "cpu")
    assert len(found.charts[0].series) == len(retried.charts[0].series)


def test_a_table_goes_to_the_device_if_it_is_large_and_comes_back_if_that_fails(monkeypatch, blobs):
    faults = []
    pretend(monkeypatch, lambda array: faults.pop()() if faults else array)
    device.select(device.Tables("cupy", least_cells=600))

    def backend(rows):
        return tables.analyse(tables.of_rows(blobs(rows).points), Settings(max_k=6)).backend

    assert (backend(150), backend(200)) == ("cpu", "stand-in")
    faults.append(lambda: 1 / 0)
    assert backend(200) == "cpu"


def test_a_session_that_fell_back_to_the_cpu_is_not_taken_for_cuda(monkeypatch):
    session = models.session("symbols").cpu
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [gpu_device.CUDA])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *_, **__: session)
    with pytest.raises(RuntimeError, match="could not start CUDA"):
        gpu_device.on_cuda("symbols")


def test_cupy_gets_its_memory_pool_back_from_cuml(monkeypatch):
    allocators = []
    cuda, pool = SimpleNamespace(set_allocator=allocators.append), SimpleNamespace(malloc="pooled")
    monkeypatch.setitem(sys.modules, "cuml.cluster", SimpleNamespace())
    monkeypatch.setitem(
        sys.modules, "cupy", SimpleNamespace(cuda=cuda, get_default_memory_pool=lambda: pool, asnumpy=None)
    )
    device.load("cuml")
    assert allocators == ["pooled"]


def test_a_cpu_loads_a_models_int8_twin(monkeypatch, tmp_path):
    monkeypatch.setattr(models, "FOLDER", tmp_path)
    (tmp_path / "twinned.int8.onnx").touch()
    assert (models.cpu_path("twinned").name, models.path_of("twinned").name) == ("twinned.int8.onnx", "twinned.onnx")
    assert models.cpu_path("single").name == "single.onnx"


@pytest.mark.parametrize("settings", [Settings(resolution=6), Settings(), Settings("gmm")])
def test_gpu_fits_match_the_cpu(gpu, blobs, settings):
    samples = [blobs(200 + seed, seed, heaviest=9) for seed in range(8)]
    expected = fit_many(samples, [settings] * 8)
    assert offload.PALETTES in unchart.use_backend(gpu)
    for found, wanted in zip(fit_many(samples, [settings] * 8), expected, strict=True):
        assert found.backend != "cpu"
        assert found.centers == pytest.approx(wanted.centers, abs=1e-3)


@pytest.mark.parametrize("method", ["kmeans", "gmm", "dbscan", "optics"])
def test_gpu_tables_match_the_cpu(gpu, blobs, method):
    table = tables.of_rows(blobs(50_010).points[np.arange(50_010) % 5 <= np.arange(50_010) // 10_002])
    expected = tables.analyse(table, Settings(method))
    assert "tables" in unchart.use_backend(gpu)
    found = tables.analyse(table, Settings(method))
    assert (found.backend, found.labels) == (gpu, expected.labels)


def test_gpu_networks_match_the_cpu():
    if gpu_device.CUDA not in onnxruntime.get_available_providers():
        pytest.skip("no GPU: ONNX Runtime has no CUDA provider")
    assert set(PACKINGS) <= set(unchart.use_backend("cupy"))
    assert unchart.extract(chart_png()).provider == "cuda"
    inputs = {"sketch": np.random.default_rng(0).uniform(0, 255, (2, 3, 96, 96)).astype(np.float32)}
    wanted = models.on_cpu(models.path_of("trend")).run(None, inputs)[0]
    assert gpu_device.on_cuda("trend").run(None, inputs)[0] == pytest.approx(wanted, abs=1e-4)
