"""The ONNX models, each loaded once a process."""

from functools import cache
from pathlib import Path

import onnxruntime

FOLDER = Path(__file__).parent


@cache
def session(model: str | Path) -> onnxruntime.InferenceSession:
    """Open one of our models by name, or any model by path. It runs on one thread."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    settings.enable_mem_pattern = False  # input sizes differ from one picture to the next
    settings.log_severity_level = 3
    path = model if isinstance(model, Path) else FOLDER / f"{model}.onnx"
    return onnxruntime.InferenceSession(str(path), settings, providers=["CPUExecutionProvider"])
