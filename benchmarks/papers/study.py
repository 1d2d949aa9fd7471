"""Train and score the papers' systems on one corpus, with gold mentions, keeping every result."""

import json
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from entity_search.analysis.entities import MentionThresholds, group, mention_records
from entity_search.analysis.link_evidence import LinkOptions
from entity_search.analysis.model import Model
from entity_search.analysis.tasks import Output, Tasks
from entity_search.coref.search import Survivors, follow
from entity_search.files import storage
from entity_search.files.outputs import replacing
from entity_search.kb.store import KnowledgeBase
from entity_search.metrics.across import cross_document_ceaf_m
from entity_search.metrics.scoring import compare
from entity_search.multitask import Example, Predictor, Recipe, learn
from entity_search.text.arrays import Ints
from entity_search.text.document import Document
from entity_search.training.aligned_documents import AlignedDocument, align_documents, hold_out
from entity_search.training.base_models import (
    BaseModels,
    Options,
    align_corpus,
    classify,
    train_base_models,
)
from entity_search.training.linker import linked, with_own_linker
from entity_search.training.search_spaces import SearchSpace
from entity_search.training.task_weights import CS, best_c

Splits = dict[str, list[Document]]  # train, dev and test
Result = dict[str, Any]


class Case(NamedTuple):
    document: AlignedDocument
    survivors: Survivors
    options: LinkOptions
    example: Example


class Prepared(NamedTuple):
    """The classifiers, rankers and linker that every system shares. None sees another task."""

    base_models: BaseModels
    spaces: dict[str, list[SearchSpace]]  # those of "train" are from models that did not see them
    seconds: float


@dataclass
class Study:
    splits: Splits
    kb: KnowledgeBase
    with_encoder: bool
    work: Path
    _cases: dict[tuple[str, bool], list[Case]] = field(default_factory=dict)

    @cached_property
    def _base(self) -> Model:
        return Model.load("fast")

    @cached_property
    def _folder(self) -> Path:
        """Other documents, another knowledge base or another encoder start afresh."""
        encoder = self._base.encoder if self.with_encoder else None
        inputs = [
            [(d.id, len(d.mentions), storage.digest(repr(d.deps).encode())) for d in documents]
            for documents in self.splits.values()
        ]
        weights = [storage.digest(data) for data in encoder.files.values()] if encoder else []
        return self.work / storage.digest(repr((inputs, self.kb.info, weights)).encode())[:12]

    def kept(self, name: object, compute: Callable[[], Result]) -> Result:
        path = self._folder / f"{storage.digest(repr(name).encode())[:12]}.json"
        if not path.exists():
            result = compute()
            with replacing(path) as new:
                new.write_bytes(storage.to_json(result))
        return json.loads(path.read_bytes())

    @cached_property
    def prepared(self) -> Prepared:
        path = self._folder / "prepared.pickle"
        if not path.exists():
            prepared = self._prepare()
            with replacing(path) as new:
                new.write_bytes(pickle.dumps(prepared))
        return pickle.loads(path.read_bytes())

    def _prepare(self) -> Prepared:
        started, encoder = time.process_time(), self._base.encoder if self.with_encoder else None
        options = Options(tasks=Recipe("single"), given_mentions=True)
        aligned = align_corpus(self.splits["train"], [], encoder, options)
        classified = classify(hold_out(aligned, seed=0), encoder)
        classified, linker = with_own_linker(classified, self._base.linker, self.kb, 0, typed=False)
        base = train_base_models(classified, linker, options)
        seconds, spaces = time.process_time() - started, {"train": base.stacked + base.held_out}
        for split in ("dev", "test"):
            documents = align_documents(encoder, self.splits[split], given=True)
            documents = [x.classified_by(classified.classifiers) for x in documents]
            documents = linked(documents, linker, self.kb, classified.types)
            spaces[split] = [SearchSpace.of(document, base.policy) for document in documents]
        return Prepared(base, spaces, seconds)

    def tasks(self, recipe: Recipe) -> Tasks:
        return self.prepared.base_models.tasks(recipe)

    def cases(self, split: str, recipe: Recipe) -> list[Case]:
        """A single-task system has other link options than the rest."""
        tasks = self.tasks(recipe)
        if (split, tasks.inherits) not in self._cases:
            self._cases[split, tasks.inherits] = [
                Case(*x, tasks.link_options(x.document.evidence, x.survivors), x.example(tasks))
                for x in self.prepared.spaces[split]
            ]
        return self._cases[split, tasks.inherits]

    @cached_property
    def c(self) -> float:
        """Dev chooses it for the pipeline, and every system takes it over."""
        recipes = [Recipe("pipeline", c=c) for c in CS]

        def chosen() -> Result:
            tasks = self.tasks(recipes[0])
            train, dev = ([x.example for x in self.cases(s, recipes[0])] for s in ("train", "dev"))
            return {"c": best_c(tasks.space, train, dev, recipes, tasks.prior())}

        return self.kept("c", chosen)["c"]

    def learn(self, recipe: Recipe) -> Predictor:
        tasks, examples = self.tasks(recipe), [case.example for case in self.cases("train", recipe)]
        return learn(tasks.space, examples, replace(recipe, c=self.c), tasks.prior())

    def run(self, recipe: Recipe) -> Result:
        """Hamming accuracy on dev; counts for each test document; CPU seconds."""
        return self.kept(recipe, lambda: self._run(recipe))

    def _run(self, recipe: Recipe) -> Result:
        _, dev, test = (self.cases(split, recipe) for split in ("train", "dev", "test"))
        c, started = self.c, time.process_time()
        predictor = self.learn(recipe)
        trained = time.process_time()
        outputs = [predictor(case.example.problem) for case in test]
        inference = time.process_time() - trained
        golds = [case.document.gold for case in test]
        found = [self._document(case, output) for case, output in zip(test, outputs, strict=True)]
        return {
            "c": c,
            "dev": hamming(dev, [predictor(case.example.problem) for case in dev]),
            "counts": [compare(*pair) for pair in zip(golds, found, strict=True)],
            "ceaf_m": cross_document_ceaf_m(golds, found)["f1"],
            "training": trained - started,
            "inference": inference,
            "shared_training": self.prepared.seconds,
        }

    def _document(self, case: Case, values: Ints) -> Document:
        """Each mention keeps its own type and link, as in the papers."""
        evidence, output = case.document.evidence, Output.of(values)
        clusters = follow(evidence.graph, case.survivors.chosen(output.choices))
        types = [self.prepared.base_models.classified.types[i] for i in output.types]
        links = case.options.ids(output.links)
        mentions = mention_records(
            evidence, group(evidence, clusters, MentionThresholds()), types, links
        )
        return replace(case.document.shown, mentions=mentions)


def hamming(cases: list[Case], outputs: list[Ints]) -> float:
    """The percentage of all variables, of the three tasks, that are right."""
    n_errors = sum(case.example.n_errors(y) for case, y in zip(cases, outputs, strict=True))
    return 100 - 100 * n_errors / sum(map(len, outputs))


def quick(splits: Splits) -> Splits:
    """A few short documents: enough to run every step, and too few to mean anything."""
    sizes = {"train": 4, "dev": 1, "test": 2}
    return {name: sorted(part, key=len)[: sizes[name]] for name, part in splits.items()}
