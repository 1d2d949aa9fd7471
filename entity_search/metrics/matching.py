"""The best one-to-one matching of a sparse table, found one connected component at a time."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Pair = tuple[int, int]

_DENSE_CELLS = 250_000


def best_matching(weights: Mapping[Pair, float]) -> list[Pair]:
    """The pairs of greatest total weight that share no row or column. Weights are positive."""
    matching = []
    for pairs in _components(weights):
        matching += pairs if len(pairs) == 1 else _solve(pairs, weights)
    return matching


def _components(weights: Mapping[Pair, float]) -> Iterator[list[Pair]]:
    by_row: dict[int, list[int]] = {}
    by_column: dict[int, list[int]] = {}
    for row, column in weights:
        by_row.setdefault(row, []).append(column)
        by_column.setdefault(column, []).append(row)
    for first in list(by_row):
        pairs, waiting = [], [first]
        while waiting:
            row = waiting.pop()
            for column in by_row.pop(row, ()):
                pairs.append((row, column))
                waiting += by_column.pop(column, ())
        if pairs:
            yield pairs


def _solve(pairs: list[Pair], weights: Mapping[Pair, float]) -> list[Pair]:
    rows, columns = (sorted(set(side)) for side in zip(*pairs, strict=True))
    cells = (
        np.searchsorted(rows, [p[0] for p in pairs]),
        np.searchsorted(columns, [p[1] for p in pairs]),
    )
    values = np.array([weights[pair] for pair in pairs])
    if len(rows) * len(columns) <= _DENSE_CELLS:
        table = np.zeros((len(rows), len(columns)))
        table[cells] = values
        chosen = linear_sum_assignment(table, maximize=True)
    else:
        # Each row gets a spare column, worth nothing, so that it may stay unmatched. The solver
        # takes 0 for "no edge", hence the 1; whole numbers keep rounding from stalling it.
        edges = csr_array((np.round(values * 1e6) + 1, cells))
        spare = eye_array(len(rows))
        chosen = min_weight_full_bipartite_matching(hstack([edges, spare], "csr"), maximize=True)
    found = ((rows[i], columns[j]) for i, j in zip(*chosen, strict=True) if j < len(columns))
    return [pair for pair in found if pair in weights]
