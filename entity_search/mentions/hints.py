"""What rules of English suggest of a mention's entity. The search weighs a hint like any feature.

A hint may point ahead, as in `"My key," said Orla`. The search then takes the pronoun up only
after the mention that it points at.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..coref.search import MentionGraph
from .codes import NONE, NOT_THE_SPEAKER


class Hint(NamedTuple):
    mention: int
    target: int  # another mention, or NONE
    kind: int


def with_hints(graph: MentionGraph, hints: Iterable[Hint]) -> MentionGraph:
    """Fills the graph's arrays in place. A mention's last hint holds."""
    profiles, places = graph.profiles, graph.order.astype(float)
    last = {}
    for hint in (hint for hint in hints if hint.target != NONE):
        if hint.kind == NOT_THE_SPEAKER:
            profiles["said_by"][hint.mention] = hint.target
        else:
            last[hint.mention] = hint
    for mention, target, kind in last.values():
        profiles["hint"][mention], profiles["hint_kind"][mention] = target, kind
        if target > mention:
            places[mention] = target + 0.5
            _turn_round(graph, mention, target)
    return graph._replace(order=np.argsort(places, kind="stable").astype(np.int32))


def _turn_round(graph: MentionGraph, mention: int, later: int) -> None:
    """The encoder's score of the pair becomes the earlier one's, in the place of its worst."""
    columns = np.flatnonzero(graph.antecedents[later] == mention)
    if len(columns):
        worst = graph.logits[mention].argmin()
        graph.antecedents[mention, worst] = later
        graph.logits[mention, worst] = graph.logits[later, columns[0]]
