"""Write what a Document holds on the Doc that has the same text."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from ..text.document import Document, Mention, in_order
from . import CLUSTER_PREFIX, KEY, RECORD_FORMAT
from .ents import ents_of, remove_our_ents, write_ents
from .reading import PER_MENTION
from .record import keys_in_use, record_of
from .sentences import has_our_sentences, write_sentences
from .splitting import split_tokens, token_bounds


def write_doc(doc: Doc, document: Document, *, set_ents: bool = True) -> None:
    """Replace the results of any earlier run. What others have set stays."""
    old = record_of(doc)
    # Ents that stay from an earlier run are still ours, but its entities are gone.
    ents = [] if old is None else [[*ent[:3], ""] for ent in old.attrs["ents"]]
    owns_sents = has_our_sentences(doc) or not doc.has_annotation("SENT_START")
    owns_sents &= bool(document.sentence_starts) or not len(document)
    if set_ents:
        remove_our_ents(doc)
    for key in keys_in_use(doc):
        del doc.spans[key]

    split_tokens(doc, document)
    token_starts, token_ends = token_bounds(doc)
    firsts = token_starts.searchsorted(document.starts).data  # per word: its first token
    lasts = token_ends.searchsorted(document.ends).data

    def span(m: Mention) -> Span:
        start, end = firsts[m.start], lasts[m.end - 1] + 1
        return Span(doc, start, end, m.type, kb_id=m.link, span_id=m.entity)

    if set_ents:
        written = write_ents(doc, [span(ent) for ent in ents_of(document)], document)
        ents = [[ent.start_char, ent.end_char, ent.label_, ent.id_] for ent in written]
    mentions = in_order(document.mentions)
    attrs = _attrs(document, mentions, firsts) | {"ents": ents, "owns_sents": owns_sents}
    if owns_sents:
        write_sentences(doc, [document.starts[i] for i in document.sentence_starts])
    doc.spans[KEY] = SpanGroup(doc, name=KEY, attrs=attrs, spans=[span(m) for m in mentions])
    clusters = (members for members in document.entities().values() if len(members) > 1)
    for number, members in enumerate(clusters, 1):
        doc.spans[f"{CLUSTER_PREFIX}{number}"] = [span(m) for m in members]


def _attrs(document: Document, mentions: list[Mention], tokens: Sequence[int]) -> dict[str, Any]:
    """Plain data. Places are characters, which outlast retokenising, but for `heads`."""
    starts, ends, turns = list(document.starts), list(document.ends), document.turns
    heads = [m.head_or_last for m in mentions]
    return {
        "format": RECORD_FORMAT,
        "heads": [tokens[head] for head in heads],
        "head_offsets": [starts[head] for head in heads],
        "names": [m.name and [starts[m.name[0]], ends[m.name[1] - 1]] for m in mentions],
        **{key: [getattr(m, field) for m in mentions] for field, key in PER_MENTION.items()},
        "links": {
            entity: {
                "url": link.url,
                "confidence": link.confidence,
                "candidates": [list(candidate) for candidate in link.candidates],
                "qid": link.qid,
                "description": link.description,
            }
            for entity, link in document.links.items()
        },
        "quotes": [[*document.characters(q), q.speaker, q.confidence] for q in document.quotations],
        "tagged": document.ents and [[*document.characters(x), x.label] for x in document.ents],
        "markup": document.markup,
        "scheme": document.scheme,
        "word_starts": starts,
        "word_ends": ends,
        "tags": document.tags,
        "sentence_starts": [starts[i] for i in document.sentence_starts],
        "turns": turns and [[starts[start], ends[end - 1], who] for start, end, who in turns],
    }
