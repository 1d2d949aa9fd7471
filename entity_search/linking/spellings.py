"""Group a document's mentions by name, and list the spellings to look each name up by."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..english.lexicon import ARTICLES, FUNCTION_WORDS
from ..english.regions import region_called
from ..mentions.codes import NAME, PRONOUN
from ..names.abbreviations import defined_abbreviations
from ..names.ents import NAMES
from ..names.keys import abbreviates, name_key, without_qualifier
from ..names.parts import NameParts, acronym, own_words, parse_name
from ..text.arrays import Floats, Ints, fields
from ..text.tokens import Tokens
from .keywords import keywords

_MAX_WORDS = 12
_MERE_WORD = -2.0  # the logit that Wikipedia has a page for a mention
_POSSESSIVE = re.compile(r" ?'s?$", re.IGNORECASE)
_OWNED = re.compile(r"([A-Z].*?)'s? ([A-Z].*)")  # "Kenya's Supreme Court"
_WITH_AN_OWNER = (r"\2 of \1", r"\2 of the \1", r"\1 \2", r"\2 (\1)")
_UNIVERSITY = re.compile(r"(.+) University")
_AMERICAN = {"isation": "ization", "Centre": "Center", "Defence": "Defense", "Labour": "Labor"}
_OTHER_SPELLINGS = _AMERICAN | {american: british for british, american in _AMERICAN.items()}
_HAS_OTHER_SPELLING = re.compile(rf"(?:{'|'.join(_OTHER_SPELLINGS)})\b")
# Plurals and regular demonyms. Irregular ones have to be aliases in the knowledge base.
_ENDINGS = [
    ("s", [""]),
    *((f"ian{s}", ["ia", "", "a", "y"]) for s in ("", "s")),
    *((f"an{s}", ["a", "", "o", "e"]) for s in ("", "s")),
    *((f"{ending}{s}", [""]) for ending in ("i", "er", "ite") for s in ("", "s")),
    ("ese", ["", "a"]),
]


class Level(IntEnum):
    """How a spelling was derived from the mention, most faithful first."""

    PHRASE = 0
    NAME = 1
    UNTITLED = 2
    EXPANDED = 3  # the document's fuller form of a surname or an acronym
    INFLECTED = 4
    PART = 5


class Named(NamedTuple):
    """A document's mentions, as the linker needs them."""

    tokens: Tokens
    profiles: np.ndarray
    spans: Ints  # of the name inside each
    tags: list[str]  # per word
    confidences: Floats
    linkable: Floats | None  # the encoder's logit that Wikipedia has a page for it


class Setting(NamedTuple):
    """What stands around a name and changes its meaning."""

    part: int = 0  # of a longer name: from WHOLE to INSIDE
    region: str = ""  # that follows it after a comma
    is_region: bool = False  # it is a state that follows a town


WHOLE, AFTER_PREPOSITION, MAYBE_INSIDE, INSIDE = range(4)
_PLAIN = Setting()


@dataclass(slots=True)
class Name:
    """Mentions that are spelled alike, in a like setting."""

    phrase: str  # less its article and possessive ending
    words: list[str]  # of the name inside it; none for a common noun
    text: str
    is_person: bool
    setting: Setting = _PLAIN
    core: str = ""  # the phrase up to its name or head, where a capital stands before that
    mentions: list[int] = field(default_factory=list)
    opens_sentences: bool = True  # wherever it stands, so its capital says nothing
    n_articles: int = 0  # mentions in which it follows "the"
    fuller: str = ""
    is_defined: bool = False  # the text says that it stands for `fuller`
    home: str = ""  # the state that the text names most

    def spellings(self) -> Iterator[tuple[Level, str]]:
        if self.is_defined:
            yield Level.EXPANDED, self.fuller
        if self.setting.region:
            yield Level.PHRASE, f"{self.text}, {self.setting.region}"
        if self.setting.is_region:
            state = region_called(self.text)
            yield from ((Level.PHRASE, state + x) for x in (" (U.S. state)", " (state)", ""))
        if self.phrase:
            yield Level.PHRASE, self.phrase
        if self.core:
            yield Level.PHRASE, self.core
        if owned := _OWNED.fullmatch(self.core or self.phrase):
            yield from ((Level.PHRASE, owned.expand(form)) for form in _WITH_AN_OWNER)
        if not self.words:
            return
        yield Level.NAME, self.text
        yield Level.NAME, f"The {self.text}"
        untitled = self.parts.words
        if untitled:
            yield Level.UNTITLED, " ".join(untitled)
            if self.is_person and len(untitled) > 2:
                yield Level.UNTITLED, f"{untitled[0]} {untitled[-1]}"
        if self.home and not self.is_person and not self.setting.region:
            yield Level.NAME, f"{self.text}, {self.home}"
        if self.fuller:
            yield Level.EXPANDED, self.fuller

    @property
    def keywords(self) -> frozenset[str]:
        return keywords(self.text or self.phrase).words

    @property
    def parts(self) -> NameParts:
        """As if it were a person's, since the encoder may not know that it is."""
        return parse_name(" ".join(self.words), is_person=True)

    def last_resorts(self) -> Iterator[tuple[Level, str]]:
        """To be tried in turn, until one is known."""
        if not self.words:
            return
        if university := _UNIVERSITY.fullmatch(self.text):
            yield Level.INFLECTED, f"University of {university[1]}"
        yield Level.INFLECTED, _HAS_OTHER_SPELLING.sub(lambda x: _OTHER_SPELLINGS[x[0]], self.text)
        for ending, stems in _ENDINGS:
            if self.text.endswith(ending) and len(self.text) > len(ending) + 2:
                yield from ((Level.INFLECTED, self.text[: -len(ending)] + stem) for stem in stems)
        for n in range(min(len(self.words), 6) - 1, 1, -1):
            yield Level.PART, " ".join(self.words[-n:])
            yield Level.PART, " ".join(self.words[:n])
        if self.words[-2:-1] == ["of"]:  # "the Borough of Ellery"
            yield Level.PART, self.words[-1]


def group_names(named: Named, *, with_mere_words: bool) -> list[Name]:
    """Pronouns have no name, and dates and amounts are never linked. Most mentions are common
    nouns, and the encoder knows which of those are mere words."""
    tokens, spans, profiles = named.tokens, named.spans.tolist(), named.profiles
    is_name, is_tagged = profiles["kind"] == NAME, profiles["is_tagged"] == 1
    is_wanted = (profiles["kind"] != PRONOUN) & (is_tagged | (profiles["label"] < len(NAMES)))
    if named.linkable is not None and not with_mere_words:
        is_wanted &= is_name | (named.linkable > _MERE_WORD)
    name_spans = map(tuple, compress(spans, is_name))
    settings = _settings(tokens, dict(zip(name_spans, is_tagged[is_name].tolist(), strict=True)))
    names: dict[tuple[str, str, Setting], Name] = {}
    rows = fields(profiles, "start", "end", "head", "kind", "is_personal_name", "coordinated")
    for i, (start, end, head, kind, is_person, is_several) in compress(enumerate(rows), is_wanted):
        first, last = spans[i]
        has_article = tokens.lower[start] in ARTICLES and end - start > 1
        phrase = tokens.text(start + has_article, end) if end - start <= _MAX_WORDS else ""
        if last < end:  # or the ending is the name's own
            phrase = _POSSESSIVE.sub("", phrase)
        text = tokens.text(first, last) if kind == NAME else ""
        key = phrase, text, settings[first, last] if text else _PLAIN
        if key not in names:
            words = tokens.words[first:last] if text else []
            own = range(first, last) if text else range(head, head + 1)
            core = "" if is_several else _core(tokens, start, own)
            names[key] = Name(phrase, words, text, bool(is_person), key[2], core)
        name, before = names[key], tokens.words[start - 1] if start else "."
        name.mentions.append(i)
        name.opens_sentences &= not (before[-1:].isalnum() or before == ",")
        name.n_articles += tokens.lower[first - 1 : first] == ["the"]
    if proper := [name for name in names.values() if name.words]:
        _add_fuller_forms(proper)
        _add_what_is_stated(proper, dict(_definitions(tokens, list(settings))))
    return list(names.values())


def _add_what_is_stated(names: list[Name], definitions: dict[str, str]) -> None:
    states = Counter(region_called(x.text) for x in names for _ in x.mentions if len(x.text) > 3)
    home = next((state for state, _ in states.most_common(2) if state), "")
    for name in names:
        name.home = home
        if name.text in definitions:
            name.fuller, name.is_defined = definitions[name.text], True


def _core(tokens: Tokens, start: int, name: range) -> str:
    """The encoder may see two names in "the Ohio General Assembly of that year", or none."""
    start += tokens.lower[start] in ARTICLES
    is_longer = start < name.start and tokens.words[start][:1].isupper()
    return tokens.text(start, name.stop) if is_longer and name.stop - start <= _MAX_WORDS else ""


def _settings(tokens: Tokens, spans: dict[tuple[int, int], bool]) -> dict[tuple[int, int], Setting]:
    """By the span of each name, in order. `spans` says which are tagged, and so surely one name."""
    ordered = sorted(spans, key=lambda span: (span[0], -span[1]))
    longest, ends = dict(reversed(ordered)), {end for _, end in ordered}
    settings, outer = {}, (0, 0)
    for start, end in ordered:
        before, after = ("".join(tokens.lower[max(i, 0) : i + 1]) for i in (start - 1, end))
        if end > outer[1]:
            part, outer = WHOLE, (start, end)
        elif start > outer[0] and before in FUNCTION_WORDS:
            part = AFTER_PREPOSITION
        else:
            part = INSIDE if spans[outer] else MAYBE_INSIDE
        follows = after == "," and end + 1 in longest
        region = tokens.text(end + 1, longest[end + 1]) if follows else ""
        is_region = before == "," and start - 1 in ends and region_called(tokens.text(start, end))
        settings[start, end] = Setting(part, region_called(region) or region, bool(is_region))
    return settings


def _definitions(tokens: Tokens, spans: list[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Each abbreviation in brackets, with the name before it or else the fewest words that do."""
    name_starts = {end: start for start, end in reversed(spans)}
    for first, last in defined_abbreviations(tokens, range(len(tokens))):
        short, bracket = tokens.text(first, last), first - 1
        letters = "".join(filter(str.isalnum, short))
        starts = list(range(bracket - 2, max(bracket - _MAX_WORDS, 0) - 1, -1))
        if name_starts.get(bracket, bracket) < bracket - 1:
            starts.insert(0, name_starts[bracket])
        forms = (tokens.text(start, bracket) for start in starts)
        if full := next((form for form in forms if abbreviates(letters, form.upper())), ""):
            yield short, full


@lru_cache(maxsize=1 << 13)
def personal_words(name: str) -> frozenset[str]:
    """The words that tell one person from another: no titles, initials or qualifiers."""
    words = name_key(without_qualifier(name).partition(",")[0]).split()
    return frozenset(word for word in own_words(words) if len(word) > 1)


def _add_fuller_forms(names: list[Name]) -> None:
    """Only where the document has just one fuller form."""
    forms: dict[str, set[str]] = {}
    for name in names:
        words = list(name.parts.words) if name.is_person else name.words
        if len(words) > 1:
            content = [word for word in words if word.lower() not in FUNCTION_WORDS]
            keys = (words[0], words[-1]) if name.is_person else (acronym(content),)
            for key in keys:
                forms.setdefault(key, set()).add(" ".join(words))
    for name in names:
        words = list(name.parts.words)
        if len(words) == 1 and len(found := forms.get(acronym(words) or words[0], ())) == 1:
            name.fuller = next(iter(found))
