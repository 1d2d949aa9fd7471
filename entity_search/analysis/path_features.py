"""How sure the steps are that lead from a mention to the one that names its entity.

`namer_of` has that one for each mention, or -1, and `mentions` are those that get a row.
"""

from typing import NamedTuple

import numpy as np

from ..text.arrays import Ints, logit
from .entities import Decisions
from .evidence import Evidence

_UNSEEN = 0.6  # the share of a step that no antecedent shows


def path_features(
    evidence: Evidence, decisions: Decisions, namer_of: Ints, mentions: np.ndarray
) -> dict[str, np.ndarray]:
    antecedents = evidence.graph.antecedents
    odds = np.exp(evidence.graph.logits.clip(max=30)) * (antecedents >= 0)
    shares = odds / (1 + odds.sum(1, keepdims=True))  # the encoder's, of those that it proposes
    inner = shares * (namer_of[antecedents] == namer_of[:, None])  # 0 for another entity's
    return _along_steps(decisions, inner, namer_of, mentions) | {
        "reach": _reach(evidence, inner, namer_of, mentions),
        "outer_mass": (shares - inner)[mentions].sum(1),
    }


def _along_steps(
    decisions: Decisions, inner: np.ndarray, namer_of: Ints, mentions: np.ndarray
) -> dict[str, np.ndarray]:
    """Each step has the search's share, and the encoder's mass on antecedents of that entity."""
    parents, shares = decisions.antecedents, np.log(decisions.shares.clip(1e-3))
    masses = np.log(inner.sum(1).clip(1e-3)) if inner.size else np.zeros(len(inner))
    is_step = decisions.clusters[parents] == decisions.clusters
    neighbours: dict[int, list[tuple[int, float, float]]] = {}
    for i in np.flatnonzero(is_step & (parents != np.arange(len(parents)))).tolist():
        parent, step = int(parents[i]), (float(shares[i]), float(masses[i]))
        neighbours.setdefault(i, []).append((parent, *step))
        neighbours.setdefault(parent, []).append((i, *step))

    reached: dict[int, _Path] = {}
    unseen = float(np.log(_UNSEEN))
    for namer in np.unique(namer_of[mentions]).tolist():
        _spread(namer, _Path(), neighbours, reached)
    for i in mentions.tolist():
        if i not in reached:
            _spread(i, _Path().extended(unseen, unseen), neighbours, reached)
    table = np.array([reached[i] for i in mentions.tolist()]).reshape(-1, len(_Path._fields))
    columns = dict(zip(_Path._fields, table.T, strict=True))
    for name in ("least_share", "least_mass", "own_share", "own_mass"):
        columns[name] = logit(np.exp(columns[name]))
    for name in ("path_shares", "path_masses"):
        columns[name] = -np.log1p(-columns[name])
    return columns | {"n_steps": np.log(columns["n_steps"].clip(1, 30))}


class _Path(NamedTuple):
    """From a namer to one mention, in log-probabilities."""

    least_share: float = 0.0
    path_shares: float = 0.0
    own_share: float = 0.0
    least_mass: float = 0.0
    path_masses: float = 0.0
    own_mass: float = 0.0
    n_steps: int = 0

    def extended(self, share: float, mass: float) -> "_Path":
        shares = min(self.least_share, share), self.path_shares + share, share
        masses = min(self.least_mass, mass), self.path_masses + mass, mass
        return _Path(*shares, *masses, self.n_steps + 1)


def _spread(
    first: int,
    path: _Path,
    neighbours: dict[int, list[tuple[int, float, float]]],
    reached: dict[int, _Path],
) -> None:
    reached[first], waiting = path, [first]
    while waiting:
        i = waiting.pop()
        for other, share, mass in neighbours.get(i, ()):
            if other not in reached:
                reached[other] = reached[i].extended(share, mass)
                waiting.append(other)


def _reach(
    evidence: Evidence, inner: np.ndarray, namer_of: Ints, mentions: np.ndarray
) -> np.ndarray:
    """The chance that antecedents drawn from the encoder lead back to the namer's head word.

    Unlike the search's one path, this counts all of them.
    """
    heads, antecedents = evidence.profiles["head_string"], evidence.graph.antecedents
    reach = (heads == heads[namer_of]).astype(float)
    for i in mentions[reach[mentions] == 0].tolist():
        reach[i] = inner[i] @ reach[antecedents[i]]
    return reach[mentions]
