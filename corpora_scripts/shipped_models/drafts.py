"""A model-labelled example as words that can be replaced, while its labels stay true."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from entity_search.encoder.name_labels import BEGINS, CONTINUES, N_NAME_LABELS, OUTSIDE
from entity_search.layout.tokens import laid_out
from entity_search.text.arrays import ints
from entity_search.text.document import Mention, in_order
from entity_search.text.tokens import PARAGRAPH, SPACE
from entity_search.training.encoder.examples import Coverage, EncoderExample

from .labelling import sure_mentions
from .soft_labels import Taught

_CONTINUING = frozenset(CONTINUES.values())


@dataclass(eq=False)
class Word:
    """An empty tag or dependency teaches nothing."""

    text: str
    tag: str = ""
    name: int = OUTSIDE
    gap: int = SPACE
    opens_sentence: bool = False
    dep: str = ""
    governor: "Word | None" = None
    is_quoted: bool = False


@dataclass(eq=False)
class Phrase:
    """A mention."""

    first: Word
    last: Word
    anchor: Word
    entity: str
    type: str


@dataclass
class Draft:
    words: list[Word]
    phrases: list[Phrase]

    @classmethod
    def of(cls, example: Taught) -> "Draft":
        """With the teacher's likeliest labels."""
        soft, tokens = example.soft_words, example.tokens
        assert example.is_sentence_start is not None
        names = soft.name.argmax(1).tolist()
        columns = tokens.words, example.tags, names, tokens.gaps, example.is_sentence_start
        words = [Word(*row) for row in zip(*columns, example.deps, strict=True)]
        for word, governor, quote in zip(words, example.governors, tokens.quotes, strict=True):
            word.governor = words[governor] if governor >= 0 else None
            word.is_quoted = quote >= 0
        phrases = [
            Phrase(words[m.start], words[m.end - 1], words[m.head_or_last], m.entity, m.type)
            for m in sure_mentions(example)
        ]
        return cls(words, phrases)

    def example(self) -> EncoderExample:
        words = self.words
        places: dict[Word | None, int] = {word: i for i, word in enumerate(words)}
        gaps = ints([PARAGRAPH, *(word.gap for word in words[1:])])
        return EncoderExample(
            laid_out([word.text for word in words], gaps, np.full_like(gaps, -1)),
            in_order(
                Mention(
                    places[x.first], places[x.last] + 1, x.entity, x.type, head=places[x.anchor]
                )
                for x in self.phrases
            ),
            Coverage.MENTIONS,
            np.array([word.opens_sentence for word in words]),
            [word.tag for word in words],
            [word.dep for word in words],
            ints(places.get(word.governor, -1) for word in words),
            names=np.eye(N_NAME_LABELS, dtype=bool)[[word.name for word in words]],
        )

    def entities(self, *types: str) -> list[list[Phrase]]:
        """Those whose first mention has one of the types."""
        entities: dict[str, list[Phrase]] = {}
        for phrase in self.phrases:
            entities.setdefault(phrase.entity, []).append(phrase)
        return [phrases for phrases in entities.values() if phrases[0].type in types]

    def words_of(self, phrase: Phrase) -> list[Word]:
        return self.words[self.words.index(phrase.first) : self.words.index(phrase.last) + 1]

    def name_of(self, phrase: Phrase) -> list[Word]:
        """The tagged name that holds its anchor, if there is one."""
        if phrase.anchor.name == OUTSIDE:
            return []
        words = self.words_of(phrase)
        start = end = words.index(phrase.anchor)
        while start and words[start].name in _CONTINUING and words[start - 1].text != "the":
            start -= 1
        while end + 1 < len(words) and words[end + 1].name in _CONTINUING:
            end += 1
        return words[start : end + 1]

    def dependents(self, governor: Word, *deps: str) -> list[Word]:
        return [x for x in self.words if x.governor is governor and x.dep.startswith(deps)]

    def replace(self, phrase: Phrase, old: Sequence[Word], new: Sequence[Word]) -> None:
        """`old` are words of the phrase, its anchor among them. The first new one is the anchor,
        and other mentions that were anchored in the old ones are dropped."""
        anchor, start = new[0], self.words.index(old[0])
        self.words[start : start + len(old)] = new
        anchor.gap, anchor.opens_sentence = old[0].gap, old[0].opens_sentence
        anchor.dep, anchor.governor = phrase.anchor.dep, phrase.anchor.governor
        for word in self.words:
            if word.governor in old:
                word.governor = anchor
        self.phrases = [x for x in self.phrases if x is phrase or x.anchor not in old]
        phrase.anchor = anchor
        for each in self.phrases:
            each.first = new[0] if each.first in old else each.first
            each.last = new[-1] if each.last in old else each.last

    def extend(
        self, phrase: Phrase, before: Sequence[Word] = (), after: Sequence[Word] = ()
    ) -> None:
        """The phrases that begin or end with this one's words take the new ones in too."""
        first, last, old = phrase.first, phrase.last, self.words_of(phrase)
        new, start = [*before, *old, *after], self.words.index(first)
        self.words[start : start + len(old)] = new
        if before:
            new[0].gap, new[0].opens_sentence = first.gap, first.opens_sentence
            first.gap, first.opens_sentence = SPACE, False
        for each in (x for x in self.phrases if x is phrase or x.anchor not in old):
            each.first = new[0] if each.first is first else each.first
            each.last = new[-1] if each.last is last else each.last


def name_words(texts: Sequence[str], type: str) -> list[Word]:
    """A name of an entity of that type."""
    kind = type if type in BEGINS else "OTHER"
    return [Word(x, name=CONTINUES[kind] if i else BEGINS[kind]) for i, x in enumerate(texts)]
