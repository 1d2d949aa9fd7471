"""The parts of a proper name: its titles, its own words, its ending and its qualifier."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..english.lexicon import FUNCTION_WORDS, LEGAL_FORMS, PARTICLES, SUFFIXES, TITLES
from ..english.roles import ROLES
from .keys import without_qualifier

_FORMS = "|".join(map(re.escape, [*sorted(LEGAL_FORMS), "Corporation"]))
_LEGAL_FORM = re.compile(rf"(?:,| &| and)? ({_FORMS})\.?$", re.IGNORECASE)
_SUFFIX = re.compile(r",? (Jr|Jnr|Sr|Snr)\.?$", re.IGNORECASE)  # a king's number is his name's


class NameParts(NamedTuple):
    """Of "Sen. Ib van Dam, Jr. (potter)": "sen", "Ib van Dam", "Jr" and "potter"."""

    title: str  # the last of a person's titles and roles, in lower case; or ""
    words: tuple[str, ...]  # as they are spelled
    ending: str  # a person's suffix, or the legal form of anything else; or ""
    qualifier: str  # what stands in brackets at the end; or ""

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def surname(self) -> str:
        """Of a person: the last word, or all from the first particle on."""
        first = next((i for i, word in enumerate(self.words) if word in PARTICLES), -1)
        return " ".join(self.words[first:])


@lru_cache(maxsize=1 << 13)
def parse_name(name: str, *, is_person: bool) -> NameParts:
    """Only a person has titles, so "General Motors" keeps both its words."""
    bare = without_qualifier(name)
    qualifier = name[len(bare) :].strip(" ()")
    ending = (_SUFFIX if is_person else _LEGAL_FORM).search(bare)
    words = [word for word in bare[: ending.start() if ending else None].split() if word != "."]
    place = last_title(words) if is_person else -1
    title = folded(words[place]) if place >= 0 else ""
    return NameParts(title, tuple(words[place + 1 :]), ending[1] if ending else "", qualifier)


def folded(word: str) -> str:
    """As the word lists have it: "Mr." is "mr"."""
    return word.lower().rstrip(".")


def is_post(word: str) -> bool:
    """A title or a role, as the word lists have it."""
    return word in TITLES or word in ROLES


def last_title(words: Sequence[str], titles: Container[str] = TITLES) -> int:
    """The place of the last word that says what a name's bearer is, or -1.

    Such words are surnames too. So one word of a name must follow a title, and two a role.
    """
    n_following = 0
    for i in reversed(range(len(words))):
        word = folded(words[i])
        if (n_following >= 1 and word in titles) or (n_following >= 2 and word in ROLES):
            return i
        n_following += word[:1].isalnum() and word not in PARTICLES and word not in SUFFIXES
    return -1


def own_words(words: Sequence[str]) -> list[str]:
    """Those that tell a name from others, folded: no marks, titles or function words.

    A title at the end is a surname: "John King". A name of nothing but titles has none.
    """
    words = [folded(word) for word in words if word[:1].isalnum()]
    own = [word for word in words if word not in TITLES and word not in FUNCTION_WORDS]
    return [*own, words[-1]] if own and words[-1] in TITLES else own


def acronym(words: Sequence[str]) -> str:
    """The initials of a name of several words, or the letters of an acronym, or ""."""
    if len(words) == 1:
        letters = words[0].replace(".", "").replace("&", "")
        return letters if words[0].isupper() and len(words[0]) > 1 else ""
    initials = "".join(word[0] for word in words if word[:1].isupper())
    return initials if len(initials) > 1 else ""


def is_acronym_of(short: str, words: Sequence[str]) -> bool:
    """In any letter case, with or without function words: "doj" or "DJ" for "Dept of Justice"."""
    initials = ("".join(word[0] for word in each).lower() for each in (words, own_words(words)))
    return short.replace(".", "").lower() in initials


def is_short_for(short: str, full: str) -> bool:
    """As "Venn" is for "Orla Venn", and "WHO" for "World Health Organization"."""
    words, others = (own_words(x.split()) or x.lower().split() for x in (short, full))
    if not 0 < len(words) < len(others):
        return False
    return set(words) <= set(others) or (short.isupper() and is_acronym_of(short, full.split()))
