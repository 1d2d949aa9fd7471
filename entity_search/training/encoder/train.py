"""Fine-tune the network."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from ...encoder.windows import Windower
from .augment import Augmenter
from .lessons import Lesson, Text
from .loss import WEIGHTS, Losses, lesson_losses
from .network.whole import Network
from .schedule import Batch, Corpus, schedule

_log = logging.getLogger(__name__)
_WARM_UP, _DECAY = 0.04, 0.75  # the shares of a run in which the learning rates rise and fall
_AVERAGE_STEPS = 100  # how far back the average of the weights reaches
_N_REPORTED_STEPS = 25


@dataclass(frozen=True)
class Hyperparameters:
    transformer_rate: float
    head_rate: float
    batch_words: int = 600
    seed: int = 0

    def random(self, step: int) -> Random:
        """A step draws the same numbers whenever it is taken."""
        return Random(f"{self.seed} {step}")


def train(
    network: Network, windower: Windower, corpora: Sequence[Corpus], settings: Hyperparameters
) -> None:
    """Leaves the network with the moving average of its weights."""
    course = Course(corpora, windower, settings)
    run = Run(network.train(), settings, len(course.batches))
    for step, batch in enumerate(course.batches):
        lesson = Lesson.of(course.texts(batch, settings.random(step)), network.shape)
        torch.manual_seed(settings.random(step).getrandbits(32))
        run.update([backward(network, lesson, windower.unknown)])
        if run.n_done % _N_REPORTED_STEPS == 0 or run.n_done == run.n_steps:
            run.report()
    network.eval().load_state_dict(run.average, strict=False)


class Course:
    """The batches of a run, in order."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        windower: Windower,
        settings: Hyperparameters,
        augmenter: type[Augmenter] = Augmenter,
    ) -> None:
        self._windower, self._batch_words = windower, settings.batch_words
        self._augment = augmenter([x for corpus in corpora for x in corpus.examples])
        self.batches = schedule(corpora, Random(settings.seed), settings.batch_words)

    def texts(self, batch: Batch, random: Random) -> list[Text]:
        """Varied, and cut into windows. Their weights make a loss one per word."""
        examples = [self._augment(example, random) for example in batch.examples]
        full = self._windower.size
        size = random.choice([full, full, random.randint(64, full)])
        weight = batch.weight / max(self._batch_words, batch.n_words)
        return [Text(x, list(self._windower(x.tokens, size)), weight) for x in examples]


class Run:
    """The optimiser, and the moving average of the weights."""

    def __init__(self, network: Network, settings: Hyperparameters, n_steps: int) -> None:
        self.n_done, self.n_steps = 0, n_steps
        self.weights = network.own_weights()
        self.average = {name: weight.clone() for name, weight in self.weights.items()}
        self._parameters = {k: x for k, x in network.named_parameters() if x.requires_grad}
        self._rates = settings.transformer_rate, settings.head_rate
        groups: tuple[list[Tensor], ...] = ([], [])
        for name, parameter in self._parameters.items():
            groups[not name.startswith("transformer") or "shapes" in name].append(parameter)
        self.optimizer = torch.optim.AdamW(
            [{"params": x} for x in groups], betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )
        self._recent: defaultdict[str, list[Tensor]] = defaultdict(list)

    def update(self, lessons_losses: Iterable[Losses]) -> None:
        """Take a step along the gradient that some lessons have left."""
        for losses in lessons_losses:
            for name, loss in losses.items():
                self._recent[name].append(loss)
        self.n_done += 1
        share = self.n_done / self.n_steps
        for group, peak in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = peak * min(share / _WARM_UP, 1.0, (1.01 - share) / _DECAY)
        torch.nn.utils.clip_grad_norm_(self._parameters.values(), 2.0, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        pace = 1 / min(1 + self.n_done / 10, _AVERAGE_STEPS)
        for name, weight in self.weights.items():
            self.average[name].lerp_(weight, pace)

    def report(self) -> None:
        """The mean losses since the last report."""
        means = " ".join(f"{k} {torch.stack(x).mean():.3f}" for k, x in self._recent.items())
        _log.info("step %d of %d: %s", self.n_done, self.n_steps, means)
        self._recent.clear()


def backward(network: Network, lesson: Lesson, unknown: int, *, in_half: bool = False) -> Losses:
    """Add the lesson's gradient to the network's, and return its losses."""
    losses = lesson_losses(network, lesson, network.read(lesson.windows, unknown, in_half=in_half))
    torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
    return {name: loss.detach() for name, loss in losses.items()}
