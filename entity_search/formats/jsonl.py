"""Read JSON Lines, ours or a user's own. Only `text`, `entities` and their spans are needed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeGuard

from ..files.endings import stem
from ..files.json_lines import json_rows, parse_object
from ..files.lines import OnBadRow, blame, bounded_lines, stop
from ..files.opening import open_text
from ..layout.markup import MARKUPS
from ..settings import SCHEMES
from ..spacy_io.tokenizer import cut_words, tokenize
from ..text.document import (
    KINDS,
    Document,
    Ent,
    LinkDetails,
    Mention,
    Quotation,
    in_order,
    word_speakers,
)
from .clusters import clustered_document, is_clustered
from .json_values import NUMBER, REQUIRED, Record, get, get_list

_PER_WORD = {"tags": str, "deps": str, "governors": int}
_KNOWN = {"id", "text", "entities", "meta", "speakers", "sentence_starts", "words", *_PER_WORD}


def read_jsonl(path: Path, on_bad_row: OnBadRow = stop) -> Iterator[Document]:
    with open_text(path) as file:
        yield from jsonl_documents(bounded_lines(file), path, stem(path), on_bad_row)


def jsonl_documents(
    lines: Iterable[str | None], label: Path | str, name: str, on_bad_row: OnBadRow
) -> Iterator[Document]:
    """A document without an id gets `name` and its number among those that are JSON."""
    for count, (number, record) in enumerate(json_rows(lines, label, on_bad_row), 1):
        read = clustered_document if is_clustered(record) else _document
        with blame(label, number, on_bad_row):
            yield read(record, f"{name}-{count}")


def is_annotated(line: str) -> bool:
    """Whether a line is an annotated document, rather than some other JSON."""
    try:
        record = parse_object(line)
        if is_clustered(record):
            return True
        entities = get_list(record, "entities", dict, REQUIRED)
    except ValueError:
        return False
    return "text" in record and all("mentions" in entity for entity in entities)


def _document(record: Record, default_id: str) -> Document:
    id, text = str(get(record, "id", (str, int), default_id)), get(record, "text", str)
    entities = get_list(record, "entities", dict, REQUIRED)
    groups = [get_list(entity, "mentions", dict, REQUIRED) for entity in entities]
    if record.get("words") is None:
        offsets = [offset for group in groups for m in group for offset in _span(m, text)]
        document = cut_words(tokenize(id, text), offsets)
    else:
        document = _given_words(id, text, record)
    ids = [str(get(e, "id", (str, int), f"#{n}")) for n, e in enumerate(entities, 1)]
    if len(set(ids)) < len(ids):
        raise ValueError('two entities have the same "id"')
    for id, entity, group in zip(ids, entities, groups, strict=True):
        document.mentions += [_mention(document, mention, id, entity) for mention in group]
        if {"url", "link_confidence", "candidates", "qid"} & entity.keys():
            document.links[id] = _link(entity)
    document.mentions = in_order(document.mentions)
    _add_turns_and_sentences(document, record)
    known = _KNOWN | _add_own_layers(document, record, set(ids))
    meta = record.get("meta")
    document.meta = meta if isinstance(meta, dict) else {} if meta is None else {"meta": meta}
    document.meta |= {key: value for key, value in record.items() if key not in known}
    return document


def _given_words(id: str, text: str, record: Record) -> Document:
    words = get_list(record, "words", list)
    if any([type(offset) for offset in word] != [int, int] for word in words):
        raise ValueError('each item of "words" must be a start and an end')
    edges = [0, *(offset for word in words for offset in word), len(text)]
    for i, (start, end) in enumerate(pairwise(edges)):  # gaps and words, in turn
        if start > end or bool(text[start:end].strip()) != bool(i % 2):
            raise ValueError(
                f'"words" must be in order and cover all of the text but its white space; '
                f"they do not at character {start}"
            )
    layers: dict[str, Any] = {key: get_list(record, key, kind) for key, kind in _PER_WORD.items()}
    for key, layer in layers.items():
        if len(layer) not in (0, len(words)):
            raise ValueError(f'"{key}" has {len(layer)} items for {len(words)} words')
    governors = layers["governors"]
    if len(governors) != len(layers["deps"]) or any(not 0 <= i < len(words) for i in governors):
        raise ValueError('"governors" must count words from 0, and come with "deps"')
    return Document(id, text, edges[1:-1:2], edges[2::2], **layers)


def _span(record: Record, text: str) -> tuple[int, int]:
    """The characters of a mention or a turn, less any white space at its edges."""
    start, end = get(record, "start", int), get(record, "end", int)
    found = text[start:end]
    if not 0 <= start < end <= len(text) or found.isspace():
        raise ValueError(f"characters {start} to {end} hold no word of the text")
    if get(record, "text", str, found) != found:
        raise ValueError(
            f"characters {start} to {end} are {found!r}, not {record['text']!r}; "
            "offsets count code points, and the end is exclusive"
        )
    return end - len(found.lstrip()), start + len(found.rstrip())


def _mention(document: Document, record: Record, id: str, entity: Record) -> Mention:
    first, last = _span(record, document.text)
    start, end = document.words_at(first, last)
    if document.starts[start] < first or document.ends[end - 1] > last:
        raise ValueError(f'the mention at characters {first} to {last} cuts one of the "words"')
    head, kind = get(record, "head", int, None), get(record, "kind", str, "")
    if head is not None and not first <= head < last:
        raise ValueError(f"the head at character {head} lies outside its mention")
    if kind and kind not in KINDS:
        raise ValueError(f'"kind" must be one of {", ".join(KINDS)}, not {kind!r}')
    return Mention(
        start,
        end,
        id,
        get(record, "type", str, get(entity, "type", str, "")).upper(),
        str(get(record, "kb_id", (str, int), get(entity, "kb_id", (str, int), ""))),
        None if head is None else document.words_at(head, head + 1)[0],
        kind,
        tuple(get_list(record, "other_kb_ids", str)),
        get(record, "possessive", bool, False),
        get(record, "plural", bool, False),
        get(record, "confidence", NUMBER, 1.0),
        _name(document, record, first, last),
        get(record, "entity_confidence", NUMBER, 1.0),
        get(record, "clausal", bool, False),
    )


def _name(document: Document, record: Record, first: int, last: int) -> tuple[int, int] | None:
    """A "name" that is no object is someone else's own key."""
    if not isinstance(record.get("name"), dict):
        return None
    start, end = _span(record["name"], document.text)
    if start < first or end > last:
        raise ValueError(f"the name at characters {start} to {end} lies outside its mention")
    return document.words_at(start, end)


def _link(entity: Record) -> LinkDetails:
    candidates = tuple(
        (get(candidate, "kb_id", str), get(candidate, "confidence", NUMBER))
        for candidate in get_list(entity, "candidates", dict)
    )
    confidence = get(entity, "link_confidence", NUMBER, 0.0)
    qid, description = (entity.get(key) for key in ("qid", "description"))
    texts = (value if isinstance(value, str) else "" for value in (qid, description))
    return LinkDetails(get(entity, "url", str, ""), confidence, candidates, *texts)


def _add_own_layers(document: Document, record: Record, ids: set[str]) -> set[str]:
    """Returns the keys that were read. In another shape, they are someone else's own."""
    if record.get("markup") in MARKUPS:
        document.markup = record["markup"]
    if record.get("scheme") in SCHEMES:
        document.scheme = record["scheme"]
    if _are_spans(quotes := record.get("quotes"), "speaker"):
        document.quotations = in_order(_quotation(document, quote, ids) for quote in quotes)
    if _are_spans(record.get("ents"), "label"):
        document.ents = _ents(document, record["ents"])
    layers = {"markup": document.markup, "scheme": document.scheme, "quotes": document.quotations}
    return {key for key, x in (layers | {"ents": document.ents is not None}).items() if x}


def _are_spans(value: object, key: str) -> TypeGuard[list[Record]]:
    keys = {"start", "end", key}
    return isinstance(value, list) and all(isinstance(x, dict) and keys <= x.keys() for x in value)


def _ents(document: Document, records: list[Record]) -> list[Ent] | None:
    """None for another tool's, which may overlap, cut words or have more keys."""
    ents: list[Ent] = []
    for record in records:
        start, end, label = record["start"], record["end"], record["label"]
        if len(record) > 3 or (type(start), type(end), type(label)) != (int, int, str) or not label:
            return None
        ent = Ent(*document.words_at(start, end), label)
        previous_end = ents[-1].end if ents else 0
        if not previous_end <= ent.start < ent.end or document.characters(ent) != (start, end):
            return None
        ents.append(ent)
    return ents


def _quotation(document: Document, record: Record, ids: set[str]) -> Quotation:
    """A speaker that is no entity, as after someone has deleted one, is unknown."""
    span = document.words_at(*_span(record, document.text))
    speaker = str(get(record, "speaker", (str, int), ""))
    if speaker not in ids:
        return Quotation(*span, "", 0.0)
    return Quotation(*span, speaker, get(record, "confidence", NUMBER, 1.0))


def _add_turns_and_sentences(document: Document, record: Record) -> None:
    if turns := get_list(record, "speakers", dict):
        named = ((*document.words_at(*_span(x, document.text)), get(x, "name", str)) for x in turns)
        document.speakers = word_speakers(named, len(document))
    document.sentence_starts = document.sentences_at(get_list(record, "sentence_starts", int))
