"""Footnote marks, as in text copied from Wikipedia: "born in Ellery.[3]".

spaCy makes one token of "Ellery.[3", which hides both the name and the end of its sentence.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..text.document import Document
from .markup import Word

_RAISED = "[\u00b9\u00b2\u00b3\u2070\u2074-\u2079\u2020\u2021*]"  # digits, daggers and stars
_TRADE_MARK = "[\u00ae\u2120\u2122]"
_NOTE = r"(?:note |nb |\^)?\d{1,3}(?:[,\u2013-] ?\d{1,3})*|[a-z]"
_QUERY = r"[a-z ]{3,20}(?: needed|\?)"  # an editor's: "citation needed", "by whom?"
# Raised digits that were lowered in copying: "at risk.12,13 The"
_LOWERED = r"(?<=[a-z]{4}\.)\d{1,3}(?:[,\u2013-]\d{1,3})*(?=\s+[A-Z])"
_MARKS = re.compile(rf"(?:\[(?:{_NOTE}|{_QUERY})\]|{_RAISED}|{_TRADE_MARK}|{_LOWERED})+")
_POWER = re.compile(rf"(?<![^\W\d]{{3}})(?<=\w){_RAISED}")  # of a unit, a variable or a number
_PUNCTUATION = ".,;:!?)\"'\u2019\u201d"
_PIECE = re.compile(r"['\u2019]s|.")
_INITIALS = re.compile(r"\.\w\.")  # the end of "U.S."


def footnote_marks(document: Document) -> list[tuple[int, int]]:
    """The characters of each run of marks that ends a word. One that holds a mention is none."""
    text, marks = document.text, []
    for found in _MARKS.finditer(text):
        start, end = found.span()
        stop = document.words_at(start, end)[1]
        ends_a_word = text[start - 1 : start].strip() and end in document.ends[stop - 1 : stop]
        if ends_a_word and not _POWER.match(text, start):
            marks.append((start, end))
    if not marks:
        return []
    mentioned = sorted(document.starts[m.start] for m in document.mentions + document.known)
    return [x for x in marks if bisect_left(mentioned, x[0]) == bisect_left(mentioned, x[1])]


def without_marks(words: list[Word], marks: list[tuple[int, int]], text: str) -> list[Word]:
    starts, ends = [word.start_char for word in words], [word.end_char for word in words]
    kept: list[Word] = []
    n_done = 0
    for start, end in marks:
        first, stop = bisect_left(ends, start + 1), bisect_left(starts, end)
        if first < stop and not words[first].is_literal:
            kept += words[n_done:first]
            kept += _before_mark(words[first], start, words[stop - 1], text)
            n_done = stop
    return kept + words[n_done:]


def _before_mark(word: Word, mark_start: int, bracket: Word, text: str) -> Iterator[Word]:
    """What a word has before a mark. Its punctuation and possessive ending count as part of the
    closing `bracket`, so that a name can end without them."""
    stem = text[word.start_char : mark_start].rstrip(_PUNCTUATION)
    cut = word.start_char + len(stem) - 2 * stem.endswith(("'s", "\u2019s"))
    if len(stem) > 2 and _INITIALS.match(text, cut - 2):
        cut += 1
    if cut > word.start_char:
        yield word._replace(end_char=cut)
    for piece in _PIECE.finditer(text, cut, mark_start):
        space = word.space if piece.start() == word.start_char else ""
        yield bracket._replace(start_char=piece.start(), end_char=piece.end(), space=space)
