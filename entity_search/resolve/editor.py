"""The words that can take a mention's place. An edit is well-formed, or it is not made."""

from collections.abc import Iterable
from functools import cached_property

from ..english.lexicon import FORMS_OF_I, TITLES
from ..errors import InputError
from ..names.display import DisplayName, Names
from ..names.display.proper import is_person, may_hide_its_article, proper_name
from ..names.parts import folded, is_short_for, parse_name
from ..text.document import Mention
from . import places
from .agreement import agreeing
from .edits import NamedEntity, Replacement

MIN_CONFIDENCE = 0.8  # chosen on dev, like the next
_NOUN_ODDS = 3


def check_confidence(value: object) -> None:
    if isinstance(value, bool) or not (isinstance(value, int | float) and 0 <= value <= 1):
        raise InputError(f"min_confidence must be from 0 to 1, not {value!r}")


def least_confidence(min_confidence: float, kind: str) -> float:
    """For an edit of a mention of this kind. A noun tells the reader something as it stands, so
    there is less to gain by replacing it, and that takes better odds."""
    factor = 1 if kind == "pronoun" else _NOUN_ODDS
    return factor * min_confidence / (1 + (factor - 1) * min_confidence)


class Editor:
    def __init__(
        self, names: Names, min_confidence: float = MIN_CONFIDENCE, keep_quotations: bool = False
    ) -> None:
        check_confidence(min_confidence)
        self.names, self.phrases = names, names.phrases
        self.text = self.phrases.prose.original.text
        self._min_confidence, self._keep_quotations = min_confidence, keep_quotations

    def entities(self, mentions: Iterable[Mention]) -> tuple[NamedEntity, ...]:
        """Those of the mentions that are sure enough, if they have a name or a description."""
        sure = (m for m in mentions if m.entity_confidence >= self._min_confidence)
        return tuple(
            NamedEntity(id, self.names.label(id), name.source.type, name.source.link)
            for id in dict.fromkeys(mention.entity for mention in sure)
            if (name := self.names.of(id))
        )

    def names_its_entity(self, mention: Mention, *, in_full: bool = False) -> bool:
        """Whether a reader can tell from this mention who or what is meant."""
        name = None if mention.kind == "pronoun" else self.names.of(mention.entity)
        if name is None or not name.proper:
            return name is not None
        if mention.kind != "name":
            return False
        return not (in_full and is_short_for(proper_name(self.phrases, mention), name.words))

    def for_pronoun(self, mention: Mention) -> Replacement | None:
        phrases = self.phrases
        name = self._name(mention) if places.is_replaceable_pronoun(phrases, mention) else None
        if name is None or places.would_repeat(phrases, mention, name):
            return None
        if places.is_in_another_voice(phrases, mention, name) or self._is_its_own_speaker(mention):
            return None
        if mention.possessive and places.takes_no_possessive(name):
            return None
        agreed = agreeing(phrases, mention, name)
        if agreed is None:
            return None
        text = self.names.possessive(name) if mention.possessive else name.text
        return self._replacement(mention, mention.start, agreed.end, text + agreed.verb)

    def for_description(self, mention: Mention) -> Replacement | None:
        name = self._proper_name(mention) if mention.kind == "nominal" else None
        if name is None or not places.is_replaceable_description(self.phrases, mention, name):
            return None
        if name.plural != mention.plural and (mention.plural or " and " in name.words):
            return None
        text = self.names.possessive(name) if mention.possessive else name.text
        return self._replacement(mention, mention.start, mention.end, text)

    def for_short_name(self, mention: Mention) -> Replacement | None:
        """A surname, a first name or an acronym gives way to the full name. Its title stays."""
        phrases, name = self.phrases, self._proper_name(mention)
        if name is None or not self.names.spells_out(name.words, mention):
            return None
        span = places.short_name_span(phrases, mention)
        if span is None:
            return None
        text = name.words if is_person(phrases, mention) else name.text
        if TITLES.intersection(map(folded, phrases.words[mention.start : span[0]])):
            text = parse_name(text, is_person=True).text
        return self._replacement(mention, *span, text)

    def _proper_name(self, mention: Mention) -> DisplayName | None:
        name = self._name(mention)
        if not (name and name.proper and places.adds_something(self.phrases, mention, name)):
            return None
        if may_hide_its_article(self.phrases, name.source):
            return None
        return None if places.says_what_it_is(self.phrases, mention, self._ends) else name

    def _is_its_own_speaker(self, pronoun: Mention) -> bool:
        """Nobody is both "I" and "she" in one breath, so one of the two is wrong."""
        return self._breath(pronoun) in self._speaking

    def _breath(self, mention: Mention) -> tuple[object, ...]:
        tokens, i = self.phrases.tokens, mention.start
        return mention.entity, tokens.paragraphs[i], tokens.quotes[i], tokens.speakers[i]

    @cached_property
    def _speaking(self) -> set[tuple[object, ...]]:
        pronouns = (m for m in self.phrases.mentions if m.kind == "pronoun")
        return {self._breath(m) for m in pronouns if self.phrases.lower[m.start] in FORMS_OF_I}

    @cached_property
    def _ends(self) -> set[tuple[str, int]]:
        return {(mention.entity, mention.end) for mention in self.phrases.mentions}

    def _name(self, mention: Mention) -> DisplayName | None:
        if self._confidence(mention) < least_confidence(self._min_confidence, mention.kind):
            return None
        if self._keep_quotations and self.phrases.tokens.quotes[mention.start] >= 0:
            return None
        return self.names.of(mention.entity)

    def _confidence(self, mention: Mention) -> float:
        """The name that is copied may be a fuller one, which is less surely of the entity."""
        name = self.names.of(mention.entity)
        return min(mention.entity_confidence, name.confidence if name else 0)

    def _replacement(self, mention: Mention, start: int, end: int, text: str) -> Replacement | None:
        """Of the words from `start` to `end`, unless they hold more than prose, or a word beside
        them would be repeated, other than in "had had"."""
        phrases = self.phrases
        if not phrases.prose.is_unbroken(start, end):
            return None
        if any(i in phrases.addresses or i in phrases.document.literals for i in range(start, end)):
            return None
        words = text.lower().split()
        if words[0] == phrases.word(start - 1) or words[-1] == phrases.word(end) != "had":
            return None
        first, last = phrases.prose.characters(start, end)
        if phrases.word(end) == ".":  # one full stop serves "the U.S." and its sentence
            text = text.removesuffix(".")
        space = " " * self.text[first - 1 : first].isalnum()  # "get'em"
        text = space + self._with_capitals(text, mention, start, end)
        return Replacement(first, last, text, mention.entity, self._confidence(mention))

    def _with_capitals(self, text: str, mention: Mention, start: int, end: int) -> str:
        """Those of the words that it replaces. But "eBay" and a tool called "grep" get none."""
        phrases, name = self.phrases, self.names.of(mention.entity)
        original, first_word = "".join(phrases.words[start:end]), text.split()[0]
        if original.isupper() and mention.kind != "name":
            return text.upper()
        if not first_word.islower() or (name and name.proper and " " not in name.text):
            return text
        follows_a_mark = mention.kind == "pronoun" and not phrases.word(start - 1).isalpha()
        is_opening = original[0].isupper() and (follows_a_mark or phrases.opens_sentence(start))
        return text[0].upper() + text[1:] if is_opening else text
