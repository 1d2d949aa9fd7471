"""Mend the entities that the teacher is known to get wrong, before the searches learn from them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from entity_search.english.lexicon import PRONOUNS
from entity_search.mentions.codes import NONE
from entity_search.text.document import Mention
from entity_search.training.aligned_documents import AlignedDocument

_I, _HE, _SHE = (PRONOUNS[word].lemma for word in ("i", "he", "she"))


def joined_by_links(document: AlignedDocument) -> AlignedDocument:
    """It has no knowledge base, and often parts "Britain" from "the United Kingdom".

    Names with one sure link are joined, unless regions tell them apart. So is one that the teacher
    takes for no mention, as "NASA" in "NASA engineers", since we report it.
    """
    profiles, golds = document.evidence.profiles, list(document.gold_mentions)
    rows = profiles[["sure_link", "qualifier", "start", "end"]].tolist()
    regions: defaultdict[int, set[int]] = defaultdict(set)
    for link, qualifier, _, _ in rows:
        regions[link] |= {qualifier} - {NONE}
    firsts: dict[int, str] = {}  # the first entity with each link
    joined: dict[str, str] = {}
    for i, (link, _, start, end) in enumerate(rows):
        if link != NONE and len(regions[link]) < 2:
            gold = golds[i] = golds[i] or Mention(start, end, f"name {i}")
            entity = joined.get(gold.entity, gold.entity)
            joined.setdefault(gold.entity, firsts.setdefault(link, entity))
    document = replace(document, gold_mentions=golds)
    return _with_entities(document, [joined.get(x, x) for x in _entities(document)])


def parted(document: AlignedDocument) -> AlignedDocument:
    """It joins "Python 2" with "Python 3", and an "I" with a "she" that the same voice says."""
    profiles, entities = document.evidence.profiles, _entities(document)
    voices = profiles[["speaker", "quote"]].tolist()
    told_of, codes = set(), defaultdict(set)
    for entity, voice, profile in zip(entities, voices, profiles, strict=True):
        if profile["pronoun"] in (_HE, _SHE):
            told_of.add((entity, voice))
        if profile["code"] != NONE:
            codes[entity].add(profile["code"])
    for i, (entity, voice, profile) in enumerate(zip(entities, voices, profiles, strict=True)):
        if profile["pronoun"] == _I and (entity, voice) in told_of:
            entities[i] = f"{entity} as {voice}"
        elif len(codes[entity]) > 1 and profile["code"] in codes[entity]:
            entities[i] = f"{entity} number {profile['code']}"
    return _with_entities(document, entities)


def _entities(document: AlignedDocument) -> list[str]:
    return [gold.entity if gold else "" for gold in document.gold_mentions]


def _with_entities(document: AlignedDocument, entities: Sequence[str]) -> AlignedDocument:
    pairs = zip(document.gold_mentions, entities, strict=True)
    return replace(document, gold_mentions=[m and replace(m, entity=x) for m, x in pairs])
