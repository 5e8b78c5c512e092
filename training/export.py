"""From trained networks to the ONNX files that ship."""

import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

QUANTISED = ["Conv", "Add", "Relu", "Clip", "Resize"]


def export(model: nn.Module, example: Tensor, axes: dict[str, dict[int, str]], path: Path) -> None:
    """`axes` names the input and then the outputs, each with its free dimensions."""
    source, *outputs = axes
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model, (example,), path, input_names=[source], output_names=outputs, dynamic_axes=axes, dynamo=False
        )


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, name: str, samples: Iterable[NDArray[Any]]) -> None:
        self.feeds = ({name: sample} for sample in samples)

    def get_next(self) -> Any:
        return next(self.feeds, None)


def quantise(path: Path, samples: Iterable[NDArray[Any]], exact: str, fixed: Mapping[str, tuple[float, int]]) -> Path:
    """Write a model's int8 twin. Weights have seven bits, with which processors that lack VNNI give the same sums.

    Nodes with `exact` in their name stay as they are. `fixed` gives the step and the zero of some tensors.
    """
    twin, graph = path.with_suffix(".int8.onnx"), onnx.load(path).graph
    overrides = {
        name: [{"scale": np.array(step, np.float32), "zero_point": np.array(zero, np.uint8)}]
        for name, (step, zero) in fixed.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        quantization.quant_pre_process(path, prepared := Path(folder) / "prepared.onnx", skip_symbolic_shape=True)
        quantization.quantize_static(
            prepared,
            twin,
            _Samples(graph.input[0].name, samples),
            op_types_to_quantize=QUANTISED,
            nodes_to_exclude=[node.name for node in graph.node if exact in node.name],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "TensorQuantOverrides": overrides,
                "CalibMovingAverage": True,
                "CalibMovingAverageConstant": 0.05,
            },
        )
    return twin
