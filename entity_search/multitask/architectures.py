"""Single-task, pipeline, joint and cyclic prediction: four schedules of one search."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..ranking.boosting import Boosting
from ..text.arrays import Bools, Ints
from .problem import Example, FeatureSpace, Problem
from .pruning import Pruner, learn_score_agnostic, learn_score_sensitive
from .search import beam_search
from .svm import Case, Svm, one_blas_thread

ARCHITECTURES = ("single", "pipeline", "joint", "cyclic")
PRUNINGS = ("none", "agnostic", "agnostic-bottom", "sensitive")
STABLE_SHARE = 0.95
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    architecture: str = "cyclic"
    order: tuple[str, ...] = ()  # pipeline and cyclic; the feature space's unless given
    shared: bool = False  # cyclic: one weight vector for all tasks
    n_cycles: int = 2  # cyclic: in training
    random_start: bool = False  # joint
    pruning: str = "none"  # joint
    alpha: float = 0.5  # the share of actions that pruning keeps
    width: int = 40  # of the beam
    c: float = 1e-5  # on the squared slack of an example of the mean length
    seed: int = 0

    def __post_init__(self) -> None:
        is_joint = self.architecture == "joint"
        for holds, message in [
            (self.architecture in ARCHITECTURES, f"architecture must be one of {ARCHITECTURES}"),
            (self.pruning in PRUNINGS, f"pruning must be one of {PRUNINGS}"),
            (is_joint or self.pruning == "none", "pruning needs the joint architecture"),
            (is_joint or not self.random_start, "a random start needs the joint architecture"),
            (self.pruning == "none" or not self.random_start, "pruning needs the good start"),
            (self.architecture == "cyclic" or not self.shared, "only cyclic weights are shared"),
            (0 < self.alpha <= 1, "alpha must be above 0 and at most 1"),
            (min(self.width, self.n_cycles) >= 1, "beam width and cycles must be at least 1"),
            (self.c > 0, "C must be above 0"),
        ]:
            if not holds:
                raise InputError(message)


class Stage(NamedTuple):
    """Search these tasks under these weights, with the other tasks fixed."""

    tasks: tuple[str, ...]
    weights: np.ndarray


@dataclass(frozen=True)
class Predictor:
    recipe: Recipe
    stages: tuple[Stage, ...]
    pruner: Pruner | None = None

    def __call__(self, problem: Problem, max_cycles: int = 10) -> Ints:
        """A cyclic predictor stops once more than 95% of the outputs have outlasted two cycles."""
        outputs = [self.start(problem)]
        n_cycles = max_cycles if self.recipe.architecture == "cyclic" else min(max_cycles, 1)
        for output in islice(self.cycles(problem), n_cycles):
            outputs = [*outputs[-2:], output]
            if np.array_equal(output, outputs[-2]):  # a fixed point: no cycle can change it
                break
            unchanged = (outputs[0] == outputs[1]) & (outputs[1] == output)
            if len(outputs) == 3 and unchanged.mean() > STABLE_SHARE:
                break
        return outputs[-1]

    def cycles(self, problem: Problem) -> Iterator[Ints]:
        """The output after each pass through the stages, without end."""
        output = self.start(problem)
        allowed = [_allowed(problem, stage.tasks, self.pruner) for stage in self.stages]
        while True:
            for stage, values in zip(self.stages, allowed, strict=True):
                output = beam_search(problem, stage.weights, output, values, self.recipe.width)
            yield output

    def start(self, problem: Problem) -> Ints:
        if not self.recipe.random_start:
            return problem.arrays.start
        random = np.random.default_rng(self.recipe.seed)
        return random.integers(problem.arrays.sizes).astype(np.int32)

    def weights_of(self, task: str) -> np.ndarray:
        return next(stage.weights for stage in self.stages if task in stage.tasks)


def _allowed(problem: Problem, tasks: Sequence[str], pruner: Pruner | None = None) -> Bools:
    allowed = problem.per_value(problem.variables_of(tasks))
    return allowed & pruner.allowed(problem) if pruner else allowed


def learn(
    space: FeatureSpace,
    examples: Sequence[Example],
    recipe: Recipe | None = None,
    prior: Mapping[str, float] | None = None,
) -> Predictor:
    """Learn a predictor. Regularisation pulls weights towards `prior`, by name, or else to 0."""
    recipe = recipe or Recipe()
    recipe = replace(recipe, order=tuple(recipe.order or space.tasks))
    if sorted(recipe.order) != sorted(space.tasks):
        raise InputError(f"the order must name each of {', '.join(space.tasks)} once")
    for problem, wrong in examples:
        if len(wrong) != problem.arrays.offsets[-1]:
            raise ValueError("an example needs a flag or a cost for each value of each variable")
    centre = np.array([(prior or {}).get(name, 0.0) for name in space.names])
    if not examples:
        stages = (Stage((task,), centre * _visible(space, recipe, task)) for task in recipe.order)
        return Predictor(recipe, tuple(stages))
    learner = _learn_joint if recipe.architecture == "joint" else _learn_in_turn
    with one_blas_thread():
        return learner(space, examples, recipe, centre)


def _visible(space: FeatureSpace, recipe: Recipe, task: str) -> Bools:
    """The features that a task may use: it sees no other task, the earlier ones, or all."""
    order = recipe.order
    tasks = {"single": [task], "pipeline": order[: order.index(task) + 1]}
    return space.within(tasks.get(recipe.architecture, order))


def _learn_in_turn(
    space: FeatureSpace, examples: Sequence[Example], recipe: Recipe, centre: np.ndarray
) -> Predictor:
    """Each task learns with the others fixed at their latest predictions.

    Every second example begins each cycle afresh. Weights learned on late cycles alone would
    trust the other tasks too much in the first one, and the tasks would copy each other's noise.
    """
    svm, order = Svm(recipe.c, recipe.width), recipe.order
    outputs = [example.problem.arrays.start for example in examples]
    weights = dict.fromkeys(order, centre)
    for cycle in range(recipe.n_cycles if recipe.architecture == "cyclic" else 1):
        outputs[::2] = [example.problem.arrays.start for example in examples[::2]]
        for task in order:
            _log.info("Weights for %s, cycle %d", task, cycle + 1)
            cases = [
                Case(example, output, _allowed(example.problem, [task]))
                for example, output in zip(examples, outputs, strict=True)
            ]
            near = weights[task] if recipe.shared else centre
            learned = svm.fit(cases, near, _visible(space, recipe, task))
            weights.update(dict.fromkeys(order if recipe.shared else [task], learned))
            outputs = [
                beam_search(example.problem, learned, start, allowed, recipe.width)
                for example, start, allowed in cases
            ]
    return Predictor(recipe, tuple(Stage((task,), weights[task]) for task in order))


def _learn_joint(
    space: FeatureSpace, examples: Sequence[Example], recipe: Recipe, centre: np.ndarray
) -> Predictor:
    boosting, pruner = Boosting(n_trees=30, depth=5, rate=0.2, seed=recipe.seed), None
    if recipe.pruning.startswith("agnostic"):
        _log.info("Score-agnostic pruner")
        bottom = recipe.pruning == "agnostic-bottom"
        pruner = learn_score_agnostic(examples, recipe.alpha, boosting, bottom=bottom)
    _log.info("Joint weights")
    start = Predictor(recipe, ()).start
    cases = [Case(e, start(e.problem), _allowed(e.problem, space.tasks, pruner)) for e in examples]
    weights = Svm(recipe.c, recipe.width).fit(cases, centre, space.within(space.tasks))
    if recipe.pruning == "sensitive":
        _log.info("Score-sensitive pruner")
        pruner = learn_score_sensitive(examples, recipe.alpha, boosting, weights, recipe.width)
    return Predictor(recipe, (Stage(space.tasks, weights),), pruner)
