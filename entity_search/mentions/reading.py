"""A document's grammar and mentions, read by the encoder or taken from its own parse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..encoder.runtime import Encoder, WordScores, in_threads
from ..encoder.windows import Window
from ..english.lexicon import GENDERS
from ..errors import InputError
from ..text.arrays import Bools, Floats, Ints, ints
from ..text.document import Document, Mention
from ..text.tokens import PARAGRAPH
from .name_tagging import NOTHING_TAGGED, Tagged
from .proposals import Proposals, Proposer, given_sentences, starting_in

_GROUP_WORDS = 300  # in the windows that are read together
_LONG = 30_000  # words, beyond which the mentions' vectors are kept in half precision


class Speech(NamedTuple):
    """Per word, what an encoder of the second generation says of quotations."""

    logits: Floats  # that it is in someone's quoted speech
    speakers: Ints  # the anchor of who most likely says it
    shares: Floats  # how likely that is


class Grammar(NamedTuple):
    """Per word. The encoder's governors need not form a tree."""

    tags: list[str]
    deps: list[str]
    governors: Ints
    sentences: Ints
    names: Ints | None = None  # not per word: the proper names that are tagged or known
    speech: "Speech | None" = None
    tagged: Tagged = NOTHING_TAGGED  # not per word


@dataclass(frozen=True)
class Mentions:
    """A row for each mention, by start and then longer first."""

    spans: Ints  # start, end, anchor
    heads: Ints
    confidences: Floats
    vectors: np.ndarray
    types: Floats  # log-probabilities of the encoder's types
    genders: Floats
    linkable: Floats | None = None  # the logit that Wikipedia has it, if the encoder says
    classes: Floats | None = None  # a span finder's logits; all 0 where it did not find the span

    def __len__(self) -> int:
        return len(self.spans)

    def to_keep(self, *, with_vectors: bool) -> "Mentions":
        """Once the pairs are scored, half precision is enough."""
        vectors = self.vectors if with_vectors else self.vectors[:, :0].copy()
        return replace(self, vectors=vectors.astype(np.float16, copy=False))


class _Read(NamedTuple):
    """What one window shows, or all of them end to end. Positions count the document's words."""

    tags: Ints  # per word
    deps: Ints
    governors: Ints
    is_start: Bools
    speech: Floats
    speakers: Ints
    speaker_shares: Floats
    names: Ints  # per name: start, end
    tagged_spans: Ints  # per name or amount that is tagged
    tagged_labels: Floats
    spans: Ints  # per mention
    confidences: Floats
    vectors: np.ndarray
    types: Floats
    genders: Floats
    linkable: Floats
    classes: Floats


class _Job(NamedTuple):
    proposer: Proposer
    windows: list[Window]


def read_with_encoder(
    encoder: Encoder, proposers: Sequence[Proposer], n_threads: int
) -> Iterator[tuple[Grammar, Mentions]]:
    """There is a proposer for each document."""

    def read(jobs: list[_Job]) -> list[tuple[Proposer, _Read]]:
        """One step at a time for them all, so that its weights stay in the processor's cache."""
        blocks = [[(encoder.words(window), window) for window in job.windows] for job in jobs]
        proposed = [job.proposer(block) for job, block in zip(jobs, blocks, strict=True)]
        return [
            (job.proposer, _scored(job.proposer, *window_read, proposals))
            for job, block, of_block in zip(jobs, blocks, proposed, strict=True)
            for window_read, proposals in zip(block, of_block, strict=True)
        ]

    jobs = (_Job(proposer, block) for proposer in proposers for block in proposer.blocks())
    groups = in_threads(read, _grouped(jobs, _GROUP_WORDS // n_threads), n_threads)
    for proposer, own in groupby(chain.from_iterable(groups), key=itemgetter(0)):
        yield _described(proposer, _end_to_end(part for _, part in own))


def _grouped(jobs: Iterable[_Job], n_words: int) -> Iterator[list[_Job]]:
    group, room = [], n_words
    for job in jobs:
        group.append(job)
        room -= job.windows[-1].end - job.windows[0].start
        if room <= 0:
            yield group
            group, room = [], n_words
    if group:
        yield group


def _scored(proposer: Proposer, words: WordScores, window: Window, proposals: Proposals) -> _Read:
    spans, confidences, names, classes, tagged = proposals
    offset = window.start
    whole = spans + offset  # a given mention may run on into the next window
    given_ends = starting_in(window, proposer.given)[:, 1]
    whole[: len(given_ends), 1] = given_ends
    order = np.lexsort((-whole[:, 1], whole[:, 0]))
    scored = proposer.encoder.mentions(words, spans[order])
    return _Read(
        words.tag.argmax(1),
        words.dep.argmax(1),
        words.governor.argmax(1) + offset,
        words.sentence > 0,
        *_speech(words, offset),
        names + offset,
        tagged.spans + offset,
        tagged.labels,
        whole[order],
        confidences[order],
        scored.vectors.astype(np.float16) if len(proposer.tokens) > _LONG else scored.vectors,
        scored.types,
        scored.genders,
        np.zeros(0, np.float32) if scored.linkable is None else scored.linkable,
        classes[order],
    )


def _end_to_end(parts: Iterable[_Read]) -> _Read:
    """The vectors are moved as they come. Kept by window, a novel's would be in memory twice."""
    others, vectors = [], bytearray()
    for part in parts:
        vectors += part.vectors.tobytes()
        others.append(part._replace(vectors=part.vectors[:0].copy()))
    whole = _Read(*map(np.concatenate, zip(*others, strict=True))) if others[1:] else others[0]
    shape = len(whole.spans), whole.vectors.shape[1]
    return whole._replace(vectors=np.frombuffer(vectors, whole.vectors.dtype).reshape(shape))


def _described(proposer: Proposer, whole: _Read) -> tuple[Grammar, Mentions]:
    encoder, tokens = proposer.encoder, proposer.tokens
    grammar = Grammar(
        [encoder.tags[i] for i in whole.tags.tolist()],
        [encoder.deps[i] for i in whole.deps.tolist()],
        whole.governors.astype(np.int32),
        np.cumsum(whole.is_start | (tokens.gaps == PARAGRAPH), dtype=np.int32) - 1,
        whole.names,
        Speech(whole.speech, whole.speakers, whole.speaker_shares) if len(whole.speech) else None,
        Tagged(whole.tagged_spans, whole.tagged_labels),
    )
    spans, heads = whole.spans, _heads(grammar, whole.spans)
    if not proposer.find:
        pairs = zip(proposer.given_heads, heads, strict=True)
        heads = ints(found if given is None else given for given, found in pairs)
    scores = whole.confidences, whole.vectors, whole.types, whole.genders
    linkable = whole.linkable if len(whole.linkable) else None
    classes = whole.classes if proposer.sources.finder else None
    return grammar, Mentions(spans, heads, *scores, linkable, classes)


def _speech(words: WordScores, offset: int) -> Speech:
    if words.speech is None:
        return Speech(np.zeros(0, np.float32), ints([]), np.zeros(0, np.float32))
    return Speech(words.speech, words.speaker.argmax(1) + offset, np.exp(words.speaker.max(1)))


def read_parse(document: Document, given: list[Mention]) -> tuple[Grammar, Mentions]:
    """The papers' setting: given mentions, and the grammar of the document's own trees."""
    if not (document.tags and document.deps):
        raise InputError(
            "this model has no encoder, so it needs tags and a dependency parse: put a parser "
            "before it in the pipeline, pass --parser, or use a corpus with trees"
        )
    grammar = Grammar(
        document.tags, document.deps, ints(document.governors), given_sentences(document)
    )
    spans = np.array([(m.start, m.end, document.head(m)) for m in given], np.int32).reshape(-1, 3)
    nothing = np.zeros((len(spans), 0), np.float32)
    genders = np.zeros((len(spans), len(GENDERS)), np.float32)
    ones = np.ones(len(spans), np.float32)
    return grammar, Mentions(spans, spans[:, 2].copy(), ones, nothing, nothing, genders)


def _heads(grammar: Grammar, spans: Ints) -> Ints:
    """The anchor; but a coordination, anchored on its conjunction, has its first conjunct's."""
    heads = spans[:, 2].copy()
    for i, (start, end, anchor) in enumerate(spans.tolist()):
        if grammar.tags[anchor] in ("CC", ",", "SYM", "HYPH"):
            governors = grammar.governors[start:anchor]
            is_top = (governors < start) | (governors >= end) | (governors == range(start, anchor))
            heads[i] = start + is_top.argmax() if is_top.any() else max(start, anchor - 1)
    return heads
