"""Latent structured SVM (Yu and Joachims 2009), by cutting planes inside CCCP."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..text.arrays import Bools, Ints
from .problem import Example
from .search import beam_search

TOLERANCE = 0.002  # of the duality gap, as a share of the objective
MAX_PASSES = 200
_MAX_CCCP_ROUNDS = 10
_N_IDLE_SOLVES = 3  # after which a plane that bears no weight is dropped
_log = logging.getLogger(__name__)


class Case(NamedTuple):
    """An example, where its search starts, and which values the search may take."""

    example: Example
    start: Ints
    allowed: Bools


@dataclass(frozen=True)
class Svm:
    """Minimises |w - centre|² / 2 + c Σ slack², with a margin of the loss.

    Slack grows with an example's length, so its square is divided by that, relative to the mean
    length. Each variable then counts alike.
    """

    c: float
    width: int

    def fit(self, cases: Sequence[Case], centre: np.ndarray, active: Bools) -> np.ndarray:
        """Features that are not `active` keep a weight of 0."""
        lengths = np.array([max(len(case.start), 1) for case in cases])
        planes = _Planes(centre * active, self.c * lengths.mean() / lengths)
        objective, gap, n_passes = np.inf, 0.0, 0
        rivals = [case.start for case in cases]
        for _ in range(_MAX_CCCP_ROUNDS):
            targets = [self._best_right_output(case, planes.weights) for case in cases]
            planes.aim(*_described(cases, targets, active))
            before = objective
            while n_passes < MAX_PASSES:
                rivals = [
                    self._rival(*pair, planes.weights) for pair in zip(cases, rivals, strict=True)
                ]
                objective = planes.add(*_described(cases, rivals, active))
                gap, n_passes = 1 - (planes.bound + 1e-9) / (objective + 1e-9), n_passes + 1
                if gap <= TOLERANCE:
                    break
                planes.solve()
            if objective >= before * (1 - TOLERANCE) or gap > TOLERANCE:
                break
        _log.info("Duality gap %.2f%% after %d passes", 100 * gap, n_passes)
        if gap > TOLERANCE:
            _log.warning("The SVM has not converged (gap %.1f%%); try a smaller C", 100 * gap)
        return planes.weights

    def _best_right_output(self, case: Case, weights: np.ndarray) -> Ints:
        """The best-scoring output among those with the least loss that the search can reach."""
        (problem, costs), start, allowed = case
        if not len(start):
            return start
        firsts = problem.arrays.offsets[:-1]
        reachable = np.where(allowed | problem.is_taken(start), costs, np.inf)
        is_best = reachable == problem.per_value(np.minimum.reduceat(reachable, firsts))
        best = np.flatnonzero(is_best)
        first_best = best[np.searchsorted(best, firsts)] - firsts
        start = np.where(is_best[firsts + start], start, first_best)
        return beam_search(problem, weights, start, allowed & is_best, self.width)

    def _rival(self, case: Case, last: Ints, weights: np.ndarray) -> Ints:
        """The output that violates its margin most. It is seldom far from the last one."""
        problem, costs = case.example
        return beam_search(problem, weights, last, case.allowed, self.width, bonus=costs)


def one_blas_thread() -> AbstractContextManager:
    """The solver's matrices are tiny. On a busy machine, threads make it forty times as slow."""
    import scipy.optimize  # noqa: F401 - its own BLAS must be loaded to be limited
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def _described(cases: Sequence[Case], outputs: list[Ints], active: Bools) -> tuple[Any, np.ndarray]:
    """A sparse row of features and a loss for each example's output."""
    from scipy.sparse import csr_array

    pairs = [(case.example, output) for case, output in zip(cases, outputs, strict=True)]
    rows = np.array([example.problem.features(output) * active for example, output in pairs])
    return csr_array(rows), np.array([example.loss(output) for example, output in pairs])


class _Planes:
    """The working set: for each example, rival outputs that its target must beat by their loss."""

    def __init__(self, centre: np.ndarray, cs: np.ndarray) -> None:
        from scipy.sparse import csr_array

        self.centre, self.weights, self.cs = centre, centre, cs  # a C for each example
        self.bound = 0.0  # the dual objective, which no weights can get below
        self.targets, self.target_losses = csr_array((len(cs), len(centre))), np.zeros(len(cs))
        # Per plane. A gap is the target's features less the rival's.
        self.owners, self.n_idle = np.zeros(0, int), np.zeros(0, int)
        self.gaps, self.margins, self.duals = csr_array((0, len(centre))), np.zeros(0), np.zeros(0)

    def aim(self, targets: Any, losses: np.ndarray) -> None:
        self.gaps = self.gaps + (targets - self.targets)[self.owners]
        self.margins -= (losses - self.target_losses)[self.owners]
        self.targets, self.target_losses = targets, losses
        if len(self.owners):
            self.solve()

    def add(self, rivals: Any, losses: np.ndarray) -> float:
        """Keep the rivals that raise their example's slack, and return the objective with them."""
        from scipy.sparse import vstack

        slacks = np.zeros(len(self.cs))
        np.maximum.at(slacks, self.owners, self.margins - self.gaps @ self.weights)
        gaps, margins = self.targets - rivals, losses - self.target_losses
        violations = margins - gaps @ self.weights
        new = np.flatnonzero(violations > slacks + 1e-6)
        self.gaps = vstack([self.gaps, gaps[new]], format="csr")
        self.owners, self.margins = (
            np.append(self.owners, new),
            np.append(self.margins, margins[new]),
        )
        self.duals, self.n_idle = (np.pad(x, (0, len(new))) for x in (self.duals, self.n_idle))
        shift = self.weights - self.centre
        return shift @ shift / 2 + self.cs @ np.maximum(slacks, violations) ** 2

    def solve(self) -> None:
        """Maximise the dual, from where it stands."""
        from scipy.optimize import Bounds, minimize

        needs, transposed = self.margins - self.gaps @ self.centre, self.gaps.T.tocsr()
        scales = ((self.gaps**2).sum(1) + 1 / (2 * self.cs[self.owners])) ** -0.5

        def negated(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            duals = scaled * scales
            shift = transposed @ duals
            slacks = np.bincount(self.owners, duals, len(self.cs)) / (2 * self.cs)
            value = shift @ shift / 2 + self.cs @ slacks**2 - duals @ needs
            return value, (self.gaps @ shift + slacks[self.owners] - needs) * scales

        found = minimize(
            negated,
            self.duals / scales,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(0, np.inf),
            options={"ftol": 1e-9, "gtol": 1e-9, "maxiter": 500},
        )
        self.duals, self.bound = found.x * scales, -found.fun
        self.weights = self.centre + transposed @ self.duals
        self.n_idle = np.where(self.duals > 0, 0, self.n_idle + 1)
        kept = np.flatnonzero(self.n_idle < _N_IDLE_SOLVES)
        self.owners, self.n_idle, self.gaps = self.owners[kept], self.n_idle[kept], self.gaps[kept]
        self.margins, self.duals = self.margins[kept], self.duals[kept]
