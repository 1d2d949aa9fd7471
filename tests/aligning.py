"""Marked texts with the shipped model's evidence, as training takes them."""

from functools import cache

from marked import marked_document

from entity_search.analysis.analyser import Analyser
from entity_search.text.document import in_order
from entity_search.training.aligned_documents import AlignedDocument

analyser = cache(Analyser.load)


def aligned(marked):
    gold = marked_document(marked)
    evidence = analyser().linked(analyser().evidence(gold, given_mentions=True))
    return AlignedDocument(gold, gold, evidence, list(in_order(gold.mentions)), False)
