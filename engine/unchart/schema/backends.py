"""Where the work may run."""

from typing import Literal

BackendName = Literal["auto", "cuml", "cupy", "cpu", "batched"]  # the last is the GPU's code, run on the CPU
