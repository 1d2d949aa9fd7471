"""Read who a letter, or a mail without its header, is from and to."""

import re

from ...english.given_names import GIVEN_NAMES
from ...text.document import Document, Mention
from .turn import NAME_WORD, Turn, label_at

_NAME = rf"(?P<name>{NAME_WORD}(?: {NAME_WORD}){{,3}})"
_LINE_END = r"[ \t]*\r?$"
_HELLO = "(?:Dear|Hi|Hello|Hey|Good (?i:morning|afternoon|evening))"
_FAREWELL = (
    r"(?i:(?:(?:with|best|kind|warm|many|very|all the) ){,2}"
    r"(?:regards|wishes|thanks|thank you|love|best|cheers|(?:yours )?(?:sincerely|faithfully|truly)"
    r"|(?:sincerely )?yours))"
)
_GREETING = re.compile(rf"(?m)^[ \t]*{_HELLO}(?:,? {_NAME})?[,:!]?{_LINE_END}")
_POST = r"(?:,| [|-]) [A-Z][^\r\n]{,60}"  # or a degree
_SIGNED = rf"{_NAME}(?:{_POST})?{_LINE_END}"
_CLOSING = re.compile(rf"(?m)^[ \t]*{_FAREWELL}[,.!]?{_LINE_END}\s{{1,12}}{_SIGNED}")
# After a greeting, any short farewell will do, or the line "--".
_ANY_FAREWELL = rf"[A-Z][a-z]+(?: [a-z]+){{,3}},{_LINE_END}"
_LOOSE_CLOSING = re.compile(
    rf"(?m)(?<=[.!?])\s{{1,12}}^(?:{_ANY_FAREWELL}|--{_LINE_END})\s{{1,12}}{_SIGNED}"
)
# These are nothing but a name, so that must begin with a given one.
_BARE_GREETING = re.compile(rf"(?m)\s*{_NAME},{_LINE_END}")
_BARE_CLOSING = re.compile(rf"(?m)(?<=[.!?])\s{{1,12}}^(?:--? ?)?{_NAME}\s*\Z")
# At the very ends of a note, neither needs lines of its own. But "Thanks, Hugo" may be to Hugo.
_SHORT_GREETING = re.compile(rf"\s*{_HELLO} {_NAME}[,!] (?=(?si:.*\b(?:i|we|you)\b))")
_SHORT_CLOSING = re.compile(rf"(?:(?<=\n)|(?<=[.!?] ))(?!Thank|Many){_FAREWELL}, {_NAME}\s*\Z")
_MARGIN = 500  # characters above the greeting and below the signature, for addresses
_SMALL_PRINT = 2000  # and below the signature of a mail that has a greeting


def letter_turns(document: Document, n_characters: int | None = None) -> list[Turn]:
    """A text has none unless all of it is one letter, with a greeting, a signature or both.

    With `n_characters`, only its opening is read. The reader's name is a turn of its own, so that
    the writer's "I" cannot join it.
    """
    text = document.text[:n_characters]
    greeting = _greeting(text)
    closing = _closing(text, greeting)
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


def _greeting(text: str) -> re.Match[str] | None:
    found = _GREETING.search(text, 0, _MARGIN) or _SHORT_GREETING.match(text, 0, _MARGIN)
    return found or _of_given_name(_BARE_GREETING.match(text, 0, _MARGIN))


def _closing(text: str, greeting: re.Match[str] | None) -> re.Match[str] | None:
    foot = len(text) - _MARGIN
    found = _CLOSING.search(text, foot) or _SHORT_CLOSING.search(text, foot)
    if found or not greeting:
        return found
    return (
        _CLOSING.search(text, len(text) - _SMALL_PRINT)
        or _LOOSE_CLOSING.search(text, foot)
        or _of_given_name(_BARE_CLOSING.search(text, foot))
    )


def _of_given_name(line: re.Match[str] | None) -> re.Match[str] | None:
    return line if line and line["name"].split()[0].lower() in GIVEN_NAMES else None


def _label(document: Document, line: re.Match[str] | None) -> Mention | None:
    """ "Hi all" and "Dear Sir or Madam" name nobody."""
    if line is None or line["name"] is None:
        return None
    words = line["name"].split()
    if not (words[0][0].isupper() and words[-1][0].isupper()) or "or" in words:
        return None
    return label_at(document, line, "name")
