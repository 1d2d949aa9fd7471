"""Put documents on spaCy's own tokens, which are what the component gets from raw text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..layout.addresses import is_address
from ..layout.invisible import SPACE_ESCAPE, Visible
from ..layout.markup import markup_edges
from ..text.document import Document
from ..text.tokens import HTML_ESCAPE, INVISIBLE, plain, without_surrogates

if TYPE_CHECKING:
    from spacy.tokens import Doc

_MAX_VOCABULARY = 200_000  # spaCy remembers every word, so an endless corpus needs a fresh start
_MISLEADING = re.compile(f"[{INVISIBLE}]|{HTML_ESCAPE.pattern}")
_MARK = f"[\u0300-\u036f{INVISIBLE}]"
# One letter as a reader sees it, where that is several characters or a curly quote.
_LETTER = re.compile(
    f"{HTML_ESCAPE.pattern}|[{INVISIBLE}]++\\S{_MARK}*|\\S{_MARK}+|[\u2018\u2019\u201c-\u201e]"
)

# spaCy's time grows with the square of a run without spaces, so a long one is given to it in parts.
_LONG_RUN = re.compile(r"(?<!\S)\S{100,}")
_MAX_PART = 2000
_PART = re.compile(rf"(?:[^\W_]*+[\W_]){{50}}|.{{{_MAX_PART}}}")  # it is the marks that cost most

# spaCy leaves the fields of a row in one token: "Marchetti,4471,Lisbon".
_DELIMITERS = re.compile(r'"?(?<![,;|])[,;|]++"?(?=[0-9A-Za-z\u00c0-\u1fff])')
_CAPITAL = re.compile(r"[^\W\d_a-z][^\W\d_]")  # and another letter
_RUN = re.compile(r"\S+")
# spaCy joins a subtitle's tags to the words beside them: "<v Roe, I.>Yes" and "no.</v>".
_AT_A_TAG = re.compile(r"([.,!?]{,4})</\w+>|<v [^<>\n]{1,80}(>)")


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer


def tokenize(id: str, text: str, markup: str = "") -> Document:
    """Cut where spaCy cuts the plain spelling, so that typography never changes the words."""
    places, shifts = [0], [0]  # from each place in the plain text on, how far the original is ahead

    def respell(match: re.Match[str]) -> str:
        if match[0][0] == "&" and plain(match[0]) == match[0]:  # no escape after all
            return match[0]
        shifts.append(shifts[-1] + len(match[0]) - 1)
        places.append(match.end() - shifts[-1])
        return plain(match[0])[0]

    def original(offset: int) -> int:
        return offset + shifts[bisect_right(places, offset) - 1]

    spaced = SPACE_ESCAPE.sub(lambda found: " " * len(found[0]), text)
    spelled = without_surrogates(_LETTER.sub(respell, spaced))
    if len(_tokenizer().vocab) > _MAX_VOCABULARY:
        _tokenizer.cache_clear()
    escapes = list(SPACE_ESCAPE.finditer(text))  # each is a word, though one that is not read
    starts, ends = [x.start() for x in escapes], [x.end() for x in escapes]
    for first, last in pairwise([0, *_cuts(spelled), len(spelled)]):
        for token in _tokenizer()(spelled[first:last]):
            if not token.is_space:
                starts.append(original(first + token.idx))
                ends.append(original(first + token.idx + len(token)))
    return _with_cuts(Document(id, text, sorted(starts), sorted(ends), markup=markup))


def doc_words(doc: "Doc", id: str = "") -> Document:
    """The tokens of a Doc that are no white space."""
    columns = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).reshape(-1, 3)
    starts, lengths, _ = columns[columns[:, 2] == 0].T
    return Document(id, doc.text, starts.tolist(), (starts + lengths).tolist())


def with_hidden_words(document: Document) -> Document:
    """A Doc's words as `tokenize` has them, where an invisible mark, an escape, markup or a
    row's delimiter has misled spaCy. Elsewhere the Doc's tokens stand."""
    text, starts, ends = document.text, document.starts, document.ends
    words = Document(document.id, text, starts, ends, markup=document.markup)
    if ("&" in text or not text.isascii()) and _MISLEADING.search(text):
        misled, right = set[int](), set[int]()  # offsets inside the runs that have a mark
        for run in _RUN.finditer(text):
            if _MISLEADING.search(run[0]):
                misled.update(range(run.start() + 1, run.end()))
                right.update(run.start() + start for start in tokenize("", run[0]).starts[1:])
        new_starts, new_ends = (sorted(set(x) - misled | right) for x in (starts, ends))
        words = replace(words, starts=new_starts, ends=new_ends)
    words = _with_cuts(words)
    return document if words.starts == starts else retokenize(document, words)


def _with_cuts(document: Document) -> Document:
    """At the edges of markup and of fields, which are found in the text as a reader sees it."""
    visible = Visible(document.text)
    cut = seen = visible.document(document)
    if document.markup:
        cut = cut_words(cut, markup_edges(seen.text))
    if edges := [*_field_edges(cut), *_tag_edges(cut.text)]:
        cut = cut_words(cut, edges)
    if cut is seen:
        return document
    return cut_words(document, map(visible.original, set(cut.starts) - set(seen.starts)))


def _field_edges(document: Document) -> Iterator[int]:
    """Around each delimiter inside a word that may hide a name."""
    text = document.text
    for i in {document.words_at(*found.span())[0] for found in _DELIMITERS.finditer(text)}:
        start, end = document.starts[i], document.ends[i]
        word = text[start:end]
        if _CAPITAL.search(word) and not (is_address(word) or HTML_ESCAPE.search(word)):
            for found in _DELIMITERS.finditer(text, start, end):
                yield from range(found.start(), found.end() + 1)


def _tag_edges(text: str) -> Iterator[int]:
    for found in _AT_A_TAG.finditer(text) if "<" in text else ():
        yield from found.span(2 if found[2] else 1)


def _cuts(text: str) -> Iterator[int]:
    for run in _LONG_RUN.finditer(text):
        at = run.start()
        while part := _PART.match(text, at, min(at + _MAX_PART, run.end() - 1)):
            at = part.end()
            yield at


def cut_words(document: Document, offsets: Iterable[int]) -> Document:
    """Split the words of a document that has no other layer yet, wherever an offset cuts one."""
    spans = ((offset, document.words_at(offset, offset)) for offset in set(offsets))
    cuts = [offset for offset, (start, end) in spans if start < end]
    return replace(
        document, starts=sorted([*document.starts, *cuts]), ends=sorted([*document.ends, *cuts])
    )


def retokenize(document: Document, words: Document | None = None) -> Document:
    """Carry every layer over, by characters, to spaCy's words or to those of `words`.

    The last part of a split word is its head.
    """
    new = tokenize(document.id, document.text) if words is None else words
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
        quotations=[
            replace(q, start=moved[q.start][0], end=moved[q.end - 1][1])
            for q in document.quotations
        ],
    )
    if document.governors:
        for position, i in enumerate(old):
            last = moved[i][1] - 1
            is_head = position == last
            new.governors.append(moved[document.governors[i]][1] - 1 if is_head else last)
            new.deps.append(document.deps[i] if is_head else "dep")
    return new
