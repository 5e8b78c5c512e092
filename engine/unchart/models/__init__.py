"""The ONNX models, each loaded once a process. Each has one input."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import onnxruntime

from unchart import offload

FOLDER = Path(__file__).parent
GENERAL = "general"  # PP-OCR's recogniser, which comes in its own package

_providers: ContextVar[set[str] | None] = ContextVar("providers", default=None)
_in_arena = True


class Session:
    """A model that runs on this process's device, or else on one CPU thread."""

    def __init__(self, name: str) -> None:
        self.name = name

    def run(self, outputs: None, inputs: Mapping[str, Any], frugal: bool = False) -> Any:
        """All the outputs. A `frugal` run gives its working memory back, and the next has to fault it in again."""
        if answer := offload.attempt(self.name, *inputs.values()):
            provider, arrays = answer
            if (used := _providers.get()) is not None:
                used.add(provider)
            return arrays
        settings = onnxruntime.RunOptions()
        if frugal and _in_arena:
            settings.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        return self.cpu.run(outputs, inputs, settings)

    def get_modelmeta(self) -> Any:
        return self.cpu.get_modelmeta()

    @cached_property
    def cpu(self) -> onnxruntime.InferenceSession:
        return on_cpu(cpu_path(self.name))


@cache
def session(name: str) -> Session:
    return Session(name)


def use_heap() -> None:
    """For a process whose allocator keeps freed memory: the models and NumPy then use the same, and no arena."""
    global _in_arena
    _in_arena = False
    session.cache_clear()


@contextmanager
def providers_used() -> Iterator[set[str]]:
    """Collects the providers of the devices that answer this thread's runs."""
    token = _providers.set(used := set[str]())
    try:
        yield used
    finally:
        _providers.reset(token)


def path_of(name: str) -> Path:
    """PP-OCR is found through its package's metadata, since importing the package is slow."""
    if name == GENERAL:
        return Path(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")))
    return FOLDER / f"{name}.onnx"


def cpu_path(name: str) -> Path:
    """The model's int8 twin, where it has one."""
    path = path_of(name)
    twin = path.with_suffix(".int8.onnx")
    return twin if twin.exists() else path


def on_cpu(path: Path) -> onnxruntime.InferenceSession:
    settings = session_options()
    if _in_arena and path.parent == FOLDER:
        settings.add_session_config_entry("session.use_env_allocators", "1")
        _share_memory()
    return onnxruntime.InferenceSession(str(path), settings, providers=["CPUExecutionProvider"])


def session_options() -> onnxruntime.SessionOptions:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    settings.enable_mem_pattern = False  # input sizes differ from one picture to the next
    settings.log_severity_level = 3
    settings.enable_cpu_mem_arena = False  # PP-OCR seldom runs, and an arena would keep what its longest line took
    return settings


@cache
def _share_memory() -> None:
    """Our models run one at a time, so one arena serves them all. Without it, page faults add a quarter to a chart."""
    kinds = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    growth = onnxruntime.OrtArenaCfg({"arena_extend_strategy": 1})  # by what is asked for, where the default doubles
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", *kinds), growth)
