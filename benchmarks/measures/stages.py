"""Run a model one stage at a time, to see what each adds and what it costs."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import spacy

from entity_search.analysis.analyser import Analyser
from entity_search.coref.search import ENCODER_SCORES, Policy
from entity_search.mentions.gazetteer import gazetteer_of
from entity_search.mentions.proposals import Sources
from entity_search.ranking.ranker import Ranker
from entity_search.settings import Settings
from entity_search.spacy_io.reading import read_doc
from entity_search.spacy_io.writing import write_doc
from entity_search.text.document import Document
from entity_search.training.aligned_documents import align_documents
from entity_search.training.coreference import tune_policy, with_merge_cost

ENCODER_ALONE = Policy(None, Ranker(dict.fromkeys(ENCODER_SCORES, 1.0)), 1)


def encoder_alone(analyser: Analyser, dev: Sequence[Document]) -> Analyser:
    """Each mention takes the cluster, or NEW, that has most of the encoder's probability.

    The cost of a merge and the doubt allowed are tuned on `dev`, as the whole model's were.
    """
    model, sources = analyser.model, Sources(gazetteer_of(analyser.kb))
    aligned = align_documents(model.encoder, dev, given=False, sources=sources)
    classified = [document.classified_by(model.classifiers) for document in aligned]
    cost, thresholds = tune_policy(ENCODER_ALONE, classified, model.thresholds)
    model = replace(model, policy=with_merge_cost(ENCODER_ALONE, cost), thresholds=thresholds)
    return Analyser(model, analyser.kb, Settings(max_cycles=0))


def stage_seconds(analyser: Analyser, texts: Sequence[str]) -> dict[str, float]:
    nlp, seconds = spacy.blank("en"), defaultdict[str, float](float)
    analyser(read_doc(nlp("This loads what is loaded late.")))

    def timed(stage: str, function: Callable, *arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        seconds[stage] += time.process_time() - started
        return result

    for text in texts:
        doc = timed("Tokeniser and Doc", nlp, text)
        document = timed("Tokeniser and Doc", read_doc, doc)
        evidence = timed("Encoder and mentions", analyser.evidence, document)
        evidence = timed("Link candidates", analyser.linked, evidence)
        survivors = timed("Prune-and-Score", analyser.survivors, evidence)
        decisions = timed("Cyclic inference", analyser.decide, evidence, survivors)
        found = timed("Entities", analyser.conclude, document, evidence, decisions)
        found = timed("Entities", analyser.with_ents, found, evidence)
        timed("Tokeniser and Doc", write_doc, doc, found)
    return seconds
