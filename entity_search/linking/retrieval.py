"""Look a name up, and keep the entries that it might mean."""

from typing import NamedTuple

from ..kb.entries import Entry, Match
from ..kb.store import KnowledgeBase
from ..names.keys import name_key
from .classes import class_of
from .keywords import keywords
from .spellings import INSIDE, MAYBE_INSIDE, Level, Name

# Of one spelling's matches. A common noun seldom has any but its commonest meanings.
_N_READ, _N_KEPT, _N_OF_A_NOUN = 12, 5, 3


class Found(NamedTuple):
    entry: Entry
    unspoken: frozenset[str]  # the words of its name that the text's leaves out
    level: Level
    spelling: str
    rank: int
    matches: list[Match]  # all those of the spelling


def retrieve(kb: KnowledgeBase, name: Name) -> list[Found]:
    """By its most faithful spellings first."""
    found: dict[str, Found] = {}
    tried = set()
    is_part = _is_part(name)
    if is_part and not kb.may_have_own_records:
        return []
    limit = _N_READ if name.words else _N_OF_A_NOUN

    def attempt(level: Level, spelling: str) -> None:
        if spelling in tried:
            return
        tried.add(spelling)
        matches = _varied(kb.usual_meanings(spelling, limit), spelling)
        for rank, match in enumerate(matches):
            entry = match.entry
            if entry.id in found or (is_part and not (entry.is_own and " " in spelling)):
                continue
            unspoken = keywords(entry.name).words - name.keywords
            found[entry.id] = Found(entry, unspoken, level, spelling, rank, matches)

    for level, spelling in name.spellings():
        attempt(level, spelling)
        if name.is_defined:  # whatever else the letters stand for, it is not meant here
            return list(found.values())
    for level, spelling in name.last_resorts():
        if found:
            break
        attempt(level, spelling)
    return list(found.values())


def _varied(matches: list[Match], spelling: str) -> list[Match]:
    """The first few, the best of each other class, and whatever has just this name."""
    kept = matches[:_N_KEPT]
    for match in matches[_N_KEPT:]:
        classes = {class_of(other.entry.type) for other in kept} | {-1}
        is_its_name = name_key(match.entry.name) == name_key(spelling)
        is_own_among_others = match.entry.is_own and not kept[0].entry.is_own
        if is_its_name or is_own_among_others or class_of(match.entry.type) not in classes:
            kept.append(match)
    return kept


def _is_part(name: Name) -> bool:
    """There is no Jacob in "Jacob's Creek". Only a user's record, in full, is found there."""
    is_lone_person = name.is_person and len(name.words) == 1
    return name.setting.part >= (MAYBE_INSIDE if is_lone_person else INSIDE)
