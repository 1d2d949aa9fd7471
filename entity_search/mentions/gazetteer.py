"""Find the knowledge base's names in a text, where the encoder may miss them or cut them wrong.

One of the user's own records is found wherever it stands. Nearly any phrase is a title of
Wikipedia, so one of those must be a well-known person, place or body, and the tagger must see
some chance of a name there.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ..encoder.windows import Window
from ..english.lexicon import FUNCTION_WORDS, LOWER_LEGAL_FORMS, PARTICLES, PRONOUNS, TITLES
from ..kb.entries import Probe
from ..kb.store import KnowledgeBase
from ..names.keys import name_key
from ..text.arrays import Floats, Ints
from ..text.document import NAMED_TYPES, PERSON_TYPES
from ..text.tokens import Tokens
from .possessive_names import ENDING, keeps_its_ending

_MAX_WORDS = 10
_WELL_KNOWN = 0.9  # the share of entities that are less popular
_MIN_LIST = 3  # one-word places side by side that are a list, and not one name
_MIN_NAME_SHARE = 0.2  # chosen on dev
_MAX_CACHED = 100_000
_NEVER = FUNCTION_WORDS | PRONOUNS.keys()
# What joins a known name to the rest of a longer one. "Bank of" may stand before a whole name.
_JOINTS_BEFORE = PARTICLES | {ENDING, "-", "&"}
_JOINTS_AFTER = _JOINTS_BEFORE | {"of", "for"}


class Tags(NamedTuple):
    """The encoder's opinions of a window."""

    likeliest: list[str]  # per word: its part of speech
    name_shares: Floats  # and its probability of being in a name
    names: Ints  # rows (start, end) of those that are tagged, without "the" and "'s"


class _Found(NamedTuple):
    start: int
    end: int
    is_own: bool
    is_place: bool = False

    @property
    def stands_anywhere(self) -> bool:
        """Even within a longer name."""
        return self.is_own and self.end - self.start > 1


class _Passage(NamedTuple):
    """One window. Positions count its words."""

    tokens: Tokens
    window: Window
    tags: Sequence[str]
    segments: Sequence[int]
    words: list[str]

    def word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def text(self, start: int, end: int) -> str:
        return self.tokens.text(self.window.start + start, self.window.start + end)

    def is_ending(self, i: int) -> bool:
        return self.tokens.lower[self.window.start + i] == ENDING

    def last_word(self, found: _Found) -> int:
        """Before any possessive ending."""
        return found.end - 1 - self.is_ending(found.end - 1)

    def is_rare(self, i: int) -> bool:
        """The encoder spells it in several pieces, and it is no inflected form."""
        n_pieces = self.window.lasts[i] - self.window.firsts[i] + 1
        return n_pieces > 1 and not self.word(i).endswith(("s", "ed", "ing", "ly", "er"))

    def is_proper(self, i: int) -> bool:
        """By its tag, or by a capital that it does not owe to its place."""
        if self.tags[i].startswith("NNP"):
            return True
        follows_word = self.words[i][:1].isupper() and self.word(i - 1)[-1:].isalnum()
        return follows_word and self.segments[i - 1] == self.segments[i]


class Gazetteer:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = proxy(kb)
        self._probes: dict[str, Probe] = {}  # by spelling

    def __call__(self, tokens: Tokens, window: Window, tags: Tags, segments: Ints) -> Ints:
        """Rows (start, end) in the window, in order and without overlaps."""
        words = tokens.words[window.start : window.end]
        passage = _Passage(tokens, window, tags.likeliest, segments.tolist(), words)
        chosen: list[_Found] = []
        for found in sorted(self._candidates(passage, tags), key=lambda x: (x.start, -x.end)):
            if (not chosen or found.start >= chosen[-1].end) and (
                name := self._name(passage, found)
            ):
                chosen.append(name)
        whole = [found for run in _runs(chosen) for found in _whole_names(passage, run)]
        bounds = tags.names.tolist()
        spans = [x[:2] for x in whole if x.stands_anywhere or not _is_part(x, bounds)]
        return np.array(spans, np.int32).reshape(-1, 2)

    def _candidates(self, passage: _Passage, tags: Tags) -> Iterator[_Found]:
        """Both ends of a title of Wikipedia must be likely, and it cannot open within a tagged
        name. Only a user's record is sought at every word."""
        likely = set(np.flatnonzero(tags.name_shares > _MIN_NAME_SHARE).tolist())
        inside = (i for start, end in tags.names.tolist() for i in range(start + 1, end))
        openings = likely.difference(inside)
        places = range(len(passage.words)) if self._kb.may_have_own_records else sorted(openings)
        for found in self._matches(passage, [i for i in places if _may_be_edge(passage.words[i])]):
            if found.is_own or (found.start in openings and passage.last_word(found) in likely):
                yield found

    def _matches(self, passage: _Passage, starts: list[int]) -> Iterator[_Found]:
        """Each phrase grows by a word for as long as some name begins so."""
        n_words, segments = len(passage.tags), passage.segments
        for length in range(1, _MAX_WORDS + 1):
            spellings = [passage.text(start, start + length) for start in starts]
            growing = []
            for start, probe in zip(starts, self._probed(spellings), strict=True):
                end = start + length
                if probe.is_name and (
                    _may_be_edge(passage.word(end - 1)) or passage.is_ending(end - 1)
                ):
                    yield _Found(start, end, probe.is_own)
                is_initial = len(passage.word(end - 1).rstrip(".")) < 2  # "J. K."
                may_grow = probe.begins_name or is_initial
                if may_grow and end < n_words and segments[end] == segments[start]:
                    growing.append(start)
            if not (starts := growing):
                return

    def _probed(self, spellings: list[str]) -> list[Probe]:
        probes = self._probes
        if len(probes) > _MAX_CACHED:
            probes = self._probes = {}
        if new := [spelling for spelling in dict.fromkeys(spellings) if spelling not in probes]:
            probes.update(zip(new, self._kb.probe(list(map(name_key, new))), strict=True))
        return [probes[spelling] for spelling in spellings]

    def _name(self, passage: _Passage, found: _Found) -> _Found | None:
        """The match, if it is meant as a name here."""
        start, end, text = found.start, found.end, passage.text(found.start, found.end)
        if passage.is_ending(end - 1):
            return found if self._is_possessive_name(passage, found) else None
        if found.is_own:
            is_proper = passage.is_proper(start) and passage.is_proper(end - 1)
            is_distinct = end - start > 1 or passage.is_rare(start)
            aliases = (match.alias for match in self._kb.lookup(text) if match.entry.is_own)
            return found if is_proper or is_distinct or text in aliases else None
        [(entry, alias, _)] = self._kb.lookup(text, 1)
        is_known = entry.type in NAMED_TYPES and self._kb.popularity(entry.count) >= _WELL_KNOWN
        is_cased = alias[:1].isupper() and alias.split()[-1][:1].isupper()
        if is_known and is_cased and "," not in text:
            return found._replace(is_place=entry.type == "PLACE")
        return None

    def _is_possessive_name(self, passage: _Passage, found: _Found) -> bool:
        start, end = found.start, found.end
        if found.is_own and end - start > 2:
            return True
        if not passage.is_proper(end - 2):
            return False
        [(entry, _, _)] = self._kb.lookup(passage.text(start, end), 1)
        return entry.type not in PERSON_TYPES and keeps_its_ending(
            passage.tokens, passage.window, passage.tags, end - 1
        )


_GAZETTEERS: "WeakKeyDictionary[KnowledgeBase, Gazetteer]" = WeakKeyDictionary()


def gazetteer_of(kb: KnowledgeBase) -> Gazetteer:
    """It remembers what it has looked up, for as long as the knowledge base lives."""
    if kb not in _GAZETTEERS:
        _GAZETTEERS[kb] = Gazetteer(kb)
    return _GAZETTEERS[kb]


def _may_be_edge(word: str) -> bool:
    is_acronym = len(word) > 1 and word.isupper()  # "US", "WHO"
    return word[:1].isalnum() and (is_acronym or word.lower() not in _NEVER)


def _runs(names: list[_Found]) -> Iterator[list[_Found]]:
    """Those that stand side by side."""
    run: list[_Found] = []
    for name in names:
        if run and run[-1].end != name.start:
            yield run
            run = []
        run.append(name)
    if run:
        yield run


def _whole_names(passage: _Passage, run: list[_Found]) -> list[_Found]:
    """Those of a run that are not parts of a longer, unknown name."""
    start, end = run[0].start, run[-1].end
    before = start - 1 - (passage.word(start - 1) in _JOINTS_BEFORE)
    after = end + (passage.word(end) in _JOINTS_AFTER) + (passage.text(end, end + 2) == "of the")
    is_inside = _goes_on(passage, start, before) or _goes_on(passage, end - 1, after)
    is_list = len(run) >= _MIN_LIST and all(name.is_place for name in run)
    is_list = is_list or all(name.is_own or name.end - name.start > 1 for name in run)
    if not is_inside and (len(run) == 1 or is_list):
        return run
    return [name for name in run if name.stands_anywhere]


def _goes_on(passage: _Passage, edge: int, beside: int) -> bool:
    word = passage.word(beside).lower().rstrip(".")
    if not _may_be_edge(word) or word in TITLES or word in LOWER_LEGAL_FORMS:
        return False
    return passage.segments[beside] == passage.segments[edge] and passage.is_proper(beside)


def _is_part(known: _Found, tagged: list[list[int]]) -> bool:
    """Of a longer name that is tagged."""
    around = (x for x in tagged if x[0] <= known.start and known.end <= x[1])
    return any(end - start > known.end - known.start for start, end in around)
