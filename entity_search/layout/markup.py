"""The words of a document that are meant to be read, whatever its markup."""

from typing import NamedTuple

from ..errors import InputError
from ..text.document import Document
from .markdown import is_markdown, read_stretches

MARKUPS = ("markdown",)
PLAIN = "plain"  # the setting under which no markup is looked for


class Word(NamedTuple):
    first: int  # the document's own words that hold it
    end: int
    start_char: int
    end_char: int
    space: str  # before it, as it is to be read
    is_literal: bool = False  # code or an address
    spelling: str = ""  # where it is not that of the text

    def spelled(self, text: str) -> str:
        return self.spelling or " ".join(text[self.start_char : self.end_char].split())


def check_markup(markup: object) -> None:
    if markup not in (None, *MARKUPS, PLAIN):
        raise InputError(f"markup must be {', '.join(MARKUPS)} or {PLAIN}, not {markup!r}")


def markup_of(text: str, setting: str | None) -> str:
    """What the user has set, or else what the text shows; "" for plain text."""
    if setting:
        return "" if setting == PLAIN else setting
    return "markdown" if is_markdown(text) else ""


def markup_edges(text: str) -> list[int]:
    """The offsets at which words must be cut, so that none is part prose and part markup."""
    return sorted({edge for stretch in read_stretches(text) for edge in stretch[:2]})


def words_of(document: Document) -> list[Word]:
    """A blank word is left out."""
    if document.markup:
        return _marked_up_words(document)
    words: list[Word] = []
    for i, (start, end) in enumerate(zip(document.starts, document.ends, strict=True)):
        if not _is_blank(document, i):
            space = document.text[words[-1].end_char if words else 0 : start]
            words.append(Word(i, i + 1, start, end, space))
    return words


def _marked_up_words(document: Document) -> list[Word]:
    """A blank line parts two blocks."""
    words: list[Word] = []
    block = None
    for stretch in read_stretches(document.text):
        start, stop = document.words_at(stretch.start, stretch.end)
        unread = range(max(start, words[-1].end if words else 0), stop)
        firsts = [i for i in unread if not _is_blank(document, i)]
        for first in firsts[:1] if stretch.is_literal else firsts:
            end = stop if stretch.is_literal else first + 1
            start_char, end_char = document.starts[first], document.ends[end - 1]
            space = "\n\n"
            if stretch.block == block:
                space = _space(document.text[words[-1].end_char : start_char])
            words.append(Word(first, end, start_char, end_char, space, stretch.is_literal))
            block = stretch.block
    return words


def _is_blank(document: Document, i: int) -> bool:
    """As a word is that was nothing but invisible marks or an escaped space."""
    return not document.text[document.starts[i] : document.ends[i]].strip()


def _space(between: str) -> str:
    if "\n" in between or "\r" in between:
        return "\n"
    return " " if "<br" in between or any(map(str.isspace, between)) else ""
