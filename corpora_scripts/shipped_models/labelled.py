"""The labelled corpora that the shipped encoders learn from. No text here is non-commercial."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import corpora
from corpora.winobias import read_winobias
from entity_search.spacy_io.tokenizer import retokenize
from entity_search.text.document import Document
from entity_search.training.encoder.examples import Coverage, EncoderExample

from . import name_targets
from .speech_targets import with_quotations, with_speech_from_trees

LITBANK_TYPES = {"PER": "PERSON", "FAC": "PLACE", "LOC": "PLACE", "GPE": "PLACE", "VEH": "OBJECT"}
REDOCRED_TYPES = {"PER": "PERSON", "LOC": "PLACE", "ORG": "ORGANIZATION", "MISC": "OTHER"}
_MIN_CHARACTER_MENTIONS = 3


class Labelled(NamedTuple):
    gum: list[EncoderExample]
    excerpts: list[EncoderExample]  # of GUM: one to three sentences, as people first try
    litbank: list[EncoderExample]
    gap: list[EncoderExample]
    winobias: list[EncoderExample]
    tne: list[EncoderExample]
    redocred: list[EncoderExample]

    @classmethod
    def read(cls, root: Path) -> "Labelled":
        gum = [
            _gum(document) for document in corpora.read_gum(root / "gum", "train", commercial=True)
        ]
        books = corpora.read_litbank_split(root / "litbank", "train", join_predicates=True)
        return cls(
            gum,
            [excerpt for example in gum for excerpt in _excerpts(example)],
            [_litbank(book) for book in books],
            [_partial(document) for document in corpora.read_gap(root / "gap", "development")],
            [_partial(document) for document in read_winobias(root / "winobias", "dev")],
            [_partial(document) for document in corpora.read_tne(root / "tne", "train")],
            [_redocred(document) for document in corpora.read_redocred(root / "redocred", "dev")],
        )

    def fingerprints(self) -> list[str]:
        """Of the texts that someone might train on again."""
        return [example.tokens.fingerprint() for example in self.gum + self.litbank + self.redocred]


def _partial(document: Document) -> EncoderExample:
    return EncoderExample.of(document, Coverage.ENTITIES)


def _gum(document: Document) -> EncoderExample:
    example = with_speech_from_trees(EncoderExample.of(retokenize(document), Coverage.MENTIONS))
    is_linked = {id: any(m.link for m in members) for id, members in document.entities().items()}
    return replace(example, names=name_targets.from_proper_nouns(example), is_linked=is_linked)


def _excerpts(example: EncoderExample) -> Iterator[EncoderExample]:
    assert example.is_sentence_start is not None
    random = Random(len(example.tokens))
    sentences = np.cumsum(example.is_sentence_start)
    first = 1
    while first <= sentences[-1]:
        end = first + random.randint(1, 3)
        yield example.select((first <= sentences) & (sentences < end))
        first = end


def _litbank(book: Document) -> EncoderExample:
    """A person who is mentioned again and again is a character, whom no page is about.

    Only names keep their types. Things are not marked, so every noun in a novel would seem to be
    a person or a place.
    """
    characters = [
        id
        for id, members in book.entities().items()
        if members[0].type == "PER" and len(members) >= _MIN_CHARACTER_MENTIONS
    ]
    book.mentions = [
        replace(m, type=LITBANK_TYPES.get(m.type, "") if m.kind == "name" else "")
        for m in book.mentions
    ]
    document = retokenize(book)
    example = with_quotations(_partial(document), document.quotations)
    return replace(example, is_linked=dict.fromkeys(characters, False))


def _redocred(document: Document) -> EncoderExample:
    """Times and numbers are no names. The chains of other things are too noisy to learn from."""
    document = retokenize(document)
    names = [
        replace(m, type=REDOCRED_TYPES[m.type])
        for m in document.mentions
        if m.type in REDOCRED_TYPES
    ]
    example = _partial(replace(document, mentions=[m for m in names if m.type != "OTHER"]))
    return replace(example, names=name_targets.from_spans(len(document), names))
