"""Read-only views of the record: `doc._.entities`, `doc._.quotes` and `._.entity`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..names.display import Names
from ..spacy_io.ents import own_mention
from ..spacy_io.reading import link_details
from ..spacy_io.record import Record, mended_record, required_record
from ..spacy_io.stored_spans import covering
from ..text.document import LinkDetails, main_rank


@dataclass(frozen=True)
class Entity:
    """The mentions that refer to one thing."""

    id: str
    main: Span
    type: str
    kb_id: str
    url: str
    link_confidence: float
    candidates: tuple[tuple[str, float], ...]
    qid: str
    description: str
    _group: SpanGroup = field(compare=False)
    _index: "_Index" = field(compare=False)

    @cached_property
    def mentions(self) -> tuple[Span, ...]:
        """Made on demand, so that asking every token of a novel for its entity stays linear."""
        return tuple(self._group[i] for i in self._members)

    @property
    def confidences(self) -> tuple[float, ...]:
        """For each mention, the probability that it refers to what `name` does."""
        return tuple(self._group.attrs["entity_confidences"][i] for i in self._members)

    @property
    def name(self) -> str:
        return self._index.names(self.main.doc).label(self.id)

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(self._index.names(self.main.doc).aliases(self.id))

    @property
    def _members(self) -> list[int]:
        return self._index.members[self.id]

    def __repr__(self) -> str:
        link = f", {self.kb_id}" if self.kb_id else ""
        return f"Entity({self.main.text!r}, {self.type}{link}, mentions={len(self._members)})"


class Quote(NamedTuple):
    """Someone's words, with their quotation marks."""

    span: Span
    speaker: Entity | None
    confidence: float  # of the speaker; 0 without one


class _Index:
    """Positions in one record. It holds no Span, so it keeps no Doc alive.

    Mentions are found by their characters, which outlast any retokenising.
    """

    def __init__(self, record: Record) -> None:
        group, self._spans, self._offsets = *record, record.offsets
        self.attrs, self.n_spans, self.n_tokens = group.attrs, len(group), len(group.doc)
        self._ids = [group.doc.vocab.strings[span.id] for span in self._spans]
        self._names: Names | None = None
        self.members: dict[str, list[int]] = {}
        for i, id in enumerate(self._ids):
            self.members.setdefault(id, []).append(i)
        kinds = map(main_rank, self.attrs["kinds"], self.attrs["possessive"])
        ranks = [(rank, x.start, x.end) for rank, x in zip(kinds, self._spans, strict=True)]
        self.mains = {id: min(each, key=ranks.__getitem__) for id, each in self.members.items()}

    @cached_property
    def by_bounds(self) -> dict[tuple[int, int], str]:
        ents = {(start, end): id for start, end, _, id in self.attrs["ents"] if id}
        return ents | {x[:2]: id for x, id in zip(self._offsets, self._ids, strict=True)}

    @cached_property
    def by_head(self) -> dict[int, list[tuple[int, int, str]]]:
        """By its token."""
        headed: dict[int, list[tuple[int, int, str]]] = {}
        for head, (start, end, _), id in zip(
            self.attrs["heads"], self._offsets, self._ids, strict=True
        ):
            headed.setdefault(head, []).append((start, end, id))
        return headed

    @cached_property
    def by_token(self) -> dict[int, str]:
        """Where merging has made mentions equally long, the one that was longest is the token."""
        spans, ids = self._spans, dict[int, str]()
        pairs = zip(spans, self._offsets, strict=True)
        lengths = [(span.start - span.end, end - start) for span, (start, end, _) in pairs]
        for i in sorted(range(len(spans)), key=lengths.__getitem__):
            ids.update(dict.fromkeys(range(spans[i].start, spans[i].end), self._ids[i]))
        return ids

    def names(self, doc: Doc) -> Names:
        from ..tagging import names_in

        self._names = self._names or names_in(doc)
        return self._names

    def is_of(self, group: SpanGroup) -> bool:
        sizes = len(group), len(group.doc)
        return self.attrs is group.attrs and (self.n_spans, self.n_tokens) == sizes


_INDICES: "WeakKeyDictionary[Doc, _Index]" = WeakKeyDictionary()


def _record(doc: Doc) -> tuple[SpanGroup, _Index]:
    group = required_record(doc)
    if doc not in _INDICES or not _INDICES[doc].is_of(group):
        record = mended_record(doc)
        group, _INDICES[doc] = record.group, _Index(record)
    return group, _INDICES[doc]


def _entity(group: SpanGroup, index: _Index, id: str) -> Entity:
    attrs, main = group.attrs, group[index.mains[id]]
    link = link_details(attrs["links"][id]) if id in attrs["links"] else LinkDetails()
    details = link.url, link.confidence, link.candidates, link.qid, link.description
    return Entity(id, main, main.label_, main.kb_id_, *details, group, index)


def entities(doc: Doc) -> tuple[Entity, ...]:
    """In the order of their first mentions."""
    group, index = _record(doc)
    return tuple(_entity(group, index, id) for id in index.members)


def quotes(doc: Doc) -> tuple[Quote, ...]:
    """In order, and one within another after it."""
    group, index = _record(doc)
    return tuple(
        Quote(covering(doc, start, end), _entity(group, index, id) if id else None, confidence)
        for start, end, id, confidence in group.attrs["quotes"]
    )


def span_entity(span: Span) -> Entity | None:
    """The entity of the mention with these bounds, or of the name that is one of `doc.ents`."""
    group, index = _record(span.doc)
    id = index.by_bounds.get((span.start_char, span.end_char))
    if id is None and len(span) and span[0].ent_iob_ == "B":
        id = own_mention(span, (x for token in span for x in index.by_head.get(token.i, ())))
    return _entity(group, index, id) if id is not None and id in index.members else None


def token_entity(token: Token) -> Entity | None:
    """The entity of the shortest mention that holds the token."""
    group, index = _record(token.doc)
    id = index.by_token.get(token.i)
    return None if id is None else _entity(group, index, id)


def resolved_text(doc: Doc) -> str:
    from ..resolve.editor import Editor
    from ..resolve.whole import rewrite

    _, index = _record(doc)
    return rewrite(Editor(index.names(doc)))[0]
