"""Walk through a gold-annotated document, knowing what each action is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..ranking._trees import Evaluator
from ..text.arrays import Floats, Ints
from ._state import State
from .search import MentionGraph, Policy


class GoldGraph(NamedTuple):
    graph: MentionGraph
    entities: Ints  # gold; a mention that gold lacks has one of its own
    teaching: frozenset[int] | None = None  # the mentions whose actions are learned, if not all


class Step(NamedTuple):
    """The actions of one state, with NEW last."""

    rows: Floats
    values: np.ndarray  # by the optimal scorer


def walk(example: GoldGraph, choose: Callable[[Step], int]) -> Iterator[Step]:
    """Yield each state that leaves a choice, and take the action at the position chosen.

    The optimal scorer is defined off the gold path too: a MERGE is worth the share of its
    cluster that belongs to the mention's entity, and NEW is worth 1 if no cluster has any.
    """
    state = State(example.graph)
    sizes = np.zeros(len(state))
    places: defaultdict[int, Counter[int]] = defaultdict(Counter)
    order, teaching = example.graph.order, example.teaching
    for mention, entity in zip(order.tolist(), example.entities[order].tolist(), strict=True):
        actions, rows = state.options()
        values = np.zeros(len(actions))
        for cluster, count in places[entity].items():
            values[actions == cluster] = count / sizes[cluster]
        values[-1] = 1e-3 if values.any() else 1.0  # a split costs less than a wrong merge
        if len(actions) == 1 or state.is_settled():
            position = 0
        elif teaching is not None and mention not in teaching:
            position = int(values.argmax())
        else:
            yield (step := Step(rows, values))
            position = choose(step)
        cluster = state.take(actions[position])
        if cluster >= 0:
            places[entity][cluster] += 1
            sizes[cluster] += 1


def top(evaluator: Evaluator, rows: Floats, b: int) -> np.ndarray:
    return np.argsort(-evaluator(rows), kind="stable")[:b]


def policy_choice(policy: Policy, step: Step) -> tuple[np.ndarray, int]:
    """The positions that survive, and the one that the policy takes."""
    pruner, scorer = policy.evaluators
    survivors = top(pruner, step.rows, policy.b)
    return survivors, int(survivors[scorer(step.rows[survivors]).argmax()])


def count_losses(policy: Policy, example: GoldGraph) -> Counter[str]:
    """Along the policy's own path: the right action was cut, or it survived and lost."""
    counts = Counter(decisions=0, pruning_loss=0, scoring_loss=0)
    for step in walk(example, lambda step: policy_choice(policy, step)[1]):
        survivors, taken = policy_choice(policy, step)
        right = step.values == step.values.max()
        counts["decisions"] += 1
        if not right[taken]:
            was_cut = policy.pruner is not None and not right[survivors].any()
            counts["pruning_loss" if was_cut else "scoring_loss"] += 1
    return counts
