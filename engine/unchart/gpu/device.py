"""A device in this process: networks and palettes, run in batches for whichever threads ask."""

from collections.abc import Mapping
from typing import Any

import onnxruntime

from unchart import models
from unchart.cluster.device import Backend
from unchart.cluster.fit import fit_grouped
from unchart.gpu.batcher import Batcher
from unchart.gpu.packing import PACKINGS, Shape, Tensor
from unchart.offload import PALETTES

CUDA = "CUDAExecutionProvider"
CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default tries every algorithm on each new input size
    "use_tf32": "0",  # full precision, so that readings match the CPU's
}
MOST_INPUTS = 8  # in one run of a network, which bounds its memory


class Network:
    """An open model, and the way to pack its inputs."""

    def __init__(self, name: str, session: onnxruntime.InferenceSession) -> None:
        self._session, self._packing, [declared] = session, PACKINGS[name], session.get_inputs()
        self._most = MOST_INPUTS if self._packing.fits(declared.shape) else 1
        self.input_name: str = declared.name
        self.provider = "cuda" if session.get_providers()[0] == CUDA else "cpu"

    def run(self, inputs: list[Tensor]) -> list[list[Tensor]]:
        """The outputs for each of some inputs of one key."""
        batches = (inputs[start : start + self._most] for start in range(0, len(inputs), self._most))
        return [outputs for batch in batches for outputs in self._packing.run(self._run_packed, batch)]

    def _run_packed(self, batch: Tensor) -> Any:
        return self._session.run(None, {self.input_name: batch})


def on_cuda(name: str) -> onnxruntime.InferenceSession:
    """ONNX Runtime would fall back to the CPU without raising."""
    if CUDA not in onnxruntime.get_available_providers():
        raise ModuleNotFoundError(name="onnxruntime-gpu")
    onnxruntime.preload_dlls()  # finds CUDA and cuDNN where they were installed as wheels
    path = str(models.path_of(name))
    session = onnxruntime.InferenceSession(path, models.session_options(), providers=[(CUDA, CUDA_OPTIONS)])
    if session.get_providers()[0] != CUDA:
        raise RuntimeError("ONNX Runtime could not start CUDA")
    session.disable_fallback()
    return session


class BatchedDevice:
    """An `offload.Device`. A network answers with its provider and its outputs, and palettes with their clusterings."""

    callers = MOST_INPUTS

    def __init__(self, networks: Mapping[str, Network], palettes: Backend | None) -> None:
        self._networks, self._palettes = networks, palettes
        self.works = [*networks, PALETTES] if palettes else list(networks)
        self.batcher = Batcher[tuple[str, Shape], Any, Any](self.run_batch)

    def run(self, work: str, request: Any) -> Any:
        return self.batcher.run((work, () if work == PALETTES else PACKINGS[work].key(request.shape)), request)

    def run_batch(self, key: tuple[str, Shape], requests: list[Any]) -> list[Any]:
        if key[0] == PALETTES and self._palettes:
            found = iter(fit_grouped([problem for request in requests for problem in request], self._palettes))
            return [[next(found) for _ in request] for request in requests]
        network = self._networks[key[0]]
        return [(network.provider, outputs) for outputs in network.run(requests)]
