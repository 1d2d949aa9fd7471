"""What an encoder makes of labelled passages, kept on disk for its name tagger to learn from."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from entity_search.encoder.files import LABEL_WEIGHTS, TAGGER
from entity_search.encoder.runtime import Encoder
from entity_search.files.outputs import replacing
from entity_search.files.storage import digest
from entity_search.layout.tokens import tokens_of
from entity_search.names.ents import FIRST, INNER, LABELS, LAST, ONLY, OUTSIDE
from entity_search.text.document import Document

from .name_variants import rare_forms, short_forms, typed_forms, with_variants
from .paired_names import with_pairs_joined

NO_LABEL = -100


class Lesson(NamedTuple):
    """A row for each word of a window."""

    states: np.ndarray
    lexical: np.ndarray
    shapes: np.ndarray
    places: np.ndarray
    labels: np.ndarray


def fingerprint(encoder: Encoder) -> str:
    """Of all but its tagger."""
    own = sorted(encoder.files.keys() - {TAGGER, LABEL_WEIGHTS})
    return digest(b"".join(encoder.files[name] for name in own))[:16]


def shard_lessons(encoder: Encoder, shard: list[Document], folder: Path) -> list[Lesson]:
    """`folder` is the encoder's own. The passages and their variants are read only once."""
    random = Random(shard[0].id)
    lessons = []
    for variants in with_variants, rare_forms, short_forms, typed_forms:
        if documents := [variant for passage in shard for variant in variants(passage, random)]:
            lessons += _lessons(encoder, documents, folder)
    return lessons


def _lessons(encoder: Encoder, documents: list[Document], folder: Path) -> list[Lesson]:
    path = folder / f"{digest(ascii([x.text for x in documents]).encode())[:16]}.npz"
    if not path.exists():
        windows = [window for document in documents for window in _read(encoder, document)]
        columns = list(map(np.concatenate, zip(*windows, strict=True)))
        with replacing(path) as new, new.open("wb") as file:
            np.savez(file, *columns, np.cumsum([len(window[0]) for window in windows])[:-1])
    with np.load(path) as arrays:
        *columns, cuts = arrays.values()
    columns += map(np.concatenate, zip(*map(_targets, documents), strict=True))
    return list(map(Lesson, *(np.split(column, cuts) for column in columns)))


def _read(encoder: Encoder, document: Document) -> Iterator[tuple[np.ndarray, ...]]:
    for window in encoder.windows(tokens_of(document)):
        words, shapes = encoder.words(window), window.shapes[window.firsts].astype(np.int64)
        yield words.states.astype(np.float16), words.lexical.astype(np.float16), shapes


def _targets(document: Document) -> tuple[np.ndarray, np.ndarray]:
    places, labels = np.full(len(document), OUTSIDE), np.full(len(document), NO_LABEL)
    for start, end, label in with_pairs_joined(document):
        places[start:end] = [FIRST, *[INNER] * (end - start - 2), LAST] if end > start + 1 else ONLY
        labels[start:end] = LABELS.index(label)
    return places, labels
