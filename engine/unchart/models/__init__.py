"""The ONNX models, each loaded once a process."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import onnxruntime

FOLDER = Path(__file__).parent
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default tries every algorithm on each new input size
    "use_tf32": "0",  # full precision, so that readings match the CPU's
}

_log = logging.getLogger(__name__)
_on_cuda = False


class Session:
    """A model that runs on one CPU thread, or on CUDA with the CPU behind it."""

    def __init__(self, path: Path, on_cuda: bool) -> None:
        self._path, self._on_cuda = path, on_cuda

    def run(self, outputs: Sequence[str] | None, inputs: Mapping[str, Any], frugal: bool = False) -> Any:
        """A `frugal` run gives its working memory back, and the next run has to fault it in again."""
        if self._on_cuda:
            try:
                return self._cuda.run(outputs, inputs)
            except Exception as error:  # ONNX Runtime's errors share no narrower base class
                _log.warning("CUDA failed, so %s runs on the CPU this time: %r", self._path.name, error)
        settings = onnxruntime.RunOptions()
        if frugal:
            settings.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        return self.cpu.run(outputs, inputs, settings)

    def get_inputs(self) -> Any:
        return self.cpu.get_inputs()

    def get_modelmeta(self) -> Any:
        return self.cpu.get_modelmeta()

    @cached_property
    def cpu(self) -> onnxruntime.InferenceSession:
        return self._open([CPU])

    @cached_property
    def _cuda(self) -> onnxruntime.InferenceSession:
        return self._open([(CUDA, CUDA_OPTIONS), CPU])

    def _open(self, providers: list[Any]) -> onnxruntime.InferenceSession:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.enable_mem_pattern = False  # input sizes differ from one picture to the next
        settings.log_severity_level = 3
        settings.enable_cpu_mem_arena = False  # PP-OCR seldom runs, and an arena would keep what its longest line took
        if self._path.parent == FOLDER:
            settings.add_session_config_entry("session.use_env_allocators", "1")
            _share_memory()
        return onnxruntime.InferenceSession(str(self._path), settings, providers=providers)


@cache
def _share_memory() -> None:
    """Our models run one at a time, so one arena serves them all. Without it, page faults add a quarter to a chart."""
    kinds = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", *kinds), onnxruntime.OrtArenaCfg({}))


def use_cuda(wanted: bool) -> bool:
    """Run this process's models on CUDA if that is wanted and the provider is installed. Returns whether they will."""
    global _on_cuda
    _on_cuda = wanted and CUDA in onnxruntime.get_available_providers()
    if _on_cuda:
        onnxruntime.preload_dlls()  # finds CUDA and cuDNN where they were installed as wheels
    session.cache_clear()
    return _on_cuda


@cache
def session(model: str | Path) -> Session:
    """One of our models by name, or any model by path."""
    return Session(model if isinstance(model, Path) else FOLDER / f"{model}.onnx", _on_cuda)
