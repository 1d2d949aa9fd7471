"""Keep a document's tags, sentences and turns, for names, edits and tables to read."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .encoder.shipped import shipped_encoder
from .layout.prose import Prose
from .layout.turns import Turn, read_transcript
from .names.display import Names
from .text.arrays import Bools
from .text.document import Document
from .text.tokens import PARAGRAPH, Tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc


def tagged(document: Document) -> Document:
    """A corpus's document or an old Doc's, with whichever of the three it lacks.

    What the analyser returns has them all, and comes back as it is.
    """
    has_grammar = bool(document.tags and document.sentence_starts)
    if not len(document) or (has_grammar and document.turns is not None):
        return document
    prose = Prose(document)
    tokens, turns = read_transcript(prose.document)
    tags, opens_sentence = ([], np.zeros(0, bool)) if has_grammar else _read(tokens)
    return prose.original_with_tags(with_tags(prose.document, tags, opens_sentence, turns))


def names_in(doc: "Doc | Document") -> Names:
    """Those of the entities that the component has found, or that a corpus has."""
    if not isinstance(doc, Document):
        from .spacy_io.reading import read_record

        doc = read_record(doc)
    return Names(tagged(doc))


def with_tags(
    document: Document, tags: list[str], opens_sentence: Bools, turns: list[Turn]
) -> Document:
    """Tags and sentences that it came with stay. No sentence begins in a mention or a name."""
    starts = document.sentence_starts
    if not starts:
        opens_sentence = opens_sentence.copy()
        ours = [(span.start, span.end) for span in [*document.mentions, *(document.ents or ())]]
        for start, end in ours + document.names:
            opens_sentence[start + 1 : end] = False
        starts = np.flatnonzero(opens_sentence).tolist()
    return replace(
        document,
        tags=document.tags or tags,
        sentence_starts=starts,
        turns=[(turn.start, turn.end, turn.speaker) for turn in turns if turn.start < turn.end],
    )


def _read(tokens: Tokens) -> tuple[list[str], Bools]:
    encoder = shipped_encoder("fast")
    tags, opens_sentence = [], tokens.gaps == PARAGRAPH
    for window in encoder.windows(tokens):
        words = encoder.words(window)
        tags += [encoder.tags[i] for i in words.tag.argmax(1).tolist()]
        opens_sentence[window.start : window.end] |= words.sentence > 0
    return tags, opens_sentence
