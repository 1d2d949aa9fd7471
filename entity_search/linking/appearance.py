"""Tell a proper name from an ordinary word that has a capital, as in a heading. Nearly any word is
a title of Wikipedia, so the knowledge base cannot tell."""

import re
from typing import NamedTuple

import numpy as np

from ..english.lexicon import FUNCTION_WORDS
from ..text.arrays import fields
from .spellings import Name, Named

UNKNOWN = -99.0  # the opinion of an encoder of the first generation, or of none
_N_BESIDE = 3  # words on either side
_MAX_HEADING = 15  # words
_ENDS = frozenset('.?!"')
_COINED = re.compile(r"[a-z][A-Z]|\d[A-Za-z]|[A-Za-z]\d")


class Appearance(NamedTuple):
    """The features of a name's words where it is first mentioned."""

    is_tagged: float  # these three are the encoder's opinion
    is_proper_noun: float
    is_found: float
    is_coined: float  # "eBay", "B52"
    has_later_capital: float  # in its phrase
    seen_in_lower_case: float  # the share of its words, anywhere in the text
    capitals_beside: float  # the share of the content words; -1 without any
    in_heading: float


OPINIONS = Appearance._fields[:3]


class Appearances:
    def __init__(self, named: Named) -> None:
        self.named, self.vocabulary = named, set(named.tokens.words)
        self.mentions = list(fields(named.profiles, "start", "end", "head", "is_tagged"))
        self.paragraph_sizes = np.bincount(named.tokens.paragraphs).tolist()
        self.paragraph_ends = np.cumsum(self.paragraph_sizes).tolist()

    def of(self, name: Name) -> Appearance:
        named, words, i = self.named, self.named.tokens.words, name.mentions[0]
        start, end, head, is_tagged = self.mentions[i]
        first, last = named.spans[i].tolist() if name.words else (start, end)
        own = name.words or [words[head]]
        beside = words[max(first - _N_BESIDE, 0) : first] + words[last : last + _N_BESIDE]
        capitals = [
            x[0].isupper() for x in beside if x.isalpha() and x.lower() not in FUNCTION_WORDS
        ]
        has_opinions = named.linkable is not None
        return Appearance(
            is_tagged=is_tagged if has_opinions else UNKNOWN,
            is_proper_noun=named.tags[head].startswith("NNP") if has_opinions else UNKNOWN,
            is_found=named.confidences[i] if has_opinions else UNKNOWN,
            is_coined=bool(_COINED.search(name.text)),
            has_later_capital=any(word[:1].isupper() for word in words[start + 1 : end]),
            seen_in_lower_case=sum(word.lower() in self.vocabulary for word in own) / len(own),
            capitals_beside=sum(capitals) / len(capitals) if capitals else -1,
            in_heading=self._is_heading(named.tokens.paragraphs[head]),
        )

    def _is_heading(self, paragraph: int) -> bool:
        last = self.named.tokens.words[self.paragraph_ends[paragraph] - 1]
        return self.paragraph_sizes[paragraph] <= _MAX_HEADING and last not in _ENDS
