"""What the service costs: `python -m benchmarks.service [NAME...]`. Reads peak memory from /proc, so needs Linux."""

import asyncio
import io
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in a worker

import psutil
from PIL import Image
from redis import Redis

import unchart
from tests.deployment import BLANK, UNCHART, WAIT, Deployment, chart_png, png_of
from tests.service.packing import declaring, tarred, zipped

CHARTS = 30
UPLOADS = 2000
CONNECTIONS = 20


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants."""
    root = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in (root, *root.children(recursive=True)))


def peak_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def timed(work: Callable[..., object], *args: object, **kwargs: object) -> float:
    start = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - start


def read(png: bytes) -> None:
    next(unchart.extract_many([png]))


def round_trip() -> None:
    """A job that takes no time, so that all of its time is the service's."""
    with Deployment() as deployment:
        pid, request = deployment.serve().pid, {"json": {"values": [1, 2, 3, 4]}, "headers": WAIT}
        deployment.http.post("/trend", **request)
        start = cpu_seconds(pid)
        times = [timed(deployment.http.post, "/trend", **request) for _ in range(200)]
        cpu = (cpu_seconds(pid) - start) / len(times)
        print(f"a trivial job takes {1000 * statistics.median(times):.1f} ms (median), and {1000 * cpu:.1f} ms of CPU")


def overhead() -> None:
    """One worker process against the same charts in this process."""
    charts = [chart_png(seed, ("line", "bar")[seed % 2]) for seed in range(CHARTS)]
    with Deployment() as deployment:
        pid, post = deployment.serve().pid, deployment.http.post
        for png in charts[:6]:
            read(png)
            post("/extract", content=png, headers=WAIT)
        added = [timed(post, "/extract", content=png, headers=WAIT) - timed(read, png) for png in charts]
        print(f"a single request adds {1000 * statistics.median(added):.1f} ms (median of {CHARTS} pairs)")

        start = time.process_time()
        direct, direct_cpu = sum(timed(read, png) for png in charts), time.process_time() - start
        start = cpu_seconds(pid)
        batch = timed(post, "/batches", files=[("images", png) for png in charts], headers=WAIT)
        batch_cpu = cpu_seconds(pid) - start
        print(f"a batch runs at {direct / batch:.0%} of the in-process rate ({1000 * direct / CHARTS:.0f} ms a chart)")
        print(
            f"CPU a chart: {1000 * batch_cpu / CHARTS:.1f} ms in all parts, {1000 * direct_cpu / CHARTS:.1f} in process"
        )

        post("/batches", files=[("images", png) for png in charts * 10])
        waits = [timed(post, "/extract", content=png, headers=WAIT) for png in charts[:10]]
        print(
            f"behind a batch, a single request takes {statistics.median(waits):.2f} s, and at most {max(waits):.2f} s"
        )


def uploads() -> None:
    """Bare sockets, so that the sender takes little of the machine. No worker runs."""
    body = b'--b\r\nContent-Disposition: form-data; name="image"; filename="a.png"\r\n\r\n%b\r\n--b--\r\n' % chart_png()
    head = b"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: multipart/form-data; boundary=b\r\n"
    request = head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body)

    async def caller(port: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for _ in range(UPLOADS // CONNECTIONS):
            writer.write(request)
            headers = await reader.readuntil(b"\r\n\r\n")
            assert headers.startswith(b"HTTP/1.1 202"), headers
            await reader.readexactly(int(headers.partition(b"content-length:")[2].split()[0]))
        writer.close()

    async def callers(port: int) -> None:
        await asyncio.gather(*(caller(port) for _ in range(CONNECTIONS)))

    with Deployment() as deployment:
        deployment.redis()
        pid = deployment.gateway().pid
        start = cpu_seconds(pid)
        seconds = timed(asyncio.run, callers(deployment.port))
        cpu = 1000 * (cpu_seconds(pid) - start) / UPLOADS
        print(f"{UPLOADS / seconds:.0f} uploads a second of {len(body) // 1024} KB", end="; ")
        print(f"the gateway takes {cpu:.2f} ms of CPU each and peaks at {peak_mb(pid):.0f} MB")


def batch_memory() -> None:
    for count in (1000, 10_000):
        archive = zipped({f"charts/{number}.png": BLANK for number in range(count)})
        with Deployment() as deployment:
            deployment.redis()
            pid = deployment.gateway().pid
            with Redis.from_url(deployment.given["redis_url"]) as redis:
                before, start, cpu = redis.info()["used_memory"], time.perf_counter(), cpu_seconds(pid)
                assert deployment.http.post("/batches", files={"archive": archive}).json()["total"] == count
                seconds, each = time.perf_counter() - start, (redis.info()["used_memory"] - before) / count
            print(f"{count} files: taken in {seconds:.1f} s with {cpu_seconds(pid) - cpu:.1f} s of CPU", end=", ")
            print(f"peak {peak_mb(pid):.0f} MB, {each:.0f} B of Redis each")


def overlays() -> None:
    """A picture of ordinary size, and the largest of all."""
    chart = Image.open(io.BytesIO(chart_png())).convert("RGBA")
    with Deployment() as deployment:
        parts = psutil.Process(deployment.serve().pid).children()
        [gateway] = (part for part in parts if "gateway" in part.cmdline())
        for size in ((1500, 1000), (8500, 5800)):
            job = deployment.http.post("/extract", content=png_of(chart.resize(size)), headers=WAIT).json()
            answer = deployment.http.get(f"/jobs/{job['id']}/result?format=overlay").raise_for_status()
            seconds, peak = answer.elapsed.total_seconds(), peak_mb(gateway.pid)
            print(f"an overlay of {size[0]} x {size[1]}: {seconds:.1f} s, gateway peak {peak:.0f} MB")


def refusals() -> None:
    zeros = dict.fromkeys((f"{number}.png" for number in range(30)), bytes(20 * 2**20))
    cases = {
        "zip of 600 MB of zeros": ("/batches", zipped(zeros, level=9)),
        "tar.gz of 600 MB of zeros": ("/batches", tarred(zeros)),
        "tar that declares a terabyte": ("/batches", declaring(2**40)),
        "zip of 200,000 entries": ("/batches", zipped({str(number): b"" for number in range(200_000)}, 0)),
        "path that climbs out": ("/batches", zipped({"../a.png": BLANK})),
        "100 MB image": ("/extract", bytes(100 * 2**20)),
        "endless image": ("/extract", iter(lambda: bytes(2**20), None)),
        "endless batch": ("/batches", iter(lambda: bytes(2**20), None)),
    }
    with Deployment() as deployment:
        deployment.redis()
        pid = deployment.gateway().pid
        for name, (path, content) in cases.items():
            start = time.perf_counter()
            code = deployment.http.post(path, content=content).json()["code"]
            print(f"{name}: {code} in {time.perf_counter() - start:.2f} s, gateway peak {peak_mb(pid):.0f} MB")


def start_up() -> None:
    """With Python's and Numba's caches filled by an earlier run."""
    with Deployment() as deployment:
        path = deployment.folder / "chart.png"
        path.write_bytes(chart_png())
        for arguments in (["--help"], ["extract", str(path)]):
            start = sum(os.times()[2:4])
            runs = [timed(subprocess.run, [*UNCHART, *arguments], capture_output=True, check=True) for _ in range(3)]
            cpu = (sum(os.times()[2:4]) - start) / len(runs)
            print(f"unchart {arguments[0]}: {min(runs):.2f} s (best of 3), {cpu:.2f} s of CPU")
        start = time.perf_counter()
        pid = deployment.serve().pid
        print(
            f"unchart serve: ready in {time.perf_counter() - start:.1f} s, {cpu_seconds(pid):.1f} s of CPU in all parts"
        )


BENCHMARKS = {
    function.__name__: function
    for function in (round_trip, overhead, uploads, batch_memory, overlays, refusals, start_up)
}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or BENCHMARKS:
        print(f"# {chosen}")
        BENCHMARKS[chosen]()
