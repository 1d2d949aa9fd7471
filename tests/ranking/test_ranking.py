import lightgbm
import numpy as np
import pytest

from entity_search.ranking.boosting import Boosting, flatten
from entity_search.ranking.learners import LambdaMart, Query, RankingSvm, fit_softmax
from entity_search.ranking.ranker import Ranker

NAMES = ["a", "b", "c"]


def queries(seed, n=200):
    rows = np.random.default_rng(seed).normal(size=(n, 5, 3)).astype(np.float32)
    return [Query(x, x @ [2, -1, 0] == (x @ [2, -1, 0]).max()) for x in rows]


def walk_tree(node, row):
    while "split_feature" in node:
        is_left = float(row[node["split_feature"]]) <= node["threshold"]
        node = node["left_child" if is_left else "right_child"]
    return node["leaf_value"]


def test_the_kernel_agrees_with_its_twin_and_with_lightgbm():
    rows = np.random.default_rng(0).normal(size=(300, 3)).round(1).astype(np.float32)
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1])
    booster = lightgbm.train({"verbosity": -1, "min_data_in_leaf": 3, "num_threads": 1}, data, 12)
    trees = booster.dump_model()["tree_info"]
    ranker = Ranker.from_arrays(Ranker({"c": 0.5}, flatten(trees), NAMES).to_arrays())
    scores = ranker.bind(NAMES[::-1])(rows[:, ::-1].copy()) - 0.5 * rows[:, 2]
    twin = [sum(walk_tree(tree["tree_structure"], row) for tree in trees) for row in rows]
    assert scores == pytest.approx(twin, abs=1e-5)
    assert scores == pytest.approx(booster.predict(rows), abs=1e-5)


@pytest.mark.parametrize("learner", [LambdaMart(Boosting(60, 3, 0.2)), RankingSvm()])
def test_a_learner_ranks_new_queries(learner):
    evaluate = learner(queries(0), NAMES, 1).bind(NAMES)
    assert np.mean([q.relevant[evaluate(q.rows).argmax()] for q in queries(1)]) > 0.8


def test_softmax_weights_leave_the_prior_as_far_as_the_data_push():
    prior = dict.fromkeys(NAMES, 1.0)
    free, stiff = (fit_softmax(queries(0), prior, stiffness) for stiffness in (0.1, 1e6))
    assert free["a"] / free["b"] == pytest.approx(-2, abs=0.3)
    assert stiff == pytest.approx(prior, abs=0.01)


def test_a_forest_that_points_outside_itself_is_refused():
    arrays = LambdaMart(Boosting(2, 2, 0.2))(queries(0), NAMES, 1).to_arrays()
    arrays["children"][0] = 1000
    with pytest.raises(ValueError, match="outside"):
        Ranker.from_arrays(arrays)
