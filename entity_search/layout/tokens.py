"""Make a document's tokens: its words in plain spelling, with their paragraphs and quotations."""

import re
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from ..text.arrays import Ints, ints
from ..text.document import Document, word_speakers
from ..text.tokens import JOINED, PARAGRAPH, SPACE, Tokens, per_spelling, plain
from .line_ends import meant_line_starts
from .quotation_marks import quoted_stretches

_BLANK_LINE = re.compile("\n[^\n]*\n|\r[^\r\n]*\r|[\u2029\f]")


def tokens_of(document: Document, paragraph_starts: Iterable[int] = ()) -> Tokens:
    """`paragraph_starts` are words that open one, besides those that the line ends show."""
    text, starts, ends = document.text, document.starts, document.ends
    words = per_spelling(plain, document.words)
    for i in document.literals:
        words[i] = words[i].strip("` ") or "`"
    spaces = [text[end:start] for end, start in zip([0, *ends], starts, strict=False)]
    gaps = ints(per_spelling(_gap, spaces))
    line_starts = [bisect_left(starts, start) for start in meant_line_starts(text)]
    gaps[[i for i in (0, *line_starts, *paragraph_starts) if i < len(words)]] = PARAGRAPH
    speakers = document.speakers or word_speakers(document.turns or (), len(document))
    names = tuple(dict.fromkeys(filter(None, speakers)))
    numbers = {name: number for number, name in enumerate(names)}
    numbered = ints(numbers.get(x, -1) for x in speakers) if names else np.full_like(gaps, -1)
    return laid_out(words, gaps, numbered, names)


def laid_out(
    words: list[str], gaps: Ints, speakers: Ints, speaker_names: tuple[str, ...] = ()
) -> Tokens:
    paragraphs = np.cumsum(gaps == PARAGRAPH)
    paragraph_ends = np.searchsorted(paragraphs, paragraphs, side="right")
    quoted = quoted_stretches(words, (gaps != JOINED).tolist(), paragraph_ends.tolist())
    return Tokens(words, gaps, speakers, quoted, speaker_names)


def _gap(space: str) -> int:
    if not space:
        return JOINED
    return PARAGRAPH if _BLANK_LINE.search(space) else SPACE
