"""The counters that workers add to the ledger, and their Prometheus form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from unchart_workers.ledger.values import Stats

BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600, inf)


def increments(seconds: float, stages: Mapping[str, float]) -> dict[str, float]:
    """What one finished job adds."""
    bucket = next(bound for bound in BUCKETS if seconds <= bound)
    return {f"bucket|{bucket}": 1, "seconds": seconds} | {f"stage|{name}": spent for name, spent in stages.items()}


@dataclass(frozen=True)
class Snapshot(Collector):
    """The figures cover the whole deployment, so any gateway gives the same."""

    stats: Stats

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("unchart_worker_processes", "Worker processes that take jobs.", self.stats.slots)
        yield GaugeMetricFamily("unchart_busy_processes", "Worker processes that hold jobs.", self.stats.running)
        yield GaugeMetricFamily("unchart_webhooks_pending", "Webhooks not yet delivered.", self.stats.webhooks)
        depth = GaugeMetricFamily("unchart_queue_depth", "Queued jobs.", labels=["lane"])
        age = GaugeMetricFamily("unchart_queue_age_seconds", "Age of the oldest queued job.", labels=["lane"])
        for name, lane in sorted(self.stats.lanes.items()):
            depth.add_metric([name], lane.depth)
            age.add_metric([name], lane.age)
        yield from (depth, age, self._durations())
        yield self._counter("jobs", "unchart_jobs", "Finished jobs.", ["kind", "status", "code"])
        yield self._counter("stage", "unchart_stage_seconds", "Time spent in each stage.", ["stage"])

    def _counter(self, prefix: str, name: str, meaning: str, labels: list[str]) -> Metric:
        family = CounterMetricFamily(name, meaning, labels=labels)
        for field, value in sorted(self.stats.counters.items()):
            head, *values = field.split("|")
            if head == prefix:
                family.add_metric(values, value)
        return family

    def _durations(self) -> Metric:
        counters, total, buckets = self.stats.counters, 0.0, []
        for bound in BUCKETS:
            total += counters.get(f"bucket|{bound}", 0)
            buckets.append((floatToGoString(bound), total))  # type: ignore[no-untyped-call]
        meaning = "Time that a worker spent on a job."
        return HistogramMetricFamily("unchart_job_seconds", meaning, buckets, counters.get("seconds", 0))
