"""A text as the stages see it: words without white space, and what lies between them."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from .arrays import Ints

JOINED, SPACE, PARAGRAPH = range(3)
# The soft hyphen, spaces and joiners of no width, and marks of the direction of writing.
INVISIBLE = (
    "\u00ad\u200b\u200c\u200d\u2060\ufeff"
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)

_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u201e", '\'\'"""', INVISIBLE)
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
HTML_ESCAPE = re.compile(r"&#?\w{2,8};")
_SURROGATE = re.compile("[\ud800-\udfff]")
_Result = TypeVar("_Result")


class Quoted(NamedTuple):
    """The words from an opening mark to its closing one, within a paragraph."""

    start: int
    end: int
    depth: int  # how many others lie around it
    family: str  # of its marks
    is_closed: bool


@dataclass(frozen=True)
class Tokens:
    """Words in plain spelling, from `layout.tokens`. Typography and wrapping leave no trace."""

    words: list[str]
    gaps: Ints  # before each word: JOINED, SPACE or PARAGRAPH
    speakers: Ints  # per word: an index into speaker_names, or -1
    quoted: list[Quoted]  # speech, titles and scare quotes alike
    speaker_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lower(self) -> list[str]:
        return per_spelling(str.lower, self.words)

    @cached_property
    def paragraphs(self) -> Ints:
        return np.cumsum(self.gaps == PARAGRAPH, dtype=np.int32)

    @cached_property
    def quotes(self) -> Ints:
        """Per word, the number of the outermost quoted stretch that holds it, or -1."""
        quotes = np.full(len(self), -1, np.int32)
        for number, quoted in enumerate(x for x in self.quoted if x.depth == 0):
            quotes[quoted.start : quoted.end] = number
        return quotes

    def fingerprint(self) -> str:
        """Names a text, whatever its tokenisation, spacing, punctuation or header."""
        letters = re.sub("[^a-z]", "", "".join(self.lower))
        return hashlib.sha256(letters[-200:].encode()).hexdigest()[:10]

    def text(self, start: int, end: int) -> str:
        """The words of a span, with one space for each gap."""
        return "".join(self._spaced[start:end]).removeprefix(" ")

    @cached_property
    def _spaced(self) -> list[str]:
        spaced = per_spelling(" {}".format, self.words)
        for i in np.flatnonzero(self.gaps == JOINED).tolist():
            spaced[i] = self.words[i]
        return spaced


def per_spelling(function: Callable[[str], _Result], words: list[str]) -> list[_Result]:
    """Like `map`, but equal words share one result, which spares a book much memory."""
    results = {word: function(word) for word in set(words)}
    return list(map(results.__getitem__, words))


def without_surrogates(text: str) -> str:
    """They have no UTF-8, so spaCy refuses them. No offset changes."""
    return _SURROGATE.sub("\ufffd", text)


def plain(word: str) -> str:
    """Straight quotes, composed accents, and no escapes, ligatures or invisible marks. Never
    empty."""
    if "&" in word:
        word = HTML_ESCAPE.sub(_unescaped, word)
    if word.isascii():
        return word
    word = without_surrogates(word).translate(_PLAIN).translate(LIGATURES)
    return unicodedata.normalize("NFC", word) or "\u200b"


def _unescaped(escape: re.Match[str]) -> str:
    """A word cannot hold a space."""
    letter = html.unescape(escape[0])
    return letter if len(letter) == 1 and not letter.isspace() else escape[0]
