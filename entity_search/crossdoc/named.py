"""Which entities have a name by which they could be known in another document."""

import re
from collections.abc import Container

from ..english.common_names import PARTS_OF_TEXTS, POSTS
from ..english.lexicon import DETERMINERS
from ..english.nouns import NOUN_TYPES
from ..english.roles import ROLES
from ..names.display import Names
from ..names.display.phrases import Phrases
from ..names.display.proper import proper_span
from ..text.document import PERSON_TYPES, Mention

_TIMES = ("TIME", "DATE")  # "Friday" is another day in each document
_SELDOM_NAMED = ("ABSTRACT", "OBJECT", "EVENT", "SUBSTANCE", "ANIMAL", "PLANT")
_MAX_SENTENCE = 40  # words that are looked at
_MAX_NAME = 12  # words
_LABEL = re.compile(r"[\d.]+[a-z]?|[a-z]|[ivx]+")


def true_names(names: Names, entity: str, known: Container[str] = ()) -> dict[str, int]:
    """Its proper names with their counts, less the headings, fragments and bare roles that are not
    `known` to be names."""
    return {
        name: len(mentions)
        for name, mentions in names.proper_names(entity).items()
        if name in known or any(_shows_a_name(names.phrases, mention) for mention in mentions)
    }


def _shows_a_name(phrases: Phrases, mention: Mention) -> bool:
    span = range(*proper_span(phrases, mention))
    if mention.type in _TIMES or _is_a_role(phrases, mention, span):
        return False
    if _is_a_fragment(phrases, mention, span) or _is_a_common_word(phrases, mention, span):
        return False
    if not mention.link and _is_in_a_longer_name(phrases, span):
        return False
    is_in_a_sentence = _is_in_a_sentence(phrases, span)
    has_own_capitals = not all(map(phrases.is_rather_lower_case, span))
    if mention.type not in _SELDOM_NAMED:
        return is_in_a_sentence or has_own_capitals
    # For a thing or an idea, a capital in a heading or at a sentence's start is not enough.
    letters = "".join(phrases.words[span.start : span.stop])[phrases.opens_sentence(span.start) :]
    is_a_field = phrases.word(span.stop) == ":" and len(span) == 1  # "Subject:"
    is_famous = bool(mention.link) and has_own_capitals
    return not is_a_field and (is_famous or (is_in_a_sentence and letters != letters.lower()))


def _is_a_role(phrases: Phrases, mention: Mention, span: range) -> bool:
    """ "CEO", "the Judge", "Senators", "Minister for Sport": each document may mean another."""
    last = next((i - 1 for i in span[1:] if phrases.lower[i] in ("of", "for")), span[-1])
    word = phrases.lower[last]
    if mention.type not in PERSON_TYPES:  # a paper may be called "The Daily Reporter"
        return word in POSTS and len(span) == 1 and not mention.link
    is_counted = len(span) == 1 and phrases.word(span.start - 1) in DETERMINERS
    is_plural = len(span) == 1 and word.removesuffix("s") in POSTS
    return word in POSTS or is_plural or (is_counted and word in ROLES)


def _is_a_fragment(phrases: Phrases, mention: Mention, span: range) -> bool:
    first, *rest = phrases.lower[span.start : span.stop]
    n_letters = sum(map(str.isalpha, "".join([first, *rest])))
    if first in PARTS_OF_TEXTS and all(map(_LABEL.fullmatch, rest)) and not (rest and mention.link):
        return not (mention.type in PERSON_TYPES and not rest)  # Mr Page
    return n_letters == 0 or (len(span) == 1 and len(first.rstrip(".")) == 1 and not mention.link)


def _is_in_a_longer_name(phrases: Phrases, span: range) -> bool:
    """As "Urban Development" is in "the Department of Housing and Urban Development"."""
    starts = range(max(span.start - _MAX_NAME, 0), span.start + 1)
    names = (m.name for start in starts for m in phrases.starting.get(start, ()) if m.name)
    return any(a <= span.start and span.stop <= b and b - a > len(span) for a, b in names)


def _is_a_common_word(phrases: Phrases, mention: Mention, span: range) -> bool:
    """ "The Committee" and "the City" are others in each document, and "Dutch" is an adjective."""
    if len(span) > 1:
        return False
    type = NOUN_TYPES.get(phrases.lower[span.start])
    if type in ("ORGANIZATION", "PLACE") and phrases.word(span.start - 1) in DETERMINERS:
        return True
    if mention.link:
        return False
    is_lower_case = phrases.is_rather_lower_case(span.start) and mention.type in _SELDOM_NAMED
    is_its_own_kind = type == mention.type and type not in PERSON_TYPES
    return is_lower_case or is_its_own_kind or phrases.tag(span.start) == "JJ"


def _is_in_a_sentence(phrases: Phrases, span: range) -> bool:
    """And not in a heading or a cell."""
    sentence = phrases.sentence(span.start)
    around = range(
        max(sentence.start, span.start - _MAX_SENTENCE),
        min(sentence.stop, span.stop + _MAX_SENTENCE),
    )
    is_running_text = any(phrases.words[i].islower() and len(phrases.words[i]) > 3 for i in around)
    return is_running_text or phrases.words[sentence.stop - 1] == "."
