"""Train the layout network: `python -m training.layout`."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import count, islice

import numpy as np
from torch import Tensor
from torch.nn import functional

from training.fitting import Batch, arguments, fit, reduced_precision
from training.generator import Chart
from training.generator.dice import Dice
from training.layout_export import publish
from training.layout_network import ATTRIBUTES, LOGIT, Network
from training.mixture import Mixture
from training.targets import Targets, targets
from unchart.vision.maps import Ink

STEPS = 110_000
SETTLED = 2400  # the step from which normalisation is fixed: the statistics of so few figures are noisy
RATE = 0.006
FIRST_SEED = 1_000_000  # tests and measurements use the seeds below it
WINDOWS = ((5, 288, 352), (3, 352, 480), (2, 448, 608), (4, 288, 448), (3, 416, 416))  # count, height, width; in turn
RECENT = 300  # figures from which windows are cut; a step draws one new figure
DRAWN = 18_000  # cells of a batch that are scored, chosen by their interest
PAIRED = 320  # of those, the most whose embeddings are compared
FLAG_WEIGHTS = {"plot": 0.9, "centre": 5.0, "seam": 1.4, "text": 3.5}


def _window(dice: Dice, figures: deque[Chart], height: int, width: int) -> Targets:
    """Of two figures the larger, so that little of the window is blank and pages are seen more often."""
    chart = max(dice.choices(figures, k=2), key=lambda one: min(one.image.size / 3, 2 * height * width))
    spare = [max(side - kept, 0) for side, kept in zip(chart.image.shape, (height, width), strict=False)]
    top, left = (round(min(max(dice.uniform(-0.2, 1.2), 0), 1) * room) for room in spare)  # edges hold the labels
    return targets(chart, left, top, width, height)


def batches(mixture: Mixture, seed: int) -> Iterator[Batch]:
    dice, figures = Dice(seed), deque[Chart](maxlen=RECENT)
    for step in count():
        figures.extend(mixture.figure(FIRST_SEED + dice.getrandbits(40)) for _ in range(1 if step else 20))
        number, height, width = WINDOWS[step % len(WINDOWS)]
        windows = [_window(dice, figures, height, width) for _ in range(number)]
        interest = np.stack([one.interest for one in windows])
        image, row, column = np.nonzero(
            dice.arrays.random(interest.shape, np.float32) < interest * (DRAWN / interest.sum())
        )
        cells = [one.at(row[image == index], column[image == index]) for index, one in enumerate(windows)]
        answers = {name: np.concatenate([own[name] for own in cells]) for name in cells[0]}
        yield answers | {
            "contrast": np.stack([one.contrast for one in windows]),
            "image": image,
            "row": row,
            "column": column,
        }


def losses(network: Network, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    with reduced_precision(batch["contrast"].device):
        outputs = network(batch["contrast"].permute(0, 3, 1, 2), batch["image"], batch["row"], batch["column"])
    cells, attributes, embedding = (output.float() for output in outputs)
    planes = cells.T.contiguous()  # classes first: the softmax is several times faster
    missed = functional.binary_cross_entropy_with_logits(planes[len(Ink) :], batch["flags"].T, reduction="none").mean(1)
    found = {name: weight * loss for (name, weight), loss in zip(FLAG_WEIGHTS.items(), missed, strict=True)}
    total = planes[: len(Ink)].logsumexp(0)
    found["ink"] = 1.5 * (total - planes[: len(Ink)].gather(0, batch["ink"].T.long())).mean()
    found["range"] = 1e-3 * (total - 0.4 * LOGIT).square().mean()  # keeps the winning logit within eight bits' reach
    known = batch["sides"] >= 0
    off = functional.smooth_l1_loss(attributes[:, -4:], batch["sides"], reduction="none", beta=0.1)
    found["sides"] = 0.35 * (off * known).sum() / known.sum().clamp(min=2000)
    on_text = batch["text"][:, 0] > 0
    return found | _text_losses(attributes[on_text], batch["text"][on_text]) | _embedding_loss(embedding, batch)


def _text_losses(attributes: Tensor, text: Tensor) -> dict[str, Tensor]:
    (role, shape, links, _), share = attributes.split(ATTRIBUTES, 1), 1 / max(len(text), 500)
    linked = functional.binary_cross_entropy_with_logits(links, text[:, 6:], reduction="none")
    return {
        "role": 0.6 * share * functional.cross_entropy(role, text[:, 1].long(), reduction="sum"),
        "shape": 0.3 * share * functional.smooth_l1_loss(shape, text[:, 2:6], reduction="sum", beta=0.1),
        "links": 0.3 * share * (linked * (text[:, 6:] != 0.5)).sum(),
    }


def _embedding_loss(embedding: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Two cells of one picture are near each other if they are of one series."""
    stroked = batch["series"].nonzero()[:, 0]
    chosen = stroked[:: len(stroked) // PAIRED + 1]
    own, series, image = embedding[chosen], batch["series"][chosen], batch["image"][chosen]
    apart = own.square().sum(1)[:, None] + own.square().sum(1) - 2 * own @ own.T
    missed = functional.binary_cross_entropy_with_logits(
        3 - apart, (series[:, None] == series).float(), reduction="none"
    )
    together = image[:, None] == image
    return {"embedding": 0.1 * (missed * together).sum() / together.sum().clamp(min=2000)}


def main() -> None:
    options = arguments(__doc__, "layout", STEPS)
    network, mixture = Network(), Mixture(options.programs, options.without)

    def step_losses(step: int, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        network.train(not options.resume and step <= SETTLED)
        return losses(network, batch)

    average = fit(network, partial(batches, mixture), step_losses, options, RATE)
    publish(average, (one for batch in islice(batches(mixture, 0), 12) for one in batch["contrast"]), options.out)


if __name__ == "__main__":
    main()
