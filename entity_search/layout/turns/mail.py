"""Read who wrote each line of a mail, and of the replies that it quotes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ...text.document import Document, Mention
from .letters import letter_turns
from .turn import NAME_WORD, Turn, label_at

_LINE = re.compile(r"(?P<marks>(?:[ \t]*>)*)[ \t]*(?P<words>[^\r\n]*)")
_ADDRESS = r"[\w.+-]{1,64}@[\w.-]{1,255}"
_NAME = rf"{NAME_WORD}(?:,? {NAME_WORD}){{,3}}"
_NAMED = rf'"?(?P<name>{_NAME})"?(?: ?[<\[(] *(?:mailto:)?{_ADDRESS}[>\])])?'
_PERSON = rf"(?:{_NAMED}|<?(?P<address>{_ADDRESS})>?)"
# After a sender may stand a firm, a post or another address; after an addressee, more of them.
_FROM = re.compile(rf"\*{{,2}}From:\*{{,2}}[ \t]+{_PERSON}(?: ?[<\[(|].*|(?<=>) .*)?[ \t]*")
_TO = re.compile(rf"\*{{,2}}To:\*{{,2}}[ \t]+{_PERSON}[ \t]*")
_DATED = r"On .{,60}?\d(?: ?[AaPp][Mm])?(?: [A-Z]{2,4}(?=,))?,? "
_WROTE = re.compile(rf"(?:{_DATED})?{_PERSON} +wrote:[ \t]*")
_WRAPPED = re.compile(rf"\r?\n(?=(?:{_ADDRESS}> )?wrote:)")
_SIGN = re.compile(r"(?m)^[ \t>*]*((To|Subject|Date|Sent):|On .{,200}wrote:)|wrote:\s*>")
_OTHER_HEADERS = re.compile(r"\*{,2}(?:To|Cc|Bcc|Subject|Date|Sent|Reply-To):")
_FOR_MACHINES = re.compile(
    r"(?im)^(?:Message-ID|MIME-Version|Content-[\w-]+|X-[\w-]+|Return-Path|In-Reply-To): .*"
)
_FIELD_NAME = re.compile(
    rf"(?m)^[ \t>]*(?:\*{{,2}}From:|{_OTHER_HEADERS.pattern})(?i:\s(?:Re|Fwd?):)*"
)


def mail_turns(document: Document) -> list[Turn]:
    """A text has none unless a header or a line before a quoted reply says who wrote it."""
    text = document.text
    if not ("From:" in text or "wrote:" in text) or not _SIGN.search(text):
        return []
    document = replace(document, text=_WRAPPED.sub(lambda found: " " * len(found[0]), text))
    turns: list[Turn] = []
    for line in _lines(document):
        if turns and (turns[-1].speaker, turns[-1].end) == (line.speaker, line.start):
            turns[-1] = turns[-1]._replace(end=line.end)
        else:
            turns.append(line)
    if not any(turn.label for turn in turns):
        return []
    is_bare_reply = turns[0].start == 0 and turns[0].label is None
    return _under_bare_reply(document, turns) if is_bare_reply else turns


def header_words(document: Document) -> Iterator[int]:
    """Those that open a header's lines, such as "Subject: Re:", and its lines for machines."""
    for found in chain(_FIELD_NAME.finditer(document.text), _FOR_MACHINES.finditer(document.text)):
        yield from range(*document.words_at(*found.span()))


def _lines(document: Document) -> Iterator[Turn]:
    """A turn for each line that is no header. A line's depth is its number of `>`."""
    lines = [line for line in _LINE.finditer(document.text) if line["words"].strip()]
    depths = [line["marks"].count(">") for line in lines]
    authors: dict[int, Mention | None] = {}
    addressees: dict[int, Mention | None] = {}
    for line, depth, next_depth in zip(lines, depths, [*depths[1:], 0], strict=True):
        bounds = line.span("words")
        if found := _FROM.fullmatch(document.text, *bounds):
            authors[depth], addressees[depth] = _label(document, found), None
        elif found := _TO.fullmatch(document.text, *bounds):
            addressees[depth] = _label(document, found)
        elif found := _WROTE.fullmatch(document.text, *bounds):
            quoted = max(depth, next_depth)
            addressees[depth] = addressees.get(depth) or _label(document, found)
            authors[quoted], addressees[quoted] = _label(document, found), authors.get(depth)
        elif not _OTHER_HEADERS.match(document.text, *bounds):
            author = authors.get(depth)
            speaker = author.entity if author else ">" * (depth + 1)
            yield Turn(*document.words_at(*bounds), speaker, author, addressees.get(depth))


def _under_bare_reply(document: Document, turns: list[Turn]) -> list[Turn]:
    """A reply that has no header is to the mail below it, and may be greeted and signed."""
    reply, *others = turns
    *greeting, body = letter_turns(document, document.ends[reply.end - 1]) or [reply]
    answered = next(turn for turn in others if turn.label)
    found = [*greeting, body._replace(to=body.to or answered.label)]
    for turn in others:
        is_answered = turn.speaker == answered.speaker
        found.append(turn._replace(to=turn.to or body.label) if is_answered else turn)
    return found


def _label(document: Document, person: re.Match[str]) -> Mention:
    return label_at(document, person, "name" if person["name"] else "address")
