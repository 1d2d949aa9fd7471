"""Fit the confidences, on documents that nothing else in the model has learned from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..analysis.confidence import FEATURES, Calibrator, Paths, paths
from ..analysis.entities import group
from ..analysis.evidence import Evidence
from ..analysis.model import Model
from ..mentions.codes import NAME
from ..names.parts import own_words
from ..ranking.learners import Query, fit_softmax
from ..ranking.ranker import Ranker
from ..text.arrays import Bools, Floats
from .search_spaces import SearchSpace

_STIFFNESS = 3.0


def with_confidences(model: Model, held_out: Sequence[SearchSpace]) -> Model:
    """Logistic regression, held near the model's own weights in case the documents are few."""
    prior = {name: model.calibrator.ranker.weights.get(name, 0.0) for name in FEATURES}
    weights = regression(*joined(labelled_paths(model, x) for x in held_out), prior)
    return replace(model, calibrator=Calibrator(Ranker(weights)))


def regression(rows: np.ndarray, is_right: Bools, prior: dict[str, float]) -> dict[str, float]:
    queries = [
        Query(np.stack([row, np.zeros_like(row)]), np.array([label, not label]))
        for row, label in zip(rows, is_right, strict=True)
    ]
    return fit_softmax(queries, prior, _STIFFNESS)


def joined(parts: Iterable[tuple[Paths, Bools]]) -> tuple[Floats, Bools]:
    """The rows of several documents, and their labels."""
    rows, labels = [np.zeros((0, len(FEATURES)), np.float32)], [np.zeros(0, bool)]
    for found, is_right in parts:
        rows.append(found.rows)
        labels.append(is_right)
    return np.concatenate(rows), np.concatenate(labels)


def labelled_paths(model: Model, space: SearchSpace) -> tuple[Paths, Bools]:
    """A mention is right if its gold entity has a mention with the words of its namer.

    A name that gold lacks is left out. It has other bounds there, which says nothing of its sense.
    """
    document, decisions = space.document, space.decided_by(model)
    evidence, golds = document.evidence, document.gold_mentions
    found = paths(evidence, decisions, group(evidence, decisions.clusters, model.thresholds))
    words, by_entity = _naming_words(evidence), defaultdict(set)
    for gold, own in zip(golds, words, strict=True):
        by_entity[gold and gold.entity].add(own)
    is_right = [
        (gold := golds[i]) is not None and any(words[namer] <= x for x in by_entity[gold.entity])
        for i, namer in zip(found.mentions.tolist(), found.namers.tolist(), strict=True)
    ]
    is_judged = is_marked(space) | (evidence.profiles["kind"] != NAME)
    if document.teaching is not None:
        is_judged &= np.isin(np.arange(len(golds)), list(document.teaching))
    return kept(found, np.array(is_right, bool), is_judged[found.mentions])


def is_marked(space: SearchSpace) -> Bools:
    return np.array([gold is not None for gold in space.document.gold_mentions], bool)


def kept(found: Paths, is_right: Bools, is_kept: Bools) -> tuple[Paths, Bools]:
    return Paths._make(column[is_kept] for column in found), is_right[is_kept]


def _naming_words(evidence: Evidence) -> list[frozenset[str]]:
    """Of each mention, those that an edit would copy: its name, or else all up to its head."""
    rows, lower = evidence.profiles[["kind", "start"]].tolist(), evidence.tokens.lower
    return [
        frozenset(own_words(lower[first if kind == NAME else start : last]) or lower[first:last])
        for (kind, start), (first, last) in zip(rows, evidence.names.tolist(), strict=True)
    ]
