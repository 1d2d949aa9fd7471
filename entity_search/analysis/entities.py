"""The last step: from decisions on mentions to entities with one type and one link each."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..english.lexicon import is_legal_form
from ..linking.classes import CLASSES, class_of
from ..linking.linker import Candidate
from ..mentions.codes import NAME, NOMINAL, NONE
from ..text.arrays import Floats, Ints, fields, ints
from ..text.document import KINDS, LinkDetails, Mention
from .evidence import Evidence

_DOUBT = -4.0  # the most that one mention can count against a type


@dataclass(frozen=True)
class MentionThresholds:
    """The confidence that a detected mention needs in order to be reported."""

    alone: float = 0.5  # above 1 for a corpus without singletons
    in_entity: float = 0.3
    keeps_names: bool = False  # as the encoder finds them, even alone


class Decisions(NamedTuple):
    """Per mention."""

    clusters: Ints  # -1 for a mention that took no part in the search
    type_scores: np.ndarray
    links: list[str]  # an entry's id, or ""
    antecedents: Ints  # the mention itself, if it opened an entity
    shares: Floats  # the probability that Prune-and-Score gave that choice


def group(evidence: Evidence, clusters: Ints, thresholds: MentionThresholds) -> list[list[int]]:
    """The members of each entity, with doubtful mentions left out."""
    is_hidden, classes = evidence.is_hidden.tolist(), evidence.mentions.classes
    confidences = evidence.graph.confidences.tolist()
    is_kept_name = (evidence.profiles["kind"] == NAME) & thresholds.keeps_names
    alone = np.where(is_kept_name, MentionThresholds.alone, thresholds.alone).tolist()
    members: dict[int, list[int]] = {}
    for i, cluster in enumerate(clusters.tolist()):
        if evidence.is_given or (confidences[i] >= thresholds.in_entity and not is_hidden[i]):
            members.setdefault(cluster if cluster >= 0 else -1 - i, []).append(i)

    def is_reported(found: list[int]) -> bool:
        if evidence.is_given or found[0] in evidence.known:
            return True
        if classes is not None and not classes[found].any():  # pronouns of something unmarked
            return False
        return len(found) > 1 or confidences[found[0]] >= alone[found[0]]

    reported = list(filter(is_reported, members.values()))
    if evidence.is_given or classes is not None:
        return reported
    pieces = _pieces_of_names(evidence, sorted(chain(*reported))) - evidence.known.keys()
    return _said_once([x for x in reported if len(x) > 1 or x[0] not in pieces], evidence)


def _said_once(entities: list[list[int]], evidence: Evidence) -> list[list[int]]:
    """The "Holt" in "Holt Kilns Ltd" is no second mention of that firm."""
    wholes, known = evidence.profiles["whole"].tolist(), evidence.known
    pairs = zip(entities, map(set, entities), strict=True)
    return [[i for i in found if wholes[i] not in own or i in known] for found, own in pairs]


def _pieces_of_names(evidence: Evidence, mentions: list[int]) -> set[int]:
    """Such as "Holt" and "Ltd" in "Holt Kilns Ltd". The opening of a name is seldom a mention,
    unless it is an owner, a month or known to the knowledge base."""
    named = ints(mentions)[evidence.profiles["kind"][mentions] == NAME]
    rows = fields(evidence.profiles[named], "start", "end", "possessive", "link")
    names, words, pieces = evidence.names[named].tolist(), evidence.tokens.words, set()
    name_ends: dict[int, int] = {}  # by their starts; a longer mention comes first
    for i, name, (start, end, is_owner, link) in zip(named.tolist(), names, rows, strict=True):
        is_opening = name_ends.get(start, 0) >= end and not words[name_ends[start] - 1][0].isdigit()
        is_form = end - start == 1 and is_legal_form(words[start])
        if is_form or (is_opening and not is_owner and link == NONE):
            pieces.add(i)
        name_ends.setdefault(*name)
    return pieces


def entity_types(entities: list[list[int]], type_scores: np.ndarray, heads: list[int]) -> list[int]:
    """Each head word has one vote, or a contract's many "Tenant"s would make a firm a person."""
    scores = (type_scores - type_scores.max(1, keepdims=True)).clip(_DOUBT)
    best = scores.argmax(1).tolist()

    def vote(members: list[int]) -> int:
        counts = Counter(heads[i] for i in members)
        return int(np.argmax([1 / counts[heads[i]] for i in members] @ scores[members]))

    return [best[members[0]] if len(members) == 1 else vote(members) for members in entities]


def link_details(ranked: list[Candidate], threshold: float) -> tuple[str, LinkDetails]:
    """The link, or "", and the rest. The ranking does not depend on the threshold."""
    runners = tuple((entry.id, round(probability, 4)) for entry, probability in ranked)
    if ranked and ranked[0].probability >= threshold:
        entry = ranked[0].entry
        return entry.id, LinkDetails(
            entry.url, runners[0][1], runners, entry.qid, entry.description
        )
    return "", LinkDetails(candidates=runners)


def mention_records(
    evidence: Evidence,
    entities: list[list[int]],
    types: list[str],
    links: list[str],
    entity_confidences: Floats | None = None,
) -> list[Mention]:
    """Entities are numbered from 1. `types` and `links` have an item for each mention."""
    numbers = [""] * len(types)
    for number, members in enumerate(entities, 1):
        entity = str(number)
        for i in members:
            numbers[i] = entity
    profiles = evidence.profiles
    rows = fields(profiles, "start", "end", "head", "kind", "possessive", "plural", "clausal")
    confidences = evidence.graph.confidences.astype(float).round(3).tolist()
    sureness = [1.0] * len(types) if entity_confidences is None else entity_confidences.tolist()
    names, no_names = _marked_names(evidence), _mere_capitals(evidence, entities, types, links)
    return [
        Mention(
            start,
            end,
            numbers[i],
            types[i],
            links[i],
            head,
            KINDS[NOMINAL if i in no_names else kind],
            possessive=bool(possessive),
            plural=bool(plural),
            confidence=confidences[i],
            name=names.get(i),
            entity_confidence=round(sureness[i], 3),
            clausal=bool(clausal),
        )
        for i, (start, end, head, kind, possessive, plural, clausal) in enumerate(rows)
        if numbers[i]
    ]


def _marked_names(evidence: Evidence) -> dict[int, tuple[int, int]]:
    """By mention: the name that is tagged in it, or all of it if it is a term."""
    profiles = evidence.profiles
    tagged = np.flatnonzero(profiles["is_tagged"].astype(bool) & (profiles["kind"] == NAME))
    names = dict(zip(tagged.tolist(), map(tuple, evidence.names[tagged].tolist()), strict=True))
    if evidence.is_term is not None:
        terms = np.flatnonzero(evidence.is_term)
        names.update(zip(terms.tolist(), profiles[["start", "end"]][terms].tolist(), strict=True))
    return names


def _mere_capitals(
    evidence: Evidence, entities: list[list[int]], types: list[str], links: list[str]
) -> set[int]:
    """Such as "Vice President" and a heading's "Humidity": they look like names, but the tagger
    has found none in them. A date is no tagged name, and it may miss a person who recurs."""
    are_ours = not evidence.is_given and evidence.mentions.classes is None
    if not are_ours:
        return set()
    profiles, time = evidence.profiles, CLASSES.index("TIME")
    chained = {i for members in entities if len(members) > 1 for i in members}

    def is_vouched_for(i: int) -> bool:
        is_someone = profiles["is_personal_name"][i]
        is_stated = profiles["voice"][i] != NONE or i in evidence.known
        return (
            bool((is_someone and i in chained) or is_stated or links[i])
            or class_of(types[i]) == time
        )

    untagged = np.flatnonzero((profiles["kind"] == NAME) & (profiles["is_tagged"] == 0))
    return {i for i in untagged.tolist() if not is_vouched_for(i)}
