"""Everything of a shipped model that lies above its encoder."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora import read_gum, read_judged_entities, read_litbank_split, read_tne
from entity_search.analysis.analyser import Analyser, open_kb
from entity_search.analysis.evidence import Classifiers
from entity_search.analysis.model import Model
from entity_search.analysis.tasks import COREF
from entity_search.coref.search import ENCODER_SCORES
from entity_search.encoder.runtime import Encoder
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.linker import Linker
from entity_search.mentions.gazetteer import gazetteer_of
from entity_search.mentions.proposals import Sources
from entity_search.ranking.ranker import Ranker
from entity_search.text.document import Document
from entity_search.training.aligned_documents import AlignedCorpus, AlignedDocument
from entity_search.training.base_models import Options, align_corpus, classify, train_base_models
from entity_search.training.coreference import CorefRecipe, tune_policy, with_merge_cost
from entity_search.training.linker import linked
from entity_search.training.search_spaces import SearchSpace

from .confidences import confidence_trees, with_rescaled_confidences
from .judged_entities import with_judged_entities, without_plain_names
from .linking import LinkTraining, classified
from .mended_labels import joined_by_links, parted
from .quotations import train_attributor

# With a larger C, the multi-task weights undo good merges of Prune-and-Score on other text.
_OPTIONS = Options(CorefRecipe(is_taught=True), n_threads=2, cs=(1e-5,))
_FIRMNESS = 2.0  # chosen on dev
_TEACHERS_TRUST = dict.fromkeys(ENCODER_SCORES, 1.0)  # added to the student's; chosen on dev


class HeldBack(NamedTuple):
    """Model-labelled documents that no student has learned from."""

    natural: list[Document]
    lookalikes: list[Document]  # their links would mislead


@dataclass
class _Reader:
    """Gives documents all their evidence."""

    encoder: Encoder
    classifiers: Classifiers
    linker: Linker
    kb: KnowledgeBase

    def __call__(self, golds: Iterable[Document]) -> list[AlignedDocument]:
        documents = classified(golds, self.encoder, self.classifiers, self.kb)
        return linked(documents, self.linker, self.kb, self.encoder.types)


def train_students_searches(
    encoder: Encoder,
    linker: Linker | None,
    corpora: Path,
    held_out_kb: Path,
    held_back: HeldBack,
    work: Path,
) -> Model:
    """An encoder is too sure of its own training texts. So Prune-and-Score and the confidences
    learn from `held_back` and from judged names, and the multi-task weights from GUM dev, which
    has links.

    Without a `linker`, one is trained. `work` is a folder for what this encoder has read.
    """
    train, dev = (read_gum(corpora / "gum", split, commercial=True) for split in ("train", "dev"))
    unaware = open_kb(held_out_kb)
    sources = Sources(gazetteer_of(unaware))
    gum = classify(align_corpus(train, [], encoder, _OPTIONS, sources), encoder)
    links = LinkTraining(encoder, gum.classifiers, corpora, held_out_kb, work)
    read = _Reader(encoder, gum.classifiers, linker or links.linker(), open_kb(None))

    natural = (without_plain_names(joined_by_links(x)) for x in read(held_back.natural))
    taught = list(map(parted, [*natural, *read(held_back.lookalikes)]))
    judged = list(map(with_judged_entities, read(read_judged_entities(corpora / "raw", "train"))))
    corpus = AlignedCorpus(taught + judged, read(dev))
    base = train_base_models(gum._replace(corpus=corpus), read.linker, _OPTIONS)
    model = links.calibrated(_with_firm_merges(replace(base, stacked=[]).model(_OPTIONS)))
    trees = confidence_trees(
        model, base.stacked + [SearchSpace.of(x, model.policy) for x in judged]
    )
    model = _with_confidences(model, trees, read, corpora, corpus.held_out)

    novels = read(read_litbank_split(corpora / "litbank", "train"))
    attributor = train_attributor(Analyser(model, read.kb), novels, gum.corpus.documents)
    return replace(model, attributor=attributor)


def train_teachers_searches(teacher: Encoder, student: Model, corpora: Path) -> Model:
    """The teacher has no teacher of its own. So it takes over all that lies above its student's
    encoder, but trusts its own scores more. Only the thresholds and the scale of the confidences
    are fitted again."""
    read = _Reader(teacher, student.classifiers, student.linker, open_kb(None))
    dev = read(read_gum(corpora / "gum", "dev", commercial=True))
    policy = replace(student.policy, scorer=student.policy.scorer.mixed(1.0, _TEACHERS_TRUST))
    cost, thresholds = tune_policy(policy, dev, student.thresholds)
    policy = with_merge_cost(policy, cost)
    model = replace(student, encoder=teacher, policy=policy, thresholds=thresholds)
    return _with_confidences(model, student.calibrator.ranker, read, corpora, dev)


def _with_firm_merges(model: Model) -> Model:
    """GUM dev is so small that the multi-task search learns to trust types too far against
    Prune-and-Score, whose scores have weighed them already."""
    are_scores = [name.startswith(f"{COREF} score") for name in model.tasks.space.names]
    factors = np.where(are_scores, _FIRMNESS, 1.0)
    stages = tuple(x._replace(weights=x.weights * factors) for x in model.predictor.stages)
    return replace(model, predictor=replace(model.predictor, stages=stages))


def _with_confidences(
    model: Model, trees: Ranker, read: _Reader, corpora: Path, gum: list[AlignedDocument]
) -> Model:
    """They are scaled on all the gold that no encoder has seen."""
    novels = read(read_litbank_split(corpora / "litbank", "dev", join_predicates=True))
    news = read(read_tne(corpora / "tne", "dev")[::2])
    spaces = ([SearchSpace.of(x, model.policy) for x in part] for part in (gum, novels, news))
    return with_rescaled_confidences(model, trees, *spaces)
