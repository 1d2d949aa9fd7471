from itertools import islice
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import numpy as np
import pytest

from entity_search import InputError
from entity_search.multitask import Example, FeatureSpace, Predictor, Problem, Recipe, learn
from entity_search.multitask.pruning import Actions

sensors = SimpleNamespace(**run_path(Path(__file__).parents[2] / "examples" / "noisy_sensors.py"))
TRAIN, TEST = sensors.days(20, seed=0), sensors.days(100, seed=1)


def learned(*recipe, **more):
    return learn(sensors.SPACE, TRAIN, Recipe(*recipe, c=0.001, **more))


@pytest.mark.parametrize(
    "settings",
    [
        {"architecture": "pipeline"},
        {"architecture": "joint"},
        {"architecture": "joint", "random_start": True},
        {"architecture": "joint", "pruning": "agnostic"},
        {"architecture": "joint", "pruning": "agnostic-bottom"},
        {"architecture": "joint", "pruning": "sensitive"},
        {"architecture": "cyclic"},
        {"architecture": "cyclic", "shared": True, "order": ("traffic", "weather")},
    ],
    ids=str,
)
def test_tasks_that_inform_each_other_beat_single_tasks(settings):
    single = sensors.accuracy(learned("single"), TEST)
    assert sensors.accuracy(learned(**settings), TEST) > single + 0.01


def test_each_architecture_sees_what_it_may():
    def sees_the_other(predictor):
        return [bool(stage.weights[sensors.CAUSES].any()) for stage in predictor.stages]

    assert sees_the_other(learned("single")) == [False, False]
    assert sees_the_other(learned("pipeline")) == [False, True]
    assert sees_the_other(learned("cyclic")) == [True, True]
    for shared in (True, False):
        first, second = learned("cyclic", shared=shared).stages
        assert np.array_equal(first.weights, second.weights) == shared


@pytest.mark.parametrize("pruning", ["agnostic", "agnostic-bottom", "sensitive"])
def test_each_pruner_keeps_its_share_and_most_good_actions(pruning):
    pruner = learned("joint", pruning=pruning, alpha=0.5).pruner
    kept, good = [], []
    for example in TEST:
        actions, allowed = Actions(example.problem), pruner.allowed(example.problem)
        kept += allowed[actions.exist].tolist()
        good += allowed[actions.good(example)].tolist()
    assert np.mean(kept) == 0.5 and np.mean(good) > 0.7


def test_the_score_sensitive_pruner_cuts_the_scorer_s_mistakes():
    def n_spoiled(predictor):
        changed = (
            e.problem.is_taken(predictor(e.problem)) & Actions(e.problem).exist for e in TEST
        )
        return sum((x & e.wrong).sum() for x, e in zip(changed, TEST, strict=True))

    sensitive, agnostic = (
        learned("joint", pruning=x, alpha=0.2) for x in ("sensitive", "agnostic")
    )
    assert n_spoiled(sensitive) < min(n_spoiled(agnostic), n_spoiled(learned("joint")))


@pytest.mark.parametrize(("n_flickering", "n_cycles"), [(2, 2), (3, 10)])
def test_cycles_stop_once_over_95_percent_are_stable(monkeypatch, n_flickering, n_cycles):
    problem, run = TEST[0].problem, []

    def cycles(self, problem):
        while True:
            run.append(None)
            yield problem.arrays.start ^ (np.arange(48) < n_flickering * (len(run) % 2))

    monkeypatch.setattr(Predictor, "cycles", cycles)
    Predictor(Recipe(), ())(problem, max_cycles=10)
    assert len(run) == n_cycles


def test_shared_cycles_never_lower_the_score():
    predictor, problem = learned("cyclic", shared=True), TEST[0].problem
    outputs = [problem.arrays.start, *islice(predictor.cycles(problem), 4)]
    scores = [problem.features(y) @ predictor.stages[0].weights for y in outputs]
    assert scores == sorted(scores) and scores[0] < scores[-1]


def test_a_latent_variable_may_take_any_right_value():
    """Two values are right, and only the second can be told from the wrong one."""
    space = FeatureSpace(["a"])
    feature = space.add("f", ["a"])
    problem = Problem(space)
    problem.add_variables("a", [3], 0, feature, [[0], [0], [1]])
    example = Example(problem, np.array([True, False, False]))
    assert learn(space, [example], Recipe(c=1), {"f": 0.01}).stages[0].weights[0] >= 0.01
    assert learn(space, [example], Recipe(c=1), {"f": 0.01})(problem).tolist() == [2]


@pytest.mark.parametrize(
    "settings", [{"architecture": "x"}, {"pruning": "agnostic"}, {"alpha": 0}, {"order": ("x",)}]
)
def test_a_wrong_recipe_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        learned(**settings)
