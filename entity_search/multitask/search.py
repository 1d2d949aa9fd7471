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
    bonus: np.ndarray | None = None,
) -> Ints:
    """The best output found from `start`. A variable can change only to an `allowed` value.

    `bonus` is added to each value's score, for loss-augmented inference.
    """
    output = start.astype(np.int32)
    beam = Beam(problem.closed_graph, output, weights, allowed.view(np.uint8), width)
    if bonus is not None:
        beam.add_bonus(bonus.astype(float))
    beam.search_blocks(BLOCK_SITES)
    return output


def local_scores(problem: Problem, weights: np.ndarray, output: Ints) -> np.ndarray:
    """For each value, the score of `output` with that one change, up to a constant a variable."""
    return problem.closed_graph.local_scores(output, weights)
