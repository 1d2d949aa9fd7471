"""A stretch of a transcript, a chat or a mail that is in one person's words."""

import re
from typing import NamedTuple

from ..text.document import Document, Mention

NAME_WORD = r"[^\W\d_][\w.'\u2019-]{,30}"  # in a header, a greeting or a signature


class Turn(NamedTuple):
    start: int  # in words
    end: int
    speaker: str  # the same for all of one person's turns
    label: Mention | None  # where the text names the speaker
    to: Mention | None = None  # and the addressee


def label_at(document: Document, found: re.Match[str], group: str) -> Mention:
    return Mention(*document.words_at(*found.span(group)), found[group].lower())


def labels_of(turns: list[Turn]) -> list[Mention]:
    """Each once, in order. A label's `entity` is its bearer's `speaker`."""
    labels = {(x.start, x.end): x for turn in turns for x in (turn.label, turn.to) if x}
    return [labels[span] for span in sorted(labels)]
