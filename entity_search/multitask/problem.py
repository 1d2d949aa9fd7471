"""A structured input: variables of several tasks, their features, and the factors among them."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..text.arrays import Bools, Ints
from ._beam import Graph, weighted_sums

NO_FEATURE = -1


class FeatureSpace:
    """Names the weights, and knows which tasks each one involves."""

    def __init__(self, tasks: Sequence[str]) -> None:
        self.tasks = tuple(tasks)
        self.names: list[str] = []
        self._involved: list[frozenset[str]] = []

    def __len__(self) -> int:
        return len(self.names)

    def add(self, name: str, tasks: Collection[str], *axes: Sequence[str]) -> Ints:
        """A block with one feature for each combination of labels. Returns their ids."""
        if not set(tasks) <= set(self.tasks):
            raise ValueError(f"feature block {name!r} names a task that is not in {self.tasks}")
        first = len(self)
        self.names += ["|".join((name, *labels)) for labels in product(*axes)]
        self._involved += [frozenset(tasks)] * (len(self) - first)
        return np.arange(first, len(self), dtype=np.int32).reshape([len(axis) for axis in axes])

    def within(self, tasks: Iterable[str]) -> Bools:
        """Which features involve no other tasks than these."""
        visible = frozenset(tasks)
        return np.array([involved <= visible for involved in self._involved], bool)


class Arrays(NamedTuple):
    """A problem, flat. The values of variable v are rows offsets[v] to offsets[v + 1]."""

    offsets: Ints
    sizes: Ints  # per variable
    tasks: Ints
    sites: Ints
    start: Ints
    factors: Ints  # rows of: variable, other or -1, first cell, gate or -1, gate's value
    cells: Ints  # feature ids


class Problem:
    """Add variables and factors, then search. An output holds a value for each variable."""

    def __init__(self, space: FeatureSpace) -> None:
        self.space = space
        self._variables: list[Ints] = [np.zeros((0, 4), np.int32)]
        self._unary: list[tuple[np.ndarray, np.ndarray]] = []
        self._factors: list[Ints] = [np.zeros((0, 5), np.int32)]
        self._cells: list[Ints] = [np.zeros(0, np.int32)]
        self._n_variables = self._n_cells = 0

    def add_variables(
        self, task: str, sizes: ArrayLike, start: ArrayLike, ids: ArrayLike, values: ArrayLike
    ) -> Ints:
        """Add one variable for each site 0, 1, ... and return their numbers.

        `start` is I(x), the output of an independent classifier. `ids` and `values` broadcast
        to the unary features: a row for each value of each variable in turn. Variables of
        nearby sites are searched together.
        """
        variables = _table(sizes, self.space.tasks.index(task), 0, start)
        sizes, _, sites, start = variables.T
        if ((start < 0) | (start >= sizes)).any():
            raise ValueError(f"a start of task {task!r} lies outside its domain")
        ids, values = np.asarray(ids, np.int32), np.asarray(values, np.float32)
        if ids.shape != values.shape:
            ids, values = np.broadcast_arrays(ids, values)
        if ids.ndim != 2 or len(ids) != sizes.sum():
            raise ValueError(f"task {task!r} needs a row of features for each of its values")
        self._check_ids(ids)
        sites[:] = np.arange(len(sites))
        self._variables.append(variables)
        self._unary.append((np.ascontiguousarray(ids), np.ascontiguousarray(values)))
        self._n_variables += len(sites)
        return sites + (self._n_variables - len(sites))

    def add_table(self, ids: ArrayLike) -> int:
        """Store feature ids that factors can share, and return where they begin."""
        cells = np.asarray(ids, np.int32).ravel()
        self._check_ids(cells)
        self._cells.append(cells)
        self._n_cells += len(cells)
        return self._n_cells - len(cells)

    def add_factors(
        self,
        variables: ArrayLike,
        others: ArrayLike,
        tables: ArrayLike,
        gates: ArrayLike = -1,
        gate_values: ArrayLike = 0,
    ) -> None:
        """Each factor fires the feature in its table at [variable's value, other's value].

        With an other of -1 the table has one column. With a gate, the factor fires only
        while that variable has the gate's value.
        """
        self._factors.append(_table(variables, others, tables, gates, gate_values))

    def _check_ids(self, ids: np.ndarray) -> None:
        if "arrays" in self.__dict__:
            raise ValueError("a problem cannot grow once it has been searched")
        if ids.size and not NO_FEATURE <= ids.min() <= ids.max() < len(self.space):
            raise ValueError("a feature id lies outside the feature space")

    @cached_property
    def arrays(self) -> Arrays:
        sizes, tasks, sites, start = np.concatenate(self._variables).T.copy()
        factors, cells = np.concatenate(self._factors), np.concatenate(self._cells)
        self._factors, self._cells = [factors], [cells]
        variables, others, tables, gates, _ = factors.T
        ends = factors[:, [0, 1, 3]]
        if (variables < 0).any() or (ends < -1).any() or (ends >= len(sizes)).any():
            raise ValueError("a factor names a variable that does not exist")
        if (
            (variables == others) | (variables == gates) | ((others == gates) & (gates >= 0))
        ).any():
            raise ValueError("a factor names one variable twice")
        reach = tables + sizes[variables] * np.where(others < 0, 1, sizes[others])
        if (tables < 0).any() or (reach > len(cells)).any():
            raise ValueError("a factor's table is smaller than its variables' domains")
        offsets = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
        return Arrays(offsets, sizes, tasks, sites, start, factors, cells)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.arrays.offsets, self.arrays.factors, self.arrays.cells)

    def unary_scores(self, weights: np.ndarray) -> np.ndarray:
        if len(weights) != len(self.space):
            raise ValueError("need a weight for each feature")
        return np.concatenate([[], *(weighted_sums(*part, weights) for part in self._unary)])

    def unary_features(self) -> Iterable[tuple[int, np.ndarray, np.ndarray]]:
        """For each call of add_variables: its first row, its ids and its values."""
        first = 0
        for ids, values in self._unary:
            yield first, ids, values
            first += len(ids)

    def features(self, output: Ints) -> np.ndarray:
        """The joint feature vector, Φ(x, y)."""
        total = np.zeros(len(self.space) + 1)  # NO_FEATURE counts in the last
        rows = self.arrays.offsets[:-1] + output
        for first, ids, values in self.unary_features():
            taken = rows[slice(*rows.searchsorted((first, first + len(ids))))] - first
            np.add.at(total, ids[taken].ravel(), values[taken].ravel().astype(float))
        self.graph.count(output, total)
        return total[:-1]

    def variables_of(self, tasks: Iterable[str]) -> Bools:
        wanted = set(tasks)
        return np.array([task in wanted for task in self.space.tasks])[self.arrays.tasks]

    def per_value(self, per_variable: np.ndarray) -> np.ndarray:
        return per_variable.repeat(self.arrays.sizes, axis=0)

    def is_taken(self, output: Ints) -> Bools:
        """For each value, whether `output` has it."""
        taken = np.zeros(self.arrays.offsets[-1], bool)
        taken[self.arrays.offsets[:-1] + output] = True
        return taken


def _table(*columns: ArrayLike) -> Ints:
    """The columns broadcast, side by side."""
    table = np.empty((np.broadcast(*columns).size, len(columns)), np.int32)
    for i, column in enumerate(columns):
        table[:, i] = column
    return table


class Example(NamedTuple):
    """`wrong` has a flag for each value, or a cost where errors differ in weight.

    Several right values make a variable latent.
    """

    problem: Problem
    wrong: np.ndarray

    def n_errors(self, output: Ints) -> int:
        """The Hamming loss."""
        return int(np.count_nonzero(self._costs(output)))

    def loss(self, output: Ints) -> float:
        return float(self._costs(output).sum())

    def _costs(self, output: Ints) -> np.ndarray:
        return self.wrong[self.problem.arrays.offsets[:-1] + output]
