"""A document's prose and mentions, with what its stored tags and sentences say of them."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from ...english.lexicon import (
    FEMININE,
    GENITIVES,
    MASCULINE,
    PLURAL,
    POSSESSIVE_DETERMINERS,
    POSSESSIVE_PRONOUNS,
    PRONOUNS,
)
from ...english.phrase_words import INDEFINITES, QUANTIFIERS
from ...layout.addresses import addresses
from ...layout.prose import Prose
from ...layout.tokens import tokens_of
from ...text.document import NAMED_TYPES, Document, Mention, in_order
from ...text.tokens import PARAGRAPH
from ..kinds import mention_kind

_POSTMODIFIER_TAGS = ("IN", "TO", "WDT", "WP", "WP$", "WRB")
_POSSESSIVES = (POSSESSIVE_DETERMINERS | POSSESSIVE_PRONOUNS) - {"her"}
_COUNTING = INDEFINITES | QUANTIFIERS
_OPENERS = frozenset("\"'([*_\u00ab\u2022-:")
_MARKS = re.compile(r'[()\[\]{}",;:!?\u2014]|--')


class Phrases:
    """Each of `mentions` has a head, a kind, a case and a number, even where a corpus gave none.

    The document has tags and sentences: see `tagging.tagged`.
    """

    def __init__(self, document: Document) -> None:
        self.prose = Prose(document)
        self.document = document = self.prose.document
        self.tokens = tokens_of(document)
        self.words, self.lower = self.tokens.words, self.tokens.lower
        self.mentions = [self._complete(mention) for mention in in_order(document.mentions)]
        self.entities: dict[str, list[Mention]] = {}
        self.starting: dict[int, list[Mention]] = {}  # longer first
        for mention in self.mentions:
            self.entities.setdefault(mention.entity, []).append(mention)
            self.starting.setdefault(mention.start, []).append(mention)
        heads = ((m.entity, self.lower[head_of(m)]) for m in self.mentions)
        genders = {(entity, PRONOUNS[word].gender) for entity, word in heads if word in PRONOUNS}
        self.plurals = {entity for entity, gender in genders if gender == PLURAL}
        self.people = {entity for entity, gender in genders if gender in (MASCULINE, FEMININE)}

    @cached_property
    def sentence_starts(self) -> list[int]:
        """Another component's sentences may run on into the next paragraph; these do not."""
        paragraph_starts = np.flatnonzero(self.tokens.gaps == PARAGRAPH).tolist()
        return sorted({*self.document.sentence_starts, *paragraph_starts})

    def sentence_of(self, i: int) -> int:
        return bisect_right(self.sentence_starts, i) - 1

    def sentence(self, i: int) -> range:
        """The words of the sentence that holds word i."""
        number, starts = self.sentence_of(i), self.sentence_starts
        return range(starts[number], starts[number + 1] if starts[-1] > i else len(self.words))

    @cached_property
    def spellings(self) -> Counter[str]:
        """How often each word is written so, where no sentence's start gives it a capital."""
        is_own = (x.islower() or not self.opens_sentence(i) for i, x in enumerate(self.words))
        return Counter(compress(self.words, is_own))

    @cached_property
    def addresses(self) -> set[int]:
        """The words of web addresses, e-mail addresses and paths."""
        document = self.document
        return {i for span in addresses(document.text) for i in range(*document.words_at(*span))}

    def is_rather_lower_case(self, i: int) -> bool:
        """Whether the text has this word in lower case, and at least as often as it has it so."""
        return self.spellings[self.lower[i]] >= max(self.spellings[self.words[i]], 1)

    def word(self, i: int) -> str:
        """In lower case; "" beyond either end of the text."""
        return self.lower[i] if 0 <= i < len(self.lower) else ""

    def tag(self, i: int) -> str:
        return self.document.tags[i] if 0 <= i < len(self.document.tags) else ""

    def gap(self, i: int) -> str:
        """The white space before a word."""
        return self.document.text[self.document.ends[i - 1] if i else 0 : self.document.starts[i]]

    def text(self, start: int, end: int) -> str:
        """The words of a span as they are spelled, on one line."""
        document = self.document
        return " ".join(document.text[document.starts[start] : document.ends[end - 1]].split())

    def opens_sentence(self, i: int) -> bool:
        """Whether a word's place may have given it a capital."""
        return self.sentence(i).start == i or self.words[i - 1] in _OPENERS

    def opens_postmodifier(self, i: int) -> bool:
        """As "of" and "who" do, though not the "in" of "mother-in-law"."""
        return self.tag(i) in _POSTMODIFIER_TAGS and bool(self.gap(i))

    def is_modifier(self, end: int) -> bool:
        """Whether what ends here only describes a noun, as in "a QA system" and "Kent-born"."""
        if self.word(end - 1) in GENITIVES or end == self.sentence(end - 1).stop:
            return False
        return self.tag(end).startswith("NN") or (self.words[end] == "-" and not self.gap(end))

    def is_plain(self, start: int, end: int) -> bool:
        """Whether a span is free of brackets, quotation marks and marks that part clauses."""
        return not any(_MARKS.match(word) for word in self.words[start:end])

    def bare_end(self, mention: Mention) -> int:
        """Where a mention ends without its possessive ending."""
        last = mention.end - 1
        return mention.end - (last > mention.start and self.lower[last] in GENITIVES)

    def _complete(self, mention: Mention) -> Mention:
        head = self._head(mention)
        word, tag = self.lower[head], self.tag(head)
        possessive = word in _POSSESSIVES or self.bare_end(mention) < mention.end
        possessive |= word == "her" and (mention.possessive or tag == "PRP$")
        kind = mention.kind or mention_kind(self.document, replace(mention, head=head))
        if kind == "name" and self._is_common_noun(mention, head):
            kind = "nominal"
        plural = mention.plural or tag in ("NNS", "NNPS")
        stored = mention.head, mention.kind, mention.possessive, mention.plural
        if (head, kind, possessive, plural) == stored:  # as most are, and a copy is dear
            return mention
        return replace(mention, head=head, kind=kind, possessive=possessive, plural=plural)

    def _head(self, mention: Mention) -> int:
        """The stored one, or else the last word before a postmodifier or a mark."""
        head, end = self.document.head(mention), self.bare_end(mention)
        if head is not None and head < end and any(map(str.isalnum, self.words[head])):
            return head
        for i in range(mention.start + 1, end):
            if self.opens_postmodifier(i) or not self.is_plain(i, i + 1):
                return i - 1
        return end - 1

    def _is_common_noun(self, mention: Mention, head: int) -> bool:
        """What was taken for a name, but is counted, or has its capitals from its place alone."""
        first = self.lower[mention.start]
        if mention.start < head and first in _COUNTING and self.tag(mention.start) in ("DT", "JJ"):
            return True
        is_alone = head == mention.start + (first == "the") == self.bare_end(mention) - 1
        if not is_alone or self.words[head].islower() or not self.is_rather_lower_case(head):
            return False
        is_plural = mention.plural or self.tag(head) == "NNS"
        return is_plural or (mention.type not in NAMED_TYPES and not mention.link)


def head_of(mention: Mention) -> int:
    assert mention.head is not None
    return mention.head
