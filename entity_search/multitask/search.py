"""The one search that every architecture uses, in learning and in prediction."""

import numpy as np

from ..text.arrays import Bools, Ints
from ._beam import Beam
from .problem import Problem

BLOCK_SITES = 128  # a step scans a block's actions, so bounded blocks keep the cost linear


def beam_search(
    problem: Problem,
    weights: np.ndarray,
    start: Ints,
    allowed: Bools,
    width: int,
    bonus: np.ndarray | float = 0.0,
) -> Ints:
    """The best output found from `start`. A variable can change only to an `allowed` value.

    `bonus` is added to each value's score, for loss-augmented inference.
    """
    arrays, output = problem.arrays, start.astype(np.int32)
    if len(weights) != len(problem.space) or len(allowed) != arrays.offsets[-1] or width < 1:
        raise ValueError("need a weight a feature, a flag a value and a width of at least 1")
    unary = problem.unary_scores(weights) + bonus
    beam = Beam(problem.graph, output, weights, unary, allowed.view(np.uint8), width)
    beam.search_blocks(arrays.sites // BLOCK_SITES)
    return output


def local_scores(problem: Problem, weights: np.ndarray, output: Ints) -> np.ndarray:
    """For each value, the score of `output` with that one change, up to a constant a variable."""
    return problem.graph.local_scores(output, weights, problem.unary_scores(weights))
