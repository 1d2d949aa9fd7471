"""Cross-document CEAFm: how well a corpus's linked and named entities are gathered."""

from collections.abc import Sequence

from ..crossdoc.appearances import appearances
from ..crossdoc.joining import Identity, join
from ..tagging import names_in
from ..text.document import Document
from .alignment import align, place
from .clusters import Overlap
from .matching import Pair


def cross_document_ceaf_m(
    golds: Sequence[Document], predictions: Sequence[Document]
) -> dict[str, float]:
    """Precision, recall and F1 over the mentions of linked or named entities, by exact span.

    The entities of both sides are joined across documents by the rules of the index.
    """
    gold_entities, predicted_entities = _entities(golds), _entities(predictions)
    gold_side: list[int] = []
    predicted_side: list[int] = []
    aligned: list[Pair] = []
    for gold, predicted, gold_numbers, numbers in zip(
        golds, predictions, gold_entities, predicted_entities, strict=True
    ):
        ours, theirs = place(gold, predicted)
        ours = [placed for placed in ours if placed.mention.entity in gold_numbers]
        theirs = [placed for placed in theirs if placed.mention.entity in numbers]
        pairs = align(ours, theirs, "exact")
        aligned += [(len(gold_side) + i, len(predicted_side) + j) for i, j in pairs]
        gold_side += [gold_numbers[placed.mention.entity] for placed in ours]
        predicted_side += [numbers[placed.mention.entity] for placed in theirs]
    return Overlap(gold_side, predicted_side, aligned).ceaf_m().scores()


def _entities(documents: Sequence[Document]) -> list[dict[str, int]]:
    """Per document, the corpus-wide number of each of its entities."""
    found = [appearances(names_in(document)) for document in documents]
    numbers: dict[Identity, int] = {}
    joined = (numbers.setdefault(identity, len(numbers)) for identity in join(found))
    return [{appearance.entity: next(joined) for appearance in each} for each in found]
