"""The rank learner whose scores are log-odds: linear weights near a prior, and then trees."""

import numpy as np
import pytest

from entity_search.ranking.boosting import Boosting
from entity_search.ranking.learners import Query, SoftmaxRanking
from entity_search.ranking.ranker import Ranker

NAMES = ["score", "flag"]


def queries(seed, n=6000):
    """Of two rows, the truth favours the one with the higher score, up to 0, less 3 for a flag."""
    random = np.random.default_rng(seed)
    rows = np.dstack([random.normal(0, 2, (n, 2)), random.integers(2, size=(n, 2))])
    merits = rows[..., 0].clip(max=0) - 3 * rows[..., 1]
    best = (merits + random.gumbel(size=(n, 2))).argmax(1)
    return [Query(np.float32(x), np.arange(2) == y) for x, y in zip(rows, best, strict=True)]


def trees(seed):
    return SoftmaxRanking({}, Boosting(60, 2, 0.3))(queries(seed), NAMES, 1)


def test_the_trees_learn_what_linear_weights_cannot_in_log_odds():
    rows = np.float32([[-2, 0], [0, 0], [2, 0], [0, 1]])
    low, plain, high, flagged = trees(0).bind(NAMES)(rows)
    assert [low - plain, high - plain, flagged - plain] == pytest.approx([-2, 0, -3], abs=0.5)


def test_few_queries_grow_no_trees_and_leave_an_unseen_feature_at_its_prior():
    unflagged = [Query(rows * np.float32([1, 0]), right) for rows, right in queries(0, 200)]
    ranker = SoftmaxRanking({"flag": -2.0}, Boosting(60, 2, 0.3))(unflagged, NAMES, 1)
    assert not len(ranker.forest.roots)
    assert ranker.weights["flag"] == pytest.approx(-2) and ranker.weights["score"] > 0.1


def test_linear_weights_and_trees_add_up():
    both = Ranker.from_arrays(trees(0).to_arrays())
    linear, forest = Ranker(both.weights), Ranker({}, both.forest, both.forest_names)
    rows = np.concatenate([query.rows for query in queries(2)[:20]])
    expected = linear.bind(NAMES)(rows) + forest.bind(NAMES)(rows)
    assert linear.weights and len(forest.forest.roots)
    assert both.bind(NAMES)(rows) == pytest.approx(expected, abs=1e-4)
