"""A stretch of a transcript, a chat or a mail that is in one person's words."""

from typing import NamedTuple

from ..text.document import Mention


class Turn(NamedTuple):
    start: int  # in words
    end: int
    speaker: str  # the same for all of one person's turns
    label: Mention | None  # where the text names the speaker
    to: Mention | None = None  # and the addressee


def labels_of(turns: list[Turn]) -> list[Mention]:
    """Each once, in order. A label's `entity` is its bearer's `speaker`."""
    labels = {(x.start, x.end): x for turn in turns for x in (turn.label, turn.to) if x}
    return [labels[span] for span in sorted(labels)]
