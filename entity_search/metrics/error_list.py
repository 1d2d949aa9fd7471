"""Each difference between a prediction and gold, for someone who is to correct it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.document import Document, Mention
from .alignment import Placed, align
from .breakdown import divisions
from .by_type import counted, marks_pronouns
from .labels import same_link

_CONTEXT = 40  # characters on either side


class ErrorRow(NamedTuple):
    document: str
    start: int  # in the characters of the gold document, or of the prediction for an extra mention
    end: int
    error: str
    text: str
    gold: str
    predicted: str
    context: str


def error_rows(golds: Sequence[Document], predictions: Sequence[Document]) -> Iterator[ErrorRow]:
    """In the order of the texts. A layer that gold lacks altogether is not compared."""
    mentions = [mention for gold in golds for mention in gold.mentions]
    has_links, with_pronouns = any(m.link for m in mentions), marks_pronouns(golds)
    has_chains = any(len(members) > 1 for gold in golds for members in gold.entities().values())
    for gold, predicted in zip(golds, predictions, strict=True):
        comparison = _Comparison(gold, predicted, with_pronouns)
        rows = [*comparison.spans(), *comparison.labels(has_links)]
        yield from sorted([*rows, *comparison.chains()] if has_chains else rows)


class _Comparison:
    def __init__(self, gold: Document, predicted: Document, with_pronouns: bool) -> None:
        self.gold, self.predicted = gold, predicted
        self.ours, self.theirs = counted(gold, predicted, with_pronouns)
        self.pairs = dict(align(self.ours, self.theirs, "head"))
        self.pairs |= _overlapping(self.ours, self.theirs, self.pairs)

    def spans(self) -> Iterator[ErrorRow]:
        for i, ours in enumerate(self.ours):
            if i not in self.pairs:
                yield self._row("missed", ours.mention, ours.mention.type, "")
            elif (theirs := self.theirs[self.pairs[i]]).span != ours.span:
                texts = _text(self.gold, ours.mention), _text(self.predicted, theirs.mention)
                yield self._row("bounds", ours.mention, *texts)
        for j in set(range(len(self.theirs))) - set(self.pairs.values()):
            mention = self.theirs[j].mention
            yield self._row("extra", mention, "", mention.type)

    def labels(self, has_links: bool) -> Iterator[ErrorRow]:
        for i, j in self.pairs.items():
            ours, theirs = self.ours[i].mention, self.theirs[j].mention
            if ours.type and ours.type.upper() != theirs.type.upper():
                yield self._row("type", ours, ours.type, theirs.type)
            if has_links and not same_link(ours, theirs):
                yield self._row("link", ours, ours.link, theirs.link)

    def chains(self) -> Iterator[ErrorRow]:
        """Each says which earlier mention the one side joins it to, and the other does not."""
        for error, mention, earlier in divisions(self.ours, self.theirs, self.pairs):
            other = f"{_text(self.gold, earlier)} (at {self.gold.starts[earlier.start]})"
            sides = (other, "") if error == "split" else ("", other)
            yield self._row(error.replace("_", " "), mention, *sides)

    def _row(self, error: str, mention: Mention, gold: str, predicted: str) -> ErrorRow:
        document = self.predicted if error == "extra" else self.gold
        (start, end), text = document.characters(mention), document.text
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        context = " ".join(f"{before}[{text[start:end]}]{after}".split())
        words = _text(document, mention)
        return ErrorRow(self.gold.id, start, end, error, words, gold, predicted, context)


def _text(document: Document, mention: Mention) -> str:
    return " ".join(document.text[slice(*document.characters(mention))].split())


def _overlapping(ours: list[Placed], theirs: list[Placed], pairs: dict[int, int]) -> dict[int, int]:
    """More pairs, of mentions that are left over and share their start or their end."""
    taken, more = set(pairs.values()), {}
    by_edge: dict[tuple[int, int], int] = {}
    for j in (j for j in range(len(theirs)) if j not in taken):
        by_edge |= dict.fromkeys(enumerate(theirs[j].span), j)
    for i in (i for i in range(len(ours)) if i not in pairs):
        for edge in enumerate(ours[i].span):
            if edge in by_edge and by_edge[edge] not in taken and i not in more:
                more[i] = by_edge[edge]
                taken.add(more[i])
    return more
