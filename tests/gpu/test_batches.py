"""The GPU's batched code, on the CPU: a batch gives the results of one at a time."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import unchart
from tests.deployment import BLANK, chart_png, eventually
from tests.engine.drawing import drawing
from unchart import models, offload
from unchart.cluster import Settings, fit_many
from unchart.gpu.batcher import Batcher
from unchart.gpu.packing import PACKINGS, Stack
from unchart.gpu.trials import choose

SHAPES = {
    "layout": [(1, 3, 96, 160), (1, 3, 128, 256), (1, 3, 32, 224)],
    "recogniser": [(1, 1, 24, 40), (1, 1, 24, 612), (1, 1, 24, 128)],
    "symbols": [(5, 3, 24, 24), (1, 3, 24, 24), (11, 3, 24, 24)],
    "trend": [(4, 3, 96, 96)] * 3,
    "general": [(1, 3, 48, 64)] * 3,
    "shade": [(1, 4, 32, 64)] * 3,
    "clean": [(1, 8, 32, 48)] * 3,
}


def sample(name, shape):
    count, planes, *sides = shape
    as_bytes = getattr(PACKINGS[name], "as_bytes", False)
    return replace(PACKINGS[name], typical=(count, *sides, planes) if as_bytes else (count, planes, *sides)).sample()


def values(result):
    return [point.y for chart in result.charts for series in chart.series for point in series.points]


@pytest.mark.parametrize("name", PACKINGS)
def test_a_network_answers_the_same_in_any_batch(name):
    network = choose("batched").networks[name]
    inputs = [sample(name, shape)[..., ::step].copy() for shape, step in zip(SHAPES[name], (1, -1, 1), strict=True)]
    assert len({PACKINGS[name].key(one.shape) for one in inputs}) == 1
    for one, together in zip(inputs, network.run(inputs), strict=True):
        unpadded = models.session(name).run(None, {network.input_name: one})
        assert [output.shape for output in together] == [output.shape for output in unpadded]
        for found, wanted in zip(together, network.run([one])[0], strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-4, rtol=1e-4)


def test_bytes_are_padded_with_blank_paper_and_maps_of_any_stride_are_cut_back():
    seen = []

    def network(batch):
        seen.append(batch)
        return [batch.transpose(0, 3, 1, 2)[..., ::stride, ::stride] for stride in (2, 4)]

    inputs = [np.full((1, rows, 96, 4), rows, np.uint8) for rows in (32, 64, 128)]
    outputs = Stack((1, 32, 32, 4), step=128, as_bytes=True).run(network, inputs)
    assert (seen[0].shape, seen[0][3].min(), seen[0][0, 32:].max()) == ((4, 128, 128, 4), 128, 128)
    assert [(maps.shape, np.unique(maps).tolist()) for maps in outputs[1]] == [
        ((1, 4, 32, 48), [64]),
        ((1, 4, 16, 24), [64]),
    ]


def test_the_typical_inputs_fit_their_networks():
    for name, network in choose("batched").networks.items():
        assert network.run([PACKINGS[name].sample()])[0][0].size


def test_ordinary_charts_are_padded_to_a_few_sizes():
    sides = [(rows, columns) for rows in range(320, 800, 32) for columns in range(rows, 1200, 32)]
    ordinary = [size for size in sides if 250_000 < size[0] * size[1] < 450_000]
    assert (
        len(ordinary) > 100
        and len({PACKINGS["layout"].key(sample("layout", (0, 3, *size)).shape) for size in ordinary}) <= 20
    )


def test_palettes_of_several_callers_are_those_of_each_alone(blobs):
    kinds = [Settings(resolution=6), Settings("gmm", k=5), Settings(k=3)]
    requests = [[(blobs(60 + 9 * seed, seed), kinds[(seed + n) % 3]) for n in range(1 + seed % 2)] for seed in range(6)]
    answers = choose("batched").batched.run_batch((offload.PALETTES, ()), requests)
    for request, answer in zip(requests, answers, strict=True):
        for found, wanted in zip(answer, fit_many(*zip(*request, strict=True)), strict=True):
            assert found.labels.tolist() == wanted.labels.tolist()
            assert found.centers == pytest.approx(wanted.centers)


def test_requests_that_come_during_a_batch_make_the_next_and_share_its_fate():
    batches, held = [], threading.Event()

    def run_batch(key, requests):
        batches.append((key, sorted(requests)))
        if requests == [0]:
            held.wait()
        return [12 // request if key == "divide" else request for request in requests]

    batcher = Batcher(run_batch)
    with ThreadPoolExecutor(8) as pool:
        first = pool.submit(batcher.run, "divide", 0)
        eventually(lambda: batches)
        others = [pool.submit(batcher.run, "divide", request) for request in (1, 2, 3)]
        eventually(lambda: batcher.waiting == 3)
        assert batcher.run("keep", 7) == 7
        held.set()
    assert isinstance(first.exception(), ZeroDivisionError)
    assert [other.result() for other in others] == [12, 6, 4]
    assert batches == [("divide", [0]), ("keep", [7]), ("divide", [1, 2, 3])]


def test_files_read_together_give_what_each_gives_alone():
    with drawing() as plot:
        plot.ax.bar(["North", "South", "East"], [31, 12, 24])
        plot.figure.savefig(pdf := io.BytesIO(), format="pdf")
    pictures = [chart_png(1, "line"), chart_png(2, "scatter"), chart_png(3, "bar")]
    sources = [pdf.getvalue(), *pictures, BLANK, pdf.getvalue(), pictures[0]]
    plain = list(unchart.extract_many(sources))

    unchart.use_backend("batched")
    alone = [next(unchart.extract_many([source])) for source in sources]
    together = list(unchart.extract_many(iter(sources)))
    assert [type(result) for result in together] == [type(result) for result in plain]
    for found, own, unpadded in zip(together, alone, plain, strict=True):
        if isinstance(found, unchart.Result):
            assert found.provider == found.backend == "cpu"
            assert values(found) == pytest.approx(values(own), rel=1e-4)
            assert values(found) == pytest.approx(values(unpadded), abs=0.005 * np.ptp(values(unpadded)))


def test_extract_many_fills_a_batch():
    device, sizes = choose("batched").batched, []

    def run_batch(key, requests):
        if not sizes:
            eventually(lambda: len(requests) + device.batcher.waiting == 3)
        sizes.append(len(requests))
        return device.run_batch(key, requests)

    device.batcher = Batcher(run_batch)
    offload.attach(device)
    first, *others = map(values, unchart.extract_many([chart_png()] * 3))
    assert max(sizes[:2]) > 1
    assert others == [pytest.approx(first, rel=1e-4)] * 2


def test_the_pages_of_a_file_are_read_together_and_come_in_order():
    chart, file = Image.open(io.BytesIO(chart_png())), io.BytesIO()
    chart.save(file, "TIFF", save_all=True, append_images=[Image.new("RGB", (90, 60), "white"), chart])
    assert "layout" in unchart.use_backend("batched")
    result = unchart.extract(file.getvalue())
    assert ([page.page for page in result.pages], [chart.page for chart in result.charts]) == ([1, 2, 3], [1, 3])
