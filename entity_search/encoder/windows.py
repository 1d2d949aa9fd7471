"""Cut words into word pieces, and a text into windows that the encoder can read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, compress
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..text.arrays import Ints, changes, ints
from ..text.tokens import JOINED, PARAGRAPH, Tokens, per_spelling

MAX_PIECES = 256  # in a window, with its two markers
N_SHAPES = 1 + 4 * 3 * 3 + 1  # markers; letter case x gap x turn; later pieces of a word
_LEAD_IN_SHAPE = 1  # that of a full stop after a word
_MAX_WORD_PIECES = 8
_MAX_WORD_CHARACTERS = 64
_STOPS, _PAUSES, _CLOSING_MARKS = map(frozenset, (".?!", ",;:", "\"')]"))
_CUT_MARKS = _STOPS | _PAUSES | _CLOSING_MARKS


@dataclass(frozen=True)
class Window:
    start: int  # in words
    end: int
    pieces: Ints
    shapes: Ints  # per piece: what the uncased pieces do not show
    firsts: Ints  # per word: its first piece
    lasts: Ints


class _Word(NamedTuple):
    pieces: tuple[int, ...]
    case: int  # lower, capitalised, upper or mixed
    n_leading: int = 0  # pieces that stand for the gap before the word


class Windower:
    """For BERT's uncased word pieces."""

    _MARKERS = ("[CLS]", "[SEP]", "[UNK]")
    _LEAD_IN = "."  # of a short text, whose first word is otherwise too often taken for a name

    def __init__(self, tokenizer: Any, size: int = MAX_PIECES) -> None:
        # From release 1.0 of tokenizers on, only the compiled form encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.size = size
        self._open, self._close, self.unknown = (self._encode(x)[0] for x in self._MARKERS)
        self._lead_in = self._encode(self._LEAD_IN)
        self._word = lru_cache(maxsize=1 << 16)(self._read_word)

    def __call__(self, tokens: Tokens, size: int | None = None) -> Iterator[Window]:
        """Windows of at most `size` pieces that cover the text without overlap."""
        if not len(tokens):
            return
        words = self._spell(tokens)
        spelled, cases, n_leading = (list(map(attrgetter(x), words)) for x in _Word._fields)
        offsets = ints(accumulate(map(len, spelled), initial=0))
        turns = np.where(tokens.speakers < 0, 0, 1 + changes(tokens.speakers))
        shapes = 1 + ints(cases) * 9 + tokens.gaps * 3 + turns
        start, room = 0, (size or self.size) - 2
        merits = _cut_merits(tokens, turns == 2) if offsets[-1] > room else tokens.gaps
        opening = [self._open, *self._lead_in] if offsets[-1] < room else [self._open]
        while start < len(tokens):
            end = _window_end(offsets, merits, start, room)
            pieces = ints(chain(opening, *spelled[start:end], [self._close]))
            bounds = offsets[start : end + 1] + (len(opening) - int(offsets[start]))
            firsts = bounds[:-1] + ints(n_leading[start:end])
            piece_shapes = np.full(len(pieces), N_SHAPES - 1, np.int32)
            piece_shapes[[0, -1]] = 0
            piece_shapes[1 : len(opening)] = _LEAD_IN_SHAPE
            piece_shapes[firsts] = shapes[start:end]
            yield Window(start, end, pieces, piece_shapes, firsts, bounds[1:] - 1)
            start = end

    def _spell(self, tokens: Tokens) -> list[_Word]:
        return per_spelling(lambda word: self._word(word[:_MAX_WORD_CHARACTERS]), tokens.words)

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _read_word(self, word: str, space: str = "") -> _Word:
        pieces = self._encode(space + word) or (self.unknown,)
        if word.isupper() and len(word) > 1:
            case = 2
        else:
            case = 1 if word[:1].isupper() else 0 if word == word.lower() else 3
        return _Word(pieces[:_MAX_WORD_PIECES], case)


class BytePairWindower(Windower):
    """For RoBERTa's pieces, which spell the space before a word and the break of a paragraph."""

    _MARKERS = ("<s>", "</s>", "<mask>")
    _LEAD_IN = ""

    def _spell(self, tokens: Tokens) -> list[_Word]:
        line_end = self._encode("\n")
        words: list[_Word] = []
        for text, gap in zip(tokens.words, tokens.gaps.tolist(), strict=True):
            word = self._word(text[:_MAX_WORD_CHARACTERS], "" if gap == JOINED else " ")
            if gap == PARAGRAPH and words:
                word = _Word(line_end + word.pieces, word.case, len(line_end))
            words.append(word)
        return words


def _cut_merits(tokens: Tokens, new_speaker: np.ndarray) -> np.ndarray:
    """How safe a cut before each word is. Sentence boundaries are not known yet."""
    is_spaced, words = tokens.gaps != JOINED, tokens.words
    merits = is_spaced.astype(np.int8)
    for i in compress(range(len(words) - 1), map(_CUT_MARKS.__contains__, words)):
        last = words[i - 1] if i and words[i] in _CLOSING_MARKS else words[i]
        if is_spaced[i + 1] and last in _STOPS:
            merits[i + 1] = 3 if words[i + 1][:1].islower() else 4
        elif is_spaced[i + 1] and last in _PAUSES:
            merits[i + 1] = 2
    merits[(tokens.gaps == PARAGRAPH) | new_speaker] = 4
    return merits


def _window_end(offsets: np.ndarray, merits: np.ndarray, start: int, room: int) -> int:
    """The safest cut in the second half of the room. The last two windows are evened out."""
    left = offsets[-1] - offsets[start]
    if left <= room:
        return len(merits)
    room = min(room, int(left * 0.7))
    first, last = np.searchsorted(offsets, offsets[start] + [room // 2, room], side="right") - 1
    first = max(first, start + 1)
    return int(last - np.argmax(merits[first : last + 1][::-1]))
