"""Learn the pruner and the scorer: Algorithms 1 and 2 of the Prune-and-Score appendix."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..ranking._trees import Evaluator
from ..ranking.learners import Query, RankLearner
from ..ranking.ranker import Ranker
from ._features import FEATURES
from .oracle import GoldGraph, Step, top, walk

_log = logging.getLogger(__name__)
_N_RECENT, _N_RANDOM = 10, 6
_MATCHES = [FEATURES.index(x) for x in ("overlap", "acronym_match", "pronoun_match", "is_new")]


def learn_pruner(
    examples: Sequence[GoldGraph], names: Sequence[str], b: int, learner: RankLearner
) -> Ranker:
    """Algorithm 1. With b = 1 it also learns the single function of Only-Scoring.

    `names` are the features that it may use.
    """
    random, columns = np.random.default_rng(0), _columns(names)
    queries = [
        _query(step, _rivals(step, random), columns)
        for example in examples
        for step in walk(example, lambda step: int(step.values.argmax()))
    ]
    return learner(queries, names, b)


def learn_scorer(
    examples: Sequence[GoldGraph],
    names: Sequence[str],
    b: int,
    k: int,
    pruner_of: Callable[[Sequence[GoldGraph]], Ranker],
    scoring: RankLearner,
) -> Ranker:
    """Algorithm 2: the scorer learns on the survivors of pruners that never saw the document.

    `pruner_of` is Algorithm 1.
    """
    queries, columns = [], _columns(names)
    for fold in range(min(k, len(examples))):
        _log.info("Pruner for fold %d of %d", fold + 1, min(k, len(examples)))
        others = [example for i, example in enumerate(examples) if i % k != fold]
        pruner = pruner_of(others).bind(FEATURES)
        for example in examples[fold::k]:
            for step in walk(example, partial(_best_survivor, pruner, b)):
                queries.append(_query(step, top(pruner, step.rows, b), columns))
    _log.info("Scorer")
    return scoring(queries, names, 1)


def _best_survivor(pruner: Evaluator, b: int, step: Step) -> int:
    survivors = top(pruner, step.rows, b)
    return int(survivors[step.values[survivors].argmax()])


def _columns(names: Sequence[str]) -> np.ndarray:
    return np.array([FEATURES.index(name) for name in names])


def _query(step: Step, positions: np.ndarray, columns: np.ndarray) -> Query:
    """The actions tied for best are relevant."""
    values = step.values[positions]
    return Query(step.rows[positions].take(columns, axis=1), values == values.max())


def _rivals(step: Step, random: np.random.Generator) -> np.ndarray:
    """All actions but most of the old clusters that match in nothing. Memory stays linear."""
    keep = (step.values > 0) | step.rows[:, _MATCHES].any(1)
    keep[:_N_RECENT] = True
    keep[random.integers(len(keep), size=_N_RANDOM)] = True
    return np.flatnonzero(keep)
