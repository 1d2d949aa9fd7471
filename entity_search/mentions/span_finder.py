"""Find the spans of a corpus's own scheme, such as doses, genes or bare names.

A span's score for a class is a sum over the words in and beside it, and over its own features.
Being no span scores 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..encoder.runtime import WordScores
from ..errors import InputError
from ..text.arrays import Bools, Floats, Ints, is_moderate
from ._draft import clashes
from .span_features import (
    MAX_LENGTH,
    N_SPAN_FEATURES,
    PLACES,
    WordFeatures,
    bounding_tags,
    candidate_spans,
    places,
    span_features,
)

MIN_SHARE = 0.2  # the probability that a span needs
_MIN_REPEAT_SHARE = 0.005  # and one whose words have been found nearby
_MISFIT = "the model's span finder does not fit its encoder; retrain it"


@dataclass(frozen=True)
class Scheme:
    """How a corpus marks its spans."""

    max_length: int  # of most of them, in words
    nests: bool
    is_typed: bool  # the finder's classes are the model's types; otherwise it has one
    has_chains: bool  # if not, the encoder's other mentions take part in coreference
    marks_abbreviations: bool = False  # just where it marks their long forms


@dataclass(frozen=True)
class SpanFinder:
    scheme: Scheme
    is_term: Bools  # per class: `doc.ents` holds its spans whole, be they names or not
    may_bound: Bools  # (first word and last, the encoder's tags): a span may have that tag there
    vocabulary: Sequence[str]
    word_weights: Floats  # (strings and then dense features, places x classes)
    span_weights: Floats  # (span features, classes)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {string: i for i, string in enumerate(self.vocabulary)}

    def word_scores(self, features: WordFeatures) -> Floats:
        """A row for each place of each word. einsum stays on one thread, where BLAS would not."""
        dense_weights = self.word_weights[len(self.vocabulary) :]
        if features.dense.shape[1] != len(dense_weights):
            raise InputError(_MISFIT)
        scores = np.einsum("ij,jk->ik", features.dense, dense_weights)
        for row, strings in zip(scores, features.strings, strict=True):
            row += self.word_weights[[self._index[x] for x in strings if x in self._index]].sum(0)
        return scores.reshape(-1, len(self.is_term))

    def scores(self, words: WordScores, word_scores: Floats, spans: Ints) -> Floats:
        """For each span (start, end), its logit for each class."""
        of_words = places(spans, len(words.anchor)) @ word_scores
        return of_words + np.einsum("ij,jk->ik", span_features(words, spans), self.span_weights)

    def candidates(
        self, words: WordScores, word_scores: Floats, segments: Ints
    ) -> tuple[Ints, Floats]:
        """The spans of a window that stand any chance, and their shares."""
        if words.tag.shape[1] != self.may_bound.shape[1]:
            raise InputError(_MISFIT)
        spans = candidate_spans(words, segments, self.scheme.max_length)
        first_tags, last_tags = bounding_tags(words, spans).T
        spans = spans[self.may_bound[0, first_tags] & self.may_bound[1, last_tags]]
        if not len(spans):
            return spans.astype(np.int32), np.zeros(0, np.float32)
        logits = np.logaddexp.reduce(self.scores(words, word_scores, spans), axis=1)
        shares = np.exp(-np.logaddexp(0, -logits))
        # Where there are chains, one "it" says nothing of another.
        may_be_kept = shares >= (MIN_SHARE if self.scheme.has_chains else _MIN_REPEAT_SHARE)
        return spans[may_be_kept].astype(np.int32), shares[may_be_kept]

    def choose(
        self, spans: Ints, shares: Floats, required: Ints, lower: Sequence[str]
    ) -> tuple[Ints, Floats]:
        """The candidates that clash with no likelier or `required` one, and their shares.

        An unlikely one must repeat the words of a likely one. `lower` has the text's words.
        """
        kept, taken = list[int](), required.tolist()
        terms: set[tuple[str, ...]] = set()
        conflict = clashes if self.scheme.nests else _overlap
        for i in np.argsort(-shares, kind="stable").tolist():
            start, end = spans[i].tolist()
            term = tuple(lower[start:end])
            if shares[i] < MIN_SHARE and term not in terms:
                continue
            if not any(conflict(start, end, *other) for other in taken):
                kept.append(i)
                taken.append([start, end])
                terms.add(term)
        return spans[kept], shares[kept].clip(MIN_SHARE)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            **{name: np.array(value) for name, value in vars(self.scheme).items()},
            "is_term": self.is_term,
            "may_bound": self.may_bound,
            "vocabulary": np.array(self.vocabulary, str),
            "word_weights": self.word_weights,
            "span_weights": self.span_weights,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "SpanFinder":
        flags = [bool(arrays[name]) for name in ("nests", "is_typed", "has_chains")]
        flags.append(bool(arrays.get("marks_abbreviations")))  # an early finder lacks it
        finder = cls(
            Scheme(int(arrays["max_length"]), *flags),
            arrays["is_term"].astype(bool).ravel(),
            arrays["may_bound"].astype(bool).reshape(2, -1),
            arrays["vocabulary"].ravel().tolist(),
            arrays["word_weights"].astype(np.float32),
            arrays["span_weights"].astype(np.float32),
        )
        finder._check()
        return finder

    def _check(self) -> None:
        n_classes = len(self.is_term)
        if not (
            1 <= self.scheme.max_length <= MAX_LENGTH
            and self.word_weights.shape[1:] == (len(PLACES) * n_classes,)
            and self.span_weights.shape == (N_SPAN_FEATURES, n_classes)
            and is_moderate(self.word_weights)
            and is_moderate(self.span_weights)
        ):
            raise ValueError("its span finder")


def _overlap(start: int, end: int, other_start: int, other_end: int) -> bool:
    return other_start < end and start < other_end
