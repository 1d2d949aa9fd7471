"""Trees that correct a mixed scorer. They see all the evidence, the encoder's scores included.

An encoder is too sure of its own training texts, so they learn on others.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..coref._features import FEATURES
from ..coref.oracle import GoldGraph, policy_choice, walk
from ..coref.search import Policy
from ..ranking.boosting import Boosting
from ..ranking.learners import Query, boost_softmax
from ..ranking.ranker import Ranker
from ..text.arrays import Floats
from .mixing import good_actions

_MIN_DECISIONS = 2000


class Decision(NamedTuple):
    survivors: Query
    scores: Floats  # the scorer's


def decisions(
    policy: Policy, examples: Sequence[GoldGraph], names: Sequence[str]
) -> list[Decision]:
    """Those that the policy meets on its own path, and can get either right or wrong."""
    found, columns = [], [FEATURES.index(name) for name in names]
    for example in examples:
        for step in walk(example, lambda step: policy_choice(policy, step)[1]):
            survivors, _ = policy_choice(policy, step)
            rows, is_good = step.rows[survivors], good_actions(step)[survivors]
            if is_good.any() and not is_good.all():
                found.append(Decision(Query(rows[:, columns], is_good), policy.evaluators[1](rows)))
    return found


def learn_correction(met: Sequence[Decision], names: Sequence[str], seed: int) -> Ranker:
    if len(met) < _MIN_DECISIONS:
        return Ranker()
    queries, scores = zip(*met, strict=True)
    return boost_softmax(queries, names, scores, Boosting(120, 5, 0.1, seed, min_rows=100))
