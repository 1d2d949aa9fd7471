"""Rank learners: each turns queries into a Ranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..text.arrays import Bools, Floats
from .boosting import Boosting
from .ranker import Ranker


class Query(NamedTuple):
    """One decision: a row of features for each choice, and which choices are right."""

    rows: Floats
    relevant: Bools


class RankLearner(Protocol):
    def __call__(self, queries: Sequence[Query], names: Sequence[str], top: int) -> Ranker:
        """Learn to put a relevant row among the first `top`."""


def informative(queries: Sequence[Query]) -> list[Query]:
    return [query for query in queries if query.relevant.any() and not query.relevant.all()]


@dataclass(frozen=True)
class LambdaMart:
    """LambdaMART (Burges 2010), with gradients from the pairs that touch the first `top` ranks."""

    boosting: Boosting

    def __call__(self, queries: Sequence[Query], names: Sequence[str], top: int) -> Ranker:
        queries = informative(queries)
        if not queries:
            return Ranker()
        rows, labels = map(np.concatenate, zip(*queries, strict=True))
        objective = {"objective": "lambdarank", "lambdarank_truncation_level": top + 2}
        sizes = [len(query.rows) for query in queries]
        return self.boosting.fit(rows, labels, names, objective, group=sizes)


@dataclass(frozen=True)
class RankingSvm:
    """A linear SVM on differences between a relevant row and the others (Joachims 2002)."""

    seed: int = 0
    n_pairs: int = 8  # at most, for each query

    def __call__(self, queries: Sequence[Query], names: Sequence[str], top: int) -> Ranker:
        from sklearn.svm import LinearSVC

        random = np.random.default_rng(self.seed)
        pairs = [
            rows[relevant][0] - random.permutation(rows[~relevant])[: self.n_pairs]
            for rows, relevant in informative(queries)
        ]
        if sum(map(len, pairs)) < 2:
            return Ranker()
        differences = np.concatenate(pairs)
        scales = np.sqrt(np.square(differences).mean(0)) + 1e-3
        signs = np.resize(np.array([1, -1], np.float32), len(differences))
        svm = LinearSVC(C=0.05, fit_intercept=False, dual=False)
        svm.fit(differences * signs[:, None] / scales, signs)
        return Ranker(dict(zip(names, (svm.coef_[0] / scales).tolist(), strict=True)))


@dataclass(frozen=True)
class SoftmaxRanking:
    """Linear weights near a prior, and then trees if there are queries enough. Both make the
    relevant rows likely under a softmax, so the scores are log-odds."""

    prior: Mapping[str, float]  # a feature that it lacks has 0
    boosting: Boosting | None = None
    stiffness: float = 5.0
    min_queries: int = 5000  # for trees

    def __call__(self, queries: Sequence[Query], names: Sequence[str], top: int) -> Ranker:
        queries, prior = informative(queries), {x: self.prior.get(x, 0.0) for x in names}
        linear = fit_softmax(queries, prior, self.stiffness)
        if self.boosting is None or len(queries) < self.min_queries:
            return Ranker(linear)
        rows, softmax = np.concatenate([query.rows for query in queries]), _Softmax(queries)

        def objective(total: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
            _, gradient, shares = softmax.loss(total)
            return gradient, shares * (1 - shares) + 1e-4

        settings = {"objective": objective}
        return self.boosting.fit(rows, softmax.relevant, names, settings, linear=linear)


def fit_softmax(
    queries: Sequence[Query], prior: Mapping[str, float], stiffness: float
) -> dict[str, float]:
    """Weights that make relevant rows likely under a softmax, held near `prior`.

    The columns are the keys of `prior`. Scores under these weights are log-odds.
    """
    from scipy.optimize import minimize

    queries = informative(queries)
    if not queries:
        return dict(prior)
    rows = np.concatenate([query.rows for query in queries], dtype=np.float32)
    softmax, centre = _Softmax(queries), np.fromiter(prior.values(), float)
    units = 1 / np.sqrt(stiffness + softmax.curvatures(rows, centre))  # so it takes fewer steps

    def objective(steps: np.ndarray) -> tuple[float, np.ndarray]:
        shift = steps * units
        loss, gradient, _ = softmax.loss((rows @ (centre + shift).astype(np.float32)).astype(float))
        slope = gradient.astype(np.float32) @ rows + stiffness * shift
        return loss + stiffness / 2 * shift @ shift, slope * units

    result = minimize(objective, 0 * centre, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return dict(zip(prior, (centre + result.x * units).tolist(), strict=True))


class _Softmax:
    """Over the rows of each query. Scores come for all of them, end to end."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self.relevant = np.concatenate([query.relevant for query in queries])
        self.sizes = np.array([len(query.rows) for query in queries])
        self.firsts = self.sizes.cumsum() - self.sizes

    def loss(self, scores: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Minus the log-likelihood of the relevant rows, its gradient, and each row's share."""
        every, shares = self._normalised(scores)
        right, right_shares = self._normalised(np.where(self.relevant, scores, -np.inf))
        return every - right, shares - right_shares, shares

    def curvatures(self, rows: Floats, weights: np.ndarray) -> np.ndarray:
        """The loss's second derivative by each weight: a variance, summed over the queries."""
        _, shares = self._normalised(rows @ weights.astype(np.float32))
        means = np.add.reduceat(rows * shares[:, None], self.firsts)
        squares = np.einsum("i,ij,ij->j", shares, rows, rows, dtype=float)
        return (squares - np.square(means).sum(0, dtype=float)).clip(0)

    def _normalised(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        tops = np.maximum.reduceat(scores, self.firsts)
        odds = np.exp(scores - tops.repeat(self.sizes))
        sums = np.add.reduceat(odds, self.firsts)
        return (tops + np.log(sums)).sum(), odds / sums.repeat(self.sizes)
