"""Proposition 1: two linear functions follow a target path that no single one can."""

import numpy as np
import pytest
from scipy.optimize import linprog

from entity_search.coref.oracle import top
from entity_search.ranking.ranker import Ranker

NAMES = ["x", "y"]
# The features of each state's actions along the target path. The first action is the target.
STATES = np.float32([[(2, 1), (3, 0), (0, 3)], [(3, 1), (2, 0), (1, 4)], [(2, 0), (1, 0), (0, 0)]])


def n_mistakes(pruner, scorer, b):
    prune, score = (Ranker(dict(zip(NAMES, w, strict=True))).bind(NAMES) for w in (pruner, scorer))
    survivors = [top(prune, rows, b) for rows in STATES]
    return sum(s[score(rows[s]).argmax()] != 0 for rows, s in zip(STATES, survivors, strict=True))


def single_scorer_exists(states):
    """Is there a w with w · (target - rival) >= 1 throughout? Any positive margin scales to 1."""
    gaps = (states[:, :1] - states[:, 1:]).reshape(-1, 2)
    result = linprog([0, 0], A_ub=-gaps, b_ub=-np.ones(len(gaps)), bounds=(None, None))
    assert result.status in (0, 2)  # solved, or infeasible
    return result.status == 0


def test_prune_and_score_has_no_loss():
    assert n_mistakes((1, 0), (1, 2), b=2) == 0


@pytest.mark.parametrize("weights", [(1, 0), (1, 2)])
def test_neither_function_does_it_alone(weights):
    assert n_mistakes(weights, weights, b=3) > 0


def test_no_single_linear_scorer_exists():
    assert not single_scorer_exists(STATES)
    assert single_scorer_exists(STATES[1:])
