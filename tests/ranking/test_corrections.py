"""Trees that are boosted from scores which are already there."""

import numpy as np
import pytest

from entity_search.ranking.boosting import Boosting
from entity_search.ranking.learners import Query, boost_softmax
from entity_search.ranking.ranker import Ranker

NAMES = ["score", "flag"]


def queries(seed):
    """Of two rows, the truth favours the one with the higher score, less 3 for a flag."""
    random = np.random.default_rng(seed)
    rows = np.dstack([random.normal(0, 2, (3000, 2)), random.integers(2, size=(3000, 2))])
    best = (rows @ [1, -3] + random.gumbel(size=(3000, 2))).argmax(1)
    return [Query(np.float32(x), np.arange(2) == y) for x, y in zip(rows, best, strict=True)]


def trees(seed):
    found = queries(seed)
    return boost_softmax(found, NAMES, [x.rows[:, 0] for x in found], Boosting(60, 1, 0.3))


def test_the_trees_learn_what_the_scores_lack_in_log_odds():
    plain, higher, flagged = trees(0).bind(NAMES)(np.float32([[0, 0], [1.5, 0], [0, 1]]))
    assert flagged - plain == pytest.approx(-3, abs=0.4)
    assert higher - plain == pytest.approx(0, abs=0.4)


def test_two_forests_add_up():
    one, two = trees(0).mixed(1.0, {"score": 2.0}), trees(1)
    two = Ranker({}, two.forest, NAMES[::-1])
    rows = np.concatenate([query.rows for query in queries(2)[:20]])
    both = Ranker.from_arrays(one.with_trees(two).to_arrays())
    expected = one.bind(NAMES)(rows) + two.bind(NAMES)(rows)
    assert both.bind(NAMES)(rows) == pytest.approx(expected, abs=1e-4)
