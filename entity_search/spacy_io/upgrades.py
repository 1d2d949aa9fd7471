"""Bring the record of an earlier release up to today's form. No other code knows the old ones."""

from typing import Any

from spacy.tokens import SpanGroup

from . import RECORD_FORMAT
from .stored_spans import are_in_place, stored_spans
from .tokenizer import cut_words, doc_words, tokenize


def upgrade(group: SpanGroup) -> None:
    """Format 1 has no words, tags, sentences or turns. Its first release stored less still."""
    doc, attrs, n_mentions = group.doc, group.attrs, len(group.attrs["heads"])
    spans = stored_spans(group)
    words, in_place = doc_words(doc), are_in_place(spans, doc)
    if "offsets" in attrs or not all(in_place):  # retokenised
        bounds = attrs.get("offsets") or [(span.start_char, span.end_char) for span in spans]
        words = cut_words(tokenize("", doc.text), (edge for x in bounds for edge in x[:2]))
    missing: dict[str, Any] = {
        "head_offsets": [
            doc[head].idx if stays else span.end_char - 1
            for span, head, stays in zip(spans, attrs["heads"], in_place, strict=False)
        ],
        "names": [None] * n_mentions,
        "plural": [False] * n_mentions,
        "clausal": [False] * n_mentions,
        "confidences": [1.0] * n_mentions,
        "entity_confidences": [1.0] * n_mentions,
        "quotes": [],
        "markup": "",
    }
    our_labels = attrs.pop("ent_labels")
    ours = [ent for ent in doc.ents if ent.label_ in our_labels] if attrs.pop("owns_ents") else []
    attrs.update(
        missing | attrs,
        format=RECORD_FORMAT,
        links={id: {"qid": "", "description": ""} | link for id, link in attrs["links"].items()},
        ents=[[ent.start_char, ent.end_char, ent.label_, ent.id_] for ent in ours],
        word_starts=list(words.starts),
        word_ends=list(words.ends),
        tags=[],
        sentence_starts=[],
        owns_sents=False,
        turns=None,
        tagged=None,
    )
