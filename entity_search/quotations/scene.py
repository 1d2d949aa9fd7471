"""What is known of a document when its quotations are looked at."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from ..english.lexicon import SPEECH_VERBS
from ..mentions.reading import Grammar
from ..text.arrays import Floats, Ints
from ..text.tokens import Tokens


class Figure(NamedTuple):
    """A mention, as far as it matters to who speaks."""

    start: int
    end: int
    head: int
    kind: int
    role: int
    governor: int
    pronoun: int
    person: int
    plural: int
    possessive: int
    depth: int
    entity: int  # from 1
    is_person: float
    is_body: float  # a company or a government may speak too


class Scene:
    def __init__(
        self,
        tokens: Tokens,
        grammar: Grammar,
        profiles: np.ndarray,
        entities: Ints,
        people: Floats,
        bodies: Floats,
    ) -> None:
        """The last four have a row for each mention; one whose entity is 0 is not reported."""
        self.tokens, self.grammar = tokens, grammar
        # These give plain integers as lists do, but a novel's take no memory.
        self.sentences, self.governors = grammar.sentences.data, grammar.governors.data
        self.paragraphs = tokens.paragraphs.data
        self.has_paragraphs = self.paragraphs[-1] > 1
        kept = np.flatnonzero(entities)
        columns = [*(profiles[name] for name in Figure._fields[:-3]), entities, people, bodies]
        self._rows = np.rec.fromarrays([column[kept] for column in columns]).view(np.ndarray)
        self._starts = profiles["start"][kept].data
        self.sizes: list[int] = np.bincount(entities).tolist()

    def within(self, start: int, end: int) -> list[Figure]:
        """Those that start in a span."""
        rows = self._rows[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return list(map(Figure._make, rows.tolist()))

    def word(self, i: int) -> str:
        """In lower case; "" beyond either end of the text."""
        return self.tokens.lower[i] if 0 <= i < len(self.tokens) else ""

    def is_speech_verb(self, i: int) -> bool:
        return self.word(i) in SPEECH_VERBS
