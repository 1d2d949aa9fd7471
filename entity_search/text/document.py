"""The annotated document that every corpus format is read into and written from."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

KINDS = ("name", "nominal", "pronoun")
TYPES = frozenset(  # of the shipped models
    "ABSTRACT ANIMAL EVENT OBJECT ORGANIZATION PERSON PLACE PLANT SUBSTANCE TIME".split()
)
PERSON_TYPES = ("PERSON", "PER")
BODY_TYPES = ("ORGANIZATION", "ORG")
NAMED_TYPES = (*PERSON_TYPES, "PLACE", "LOC", "GPE", "FAC", *BODY_TYPES)  # as a rule


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes four times as long to make
class Mention:
    """Positions count the document's words. An empty string means "not annotated".

    It is never changed: `replace` makes another.
    """

    start: int
    end: int
    entity: str
    type: str = ""
    link: str = ""
    head: int | None = None
    kind: str = ""  # one of KINDS
    other_links: tuple[str, ...] = ()  # also right, where the corpus allows several
    possessive: bool = False  # "her" in "her bag"; "Orla's"
    plural: bool = False
    confidence: float = 1.0  # that this is a mention
    name: tuple[int, int] | None = None  # the tagged name in it, or a corpus's own term
    entity_confidence: float = 1.0  # that it refers to what its entity's name does
    clausal: bool = False  # no noun phrase, but a clause or a verb that something refers to

    @property
    def head_or_last(self) -> int:
        """Its last word stands in where no head is annotated."""
        return self.end - 1 if self.head is None else self.head


class Ent(NamedTuple):
    """A name or an amount of `doc.ents`. A name has the entity and the link of its mention."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Quotation:
    """Someone's words, with their quotation marks."""

    start: int
    end: int
    speaker: str = ""  # an entity, or "" if unknown
    confidence: float = 1.0  # of the speaker; 0 without one


@dataclass(frozen=True)
class LinkDetails:
    """What the linker says of one entity, besides the link on its mentions."""

    url: str = ""
    confidence: float = 0.0  # of the link; 0 without one
    candidates: tuple[tuple[str, float], ...] = ()  # ids with confidences, best first
    qid: str = ""
    description: str = ""


@dataclass
class Document:
    """A text, its words and their annotation. A layer that the source lacks is empty."""

    id: str
    text: str
    starts: Sequence[int]  # per word, in characters; no word is white space
    ends: Sequence[int]
    mentions: list[Mention] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # Penn Treebank
    deps: list[str] = field(default_factory=list)
    governors: list[int] = field(default_factory=list)  # a root governs itself
    speakers: list[str] = field(default_factory=list)  # per word, as given
    # Start, end and speaker, as the text's layout shows them; None until they are looked for.
    turns: list[tuple[int, int, str]] | None = None
    links: dict[str, LinkDetails] = field(default_factory=dict)  # by entity
    meta: dict[str, Any] = field(default_factory=dict)
    # A column format's name and lines, so that its writer keeps the columns we do not read.
    source: tuple[str, list[str]] | None = None
    names: list[tuple[int, int]] = field(default_factory=list)  # another component's, in order
    known: list[Mention] = field(default_factory=list)  # what the user knows; see mentions.known
    quotations: list[Quotation] = field(default_factory=list)  # in order
    ents: list[Ent] | None = None  # in order; None if the named mentions are to stand for them
    markup: str = ""  # "markdown", or none
    scheme: str = ""  # "ontonotes", if the entities were restated in that
    literals: frozenset[int] = frozenset()  # words that are code or an address; see layout.prose
    prose_words: Any = field(default=None, compare=False, repr=False)  # kept by layout.prose

    def __post_init__(self) -> None:
        """As lists, a book's offsets would take nine times the memory."""
        self.starts, self.ends = _packed(self.starts), _packed(self.ends)

    @classmethod
    def from_words(
        cls, id: str, words: Iterable[str], spaces: Iterable[str], **layers: Any
    ) -> "Document":
        """`spaces` holds the white space before each word; the first is dropped."""
        parts, starts, ends, offset = [], [], [], 0
        for i, (word, space) in enumerate(zip(words, spaces, strict=True)):
            parts.append(space + word if i else word)
            offset += len(parts[-1])
            starts.append(offset - len(word))
            ends.append(offset)
        return cls(id, "".join(parts), starts, ends, **layers)

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def characters(self, span: Mention | Quotation | Ent) -> tuple[int, int]:
        return self.starts[span.start], self.ends[span.end - 1]

    def words_at(self, start: int, end: int) -> tuple[int, int]:
        """The span of the words that overlap a stretch of characters; it may be empty."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def sentences_at(self, offsets: Iterable[int]) -> list[int]:
        """`sentence_starts` for sentences that begin at these characters, if there are any."""
        starts = {self.words_at(offset, offset)[0] for offset in offsets}
        return sorted((starts | {0}) - {len(self)}) if starts else []

    def has_confidences(self) -> bool:
        """A format that holds none is read as if all were 1."""
        return any(min(m.confidence, m.entity_confidence) < 1 for m in self.mentions)

    def entities(self) -> dict[str, list[Mention]]:
        """The mentions of each entity, in the order of the text."""
        entities: dict[str, list[Mention]] = {}
        for mention in in_order(self.mentions):
            entities.setdefault(mention.entity, []).append(mention)
        return entities

    def as_in_its_scheme(self) -> "Document":
        """For a corpus file or a score. OntoNotes has no entity of one mention."""
        if not self.scheme:
            return self
        chains = (mentions for mentions in self.entities().values() if len(mentions) > 1)
        return replace(self, mentions=in_order(m for mentions in chains for m in mentions))

    def head(self, mention: Mention) -> int | None:
        """The annotated head, else the highest word of the tree, else None."""
        if mention.head is not None or not self.governors:
            return mention.head
        return self.tree_head(mention.start, mention.end)

    def tree_head(self, start: int, end: int) -> int:
        span = range(start, end)
        tops = [i for i in span if self.governors[i] == i or self.governors[i] not in span]
        return min(tops or span, key=lambda i: (self.deps[i] == "punct", self._depth(i)))

    def _depth(self, i: int) -> int:
        path = set()
        while i not in path:
            path.add(i)
            i = self.governors[i]
        return len(path)

    def project(self, other: "Document") -> list[Mention]:
        """Our mentions on the words of another tokenisation of the same text."""
        mentions = []
        for mention in self.mentions:
            start, end = other.words_at(*self.characters(mention))
            head = self.head(mention)
            if head is not None:
                head = other.words_at(self.starts[head], self.ends[head])[1] - 1
            if start < end:
                mentions.append(replace(mention, start=start, end=end, head=head, name=None))
        return mentions


def _packed(offsets: Sequence[int]) -> Sequence[int]:
    return offsets if isinstance(offsets, array) else array("i", offsets)


def speaker_turns(document: Document) -> list[tuple[int, int, str]]:
    """The start, end and name of each run of words that has one known speaker."""
    turns, start = [], 0
    for name, run in groupby(document.speakers):
        end = start + len(list(run))
        if name:
            turns.append((start, end, name))
        start = end
    return turns


def word_speakers(turns: Iterable[tuple[int, int, str]], n_words: int) -> list[str]:
    """The reverse of `speaker_turns`."""
    speakers = [""] * n_words
    for start, end, name in turns:
        speakers[start:end] = [name] * (end - start)
    return speakers


_Spanned = TypeVar("_Spanned", Mention, Quotation)


def in_order(mentions: Iterable[_Spanned]) -> list[_Spanned]:
    """By start, longer first."""
    return sorted(mentions, key=lambda mention: (mention.start, -mention.end))


def main_mention(mentions: Sequence[Mention]) -> Mention:
    """What best stands for an entity: its first name, else nominal, else pronoun."""
    return min(mentions, key=lambda m: (*main_rank(m.kind, m.possessive), m.start, m.end))


def main_rank(kind: str, possessive: bool) -> tuple[int, bool]:
    return {"name": 0, "pronoun": 2}.get(kind, 1), possessive
