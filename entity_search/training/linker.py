"""Fit the linker, on lookups in any number of knowledge bases."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.analyser import look_up
from ..analysis.entities import MentionThresholds, group
from ..analysis.model import Model
from ..kb.store import KnowledgeBase
from ..linking.appearance import OPINIONS, UNKNOWN
from ..linking.doubts import Doubt
from ..linking.features import FEATURES
from ..linking.linker import ENTITY_PRIOR, NAME_PRIOR, Linker, Lookup
from ..linking.topics import TopicFit, Topics
from ..ranking.boosting import Boosting
from ..ranking.learners import Query, fit_softmax
from ..ranking.ranker import Ranker
from ..text.arrays import Bools, Floats, Ints, ints
from .aligned_documents import AlignedCorpus, AlignedDocument, split
from .alignment import right_links
from .base_models import Classified
from .search_spaces import SearchSpace

# With these held to one direction, the trees behave on knowledge bases unlike those they saw.
_RISING = frozenset(
    """
    alias_count alias_share article_fit case_fit class_fit count_share coverage description_lead
    description_names_seen description_seen is_coined is_exact_title is_found is_name
    is_own_name is_own_record is_proper_noun is_tagged joint_share known_people linkable
    n_other_spellings n_related n_words popularity region_fit series_of_all series_of_any
    """.split()
).union(name for name in TopicFit._fields if name.endswith("_lead"))
_FALLING = {*Doubt._fields, *"rank levels_behind kb_size n_rivals part lacks_context".split()}
_FROM_TYPES = "class_fit joint_share is_person is_place is_organization is_abstract is_time".split()
_MIN_LINKS = 300  # right candidates that a corpus needs to improve on the shipped linker
_log = logging.getLogger(__name__)


class NameRows(NamedTuple):
    """Candidates' features, and whether each is right."""

    rows: Floats
    labels: Bools
    sizes: list[int]  # how many candidates each name has
    weight: float = 1.0


def name_rows(
    document: AlignedDocument, lookup: Lookup, topics: Topics, *, is_partial: bool = False
) -> NameRows:
    """In a partial corpus, a name that is not marked teaches nothing.

    Nor does an unlinked name teach against an entry that its document links to elsewhere: most
    often it is that entity, with other bounds than gold's.
    """
    linked_here = _links_of(document)
    labels, is_known, sizes = [], [], []
    for name, entries in zip(lookup.names, lookup.entries, strict=True):
        right = right_links(document.gold_mentions[i] for i in name.mentions)
        labels += [entry.id.lower() in (right or ()) for entry in entries]
        teaches = right is not None or not is_partial
        own = [teaches and bool(right or x.id.lower() not in linked_here) for x in entries]
        is_known += own
        sizes += [sum(own)] * any(own)
    kept = np.array(is_known, bool)
    return NameRows(lookup.features(topics)[kept], np.array(labels, bool)[kept], sizes)


def _links_of(document: AlignedDocument) -> set[str]:
    return {mention.link.lower() for mention in document.gold.mentions}


def learn_names(
    examples: Sequence[NameRows], seed: int, *, typed: bool = True, n_trees: int = 250
) -> Ranker:
    """Some rows lose the encoder's opinions, since not every encoder has them. More lose
    `linkable`, of which it is too sure in its own training texts."""
    rows = np.concatenate([example.rows for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([np.full(len(x.labels), x.weight) for x in examples])
    sizes = ints(size for example in examples for size in example.sizes)
    draws = np.random.default_rng(seed).random(len(sizes)).repeat(sizes)
    rows[draws < 0.5, FEATURES.index("linkable")] = UNKNOWN
    for name in OPINIONS:
        rows[draws < 0.15, FEATURES.index(name)] = UNKNOWN
    if not typed:
        rows[:, [FEATURES.index(name) for name in _FROM_TYPES]] = 0  # so no tree asks for them
    directions = [(name in _RISING) - (name in _FALLING) for name in FEATURES]
    objective = {
        "objective": _against_nil(labels, sizes, weights),
        "monotone_constraints": directions,
        "monotone_constraints_method": "intermediate",
    }
    boosting = Boosting(n_trees, depth=6, rate=0.06, seed=seed, min_rows=40)
    return boosting.fit(rows, labels, FEATURES, objective, linear=NAME_PRIOR)


def _against_nil(labels: Bools, sizes: Ints, weights: np.ndarray) -> Callable[..., object]:
    """The gradient and the curvature of a softmax over each name's candidates, and NIL at 0."""
    firsts = sizes.cumsum() - sizes
    targets = labels / np.add.reduceat(labels, firsts, dtype=float).clip(1).repeat(sizes)

    def objective(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores.clip(max=30))
        shares = odds / (1 + np.add.reduceat(odds, firsts)).repeat(sizes)
        return weights * (shares - targets), weights * shares * (1 - shares) + 1e-4

    return objective


def linked(
    documents: Iterable[AlignedDocument], linker: Linker, kb: KnowledgeBase, types: Sequence[str]
) -> list[AlignedDocument]:
    return [x.linked_by(linker, look_up(kb, x.evidence, types)) for x in documents]


def with_linker(classified: Classified, linker: Linker, kb: KnowledgeBase) -> Classified:
    """The documents get their candidates."""
    parts = (linked(part, linker, kb, classified.types) for part in classified.corpus)
    return classified._replace(corpus=AlignedCorpus(*parts))


def with_own_linker(
    classified: Classified, fallback: Linker, kb: KnowledgeBase, seed: int, *, typed: bool
) -> tuple[Classified, Linker]:
    """The same, each from a linker that has learned from the others, if there are links enough."""
    corpus, types = classified.corpus, classified.types
    documents = list(corpus.documents)
    lookups = [look_up(kb, document.evidence, types) for document in documents]
    examples = [name_rows(*pair, fallback.topics) for pair in zip(documents, lookups, strict=True)]
    if sum(example.labels.sum() for example in examples) < _MIN_LINKS:
        return with_linker(classified, fallback, kb), fallback

    def learned_without(fold: list[int]) -> Linker:
        return replace(fallback, of_names=learn_names(split(examples, fold)[0], seed, typed=typed))

    _log.info("Linker")
    linker, unseen = learned_without([]), dict[int, Linker]()
    for fold in filter(None, corpus.folds()):
        unseen |= dict.fromkeys(fold, learned_without(fold))
    documents = [x.linked_by(unseen.get(i, linker), lookups[i]) for i, x in enumerate(documents)]
    held_out = linked(corpus.held_out, linker, kb, types)
    return classified._replace(corpus=AlignedCorpus(documents, held_out)), linker


def calibrated(model: Model, held_out: Iterable[SearchSpace]) -> Model:
    """Fit the last step of linking to what the searches really decide. As in `name_rows`, an
    unlinked entity teaches nothing if its document links to one of its entries elsewhere."""
    queries = []
    for space in held_out:
        document, decisions = space.document, space.decided_by(model)
        candidates, linked_here = document.evidence.candidates, _links_of(document)
        for members in group(document.evidence, decisions.clusters, MentionThresholds()):
            entries, rows = candidates.of_entity(members, decisions.links)
            named = [i for i in members if candidates.n_name_words[i]] or members
            right = right_links(document.gold_mentions[i] for i in named) or set()
            ids = [entry.id.lower() for entry in entries]
            if ids and (right or linked_here.isdisjoint(ids)):
                is_right = [id in right for id in ids]
                with_nil = np.pad(rows, ((0, 1), (0, 0)))
                queries.append(Query(with_nil, np.array([*is_right, not any(is_right)])))
    ranker = Ranker(fit_softmax(queries, ENTITY_PRIOR, stiffness=5.0))
    return replace(model, linker=replace(model.linker, of_entities=ranker))
