"""Training examples for the encoder: a document's words and what is known of them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Self

import numpy as np

from ...english.lexicon import PRONOUNS
from ...layout.tokens import laid_out, tokens_of
from ...text.arrays import Bools, Ints, ints
from ...text.document import Document, Mention, in_order
from ...text.tokens import Tokens


class Coverage(Enum):
    """How much of a document is annotated."""

    MENTIONS = "every mention: an unmarked phrase is none"
    ENTITIES = "some mentions, perhaps with other bounds than ours, and all their coreference"


@dataclass(frozen=True)
class EncoderExample:
    """`Mention.head` holds the anchor here, or None where the corpus has no trees."""

    tokens: Tokens
    mentions: list[Mention]
    coverage: Coverage
    is_sentence_start: Bools | None
    tags: list[str]
    deps: list[str]
    governors: Ints  # -1 where unknown
    names: Bools | None = None  # per word and name label: whether the label may be right
    speech: Ints | None = None  # per word: 1 in a quotation of speech, 0 outside, -1 unknown
    quoted: list[str] | None = None  # per word: the entity that says it in a quotation, or ""
    is_linked: dict[str, bool] = field(default_factory=dict)  # by entity: Wikipedia has it

    @classmethod
    def of(cls, document: Document, coverage: Coverage) -> "EncoderExample":
        starts = np.isin(np.arange(len(document)), document.sentence_starts)
        return cls(
            tokens_of(document),
            _anchored(document),
            coverage,
            starts if document.sentence_starts else None,
            document.tags or [""] * len(document),
            document.deps or [""] * len(document),
            ints(document.governors or [-1] * len(document)),
        )

    def select(self, keep: Bools) -> Self:
        """The example with only some of its words."""
        kept = np.flatnonzero(keep).tolist()
        before = np.concatenate([[0], np.cumsum(keep)]).tolist()
        mentions = [
            replace(
                m,
                start=before[m.start],
                end=before[m.end],
                head=None if m.head is None else before[m.head],
            )
            for m in self.mentions
            if keep[m.start if m.head is None else m.head]
        ]
        tokens = self.tokens
        words = [tokens.words[i] for i in kept]
        starts, quoted = self.is_sentence_start, self.quoted
        return replace(
            self,
            tokens=laid_out(words, tokens.gaps[keep], tokens.speakers[keep]),
            mentions=in_order(mentions),
            is_sentence_start=None if starts is None else starts[keep],
            tags=[self.tags[i] for i in kept],
            deps=[self.deps[i] for i in kept],
            governors=ints(before[i] if i >= 0 and keep[i] else -1 for i in self.governors[keep]),
            names=None if self.names is None else self.names[keep],
            speech=None if self.speech is None else self.speech[keep],
            quoted=None if quoted is None else [quoted[i] for i in kept],
        )

    def genders(self) -> dict[str, int]:
        """For each entity that has third-person pronouns, their commonest gender."""
        votes: dict[str, Counter[int]] = {}
        for mention in self.mentions:
            if (gender := self.gender_of(mention)) >= 0:
                votes.setdefault(mention.entity, Counter())[gender] += 1
        return {entity: counts.most_common(1)[0][0] for entity, counts in votes.items()}

    def gender_of(self, mention: Mention) -> int:
        """That of a third-person pronoun, and -1 for any other mention."""
        pronoun = PRONOUNS.get(self.tokens.lower[mention.start])
        return pronoun.gender if pronoun and mention.end - mention.start == 1 else -1


def _anchored(document: Document) -> list[Mention]:
    """Give each mention an anchor of its own. The shorter mention keeps a shared head."""
    distinct = {(mention.start, mention.end): mention for mention in document.mentions}
    if not document.governors:
        return in_order(replace(mention, head=None) for mention in distinct.values())
    taken: set[int] = set()
    mentions = []
    for mention in sorted(distinct.values(), key=lambda m: m.end - m.start):
        head = document.tree_head(mention.start, mention.end)
        span = range(mention.start, mention.end)
        conjuncts = {
            i for i in span if document.governors[i] == head and document.deps[i] == "conj"
        }
        joints = [
            i for i in span if document.governors[i] in conjuncts and i < document.governors[i]
        ]
        choices = [
            head,
            *(i for i in reversed(joints) if document.deps[i] == "cc"),
            *(i for i in joints if document.deps[i] == "punct"),
            *(i for i in span if document.governors[i] == head),
        ]
        anchor = next((i for i in choices if i not in taken), None)
        if anchor is not None:
            taken.add(anchor)
            mentions.append(replace(mention, head=anchor))
    return in_order(mentions)
