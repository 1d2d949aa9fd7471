"""A stretch of a transcript, a chat or a mail that is in one person's words."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...text.document import Document, Mention

NAME_WORD = r"[^\W\d_][\w.'\u2019-]{,30}"  # in a header, a greeting or a signature
# Labels that give a part in the talk, and no name.
ROLE_LABELS = frozenset(
    "user human assistant bot chatbot system agent support operator customer client caller "
    "interviewer interviewee respondent participant moderator host guest speaker narrator "
    "doctor nurse patient therapist teacher student question answer prompt response".split()
)


class Turn(NamedTuple):
    start: int  # in words
    end: int
    speaker: str  # the same for all of one person's turns
    label: Mention | None  # where the text names the speaker
    to: Mention | None = None  # and the addressee

    @property
    def follows_its_label(self) -> bool:
        return self.label is not None and self.label.end == self.start

    @property
    def signature(self) -> Mention | None:
        """Its label, if that stands after its words."""
        return self.label if self.label and self.end < self.label.start else None


def label_at(document: Document, found: re.Match[str], group: str) -> Mention:
    return Mention(*document.words_at(*found.span(group)), found[group].lower())


def labels_of(turns: list[Turn]) -> list[Mention]:
    """Each once, in order. A label's `entity` is its bearer's `speaker`."""
    labels = {(x.start, x.end): x for turn in turns for x in (turn.label, turn.to) if x}
    return [labels[span] for span in sorted(labels)]


def by_full_names(turns: list[Turn]) -> list[Turn]:
    """A label "ROE" or "IR" is the one "INES ROE" of the others, unless they answer each other."""
    bearers = defaultdict(set)
    for label in labels_of(turns):
        if len(words := label.entity.replace(",", "").split()) > 1:
            for short in (*words, "".join(word[0] for word in words)):
                bearers[short].add(label.entity)
    exchanges = {frozenset(pair) for pair in pairwise(turn.speaker for turn in turns)}
    full_names = {
        word: name
        for word, (name, *others) in bearers.items()
        if not others and {word, name} not in exchanges
    }

    def full(speaker: str) -> str:
        return full_names.get(speaker, speaker)

    def in_full(label: Mention | None) -> Mention | None:
        return label and replace(label, entity=full(label.entity))

    return [Turn(x.start, x.end, full(x.speaker), in_full(x.label), in_full(x.to)) for x in turns]
