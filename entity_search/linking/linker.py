"""Score each mention's candidates, and in the end each entity's."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..kb.entries import Entry
from ..kb.store import KnowledgeBase
from ..ranking._trees import Evaluator
from ..ranking.ranker import Ranker
from ..text.arrays import Floats
from .classes import CLASSES, PERSON, class_matrix, class_of, is_impersonal
from .doubts import Doubt
from .features import FEATURES, describe_candidates
from .spellings import Name, Named, group_names, personal_words
from .topics import Topics

N_CANDIDATES = 4
_HOPELESS = 0.03  # a common noun whose entries are this unlikely has no candidates
_NEGLIGIBLE = 0.005  # a candidate this unlikely is not even a runner-up
_SUREST = 20.0  # log-odds
_ABSENT = -7.0  # the log-odds of an entry for a name that does not lead to it
# The log-odds that the trees start from. Too few names of these kinds are annotated for trees alone
# to learn how much they say.
NAME_PRIOR = dict.fromkeys(Doubt._fields, -9.0) | {
    "is_any_bearer": -3.0,  # these two are wrong one time in fifty, and the others next to never
    "is_stranger": -3.0,
    "is_stated_region": 1.0,
}


class _EntityFit(NamedTuple):
    """Of one entry, over the names of an entity. The three after the bias are their log-odds."""

    bias: float = 0.0
    best: float = 0.0
    longest: float = 0.0
    mean: float = 0.0
    votes: float = 0.0
    n_names: float = 0.0
    class_fit: float = 0.0
    unnamed: float = 0.0


ENTITY_FEATURES = _EntityFit._fields
ENTITY_PRIOR = _EntityFit(best=0.5, longest=0.4, mean=0.1, votes=0.3, class_fit=1.5)._asdict()
_NO_ROWS = np.zeros((0, len(ENTITY_FEATURES)), np.float32)


class Candidate(NamedTuple):
    entry: Entry
    probability: float

    @property
    def log_odds(self) -> float:
        return math.log(self.probability / (1 - self.probability))


class Lookup(NamedTuple):
    """A document's names and what the knowledge base has for them, not yet scored."""

    named: Named
    names: list[Name]
    entries: list[list[Entry]]
    rows: Floats  # of LOOKUP_FEATURES
    classes: Floats  # per mention

    @classmethod
    def of(
        cls,
        kb: KnowledgeBase,
        named: Named,
        types: tuple[Sequence[str], Floats],
    ) -> "Lookup":
        """`types` holds labels, and each mention's log-probabilities of them."""
        classes = np.einsum("ij,jk->ik", np.exp(types[1]), class_matrix(tuple(types[0])))
        names = group_names(named, with_mere_words=kb.may_have_own_records)
        return cls(named, names, *describe_candidates(kb, named, names, classes), classes)

    def features(self, topics: Topics) -> Floats:
        """A row of FEATURES for each entry of each name in turn."""
        return np.hstack([self.rows, topics(self.named, self.names, self.entries)])


class Candidates(NamedTuple):
    """Per mention. The probability that the entries leave over is that of NIL."""

    entries: list[Sequence[Candidate]]  # best first
    n_name_words: list[int]
    person_words: list[frozenset[str]]  # of a personal name
    classes: Floats

    def of_entity(self, members: list[int], votes: Sequence[str]) -> tuple[list[Entry], Floats]:
        """An entity's entries, and a row of ENTITY_FEATURES for each.

        `votes` has each mention's choice: an entry's id, or "" for NIL.
        """
        named = [i for i in members if self.n_name_words[i]]
        voters = named or [i for i in members if self.entries[i]]
        offered = {c.entry.id: c.entry for i in voters for c in self.entries[i]}
        entries = offered and self._eligible(offered, voters)
        if not entries:
            return [], _NO_ROWS
        longest = max(self.n_name_words[i] for i in voters)
        are_longest = [self.n_name_words[i] == longest for i in voters]
        ballots = [{x.entry.id: x.log_odds for x in self.entries[i]} for i in voters]
        choices = [votes[i] for i in voters]
        class_shares = (self.classes[members].sum(0) / len(members)).tolist()
        rows = []
        for id, entry in entries.items():
            odds = [max(ballot.get(id, _ABSENT), _ABSENT) for ballot in ballots]
            entry_class = class_of(entry.type)
            row = _EntityFit(
                bias=1,
                best=max(odds),
                longest=max(compress(odds, are_longest)),
                mean=sum(odds) / len(odds),
                votes=choices.count(id) / len(voters),
                n_names=math.log(min(len(voters), 10)),
                class_fit=class_shares[entry_class] - 0.5 if entry_class >= 0 else 0,
                unnamed=not named,
            )
            rows.append(row)
        return list(entries.values()), np.array(rows, np.float32)

    def _eligible(self, entries: dict[str, Entry], voters: list[int]) -> dict[str, Entry]:
        """These mentions' entries, less those that a personal name rules out."""
        has_personal_name = any(self.person_words[i] for i in voters)
        if has_personal_name and self.classes[voters, PERSON].sum() > 0.9 * len(voters):
            entries = {id: x for id, x in entries.items() if not is_impersonal(x.type)}
        full_names = [i for i in voters if len(self.person_words[i]) > 1]
        return self._fitting(entries, full_names) if full_names else entries

    def _fitting(self, entries: dict[str, Entry], full_names: list[int]) -> dict[str, Entry]:
        """Where "Venn" is Orla Venn, it cannot be John Venn, whoever else it usually means."""
        named = {candidate.entry.id for i in full_names for candidate in self.entries[i]}
        ours = frozenset().union(*(self.person_words[i] for i in full_names))
        return {id: x for id, x in entries.items() if id in named or personal_words(x.name) <= ours}


NO_CANDIDATES = Candidates([], [], [], np.zeros((0, len(CLASSES)), np.float32))


@dataclass(frozen=True)
class Linker:
    of_names: Ranker  # each gives log-odds against NIL
    of_entities: Ranker
    topics: Topics = Topics()

    @cached_property
    def evaluators(self) -> tuple[Evaluator, Evaluator]:
        return self.of_names.bind(FEATURES), self.of_entities.bind(ENTITY_FEATURES)

    def candidates(self, lookup: Lookup) -> Candidates:
        n_mentions = len(lookup.classes)
        candidates = Candidates(
            [()] * n_mentions, [0] * n_mentions, [frozenset()] * n_mentions, lookup.classes
        )
        scores = iter(self.evaluators[0](lookup.features(self.topics)).tolist())
        for name, entries in zip(lookup.names, lookup.entries, strict=True):
            ranked = _ranked(entries, islice(scores, len(entries)))
            if not name.words and sum(x.probability for x in ranked) < _HOPELESS:
                continue
            # One list for all its mentions, which the multi-task features recognise.
            best = [candidate for candidate in ranked if candidate.probability >= _NEGLIGIBLE]
            words = personal_words(name.text) if name.is_person else frozenset()
            for i in name.mentions:
                candidates.entries[i], candidates.person_words[i] = best, words
                candidates.n_name_words[i] = len(name.words)
        return candidates

    def of_entity(
        self, candidates: Candidates, members: list[int], votes: Sequence[str]
    ) -> list[Candidate]:
        """An entity's candidates with calibrated probabilities, best first."""
        entries, rows = candidates.of_entity(members, votes)
        return _ranked(entries, self.evaluators[1](rows).tolist()) if entries else []


def _ranked(entries: list[Entry], scores: Iterable[float]) -> list[Candidate]:
    """The likeliest few, under a softmax in which NIL scores 0."""
    odds = [math.exp(min(score, _SUREST)) for score in scores]
    total = 1 + sum(odds)
    ranked = sorted(zip(entries, odds, strict=True), key=itemgetter(1), reverse=True)
    return [Candidate(entry, each / total) for entry, each in ranked[:N_CANDIDATES]]
