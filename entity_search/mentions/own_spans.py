"""Run a span finder over a block of windows, whose terms are compared with each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..encoder.runtime import WordScores
from ..encoder.windows import Window
from ..text.arrays import Floats, Ints
from ..text.tokens import Tokens
from .span_finder import SpanFinder


class Scored(NamedTuple):
    """One window. Its given mentions are counted from its first word."""

    words: WordScores
    window: Window
    given: Ints
    by_finder: Floats  # its scores of the words


class OwnSpans(NamedTuple):
    """A window's spans in the finder's scheme: the given ones, and then those that it found."""

    spans: Ints
    shares: Floats
    classes: Floats  # the finder's logits


def only_given(finder: SpanFinder, block: Sequence[Scored]) -> list[OwnSpans]:
    nothing = np.zeros((0, 2), np.int32), np.zeros(0, np.float32)
    return [_after_given(finder, scored, *nothing) for scored in block]


def with_found(
    finder: SpanFinder, block: Sequence[Scored], tokens: Tokens, segments: Ints
) -> list[OwnSpans]:
    """No span that is found leaves its segment."""
    parts = []
    for words, window, given, scores in block:
        spans, shares = finder.candidates(words, scores, segments[window.start : window.end])
        parts.append((spans + window.start, shares, given + window.start))
    spans, shares, given = map(np.concatenate, zip(*parts, strict=True))
    spans, shares = finder.choose(spans, shares, given, tokens.lower)
    by_window = []
    for scored in block:
        start, end = scored.window.start, scored.window.end
        is_here = (start <= spans[:, 0]) & (spans[:, 0] < end)
        by_window.append(_after_given(finder, scored, spans[is_here] - start, shares[is_here]))
    return by_window


def _after_given(finder: SpanFinder, scored: Scored, found: Ints, shares: Floats) -> OwnSpans:
    spans = np.concatenate([scored.given, found])
    shares = np.concatenate([np.ones(len(scored.given), np.float32), shares])
    if not len(spans):
        return OwnSpans(spans, shares, np.zeros((0, len(finder.is_term)), np.float32))
    return OwnSpans(spans, shares, finder.scores(scored.words, scored.by_finder, spans))
