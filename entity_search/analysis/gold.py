"""Match the mentions that a model sees with those of an annotated document."""

from collections.abc import Sequence

from ..formats.document import Document, Mention, in_order
from ..tokens import Ints, ints
from .evidence import Observation


def align(gold: Document, document: Document, seen: Observation) -> list[Mention | None]:
    """For each mention seen in `document`, the gold one with its bounds, or else its head."""
    if seen.is_given:
        return list(in_order(gold.mentions))
    mentions = gold.project(document)
    by_span = {(m.start, m.end): m for m in mentions}
    spans = seen.mentions.spans[:, :2].tolist()
    aligned: list[Mention | None] = [by_span.pop((start, end), None) for start, end in spans]
    by_word: dict[int, list[Mention]] = {}
    for m in by_span.values():  # without a gold head, any word of a mention may be it
        for word in range(m.start, m.end) if m.head is None else [m.head]:
            by_word.setdefault(word, []).append(m)
    for i, (head, (start, end)) in enumerate(zip(seen.mentions.heads.tolist(), spans, strict=True)):
        options = [
            m
            for m in by_word.get(head, ())
            if (m.start, m.end) in by_span and (m.head is not None or abs(m.start - start) <= 1)
        ]
        if aligned[i] is None and options:
            best = min(options, key=lambda m: abs(m.start - start) + abs(m.end - end))
            if best.head is not None or _is_own_head(best, head, seen):
                aligned[i] = by_span.pop((best.start, best.end))
    return aligned


def _is_own_head(mention: Mention, word: int, seen: Observation) -> bool:
    governor = seen.grammar.governors[word]
    return governor == word or not mention.start <= governor < mention.end


def entity_numbers(aligned: Sequence[Mention | None]) -> Ints:
    """A mention that gold lacks is an entity of its own."""
    numbers: dict[str, int] = {}
    return ints(i if m is None else numbers.setdefault(m.entity, i) for i, m in enumerate(aligned))
