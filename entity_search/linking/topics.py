"""Whether a candidate is of the text's field, where the two share no word: a planet among orbits.

Small vectors of words, learned from Wikipedia, are summed over the candidate's name and
description, and compared with those of the text. So any knowledge base with descriptions gains.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..kb.entries import Entry
from ..text.arrays import Floats, Ints, ints
from .keywords import all_words, keywords
from .spellings import Name, Named

_N_NEAR, _N_AROUND = 12, 150  # words on either side of a name's first mention
_UNKNOWN = -2.0  # below any cosine


class TopicFit(NamedTuple):
    """For each candidate, its cosine with three things, and how far each leads its rivals'."""

    topic_near: Floats  # the words beside its name
    topic_near_lead: Floats
    topic_around: Floats  # the passage
    topic_around_lead: Floats
    relatedness: Floats  # the likeliest entries of the document's other names
    relatedness_lead: Floats


@dataclass(frozen=True)
class Topics:
    words: Sequence[str] = ()  # in lower case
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
        return cls(words, vectors)

    def __call__(
        self, named: Named, names: Sequence[Name], entries: Sequence[Sequence[Entry]]
    ) -> Floats:
        """A row of TopicFit for each entry of each name in turn."""
        sizes = ints(map(len, entries))
        if self.vectors is None or not sizes.any():
            return np.full((sizes.sum(), len(TopicFit._fields)), _UNKNOWN, np.float32)
        known = [name for name, found in zip(names, entries, strict=True) if found]
        sizes = sizes[sizes > 0]
        owners = np.repeat(np.arange(len(known)), sizes)  # the name of each candidate
        spoken = [keywords(name.text or name.phrase).words for name in known]
        candidates = self._directions(
            all_words(entry) - spoken[owner]
            for entry, owner in zip(chain(*entries), owners.tolist(), strict=True)
        )
        near, around = self._surroundings(named, known)
        is_named = np.array([bool(name.words) for name in known])
        bests = self._directions(all_words(found[0]) for found in entries if found)
        bests *= is_named[:, None]
        others = _unit(bests.sum(0) - bests)

        def compared(contexts: Floats) -> tuple[Floats, Floats]:
            cosines = (candidates * contexts[owners]).sum(1)
            is_unknown = ~candidates.any(1) | ~contexts[owners].any(1)
            leads = _leads(cosines, sizes, owners)
            return np.where(is_unknown, _UNKNOWN, cosines), leads

        fit = TopicFit(*compared(near), *compared(around), *compared(others))
        return np.column_stack(fit).astype(np.float32)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words, 1)}

    @cached_property
    def _rows(self) -> Ints:
        """The first is for any other word. Whole numbers add up alike in any order."""
        assert self.vectors is not None
        return np.pad(self.vectors, ((1, 0), (0, 0))).astype(np.int32)

    def _directions(self, texts: Iterable[frozenset[str]]) -> Floats:
        """A unit vector for each set of words, or zeros."""
        numbers = [[0, *(self._numbers.get(word, 0) for word in words)] for words in texts]
        sizes = ints(map(len, numbers))
        return _unit(np.add.reduceat(self._rows[ints(chain(*numbers))], sizes.cumsum() - sizes))

    def _surroundings(self, named: Named, names: Sequence[Name]) -> tuple[Floats, Floats]:
        """For each name, the words near its first mention and those around it, less its own."""
        numbers = ints([0, *(self._numbers.get(word, 0) for word in named.tokens.lower)])
        sums = self._rows[numbers]
        sums.cumsum(0, out=sums)
        firsts = [name.mentions[0] for name in names]
        starts, ends = named.spans[firsts].T

        def within(n_words: int) -> Floats:
            low, high = np.maximum(starts - n_words, 0), np.minimum(ends + n_words, len(sums) - 1)
            return _unit(sums[high] - sums[ends] + sums[starts] - sums[low])

        return within(_N_NEAR), within(_N_AROUND)


def _unit(vectors: np.ndarray) -> Floats:
    vectors = vectors.astype(np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths < 1e-3, np.inf, lengths)


def _leads(values: Floats, sizes: Ints, owners: np.ndarray) -> Floats:
    """How far each value is above the best other one of its owner; 0 where it has no other."""
    firsts = sizes.cumsum() - sizes
    ranked = values[np.lexsort((-values, owners))]
    best, second = ranked[firsts][owners], ranked[firsts + (sizes > 1)][owners]
    return values - np.where(values == best, second, best)
