"""A ranker is plain arrays: boosted trees plus linear weights, over named features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..text.arrays import Floats, Ints, ints, is_moderate
from ._trees import Evaluator

_MAX_DEPTH = 100


class Forest(NamedTuple):
    """A node's children lie side by side, and a row takes the second if it is over the
    threshold. A leaf is its own child, with an infinite threshold."""

    roots: Ints = ints([])  # per tree
    depths: Ints = ints([])
    columns: Ints = ints([])  # per node
    children: Ints = ints([])
    thresholds: Floats = np.zeros(0, np.float32)
    values: Floats = np.zeros(0, np.float32)


@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, float] = field(default_factory=dict)
    forest: Forest = Forest()
    forest_names: Sequence[str] = ()  # of the forest's columns

    def bind(self, names: Sequence[str]) -> Evaluator:
        """The ranker as a function of rows whose columns have these names."""
        index = {name: i for i, name in enumerate(names)}
        columns = ints(index[name] for name in self.forest_names)[self.forest.columns]
        weights = np.fromiter(self.weights.values(), np.float32)
        linear = ints(index[name] for name in self.weights), weights
        return Evaluator(len(names), tuple(self.forest._replace(columns=columns)), linear)

    def mixed(self, share: float, weights: Mapping[str, float]) -> "Ranker":
        """`share` times this ranker, plus a linear term."""
        total = {name: share * weight for name, weight in self.weights.items()}
        for name, weight in weights.items():
            total[name] = total.get(name, 0.0) + weight
        forest = self.forest._replace(values=self.forest.values * np.float32(share))
        return replace(self, weights=total, forest=forest)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "names": np.array(list(self.weights), str),
            "weights": np.fromiter(self.weights.values(), float),
            "forest_names": np.array(self.forest_names, str),
            **self.forest._asdict(),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Ranker":
        weights = dict(zip(arrays["names"].tolist(), arrays["weights"].tolist(), strict=True))
        forest = Forest(*(arrays[name] for name in Forest._fields))
        ranker = cls(weights, forest, arrays["forest_names"].tolist())
        ranker._check()
        return ranker

    def _check(self) -> None:
        """The kernel trusts all this."""
        forest, n_nodes = self.forest, len(self.forest.values)
        if any(x.dtype != y.dtype or x.ndim != 1 for x, y in zip(forest, Forest(), strict=True)):
            raise ValueError("a forest's arrays are of the wrong kind")
        lengths = {len(forest.columns), len(forest.children), len(forest.thresholds)}
        if lengths != {n_nodes} or len(forest.roots) != len(forest.depths):
            raise ValueError("a forest's arrays differ in length")
        second_children = forest.children.astype(int) + (forest.thresholds != np.inf)
        for values, limit in (
            (forest.roots, n_nodes),
            (forest.children, n_nodes),
            (second_children, n_nodes),
            (forest.columns, len(self.forest_names)),
            (forest.depths, _MAX_DEPTH),
        ):
            if ((values < 0) | (values >= limit)).any():
                raise ValueError("a tree points outside its forest")
        numbers = forest.values, np.array(list(self.weights.values()), float)
        if np.isnan(forest.thresholds).any() or not all(map(is_moderate, numbers)):
            raise ValueError("a ranker's weights are not all numbers")
