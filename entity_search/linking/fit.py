"""How well one entry fits a name, by facts that any knowledge base can supply. -1 is unknown."""

import math
from typing import NamedTuple

from ..english.regions import region_called
from ..kb.entries import Entry
from ..kb.store import KnowledgeBase
from ..names.keys import name_key, without_qualifier
from .classes import ORGANIZATION, PERSON, PLACE, class_of
from .keywords import keywords
from .retrieval import Found
from .spellings import Level, Name, Named

_PART, _CONTEXT = 200, 400  # words: the names of one part share the context on either side of it
_MAX_ACRONYM = 5  # letters
_SMALL_KB = 3  # the `kb_size` of a thousand entities or fewer
_PSEUDO_COUNT = 0.1
TITLE_AND_ALL = 2  # the `is_own_name` of "Paris" for Paris; for "Paris (band)" it is 1


class SpellingFit(NamedTuple):
    """Of the spelling that led to the entry."""

    level: float
    levels_behind: float  # the name's most faithful candidate
    n_words: float
    n_letters: float
    coverage: float  # of the mention's name by the spelling
    is_upper: float
    is_own_name: float
    has_qualifier: float
    case_fit: float  # 1 if its alias has the same kind of letters, 2 if the very same
    place_in_name: float  # of a one-word spelling in a person's name: 1 first, 2 last
    article_fit: float  # "the" stands before the name, and opens the entry's too
    is_exact_title: float
    is_common_title: float  # as "Social psychology" is; a title of one word does not show it
    is_dated: float  # the entry is one year's, as a season or an election is


class Prior(NamedTuple):
    """What the knowledge base's counts say."""

    n_rivals: float
    rank: float
    alias_share: float  # of the spelling's uses, those that mean the entry
    alias_count: float
    own_share: float  # of the entry's uses, those that have this spelling
    count_share: float  # of its rivals' popularity and its own
    popularity: float
    kb_size: float  # its order of magnitude
    is_own_record: float


class ContextFit(NamedTuple):
    entry_class: float
    class_fit: float  # the probability that the mention is of that class
    name_seen: float  # the share of the entry's other name words that the context has
    description_size: float
    description_seen: float
    description_names_seen: float
    region_fit: float  # the entry is that of the town and region together; 0 if it is another's
    is_stated_region: float


def spelling_fit(name: Name, found: Found, best_level: Level) -> SpellingFit:
    (entry, alias, _), spelling = found.matches[found.rank], found.spelling
    key, bare = name_key(spelling), without_qualifier(entry.name)
    is_heading = spelling.isupper() and (" " in spelling or len(spelling) > _MAX_ACRONYM)
    is_case_loose = is_heading or (bool(name.words) and name.text.islower())
    has_like_letters = (alias.isupper(), alias.islower()) == (
        spelling.isupper(),
        spelling.islower(),
    )
    return SpellingFit(
        level=found.level,
        levels_behind=found.level - best_level,
        n_words=key.count(" ") + 1,
        n_letters=len(key),
        coverage=min(len(spelling) / max(len(name.text), 1), 1),
        is_upper=spelling.isupper() and not is_case_loose,
        is_own_name=(name_key(bare) == key) + (name_key(entry.name) == key),
        has_qualifier=bare != entry.name or ", " in bare,
        case_fit=2 if is_case_loose else has_like_letters + (alias == spelling),
        place_in_name=_place_in_name(key, bare) if class_of(entry.type) == PERSON else 0,
        article_fit=name.n_articles / len(name.mentions) * entry.name.startswith("The "),
        is_exact_title=bare in (name.text, name.phrase, name.core),
        is_common_title=bare.rpartition(" ")[2].islower() if " " in bare else -1,
        is_dated=entry.name[:4].isdigit() and not spelling[:4].isdigit(),
    )


def prior(kb: KnowledgeBase, found: Found) -> Prior:
    """A user's record that has no count, beside Wikipedia's that have, is not thereby obscure."""
    (entry, _, count), rivals = found.matches[found.rank], found.matches
    is_uncounted = not entry.count and entry.is_own and kb.info.has_alias_counts
    has_counts = kb.info.has_alias_counts and not is_uncounted
    popularity = kb.popularity(entry.count)
    return Prior(
        n_rivals=len(rivals) - 1,
        rank=found.rank,
        alias_share=(count + _PSEUDO_COUNT) / sum(x.count + _PSEUDO_COUNT for x in rivals),
        alias_count=math.log1p(count) if has_counts else -1,
        own_share=(count + 1) / (entry.count + 2) if has_counts else -1,
        count_share=(entry.count + _PSEUDO_COUNT)
        / sum(x.entry.count + _PSEUDO_COUNT for x in rivals),
        popularity=-1 if is_uncounted or math.isnan(popularity) else popularity,
        kb_size=_SMALL_KB if is_uncounted else max(round(math.log10(len(kb))), _SMALL_KB),
        is_own_record=entry.is_own,
    )


class Context:
    """The words around each part of a document."""

    def __init__(self, named: Named) -> None:
        self._starts, self._words = named.profiles["start"].tolist(), named.tokens.lower
        self._part, self._seen = -1, set[str]()

    def fits(self, name: Name, candidates: list[Found], classes: list[float]) -> list[ContextFit]:
        """`classes` has the name's probability of each."""
        seen, spoken, fits = self._around(self._starts[name.mentions[0]]), name.keywords, []
        for found in candidates:
            entry, unspoken = found.entry, found.unspoken
            words, names = keywords(entry.description)
            described, region_fit = words - spoken, _region_fit(name, found.spelling, entry)
            fit = ContextFit(
                entry_class=class_of(entry.type),
                class_fit=_class_fit(found, classes),
                name_seen=len(unspoken & seen) / len(unspoken) if unspoken else -1,
                description_size=min(len(described), 20),
                description_seen=len(described & seen) / (len(described) + 2),
                description_names_seen=len(names & described & seen),
                region_fit=region_fit,
                is_stated_region=region_fit == 1,
            )
            fits.append(fit)
        return fits

    def _around(self, word: int) -> set[str]:
        """Names come in order, so only the last part's words are kept."""
        if word // _PART != self._part:
            self._part = word // _PART
            start, end = self._part * _PART - _CONTEXT, (self._part + 1) * _PART + _CONTEXT
            self._seen = set(self._words[max(start, 0) : end])
        return self._seen


def _place_in_name(key: str, full_name: str) -> int:
    words = name_key(full_name).split()
    if len(words) < 2:
        return 0
    return 2 if key == words[-1] else int(key == words[0])


def _class_fit(found: Found, classes: list[float]) -> float:
    entry_class = class_of(found.entry.type)
    if entry_class < 0 or not any(classes):
        return -1
    may_act = entry_class == PLACE and found.entry.name == found.spelling  # "Japan said"
    return classes[entry_class] + may_act * classes[ORGANIZATION]


def _region_fit(name: Name, spelling: str, entry: Entry) -> float:
    if name.setting.is_region:
        is_so_called = without_qualifier(entry.name) == region_called(name.text)
        return is_so_called and (spelling != name.text or "(" not in entry.name)
    if name.setting.region and ", " in entry.name:
        return name_key(entry.name) == name_key(f"{name.text} {name.setting.region}")
    return 0.5 if name.home and entry.name.endswith(f", {name.home}") else -1
