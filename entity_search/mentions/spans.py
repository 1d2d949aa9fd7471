"""From one window's scores to mention spans: rows of (start, end, anchor)."""

from collections.abc import Sequence

import numpy as np

from ..encoder.runtime import WordScores
from ..text.arrays import Bools, Floats, Ints

MIN_CONFIDENCE = 0.15  # the doubtful ones above this stay only if they find an entity
_NAME_CONFIDENCE = 0.55  # the least that a name's mention has: enough for it to stand alone
_LIKELY = 0.5
_PAIR_LOGIT = -1.5  # the least of two names together: a little above MIN_CONFIDENCE
_SURE = 0.9  # what a mention needs to stand inside a known name, at its end
_N_BOUNDS = 4  # starts and ends tried for a span whose best bounds are taken


def detect(words: WordScores, required: Ints, labels: Ints, segments: Ints) -> tuple[Ints, Floats]:
    """Spans that nest but never cross or repeat, the surest first, with their confidences.

    The `required` spans (start, end) come first. Nothing lies inside those that are `labels`.
    No other leaves its segment; `segments` has each word's.
    """
    if segments[0] != segments[-1]:
        barrier = np.where(segments[:, None] == segments, 0, -np.inf).astype(np.float32)
        words = words._replace(first=words.first + barrier, last=words.last + barrier)
    confidences = np.exp(-np.logaddexp(0, -words.anchor))
    required = anchored(words, required)
    confidences[required[:, 2]] = 0
    for start, end in labels.tolist():
        confidences[start:end] = 0
    anchors = np.flatnonzero(confidences >= MIN_CONFIDENCE)
    anchors = anchors[np.argsort(-confidences[anchors], kind="stable")]
    starts, ends = words.first[anchors].argmax(1), words.last[anchors].argmax(1) + 1
    spans = np.concatenate([required, np.column_stack([starts, ends, anchors])])
    keep = np.ones(len(spans), bool)
    is_clash = clashes(spans[:, None], spans)
    np.fill_diagonal(is_clash, False)
    is_changed = False
    for i in range(len(required), len(spans)):
        if is_changed or is_clash[i, :i].any():
            taken = spans[:i][keep[:i]]
            if clashes(spans[i], taken).any():
                keep[i], is_changed = _rebound(words, spans[i], taken), True
    confidences = np.concatenate([np.ones(len(required), np.float32), confidences[anchors]])
    return spans[keep].astype(np.int32), confidences[keep]


def with_pairs_of_names(words: WordScores, texts: Sequence[str], names: Ints) -> WordScores:
    """Make the "and" between two names the anchor of a doubtful mention, at least.

    GUM marks such a pair only where something refers back to it, so an encoder often leaves it out.
    """
    starts = set(names[:, 0].tolist())
    joints = [end for end in names[:, 1].tolist() if end + 1 in starts and texts[end] == "and"]
    if not joints:
        return words
    anchor = words.anchor.copy()
    anchor[joints] = anchor[joints].clip(min=_PAIR_LOGIT)
    return words._replace(anchor=anchor)


def with_names(
    words: WordScores,
    spans: Ints,
    confidences: Floats,
    names: Ints,
    is_noun: Bools,
    is_common: Bools,
) -> tuple[Ints, Floats]:
    """Give each name (start, end) a mention: one that holds it all and has its anchor in it.

    The anchor may also be a common noun just before it, as in "editor Orla Venn". A name gets
    no new mention if that would cross another, or be anchored where `is_noun` is false.
    """
    confidences = confidences.copy()
    for start, end in names.tolist():
        holds = (spans[:, 0] <= start) & (end <= spans[:, 1])
        reach = start - 1 if start and is_common[start - 1] else start
        own = np.flatnonzero(holds & (reach <= spans[:, 2]) & (spans[:, 2] < end))
        if len(own):
            surest = own[confidences[own].argmax()]
            if is_noun[spans[surest, 2]]:
                confidences[surest] = max(confidences[surest], _NAME_CONFIDENCE)
            continue
        new = anchored(words, np.array([[start, end]]))
        if is_noun[new[0, 2]] and not clashes(new, spans).any():
            spans = np.concatenate([spans, new])
            confidences = np.append(confidences, np.float32(_NAME_CONFIDENCE))
    return spans, confidences


def without_wrong_cuts(
    spans: Ints, confidences: Floats, names: Ints, n_kept: int
) -> tuple[Ints, Floats]:
    """Drop the spans that cross a known name, stand for a piece of it, or run two together.

    The first `n_kept` stay.
    """
    starts, ends, anchors = (column[:, None] for column in spans.T)
    firsts, lasts = names.T
    is_anchored = (firsts <= anchors) & (anchors < lasts)
    holds = (starts <= firsts) & (lasts <= ends)
    crosses = clashes(spans[:, None], names) & ~holds
    is_piece = is_anchored & ~holds & (ends == lasts) & (confidences[:, None] < _SURE)
    is_pair = holds[:, :-1] & holds[:, 1:] & (lasts[:-1] == firsts[1:])
    joins_two = is_pair & (is_anchored[:, :-1] | is_anchored[:, 1:])
    is_wrong = (crosses | is_piece).any(1) | joins_two.any(1)
    is_wrong[:n_kept] = False
    return spans[~is_wrong], confidences[~is_wrong]


def without_doubtful_parts(
    spans: Ints, confidences: Floats, names: Ints, n_kept: int
) -> tuple[Ints, Floats]:
    """Drop the unlikely spans within a name, such as a surname. The first `n_kept` stay."""
    starts, ends = spans[:, :1], spans[:, 1:2]
    firsts, lasts = names.T
    is_part = (firsts <= starts) & (ends <= lasts) & (ends - starts < lasts - firsts)
    is_wrong = is_part.any(1) & (confidences < _LIKELY)
    is_wrong[:n_kept] = False
    return spans[~is_wrong], confidences[~is_wrong]


def anchored(words: WordScores, bounds: Ints) -> Ints:
    """Give each span (start, end) the anchor that points at its bounds most surely."""
    prior = -np.logaddexp(0, -words.anchor)
    anchors = [
        start + (prior + words.first[:, start] + words.last[:, end - 1])[start:end].argmax()
        for start, end in bounds.tolist()
    ]
    return np.column_stack([bounds, anchors]).astype(np.int32)


def clashes(one: np.ndarray, two: np.ndarray) -> np.ndarray:
    """Do they cross, or are they the same span?"""
    (a, b), (c, d) = (one[..., 0], one[..., 1]), (two[..., 0], two[..., 1])
    return ((a < c) & (c < b) & (b < d)) | ((c < a) & (a < d) & (d < b)) | ((a == c) & (b == d))


def _rebound(words: WordScores, span: np.ndarray, taken: np.ndarray) -> bool:
    """Move a span to its best bounds that clash with nothing, if there are any."""
    anchor = span[2]
    first, last = words.first[anchor, : anchor + 1], words.last[anchor, anchor:]
    starts, lasts = np.meshgrid(np.argsort(-first)[:_N_BOUNDS], np.argsort(-last)[:_N_BOUNDS])
    bounds = np.column_stack([starts.ravel(), lasts.ravel() + anchor + 1])
    scores = (first[starts] + last[lasts]).ravel()
    scores[clashes(bounds[:, None], taken).any(1)] = -np.inf
    span[:2] = bounds[scores.argmax()]
    return bool(scores.max() > -6)
