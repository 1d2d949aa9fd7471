"""The names and amounts of `doc.ents`. A label is weighed with what is known of the entity."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from ..english.common_names import POSTS
from ..kb.entries import Entry
from ..kb.store import KnowledgeBase
from ..linking.classes import CLASSES, class_of
from ..mentions.codes import NAME
from ..names.ents import LABELS, NAMES, bare, outer_names, owners, without_overlaps
from ..names.parts import folded, is_post
from ..text.arrays import Floats, log_softmax
from ..text.document import NAMED_TYPES, TYPES, Document, Ent, Mention
from .evidence import Evidence

# The label of a name that the tagger has missed, or to which the user has given a type.
_LABEL_OF_TYPE = dict.fromkeys(TYPES, "PRODUCT") | {
    "PERSON": "PERSON",
    "PLACE": "GPE",
    "ORGANIZATION": "ORG",
    "EVENT": "EVENT",
    "TIME": "DATE",
}


class Name(NamedTuple):
    """One that the tagger has found."""

    start: int
    end: int
    scores: Floats  # log-probabilities of NAMES
    mention: Mention | None


class Cases(NamedTuple):
    """What speaks for each of NAMES, in a row for each name."""

    own: Floats  # its scores
    others: Floats  # the mean probabilities of its entity's other names
    features: list[list[str]]  # its entity's type, and the class of its link


class LabelWeights(NamedTuple):
    own: float
    others: float
    features: dict[str, list[float]]

    def __call__(self, cases: Cases) -> list[str]:
        scores = self.own * cases.own + self.others * cases.others
        for row, features in zip(scores, cases.features, strict=True):
            for feature in filter(self.features.__contains__, features):
                row += self.features[feature]
        return [NAMES[i] for i in scores.argmax(1).tolist()]


@lru_cache(maxsize=8)
def label_weights(file: bytes) -> LabelWeights:
    return LabelWeights(**json.loads(file))


def with_ents(
    found: Document, evidence: Evidence, kb: KnowledgeBase, weights: LabelWeights
) -> Document:
    """Where they overlap, the user's names come first, and those that the tagger missed last."""
    spans, labels = evidence.grammar.tagged
    rows = zip(spans.tolist(), labels.argmax(1).tolist(), strict=True)
    amounts = [Ent(start, end, LABELS[i]) for (start, end), i in rows if i >= len(NAMES)]
    entries, names = linked_entries(found, kb), tagged_names(found, evidence)
    weighed = weights(cases_of(names, evidence, entries))
    tagged = [Ent(name.start, name.end, x) for name, x in zip(names, weighed, strict=True)]
    theirs = _users_names(found, evidence, entries, tagged)
    ents = [*theirs, *tagged, *amounts, *_missed_names(found, evidence, tagged)]
    ents = [ent for ent in ents if not found.literals.issuperset(range(ent.start, ent.end))]
    return replace(found, ents=without_overlaps(ents))


def linked_entries(found: Document, kb: KnowledgeBase) -> dict[str, Entry]:
    links = {mention.link for mention in found.mentions if mention.link}
    return {link: kb.get(link) or Entry(link, "") for link in links}


def tagged_names(found: Document, evidence: Evidence) -> list[Name]:
    """But for those whose mentions are no names after all: code, or a contract's term."""
    profiles, (spans, labels) = evidence.profiles, evidence.grammar.tagged
    is_one_name = (profiles["is_tagged"] == 1) & (profiles["coordinated"] == 0)
    is_term = is_one_name & (profiles["kind"] != NAME)
    no_names = set(profiles["head"][is_term | evidence.is_hidden].tolist())
    is_name = labels.argmax(1) < len(NAMES)
    bounds, scores = spans[is_name].tolist(), log_softmax(labels[is_name, : len(NAMES)])
    mentions = owners(evidence.tokens.words, bounds, found.mentions)
    return [
        Name(start, end, row, mention)
        for (start, end), row, mention in zip(bounds, scores, mentions, strict=True)
        if mention or no_names.isdisjoint(range(start, end))
    ]


def cases_of(names: list[Name], evidence: Evidence, entries: dict[str, Entry]) -> Cases:
    """Names without an entity, such as "French" before a noun, are pooled by their spelling."""
    own = np.array([name.scores for name in names], np.float32).reshape(-1, len(NAMES))
    pools: defaultdict[str, int] = defaultdict(count().__next__)
    keys = [
        pools[mention.entity if mention else " " + evidence.tokens.text(start, end).lower()]
        for start, end, _, mention in names
    ]
    sums = np.zeros((len(pools), len(NAMES)), np.float32)
    np.add.at(sums, keys, np.exp(own))
    others = sums[keys] - np.exp(own)
    others /= others.sum(1, keepdims=True).clip(1)
    return Cases(own, others, [_features(name.mention, entries) for name in names])


def _features(mention: Mention | None, entries: dict[str, Entry]) -> list[str]:
    if mention is None:
        return ["no entity"]
    link_class = class_of(entries[mention.link].type) if mention.link else -1
    return [f"type {mention.type}"] + [f"link {CLASSES[link_class]}"] * (link_class >= 0)


def _users_names(
    found: Document, evidence: Evidence, entries: dict[str, Entry], tagged: list[Ent]
) -> Iterator[Ent]:
    """Of the entities that the user has given, in spans or in a knowledge base.

    Where the tagger agrees, its bounds and its finer label stay.
    """
    words, known = evidence.tokens.words, {(m.start, m.end) for m in evidence.known.values()}
    entities = {m.entity for m in found.mentions if (m.start, m.end) in known}
    entities |= {m.entity for m in found.mentions if m.link and entries[m.link].is_own}
    by_name = {bare(words, ent.start, ent.end): ent for ent in tagged} if entities else {}
    for name in outer_names(words, [m for m in found.mentions if m.entity in entities]):
        ent, has_title = _ent(name), is_post(folded(words[name.start]))
        same = by_name.get((ent.start, ent.end)) or by_name.get((ent.start + has_title, ent.end))
        agrees = same and name.type in TYPES and class_of(same.label) == class_of(name.type)
        yield same._replace(label=same.label if agrees else ent.label) if same else ent


def _missed_names(found: Document, evidence: Evidence, tagged: list[Ent]) -> Iterator[Ent]:
    """Those of speakers and other people who recur, and linked ones that the gazetteer found."""
    words, taken = evidence.tokens.words, {i for ent in tagged for i in range(ent.start, ent.end)}

    def is_sure(mention: Mention) -> bool:
        if mention.name:
            return bool(mention.link) and mention.type in NAMED_TYPES
        return mention.type == "PERSON" and not mention.link

    def is_a_post(mention: Mention) -> bool:
        head = folded(words[mention.head_or_last])
        return is_post(head) or head in POSTS

    missed = [m for m in found.mentions if m.head not in taken and is_sure(m) and not is_a_post(m)]
    return map(_ent, outer_names(words, missed))


def _ent(name: Mention) -> Ent:
    return Ent(name.start, name.end, _LABEL_OF_TYPE.get(name.type, name.type))
