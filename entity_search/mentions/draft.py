"""Fit one window's mentions to its names, which the encoder finds apart from them."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from ..encoder.runtime import WordScores
from ..text.arrays import Floats, Ints
from .spans import anchored, clashes

_NAME_CONFIDENCE = 0.55  # the least that a name's mention has: enough for it to stand alone
_SURE = 0.9  # what a mention needs to stand inside a known name, at its end
_COMMON_TAGS = ("NN", "NNS", "CC")


@dataclass
class Draft:
    """The mentions so far. Each method takes names as rows (start, end)."""

    words: WordScores
    tags: Sequence[str]
    n_required: int  # the first so many are never dropped
    spans: Ints  # start, end, anchor
    confidences: Floats

    def cover(self, names: Ints, anchor_tags: Container[str] | None = None) -> None:
        """Give each name a mention that holds it all and is likely enough to stand alone.

        Its anchor is in the name, or is a common noun just before it, if at most one word follows
        the name: "editor Orla Venn's". Nothing is done where that word lacks one of the
        `anchor_tags`, or a new span would cross another.
        """
        for start, end in names.tolist():
            starts, ends, anchors = self.spans.T
            reach = start - 1 if start and self.tags[start - 1] in _COMMON_TAGS else start
            is_own = (starts <= start) & (end <= ends) & (reach <= anchors) & (anchors < end)
            is_own &= (start <= anchors) | (ends <= end + 1)
            if is_own.any():
                surest = np.where(is_own, self.confidences, -1).argmax()
                if anchor_tags is None or self.tags[anchors[surest]] in anchor_tags:
                    self.confidences[surest] = max(self.confidences[surest], _NAME_CONFIDENCE)
                continue
            new = anchored(self.words, np.array([[start, end]]))
            may_anchor = anchor_tags is None or self.tags[new[0, 2]] in anchor_tags
            if may_anchor and not clashes(new, self.spans).any():
                self.spans = np.concatenate([self.spans, new])
                self.confidences = np.append(self.confidences, np.float32(_NAME_CONFIDENCE))

    def drop_wrong_cuts(self, names: Ints) -> None:
        """The spans that cross a name, stand for its last words, or run two together."""
        if not len(names):
            return
        starts, ends, anchors = (column[:, None] for column in self.spans.T)
        firsts, lasts = names.T
        is_anchored = (firsts <= anchors) & (anchors < lasts)
        holds = (starts <= firsts) & (lasts <= ends)
        crosses = clashes(self.spans[:, None], names) & ~holds
        is_piece = is_anchored & ~holds & (ends == lasts) & (self.confidences[:, None] < _SURE)
        is_pair = holds[:, :-1] & holds[:, 1:] & (lasts[:-1] == firsts[1:])
        joins_two = is_pair & (is_anchored[:, :-1] | is_anchored[:, 1:])
        is_wrong = (crosses | is_piece).any(1) | joins_two.any(1)
        is_wrong[: self.n_required] = False
        self.spans, self.confidences = self.spans[~is_wrong], self.confidences[~is_wrong]
