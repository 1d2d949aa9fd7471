"""Read who a letter, or a mail without its header, is from and to."""

import re

from ..text.document import Document, Mention
from .turns import NAME_WORD, Turn, label_at

_NAME = rf"(?P<name>{NAME_WORD}(?: {NAME_WORD}){{,3}})"
_LINE_END = r"[ \t]*\r?$"
_GREETING = re.compile(rf"(?m)^[ \t]*(?:Dear|Hi|Hello|Hey)(?:,? {_NAME})?[,:!]?{_LINE_END}")
_CLOSING = re.compile(
    r"(?m)^[ \t]*(?i:(?:(?:with|best|kind|warm|many|very|all the) ){,2}"
    r"(?:regards|wishes|thanks|thank you|love|best|cheers|(?:yours )?(?:sincerely|faithfully|truly)"
    rf"|(?:sincerely )?yours))[,.!]?{_LINE_END}\s{{1,12}}{_NAME}{_LINE_END}"
)
_MARGIN = 500  # characters above the greeting and below the signature, for addresses


def letter_turns(document: Document, n_characters: int | None = None) -> list[Turn]:
    """A text has none unless all of it is one letter, with a greeting, a signature or both.

    With `n_characters`, only its opening is read. The reader's name is a turn of its own, so that
    the writer's "I" cannot join it.
    """
    text = document.text[:n_characters]
    if "\n" not in text:
        return []
    greeting = _GREETING.search(text, 0, _MARGIN)
    closing = _CLOSING.search(text, len(text) - _MARGIN)
    if not (greeting or closing):
        return []
    start, end = greeting.end() if greeting else 0, closing.start() if closing else len(text)
    if start >= end or _GREETING.search(text, start, end) or _CLOSING.search(text, start, end):
        return []
    writer, reader = _label(document, closing), _label(document, greeting)
    if not (writer or reader):
        return []
    body = Turn(*document.words_at(start, end), writer.entity if writer else ">", writer, reader)
    return [Turn(reader.start, reader.end, reader.entity, None), body] if reader else [body]


def _label(document: Document, line: re.Match[str] | None) -> Mention | None:
    """ "Hi all" and "Dear Sir or Madam" name nobody."""
    if line is None or line["name"] is None:
        return None
    words = line["name"].split()
    if not (words[0][0].isupper() and words[-1][0].isupper()) or "or" in words:
        return None
    return label_at(document, line, "name")
