"""The proper name in a mention, and the article that it takes."""

import re
from collections import Counter

from ...english.lexicon import (
    DEGREES,
    DEMONSTRATIVES,
    GENITIVES,
    POSSESSIVE_DETERMINERS,
    TITLE_GENDERS,
    TITLES,
    is_legal_form,
)
from ...text.document import PERSON_TYPES, Mention
from ..parts import folded, last_title
from ..spans import name_span
from .phrases import Phrases, head_of

_LABEL = re.compile(r"([A-Z]|[IVX]+|\.?\d{1,3}([-.]\d+)*)\.?")
_STOP_AFTER_NUMERAL = re.compile(r"(?<= [IVX])\.$")  # the tokeniser takes "I." for an initial
_AFTER_AN_OFFICE = frozenset("of for to in at - 's".split())
_FOR_AN_ARTICLE = POSSESSIVE_DETERMINERS | DEMONSTRATIVES
_CODE = re.compile(r'[=<>|{}\[\]\\]|\w["()?;]\w')  # or two words that lack a space between them
_MAX_PERSONAL_WORDS = 7


def is_person(phrases: Phrases, mention: Mention) -> bool:
    return mention.type in PERSON_TYPES or mention.entity in phrases.people


def proper_name(phrases: Phrases, mention: Mention) -> str:
    """ "" if it is no name after all, but a piece of code or of a list."""
    start, end = proper_span(phrases, mention)
    name, plain = phrases.text(start, end), phrases.tokens.text(start, end)
    is_too_long = is_person(phrases, mention) and len(name.split()) > _MAX_PERSONAL_WORDS
    lacks_a_mark = plain.count("(") != plain.count(")") or any(plain.count(x) % 2 for x in '"`')
    if is_too_long or lacks_a_mark or is_legal_form(name) or _CODE.search(plain):
        return ""
    if is_person(phrases, mention) and not mention.plural:
        name = _unshouted(name)
    return _STOP_AFTER_NUMERAL.sub("", name.strip(" -\u2022"))


def _unshouted(name: str) -> str:
    """A person's, as in a transcript's "INES ROE". Three capitals alone may be initials."""
    words = name.split()
    shouted = {word for word in words if word.isupper() and not _LABEL.fullmatch(word)}
    if all(len(word) <= 3 for word in shouted):
        return name
    return " ".join(word.title() if word in shouted else word for word in words)


def proper_span(phrases: Phrases, mention: Mention) -> tuple[int, int]:
    head, person = head_of(mention), is_person(phrases, mention)
    start, end = mention.name or name_span(
        phrases.words, mention.start, mention.end, head, is_person=person
    )
    paragraphs = phrases.tokens.paragraphs
    is_a_guess = not mention.name and "".join(phrases.words[start:end]).islower()
    if is_a_guess or paragraphs[start] != paragraphs[end - 1]:
        return head, head + 1
    if not person:
        return _with_numbering(phrases, mention, start, end)
    if phrases.word(end) == "et" and folded(phrases.word(end + 1)) == "al":
        return start, end + 2 + (phrases.word(end + 1) == "al" and phrases.word(end + 2) == ".")
    if _ends_a_description(phrases, mention, start, end):
        return mention.start + 1, end
    return _without_honours(phrases, start, end)


def _with_numbering(phrases: Phrases, mention: Mention, start: int, end: int) -> tuple[int, int]:
    """A label stays with what it numbers: "vitamin K", "Schedule C", "Sonata No. 2"."""
    if start == head_of(mention) + 1 == end - 1 and _LABEL.fullmatch(phrases.words[start]):
        return start - 1, end
    rest = phrases.words[end : phrases.bare_end(mention)]
    return start, end + len(rest) if _LABEL.fullmatch("".join(rest)) else end


def _ends_a_description(phrases: Phrases, mention: Mention, start: int, end: int) -> bool:
    """As "Republican" does in "the Kentucky Republican", without which it names nobody."""
    between = phrases.words[mention.start + 1 : start]
    are_capitals = all(word.istitle() and word.lower() not in TITLES for word in between)
    is_definite = phrases.lower[mention.start] == "the"
    return end - start == 1 and is_definite and bool(between) and are_capitals


def _without_honours(phrases: Phrases, start: int, end: int) -> tuple[int, int]:
    """ "Orla Venn" of "County Judge Orla Venn OBE". A lone name keeps its title, as a Mrs does."""
    words = phrases.words
    while end - start > 2 and words[end - 1].rstrip(".") in DEGREES | {",", ""}:
        end -= 1
    place = start + last_title(words[start:end])
    if place < start:
        return start, end
    title, first = folded(words[place]), place + 1 + (words[place + 1] == ".")
    if phrases.word(first) in _AFTER_AN_OFFICE:  # "Duke of Holt"
        return start, end
    if end - first < 2 or (title in TITLE_GENDERS and title != "mr"):
        return (place if end - start > 3 else start), end  # "Prime Minister Venn"
    return first, end


def article(phrases: Phrases, mention: Mention) -> str:
    """The "the" that a name has, with its space: "the United States", but not "the poet Venn"."""
    start, end = proper_span(phrases, mention)
    if all(word in TITLES for word in phrases.lower[start:end]):  # "Senator"
        return "the "
    before = phrases.words[start - 1] if start > mention.start else ""
    if before.lower() == "the":
        is_opening = phrases.opens_sentence(start - 1) or "\n" in phrases.gap(start - 1)
        return "The " if before == "The" and not is_opening else "the "
    # Something else may have taken its place: "our Company", "Kenya's Ministry of Health".
    is_owned = before in GENITIVES and "of" in phrases.lower[start:end]
    is_replaced = is_owned or before.lower() in _FOR_AN_ARTICLE
    return "the " if is_replaced and not is_person(phrases, mention) else ""


def may_hide_its_article(phrases: Phrases, mention: Mention) -> bool:
    """A heading, a bracket and an owner all drop the "the" that a longer name may need."""
    start, end = proper_span(phrases, mention)
    if end - start < 2 or is_person(phrases, mention) or article(phrases, mention):
        return False
    return phrases.word(start - 1) in GENITIVES or not _is_in_prose(phrases, mention)


def usual_mention(phrases: Phrases, mentions: list[Mention]) -> Mention:
    """The one of a name's mentions that has its commonest article and letter case.

    Headings, addresses and modifiers drop the one and change the other, so sentences decide.
    """
    if len(mentions) == 1:
        return mentions[0]
    voters = [mention for mention in mentions if _is_in_prose(phrases, mention)] or mentions
    forms = [article(phrases, mention) + proper_name(phrases, mention) for mention in voters]
    counts = Counter(forms)
    return voters[forms.index(max(counts, key=lambda x: (counts[x], len(x), not x.isupper())))]


def _is_in_prose(phrases: Phrases, mention: Mention) -> bool:
    """A word in lower case stands beside it."""
    before = phrases.words[mention.start - 1 : mention.start]
    after = phrases.words[mention.end : mention.end + 1]
    is_among_words = any(word.isalpha() and word.islower() for word in (*before, *after))
    return is_among_words and not phrases.is_modifier(mention.end)
