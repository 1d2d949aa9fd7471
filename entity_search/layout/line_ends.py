"""Tell the line ends that a writer meant from those that wrapping made."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..english.given_names import GIVEN_NAMES
from ..english.lexicon import FUNCTION_WORDS, TITLES

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_CLOSING = "\"'\u201d\u2019\u00bb)]"
_OPENING = "\"'\u201c\u2018\u00ab"
_BULLETS = ("- ", "* ", "\u2022")
_INNER_STOP = re.compile(r"[a-z]{2}[.!?][\"\u201d]? +[\"\u201c]?[A-Z]")
_FIELD = re.compile(r"[A-Z][\w ]{,30}: ")  # of a form
_CELLS = re.compile(r'\S\t|[^\W\d]"?[,;|]"?\w|\w"?[,;|]"?[^\W\d]')  # not "1,200"
_DELIMITER = re.compile(r'\t|[,;|]"?\w')  # the same needs this, which is far quicker to rule out
_SHORT_TITLES = {f"{title}." for title in TITLES if len(title) <= len("prof")}
_UNFINISHED = FUNCTION_WORDS | TITLES | _SHORT_TITLES | GIVEN_NAMES
_ROOM = 25  # characters that a line must have had to spare, since a page's letters differ in width


def meant_line_starts(text: str) -> Iterator[int]:
    """Where a line starts after a heading, a byline, an item, a form's field or a paragraph.

    The text's width is that of the lines which break off a sentence, or else of its longest.
    """
    if "\n" not in text and "\r" not in text:
        return
    lines = list(_LINE.finditer(text))
    wrapped = [len(a[0]) for a, b in pairwise(lines) if b[0][0].islower() and not _has_stop(a[0])]
    width = median(wrapped) if wrapped else max((len(line[0]) for line in lines), default=0)
    has_paragraphs = 10 * sum(bool(_INNER_STOP.search(line[0])) for line in lines) >= len(lines)
    for previous, found in pairwise(lines):
        line, following = previous[0], found[0]
        if _is_item(line) and _is_item(following):
            yield found.start()
            continue
        if not _opens(following) or _is_unfinished(line):
            continue
        has_room = len(line) + len(following.split(maxsplit=1)[0]) + _ROOM <= width
        if _has_stop(line):
            is_unwrapped = has_room or not wrapped or len(line) > 2 * width
            # Where each line is a sentence, a quotation may go on in the next.
            is_meant = is_unwrapped and (has_paragraphs or following[0] in _OPENING)
        else:
            is_meant = has_room
        if is_meant:
            yield found.start()


def _is_item(line: str) -> bool:
    """Of a list, a form or a table."""
    has_cells = _DELIMITER.search(line) and _CELLS.search(line)
    return line.startswith(_BULLETS) or bool(_FIELD.match(line) or has_cells)


def _has_stop(line: str) -> bool:
    return line.rstrip(_CLOSING).endswith((".", "!", "?"))


def _opens(line: str) -> bool:
    first = line.lstrip(_OPENING)[:1]
    return first.isupper() or first.isdigit() or line.startswith(_BULLETS)


def _is_unfinished(line: str) -> bool:
    last = line.rsplit(maxsplit=1)[-1].lower()
    return last.endswith((",", ";", "-")) or last in _UNFINISHED
