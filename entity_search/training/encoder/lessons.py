"""Turn examples into what one pass of the network takes: windows, and arrays of targets.

Gold's probabilities are 0 and 1. The shipped models put a teacher's in the same arrays.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...encoder.name_labels import N_NAME_LABELS
from ...encoder.runtime import MENTION_WIDTH
from ...encoder.windows import Window
from ...text.arrays import Bools, Floats, Ints, ints
from ...text.tokens import Tokens
from .examples import Coverage, EncoderExample
from .network.shape import Shape

UNKNOWN = -1
NOBODY = 0  # entities are numbered from 1 within each text
N_RIVALS = 3
NEW = -1  # as a rival: the mention opens an entity
VECTOR_SCALE = 16  # of a teacher's vectors, which are in 8 bits
_WORDS_PER_QUOTATION = 3  # what a gold quotation's speaker counts for, however long it is


class WordTargets(NamedTuple):
    """A row for each word. A pointer's target is a place in the word's window."""

    weight: Floats
    sentence: Floats
    anchor: Floats  # UNKNOWN where not every mention is marked; gold's ones come from its mentions
    tag: Ints
    dep: Ints
    governor: Ints
    name_shares: Floats  # a teacher's, by name label
    allowed_names: Bools  # gold's
    speech: Floats
    quoted: Ints  # the entity that says it, by gold
    speaker: Ints  # where it points if its window has no mention of that entity
    speaker_weight: Floats


class MentionTargets(NamedTuple):
    """A row for each mention."""

    spans: Ints  # start, end, and anchor or UNKNOWN; cut to a window, counted through the lesson
    certainty: Floats  # that it is a mention with these bounds; 0 in another scheme than ours
    is_alone: Bools  # in its entity
    entity: Ints
    types: Floats
    gender: Ints
    linkable: Floats
    rivals: Ints  # the entities that it might join, or NEW
    shares: Floats
    vectors: np.ndarray
    is_imitated: Bools  # its vector is a target


class Text(NamedTuple):
    example: EncoderExample
    windows: list[Window]
    weight: float  # of its losses


class Lesson(NamedTuple):
    """Some texts, end to end."""

    tokens: list[Tokens]
    windows: list[Window]
    words: WordTargets
    mentions: MentionTargets  # the last row stands for any false alarm of the network's

    @classmethod
    def of(cls, texts: Sequence[Text], shape: Shape) -> "Lesson":
        words, mentions, n_before = [], [], 0
        for text in texts:
            numbers = _entity_numbers(text.example)
            words.append(_word_targets(text, numbers, shape))
            mentions.append(_mention_targets(text, numbers, shape, n_before))
            n_before += len(text.example.tokens)
        mentions.append(_unknown_mentions(1, shape))
        return cls(
            [text.example.tokens for text in texts],
            [window for text in texts for window in text.windows],
            WordTargets(*map(np.concatenate, zip(*words, strict=True))),
            MentionTargets(*map(np.concatenate, zip(*mentions, strict=True))),
        )


def _entity_numbers(example: EncoderExample) -> dict[str, int]:
    entities = dict.fromkeys([m.entity for m in example.mentions] + (example.quoted or []))
    return {entity: i for i, entity in enumerate(entities, NOBODY + 1)}


def _window_bounds(windows: list[Window]) -> tuple[Ints, Ints]:
    """For each word, where its window starts and ends."""
    bounds = np.array([(window.start, window.end) for window in windows], np.int32)
    starts, ends = np.repeat(bounds, bounds[:, 1] - bounds[:, 0], axis=0).T
    return starts, ends


def _word_targets(text: Text, numbers: dict[str, int], shape: Shape) -> WordTargets:
    example, n_words = text.example, len(text.example.tokens)
    starts, ends = _window_bounds(text.windows)
    is_governor_near = (starts <= example.governors) & (example.governors < ends)

    def floats(values: np.ndarray | float | None) -> Floats:
        return np.full(n_words, UNKNOWN if values is None else values, np.float32)

    quoted = ints(numbers[x] if x else NOBODY for x in example.quoted or [""] * n_words)
    shares = np.zeros((n_words, N_NAME_LABELS), np.float32)
    return WordTargets(
        weight=floats(text.weight),
        sentence=floats(example.is_sentence_start),
        anchor=floats(0 if example.coverage is Coverage.MENTIONS else UNKNOWN),
        tag=_indices(example.tags, shape.tags),
        dep=_indices(example.deps, shape.deps),
        governor=np.where(is_governor_near, example.governors - starts, UNKNOWN),
        name_shares=shares,
        allowed_names=np.ones(shares.shape, bool) if example.names is None else example.names,
        speech=floats(example.speech),
        quoted=quoted,
        speaker=np.arange(n_words, dtype=np.int32) - starts,
        speaker_weight=_speaker_weights(quoted, text.windows),
    )


def _speaker_weights(quoted: Ints, windows: list[Window]) -> Floats:
    weights: list[float] = []
    for window in windows:
        for speaker, run in groupby(quoted[window.start : window.end].tolist()):
            length = len(list(run))
            weights += [0 if speaker == NOBODY else _WORDS_PER_QUOTATION / length] * length
    return np.array(weights, np.float32)


def _mention_targets(
    text: Text, numbers: dict[str, int], shape: Shape, n_before: int
) -> MentionTargets:
    example, mentions = text.example, text.example.mentions
    genders, sizes = example.genders(), Counter(m.entity for m in mentions)
    targets = _unknown_mentions(len(mentions), shape)
    targets.spans[:] = _spans(text, n_before)
    targets.is_alone[:] = [sizes[m.entity] == 1 for m in mentions]
    targets.entity[:] = [numbers[m.entity] for m in mentions]
    targets.gender[:] = [genders.get(m.entity, UNKNOWN) for m in mentions]
    types = _indices([m.type for m in mentions], shape.types)
    targets.certainty[:] = example.coverage is Coverage.MENTIONS
    targets.types[:] = types[:, None] == np.arange(len(shape.types))
    targets.linkable[:] = [example.is_linked.get(m.entity, UNKNOWN) for m in mentions]
    targets.rivals[:, 0] = targets.entity
    return targets


def _spans(text: Text, n_before: int) -> Ints:
    """A mention is cut to the window of its anchor, or failing that of its first word."""
    rows = [(m.start, m.end, UNKNOWN if m.head is None else m.head) for m in text.example.mentions]
    start, end, anchor = np.array(rows, np.int32).reshape(-1, 3).T
    starts, ends = _window_bounds(text.windows)
    home = np.where(anchor == UNKNOWN, start, anchor)
    spans = np.column_stack([np.maximum(start, starts[home]), np.minimum(end, ends[home]), anchor])
    return np.where(spans == UNKNOWN, UNKNOWN, spans + n_before)


def _unknown_mentions(n: int, shape: Shape) -> MentionTargets:
    """Rows that teach only that each opens an entity which nothing joins."""
    shares = np.zeros((n, N_RIVALS), np.float32)
    shares[:, 0] = 1
    return MentionTargets(
        spans=np.zeros((n, 3), np.int32),
        certainty=np.zeros(n, np.float32),
        is_alone=np.ones(n, bool),
        entity=np.full(n, NOBODY, np.int32),
        types=np.zeros((n, len(shape.types)), np.float32),
        gender=np.full(n, UNKNOWN, np.int32),
        linkable=np.full(n, UNKNOWN, np.float32),
        rivals=np.full((n, N_RIVALS), NEW, np.int32),
        shares=shares,
        vectors=np.zeros((n, MENTION_WIDTH), np.int8),
        is_imitated=np.zeros(n, bool),
    )


def _indices(labels: list[str], known: list[str]) -> Ints:
    index = {label: i for i, label in enumerate(known)}
    return ints(index.get(label, UNKNOWN) for label in labels)
