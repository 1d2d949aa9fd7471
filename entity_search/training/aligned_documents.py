"""Annotated documents as a model sees them, and which of them may teach what."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, TypeVar

from ..analysis.evidence import Classifiers, Evidence, gather_evidence
from ..analysis.link_evidence import with_candidates
from ..coref.oracle import GoldGraph
from ..encoder.runtime import Encoder
from ..linking.linker import Linker, Lookup
from ..mentions.proposals import Sources
from ..spacy_io.tokenizer import retokenize
from ..text.document import Document, Mention
from .alignment import align, entity_numbers
from .prediction import model_input

_log = logging.getLogger(__name__)
_HELD_OUT_SHARE = 0.25
N_FOLDS = 3
_Item = TypeVar("_Item")
_MIN_STACKED = 12  # documents


@dataclass(frozen=True)
class AlignedDocument:
    """The mentions that a model finds in a document, each matched to a gold one."""

    gold: Document
    shown: Document  # what the model is given
    evidence: Evidence
    gold_mentions: list[Mention | None]  # for each mention of the evidence
    is_familiar: bool  # the encoder was trained on this text
    teaching: frozenset[int] | None = None  # the mentions whose entities are learned, if not all

    def classified_by(self, classifiers: Classifiers) -> "AlignedDocument":
        return replace(self, evidence=classifiers(self.evidence))

    def linked_by(self, linker: Linker, lookup: Lookup) -> "AlignedDocument":
        return replace(self, evidence=with_candidates(self.evidence, linker.candidates(lookup)))

    def gold_graph(self) -> GoldGraph:
        return GoldGraph(self.evidence.graph, entity_numbers(self.gold_mentions), self.teaching)


class AlignedCorpus(NamedTuple):
    documents: list[AlignedDocument]  # for the classifiers and the rankers
    held_out: list[AlignedDocument]  # for the weights on their scores

    def whole(self) -> list[AlignedDocument]:
        return self.documents + self.held_out

    def folds(self) -> list[list[int]]:
        """The places of the documents that are stacked: what lies above learns from them, as
        models that learned from the others see them. They must be new to the encoder."""
        unseen = [i for i, document in enumerate(self.documents) if not document.is_familiar]
        if len(unseen) < max(len(self.held_out), _MIN_STACKED):
            unseen = []
        return [unseen[fold::N_FOLDS] for fold in range(N_FOLDS)]

    def types(self) -> list[str]:
        return sorted({mention.type for x in self.whole() for mention in x.gold.mentions} - {""})


def align_documents(
    encoder: Encoder | None,
    golds: Sequence[Document],
    *,
    given: bool,
    sources: Sources | None = None,
    n_threads: int = 1,
    keeps_vectors: bool = True,
) -> list[AlignedDocument]:
    """With predicted mentions, every other document is shown with its speakers."""
    documents = []
    golds = [gold for gold in golds if gold.mentions]
    for i, gold in enumerate(golds):
        if i % 20 == 0:
            _log.info("Reading document %d of %d", i + 1, len(golds))
        shown = model_input(gold, given)
        if not given and gold.speakers and i % 2:
            shown = replace(shown, speakers=retokenize(gold, shown).speakers)
        [evidence] = gather_evidence(
            encoder,
            [shown],
            given=given,
            sources=sources,
            n_threads=n_threads,
            keeps_vectors=keeps_vectors,
        )
        is_familiar = encoder is not None and evidence.tokens.fingerprint() in encoder.seen
        gold_mentions = align(gold, shown, evidence)
        documents.append(AlignedDocument(gold, shown, evidence, gold_mentions, is_familiar))
    return documents


def hold_out(corpus: AlignedCorpus, seed: int) -> AlignedCorpus:
    """What is held out must be new to the rankers and to the encoder. It is the development
    documents, or else up to a quarter of the corpus."""
    documents, dev = corpus
    held_out = [document for document in dev if not document.is_familiar]
    if held_out:
        return AlignedCorpus(documents, held_out)
    unseen = [i for i, document in enumerate(documents) if not document.is_familiar]
    n_wanted = min(max(1, round(_HELD_OUT_SHARE * len(documents))), len(documents) - 1, len(unseen))
    chosen = set(Random(seed).sample(unseen, n_wanted))
    if not chosen:
        _log.warning(
            "No document can be held out, so the weights of the searches keep their defaults. "
            "Give development documents that the encoder was not trained on."
        )
    rest = [document for i, document in enumerate(documents) if i not in chosen]
    return AlignedCorpus(rest, [documents[i] for i in sorted(chosen)])


def split(items: Sequence[_Item], fold: list[int]) -> tuple[list[_Item], list[_Item]]:
    """The items outside a fold, and those in it."""
    return [item for i, item in enumerate(items) if i not in fold], [items[i] for i in fold]
