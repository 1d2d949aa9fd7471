"""Fit the confidences, on documents that nothing else in the model has learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.confidence import FEATURES, PRIOR, Calibrator, paths
from ..analysis.entities import group
from ..analysis.model import Model
from ..ranking.boosting import Boosting
from ..ranking.learners import Query, fit_softmax
from ..ranking.ranker import Ranker
from ..text.arrays import Bools, Floats
from .search_spaces import SearchSpace

_STIFFNESS = 3.0
_OFFSETS = dict.fromkeys(("bias", "is_he_or_she", "is_it", "is_they"), 0.0)
_OFFSETS["acts_on_itself"] = PRIOR["acts_on_itself"]
_OF_PEOPLE = [FEATURES.index("is_he_or_she"), FEATURES.index("is_they")]
_RISING = "least_share path_shares least_mass path_masses own_share same_head".split()
_RISING += "shares_a_name_word found namer_found type_fit gender_fit namer_share reach".split()


def with_confidences(model: Model, held_out: Sequence[SearchSpace]) -> Model:
    """Logistic regression, held near the model's own weights in case the documents are few."""
    prior = {name: model.calibrator.ranker.weights.get(name, 0.0) for name in FEATURES}
    weights = _regression(*_examples(model, held_out), prior)
    return replace(model, calibrator=Calibrator(Ranker(weights)))


def confidence_trees(model: Model, held_back: Sequence[SearchSpace]) -> Ranker:
    """They need far more text than is annotated, so this is model-labelled."""
    directions = [int(name in _RISING) for name in FEATURES]
    objective = {"objective": "binary", "monotone_constraints": directions}
    boosting = Boosting(n_trees=150, depth=4, rate=0.1, min_rows=100)
    return boosting.fit(*_examples(model, held_back), FEATURES, objective)


def with_rescaled_confidences(
    model: Model, trees: Ranker, gold: Sequence[SearchSpace], novels: Sequence[SearchSpace] = ()
) -> Model:
    """A model agrees more with its teacher than with annotators, who have the last word.

    The two differ most on pronouns, so each kind of those has an offset of its own. `novels` are
    in another scheme, which marks little but people.
    """
    rows, is_right = _examples(model, gold, novels)
    columns = [FEATURES.index(name) for name in _OFFSETS]
    scores = np.column_stack([trees.bind(FEATURES)(rows), rows[:, columns]])
    weights = _regression(scores, is_right, {"scale": 1.0, **_OFFSETS})
    scale = weights.pop("scale")
    return replace(model, calibrator=Calibrator(trees.mixed(scale, weights)))


def _regression(rows: np.ndarray, is_right: Bools, prior: dict[str, float]) -> dict[str, float]:
    queries = [
        Query(np.stack([row, np.zeros_like(row)]), np.array([label, not label]))
        for row, label in zip(rows, is_right, strict=True)
    ]
    return fit_softmax(queries, prior, _STIFFNESS)


def _examples(
    model: Model, spaces: Sequence[SearchSpace], novels: Sequence[SearchSpace] = ()
) -> tuple[Floats, Bools]:
    parts = [(np.zeros((0, len(FEATURES)), np.float32), np.zeros(0, bool))]
    parts += [labelled_paths(model, space) for space in spaces]
    parts += [labelled_paths(model, space, only_people=True) for space in novels]
    rows, is_right = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(is_right)


def labelled_paths(
    model: Model, space: SearchSpace, *, only_people: bool = False
) -> tuple[Floats, Bools]:
    """A mention is right if its gold entity has a mention with the head word of its namer.

    `only_people` keeps each "he", "she" and "they" that gold marks, if it marks the namer too.
    """
    document, decisions = space.document, space.decided_by(model)
    evidence, golds = document.evidence, document.gold_mentions
    mentions, namers, rows = paths(
        evidence, decisions, group(evidence, decisions.clusters, model.thresholds)
    )
    heads = evidence.profiles["head_string"].tolist()
    words = {(gold.entity, head) for gold, head in zip(golds, heads, strict=True) if gold}
    is_right = [
        (gold := golds[i]) is not None and (gold.entity, heads[namer]) in words
        for i, namer in zip(mentions.tolist(), namers.tolist(), strict=True)
    ]
    is_kept = np.ones(len(rows), bool)
    if only_people:
        is_marked = np.array([gold is not None for gold in golds])
        is_kept = is_marked[mentions] & is_marked[namers] & rows[:, _OF_PEOPLE].any(1)
    return rows[is_kept], np.array(is_right, bool)[is_kept]
