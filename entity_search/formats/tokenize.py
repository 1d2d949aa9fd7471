"""Put documents on spaCy's own tokens, which are what the component gets from raw text."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from .document import Document


@cache
def _tokenizer() -> Callable[[str], Any]:
    import spacy

    return spacy.blank("en").tokenizer


def tokenize(id: str, text: str) -> Document:
    tokens = [token for token in _tokenizer()(text) if not token.is_space]
    return Document(id, text, [t.idx for t in tokens], [t.idx + len(t) for t in tokens])


def cut_words(document: Document, offsets: Iterable[int]) -> Document:
    """Split the words of a document that has no other layer yet, wherever an offset cuts one."""
    spans = ((offset, document.words_at(offset, offset)) for offset in set(offsets))
    cuts = [offset for offset, (start, end) in spans if start < end]
    return replace(
        document, starts=sorted(document.starts + cuts), ends=sorted(document.ends + cuts)
    )


def retokenize(document: Document) -> Document:
    """Carry every layer over by characters. The last part of a split word is its head."""
    new = tokenize(document.id, document.text)
    spans = [document.words_at(*span) for span in zip(new.starts, new.ends, strict=True)]
    moved = [new.words_at(*span) for span in zip(document.starts, document.ends, strict=True)]
    old = [document.tree_head(*span) if document.governors else span[0] for span in spans]
    new = replace(
        new,
        mentions=document.project(new),
        sentence_starts=sorted({moved[i][0] for i in document.sentence_starts}),
        tags=[document.tags[i] for i in old] if document.tags else [],
        speakers=[document.speakers[i] for i in old] if document.speakers else [],
        meta=document.meta,
    )
    if document.governors:
        for position, i in enumerate(old):
            last = moved[i][1] - 1
            is_head = position == last
            new.governors.append(moved[document.governors[i]][1] - 1 if is_head else last)
            new.deps.append(document.deps[i] if is_head else "dep")
    return new
