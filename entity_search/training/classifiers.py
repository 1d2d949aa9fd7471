"""Fit the independent classifiers: a mention's type, and whether the corpus wants it."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ..analysis.evidence import Classifiers
from ..mentions.classifiers import Classifier
from ..mentions.span_finder import SpanFinder
from ..text.arrays import ints
from .aligned_documents import N_FOLDS, AlignedDocument

_ABSENT = -20.0  # the bias of a class that no example has
_SAME_SCHEME = 0.8  # the share of the encoder's mentions that a corpus like its own marks


def has_singletons(documents: Sequence[AlignedDocument]) -> bool:
    sizes = [len(members) for x in documents for members in x.gold.entities().values()]
    return sizes.count(1) > 0.02 * len(sizes)


def learn_classifiers(
    documents: Sequence[AlignedDocument],
    types: list[str],
    encoder_types: list[str] | None,
    finder: SpanFinder | None,
) -> tuple[Classifiers, list[AlignedDocument]]:
    """Also classifies the documents, each by classifiers that have not seen it."""
    labels = [_type_labels(document, types) for document in documents]
    words = [] if encoder_types else [list(x.evidence.word_features()) for x in documents]
    reads_vectors = encoder_types is not None and finder is None
    needs_types = reads_vectors and types != encoder_types
    is_found = reads_vectors and not documents[0].evidence.is_given
    needs_wanted = is_found and _share_marked(documents) < _SAME_SCHEME

    def learned_from(kept: Sequence[int]) -> Classifiers:
        known = np.concatenate([labels[i] for i in kept])
        by_words = by_vectors = wanted = None
        if words:
            by_words = _fit_strings([row for i in kept for row in words[i]], known, len(types))
        if needs_types or needs_wanted:
            rows = np.concatenate([documents[i].evidence.vector_features() for i in kept])
        if needs_types:
            by_vectors = _fit(rows, known, len(types), c=0.02)
        if needs_wanted:
            marked = ints(m is not None for i in kept for m in documents[i].gold_mentions)
            wanted = _fit(rows, marked, 2, c=0.005)
        return Classifiers(by_words, by_vectors, wanted, finder)

    every, classified = range(len(documents)), list(documents)
    for fold in range(min(N_FOLDS, len(documents))):
        unseen = learned_from([i for i in every if i % N_FOLDS != fold] or every)
        classified[fold::N_FOLDS] = [x.classified_by(unseen) for x in documents[fold::N_FOLDS]]
    return learned_from(every), classified


def _share_marked(documents: Sequence[AlignedDocument]) -> float:
    sure = np.concatenate([document.evidence.mentions.confidences > 0.5 for document in documents])
    marked = np.array([m is not None for document in documents for m in document.gold_mentions])
    return float((marked & sure).sum() / max(sure.sum(), 1))


def _type_labels(document: AlignedDocument, types: list[str]) -> np.ndarray:
    """-1 is unknown."""
    index = {type: i for i, type in enumerate(types)}
    return ints(index.get(m.type, -1) if m else -1 for m in document.gold_mentions)


def _fit_strings(rows: list[list[str]], labels: np.ndarray, n_classes: int) -> Classifier:
    counts = Counter(string for row in rows for string in row)
    least = 2 if len(rows) > 2000 else 1
    vocabulary = [string for string, count in counts.items() if count >= least]
    matrix = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(rows)
    return replace(_fit(matrix, labels, n_classes, c=1.0), vocabulary=vocabulary)


def _fit(rows: Any, labels: np.ndarray, n_classes: int, c: float) -> Classifier:
    """Logistic regression. A class may be missing from the labels, and so may all but one."""
    known = np.flatnonzero(labels >= 0)
    present = np.unique(labels[known])
    weights = np.zeros((rows.shape[1], n_classes), np.float32)
    biases = np.full(n_classes, _ABSENT, np.float32)
    biases[present] = 0
    if len(present) > 1:
        c *= max(1.0, 3000 / len(known)) ** 0.5
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early regularises
            fitted = LogisticRegression(C=c, max_iter=80, tol=1e-3)
            fitted.fit(rows[known].astype(np.float32), labels[known])
        scored = present[1:] if len(present) == 2 else present
        weights[:, scored], biases[scored] = fitted.coef_.T, fitted.intercept_
    return Classifier(weights, biases)
