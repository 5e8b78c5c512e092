"""The start-up check. Work goes to a device that does it right and, unless the operator insists, faster."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from unchart import models
from unchart.cluster import device, whole
from unchart.cluster.device import Backend, Tables
from unchart.cluster.fit import fit_grouped, fit_on
from unchart.cluster.problem import Sample, Settings
from unchart.gpu.device import BatchedDevice, Network, on_cuda
from unchart.gpu.packing import PACKINGS
from unchart.offload import PALETTES

LIBRARIES = ("cuml", "cupy")  # one that is asked for and fails gives way to the next
WORTHWHILE = 2.0  # times one core's speed, since work also has to travel to the device's process and wait its turn
BATCH = 4  # requests in a timed batch: about what gathers while a many-core worker's last one runs
TABLE_ROWS, TABLE_COLUMNS, TABLE_CLUSTERS = 100_000, 16, 16  # of the timed table; `auto` keeps smaller ones on the CPU
TOLERANCE = 0.01  # between a network's outputs on the device and on the CPU


@dataclass
class Finding:
    name: str
    needed: bool  # the operator asked for it
    used: bool = False
    detail: str = ""


@dataclass
class Choice:
    networks: dict[str, Network] = field(default_factory=dict)
    palettes: Backend | None = None
    tables: Tables = device.ON_THE_CPU
    findings: list[Finding] = field(default_factory=list)

    @property
    def batched(self) -> BatchedDevice:
        return BatchedDevice(self.networks, self.palettes)

    @property
    def taken(self) -> list[str]:
        return self.batched.works + ["tables"] * (self.tables.backend != "cpu")

    @property
    def summary(self) -> str:
        """Where each work runs."""
        places = {name: self.networks[name].provider if name in self.networks else "cpu" for name in PACKINGS}
        places |= {PALETTES: self.palettes.name if self.palettes else "cpu", "tables": self.tables.backend}
        return "; ".join(
            f"on {place}: {', '.join(work for work in places if places[work] == place)}"
            for place in dict.fromkeys(places.values())
        )

    @contextmanager
    def trial(self, name: str, needed: bool = False) -> Iterator[Finding]:
        """Whatever goes wrong in it is only a finding."""
        self.findings.append(finding := Finding(name, needed))
        try:
            yield finding
        except ModuleNotFoundError as error:
            finding.detail = f"{error.name} is not installed"
        except Exception as error:
            finding.detail = f"{type(error).__name__}: {error}"


def choose(backend: str) -> Choice:
    choice, timed = Choice(), backend == "auto"
    _try_library(choice, "cpu", backend)
    if backend == "batched":
        choice.networks = {name: Network(name, models.session(name).cpu) for name in PACKINGS}
        choice.palettes = replace(device.CPU, batch_cells=device.GPU_CELLS)
    if backend not in ("auto", *LIBRARIES):
        return choice
    for name in PACKINGS:
        with choice.trial(f"network {name} on cuda") as finding:
            _try_network(choice, finding, name, timed)
    names = LIBRARIES if timed else LIBRARIES[LIBRARIES.index(backend) :]
    working = [loaded for name in names if (loaded := _try_library(choice, name, backend))]
    if working and timed:
        _time_clustering(choice, working)
    elif working:
        choice.palettes, choice.tables = working[0], Tables(working[0].name)
    return choice


def _try_library(choice: Choice, name: str, asked: str) -> Backend | None:
    with choice.trial(f"backend {name}", needed=name in ("cpu", asked)) as finding:
        loaded = replace(device.load(name), one_by_one=name == asked == "cuml")
        _solve_known_problem(loaded)
        finding.used, finding.detail = True, "found the three clusters of a known problem"
    return loaded if finding.used else None


def _try_network(choice: Choice, finding: Finding, name: str, timed: bool) -> None:
    network = Network(name, on_cuda(name))
    sample = PACKINGS[name].sample()
    exact = Network(name, models.on_cpu(models.path_of(name)))  # not the int8 twin
    [found], [wanted] = network.run([sample]), exact.run([sample])
    if not all(np.allclose(a, b, TOLERANCE, TOLERANCE) for a, b in zip(found, wanted, strict=True)):
        raise ArithmeticError("its answer is not the CPU's")
    finding.used, finding.detail = True, "gave the CPU's answer"
    if timed:
        alone = partial(models.session(name).cpu.run, None, {network.input_name: sample})
        _judge(finding, BATCH * seconds(alone), seconds(partial(network.run, [sample] * BATCH)))
    if finding.used:
        choice.networks[name] = network


def _time_clustering(choice: Choice, working: list[Backend]) -> None:
    chance = np.random.default_rng(0)
    with choice.trial(f"{PALETTES} on {working[-1].name}") as finding:
        inks = chance.uniform(0, 255, (4, 3)).repeat(50, axis=0)
        palette = Sample(chance.normal(inks, 3), np.ones(len(inks))), Settings(resolution=15, max_k=24)
        alone = seconds(partial(fit_grouped, [palette], device.CPU))
        _judge(finding, BATCH * alone, seconds(partial(fit_grouped, [palette] * BATCH, working[-1])))
        choice.palettes = working[-1] if finding.used else None
    points = chance.standard_normal((TABLE_ROWS, TABLE_COLUMNS), np.float32)
    fit = partial(whole.lloyd, Sample(points, np.ones(TABLE_ROWS)), points[:TABLE_CLUSTERS])
    on_cpu, best = seconds(partial(fit, device.CPU)), np.inf
    for backend in working:
        with choice.trial(f"tables on {backend.name}") as finding:
            _judge(finding, on_cpu, taken := seconds(partial(fit, backend)))
            if finding.used and taken < best:
                choice.tables, best = Tables(backend.name, points.size), taken


def _judge(finding: Finding, on_cpu: float, on_device: float) -> None:
    finding.used = on_cpu >= WORTHWHILE * on_device
    finding.detail = f"{on_cpu / on_device:.1f} times as fast as one core, where {WORTHWHILE:g} is worthwhile"


def seconds(work: Callable[[], object]) -> float:
    """The best of a few runs by the wall clock. The first loads and compiles."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _solve_known_problem(backend: Backend) -> None:
    centres = np.array([[0.0, 0.0], [10.0, 0.0], [0.0, 10.0]])
    points = (centres[:, None] + [[1, 0], [-1, 0], [0, 1], [0, -1]]).reshape(-1, 2)
    sample = Sample(points, np.repeat([3.0, 2.0, 1.0], 4))
    answers = [
        fit_on([sample], settings, backend)[0].centers
        for settings in (Settings(resolution=3), Settings("gmm", k=3), Settings("dbscan", resolution=6))
    ]
    answers.append(whole.lloyd(Sample(points.astype(np.float32), sample.weights), centres + 1, backend).centers)
    if not all(answer.shape == centres.shape and np.allclose(answer, centres, atol=1e-3) for answer in answers):
        raise ArithmeticError("it gave a wrong answer to a known problem")
