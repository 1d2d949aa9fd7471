"""Fit boosted trees with LightGBM, and flatten them for our own evaluator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..text.arrays import ints
from .ranker import Forest, Ranker


@dataclass(frozen=True)
class Boosting:
    n_trees: int
    depth: int
    rate: float
    seed: int = 0
    min_rows: int = 20  # in a leaf

    def fit(
        self,
        rows: Any,
        labels: np.ndarray,
        names: Sequence[str],
        objective: dict[str, Any],
        *,
        group: Sequence[int] | None = None,
        linear: Mapping[str, float] | None = None,
    ) -> Ranker:
        """`rows` is dense or sparse. `objective` and `group`, the sizes of queries, go to LightGBM.

        With `linear` weights, the trees learn what to add to those, and the ranker has both.
        """
        try:
            import lightgbm
        except ImportError as error:
            raise InputError(
                "training trees needs LightGBM: install entity_search with its [train] extra"
            ) from error
        settings = {
            "learning_rate": self.rate,
            "max_depth": self.depth,
            "num_leaves": min(2**self.depth, 31),
            "min_data_in_leaf": self.min_rows,
            "lambda_l2": 2.0,
            "feature_fraction": 0.7,
            "max_bin": 63,
            "use_missing": False,
            "seed": self.seed,
            "deterministic": True,
            "force_row_wise": True,
            "num_threads": 1,
            "verbosity": -1,
            "metric": "none",
            **objective,
        }
        start = Ranker(linear).bind(names)(rows) if linear else None
        dataset = lightgbm.Dataset(rows, labels, group=group, init_score=start)
        trees = lightgbm.train(settings, dataset, self.n_trees).dump_model()["tree_info"]
        return Ranker(linear or {}, flatten(trees), list(names))


def flatten(trees: list[dict[str, Any]]) -> Forest:
    """Number the nodes of LightGBM's trees breadth first."""
    nodes: list[tuple[int, int, float, float]] = []
    roots, depths = [], []
    for tree in trees:
        roots.append(len(nodes))
        queue = [(tree["tree_structure"], 0)]
        for node, depth in queue:
            if "split_feature" in node:
                nodes.append((node["split_feature"], roots[-1] + len(queue), node["threshold"], 0))
                queue += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
            else:
                nodes.append((0, len(nodes), np.inf, node["leaf_value"]))
        depths.append(queue[-1][1])
    columns, children, exact, values = np.array(nodes, float).reshape(-1, 4).T
    # Rounding down keeps every comparison with a single-precision feature as it was.
    thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)
    return Forest(
        ints(roots), ints(depths), ints(columns), ints(children), thresholds, values.astype("f")
    )
