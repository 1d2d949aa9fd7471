"""A document as plain prose, and the way back to its own words."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from ..text.document import Document, Ent, Mention, in_order
from .bullets import glued_bullets, without_bullets
from .footnotes import footnote_marks, without_marks
from .hyphenation import rejoined, word_breaks
from .invisible import Visible
from .markup import Word, words_of
from .numbering import numbering, without_numbering


class _Places(NamedTuple):
    """Of each word that is read."""

    firsts: Sequence[int]  # the original's words that hold it
    ends: Sequence[int]
    start_chars: Sequence[int]  # in the visible text
    end_chars: Sequence[int]


class _ProseWords:
    """Which of a document's words are read, and how. The document and its copies keep this."""

    def __init__(self, original: Document) -> None:
        self._source = original.text, original.starts, original.ends, original.markup
        self.visible = Visible(original.text)
        seen = self.visible.document(original)
        marks, breaks, bullets = footnote_marks(seen), word_breaks(seen.text), glued_bullets(seen)
        numbers = numbering(seen.text)
        self.read: tuple[Document, _Places] | None = None  # None if all are, as they stand
        if seen.markup or marks or breaks or bullets or numbers or self.visible.has_marks:
            words = without_marks(without_bullets(words_of(seen), bullets), marks, seen.text)
            words = without_numbering(words, numbers) if numbers else words
            self.read = _read(rejoined(words, breaks, seen.text), seen.text)

    def are_of(self, document: Document) -> bool:
        return self._source == (document.text, document.starts, document.ends, document.markup)


def _read(words: list[Word], text: str) -> tuple[Document, _Places]:
    """The places are arrays, which take a book a tenth of the memory that its `Word`s do."""
    names = "first", "end", "start_char", "end_char"
    places = (array("i", map(attrgetter(name), words)) for name in names)
    literals = frozenset(i for i, word in enumerate(words) if word.is_literal)
    texts, spaces = (word.spelled(text) for word in words), (word.space for word in words)
    return Document.from_words("", texts, spaces, literals=literals), _Places(*places)


class Prose:
    """`document` has the words that are meant to be read, with a blank line between blocks.

    Without markup, footnote marks, glued bullets, numbering, invisible marks or broken words it
    is the original. Its word i is in the original's from `firsts[i]` to `ends[i]`.
    """

    def __init__(self, original: Document, *, as_it_is: bool = False) -> None:
        """With `as_it_is` every word is read, as it must be where the mentions are given."""
        self.original = self.document = original
        self._visible, n = Visible(""), len(original)
        places = _Places(range(n), range(1, n + 1), original.starts, original.ends)
        self.firsts, self.ends, self._start_chars, self._end_chars = places
        if as_it_is:
            return
        if not (original.prose_words and original.prose_words.are_of(original)):
            original.prose_words = _ProseWords(original)
        if original.prose_words.read is not None:
            self._visible = original.prose_words.visible
            bare, places = original.prose_words.read
            self.firsts, self.ends, self._start_chars, self._end_chars = places
            self.document = self._with_layers(replace(bare, id=original.id))

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the prose's words is in the original text."""
        first, last = self._start_chars[start], self._end_chars[end - 1] - 1
        return self._visible.original(first), self._visible.original(last) + 1

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether nothing unread stands between the words of a span."""
        gaps = zip(self._end_chars[start:end], self._start_chars[start + 1 : end], strict=False)
        return not any(self._visible.text[first:last].strip() for first, last in gaps)

    def restored(self, found: Document) -> Document:
        """The original with what has been found in the prose."""
        if self.document is self.original:
            return found
        return replace(
            self.original_with_tags(found),
            mentions=self.original_mentions(found.mentions),
            links=found.links,
            ents=found.ents and self._original_ents(found.ents),
            quotations=[
                replace(q, start=self.firsts[q.start], end=self.ends[q.end - 1])
                for q in found.quotations
            ],
        )

    def original_with_tags(self, found: Document) -> Document:
        """The original with the prose's turns, and its tags and sentences where it has none.

        A word that is not read has "" for its tag.
        """
        original = self.original
        if self.document is original:
            return found
        tags = [""] * len(original)
        for i, tag in reversed(list(enumerate(found.tags))):  # a word gets that of its first part
            tags[self.firsts[i] : self.ends[i]] = [tag] * (self.ends[i] - self.firsts[i])
        starts = {0, *map(self._opening, found.sentence_starts)} if len(original) else set()
        return replace(
            original,
            tags=original.tags or tags,
            sentence_starts=original.sentence_starts or sorted(starts),
            turns=[(self.firsts[a], self.ends[b - 1], who) for a, b, who in found.turns or ()],
        )

    def _opening(self, i: int) -> int:
        """The original's word that opens the sentence that word i does, such as a "#" before it.

        A sentence cannot open inside one of the original's words, so that gives 0.
        """
        if i == 0 or self.firsts[i] < self.ends[i - 1]:
            return 0
        text, starts, ends = self.original.text, self.original.starts, self.original.ends

        def merit(word: int) -> tuple[bool, bool, int]:
            gap = text[ends[word - 1] : starts[word]]
            return "\n" in gap, bool(gap), word

        return max(range(self.ends[i - 1], self.firsts[i] + 1), key=merit)

    def original_mentions(self, mentions: list[Mention]) -> list[Mention]:
        if self.document is self.original:
            return mentions
        return [
            replace(
                m,
                start=self.firsts[m.start],
                end=self.ends[m.end - 1],
                head=None if m.head is None else self.firsts[m.head],
                name=m.name and (self.firsts[m.name[0]], self.ends[m.name[1] - 1]),
            )
            for m in mentions
        ]

    def _original_ents(self, ents: list[Ent]) -> list[Ent]:
        """Of two that share one of the original's words, the first stays."""
        moved: list[Ent] = []
        for start, end, label in ents:
            if not moved or moved[-1].end <= self.firsts[start]:
                moved.append(Ent(self.firsts[start], self.ends[end - 1], label))
        return moved

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The prose's words among some of the original's; there may be none.

        Of several that lie in the last one, as "it" and "." do in "it.[3]", only the first counts.
        """
        stop = bisect_left(self.firsts, end)
        last = bisect_left(self.firsts, self.firsts[stop - 1]) if stop else -1
        return bisect_right(self.ends, start), last + 1

    def _with_layers(self, prose: Document) -> Document:
        original, last = self.original, len(prose) - 1
        for layer in ("speakers", "tags", "deps"):
            if values := getattr(original, layer):
                setattr(prose, layer, [values[i] for i in self.firsts])
        if original.governors:
            governors = (original.governors[i] for i in self.firsts)
            prose.governors = [min(bisect_right(self.ends, i), last) for i in governors]
        starts = {bisect_right(self.ends, i) for i in original.sentence_starts}
        prose.sentence_starts = sorted(start for start in starts if start <= last)
        spans = (self.span(*name) for name in original.names)
        prose.names = [(start, end) for start, end in spans if start < end]
        prose.mentions, prose.known = self._moved(original.mentions), self._moved(original.known)
        prose.links = original.links
        if original.turns is not None:
            turns = ((*self.span(start, end), who) for start, end, who in original.turns)
            prose.turns = [turn for turn in turns if turn[0] < turn[1]]
        return prose

    def _moved(self, mentions: Iterable[Mention]) -> list[Mention]:
        moved = []
        for mention in mentions:
            start, end = self.span(mention.start, mention.end)
            head, name = mention.head, mention.name and self.span(*mention.name)
            if head is not None:
                head = min(bisect_right(self.ends, head), end - 1)
            if start < end:
                name = name if name and name[0] < name[1] else None
                moved.append(replace(mention, start=start, end=end, head=head, name=name))
        return in_order(moved)
