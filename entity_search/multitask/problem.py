"""A structured input: variables of several tasks, their features, and the factors among them."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..text.arrays import Bools, Ints
from ._graph import Graph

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
    """A problem's variables. The values of variable v are rows offsets[v] to offsets[v + 1]."""

    offsets: Ints
    sizes: Ints  # per variable
    tasks: Ints
    sites: Ints
    start: Ints


class Problem:
    """Add variables and factors, then search. An output holds a value for each variable."""

    def __init__(self, space: FeatureSpace) -> None:
        self.space, self.graph = space, Graph()

    def add_variables(
        self, task: str, sizes: ArrayLike, start: ArrayLike, ids: ArrayLike, values: ArrayLike
    ) -> Ints:
        """Add one variable for each site 0, 1, ... and return their numbers.

        `start` is I(x), the output of an independent classifier. `ids` and `values` broadcast
        to the unary features: a row for each value of each variable in turn. Variables of
        nearby sites are searched together.
        """
        variables = _table(sizes, start)
        ids, values = np.broadcast_arrays(np.asarray(ids, np.int32), np.asarray(values, np.float32))
        if ids.ndim != 2 or len(ids) != variables[:, 0].clip(0).sum():
            raise ValueError(f"task {task!r} needs a row of features for each of its values")
        return self._open().add_variables(self.space.tasks.index(task), variables, ids, values)

    def add_table(self, ids: ArrayLike) -> int:
        """Store feature ids that factors can share, and return where they begin."""
        return self._open().add_table(np.asarray(ids, np.int32).ravel())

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
        self._open().add_factors(_table(variables, others, tables, gates, gate_values))

    def _open(self) -> Graph:
        if self.graph.is_closed:
            raise ValueError("a problem cannot grow once it has been searched")
        return self.graph

    @cached_property
    def arrays(self) -> Arrays:
        """Asking for them closes the graph."""
        offsets, variables = self.graph.close(len(self.space))
        return Arrays(offsets, offsets[1:] - offsets[:-1], *variables.T.copy())

    @property
    def closed_graph(self) -> Graph:
        self.arrays  # noqa: B018
        return self.graph

    def features(self, output: Ints) -> np.ndarray:
        """The joint feature vector, Φ(x, y)."""
        return self.closed_graph.features(output)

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
