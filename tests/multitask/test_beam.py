"""The Cython beam search, against a plain Python twin and exhaustive search."""

from itertools import product

import numpy as np
import pytest

from entity_search.multitask import FeatureSpace, Problem
from entity_search.multitask.search import beam_search, local_scores


def random_problem(seed, n=5):
    """A problem, weights, and the score of an output by its definition."""
    random, space = np.random.default_rng(seed), FeatureSpace(["a"])
    ids = space.add("f", ["a"], [str(i) for i in range(30)])
    weights, sizes = random.normal(size=30), random.integers(2, 4, n)
    unary, values = random.choice(ids, sizes.sum()), random.normal(size=sizes.sum()).astype("f")
    problem, factors = Problem(space), []
    problem.add_variables("a", sizes, random.integers(sizes), unary[:, None], values[:, None])
    for _ in range(2 * n):
        one, two, gate = random.permutation(n)[:3]
        gate = gate if random.random() < 0.5 else -1
        table = random.integers(-1, 30, (sizes[one], sizes[two]))
        problem.add_factors([one], two, problem.add_table(table), gate, 1)
        factors.append((one, two, gate, table))

    def score(y):
        rows = sizes.cumsum() - sizes + y
        fired = [t[y[one], y[two]] for one, two, gate, t in factors if gate < 0 or y[gate] == 1]
        return weights[unary[rows]] @ values[rows] + sum(weights[i] for i in fired if i >= 0)

    return problem, weights, sizes, score


def search(problem, weights, width, allowed=None):
    allowed = np.ones(problem.arrays.offsets[-1], bool) if allowed is None else allowed
    return tuple(beam_search(problem, weights, problem.arrays.start, allowed, width))


def twin(start, sizes, score, width):
    """Algorithm 1, on whole outputs."""
    beam, visited, best, selected, n_idle = set(), {start}, start, start, 0
    while len(visited) <= 4 * len(sizes) + width and n_idle < width:
        beam |= {
            (*selected[:i], value, *selected[i + 1 :])
            for i, size in enumerate(sizes)
            for value in range(size)
        }
        beam = set(sorted(beam - visited, key=score)[-width:])
        if not beam:
            break
        visited.add(selected := max(beam, key=score))
        best, n_idle = (selected, 0) if score(selected) > score(best) else (best, n_idle + 1)
    return best


@pytest.mark.parametrize("width", [1, 3, 8])
def test_it_agrees_with_its_twin(width):
    for seed in range(15):
        problem, weights, sizes, score = random_problem(seed, 7)
        expected = twin(tuple(problem.arrays.start), sizes, score, width)
        assert score(search(problem, weights, width)) == pytest.approx(score(expected))


def test_a_wide_beam_finds_the_optimum_that_greedy_search_misses():
    n_missed = 0
    for seed in range(25):
        problem, weights, sizes, score = random_problem(seed)
        best = max(map(score, product(*map(range, sizes))))
        assert score(search(problem, weights, 243)) == pytest.approx(best)
        n_missed += score(search(problem, weights, 1)) < best - 1e-6
    assert n_missed > 0


def test_features_and_local_scores_follow_the_definition():
    problem, weights, sizes, score = random_problem(0)
    start = problem.arrays.start
    assert problem.features(start) @ weights == pytest.approx(score(start))
    local = local_scores(problem, weights, start)[: sizes[0]]
    whole = [score((value, *start[1:])) for value in range(sizes[0])]
    assert np.diff(local) == pytest.approx(np.diff(whole))


def test_only_allowed_values_are_taken():
    problem, weights, sizes, score = random_problem(3)
    start = tuple(problem.arrays.start)
    best = max(((value, *start[1:]) for value in range(sizes[0])), key=score)
    assert search(problem, weights, 40, np.arange(sizes.sum()) < sizes[0]) == best
    assert search(problem, weights, 40) != best


@pytest.mark.parametrize(
    ("factor", "message"),
    [((0, 9, 0), "does not exist"), ((0, 0, 0), "twice"), ((0, 1, 10_000), "smaller")],
)
def test_a_wrong_factor_is_refused(factor, message):
    problem, weights, _, _ = random_problem(0)
    problem.add_factors(*factor)
    with pytest.raises(ValueError, match=message):
        search(problem, weights, 1)
