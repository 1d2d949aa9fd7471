"""The first stage: a document's grammar and mentions, and the encoder's scores of their pairs."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..encoder.facts import mention_facts
from ..encoder.runtime import Encoder
from ..errors import InputError
from ..layout.tokens import tokens_of
from ..layout.turns import Turn, are_speakers, labels_of, read_transcript
from ..mentions.known import checked_known
from ..mentions.proposals import Proposer, Sources
from ..mentions.reading import Grammar, Mentions, read_parse, read_with_encoder
from ..text.arrays import Bools, Floats, Ints
from ..text.document import BODY_TYPES, PERSON_TYPES, Document, Mention, in_order
from ..text.tokens import Tokens


class Reading(NamedTuple):
    document: Document
    is_given: bool  # the mentions came with the document
    known: list[Mention]
    turns: list[Turn]
    labels: list[Mention]  # of the turns
    tokens: Tokens
    grammar: Grammar
    mentions: Mentions


class Pairs(NamedTuple):
    """Per mention. Without an encoder there are no antecedents, and no opinion of people."""

    facts: Ints
    antecedents: Ints
    logits: Floats
    is_person: Bools | None


def read_documents(
    encoder: Encoder | None,
    documents: Sequence[Document],
    given: bool,
    sources: Sources,
    n_threads: int,
) -> list[Reading]:
    """With `given`, a document's mentions are taken as they are, in order."""
    if encoder is None:
        return [_read_parse(document, given) for document in documents]
    read = partial(_read_text, encoder, given=given, sources=sources, n_threads=n_threads)
    return [
        read([x.document], with_labels=False)[0] if _has_headings(encoder, x) else x
        for x in read(documents, with_labels=True)
    ]


def _has_headings(encoder: Encoder, reading: Reading) -> bool:
    """Whether its speakers' labels are mere headings, as a review's "Pros:" and "Verdict:" are."""
    if reading.is_given or not (reading.turns and reading.turns[0].follows_its_label):
        return False
    may_speak = np.isin(encoder.types, [*PERSON_TYPES, *BODY_TYPES])
    shares = np.exp(reading.mentions.types[:, may_speak]).sum(1).tolist()
    by_span = dict(zip(map(tuple, reading.mentions.spans[:, :2].tolist()), shares, strict=True))
    own = [by_span.get((label.start, label.end), 1.0) for label in reading.labels]
    return bool(may_speak.any()) and not are_speakers(reading.labels, own)


def _read_text(
    encoder: Encoder,
    documents: Sequence[Document],
    *,
    given: bool,
    sources: Sources,
    n_threads: int,
    with_labels: bool,
) -> list[Reading]:
    before, proposers = [], []
    for document in documents:
        known = checked_known(document)
        tokens, turns = read_transcript(document, with_labels=with_labels)
        labels = labels_of(turns)
        required = {(m.start, m.end): m for m in [*labels, *known]}
        spans = in_order(document.mentions if given else required.values())
        before.append((document, given, known, turns, labels, tokens))
        proposers.append(
            Proposer(encoder, sources, document, tokens, spans, labels, find=not given)
        )
    found = read_with_encoder(encoder, proposers, n_threads)
    return [Reading(*first, *rest) for first, rest in zip(before, found, strict=True)]


def _read_parse(document: Document, given: bool) -> Reading:
    known = checked_known(document)
    if not given:
        raise InputError(
            "this model has no encoder, so it cannot find mentions: set given_mentions, "
            "or pass --gold-mentions"
        )
    parsed = read_parse(document, in_order(document.mentions))
    return Reading(document, given, known, [], [], tokens_of(document), *parsed)


def score_pairs(encoder: Encoder | None, reading: Reading, n_threads: int) -> Pairs:
    grammar, mentions = reading.grammar, reading.mentions
    facts = mention_facts(reading.tokens, grammar.sentences, grammar.governors, mentions.spans)
    if encoder is None:
        shape = len(mentions), 0
        return Pairs(facts, np.zeros(shape, np.int32), np.zeros(shape, np.float32), None)
    is_person = np.array([type in PERSON_TYPES for type in encoder.types])
    scored = encoder.antecedents(mentions.vectors, facts, n_threads)
    return Pairs(facts, *scored, is_person[mentions.types.argmax(1)])
