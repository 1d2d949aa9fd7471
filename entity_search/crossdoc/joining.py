"""Decide which appearances are one entity. The order of the documents makes no difference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from ..english.lexicon import JOINTS
from ..names.parts import is_acronym_of
from ..text.document import PERSON_TYPES
from .appearances import PLACE_TYPES, Appearance
from .spellings import Spelling

_MAX_CLUES = 20  # names of a document, the most mentioned
_MAX_PAIRED = 6  # of those that count only in pairs
_COMMON = 10  # times as many documents as the lone name has: such a clue tells nothing
_NAMELESS = Spelling(0, "")

Clue = tuple[str, ...]


class Identity(NamedTuple):
    """What the appearances of one entity share: a link, or else a type and a name."""

    link: str = ""
    type: str = ""
    name: str = ""
    where: str = ""  # see Appearance
    document: str = ""  # for a person who has only a lone name: the first that has it
    entity: str = ""  # in that document

    @property
    def id(self) -> str:
        """It depends on no other entity, so documents that are added leave it as it is."""
        if self.link:
            return self.link.replace("_", " ")
        first, *rest = self.name.lstrip("@+=").replace(" ' ", "'").split() or [""]
        name = " ".join([first.capitalize(), *(x if x in JOINTS else x.capitalize() for x in rest)])
        if self.where:
            name = f"{name}, {self.where}"
        if self.document:
            return f"{name} (in {self.document})"
        return name if self.type in ("", *PERSON_TYPES) else f"{name} ({self.type.lower()})"


def join(documents: Sequence[Sequence[Appearance]]) -> list[Identity]:
    """An identity for each appearance of each document, in order.

    1. Appearances with the same link are one entity.
    2. So are unlinked ones with the same type and the same fullest name, if they are in the
       same place. If just one linked entity has all that, they join it.
    3. A thing's one-word name joins the only entity that a document calls by it for short.
    4. A person's lone name joins another only on evidence: see `_LoneNames`.
    """
    appearances = [appearance for document in documents for appearance in document]
    spellings = [appearance.spellings() or [_NAMELESS] for appearance in appearances]
    bearers: defaultdict[Identity, set[Identity]] = defaultdict(set)

    def identity(appearance: Appearance, name: Spelling) -> Identity:
        if appearance.link:
            return Identity(appearance.link)
        named = Identity("", appearance.type, name.key, appearance.where)
        return next(iter(bearers[named])) if len(bearers.get(named, ())) == 1 else named

    for appearance, (fullest, *_) in zip(appearances, spellings, strict=True):
        if appearance.link:
            for where in ("", appearance.where):
                bearers[Identity("", appearance.type, fullest.key, where)].add(
                    Identity(appearance.link)
                )
    for appearance, (fullest, *others) in zip(appearances, spellings, strict=True):
        for name in () if appearance.is_person or fullest.is_lone else others:
            if name.is_lone and _abbreviates(name.key, fullest.key.split()):
                bearers[Identity("", appearance.type, name.key)].add(identity(appearance, fullest))
    identities = [identity(x, names[0]) for x, names in zip(appearances, spellings, strict=True)]
    for i, found in _LoneNames(documents, spellings).identities(identities).items():
        identities[i] = found
    return identities


def _abbreviates(short: str, words: list[str]) -> bool:
    return short == words[0] or is_acronym_of(short, words)


class _LoneNames:
    """Two Kims are one person only if their documents share a clue: another full name, the name
    of an organisation or a thing, or two lone names. A place or a people counts as a lone name, but
    two of those tell nothing, since unrelated Kims live in Seoul and in Korea."""

    def __init__(
        self, documents: Sequence[Sequence[Appearance]], spellings: list[list[Spelling]]
    ) -> None:
        self._appearances = [appearance for document in documents for appearance in document]
        self._spellings = spellings
        self._lone = {
            i: names[0].key
            for i, (x, names) in enumerate(zip(self._appearances, spellings, strict=True))
            if x.is_person and not x.link and names[0].is_lone
        }
        self._clues: list[list[Clue]] = []  # for each appearance, those of its document
        self._n_with_clue: Counter[Clue] = Counter()
        for document in documents:
            first = len(self._clues)
            clues = self._clues_of(range(first, first + len(document)))
            self._clues += [clues] * len(document)
            self._n_with_clue.update(clues)
        self._n_with_name = Counter(name for i in range(len(spellings)) for name in self._called(i))

    def identities(self, others: Sequence[Identity]) -> dict[int, Identity]:
        """A lone name joins the one person to whom its clues lead. If they lead to nobody, it
        joins the same lone name wherever that shares a clue."""
        wanted = {sign for i, name in self._lone.items() for sign in self._signs(i, [name])}
        names = set(self._lone.values())
        people: dict[tuple[str, Clue], Identity | None] = {}  # None for several
        for i, identity in enumerate(others):
            for sign in () if i in self._lone else self._signs(i, self._called(i) & names):
                if sign in wanted:
                    people[sign] = identity if people.get(sign, identity) == identity else None
        found, leaders = {}, {i: i for i in self._lone}
        first_with: dict[tuple[str, Clue], int] = {}
        for i, name in self._lone.items():
            signs = self._signs(i, [name])
            candidates = {people[sign] for sign in signs if sign in people}
            if len(candidates) == 1 and (person := next(iter(candidates))):
                found[i] = person
            elif not candidates:
                for sign in signs:
                    pair = _leader(leaders, i), _leader(leaders, first_with.setdefault(sign, i))
                    leaders[max(pair, key=self._own)] = min(pair, key=self._own)
        return {i: found.get(i) or self._own(_leader(leaders, i)) for i in self._lone}

    def _own(self, i: int) -> Identity:
        appearance = self._appearances[i]
        return Identity(
            "", appearance.type, self._lone[i], "", appearance.document, appearance.entity
        )

    def _called(self, i: int) -> set[str]:
        """The lone names that a person has, or may be called by."""
        names = self._spellings[i] if self._appearances[i].is_person else ()
        return {name.key if name.is_lone else name.surname for name in names}

    def _signs(self, i: int, names: Iterable[str]) -> list[tuple[str, Clue]]:
        """Each name with each clue that is neither common nor made of that name."""
        return [
            (name, clue)
            for name in names
            for clue in self._clues[i]
            if self._n_with_clue[clue] <= _COMMON * self._n_with_name[name]
            and name.rpartition(" ")[2] not in " ".join(clue).split()
        ]

    def _clues_of(self, document: range) -> list[Clue]:
        main = sorted(document, key=lambda i: -self._appearances[i].n_mentions)[:_MAX_CLUES]
        clues: set[Clue] = set()
        weak, places = [], set()
        for i in main:
            appearance, name = self._appearances[i], self._spellings[i][0]
            if appearance.type in PLACE_TYPES or appearance.is_people:
                places.add(name.key)
            if name.key in places or (appearance.is_person and name.is_lone):
                weak.append(name.key)
            elif name.key:
                clues.add((name.key,))
        pairs = combinations(sorted(set(weak[:_MAX_PAIRED])), 2)
        return [*clues, *(pair for pair in pairs if not places.issuperset(pair))]


def _leader(leaders: dict[int, int], i: int) -> int:
    """Of a union-find structure, with path halving."""
    while leaders[i] != i:
        leaders[i] = leaders[leaders[i]]
        i = leaders[i]
    return i
