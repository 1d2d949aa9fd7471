"""What the annotation tools share: spans by character offsets, and relations that join them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from ..spacy_io.tokenizer import cut_words, tokenize
from ..text.document import Document, Mention, in_order
from .losses import Losses

UNTYPED = "Mention"  # the label of a mention without a type, where a tool needs one

_IDENTITY = re.compile(
    r"(co.?ref|anaphor|cataphor|antecedent|ident|same|equiv|alias|appos).*"
    r"|ana|cata|pred|disc|lex|",  # GUM's, and no label at all
    re.IGNORECASE,
)
_ASTRAL = "[\U00010000-\U0010ffff]"


class Span(NamedTuple):
    start: int  # in code points
    end: int
    type: str = ""
    links: tuple[str, ...] = ()
    kind: str = ""


class Quote(NamedTuple):
    """Offsets as a tool gives them, with the text that it says is there, if it does."""

    start: int
    end: int
    text: str | None
    line: int = 0  # of the file, where each has its own


class Misfit(ValueError):
    """A quote whose offsets do not give its text."""

    def __init__(self, quote: Quote, fault: str) -> None:
        super().__init__(f"characters {quote.start} to {quote.end} {fault}")
        self.line = quote.line


class Regions:
    """What a tool has marked in one text, by its own keys and in its own offsets."""

    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self.fragments: dict[Hashable, list[Quote]] = {}  # these three are by the key of a span
        self.types: dict[Hashable, str] = {}
        self.links: dict[Hashable, list[str]] = {}
        self.pairs: list[tuple[Hashable, Hashable]] = []  # that corefer

    def relate(self, type: str, keys: Sequence[Hashable]) -> None:
        if is_coreference(type):
            self.pairs += [(keys[0], other) for other in keys[1:]]
        else:
            self.losses[f"relations of the type {type}"] += 1

    def spans(self, text: str) -> dict[Hashable, Span]:
        convert = to_code_points(text, [x for quotes in self.fragments.values() for x in quotes])
        spans: dict[Hashable, Span] = {}
        for key, quotes in self.fragments.items():
            edges = sorted(convert(offset) for fragment in quotes for offset in fragment[:2])
            gaps = (text[a:b] for a, b in zip(edges[1::2], edges[2::2], strict=False))
            self.losses["gaps in spans, which now cover them"] += sum(bool(x.strip()) for x in gaps)
            type, links = self.types.get(key, ""), tuple(self.links.get(key, ()))
            spans[key] = Span(edges[0], edges[-1], type, links)
        return spans


def is_coreference(relation: str) -> bool:
    return bool(_IDENTITY.fullmatch(relation))


def to_code_points(
    text: str, quotes: Sequence[Quote], *, utf_16: bool = False
) -> Callable[[int], int]:
    """Converts a tool's offsets, by the first way of counting under which all the quotes fit.

    A tool in Java or JavaScript counts an emoji twice, and an editor may count CRLF once, or count
    a byte order mark. `utf_16` says what to try first.
    """
    ways = list(product((False, True), (utf_16, not utf_16)))  # of counting CRLF and emoji
    for has_mark, way in product((False, True), ways):
        convert = _converter(text, has_mark, *way)
        if all(_fits(text, quote, convert) for quote in quotes):
            return convert
    # The file's own way is the one under which most fit. A mark would explain any slip by one.
    converters = (_converter(text, False, *way) for way in ways)
    convert = max(converters, key=lambda each: sum(_fits(text, quote, each) for quote in quotes))
    quote = next(quote for quote in quotes if not _fits(text, quote, convert))
    start, end = convert(quote.start), convert(quote.end)
    if quote.text is None or not 0 <= start <= end <= len(text):
        raise Misfit(quote, "lie outside the text")
    raise Misfit(quote, f"are {text[start:end][:60]!r}, not {quote.text[:60]!r}")


def utf_16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _converter(
    text: str, has_mark: bool, joins_crlf: bool, is_utf_16: bool
) -> Callable[[int], int]:
    steps = [(x.end(), 1) for x in re.finditer(_ASTRAL, text)] if is_utf_16 else []
    steps += [(x.end(), -1) for x in re.finditer("\r\n", text)] if joins_crlf else []
    steps.sort()
    leads = list(accumulate((step for _, step in steps), initial=int(has_mark)))
    places = [place + lead for (place, _), lead in zip(steps, leads[1:], strict=True)]
    return lambda offset: max(offset - leads[bisect_right(places, offset)], min(offset, 0))


def _fits(text: str, quote: Quote, convert: Callable[[int], int]) -> bool:
    """White space does not count, since tools write a line end in a quote in many ways."""
    start, end = convert(quote.start), convert(quote.end)
    is_inside = 0 <= start <= end <= len(text)
    return is_inside and (quote.text is None or _letters(text[start:end]) == _letters(quote.text))


def _letters(text: str) -> str:
    return "".join(text.replace("\\n", "").replace("\ufeff", "").split())


def standoff_document(
    id: str,
    text: str,
    spans: Mapping[Hashable, Span],
    pairs: Iterable[tuple[Hashable, Hashable]],
    losses: Losses,
) -> Document:
    """On spaCy's words, split wherever a span cuts one. `pairs` are keys of spans that corefer."""
    edges = [offset for span in spans.values() for offset in span[:2]]
    document = cut_words(tokenize(id, text), edges)
    document.mentions = mentions_of(document, spans, pairs, losses)
    return document


def mentions_of(
    document: Document,
    spans: Mapping[Hashable, Span],
    pairs: Iterable[tuple[Hashable, Hashable]],
    losses: Losses,
) -> list[Mention]:
    """Entities are numbered from 1, in the order of the text."""
    from scipy.cluster.hierarchy import DisjointSet

    entities = DisjointSet(spans)
    for one, two in pairs:
        if one in spans and two in spans:
            entities.merge(one, two)
        else:
            losses["relations to what is no span"] += 1
    numbers: dict[Hashable, str] = {}
    mentions = []
    for key, span in sorted(spans.items(), key=lambda item: (item[1].start, -item[1].end)):
        if not document.text[span.start : span.end].strip():
            losses["spans without a word"] += 1
            continue
        mentions.append(
            Mention(
                *document.words_at(span.start, span.end),
                numbers.setdefault(entities[key], str(len(numbers) + 1)),
                "" if span.type.lower() == UNTYPED.lower() else span.type.upper(),
                next(iter(span.links), ""),
                kind=span.kind,
                other_links=span.links[1:],
            )
        )
    return in_order(mentions)


def links_of(mention: Mention) -> list[str]:
    return [link for link in (mention.link, *mention.other_links) if link]


def chains(mentions: Sequence[Mention]) -> list[list[int]]:
    """The positions of the mentions of each entity that has several."""
    members: dict[str, list[int]] = {}
    for i, mention in enumerate(mentions):
        members.setdefault(mention.entity, []).append(i)
    return [chain for chain in members.values() if len(chain) > 1]
