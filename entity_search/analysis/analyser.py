"""Take one document through every stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..coref.search import Survivors, follow
from ..encoder.files import LABEL_WEIGHTS
from ..encoder.shipped import tagging_encoder
from ..kb.entries import Entry
from ..kb.store import KnowledgeBase, bundled_kb
from ..layout.prose import Prose
from ..linking.linker import Candidate, Lookup
from ..linking.spellings import Named
from ..mentions.gazetteer import gazetteer_of
from ..mentions.known import checked_known, contradiction
from ..mentions.proposals import Sources
from ..multitask.search import local_scores
from ..settings import Settings
from ..tagging import with_tags
from ..text.arrays import changes, log_softmax
from ..text.document import TYPES, Document, Quotation
from . import entities, ents
from .entities import Decisions
from .evidence import Evidence, gather_evidence
from .link_evidence import with_candidates
from .model import Model
from .ontonotes import in_ontonotes
from .parties import with_parties
from .tasks import TYPE, Output


def open_kb(path: str | Path | None) -> KnowledgeBase:
    return KnowledgeBase.open(bundled_kb() if path is None else path)


def look_up(kb: KnowledgeBase, evidence: Evidence, types: Sequence[str]) -> Lookup:
    mentions = evidence.mentions
    opinions = evidence.grammar.tags, mentions.confidences, mentions.linkable
    named = Named(evidence.tokens, evidence.profiles, evidence.names, *opinions)
    return Lookup.of(kb, named, (types, evidence.types))


def decide(
    model: Model,
    evidence: Evidence,
    survivors: Survivors,
    max_cycles: int = Settings.max_cycles,
) -> Decisions:
    """The multi-task search, from Prune-and-Score's clustering."""
    predictor, n_mentions = model.predictor, len(evidence.mentions)
    options = model.tasks.link_options(evidence, survivors)
    problem = model.tasks.problem(evidence, survivors, options)
    values = predictor(problem, max_cycles)
    output, type_scores = Output.of(values), evidence.types
    if max_cycles:
        scores = local_scores(problem, predictor.weights_of(TYPE), values)
        type_scores = scores[problem.per_value(problem.variables_of([TYPE]))]
    antecedents = survivors.chosen(output.choices)
    shares = np.exp(log_softmax(survivors.scores)[np.arange(n_mentions), output.choices])
    return Decisions(
        follow(evidence.graph, antecedents),
        np.reshape(type_scores, (n_mentions, -1)),
        options.ids(output.links),
        antecedents,
        shares,
    )


@dataclass(frozen=True)
class Analyser:
    """A document's prose goes to the encoder, and then through `_stages`.

    Each stage is a method, so that a benchmark can time it or leave it out.
    """

    model: Model
    kb: KnowledgeBase
    settings: Settings = Settings()

    @classmethod
    def load(
        cls, model: str | Path = "default", kb: str | Path | None = None, **settings: Any
    ) -> "Analyser":
        checked = Settings(**settings)
        return cls(Model.load(model), open_kb(kb), checked)

    def __call__(self, document: Document, *, given_mentions: bool = False) -> Document:
        """A copy of the document with our mentions in place of any that it had."""
        [found] = self.batch([document], given_mentions=given_mentions)
        return found

    def batch(
        self, documents: Sequence[Document], *, given_mentions: bool = False
    ) -> list[Document]:
        """The same for each, and a fifth quicker for short texts."""
        proses = [Prose(x, as_it_is=True) if given_mentions else _prose(x) for x in documents]
        with_words = [prose for prose in proses if len(prose.document)]
        shown = [prose.document for prose in with_words]
        results = _in_step(list(map(self._stages, shown, self._evidence(shown, given_mentions))))
        found = dict(zip(with_words, results, strict=True))
        restored = (prose.restored(found.get(prose) or _blank(prose.document)) for prose in proses)
        return [replace(document, scheme=self.settings.scheme or "") for document in restored]

    def _stages(self, document: Document, evidence: Evidence) -> Iterator[Document | None]:
        """All that follows the encoder. At each `yield None`, the rest of the batch catches up."""
        if len(evidence.mentions):
            evidence = self.linked(evidence)
            yield None
            survivors = self.survivors(evidence)
            yield None
            decisions = self.decide(evidence, survivors)
            yield None
            found = self.conclude(document, evidence, decisions)
            yield None
        else:
            found = _blank(document, self.quotations(evidence, []))
        found = self.with_ents(found, evidence)
        grammar = evidence.grammar
        if self.settings.scheme and not evidence.is_given:
            found = in_ontonotes(found, grammar)
        yield with_tags(found, grammar.tags, changes(grammar.sentences), evidence.turns)

    def evidence(self, document: Document, *, given_mentions: bool = False) -> Evidence:
        """The first stage alone, for a document that is plain prose."""
        return self._evidence([document], given_mentions)[0]

    def search(self, document: Document, evidence: Evidence) -> Document:
        """All the other stages."""
        return _in_step([self._stages(document, evidence)])[0]

    def _evidence(self, documents: list[Document], given: bool) -> list[Evidence]:
        classifiers, keeps_names = self.model.classifiers, self.model.thresholds.keeps_names
        gathered = gather_evidence(
            self.model.encoder,
            documents,
            given=given,
            sources=Sources(gazetteer_of(self.kb), classifiers.finder),
            n_threads=self.settings.n_threads,
            keeps_vectors=classifiers.read_vectors,
        )
        return [classifiers(x, keeps_names=keeps_names) for x in gathered]

    def linked(self, evidence: Evidence) -> Evidence:
        lookup = look_up(self.kb, evidence, self.model.tasks.types)
        return with_candidates(evidence, self.model.linker.candidates(lookup))

    def survivors(self, evidence: Evidence) -> Survivors:
        return self.model.policy(evidence.graph)

    def decide(self, evidence: Evidence, survivors: Survivors) -> Decisions:
        return decide(self.model, evidence, survivors, self.settings.max_cycles)

    def quotations(self, evidence: Evidence, groups: list[list[int]]) -> list[Quotation]:
        if not evidence.tokens.quoted:
            return []
        return self.model.attributor(evidence.scene(self.model.tasks.types, groups))

    def conclude(self, document: Document, evidence: Evidence, decisions: Decisions) -> Document:
        """Entities with one type and one link each, and the speakers of quotations."""
        model, n_mentions = self.model, len(evidence.mentions)
        searched = entities.group(evidence, decisions.clusters, model.thresholds)
        groups, quotations, moved = with_parties(
            evidence, searched, self.quotations(evidence, searched)
        )
        heads = evidence.profiles["head_string"].tolist()
        best_types = entities.entity_types(groups, decisions.type_scores, heads)
        types, links, details = [""] * n_mentions, [""] * n_mentions, {}
        for number, (members, best) in enumerate(zip(groups, best_types, strict=True), 1):
            type, link = _known(evidence, members, "type") or model.tasks.types[best], ""
            if ranked := self._ranked_entries(evidence, decisions, members):
                threshold = self.settings.link_threshold
                link, details[str(number)] = entities.link_details(ranked, threshold)
            for i in members:
                types[i], links[i] = type, link
        confidences = model.calibrator(evidence, decisions, groups, moved)
        mentions = entities.mention_records(evidence, groups, types, links, confidences)
        return replace(document, mentions=mentions, links=details, quotations=quotations)

    def _ranked_entries(
        self, evidence: Evidence, decisions: Decisions, members: list[int]
    ) -> list[Candidate]:
        if link := _known(evidence, members, "link"):
            return [Candidate(self.kb.get(link) or Entry(link, ""), 1.0)]
        return self.model.linker.of_entity(evidence.candidates, members, decisions.links)

    def with_ents(self, found: Document, evidence: Evidence) -> Document:
        """A model that has learned a corpus's own types or terms gives those instead."""
        encoder, finder = self.model.encoder, self.model.classifiers.finder
        if not encoder or {*self.model.tasks.types} != TYPES or (finder and finder.is_term.any()):
            return replace(found, ents=None)
        weights = ents.label_weights(tagging_encoder(encoder).files[LABEL_WEIGHTS])
        return ents.with_ents(found, evidence, self.kb, weights)


def _in_step(runs: list[Iterator[Document | None]]) -> list[Document]:
    """Each stage runs on every document before the next one does, so that its code and weights
    stay in the processor's cache."""
    results: dict[int, Document] = {}
    while len(results) < len(runs):
        for i, run in enumerate(runs):
            if i not in results and (found := next(run)) is not None:
                results[i] = found
    return [results[i] for i in range(len(runs))]


def _known(evidence: Evidence, members: list[int], field: str) -> str:
    """The type or the link that the user has given an entity, or ""."""
    given = (getattr(evidence.known[i], field) for i in reversed(members) if i in evidence.known)
    return next(filter(None, given), "")


def _prose(document: Document) -> Prose:
    prose = Prose(document)
    for mention in document.known:
        if len(range(*prose.span(mention.start, mention.end))) == 0:
            raise contradiction(document, [mention], "is markup or code, so no mention")
    checked_known(document)  # so that an error gives the original's characters
    return prose


def _blank(document: Document, quotations: Sequence[Quotation] = ()) -> Document:
    return replace(document, mentions=[], links={}, quotations=list(quotations), ents=None)
