"""How many edits of resolved text and of chunks are right, and how many pronouns they reach."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entity_search.english.lexicon import GENITIVES, PRONOUNS
from entity_search.names.display.phrases import Phrases, head_of
from entity_search.resolve import Edit, chunks, resolve
from entity_search.resolve.editor import least_confidence
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.tagging import tagged
from entity_search.text.document import NAMED_TYPES, Document, Mention
from entity_search.text.tokens import plain

KINDS = ("pronoun", "name", "nominal")  # of the mention that an edit replaces
_ADDED = GENITIVES | {"the"}  # the words that an edit may bring with it
_VERBS = frozenset("is are was has have had does will would".split())


class Outcome(NamedTuple):
    kind: str
    confidence: float
    is_right: bool
    edit: Edit


class Judged(NamedTuple):
    outcomes: list[Outcome]
    n_pronouns: int  # of the third person, with an entity that has a name or a noun phrase

    def made(self, threshold: float, *kinds: str) -> list[Outcome]:
        own = (x for x in self.outcomes if x.kind in kinds)
        return [x for x in own if x.confidence >= least_confidence(threshold, x.kind)]


def judged_edits(golds: Sequence[Document], predictions: Sequence[Document]) -> Judged:
    """Pronouns are those of the whole text; names and descriptions, those of its chunks."""
    outcomes, n_pronouns = [], 0
    for gold, found in zip(golds, predictions, strict=True):
        judge = _Judge(gold)
        n_pronouns += judge.n_pronouns()
        outcomes += [
            Outcome(kind, edit.confidence, judge.is_right(edit), edit)
            for kind, type, edit in _edits(found)
            if judge.knows(edit, type)
        ]
    return Judged(outcomes, n_pronouns)


def _edits(found: Document) -> Iterator[tuple[str, str, Edit]]:
    """Each with the kind and the type of what it replaces."""
    entities = found.entities()
    in_chunks = [edit for chunk in chunks(found, min_confidence=0) for edit in chunk.edits]
    for edit in resolve(found, min_confidence=0).edits:
        yield "pronoun", entities[edit.entity][0].type, edit
    for edit in in_chunks:
        start, _ = found.words_at(edit.start, edit.end)
        mention = [m for m in entities[edit.entity] if m.start <= start < m.end][-1]
        if mention.kind != "pronoun":
            yield mention.kind, mention.type, edit


class _Judge:
    def __init__(self, gold: Document) -> None:
        self._marks_everything = any(m.type == "ABSTRACT" for m in gold.mentions)
        self._gold = Phrases(tagged(gold))
        self._spans = [
            (*self._gold.prose.characters(m.start, m.end), m) for m in self._gold.mentions
        ]

    def n_pronouns(self) -> int:
        n = 0
        for mentions in self._gold.entities.values():
            if any(self._gold.tag(head_of(m)).startswith("NN") for m in mentions):
                words = (self._gold.lower[m.start] for m in mentions if head_of(m) == m.start)
                n += sum(
                    x in PRONOUNS and PRONOUNS[x].person == 3 and "sel" not in x for x in words
                )
        return n

    def knows(self, edit: Edit, type: str) -> bool:
        """LitBank marks only people, places and bodies, so it cannot judge an "it" for a door."""
        return self._marks_everything or type in NAMED_TYPES or bool(self._replaced(edit))

    def is_right(self, edit: Edit) -> bool:
        """Its words are those of a gold mention of the entity that it replaces, with the head."""
        words = _words(edit.text)
        said = set(words[:-1] if words[-1] in _VERBS else words) - _ADDED
        gold = self._gold
        return any(
            {*_words(gold.words[head])} <= said <= {*_words(gold.text(m.start, m.end))}
            for replaced in self._replaced(edit)
            for m in gold.entities[replaced.entity]
            for head in self._heads(m)
        )

    def _heads(self, mention: Mention) -> list[int]:
        """In "the potter Orla Venn", a tree may take the role or the name for the head."""
        head, tag = head_of(mention), self._gold.tag
        has_name = head + 1 < mention.end and tag(head + 1) == "NNP"
        return [head, head + 1] if has_name else [head]

    def _replaced(self, edit: Edit) -> list[Mention]:
        """Those whose head it replaces; or else a name of which it replaces a part."""
        around = [m for start, end, m in self._spans if start < edit.end and edit.start < end]
        heads = (self._gold.prose.characters(head_of(m), head_of(m) + 1)[0] for m in around)
        headed = [m for m, at in zip(around, heads, strict=True) if edit.start <= at < edit.end]
        is_a_name = self._gold.prose.original.text[edit.start : edit.end].lower() not in PRONOUNS
        return headed or [m for m in around[-1:] if m.kind == "name" and is_a_name]


def _words(text: str) -> list[str]:
    return [plain(word).lower() for word in tokenize("", text).words]
