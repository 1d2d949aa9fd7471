"""Which characters of a Markdown text are meant to be read."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from .addresses import addresses

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_UNREAD = frozenset({"CodeBlock", "Image"})
_FRONT_MATTER = re.compile(r"\A\s*+(---|\+\+\+) *+\r?\n\S.*?^(?:\1|\.\.\.) *+\r?$", re.S | re.M)
_CODE_TAG = r"(?:pre|script|style|textarea)\b"
_TAG_IN_LINE = r"(?:a|b|i|em|strong|span|code|kbd)\b[^<>]*+>."
_LAYOUT_TAG = re.compile(rf"</?+(?!{_CODE_TAG}|{_TAG_IN_LINE})[a-z][^<>]*+>\s*", re.I)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LINK = re.compile(r"\]\([^\s()]{,2000}[/.#:][^\n]{1,300}\)")
_FENCE = re.compile(r"\n *(?:```|~~~)[\w+#-]*\r?(?=\n)")
_BOLD = re.compile(r"\*\*(?<![\w*]\*\*)[^\W_][^*\n]{,100}(?<=\S)\*\*")
_HEADING = re.compile(r"\n#{1,6} \w")
_INDENTED = re.compile(r"\n[ \t]*\r?\n(?: {4}| {,3}\t)")
# A mail's header or quoted reply, and a speaker in angle brackets.
_MESSAGE = re.compile(r"(?m)^[ \t>]*From: |wrote:\s*>|^(?:\S+ )?<(?:v [^<>\n]+>|[ @+]?[\w-]{2,}> )")


class Stretch(NamedTuple):
    start: int
    end: int
    block: int  # the number of its paragraph, heading, list item or table cell
    is_literal: bool  # inline code or an address, which stands in its sentence as one word


def is_markdown(text: str) -> bool:
    """Not if words would be lost: an indented paragraph, unless the text fences its code, or the
    marks that say who has written what."""
    lines = f"\n\n{text}\n"
    has_fences = len(_FENCE.findall(lines)) > 1
    has_marks = _LINK.search(lines) or _BOLD.search(lines) or len(_HEADING.findall(lines)) > 1
    if not (has_fences or has_marks) or _MESSAGE.search(text):
        return False
    return not (_INDENTED.match(lines) if has_fences else _INDENTED.search(lines))


def read_stretches(text: str) -> list[Stretch]:
    """In order. What lies between them is markup, a block of code or white space."""
    stretches: list[Stretch] = []
    for stretch in _parsed(_for_parser(text), count()):
        last = stretches[-1] if stretches else None
        if last and last[1:] == (stretch.start, stretch.block, False) and not stretch.is_literal:
            stretches[-1] = last._replace(end=stretch.end)
        else:
            stretches.append(stretch)
    return [part for stretch in stretches for part in _around_addresses(text, stretch)]


def _for_parser(text: str) -> str:
    """It counts bytes, so it gets one for each character. It would see front matter anywhere."""
    text = _NOT_ASCII.sub(lambda found: "x" if found[0].isalnum() else ",", text)
    return _FRONT_MATTER.sub(_line_ends, text)


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * len(found[0])


def _parsed(text: str, blocks: Iterator[int], html_start: int | None = None) -> Iterator[Stretch]:
    """A block of HTML is parsed once more, with line ends for the tags that lay it out."""
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_TASKLISTS | Options.ENABLE_STRIKETHROUGH
    block, n_unread, offset = next(blocks), 0, html_start or 0
    for event, place in events_with_range(text, options=options):
        (kind, tag), start, end = _named(event), place["start"], place["end"]
        if kind in ("Start", "End"):
            tag = _named(tag)[0]
            block = block if tag in _INLINE else next(blocks)
            n_unread += (1 if kind == "Start" else -1) * (tag in _UNREAD)
            if (kind, tag) == ("Start", "HtmlBlock") and html_start is None:
                yield from _parsed(_LAYOUT_TAG.sub(_line_ends, text[start:end]), blocks, start)
        elif kind in ("Text", "Code") and not n_unread:
            yield Stretch(offset + start, offset + end, block, kind == "Code")


def _named(value: Any) -> tuple[str, Any]:
    """An event or a tag is a name, or a name with its content."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _around_addresses(text: str, stretch: Stretch) -> Iterator[Stretch]:
    done = stretch.start
    for start, end in () if stretch.is_literal else addresses(text[stretch.start : stretch.end]):
        yield stretch._replace(start=done, end=stretch.start + start)
        done = stretch.start + end
        yield Stretch(stretch.start + start, done, stretch.block, True)
    yield stretch._replace(start=done)
