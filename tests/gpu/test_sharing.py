"""One process holds the device for a pool."""

import json
import os
import time
from multiprocessing.connection import Listener, Pipe

import numpy as np
import psutil
import pytest

import unchart
from tests.deployment import WAIT, Deployment, chart_png, eventually
from unchart import offload
from unchart.cluster.device import ON_THE_CPU
from unchart.gpu import channel, link
from unchart.gpu.channel import Channel
from unchart.gpu.link import Link, RemoteDevice
from unchart_workers.shared_gpu import shared_gpu


def device_of(pid):
    children = psutil.Process(pid).children(recursive=True)
    return next((child for child in children if "unchart.gpu.server" in child.cmdline()), None)


def test_arrays_of_any_size_and_layout_cross_a_channel(monkeypatch):
    monkeypatch.setattr(channel, "SHARED_BYTES", 50_000)
    near, far = Pipe()
    ours, theirs = Channel.opened(near), Channel.accepted(far)
    table = np.arange(12_000, dtype=np.float32).reshape(100, 120)
    sent = [table[::2, 3:].T, np.arange(3), table, np.empty((0, 3)), table[50:]]
    ours.send(sent)
    received = theirs.receive()
    theirs.send(np.zeros(5000))
    assert not ours.receive().any()
    assert all(np.array_equal(a, b) and a.dtype == b.dtype for a, b in zip(sent, received, strict=True))


def test_no_process_is_started_for_the_cpu():
    with shared_gpu("cpu") as found:
        assert (found, device_of(os.getpid())) == ("", None)


def test_a_pool_outlives_its_device_and_gets_it_back(caplog):
    unchart.use_backend("batched")
    wanted = unchart.extract(chart_png()).model_dump()
    with shared_gpu("batched") as found:
        offload.attach(remote := RemoteDevice(Link.model_validate_json(found)))
        assert (unchart.extract(chart_png()).model_dump(), caplog.messages) == (wanted, [])

        assert offload.attempt("symbols", np.zeros((1, 9, 9, 9), np.float32)) is None
        patch = np.zeros((1, 3, 24, 24), np.float32)
        assert offload.attempt("symbols", patch)

        device_of(os.getpid()).kill()
        assert unchart.extract(chart_png()).charts
        assert "runs on the CPU" in caplog.text
        assert eventually(lambda: offload.attempt("symbols", patch))
        remote.close()
    assert device_of(os.getpid()) is None


def test_a_device_that_hangs_is_left_alone_for_a_while(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(link, "ANSWER_SECONDS", 0.01)
    with Listener(str(tmp_path_factory.mktemp("gpu") / "socket")) as listener:
        remote = RemoteDevice(Link(address=listener.address, works=["trend"], tables=ON_THE_CPU))
        with pytest.raises(TimeoutError):
            remote.run("trend", None)
    assert remote.works == []
    later = time.monotonic() + link.REST_SECONDS
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert remote.works == ["trend"]


def test_a_worker_reads_its_jobs_through_the_shared_device():
    unchart.use_backend("batched")
    wanted = json.loads(unchart.extract(chart_png()).model_dump_json())
    with Deployment(backend="batched") as deployment:
        device = device_of(deployment.serve(workers=2).pid)
        job = deployment.http.post("/extract", files={"image": chart_png()}, headers=WAIT).json()
        assert job["result"] == wanted
        assert "runs on the CPU" not in deployment.log
    assert not device.is_running()
