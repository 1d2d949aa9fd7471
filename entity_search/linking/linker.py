"""Score each mention's candidates, and in the end each entity's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..kb.store import Entry, KnowledgeBase
from ..ranking._trees import Evaluator
from ..ranking.ranker import Ranker
from ..tokens import Floats, Ints, Tokens
from .features import CLASSES, FEATURES, class_of, describe_candidates, is_impersonal
from .names import Name, group_names, personal_words

N_CANDIDATES = 4
ENTITY_FEATURES = ("bias", "best", "longest", "mean", "votes", "n_names", "class_fit", "unnamed")
ENTITY_PRIOR = {**dict.fromkeys(ENTITY_FEATURES, 0.0), "best": 0.5, "longest": 0.4, "mean": 0.1}
_HOPELESS = 0.03  # a common noun whose entries are this unlikely has no candidates
_ABSENT = -7.0  # the log-odds of an entry for a name that does not lead to it


class Candidate(NamedTuple):
    entry: Entry
    probability: float

    @property
    def log_odds(self) -> float:
        return math.log(self.probability / (1 - self.probability))


class Lookup(NamedTuple):
    """A document's names and what the knowledge base has for them, not yet scored."""

    names: list[Name]
    entries: list[list[Entry]]
    rows: Floats
    classes: Floats  # per mention

    @classmethod
    def of(
        cls,
        kb: KnowledgeBase,
        tokens: Tokens,
        profiles: np.ndarray,
        spans: Ints,
        types: tuple[Sequence[str], Floats],
    ) -> "Lookup":
        """`types` holds labels, and each mention's log-probabilities of them."""
        classes = np.zeros((len(profiles), len(CLASSES)), np.float32)
        for label, column in zip(types[0], np.exp(types[1]).T, strict=True):
            if class_of(label) >= 0:
                classes[:, class_of(label)] += column
        names = group_names(tokens, profiles, spans)
        return cls(
            names, *describe_candidates(kb, tokens, names, profiles["start"], classes), classes
        )


class Candidates(NamedTuple):
    """Per mention. The probability that the entries leave over is that of NIL."""

    entries: list[Sequence[Candidate]]  # best first
    n_name_words: list[int]
    person_words: list[frozenset[str]]  # of a personal name
    classes: Floats

    def of_entity(self, members: Sequence[int], votes: Ints) -> tuple[list[Entry], Floats]:
        """An entity's entries, with ENTITY_FEATURES. `votes` has each mention's choice: 0 for
        NIL, else one past its candidate. Where an entity has names, they alone count."""
        voters = [i for i in members if self.n_name_words[i]] or [
            i for i in members if self.entries[i]
        ]
        entries = {c.entry.id: c.entry for i in voters for c in self.entries[i]}
        if any(self.person_words[i] for i in voters) and self.classes[voters, 0].mean() > 0.9:
            entries = {id: x for id, x in entries.items() if not is_impersonal(x.type)}
        if full_names := [i for i in voters if len(self.person_words[i]) > 1]:
            entries = self._fitting(entries, full_names)
        if not entries:
            return [], np.zeros((0, len(ENTITY_FEATURES)), np.float32)
        column = {id: k for k, id in enumerate(entries)}
        odds, chosen = np.full((len(voters), len(entries)), _ABSENT), np.zeros(len(entries))
        for row, i in enumerate(voters):
            for k, candidate in enumerate(self.entries[i], 1):
                if candidate.entry.id in column:
                    odds[row, column[candidate.entry.id]] = max(candidate.log_odds, _ABSENT)
                    chosen[column[candidate.entry.id]] += votes[i] == k
        lengths = np.array([self.n_name_words[i] for i in voters])
        fit = np.append(self.classes[list(members)].mean(0), 0.5)
        columns = (
            1,
            odds.max(0),
            odds[lengths == lengths.max()].max(0),
            odds.mean(0),
            chosen / len(voters),
            np.log(min(len(voters), 10)),
            fit[[class_of(entry.type) for entry in entries.values()]] - 0.5,
            lengths.max() == 0,
        )
        return list(entries.values()), np.column_stack(np.broadcast_arrays(*columns)).astype(
            np.float32
        )

    def _fitting(self, entries: dict[str, Entry], full_names: list[int]) -> dict[str, Entry]:
        """Where "Venn" is Orla Venn, it cannot be John Venn, whoever else it usually means."""
        named = {candidate.entry.id for i in full_names for candidate in self.entries[i]}
        ours = frozenset().union(*(self.person_words[i] for i in full_names))
        return {id: x for id, x in entries.items() if id in named or personal_words(x.name) <= ours}


@dataclass(frozen=True)
class Linker:
    of_names: Ranker  # log-odds that a candidate is right
    of_entities: Ranker  # log-odds against NIL

    @cached_property
    def _evaluators(self) -> tuple[Evaluator, Evaluator]:
        return self.of_names.bind(FEATURES), self.of_entities.bind(ENTITY_FEATURES)

    def candidates(self, lookup: Lookup) -> Candidates:
        scores = iter(self._evaluators[0](lookup.rows).clip(-12, 6).tolist())
        n_mentions = len(lookup.classes)
        candidates = Candidates(
            [()] * n_mentions, [0] * n_mentions, [frozenset()] * n_mentions, lookup.classes
        )
        for name, entries in zip(lookup.names, lookup.entries, strict=True):
            alone = [1 / (1 + math.exp(-next(scores))) for _ in entries]
            total = max(1.0, sum(alone) / 0.998)
            ranked = [Candidate(entry, p / total) for entry, p in zip(entries, alone, strict=True)]
            ranked.sort(key=lambda candidate: -candidate.probability)
            best = ranked[:N_CANDIDATES]  # one list, which the multi-task features recognise
            if not name.words and sum(alone) < _HOPELESS:
                continue
            words = personal_words(name.text) if name.is_person else frozenset()
            for i in name.mentions:
                candidates.entries[i], candidates.person_words[i] = best, words
                candidates.n_name_words[i] = len(name.words)
        return candidates

    def of_entity(
        self, candidates: Candidates, members: Sequence[int], votes: Ints
    ) -> list[Candidate]:
        """An entity's candidates with calibrated probabilities, best first."""
        entries, rows = candidates.of_entity(members, votes)
        if not entries:
            return []
        odds = np.exp(self._evaluators[1](rows).astype(float).clip(max=30))
        shares = (odds / (1 + odds.sum())).tolist()
        ranked = sorted(map(Candidate, entries, shares), key=lambda c: -c.probability)
        return ranked[:N_CANDIDATES]
