"""Split a Doc's tokens where one hides the edge of a word, as "Acme](https://acme.org" does."""

import weakref
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..text.document import Document

_PER_TOKEN = "TAG POS MORPH ENT_TYPE ENT_KB_ID ENT_ID".split()
_PER_PART = ("LEMMA", "NORM", "ENT_IOB")  # a token's parts do not simply share these
_PER_DOC = (
    "user_data cats sentiment user_hooks user_token_hooks user_span_hooks has_unknown_spaces"
).split()
_BEGINS, _INSIDE = 3, 1  # of ENT_IOB


def token_bounds(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Where each token starts and ends, in characters."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int64).T
    return starts, starts + lengths


def set_columns(doc: Doc, columns: dict[str, np.ndarray]) -> None:
    """Set attributes of every token at once. Each column is of int64."""
    rows: Any = np.column_stack([*columns.values()]).view(np.uint64)
    doc.from_array([*columns], rows)


def split_tokens(doc: Doc, document: Document) -> None:
    """Afterwards each of the document's words is whole tokens. All annotation stays on its text.

    spaCy's retokeniser moves the whole Doc for each split, so the Doc is filled anew instead.
    """
    starts, ends = token_bounds(doc)
    is_cut = np.zeros(len(document.text) + 1, bool)
    is_cut[document.starts] = is_cut[document.ends] = True
    is_cut[starts] = is_cut[ends] = False
    if not len(cuts := np.flatnonzero(is_cut)):
        return
    new_starts, new_ends = np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))
    wholes = starts.searchsorted(new_starts, "right") - 1  # per new token: the old one
    columns = _columns(doc, wholes)
    kept = {name: getattr(doc, name) for name in _PER_DOC}
    if doc.tensor.size:
        kept["tensor"] = doc.tensor[wholes]
    groups = [(key, group, list(group)) for key, group in doc.spans.items()]
    has_space = doc.to_array("SPACY")[wholes].astype(bool) & (new_ends == ends[wholes])
    words = [document.text[start:end] for start, end in zip(new_starts, new_ends, strict=True)]

    weakref.finalize(doc, id, doc.mem)  # a Token that the user holds still points into this
    Doc.__init__(doc, doc.vocab, words, has_space.tolist())
    set_columns(doc, columns)
    for name, value in kept.items():
        setattr(doc, name, value)
    for key, group, spans in groups:
        for i, old in enumerate(spans):
            if new := doc.char_span(old.start_char, old.end_char, old.label, old.kb_id):
                new.id = old.id
                group[i] = new
        doc.spans[key] = group


def _columns(doc: Doc, wholes: np.ndarray) -> dict[str, np.ndarray]:
    """The new tokens' attributes. The first part of a token stands for it, and heads the rest."""
    names = [*_PER_PART, *filter(doc.has_annotation, _PER_TOKEN)]
    names += ["DEP", "HEAD"] if doc.has_annotation("DEP") else ["SENT_START"]
    columns = dict(zip(names, doc.to_array([*names]).view(np.int64)[wholes].T, strict=True))
    places, firsts = np.arange(len(wholes)), wholes.searchsorted(np.arange(len(doc)))
    is_later, is_part = places > firsts[wholes], np.bincount(wholes)[wholes] > 1
    columns["LEMMA"][is_part] = columns["NORM"][is_part] = 0
    columns["ENT_IOB"][is_later & (columns["ENT_IOB"] == _BEGINS)] = _INSIDE
    if "HEAD" in columns:
        columns["HEAD"] = firsts[np.where(is_later, wholes, wholes + columns["HEAD"])] - places
    elif doc.has_annotation("SENT_START"):
        columns["SENT_START"][is_later] = -1
    else:
        columns["SENT_START"][is_later] = 0
    return columns
