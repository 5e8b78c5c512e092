"""Curves at the places that the caller asks for."""

from collections.abc import Sequence

from unchart.coordinates.calibration import Calibration
from unchart.schema.options import SampleAt, SampleCount
from unchart.series.marks import Trace
from unchart.series.values import resampled as resampled_at


def resampled(
    traces: Sequence[Trace], sampling: SampleCount | SampleAt, calibration: Calibration | None
) -> list[Trace]:
    return [resampled_at(trace, sampling, calibration) for trace in traces]
