"""Let an encoder label a text for its students."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from entity_search.encoder.facts import mention_facts
from entity_search.encoder.name_labels import BEGINS, CONTINUES
from entity_search.encoder.runtime import MENTION_WIDTH, Encoder
from entity_search.encoder.windows import Window
from entity_search.layout.turns import read_transcript
from entity_search.mentions._draft import Draft
from entity_search.text.arrays import Floats, Ints
from entity_search.text.document import Document, Mention
from entity_search.text.tokens import PARAGRAPH
from entity_search.training.encoder.examples import Coverage
from entity_search.training.encoder.lessons import N_RIVALS, NEW, VECTOR_SCALE

from .soft_labels import SoftMentions, SoftWords, Taught

_SURE = 0.4
_NOVELS_BIAS = 20  # how much too likely the teacher thinks it that a thing is a person or a place
_LINKED_LABELS = [
    labels[type] for labels in (BEGINS, CONTINUES) for type in ("PERSON", "PLACE", "ORGANIZATION")
]


class _Scores(NamedTuple):
    """Of one window, or of all end to end."""

    sentence: Floats  # per word
    anchor: Floats
    name: Floats
    speech: Floats
    speaker: Ints
    tags: Ints
    deps: Ints
    governors: Ints
    spans: Ints  # per mention
    vectors: Floats
    types: Floats
    linkable: Floats


def model_labelled(teacher: Encoder, document: Document) -> Taught:
    """Where the document has gold mentions, their chains or links overrule the teacher's."""
    tokens, _ = read_transcript(document)
    windows = [_read(teacher, window, tokens.paragraphs) for window in teacher.windows(tokens)]
    scores = _Scores(*map(np.concatenate, zip(*windows, strict=True)))
    if document.id.startswith("novels/"):
        is_common = [not teacher.tags[x].startswith("NNP") for x in scores.tags[scores.spans[:, 2]]]
        scores.types[is_common] = unbiased(scores.types[is_common], teacher.types)
    is_start = (scores.sentence > 0.5) | (tokens.gaps == PARAGRAPH)
    facts = mention_facts(tokens, is_start.cumsum(), scores.governors, scores.spans)
    antecedents, logits = teacher.antecedents(scores.vectors, facts, 1)
    rivals, shares, entities = _entities(antecedents, logits, _chains(document, scores))
    types = [teacher.types[i] for i in scores.types.argmax(1)]
    rows = np.full(len(tokens), -1, np.int32)
    rows[scores.spans[:, 2]] = np.arange(len(scores.spans))
    vectors = (scores.vectors[:, :MENTION_WIDTH] * VECTOR_SCALE).round().clip(-127, 127)
    return Taught(
        tokens,
        [
            Mention(start, end, str(entity), type, head=anchor)
            for (start, end, anchor), entity, type in zip(
                scores.spans.tolist(), entities, types, strict=True
            )
        ],
        Coverage.MENTIONS,
        is_start,
        [teacher.tags[i] for i in scores.tags],
        [teacher.deps[i] for i in scores.deps],
        scores.governors.astype(np.int32),
        soft_words=SoftWords(
            scores.sentence.astype(np.float16),
            scores.anchor.astype(np.float16),
            scores.name.astype(np.float16),
            scores.speech.astype(np.float16),
            scores.speaker.astype(np.int32),
            rows,
        ),
        soft_mentions=SoftMentions(
            scores.types.astype(np.float16),
            scores.linkable.astype(np.float16),
            rivals,
            shares.astype(np.float16),
            vectors.astype(np.int8),
        ),
    )


def unbiased(shares: Floats, types: list[str]) -> Floats:
    """The teacher learned types from LitBank, which marks little but people and places. So in a
    novel it takes a face for the one, and a chair for the other."""
    odds = shares / np.where(np.isin(types, ["PERSON", "PLACE"]), _NOVELS_BIAS, 1)
    return odds / odds.sum(1, keepdims=True)


def as_document(document: Document, labels: Taught) -> Document:
    """The text with the mentions that its teacher is fairly sure of, as if they were gold."""
    return replace(document, mentions=sure_mentions(labels))


def sure_mentions(labels: Taught) -> list[Mention]:
    """A doubtful "Orla and Tobin" counts too if anything refers to it, as it does in GUM."""
    shares, sizes = labels.soft_words.anchor, Counter(m.entity for m in labels.mentions)
    return [
        m
        for m in labels.mentions
        if shares[m.head] >= _SURE or (labels.tags[m.head_or_last] == "CC" and sizes[m.entity] > 1)
    ]


def _read(teacher: Encoder, window: Window, paragraphs: Ints) -> _Scores:
    words = teacher.words(window)
    nothing = np.zeros((0, 2), np.int32)
    draft = Draft(words, nothing)
    draft.detect(nothing, paragraphs[window.start : window.end])
    spans, _ = draft.arrays()
    spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
    mentions = teacher.mentions(words, spans)
    return _Scores(
        expit(words.sentence),
        expit(words.anchor),
        np.exp(words.name),
        expit(words.speech),
        words.speaker.argmax(1) - np.arange(len(words.speaker)),
        words.tag.argmax(1),
        words.dep.argmax(1),
        words.governor.argmax(1) + window.start,
        spans + window.start,
        mentions.vectors,
        np.exp(mentions.types),
        expit(mentions.linkable),
    )


def _chains(document: Document, scores: _Scores) -> list[str]:
    """Each mention's gold chain, or "". A gold span is that of the shortest mention that holds
    it and is anchored in it.

    A link counts only on the name of a person, a place or a body. A page about a thing's office or
    its kind is another page, though the two corefer.
    """
    starts, ends, anchors = scores.spans.T
    is_named = scores.name[anchors][:, _LINKED_LABELS].sum(1) > 0.5
    chains = [""] * len(starts)
    for gold in document.mentions:
        is_anchored = (gold.start <= anchors) & (anchors < gold.end)
        if gold.link:
            is_anchored &= is_named
        fits = np.flatnonzero(is_anchored & (starts <= gold.start) & (gold.end <= ends))
        if len(fits):
            chains[fits[(ends - starts)[fits].argmin()]] = gold.entity
    return chains


def _entities(
    antecedents: Ints, logits: Floats, chains: list[str]
) -> tuple[Ints, Floats, list[int]]:
    """From left to right, each mention joins the entity that has most of its probability.

    Returns each one's rivals, their shares, and its entity, which is numbered by its first mention.
    """
    rivals = np.full((len(chains), N_RIVALS), NEW, np.int32)
    shares = np.zeros(rivals.shape, np.float32)
    probabilities = softmax(np.pad(logits, ((0, 0), (1, 0))), axis=1).tolist()
    entities: list[int] = []
    entity_of_chain: dict[str, int] = {}
    for i, chain in enumerate(chains):
        masses: defaultdict[int, float] = defaultdict(float, {NEW: probabilities[i][0] + 1e-6})
        for j, probability in zip(antecedents[i].tolist(), probabilities[i][1:], strict=True):
            masses[entities[j] if j >= 0 else NEW] += probability
        options = sorted(masses, key=masses.__getitem__, reverse=True)
        if chain in entity_of_chain:
            options, masses[entity_of_chain[chain]] = [entity_of_chain[chain]], 1.0
        elif chain:
            options = [entity for entity in options if entity not in entity_of_chain.values()]
        best = options[:N_RIVALS]
        rivals[i, : len(best)], shares[i, : len(best)] = best, [masses[entity] for entity in best]
        entities.append(i if best[0] == NEW else best[0])
        if chain:
            entity_of_chain[chain] = entities[i]
    return rivals, shares / shares.sum(1, keepdims=True), entities
