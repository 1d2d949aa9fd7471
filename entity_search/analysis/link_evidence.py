"""What the knowledge base tells coreference, and what coreference offers to linking."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..coref.search import Survivors
from ..linking.classes import class_of
from ..linking.keywords import description_words
from ..linking.linker import Candidate, Candidates
from ..mentions.codes import NAME, NOMINAL, NONE
from ..mentions.profiles import LINK_FIELDS
from ..names.ents import LABELS
from ..text.arrays import Bools, Ints, copy_of, ints
from .evidence import Evidence

_MIN_SHARE = 0.2  # of an entry that says anything about other mentions
_SURE_SHARE = 0.5


def with_candidates(evidence: Evidence, candidates: Candidates) -> Evidence:
    """The evidence with these candidates, and with each mention's best in its profile."""
    profiles, n_strings = copy_of(evidence.profiles), evidence.graph.n_strings
    for field in LINK_FIELDS:
        profiles[field] = NONE
    profiles["link_share"] = 0
    bests = {i: found[0] for i, found in enumerate(candidates.entries) if _is_likely(found)}
    entries = {best.entry.id: best.entry for best in bests.values()}
    if bests:
        nouns = profiles[["head", "head_string"]][profiles["kind"] == NOMINAL].tolist()
        heads = {evidence.tokens.lower[head]: string for head, string in nouns}
        numbers = {id: number for number, id in enumerate(entries)}
        describers = np.full((len(entries), profiles["describers"].shape[1]), NONE)
        for row, entry in zip(describers, entries.values(), strict=True):
            strings = sorted(heads[word] for word in description_words(entry) if word in heads)
            row[: len(strings)] = strings[: len(row)]
        linked, links = list(bests), ints(numbers[best.entry.id] for best in bests.values())
        profiles["link"][linked] = n_strings + links
        profiles["link_share"][linked] = [best.probability for best in bests.values()]
        profiles["link_class"][linked] = [class_of(best.entry.type) for best in bests.values()]
        profiles["describers"][linked] = describers[links]
        profiles["sure_link"] = np.where(_is_sure(profiles), profiles["link"] + len(entries), NONE)
    graph = evidence.graph._replace(
        profiles=profiles, n_strings=n_strings + 2 * len(entries), classes=candidates.classes
    )
    return replace(evidence, graph=graph, candidates=candidates)


class LinkOptions(NamedTuple):
    """Per mention. Those with the same options share one list of them."""

    entries: list[Sequence[Candidate]]  # its own candidates, and then the inherited ones
    n_own: list[int]
    bearers: Ints  # the mention whose link stands for it as an antecedent

    @classmethod
    def own(cls, evidence: Evidence) -> "LinkOptions":
        entries = evidence.candidates.entries
        return cls(entries, list(map(len, entries)), np.arange(len(entries), dtype=np.int32))

    @classmethod
    def inherited(cls, evidence: Evidence, survivors: Survivors) -> "LinkOptions":
        """A mention may also take the best entry of each cluster that it might join."""
        own, n_own, _ = cls.own(evidence)
        entries, bearers = list(own), list(range(len(own)))
        shares = evidence.profiles["link_share"].tolist()
        merges, chosen = survivors.antecedents[:, 1:].tolist(), survivors.chosen().tolist()
        lists: dict[tuple[int, ...], list[Candidate]] = {}
        for i in evidence.graph.order.tolist() if any(shares) else ():
            offers = [own[bearers[j]][0] for j in merges[i] if j != NONE and shares[bearers[j]]]
            if offers:
                key = id(own[i]), *map(id, offers)
                if key not in lists:
                    lists[key] = _distinct([*own[i], *offers])
                entries[i] = lists[key]
            if shares[bearers[chosen[i]]] > shares[i]:
                bearers[i] = bearers[chosen[i]]
        return cls(entries, n_own, ints(bearers))

    def ids(self, choices: Ints) -> list[str]:
        """A choice is 0 for NIL, which has no id, or else one past an option."""
        pairs = zip(self.entries, choices.tolist(), strict=True)
        return [options[choice - 1].entry.id if choice else "" for options, choice in pairs]


def _is_sure(profiles: np.ndarray) -> Bools:
    """ "French" and "eastern France" have the entry of France, but do not name that."""
    is_whole = (profiles["is_narrowed"] == 0) | (profiles["is_personal_name"] == 1)
    is_name = (profiles["kind"] == NAME) & (profiles["label"] != LABELS.index("NORP"))
    return is_whole & is_name & (profiles["link_share"] > _SURE_SHARE)


def _is_likely(candidates: Sequence[Candidate]) -> bool:
    return bool(candidates) and candidates[0].probability >= _MIN_SHARE


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    firsts: dict[str, Candidate] = {}
    for candidate in candidates:
        firsts.setdefault(candidate.entry.id, candidate)
    return list(firsts.values())
