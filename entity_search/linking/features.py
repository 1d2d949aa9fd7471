"""A row of features for each candidate of each name. Each group is named where it is computed."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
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
)
from .keywords import keywords
from .retrieval import Found, retrieve
from .spellings import Name, Named
from .topics import TOPIC_FEATURES
from .usage import Usage, Usages

_UNKNOWN_FIT = 0.25  # of an entry without a type
_UNSEEN = 0.3  # the weight of an entry whose other name words are not in the text
_FLOOR = 0.05  # so that no one factor rules a candidate out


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
FEATURES = (*LOOKUP_FEATURES, *TOPIC_FEATURES)  # the topics are the linker's own


def describe_candidates(
    kb: KnowledgeBase, named: Named, names: Sequence[Name], classes: Floats
) -> tuple[list[list[Entry]], Floats]:
    """Each name's entries, and a row of LOOKUP_FEATURES for each in turn.

    `classes` has each mention's probabilities.
    """
    found = [retrieve(kb, name) for name in names]
    entries = [[each.entry for each in candidates] for candidates in found]
    rows, n_done = np.empty((sum(map(len, found)), len(LOOKUP_FEATURES)), np.float32), 0
    if not len(rows):
        return entries, rows
    context, doubts, others = Context(named), Doubts(named, names, found), _Others(names, found)
    usages, appearances = Usages(named, names, found), Appearances(named)
    for name, candidates in compress(zip(names, found, strict=True), found):
        own_classes = (classes[name.mentions].sum(0) / len(name.mentions)).tolist()
        spellings = [spelling_fit(name, each, candidates[0].level) for each in candidates]
        priors = [prior(kb, each) for each in candidates]
        contexts = context.fits(name, candidates, own_classes)
        groups = (
            spellings,
            priors,
            contexts,
            _rivalries(candidates, spellings, priors, contexts),
            [doubts.of(name, each) for each in candidates],
            [others.coherence(name, each) for each in candidates],
        )
        shared = usages.of(name, own_classes) + appearances.of(name)
        for own in zip(*groups, strict=True):
            rows[n_done], n_done = sum(own, ()) + shared, n_done + 1
    return entries, rows


def _rivalries(
    found: list[Found], spellings: list[SpellingFit], priors: list[Prior], fits: list[ContextFit]
) -> list[Rivalry]:
    weights = list(map(_joint_weight, found, priors, fits))
    plain = compress(priors, (x.is_own_name == TITLE_AND_ALL for x in spellings))
    total, plain_popularity = sum(weights), max((x.popularity for x in plain), default=-1)
    *_, second, best = 0, *sorted(fit.description_seen for fit in fits)
    return [
        Rivalry(
            joint_share=weight / total,
            lacks_context=fit.name_seen == 0 and counts.popularity < plain_popularity,
            description_lead=fit.description_seen
            - (second if fit.description_seen == best else best),
        )
        for counts, fit, weight in zip(priors, fits, weights, strict=True)
    ]


def _joint_weight(found: Found, counts: Prior, fit: ContextFit) -> float:
    by_class = _UNKNOWN_FIT if fit.class_fit < 0 else fit.class_fit + _FLOOR
    by_counts = math.sqrt(found.entry.count + 0.1) * (counts.alias_share + _FLOOR)
    return by_class * by_counts * (fit.name_seen + _UNSEEN if fit.name_seen >= 0 else 1)


class _Others:
    """What the names of a document may mean, each spelling counted once."""

    def __init__(self, names: Sequence[Name], found: list[list[Found]]) -> None:
        self._spellings: defaultdict[str, set[str]] = defaultdict(set)  # by id
        self._describers: defaultdict[str, set[str]] = defaultdict(set)  # ids, by a name in them
        self._unspoken: Counter[str] = Counter()  # names, by a word of their candidates' names
        self._n_names = 0
        for name, candidates in compress(zip(names, found, strict=True), found):
            best = candidates[0].entry
            if name.words and name.text not in self._spellings[best.id]:
                self._n_names += 1
                self._unspoken.update({word for each in candidates for word in each.unspoken})
                self._spellings[best.id].add(name.text)
                for word in keywords(best.description).names:
                    self._describers[word].add(best.id)

    def coherence(self, name: Name, found: Found) -> Coherence:
        id, words = found.entry.id, keywords(found.entry.name).words
        related: set[str] = set()
        if words and words <= self._describers.keys():
            related = set.intersection(*sorted(map(self._describers.__getitem__, words), key=len))
        n_like = [max(self._unspoken[x] - 1, 0) for x in found.unspoken] if name.words else []
        return Coherence(
            n_other_spellings=min(len(self._spellings[id] - {name.text}), 3),
            n_related=min(len(related - {id}), 5),
            series_of_all=min(n_like) / (self._n_names + 3) if n_like else -1,
            series_of_any=max(n_like) / (self._n_names + 3) if n_like else -1,
        )
