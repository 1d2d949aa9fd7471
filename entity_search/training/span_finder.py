"""Fit a span finder: logistic regression over every candidate span of a corpus."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import block_diag, csr_array
from sklearn.feature_extraction.text import CountVectorizer

from ..encoder.runtime import Encoder
from ..layout.turns import read_transcript
from ..mentions.span_features import (
    PLACES,
    WordFeatures,
    bounding_tags,
    candidate_spans,
    places,
    span_features,
    word_features,
)
from ..mentions.span_finder import Scheme, SpanFinder
from ..text.arrays import Bools, Floats
from ..text.document import Document
from .prediction import model_input

_log = logging.getLogger(__name__)
_MAX_WORDS = 60_000
_N_ITERATIONS = 120
_CONTENT_TAGS = ("NN", "JJ", "CD", "FW", "VBG", "VBN")
# How far each kind of weight may stray from 0: the deviations of their priors.
_DENSE_SPREAD, _STRING_SPREAD, _SPAN_SPREAD = 0.16, 0.7, 2.0


class _Window(NamedTuple):
    words: WordFeatures
    places: csr_array  # this and the rest have a row for each candidate span
    spans: Floats
    is_right: Bools  # by class
    tags: np.ndarray  # of the first word and the last


@dataclass(frozen=True)
class FinderRecipe:
    encoder: Encoder
    scheme: Scheme
    types: Sequence[str]  # [""] for a corpus without any
    terms: set[str]  # the types whose spans `doc.ents` holds whole

    def learn(self, golds: Sequence[Document]) -> SpanFinder:
        """A large corpus is sampled."""
        _log.info("Span finder")
        windows, n_words = [], 0
        shuffled = Random(0).sample(golds, len(golds))
        for window in chain.from_iterable(map(self._windows, shuffled)):
            windows.append(window)
            if (n_words := n_words + len(window.words.strings)) >= _MAX_WORDS:
                break
        problem, is_term = _Problem(windows), np.isin(self.types, list(self.terms))
        may_bound = self._may_bound(windows)
        return SpanFinder(self.scheme, is_term, may_bound, problem.vocabulary, *problem.solve())

    def _may_bound(self, windows: Sequence[_Window]) -> Bools:
        """A small corpus shows too few words to teach that "and" or a comma begins no span. So
        such a word may bound one only if a word with its tag does so in the corpus."""
        is_content = [tag.startswith(_CONTENT_TAGS) for tag in self.encoder.tags]
        may_bound = np.array([is_content, is_content])
        for window in windows:
            first_tags, last_tags = window.tags[window.is_right.any(1)].T
            may_bound[0, first_tags] = may_bound[1, last_tags] = True
        return may_bound

    def _windows(self, gold: Document) -> Iterator[_Window]:
        shown = model_input(gold, gold_mentions=False)
        tokens, _ = read_transcript(shown)
        gold_types = {(m.start, m.end): m.type for m in gold.project(shown)}
        for window in self.encoder.windows(tokens):
            words = self.encoder.words(window)
            segments = tokens.paragraphs[window.start : window.end]
            spans = candidate_spans(words, segments, self.scheme.max_length)
            is_right = np.zeros((len(spans), len(self.types)), bool)
            for row, (start, end) in enumerate((spans + window.start).tolist()):
                if (type := gold_types.get((start, end))) is not None:
                    is_right[row] = [type in (each, "") for each in self.types]  # untyped: any
            yield _Window(
                word_features(self.encoder, words, tokens, window),
                places(spans, len(segments)),
                span_features(words, spans),
                is_right,
                bounding_tags(words, spans),
            )


class _Problem:
    """Each feature is scaled by its spread, so that all weights have one prior."""

    def __init__(self, windows: Sequence[_Window]) -> None:
        dense = np.concatenate([window.words.dense for window in windows])
        self.means, self.scales = dense.mean(0), _DENSE_SPREAD / (dense.std(0) + 0.1)
        self.means[-1], self.scales[-1] = 0, _SPAN_SPREAD  # the constant
        self.dense = (dense - self.means) * self.scales
        strings = [row for window in windows for row in window.words.strings]
        self.vocabulary = list(dict.fromkeys(chain.from_iterable(strings)))
        counter = CountVectorizer(analyzer=list, vocabulary=self.vocabulary, dtype=np.float32)
        self.strings = counter.transform(strings) * _STRING_SPREAD
        self.places = block_diag([window.places for window in windows], format="csr")
        self.spans = np.concatenate([window.spans for window in windows]) * _SPAN_SPREAD
        is_right = np.concatenate([window.is_right for window in windows])
        self.marked = np.flatnonzero(is_right.any(1))
        self.is_right, self.n_classes = is_right[self.marked], is_right.shape[1]

    def solve(self) -> tuple[Floats, Floats]:
        """The weights of the words' features as they come, and those of the spans'."""
        n_word_features = self.strings.shape[1] + self.dense.shape[1]
        start = np.zeros((n_word_features * len(PLACES) + self.spans.shape[1]) * self.n_classes)
        start[-self.n_classes :] = -6 / _SPAN_SPREAD  # most candidates are no spans
        options = {"maxiter": _N_ITERATIONS, "maxcor": 5}
        result = minimize(self._loss, start, jac=True, method="L-BFGS-B", options=options)
        of_strings, of_dense, of_spans = self._parts(result.x)
        of_dense = of_dense * self.scales[:, None]
        of_dense[-1] -= self.means @ of_dense
        return np.concatenate([of_strings * _STRING_SPREAD, of_dense]), of_spans * _SPAN_SPREAD

    def _parts(self, weights: np.ndarray) -> tuple[Floats, Floats, Floats]:
        weights = weights.astype(np.float32)
        of_words, of_spans = np.split(weights, [-self.spans.shape[1] * self.n_classes])
        of_words = of_words.reshape(-1, len(PLACES) * self.n_classes)
        of_strings, of_dense = np.split(of_words, [len(self.vocabulary)])
        return of_strings, of_dense, of_spans.reshape(-1, self.n_classes)

    def _loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        of_strings, of_dense, of_spans = self._parts(weights)
        word_scores = self.strings @ of_strings + self.dense @ of_dense
        scores = self.places @ word_scores.reshape(-1, self.n_classes) + self.spans @ of_spans
        tops = scores.max(1, keepdims=True).clip(0)
        odds = np.exp((scores - tops).clip(-40))
        totals = odds.sum(1, keepdims=True) + np.exp(-tops)
        right = np.where(self.is_right, scores[self.marked], -np.inf)
        right_totals = np.logaddexp.reduce(right, axis=1, keepdims=True)
        loss = (tops + np.log(totals)).sum(dtype=float) - right_totals.sum(dtype=float)

        slopes = odds / totals  # of the loss, by each span's score for each class
        slopes[self.marked] -= np.exp(right - right_totals)
        by_word = (self.places.T @ slopes).reshape(word_scores.shape)
        parts = self.strings.T @ by_word, self.dense.T @ by_word, self.spans.T @ slopes
        gradient = np.concatenate([part.ravel() for part in parts])
        return loss + weights @ weights / 2, gradient + weights
