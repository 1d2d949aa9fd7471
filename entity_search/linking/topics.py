"""Whether a candidate suits the text, where the two share no word: a planet among orbits.

Small vectors of words, learned from Wikipedia's links, are summed over the candidate's name and
description, and compared with those of the text. So any knowledge base with descriptions gains.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..kb.entries import Entry
from ..text.arrays import Floats
from ._topics import UNKNOWN, topic_fits
from .keywords import all_words
from .spellings import Name, Named


class Compared(NamedTuple):
    """A name, with the words of its entries."""

    start: int  # of its first mention
    end: int
    best: frozenset[str]  # of its likeliest entry, which other names' are compared with
    candidates: list[frozenset[str]]  # of each, less its own


class TopicFit(NamedTuple):
    """A candidate's cosine with three things, and how far each leads its rivals'."""

    topic_near: float  # the words beside its name
    topic_near_lead: float
    topic_around: float  # the passage
    topic_around_lead: float
    relatedness: float  # the likeliest entries of the document's other names
    relatedness_lead: float


class Rarity(NamedTuple):
    """The ranks of a name's words by frequency. Many bear a name like Bruce Smith, and "Water" is
    seldom a name at all; but "zlib" means one thing."""

    rarest_word: float
    commonest_word: float


TOPIC_FEATURES = (*TopicFit._fields, *Rarity._fields)


@dataclass(frozen=True)
class Topics:
    words: Sequence[str] = ()  # in lower case, the commonest first
    vectors: np.ndarray | None = None  # a row of int8 for each; a telling word's is longer

    def to_arrays(self) -> dict[str, np.ndarray]:
        if self.vectors is None:
            return {}
        return {
            "words": np.frombuffer(" ".join(self.words).encode(), "u1"),
            "vectors": self.vectors,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Topics":
        words, vectors = arrays["words"].tobytes().decode().split(), arrays["vectors"]
        if vectors.dtype != np.int8 or vectors.ndim != 2 or len(vectors) != len(words):
            raise ValueError("its topics are not a vector for each word")
        return cls(words, np.ascontiguousarray(vectors))

    def __call__(
        self, named: Named, names: Sequence[Name], entries: Sequence[Sequence[Entry]]
    ) -> Floats:
        """A row of TOPIC_FEATURES for each entry of each name in turn."""
        if self.vectors is None or not any(entries):
            return np.full((sum(map(len, entries)), len(TOPIC_FEATURES)), UNKNOWN, np.float32)
        compared, rarities = [], []
        for name, found in compress(zip(names, entries, strict=True), entries):
            words, spoken = list(map(all_words, found)), name.keywords
            best = words[0] if name.words else frozenset()
            start, end = named.spans[name.mentions[0]].tolist()
            compared.append(Compared(start, end, best, [each - spoken for each in words]))
            rarities += [self._rarity(name)] * len(found)
        fits = topic_fits(self.vectors, self._rows, named.tokens.lower, compared)
        return np.hstack([fits, np.array(rarities, np.float32)])

    def _rarity(self, name: Name) -> Rarity:
        words = (word.lower() for word in name.words or name.phrase.split() if word[:1].isalnum())
        ranks = [self._rows.get(word, len(self.words)) for word in words] or [len(self.words)]
        return Rarity(max(ranks), min(ranks))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}
