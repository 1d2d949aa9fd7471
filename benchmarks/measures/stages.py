"""Run a model one stage at a time, to see what each adds and what it costs."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import spacy

from entity_search.analysis.analyser import Analyser
from entity_search.settings import Settings
from entity_search.spacy_io.reading import read_doc
from entity_search.spacy_io.writing import write_doc
from entity_search.text.document import Document
from entity_search.training.mixing import ENCODER_ALONE

WHOLE = "With cyclic inference"


class Staged(NamedTuple):
    predictions: dict[str, list[Document]]  # after each stage
    seconds: dict[str, float]


def run_stages(analyser: Analyser, golds: Sequence[Document]) -> Staged:
    """The encoder alone gives each mention the cluster, or NEW, with the most probability."""
    nlp, staged = spacy.blank("en"), Staged(defaultdict(list), defaultdict(float))
    greedy = replace(analyser, settings=Settings(max_cycles=0))
    alone = replace(greedy, model=replace(analyser.model, policy=ENCODER_ALONE))
    analyser(read_doc(nlp("This loads what is loaded late.")))

    def timed(stage: str, function: Callable, *arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        staged.seconds[stage] += time.process_time() - started
        return result

    for gold in golds:
        doc = timed("Tokeniser and Doc", nlp, gold.text)
        document = timed("Tokeniser and Doc", read_doc, doc)
        evidence = timed("Encoder and mentions", analyser.evidence, document)
        linked = timed("Link candidates", analyser.linked, evidence)
        survivors = timed("Prune-and-Score", analyser.survivors, linked)
        decisions = timed("Cyclic inference", analyser.decide, linked, survivors)
        found = timed("Entities", analyser.conclude, document, linked, decisions)
        timed("Tokeniser and Doc", write_doc, doc, found)
        staged.predictions["Encoder alone"].append(alone.search(document, evidence))
        staged.predictions["With Prune-and-Score"].append(greedy.search(document, evidence))
        staged.predictions[WHOLE].append(found)
    return staged
