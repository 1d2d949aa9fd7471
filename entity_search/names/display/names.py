"""Choose the mention that names an entity, and copy a short, well-formed name from it."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from ...english.given_names import GIVEN_NAMES
from ...text.document import Document, Mention, main_mention
from ..parts import is_short_for, own_words, parse_name
from .descriptions import by_merit, description, is_coordination
from .phrases import Phrases, head_of
from .proper import article, is_person, proper_name, usual_mention

DOUBTFUL = 0.5  # a mention that is less surely of its entity lends it no name
_MAX_LABEL = 12  # words


class DisplayName(NamedTuple):
    words: str
    source: Mention
    plural: bool  # it takes a plural verb
    proper: bool = False
    article: str = ""  # of a proper name, with its space
    confidence: float = 1.0  # that these words are of the entity: the best of their mentions'

    @property
    def text(self) -> str:
        """As it stands inside a sentence."""
        return self.article + self.words

    @property
    def has_ending(self) -> bool:
        """As Sotheby's has, which takes no second one."""
        return self.words.lower().endswith(("'s", "\u2019s"))


class Names:
    """The document has tags and sentences: see `tagging.tagged`."""

    def __init__(self, document: Document) -> None:
        self.phrases = Phrases(document)
        self._names: dict[str, DisplayName | None] = {}
        self._proper_names: dict[str, dict[str, list[Mention]]] = {}
        text = document.text
        self._apostrophe = "\u2019" if text.count("\u2019") > text.count("'") else "'"

    def of(self, entity: str) -> DisplayName | None:
        """None if the entity has nothing but pronouns, clauses and quantified phrases."""
        if entity not in self._names:
            names = starmap(self._copied, self._candidates(entity))
            self._names[entity] = next(filter(None, names), None)
        return self._names[entity]

    def label(self, entity: str) -> str:
        """The name without its article; failing a name, the start of the main mention."""
        if name := self.of(entity):
            return name.words if name.proper else self._with_owner(name)
        phrases = self.phrases
        if entity not in phrases.entities:  # its mentions hold nothing but markup
            return ""
        main = main_mention(phrases.entities[entity])
        end = min(main.end, main.start + _MAX_LABEL)
        return phrases.text(main.start, end) + "\u2026" * (end < main.end)

    def aliases(self, entity: str) -> list[str]:
        """Its distinct proper names, the commonest first."""
        names = self.proper_names(entity)
        return sorted(names, key=lambda name: -len(names[name]))

    def proper_names(self, entity: str) -> dict[str, list[Mention]]:
        """The mentions under each proper name, in the letter case that the text mostly gives it."""
        if entity not in self._proper_names:
            self._proper_names[entity] = {
                proper_name(self.phrases, usual_mention(self.phrases, mentions)): mentions
                for mentions in self._by_name(self.phrases.entities.get(entity, []))
            }
        return self._proper_names[entity]

    def possessive(self, name: DisplayName) -> str:
        if name.has_ending:
            return name.text
        last = name.words.split()[-1]
        is_bare = name.plural and last[-1] in "sS" and (last.islower() or " and " not in name.words)
        return name.text + self._apostrophe + ("" if is_bare else "s")

    def spells_out(self, full: str, mention: Mention) -> bool:
        """Orla Venn is Venn in full, Halden Freight is Halden, and the Wool Board is the Board.

        Old Athens is not Athens, nor are the Swiss Alps the Alps, nor is one of two Boards. Nor
        does a group spell anyone out: Senators are not Green Senators, nor is Venn Venn et al.
        """
        phrases, short = self.phrases, proper_name(self.phrases, mention)
        if not is_short_for(short, full):
            return False
        words, others = own_words(short.split()), own_words(full.split())
        if is_person(phrases, mention):  # of several words, only a surname such as "Van Holt"
            is_part = len(words) < 2 or (words == others[1:] and words[0] not in GIVEN_NAMES)
            return is_part and not mention.plural and " et al" not in full
        if len(words) != 1 or words[0] not in others:
            return short.isupper() and len(words) == 1
        is_cut_short = words[0] == others[0] or bool(article(phrases, mention))
        return is_cut_short and mention.type.startswith("ORG") and self._n_bearers[words[0]] < 2

    def _with_owner(self, name: DisplayName) -> str:
        """In a list of entities, "my boat" is "Orla's boat". An edit makes no such second guess."""
        pronoun = self.phrases.starting[name.source.start][-1]
        is_owner = pronoun.kind == "pronoun" and pronoun.possessive and _is_sure(pronoun)
        owner = self.of(pronoun.entity) if is_owner else None
        if owner is None or not owner.proper or self.phrases.lower[pronoun.start] == "our":
            return name.words
        return f"{self.possessive(owner)} {name.words.partition(' ')[2]}"

    @cached_property
    def _n_bearers(self) -> Counter[str]:
        """Of each word: how many names of several words have it, if they are not people's."""
        phrases = self.phrases
        things = (m for m in phrases.mentions if m.kind == "name" and not is_person(phrases, m))
        parts = (parse_name(proper_name(phrases, m), is_person=False) for m in things)
        names = {frozenset(own_words(each.words)) for each in parts}
        return Counter(word for words in names if len(words) > 1 for word in words)

    def _by_name(self, mentions: list[Mention]) -> list[list[Mention]]:
        """A doubtful mention adds no name to the others, and a heading's "Salt Glaze" is none if
        the text mostly has "salt glaze"."""
        phrases, named = self.phrases, dict[str, list[Mention]]()
        for m in mentions:
            if m.kind == "name" and head_of(m) not in phrases.addresses:
                named.setdefault(proper_name(phrases, m).lower(), []).append(m)
        if not named:
            return []
        nominals = (m for m in mentions if m.kind == "nominal")
        nouns = Counter(
            phrases.text(m.start, head_of(m) + 1).removeprefix("the ") for m in nominals
        )
        names = [each for name, each in named.items() if name and nouns[name] <= len(each)]
        return [each for each in names if any(map(_is_sure, each))] or names

    def _candidates(self, entity: str) -> Iterator[tuple[Mention, float]]:
        """The best first: the fullest form of its usual name; then the surest description."""
        phrases, names = self.phrases, self.proper_names(entity)
        if names:
            usual = max(names, key=lambda name: (len(names[name]), self._is_personal(names[name])))
            fuller = [name for name in names if self.spells_out(name, names[usual][0])]
            usual = max(fuller or [usual], key=lambda name: len(names[name]))
            for name in sorted(names, key=lambda name: (name != usual, -len(names[name]))):
                confidence = max(mention.entity_confidence for mention in names[name])
                yield usual_mention(phrases, names[name]), confidence
        mentions = phrases.entities.get(entity, ())
        nominals = [m for m in mentions if m.kind == "nominal" and _is_sure(m)]
        yield from ((m, m.entity_confidence) for m in by_merit(phrases, nominals))

    def _is_personal(self, mentions: list[Mention]) -> bool:
        """As "Orla Venn" is, and "the Bishop of Holt" is not."""
        return is_person(self.phrases, mentions[0]) and not article(self.phrases, mentions[0])

    def _copied(self, mention: Mention, confidence: float) -> DisplayName | None:
        phrases, is_name = self.phrases, mention.kind == "name"
        is_several = is_coordination(phrases, mention)
        if is_several or not is_name:
            words, plural = description(phrases, mention), is_several or mention.plural
            return DisplayName(words, mention, plural, is_name, "", confidence) if words else None
        words = proper_name(phrases, mention)
        is_plural_acronym = words[-1] == "s" and words[-3:-1].isupper()  # "NGOs"
        plural = is_plural_acronym or (mention.plural and words[-1] in "sS") or " et al" in words
        return DisplayName(words, mention, plural, True, article(phrases, mention), confidence)


def _is_sure(mention: Mention) -> bool:
    return mention.entity_confidence >= DOUBTFUL
