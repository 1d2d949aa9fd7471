"""Let the searches learn from judged names which short, long and like names are of one thing.

The teacher follows GUM, where the "Holt" in "Holt Kilns Ltd" may be a mention too. So it points a
later "Holt" at that piece, and the firm is split. It also joins two parties of a contract.
"""

from dataclasses import replace

import numpy as np

from corpora import entities_of_names
from entity_search.coref.search import ENCODER_SCORES, SET_WEIGHTS, Policy
from entity_search.mentions.codes import NONE
from entity_search.ranking.ranker import Ranker
from entity_search.text.arrays import fields
from entity_search.text.document import Mention
from entity_search.training.aligned_documents import AlignedDocument

_EVIDENT = {"same_entry": 12.0, "same_core": 8.0, "acronym_match": 4.0}  # so they were not judged
_UNLEARNED = Policy(None, Ranker(dict.fromkeys(ENCODER_SCORES, 1.0) | SET_WEIGHTS | _EVIDENT), 1)


def without_plain_names(taught: AlignedDocument) -> AlignedDocument:
    """The teacher's entities teach all but those."""
    others = np.flatnonzero(taught.evidence.profiles["is_plain_name"] == 0)
    return replace(taught, teaching=frozenset(others.tolist()))


def with_judged_entities(document: AlignedDocument) -> AlignedDocument:
    """Only the judged names teach. Any other mention goes where the encoder points it, and what
    stands before an entity's first name goes with that name.

    The "Holt" in "Holt Kilns" is left alone, as the search mostly leaves it. So a later "Holt"
    learns to choose the whole over that piece.
    """
    judged, graph = _judged_names(document), document.evidence.graph
    antecedents = _UNLEARNED(graph).chosen().tolist()
    entities, first_names = [str(i) for i in range(len(antecedents))], dict[str, str]()
    for i in graph.order.tolist():
        entities[i] = entities[antecedents[i]]
        if i in judged:
            if entities[i].isdigit():
                first_names.setdefault(entities[i], judged[i])
            entities[i] = judged[i]
    entities = [first_names.get(entity, entity) for entity in entities]
    golds, teaching = list[Mention | None](), set(judged)
    for i, (start, end, whole) in enumerate(fields(graph.profiles, "start", "end", "whole")):
        is_said_twice = whole != NONE and entities[whole] == entities[i]
        golds.append(Mention(start, end, f"piece {i}" if is_said_twice else entities[i]))
        if is_said_twice or (whole != NONE and whole not in judged):
            teaching.discard(i)
    # As a familiar document it stays out of the folds, which need all of a text's entities.
    return replace(document, gold_mentions=golds, is_familiar=True, teaching=frozenset(teaching))


def _judged_names(document: AlignedDocument) -> dict[int, str]:
    """By mention, its entity."""
    evidence, marked = document.evidence, document.gold.project(document.shown)
    profiles = evidence.profiles
    named = np.flatnonzero(profiles["is_plain_name"] | profiles["is_personal_name"])
    names = map(tuple, evidence.names[named].tolist())
    entities = entities_of_names(marked, evidence.tokens.words, names)
    return {i: entity for i, entity in zip(named.tolist(), entities, strict=True) if entity}
