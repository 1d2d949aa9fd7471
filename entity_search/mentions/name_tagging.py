"""Tag one window's names and amounts, with spaCy's bounds and labels."""

import math
from typing import NamedTuple

import numpy as np

from ..encoder.runtime import Encoder, WordScores
from ..encoder.shipped import tagging_encoder
from ..encoder.windows import Window
from ..layout.addresses import is_address
from ..names.ents import LABELS, NAMES, OUTSIDE, bare
from ..text.arrays import Floats, Ints, changes
from ..text.tokens import Tokens

_SURE = -0.01  # a word that is this likely to be outside any span is taken to be so


class Tagged(NamedTuple):
    """A row for each name or amount, in order."""

    spans: Ints  # start, end
    labels: Floats  # log-probabilities of LABELS

    def names(self, words: list[str]) -> Ints:
        """Without the amounts, and without "the" and "'s"."""
        spans = self.spans[self.labels.argmax(1) < len(NAMES)].tolist()
        return np.array([bare(words, *span) for span in spans], np.int32).reshape(-1, 2)


NOTHING_TAGGED = Tagged(np.zeros((0, 2), np.int32), np.zeros((0, len(LABELS)), np.float32))


def tag_names(
    encoder: Encoder, words: WordScores, window: Window, tokens: Tokens, segments: Ints
) -> tuple[Tagged, Floats]:
    """Counted from the window's first word. No span runs from one segment into the next.

    With them comes each word's probability of being in a name.
    """
    part, tagger = slice(window.start, window.end), tagging_encoder(encoder)
    if tagger is encoder:
        places, labels = encoder.names(words, window)
    else:
        windows = tagger.windows(
            Tokens(tokens.words[part], tokens.gaps[part], tokens.speakers[part], [])
        )
        scores = (tagger.names(tagger.words(each), each) for each in windows)
        places, labels = map(np.concatenate, zip(*scores, strict=True))
    doubtful = np.flatnonzero(places[:, OUTSIDE] < _SURE).tolist()
    candidates = [i for i in doubtful if not is_address(tokens.words[window.start + i])]
    found = likeliest_spans(places, candidates, changes(segments[part]).tolist())
    spans, numbers = np.array(found, np.int32).reshape(-1, 2), np.arange(len(labels))
    is_in = ((spans[:, :1] <= numbers) & (numbers < spans[:, 1:])).astype(np.float32)
    tagged = Tagged(spans, np.einsum("sw,wl->sl", is_in, labels) / is_in.sum(1, keepdims=True))
    return tagged, -np.expm1(places[:, OUTSIDE]) * (labels.argmax(1) < len(NAMES))


def likeliest_spans(
    places: Floats, candidates: list[int], is_break: list[bool]
) -> list[tuple[int, int]]:
    """Viterbi's search. Spans hold only the `candidates`, and have no break before a later word.

    The best reading so far that has closed its spans has the score `closed`, and the best one
    that is within a span from `start` on has `opened`.
    """
    closed, opened, start = 0.0, -math.inf, 0
    last_spans: list[tuple[int, int] | None] = [None] * (len(places) + 1)  # by their ends
    rows = places[candidates].tolist()
    for previous, i, row in zip([-1, *candidates], candidates, rows, strict=False):
        outside, first, inner, last, only = row
        if is_break[i] or previous < i - 1:
            opened = -math.inf
        best = max(closed + outside, closed + only, opened + last)
        if best > closed + outside:
            last_spans[i + 1] = i if best == closed + only else start, i + 1
        opened, start = max((closed + first, i), (opened + inner, start))
        closed = best
    spans, end = [], len(places)
    while end:
        if span := last_spans[end]:
            spans.append(span)
        end = span[0] if span else end - 1
    return spans[::-1]
