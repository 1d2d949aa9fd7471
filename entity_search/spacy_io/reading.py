"""Read a Doc: its words as input, or our record on it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..layout.markup import markup_of
from ..text.document import Document, Ent, LinkDetails, Mention, Quotation, word_speakers
from . import KEY, KNOWN_KEY
from .ents import upstream_ents
from .record import Record, mended_record, record_of, refuse_others_groups
from .sentences import has_our_sentences, sentence_offsets
from .tokenizer import doc_words, retokenize, with_hidden_words

PER_MENTION = {  # the key in the record's attrs, by the field of a Mention
    "kind": "kinds",
    "possessive": "possessive",
    "plural": "plural",
    "confidence": "confidences",
    "entity_confidence": "entity_confidences",
    "clausal": "clausal",
}


def read_input(doc: Doc, given_mentions: str | None, markup: str) -> Document:
    """What the user and earlier components give us. An earlier run of ours leaves no trace."""
    refuse_others_groups(doc, given_mentions)
    document = read_doc(doc, given_mentions)
    known = doc.spans.get(KNOWN_KEY, ())
    if markup or not (given_mentions or known):  # the user's spans may lie in what looks like code
        document.markup = markup_of(document.text, markup)
    if has_our_sentences(doc):
        document.sentence_starts = []
    if given_mentions is None:
        document = with_hidden_words(document)
    names = (document.words_at(ent.start_char, ent.end_char) for ent in upstream_ents(doc))
    document.names = [(start, end) for start, end in names if start < end]
    document.known = [_mention(document, span, None, span.id_, KNOWN_KEY) for span in known]
    return document


def read_doc(doc: Doc, mentions_key: str | None = None, id: str = "") -> Document:
    """The words, speakers and parse of `doc`, with the span group `mentions_key` as mentions."""
    document = doc_words(doc, id)
    if doc.spans.get("speakers"):
        spans = doc.spans["speakers"]
        turns = ((*document.words_at(x.start_char, x.end_char), x.label_) for x in spans)
        document.speakers = word_speakers(turns, len(document))
    if doc.has_annotation("TAG"):
        document.tags = [token.tag_ for token in doc if not token.is_space]
    if doc.has_annotation("DEP"):
        tokens = [token for token in doc if not token.is_space]
        positions = {token.i: position for position, token in enumerate(tokens)}
        document.deps = [token.dep_ for token in tokens]
        document.governors = [positions.get(t.head.i, i) for i, t in enumerate(tokens)]
    document.sentence_starts = document.sentences_at(sentence_offsets(doc))
    if mentions_key == KEY and record_of(doc) is not None:
        _add_mentions(document, mended_record(doc))
    elif mentions_key is not None:
        document.mentions = _given_mentions(document, doc, mentions_key)
    return document


def read_record(doc: Doc, id: str = "") -> Document:
    """`doc` with what the component found, on the words that it read."""
    record = mended_record(doc)
    document, attrs = read_doc(doc, None, id), record.group.attrs
    words = Document(id, document.text, attrs["word_starts"], attrs["word_ends"])
    if (words.starts, words.ends) != (document.starts, document.ends):
        document = retokenize(document, words)
    _add_mentions(document, record)
    document.links = {entity: link_details(link) for entity, link in attrs["links"].items()}
    document.quotations = [
        Quotation(*document.words_at(start, end), speaker, confidence)
        for start, end, speaker, confidence in attrs["quotes"]
    ]
    if attrs["tagged"] is not None:
        document.ents = [Ent(*document.words_at(*ent[:2]), ent[2]) for ent in attrs["tagged"]]
    document.markup, document.scheme = attrs["markup"], attrs.get("scheme", "")
    document.tags = list(attrs["tags"]) or document.tags
    if attrs["sentence_starts"]:
        document.sentence_starts = document.sentences_at(attrs["sentence_starts"])
    if attrs["turns"] is not None:
        document.turns = [(*document.words_at(*turn[:2]), turn[2]) for turn in attrs["turns"]]
    return document


def link_details(link: dict) -> LinkDetails:
    candidates = tuple((id, confidence) for id, confidence in link["candidates"])
    return LinkDetails(
        link["url"], link["confidence"], candidates, link["qid"], link["description"]
    )


def _given_mentions(document: Document, doc: Doc, key: str) -> list[Mention]:
    if key not in doc.spans:
        raise InputError(
            f"the Doc has no span group {key!r} to take as mentions; it has {sorted(doc.spans)}"
        )
    group = doc.spans[key]
    heads = group.attrs.get("heads")
    heads = [None] * len(group) if heads is None or not len(heads) else heads
    if len(heads) != len(group):
        raise InputError(f"doc.spans[{key!r}] has {len(group)} spans but {len(heads)} heads")
    pairs = enumerate(zip(group, heads, strict=True))
    return [_mention(document, span, head, span.id_ or f" {i}", key) for i, (span, head) in pairs]


def _mention(document: Document, span: Span, head: int | None, entity: str, key: str) -> Mention:
    """`head` counts the Doc's tokens."""
    start, end = document.words_at(span.start_char, span.end_char)
    where = f"doc.spans[{key!r}], tokens {span.start} to {span.end}"
    if start >= end or not len(span):
        raise InputError(f"{where}: a mention needs a word, and this span has none")
    if head is not None:
        if not span.start <= head < span.end:
            raise InputError(f"{where}: its head, token {head} of the Doc, lies outside it")
        offset = span.doc[head].idx
        head = min(document.words_at(offset, offset)[0], end - 1)
    return Mention(start, end, entity, span.label_, span.kb_id_, head)


def _add_mentions(document: Document, record: Record) -> None:
    attrs, words_at = record.group.attrs, document.words_at
    string: Callable[[int], Any] = cache(record.group.doc.vocab.strings.__getitem__)
    columns = (attrs[key] for key in ("names", *PER_MENTION.values()))
    for span, (start, end, head), name, *values in zip(
        record.spans, record.offsets, *columns, strict=True
    ):
        mention = Mention(
            *words_at(start, end),
            string(span.id),
            string(span.label),
            string(span.kb_id),
            head=words_at(head, head)[0],
            name=name and words_at(*name),
            **dict(zip(PER_MENTION, values, strict=True)),
        )
        document.mentions.append(mention)
