"""The fields of a profile that tell its thing from another of the same name or kind."""

import math
import re
from collections.abc import Mapping

import numpy as np

from ..english.lexicon import ARTICLES, GENITIVES
from ..english.phrase_words import OTHERNESS
from ..text.arrays import Ints
from ..text.tokens import Tokens
from .codes import NONE
from .name_tagging import Tagged

_SURE = math.log(0.8)
_CODE = re.compile(r".*\d.*|[IVX]+|[A-Z]")
_DETERMINING = ARTICLES | GENITIVES  # "Kenya's Supreme Court" is all of that court
_BEFORE_QUALIFIERS = frozenset(", ( in of at from".split())


def fill_distinctions(
    profiles: np.ndarray, tokens: Tokens, tagged: Tagged, names: Ints, strings: Mapping[str, int]
) -> None:
    """`names` has the span of each mention's name, or of its head. `strings` numbers any string."""
    labels = np.full((len(tokens), 2), NONE)  # per word: the likeliest, and the sure one
    for (start, end), scores in zip(tagged.spans.tolist(), tagged.labels, strict=True):
        best = scores.argmax()
        labels[start:end] = best, best if scores[best] > _SURE else NONE
    profiles["label"], profiles["sure_label"] = labels[names[:, 1] - 1].T

    words, lower = tokens.words, tokens.lower
    is_determined = np.array([lower[i - 1] in _DETERMINING for i in names[:, 0].tolist()], bool)
    is_modified = (profiles["start"] < names[:, 0]) & (names[:, 0] <= profiles["head"])
    profiles["is_narrowed"] = is_modified & ~is_determined
    rows = profiles[["start", "end", "name"]].tolist()
    name_at = {start: name for start, _, name in reversed(rows) if name != NONE}
    owner_at = {end: name for _, end, name in rows if name != NONE and lower[end - 1] in GENITIVES}
    codes, qualifiers, are_others = [], [], []
    for (start, end, _), (first, last) in zip(rows, names.tolist(), strict=True):
        code = next(filter(_CODE.fullmatch, words[last - 1 : min(last + 1, end)]), None)
        codes.append(strings[code.lower()] if code and code != "I" else NONE)
        is_qualified = last + 1 < end and lower[last] in _BEFORE_QUALIFIERS
        following = name_at.get(last + 1, NONE) if is_qualified else NONE
        qualifiers.append(owner_at.get(first, following) if start < first else following)
        opening = lower[max(min(start, first - 1), 0) : max(first, start + 1)]
        are_others.append(not OTHERNESS.isdisjoint(opening))
    profiles["code"], profiles["qualifier"], profiles["is_other"] = codes, qualifiers, are_others
