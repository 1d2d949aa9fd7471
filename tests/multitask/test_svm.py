"""The cutting-plane SVM, against the quadratic programme written out in full."""

import logging
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from entity_search.multitask import Example, FeatureSpace, Problem, svm

SPACE = FeatureSpace(["a"])
OWN, PAIR = SPACE.add("own", ["a"], "xyz"), SPACE.add("pair", ["a"], "01", "01")
CENTRE = np.linspace(-0.3, 0.3, len(SPACE))


def example(seed, n_variables):
    random, problem = np.random.default_rng(seed), Problem(SPACE)
    is_right = random.integers(2, size=(n_variables, 1)) == [0, 1]
    values = random.normal(size=(2 * n_variables, 3)) + is_right.reshape(-1, 1) * [1, -0.5, 0]
    variables = problem.add_variables("a", [2] * n_variables, 0, OWN, values)
    problem.add_factors(variables[:-1], variables[1:], problem.add_table(PAIR))
    return Example(problem, (~is_right * random.uniform(0.5, 2, is_right.shape)).ravel())


LENGTHS = [2, 3, 4, 4, 5, 3]
EXAMPLES = [example(seed, n_variables) for seed, n_variables in enumerate(LENGTHS)]


def fitted(c):
    cases = [svm.Case(x, x.problem.arrays.start, np.ones(len(x.wrong), bool)) for x in EXAMPLES]
    return svm.Svm(c, width=40).fit(cases, CENTRE, np.ones(len(SPACE), bool))


def solved(c):
    """A constraint for every output of every example. The unknowns are the weights and slacks."""
    rows, losses, cs = [], [], []
    for slack, each in zip(np.eye(len(EXAMPLES)), EXAMPLES, strict=True):
        outputs = np.int32(list(product([0, 1], repeat=len(each.wrong) // 2)))
        right = each.problem.features(min(outputs, key=each.loss))
        rows += [[*(right - each.problem.features(output)), *slack] for output in outputs]
        losses += map(each.loss, outputs)
        cs.append(c * np.mean(LENGTHS) / outputs.shape[1])
    centre, scales = np.pad(CENTRE, (0, len(cs))), np.r_[[0.5] * len(SPACE), cs]
    margins = {"type": "ineq", "fun": lambda x: np.array(rows) @ x - losses}
    found = minimize(lambda x: scales @ (x - centre) ** 2, centre, constraints=margins, tol=1e-9)
    assert found.success
    return found.x[: len(SPACE)]


@pytest.mark.parametrize("c", [0.03, 3])
def test_it_reaches_the_optimum_and_logs_the_gap(c, caplog, monkeypatch):
    monkeypatch.setattr(svm, "TOLERANCE", 1e-5)
    caplog.set_level(logging.INFO, "entity_search")
    best = solved(c)
    assert np.abs(best - CENTRE).max() > 0.1
    assert fitted(c) == pytest.approx(best, abs=0.01)
    assert "Duality gap 0.00%" in caplog.text and "not converged" not in caplog.text


def test_it_warns_when_it_runs_out_of_passes(caplog, monkeypatch):
    monkeypatch.setattr(svm, "MAX_PASSES", 2)
    fitted(3)
    assert "has not converged" in caplog.text
