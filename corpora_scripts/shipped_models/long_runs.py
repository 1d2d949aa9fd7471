"""Train an encoder on several threads or a GPU. A run resumes from its last checkpoint."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader, Dataset

from entity_search.encoder.windows import Windower
from entity_search.errors import InputError
from entity_search.files.outputs import replacing
from entity_search.training.encoder.lessons import Lesson
from entity_search.training.encoder.network.shape import Shape
from entity_search.training.encoder.network.whole import Network
from entity_search.training.encoder.schedule import Corpus
from entity_search.training.encoder.train import Course, Hyperparameters, Run, backward

from .rare_names import RenamingAugmenter
from .soft_lessons import soft_lesson
from .steps import in_steps

# Not cuDNN's, which makes a new plan for each shape.
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass(frozen=True)
class LongRun(Hyperparameters):
    # With more than one, each reads a batch of its own, which beats sharing each product.
    # They draw their dropout in no fixed order, so only a run on one repeats exactly.
    n_threads: int = 1
    in_half: bool = False  # a third quicker, on a CPU that has bfloat16
    # In the transformer. It takes a tenth of the time, and a few passes over much text need none.
    has_dropout: bool = True
    device: str = "cpu"
    n_batches: int = 1  # that a thread reads as one lesson: a GPU needs many
    n_workers: int = 0  # processes that prepare the lessons
    n_checkpoint_steps: int = 25


def train_resumably(
    network: Network,
    windower: Windower,
    corpora: Sequence[Corpus],
    checkpoint: Path,
    settings: LongRun,
) -> None:
    """Leaves the network with the moving average of its weights."""
    course = Course(corpora, windower, settings, RenamingAugmenter)
    lessons = _Lessons(course, network.shape, settings)
    run = Run(network.to(settings.device), settings, len(lessons))
    if checkpoint.exists():
        _resume(run, network, checkpoint, settings.device)
    network.train().transformer.train(settings.has_dropout)
    learn = partial(backward, network, unknown=windower.unknown, in_half=settings.in_half)
    steps = range(run.n_done, run.n_steps)
    loader = DataLoader(
        lessons, None, sampler=steps, num_workers=settings.n_workers, collate_fn=list
    )
    with _threads(settings.n_threads) as pool, sdpa_kernel(_ATTENTION_KERNELS):
        for step, of_step in zip(steps, loader, strict=True):
            torch.manual_seed(settings.random(step).getrandbits(32))
            run.update(pool.map(learn, of_step))
            if run.n_done % settings.n_checkpoint_steps == 0 or run.n_done == run.n_steps:
                run.report()
                _save(run, checkpoint)
    network.load_state_dict(run.average, strict=False)
    network.cpu().eval()


def _threads(n_threads: int) -> ThreadPoolExecutor:
    """A lone thread keeps PyTorch's own parallelism."""
    n_inner = 1 if n_threads > 1 else torch.get_num_threads()
    return ThreadPoolExecutor(n_threads, initializer=torch.set_num_threads, initargs=(n_inner,))


def _save(run: Run, checkpoint: Path) -> None:
    state = {
        "weights": run.weights,
        "average": run.average,
        "optimizer": run.optimizer.state_dict(),
        "n_done": run.n_done,
        "n_steps": run.n_steps,
    }
    with replacing(checkpoint) as new:
        torch.save(state, new)


def _resume(run: Run, network: Network, checkpoint: Path, device: str) -> None:
    state = torch.load(checkpoint, device, weights_only=True)
    if state.get("n_steps", run.n_steps) != run.n_steps:
        raise InputError(
            f"{checkpoint}: this is of a run of {state['n_steps']} steps, not {run.n_steps}. "
            "Resume it with the same data, options and device, or delete it."
        )
    network.load_state_dict(state["weights"], strict=False)
    run.optimizer.load_state_dict(state["optimizer"])
    run.average, run.n_done = state["average"], state["n_done"]


class _Lessons(Dataset[list[Lesson]]):
    """For each step, a lesson for each thread. It is the same whenever it is asked for."""

    def __init__(self, course: Course, shape: Shape, settings: LongRun) -> None:
        self.course, self.shape, self.settings = course, shape, settings
        self.steps = in_steps(course.batches, settings.n_threads * settings.n_batches)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, step: int) -> list[Lesson]:
        random, size = self.settings.random(step), self.settings.n_batches
        batches = [batch._replace(weight=batch.weight / size) for batch in self.steps[step]]
        lessons = []
        for first in range(0, len(batches), size):
            part = batches[first : first + size]
            texts = [text for batch in part for text in self.course.texts(batch, random)]
            lessons.append(soft_lesson(texts, self.shape))
        return lessons
