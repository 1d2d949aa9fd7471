"""The fields of a profile that come from a mention's words and its place in the sentence."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..english import lexicon
from ..text.arrays import Ints, changes
from ..text.tokens import Tokens
from .codes import (
    BARE,
    DETERMINER_OF_WORD,
    NAME,
    NOMINAL,
    NONE,
    OTHER_ROLE,
    PRONOUN,
    ROLE_OF_LABEL,
    SUBJECT,
)
from .mention_names import may_be_a_role
from .reading import Grammar

_PRONOUN_TAGS = ("PRP", "PRP$", "WP", "WP$", "WDT")
_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "CD", "DT", "FW"})
_CLAUSE_TAGS = frozenset({"VB", "VBD", "VBP", "VBZ", "MD", "TO", "PRP", "WRB", "WP"})
_REACH = 30  # words of a long mention that are searched for a conjunct or a numeral
_MAX_DEPTH = 4


class _Fields(NamedTuple):
    kind: int
    pronoun: int
    person: int
    gender: int
    plural: bool
    possessive: bool
    reflexive: bool
    coordinated: bool
    clausal: bool
    determiner: int
    role: int
    governor: int
    subject: int
    apposed: int
    numeral: int


def fill_grammar(
    profiles: np.ndarray,
    tokens: Tokens,
    grammar: Grammar,
    anchors: Ints,
    names: Ints,
    strings: Mapping[str, int],
) -> None:
    """`profiles` have their bounds and heads already. `strings` numbers any string.

    `names` has the span of each mention's tagged name, or NONE.
    """
    parse = _Parse(tokens, grammar, strings)
    starts, ends, heads = (profiles[name].tolist() for name in ("start", "end", "head"))
    rows = list(map(parse.fields, starts, ends, anchors.tolist(), heads, names[:, 1].tolist()))
    table = np.array(rows, np.int32).reshape(-1, len(_Fields._fields))
    for name, column in zip(_Fields._fields, table.T, strict=True):
        profiles[name] = column
    profiles["depth"] = _depths(ends)


def _depths(ends: list[int]) -> list[int]:
    """How many mentions lie around each one, given the ends of all in order."""
    depths = []
    around: list[int] = []
    for end in ends:
        while around and around[-1] < end:
            around.pop()
        depths.append(min(len(around), _MAX_DEPTH))
        around.append(end)
    return depths


class _Parse:
    def __init__(self, tokens: Tokens, grammar: Grammar, strings: Mapping[str, int]) -> None:
        self.words, self.lower, self.strings = tokens.words, tokens.lower, strings
        self.grammar, self.tags, self.deps = grammar, grammar.tags, grammar.deps
        self.governors = grammar.governors.tolist()
        self.opens_sentence = changes(grammar.sentences).tolist()
        self.subjects: dict[int, int] = {}  # by the word that they are the subject of
        self.has_copula: set[int] = set()
        for i, (dep, governor) in enumerate(zip(self.deps, self.governors, strict=True)):
            if ROLE_OF_LABEL.get(dep) == SUBJECT:
                self.subjects[governor] = i
            elif dep == "cop":
                self.has_copula.add(governor)

    def fields(self, start: int, end: int, anchor: int, head: int, name_end: int) -> _Fields:
        word, dep = self.lower[head], self.deps[head]
        coordinated = self._is_coordinated(end, anchor, head, name_end)
        kind = NOMINAL if coordinated else NAME if name_end != NONE else self._kind(end, head)
        pronoun = lexicon.PRONOUNS.get(word) if kind == PRONOUN else None
        is_plural_noun = coordinated or self.tags[head] in ("NNS", "NNPS")
        return _Fields(
            kind=kind,
            pronoun=pronoun.lemma if pronoun else 0,
            person=pronoun.person if pronoun and pronoun.person else 3,
            gender=pronoun.gender if pronoun else lexicon.NOUN_GENDERS.get(word, NONE),
            plural=word in lexicon.PLURAL_PRONOUNS if pronoun else is_plural_noun,
            possessive=self._is_possessive(end, head, kind),
            reflexive=kind == PRONOUN and word.endswith(("self", "selves")),
            coordinated=coordinated,
            clausal=kind == NOMINAL and self._is_clausal(start, head),
            determiner=DETERMINER_OF_WORD.get(self.lower[start], BARE) if start < head else BARE,
            role=ROLE_OF_LABEL.get(dep, OTHER_ROLE),
            governor=self.governors[head],
            subject=self._subject(head),
            apposed=self.governors[head] if dep == "appos" else NONE,
            numeral=self._numeral(start, end),
        )

    def _is_coordinated(self, end: int, anchor: int, head: int, name_end: int) -> bool:
        """What is joined inside one name, as in "Marks and Spencer", is one thing."""
        if anchor != head and self.tags[anchor] == "CC" and anchor >= name_end:
            return True
        after = range(max(head + 1, name_end), min(end, head + _REACH))
        return any(self.deps[i] == "conj" and self.governors[i] == head for i in after)

    def _kind(self, end: int, head: int) -> int:
        tag = self.tags[head]
        if tag in ("NNP", "NNPS") and not self._is_lone_pronoun(end, head):
            return NAME
        is_before_name = head + 1 < end and self.tags[head + 1] == "NNP"
        if is_before_name and may_be_a_role(self.grammar, head, head + 2):
            return NAME
        if self.words[head] in ("IT", "US") and not "".join(self.words[head : head + 3]).isupper():
            return NAME
        if tag in _PRONOUN_TAGS or self.lower[head] in lexicon.PRONOUNS:
            return PRONOUN
        is_capitalised = self.words[head].istitle() and not self.opens_sentence[head]
        return NAME if is_capitalised and tag in ("NN", "NNS") else NOMINAL

    def _is_lone_pronoun(self, end: int, head: int) -> bool:
        """One that owes its capital to its place, as "Yours" does at the end of a letter."""
        is_alone = self.opens_sentence[head] and end == head + 1
        return is_alone and self.words[head].istitle() and self.lower[head] in lexicon.PRONOUNS

    def _is_clausal(self, start: int, head: int) -> bool:
        """Its head is no noun, or a subject or a finite verb stands before that."""
        is_noun = self.tags[head] in _NOUN_TAGS or (self.tags[head], self.lower[start]) == (
            "VBG",
            "the",
        )
        before = self.tags[max(start, head - _REACH) : head + 1]
        return not is_noun or not _CLAUSE_TAGS.isdisjoint(before)

    def _is_possessive(self, end: int, head: int, kind: int) -> bool:
        word = self.lower[head]
        if kind != PRONOUN:
            return self.tags[end - 1] == "POS"
        if word == "her":
            return self.tags[head] == "PRP$"
        return word in lexicon.POSSESSIVE_DETERMINERS or word in lexicon.POSSESSIVE_PRONOUNS

    def _subject(self, head: int) -> int:
        """The head that this one is predicated of. spaCy hangs a predicate on its copula."""
        if head in self.has_copula:
            return self.subjects.get(head, NONE)
        return self.subjects.get(self.governors[head], NONE) if self.deps[head] == "attr" else NONE

    def _numeral(self, start: int, end: int) -> int:
        for i in range(start, min(end, start + _REACH)):
            if self.tags[i] == "CD":
                return self.strings[self.lower[i]] if self.lower[i] else NONE
        return NONE
