"""A row of features for each candidate of each name. Each group is named where it is computed."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kb.entries import Entry
from ..kb.store import KnowledgeBase
from ..text.arrays import Floats
from .appearance import Appearance, Appearances
from .doubts import Doubt, Doubts
from .fit import (
    TITLE_AND_ALL,
    Context,
    ContextFit,
    Prior,
    SpellingFit,
    prior,
    spelling_fit,
    unspoken_words,
)
from .keywords import keywords
from .retrieval import retrieve
from .spellings import Name, Named
from .topics import TopicFit
from .usage import Usage, Usages

_MERE_WORD = -3.0  # the logit that Wikipedia has a page for a mention
_UNKNOWN_FIT = 0.25  # of an entry without a type
_UNSEEN = 0.3  # the weight of an entry whose other name words are not in the text
_FLOOR = 0.05  # so that no one factor rules a candidate out


class _Fit(NamedTuple):
    entry: Entry
    spelling: SpellingFit
    prior: Prior
    context: ContextFit


class Rivalry(NamedTuple):
    """Trees see one candidate at a time, so they cannot tell that its rivals are all misfits."""

    joint_share: float  # among the name's candidates, by type, count, alias and context at once
    lacks_context: float  # the text has none of its other name words, and a rival needs none
    description_lead: float  # in `description_seen`, over the best of its rivals


class Coherence(NamedTuple):
    """With the document's other names, and the likeliest entry of each."""

    n_other_spellings: float  # that lead to this entry
    n_related: float  # entries whose descriptions name this one
    # Names come in series: where "Tate" may be Tate County, Mississippi, so may "Union" be. These
    # are the shares of the other names that have a candidate with this one's unspoken words.
    series_of_all: float
    series_of_any: float


_GROUPS = SpellingFit, Prior, ContextFit, Rivalry, Doubt, Coherence, Usage, Appearance
LOOKUP_FEATURES = tuple(name for group in _GROUPS for name in group._fields)
FEATURES = (*LOOKUP_FEATURES, *TopicFit._fields)  # the topics are the linker's own


def describe_candidates(
    kb: KnowledgeBase, named: Named, names: Sequence[Name], classes: Floats
) -> tuple[list[list[Entry]], Floats]:
    """Each name's entries, and a row of LOOKUP_FEATURES for each in turn.

    `classes` has each mention's probabilities.
    """
    found = [retrieve(kb, name) if _is_worth_looking_up(kb, named, name) else [] for name in names]
    entries = [[each.entry for each in candidates] for candidates in found]
    context, doubts, others = Context(named), Doubts(named, names, found), _Others(names, entries)
    usages, appearances = Usages(named, names, found), Appearances(named)
    rows, n_done = np.empty((sum(map(len, found)), len(LOOKUP_FEATURES)), np.float32), 0
    for name, candidates in zip(names, found, strict=True):
        if not candidates:
            continue
        own_classes = (classes[name.mentions].sum(0) / len(name.mentions)).tolist()
        shared = *usages.of(name, own_classes), *appearances.of(name)
        fits = [
            _Fit(
                each.entry,
                spelling_fit(name, each, best_level=candidates[0].level),
                prior(kb, each),
                context.fit(name, each, own_classes),
            )
            for each in candidates
        ]
        for each, fit, rivalry in zip(candidates, fits, _rivalries(fits), strict=True):
            doubt, coherence = doubts.of(name, each), others.coherence(name, each.entry)
            own = *fit.spelling, *fit.prior, *fit.context, *rivalry, *doubt, *coherence
            rows[n_done], n_done = own + shared, n_done + 1
    return entries, rows


def _is_worth_looking_up(kb: KnowledgeBase, named: Named, name: Name) -> bool:
    """Most mentions are common nouns, and the encoder knows which of them are mere words."""
    if name.words or named.linkable is None or kb.may_have_own_records:
        return True
    return any(named.linkable[i] > _MERE_WORD for i in name.mentions)


def _rivalries(fits: list[_Fit]) -> list[Rivalry]:
    weights = list(map(_joint_weight, fits))
    plain = (fit.prior.popularity for fit in fits if fit.spelling.is_own_name == TITLE_AND_ALL)
    total, plain_popularity = sum(weights), max(plain, default=-1)
    *_, second, best = 0, *sorted(fit.context.description_seen for fit in fits)
    return [
        Rivalry(
            joint_share=weight / total,
            lacks_context=context.name_seen == 0 and counts.popularity < plain_popularity,
            description_lead=context.description_seen
            - (second if context.description_seen == best else best),
        )
        for (_, _, counts, context), weight in zip(fits, weights, strict=True)
    ]


def _joint_weight(fit: _Fit) -> float:
    class_fit, name_seen = fit.context.class_fit, fit.context.name_seen
    by_class = _UNKNOWN_FIT if class_fit < 0 else class_fit + _FLOOR
    by_counts = math.sqrt(fit.entry.count + 0.1) * (fit.prior.alias_share + _FLOOR)
    return by_class * by_counts * (name_seen + _UNSEEN if name_seen >= 0 else 1)


class _Others:
    """What the names of a document may mean, each spelling counted once."""

    def __init__(self, names: Sequence[Name], entries: list[list[Entry]]) -> None:
        self._spellings: dict[str, set[str]] = {}  # by id
        self._describers: dict[str, set[str]] = {}  # ids, by a name in their descriptions
        self._unspoken: Counter[str] = Counter()  # names, by a word of their candidates' names
        self._n_names = 0
        for name, found in zip(names, entries, strict=True):
            if name.words and found and name.text not in self._spellings.get(found[0].id, ()):
                self._n_names += 1
                self._unspoken.update(set().union(*(unspoken_words(name, x) for x in found)))
                self._spellings.setdefault(found[0].id, set()).add(name.text)
                for word in keywords(found[0].description).names:
                    self._describers.setdefault(word, set()).add(found[0].id)

    def coherence(self, name: Name, entry: Entry) -> Coherence:
        describers = [self._describers.get(word, set()) for word in keywords(entry.name).words]
        related = set.intersection(*sorted(describers, key=len)) if describers else set()
        n_like = [self._unspoken[word] - 1 for word in unspoken_words(name, entry)]
        shares = [max(n, 0) / (self._n_names + 3) for n in n_like] if name.words else []
        return Coherence(
            n_other_spellings=min(len(self._spellings.get(entry.id, set()) - {name.text}), 3),
            n_related=min(len(related - {entry.id}), 5),
            series_of_all=min(shares, default=-1),
            series_of_any=max(shares, default=-1),
        )
