"""Spans as their group holds them. After retokenising, only their characters are still true."""

import struct
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import InputError
from . import KEY
from .splitting import token_bounds


class StoredSpan(NamedTuple):
    id: int
    kb_id: int
    label: int
    start: int
    end: int
    start_char: int
    end_char: int

    def moved(self, doc: Doc) -> Span:
        found = covering(doc, self.start_char, self.end_char)
        return Span(doc, found.start, found.end, self.label, kb_id=self.kb_id, span_id=self.id)


def stored_spans(group: SpanGroup) -> list[StoredSpan]:
    try:
        return [
            StoredSpan(x.id, x.kb_id, x.label, x.start, x.end, x.start_char, x.end_char)
            for x in group
        ]
    except IndexError:  # one lies past the last token, and only the group's bytes tell of it
        packed = srsly.msgpack_loads(group.to_bytes())["spans"]
        return [StoredSpan(*struct.unpack(">QQQllll", span)) for span in packed]


def are_in_place(spans: list[StoredSpan], doc: Doc) -> list[bool]:
    """Whether each one's tokens still have its characters."""
    starts, ends = (offsets.tolist() for offsets in token_bounds(doc))
    return [
        0 <= x.start < x.end <= len(starts)
        and starts[x.start] == x.start_char
        and ends[x.end - 1] == x.end_char
        for x in spans
    ]


def covering(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand")
    if span is None:
        raise InputError(f"doc.spans[{KEY!r}]: characters {start} to {end} are not in the text")
    return span
