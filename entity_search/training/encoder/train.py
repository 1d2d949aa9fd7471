"""Fine-tune the network. A run resumes from its last checkpoint."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from ...encoder.network.whole import Network
from ...encoder.windows import Windower
from ...files.outputs import replacing
from .augment import Augmenter
from .loss import WEIGHTS, example_losses
from .schedule import Batch, Corpus, schedule

_log = logging.getLogger(__name__)
_CHECKPOINT_STEPS = 25
_WARM_UP, _DECAY = 0.04, 0.75  # the shares of a run in which the learning rates rise and fall
_AVERAGE_STEPS = 100  # how far back the average of the weights reaches


@dataclass(frozen=True)
class Hyperparameters:
    transformer_rate: float
    head_rate: float
    batch_words: int = 600
    # With more than one, each reads a batch of its own, which beats sharing each product.
    # They draw their dropout in no fixed order, so only a run on one repeats exactly.
    n_threads: int = 1
    seed: int = 0
    in_half: bool = False  # a third quicker, on a CPU that has bfloat16
    # In the transformer. It takes a tenth of the time, and a few passes over much text need none.
    has_dropout: bool = True


def train(
    network: Network,
    windower: Windower,
    corpora: Sequence[Corpus],
    checkpoint: Path,
    settings: Hyperparameters,
) -> None:
    """Leaves the network with the moving average of its weights."""
    augment = Augmenter([x for corpus in corpora for x in corpus.examples])
    steps = schedule(corpora, Random(settings.seed), settings.batch_words, settings.n_threads)
    run = _Run(network, settings, checkpoint)
    network.train().transformer.train(settings.has_dropout)
    backward = partial(_backward, network, windower, augment, settings)
    totals: defaultdict[str, float] = defaultdict(float)
    with _threads(settings.n_threads) as pool:
        for step in range(run.n_done, len(steps)):
            random = Random(f"{settings.seed} {step}")
            torch.manual_seed(random.getrandbits(32))
            randoms = [Random(random.random()) for _ in steps[step]]
            for losses in pool.map(backward, steps[step], randoms):
                for name, loss in losses.items():
                    totals[name] += loss / len(steps[step]) / _CHECKPOINT_STEPS
            run.update(share=(step + 1) / len(steps))
            if run.n_done % _CHECKPOINT_STEPS == 0 or run.n_done == len(steps):
                report = " ".join(f"{name} {value:.3f}" for name, value in totals.items())
                _log.info("step %d of %d: %s", run.n_done, len(steps), report)
                totals.clear()
                run.save()
    network.load_state_dict(run.average, strict=False)
    network.eval()


def _threads(n_threads: int) -> ThreadPoolExecutor:
    """A lone thread keeps PyTorch's own parallelism."""
    n_inner = 1 if n_threads > 1 else torch.get_num_threads()
    return ThreadPoolExecutor(n_threads, initializer=torch.set_num_threads, initargs=(n_inner,))


class _Run:
    """The optimiser and the moving average of the weights, as a checkpoint keeps them."""

    def __init__(self, network: Network, settings: Hyperparameters, checkpoint: Path) -> None:
        self.checkpoint = checkpoint
        self.weights = network.own_weights()
        self.average = {name: weight.clone() for name, weight in self.weights.items()}
        self.parameters = {k: x for k, x in network.named_parameters() if x.requires_grad}
        self.rates = settings.transformer_rate, settings.head_rate
        groups: tuple[list[Tensor], ...] = ([], [])
        for name, parameter in self.parameters.items():
            groups[not name.startswith("transformer") or "shapes" in name].append(parameter)
        self.optimizer = torch.optim.AdamW(
            [{"params": x} for x in groups], betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )
        self.n_done = 0
        if checkpoint.exists():
            state = torch.load(checkpoint, weights_only=True)
            network.load_state_dict(state["weights"], strict=False)
            self.optimizer.load_state_dict(state["optimizer"])
            self.average, self.n_done = state["average"], state["n_done"]

    def update(self, share: float) -> None:
        """Take a step along the gradient, when `share` of the run has passed."""
        for group, peak in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = peak * min(share / _WARM_UP, 1.0, (1.01 - share) / _DECAY)
        torch.nn.utils.clip_grad_norm_(self.parameters.values(), 2.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.n_done += 1
        pace = 1 / min(1 + self.n_done / 10, _AVERAGE_STEPS)
        for name, weight in self.weights.items():
            self.average[name].lerp_(weight, pace)

    def save(self) -> None:
        state = {
            "weights": self.weights,
            "average": self.average,
            "optimizer": self.optimizer.state_dict(),
            "n_done": self.n_done,
        }
        with replacing(self.checkpoint) as new:
            torch.save(state, new)


def _backward(
    network: Network,
    windower: Windower,
    augment: Augmenter,
    settings: Hyperparameters,
    batch: Batch,
    random: Random,
) -> dict[str, float]:
    """Add the batch's gradient to the network's, and return its losses per word."""
    examples = [augment(example, random) for example in batch.examples]
    size = random.choice([windower.size, windower.size, random.randint(64, windower.size)])
    windows = [list(windower(example.tokens, size)) for example in examples]
    every = [window for part in windows for window in part]
    scores = iter(network.read(every, windower.unknown, in_half=settings.in_half))
    n_words = max(settings.batch_words, batch.n_words)
    totals = dict.fromkeys(WEIGHTS, torch.zeros(()))
    for example, part in zip(examples, windows, strict=True):
        losses = example_losses(network, example, part, [next(scores) for _ in part])
        for name, loss in losses.items():
            totals[name] = totals[name] + loss / n_words
    total = torch.stack([WEIGHTS[name] * loss for name, loss in totals.items()]).sum()
    (batch.weight * total).backward()
    return {name: loss.item() for name, loss in totals.items()}
