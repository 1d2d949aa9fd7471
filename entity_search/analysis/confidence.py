"""How sure we are that each mention refers to what its entity's name does.

A mention's own decision says little: one wrong merge far back renames a whole chain. So the
features follow the path of antecedents from the mention to the one that names the entity.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..mentions.codes import NAME, NOMINAL
from ..ranking._trees import Evaluator
from ..ranking.ranker import Ranker
from ..text.arrays import Floats, Ints, fields
from ._paths import FEATURES, path_rows
from .entities import Decisions
from .evidence import Evidence

# For a model that has learned no weights of its own. They were fitted on GUM dev.
PRIOR = {
    "bias": -1.43,
    "least_share": 0.18,
    "path_shares": 0.16,
    "least_mass": 0.35,
    "path_masses": 0.34,
    "own_share": 0.28,
    "own_mass": -0.16,
    "n_steps": 0.38,
    "is_he_or_she": 0.7,
    "is_it": 0.44,
    "is_they": 0.87,
    "is_name": 0.0,
    "is_nominal": 0.59,
    "is_expletive": 0.26,
    "has_name": 0.15,
    "same_head": 2.59,
    "shares_a_name_word": -0.01,
    "found": 0.23,
    "namer_found": 0.06,
    "type_fit": 0.18,
    "gender_fit": 0.25,
    "number_clash": -0.71,
    "distance": -0.18,
    "namer_share": 0.0,
    "gender_share": 0.0,
    "reach": 0.0,
    "acts_on_itself": -2.5,  # by hand, since it is rare
}
_SUREST = 0.999  # only the mention that names the entity has 1


class Paths(NamedTuple):
    """A row for each mention that has another one to name its entity."""

    mentions: Ints
    namers: Ints
    rows: Floats  # of FEATURES


@dataclass(frozen=True)
class Calibrator:
    ranker: Ranker = Ranker(PRIOR)  # log-odds

    @cached_property
    def evaluator(self) -> Evaluator:
        return self.ranker.bind(FEATURES)

    def __call__(
        self,
        evidence: Evidence,
        decisions: Decisions,
        entities: list[list[int]],
        moved: Mapping[int, float],
    ) -> Floats:
        """A mention that was `moved` after the searches has no path, but brings its confidence."""
        confidences = np.ones(len(evidence.mentions), np.float32)
        if all(len(members) == 1 for members in entities):
            return confidences
        mentions, namers, rows = paths(evidence, decisions, entities)
        odds = np.exp(self.evaluator(rows).clip(-20, 20))
        shares = list(map(moved.get, mentions.tolist(), (odds / (1 + odds)).tolist()))
        said = evidence.profiles["known"]["entity"]
        is_known = (said[mentions] >= 0) & (said[mentions] == said[namers])
        confidences[mentions] = np.where(is_known, 1, np.minimum(shares, _SUREST))
        return confidences


def paths(evidence: Evidence, decisions: Decisions, entities: list[list[int]]) -> Paths:
    chains = [members for members in entities if len(members) > 1]
    namer_of = np.full(len(evidence.mentions), -1, np.int32)
    facts = list(fields(evidence.profiles, "kind", "clausal", "name", "head_string"))
    lengths = (evidence.names[:, 1] - evidence.names[:, 0]).tolist()
    for members in chains:
        namer_of[members] = _namer(members, facts, lengths)
    mentions = np.flatnonzero((namer_of >= 0) & (namer_of != np.arange(len(namer_of)))).astype("i4")
    return Paths(mentions, namer_of[mentions], path_rows(evidence, decisions, namer_of, mentions))


def _namer(members: list[int], facts: list[tuple[int, ...]], lengths: list[int]) -> int:
    """The first mention with the entity's commonest name, or else with its commonest noun. Of
    equally common names an edit copies the longer."""
    names = {i: facts[i][2] for i in members if facts[i][0] == NAME}
    words = names or {i: facts[i][3] for i in members if facts[i][:2] == (NOMINAL, False)}
    counts = Counter(words.values())
    return max(words, key=lambda i: (counts[words[i]], lengths[i]), default=members[0])
