"""Choose the mentions of each window: from the encoder, a knowledge base and a span finder."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..encoder.runtime import Encoder, WordScores
from ..encoder.windows import Window
from ..text.arrays import Floats, Ints
from ..text.document import Document, Mention
from ..text.tokens import Tokens
from ._draft import Draft
from .gazetteer import Gazetteer, Tags
from .name_tagging import Tagged, tag_names
from .own_spans import OwnSpans, Scored, only_given, with_found
from .span_features import word_features
from .span_finder import SpanFinder

_PROPER_TAGS = ("NNP", "NNPS")
_NOUN_TAGS = (*_PROPER_TAGS, "NN", "NNS", "CC")  # a conjunction anchors "Holt and Marsh"
_N_COMPARED = 8  # windows, within which a span finder's terms are looked for again


class Sources(NamedTuple):
    """What proposes mentions besides the encoder."""

    gazetteer: Gazetteer | None = None
    finder: SpanFinder | None = None


class Proposals(NamedTuple):
    """Of one window, counted from its first word. The given mentions come first."""

    spans: Ints  # start, end, anchor
    confidences: Floats
    names: Ints  # not per mention: the proper names that are tagged or known
    classes: Floats  # the finder's logits, all 0 for a span that is not of its scheme
    tagged: Tagged


class Proposer:
    """`given` is in order. With `find`, the mentions that are detected are added to it.

    Those keep within paragraphs, within the sentences that the document came with, and out of
    the given mentions that are a transcript's `labels`.
    """

    def __init__(
        self,
        encoder: Encoder,
        sources: Sources,
        document: Document,
        tokens: Tokens,
        given: Sequence[Mention],
        labels: Sequence[Mention],
        *,
        find: bool,
    ) -> None:
        self.encoder, self.sources, self.tokens, self.find = encoder, sources, tokens, find
        self.given, self._labels = _bounds(given), _bounds(labels)
        self.given_heads = [mention.head for mention in given]
        self._upstream_names = np.array(document.names, np.int32).reshape(-1, 2)
        self._marks = paired_marks(tokens)
        self._segments = given_sentences(document) + tokens.paragraphs

    def blocks(self) -> Iterator[list[Window]]:
        """The document's windows, in the runs whose mentions are chosen together."""
        windows = iter(self.encoder.windows(self.tokens))
        while block := list(islice(windows, _N_COMPARED if self.sources.finder else 1)):
            yield block

    def __call__(self, read: Sequence[tuple[WordScores, Window]]) -> list[Proposals]:
        """For each window of one block."""
        if self.sources.finder:
            return self._with_finder(self.sources.finder, read)
        propose = self._detected if self.find else self._only
        return [propose(words, window, _within(window, self.given)) for words, window in read]

    def _with_finder(
        self, finder: SpanFinder, read: Sequence[tuple[WordScores, Window]]
    ) -> list[Proposals]:
        block = []
        for words, window in read:
            scores = finder.word_scores(word_features(self.encoder, words, self.tokens, window))
            block.append(Scored(words, window, _within(window, self.given), scores))
        if self.find:
            owns = with_found(finder, block, self.tokens, self._segments)
        else:
            owns = only_given(finder, block)
        propose = self._detected if self.find and not finder.scheme.has_chains else self._only
        return [
            _with_own(propose(words, window, own.spans), own)
            for (words, window), own in zip(read, owns, strict=True)
        ]

    def _only(self, words: WordScores, window: Window, required: Ints) -> Proposals:
        spans, confidences = Draft(words, required).arrays()
        tagged, tags = self._tagged(words, window)
        return Proposals(spans, confidences, tags.names, _no_classes(spans), tagged)

    def _detected(self, words: WordScores, window: Window, required: Ints) -> Proposals:
        """The encoder's mentions, fitted to the names of each source: the surest source first."""
        segments = self._segments[window.start : window.end]
        draft = Draft(words, required)
        draft.detect(_within(window, self._labels), segments)

        tagged, tags = self._tagged(words, window)
        known = _apart_from(required, self._known(window, tags, segments))
        names = np.concatenate([_apart_from(known, tags.names), known])
        upstream = _within(window, self._upstream_names)

        draft.drop_wrong_cuts(known.tolist())
        grammar = tags.likeliest, words.governor.argmax(1)
        for source, anchor_tags in (known, None), (names, _NOUN_TAGS), (upstream, _PROPER_TAGS):
            draft.cover(_apart_from(required, source).tolist(), *grammar, anchor_tags)
        if len(self._marks):
            draft.pair_marks(self._marks_within(window, segments).tolist())
        spans, confidences = draft.arrays()
        return Proposals(spans, confidences, names, _no_classes(spans), tagged)

    def _known(self, window: Window, tags: Tags, segments: Ints) -> Ints:
        gazetteer = self.sources.gazetteer
        return gazetteer(self.tokens, window, tags, segments) if gazetteer else tags.names[:0]

    def _marks_within(self, window: Window, segments: Ints) -> Ints:
        """The pairs that lie within one of the window's segments."""
        marks = starting_in(window, self._marks) - window.start
        marks = marks[marks[:, 1] < len(segments)]
        return marks[segments[marks[:, 0]] == segments[marks[:, 1]]]

    def _tagged(self, words: WordScores, window: Window) -> tuple[Tagged, Tags]:
        tagged, name_shares = tag_names(self.encoder, words, window, self.tokens, self._segments)
        likeliest = list(map(self.encoder.tags.__getitem__, words.tag.argmax(1).tolist()))
        names = tagged.names(self.tokens.words[window.start : window.end])
        return tagged, Tags(likeliest, name_shares, names)


def paired_marks(tokens: Tokens) -> Ints:
    """For each closed pair of quotation marks or brackets, in order: their places, and the end of
    its words."""
    words, opened = tokens.words, []
    pairs = [(x.start, x.end - 1) for x in tokens.quoted if x.is_closed]
    for i in [i for i, word in enumerate(words) if word in ("(", ")")]:
        if words[i] == "(":
            opened.append(i)
        elif opened:
            pairs.append((opened.pop(), i))
    rows = [(first, last, last - (words[last - 1] in (",", "."))) for first, last in sorted(pairs)]
    return np.array(rows, np.int32).reshape(-1, 3)


def given_sentences(document: Document) -> Ints:
    """Per word; all 0 if the document has no sentences."""
    if not document.sentence_starts:
        return np.zeros(len(document), np.int32)
    n_begun = np.searchsorted(document.sentence_starts, np.arange(len(document)), side="right")
    return (n_begun - 1).clip(0).astype(np.int32)


def starting_in(window: Window, bounds: Ints) -> Ints:
    first, last = bounds[:, 0].searchsorted((window.start, window.end))
    return bounds[first:last]


def _with_own(proposals: Proposals, own: OwnSpans) -> Proposals:
    """Its first spans are the finder's."""
    proposals.confidences[: len(own.spans)] = own.shares
    classes = np.zeros((len(proposals.spans), own.classes.shape[1]), np.float32)
    classes[: len(own.spans)] = own.classes
    return proposals._replace(classes=classes)


def _no_classes(spans: Ints) -> Floats:
    return np.zeros((len(spans), 0), np.float32)


def _bounds(mentions: Sequence[Mention]) -> Ints:
    return np.array([(m.start, m.end) for m in mentions], np.int32).reshape(-1, 2)


def _within(window: Window, bounds: Ints) -> Ints:
    """The sorted spans that start in a window, cut to it and counted from its first word."""
    if not len(bounds):
        return bounds
    return starting_in(window, bounds).clip(max=window.end) - window.start


def _apart_from(required: Ints, names: Ints) -> Ints:
    if not len(required):
        return names
    overlaps = (names[:, :1] < required[:, 1]) & (required[:, 0] < names[:, 1:])
    return names[~overlaps.any(1)]
