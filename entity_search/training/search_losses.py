"""Split Prune-and-Score's errors into pruning loss and scoring loss."""

from collections import Counter
from collections.abc import Iterable

from ..analysis.analyser import Analyser
from ..coref.oracle import GoldGraph, count_losses
from ..text.document import Document
from .alignment import align, entity_numbers
from .prediction import model_input, with_grammar


def search_losses(
    analyser: Analyser,
    documents: Iterable[Document],
    *,
    gold_mentions: bool = False,
    parser: str | None = None,
) -> dict[str, int]:
    counts = Counter(decisions=0, pruning_loss=0, scoring_loss=0)
    for gold in with_grammar((gold for gold in documents if gold.mentions), parser):
        document = model_input(gold, gold_mentions)
        evidence = analyser.linked(analyser.evidence(document, given_mentions=gold_mentions))
        entities = entity_numbers(align(gold, document, evidence))
        counts.update(count_losses(analyser.model.policy, GoldGraph(evidence.graph, entities)))
    return dict(counts)
