"""Prune the joint search space: Algorithms 2 and 3 of the multi-task appendix.

An action gives one variable of the start another value, and is named by that value's row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from ..ranking.boosting import Boosting
from ..ranking.ranker import Ranker
from ..text.arrays import Bools
from .problem import Example, Problem
from .search import beam_search

N_ITERATIONS = 5
_QUERY_ROWS = 200  # a preference between two sets is cut into queries of about this size
_BATCH = 4096

Preference = tuple[Any, Any]  # the features of better and of worse actions


class Actions:
    """A(I): the actions of a problem's start, with features Φ(child) - Φ(parent)."""

    def __init__(self, problem: Problem) -> None:
        from scipy.sparse import csr_array

        arrays = problem.arrays
        rows, ids, values = problem.graph.local_features(arrays.start)
        local = csr_array((values, (rows, ids)), (arrays.offsets[-1], len(problem.space)))
        self.problem = problem
        self.parents = problem.per_value(arrays.offsets[:-1] + arrays.start)
        self.features = local - local[self.parents]
        self.exist = ~problem.is_taken(arrays.start)

    def scores(self, ranker: Ranker) -> np.ndarray:
        index = {name: i for i, name in enumerate(self.problem.space.names)}
        rows = self.features[:, [index[name] for name in ranker.forest_names]]
        evaluate = ranker.bind(ranker.forest_names)
        batches = (rows[i : i + _BATCH].toarray() for i in range(0, rows.shape[0], _BATCH))
        return np.concatenate([[], *(evaluate(np.ascontiguousarray(x)) for x in batches)])

    def top_share(self, scores: np.ndarray, alpha: float) -> Bools:
        return _top(self.exist, scores, ceil(alpha * self.exist.sum()))

    def good(self, example: Example) -> Bools:
        """The actions that make the start more accurate."""
        return (example.wrong[self.parents] > 0) & (example.wrong == 0)


@dataclass(frozen=True)
class Pruner:
    ranker: Ranker
    alpha: float

    def allowed(self, problem: Problem) -> Bools:
        """The start's own values and the top share alpha of its actions."""
        actions = Actions(problem)
        return actions.top_share(actions.scores(self.ranker), self.alpha) | ~actions.exist


def learn_score_agnostic(
    examples: Sequence[Example], alpha: float, boosting: Boosting, *, bottom: bool = False
) -> Pruner:
    """Algorithm 2. Its line 10 takes the top bad actions; the main text takes the `bottom`."""
    spaces = [Actions(example.problem) for example in examples]
    preferences: list[Preference] = []
    ranker = Ranker()
    for i in range(N_ITERATIONS):
        for example, actions in zip(examples, spaces, strict=True):
            good = actions.good(example)
            better, worse = good, actions.exist & ~good
            if i > 0:
                scores = actions.scores(ranker)
                kept = actions.top_share(scores, alpha)
                better = good & ~kept
                worse = _top(worse & kept, -scores if bottom else scores, better.sum())
            preferences.append((actions.features[better], actions.features[worse]))
        ranker = _rank_learner(preferences, examples[0].problem.space.names, boosting)
    return Pruner(ranker, alpha)


def learn_score_sensitive(
    examples: Sequence[Example], alpha: float, boosting: Boosting, weights: np.ndarray, width: int
) -> Pruner:
    """Algorithm 3: learn to cut the actions that the scorer takes by mistake.

    Mistakes look like corrections, so the ranker is also told that good actions beat the rest.
    """
    spaces = [Actions(example.problem) for example in examples]
    avoided = [np.zeros_like(actions.exist) for actions in spaces]
    random = np.random.default_rng(boosting.seed)
    ranker = None
    for _ in range(N_ITERATIONS):
        preferences: list[Preference] = []
        corrections: list[Preference] = []
        for example, actions, avoid in zip(examples, spaces, avoided, strict=True):
            problem, good = example.problem, actions.good(example)
            scores = actions.scores(ranker) if ranker else random.random(len(good))
            kept = actions.top_share(scores, alpha)
            output = beam_search(
                problem, weights, problem.arrays.start, kept | ~actions.exist, width
            )
            mistakes = problem.is_taken(output) & (example.wrong > 0) & actions.exist
            if mistakes.any():
                avoid |= mistakes
                preferred = good | _top(
                    actions.exist & ~good & ~avoid, scores, kept.sum() - good.sum()
                )
                preferences.append((actions.features[preferred], actions.features[avoid]))
            corrections.append((actions.features[good], actions.features[actions.exist & ~good]))
        if preferences:
            names = examples[0].problem.space.names
            ranker = _rank_learner(preferences + corrections, names, boosting)
    return Pruner(ranker, alpha) if ranker else Pruner(Ranker(), 1.0)  # no mistake to avoid


def _top(among: Bools, scores: np.ndarray, n: int) -> Bools:
    rows = np.flatnonzero(among)
    chosen = np.zeros_like(among)
    chosen[rows[np.argsort(-scores[rows], kind="stable")[: max(n, 0)]]] = True
    return chosen


def _rank_learner(preferences: list[Preference], names: list[str], boosting: Boosting) -> Ranker:
    """Boosted trees with a pairwise loss, over the features that vary."""
    from scipy.sparse import csr_matrix, vstack

    parts, labels, sizes = [], [], []
    for better, worse in preferences:
        counts = better.shape[0], worse.shape[0]
        n_queries = min(*counts, ceil(sum(counts) / _QUERY_ROWS))
        if n_queries:
            queries = np.concatenate([np.arange(count) % n_queries for count in counts])
            order = np.argsort(queries, kind="stable")
            parts.append(vstack([better, worse], format="csr")[order])
            labels.append(order < counts[0])
            sizes += np.bincount(queries).tolist()
    if not parts:
        return Ranker()
    rows = csr_matrix(vstack(parts))
    used = np.flatnonzero(rows.getnnz(0) >= min(boosting.min_rows, rows.getnnz(0).max()))
    objective = {"objective": "lambdarank", "lambdarank_truncation_level": _QUERY_ROWS}
    return boosting.fit(
        rows[:, used], np.concatenate(labels), [names[i] for i in used], objective, group=sizes
    )
