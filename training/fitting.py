"""The training loop that the networks share."""

import argparse
import copy
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import cv2
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from training.programs.store import FOLDER

Batch = dict[str, Any]  # arrays or tensors
Model = TypeVar("Model", bound=nn.Module)

WEIGHTS = Path(__file__).parent / "weights"  # what each shipped ONNX file was exported from
RESUMED_RATE = 0.4  # of the rate of a run from nothing
MOMENTUM = 0.93
WARM_UP = 60  # steps
DECAY = 0.65  # the last share of the steps, over which the rate falls to zero
AVERAGING = 0.01  # weight of each step in the running average that is exported
REPORT = 200  # steps between checkpoints


class Muon:
    """Momentum made orthogonal by Newton-Schulz steps (Jordan et al., 2024), for the hidden convolutions."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.weights = list(weights)
        self.velocities = [torch.zeros_like(weight) for weight in self.weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, velocity in zip(self.weights, self.velocities, strict=True):
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonal(weight.grad.lerp(velocity, MOMENTUM).flatten(1))
            weight.mul_(1 - rate * 0.03).sub_(update.reshape(weight.shape), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    gram, turn = matrix @ matrix.T, torch.eye(len(matrix), device=matrix.device)
    for _ in range(5):  # on the small Gram matrix, so that the wide one is multiplied once
        factor = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factor.diagonal().add_(3.4445)
        gram, turn = factor @ gram @ factor, factor @ turn
    return turn @ matrix


def arguments(description: str | None, name: str, steps: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--steps", type=int, default=steps, help="length of the whole schedule")
    parser.add_argument("--checkpoint", type=Path, default=Path(f"build/{name}.pt"), help="resumed if it exists")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / f"engine/unchart/models/{name}.onnx")
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights, not from nothing")
    parser.add_argument("--weights", type=Path, default=WEIGHTS / f"{name}.pt", help="read by --resume, and written")
    parser.add_argument("--programs", type=Path, default=FOLDER, help="as `training.programs` wrote it")
    parser.add_argument("--without", nargs="*", default=[], help="programs to keep out of training")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--workers", type=int, default=0, help="processes that draw figures")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(options.threads)
    return options


def reduced_precision(device: torch.device) -> torch.autocast:
    """A context that computes in bfloat16 where the device has instructions for it."""
    able = device.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled=able)


class _Stream(IterableDataset[Batch]):
    def __init__(self, batches: Callable[[int], Iterator[Batch]], seed: int) -> None:
        self.batches, self.seed = batches, seed

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        return self.batches(1000 * self.seed + (worker.id if worker else 0))


def fit(
    model: Model,
    batches: Callable[[int], Iterator[Batch]],
    losses: Callable[[int, dict[str, Tensor]], dict[str, Tensor]],
    options: argparse.Namespace,
    rate: float,
) -> Model:
    """Minimise the sum of `losses(step, batch)` over `batches(seed)`. Returns the averaged model, on the CPU."""
    model.to(options.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if options.resume:
        model.load_state_dict(torch.load(options.weights, options.device))
        rate *= RESUMED_RATE
    hidden = {name for name, weight in model.named_parameters() if weight.ndim > 2 and "head" not in name}
    muon = Muon(weight for name, weight in model.named_parameters() if name in hidden)
    others = [weight for name, weight in model.named_parameters() if name not in hidden]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)
    average, first = copy.deepcopy(model).eval(), 0
    parts: dict[str, Any] = {"model": model, "average": average, "adam": adam}
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint, options.device)
        first, muon.velocities = saved["step"], saved["velocities"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    pairs = [(a, b) for a, b in zip(_state(average), _state(model), strict=True) if a.is_floating_point()]
    totals: dict[str, float] = defaultdict(float)
    stream = DataLoader(_Stream(batches, options.steps + first), batch_size=None, num_workers=options.workers)
    for step, batch in zip(range(first + 1, options.steps + 1), stream, strict=False):
        pace = min(step / WARM_UP, 1, (1 - (step - 1) / options.steps) / DECAY)
        adam.param_groups[0]["lr"] = 0.3 * rate * pace
        model.zero_grad()
        on_device = {name: part.to(options.device) for name, part in batch.items()}
        for name, value in _descend(model, losses(step, on_device)).items():
            totals[name] += value / REPORT
        muon.step(rate * pace)
        adam.step()
        for mean, latest in pairs:
            mean.lerp_(latest, max(AVERAGING, min(8 / step, 1)))
        if step % REPORT == 0 or step == options.steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            _save(state | {"step": step, "velocities": muon.velocities}, options.checkpoint)
            _save(average.state_dict(), options.weights)
            print(time.strftime("%X"), step, *(f"{name} {value:.4f}" for name, value in totals.items()), flush=True)
            totals.clear()
    return average.cpu()


def _state(model: nn.Module) -> list[Tensor]:
    return list(model.state_dict().values())


def _descend(model: nn.Module, losses: dict[str, Tensor]) -> dict[str, float]:
    torch.autograd.backward(torch.stack(list(losses.values())).sum())
    nn.utils.clip_grad_norm_(model.parameters(), 3.0)
    return {name: loss.item() for name, loss in losses.items()}


def _save(state: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".draft"))
    path.with_suffix(".draft").replace(path)
