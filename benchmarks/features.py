"""Every feature on a small and a large input, by each way in: python -m benchmarks.features [NAME...].

Prints milliseconds of CPU, over all the processes that take part. The command's include its start.
"""

import io
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

import unchart
from benchmarks import growth
from benchmarks.charts import one_thread
from benchmarks.service import cpu_seconds
from tests.deployment import UNCHART, WAIT, Deployment, chart_png, png_of
from unchart import restore, tables
from unchart.cluster import Settings
from unchart.export.formats import Format, export
from unchart.intake import open_document
from unchart.similar import Collection, outline, series_item
from unchart.trend import of_values
from unchart_workers.engine import start_engine
from unchart_workers.pictures import picture_as_sent

EXPORTS: tuple[Format, ...] = ("csv", "table", "markdown", "overlay", "crop", "wpd")


@dataclass
class Case:
    name: str
    python: Callable[[], object] | None
    route: str
    request: dict[str, Any] = field(default_factory=dict)
    command: str | None = None  # which takes the request's content as a file
    method: str = "POST"


def cases(size: str, job_of: Callable[[bytes], dict[str, Any]]) -> Iterator[Case]:
    large, chance = size == "large", np.random.default_rng(0)
    png = png_of(Image.open(io.BytesIO(chart_png())).resize((4200, 2800))) if large else chart_png()
    pdf, svg = growth.pages(20 if large else 1), growth.markers(3000 if large else 30, "svg")
    for name, file in {"png": png, "pdf": pdf, "svg": svg}.items():
        yield Case(f"extract {name}", partial(unchart.extract, file), "/extract", {"content": file}, "extract")
    yield Case("clean", lambda: restore.clean(open_document(png).page(1, False)), "/clean", {"content": png}, "clean")
    yield Case("outline", lambda: outline(open_document(png).page(1).rgb, "radial"), "/outline", {"content": png})
    values = chance.normal(size=100_000 if large else 50).cumsum().tolist()
    yield Case("trend", partial(of_values, values, None), "/trend", {"json": {"values": values}})
    rows = chance.normal(size=(100_000 if large else 200, 8))
    np.savetxt(csv := io.BytesIO(), rows + 6 * chance.integers(0, 4, (len(rows), 1)), "%.4f", ",")
    table = {"files": {"vectors": csv.getvalue()}}
    yield Case("clusters", lambda: tables.analyse(tables.read(csv.getvalue()), Settings()), "/clusters", table)

    walks = chance.normal(size=(10_000 if large else 20, 64)).cumsum(axis=1).round(3).tolist()
    collection, items = Collection(), [{"id": str(index), "values": walk} for index, walk in enumerate(walks)]

    def add() -> None:
        collection.add([series_item(item["id"], item["values"]) for item in items])

    yield Case("add", add, f"/collections/{size}/items", {"json": items})
    query = {"json": {"values": walks[0]}}
    yield Case("search", partial(collection.search, walks[0]), f"/collections/{size}/search", query)

    job = job_of(svg)
    result, route = unchart.Result.model_validate(job["result"]), f"/jobs/{job['id']}"
    for form in EXPORTS:
        write = partial(export, result, form, "chart", partial(picture_as_sent, svg), chart=0)
        yield Case(f"export {form}", write, f"{route}/result?format={form}&chart=0", method="GET")
    charts = [chart | {"title": "Corrected"} for chart in job["result"]["charts"]]
    yield Case("correct", None, f"{route}/charts", {"json": {"charts": charts}}, method="PUT")


def spent(clock: Callable[[], float], work: Callable[[], object] | None) -> str:
    if work is None:
        return ""
    start = clock()
    work()
    return f"{1000 * (clock() - start):.0f}"


def main() -> None:
    one_thread()
    start_engine(warm=True)
    with Deployment() as deployment:
        server, http, file = partial(cpu_seconds, deployment.serve().pid), deployment.http, deployment.folder / "input"
        http.headers.update(WAIT)

        def ask(case: Case) -> None:
            answer = http.request(case.method, case.route, **case.request).raise_for_status()
            assert case.method == "GET" or answer.json()["status"] == "succeeded", answer.text

        def command(case: Case) -> None:
            file.write_bytes(case.request["content"])
            words = [*UNCHART, str(case.command), file, "--out", deployment.folder / "out"]
            subprocess.run(words, capture_output=True, check=True)

        print(f"{'':<24}{'Python':>8}{'HTTP':>8}{'command':>8}")
        for size in ("small", "large"):
            for case in cases(size, lambda content: http.post("/extract", content=content).json()):
                if case.name.split()[0] not in (sys.argv[1:] or case.name.split()):
                    continue
                if size == "small":  # the first of its kind imports and compiles
                    spent(server, case.python), ask(case)
                times = spent(time.process_time, case.python), spent(server, partial(ask, case))
                last = spent(lambda: sum(os.times()[2:4]), partial(command, case) if case.command else None)
                print(f"{f'{case.name}, {size}':<24}{times[0]:>8}{times[1]:>8}{last:>8}", flush=True)


if __name__ == "__main__":
    main()
