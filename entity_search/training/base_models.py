"""Train what lies under the multi-task search: the classifiers, the linker and Prune-and-Score."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..analysis.checks import MAX_WIDTH
from ..analysis.entities import MentionThresholds
from ..analysis.evidence import Classifiers
from ..analysis.model import Model
from ..analysis.tasks import TASKS, Tasks
from ..coref.search import Policy
from ..encoder.runtime import Encoder
from ..errors import InputError
from ..linking.linker import Linker
from ..mentions.proposals import Sources
from ..mentions.span_finder import SpanFinder
from ..multitask import Recipe
from ..text.document import Document
from .aligned_documents import AlignedCorpus, align_documents
from .classifiers import has_singletons, learn_classifiers
from .coreference import CorefRecipe, learn_coreference
from .search_spaces import SearchSpace
from .task_weights import CS, frequent_words, learn_weights

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    coref: CorefRecipe = CorefRecipe()
    tasks: Recipe = Recipe()
    given_mentions: bool = False  # always so without an encoder
    n_threads: int = 1
    cs: tuple[float, ...] = CS  # held-out documents choose the recipe's C among these

    @property
    def is_single_task(self) -> bool:
        return self.tasks.architecture == "single"

    def __post_init__(self) -> None:
        if sorted(self.tasks.order or TASKS) != sorted(TASKS):
            raise InputError(f"the order must name each of {', '.join(TASKS)} once")
        if self.tasks.width > MAX_WIDTH:
            raise InputError(f"the beam may be at most {MAX_WIDTH:,} wide")


class Classified(NamedTuple):
    """A corpus with the classifiers' evidence."""

    encoder: Encoder | None
    classifiers: Classifiers
    types: list[str]
    corpus: AlignedCorpus


@dataclass(frozen=True)
class BaseModels:
    """All of a model but the multi-task weights, and the documents that can teach those."""

    classified: Classified
    linker: Linker
    policy: Policy
    thresholds: MentionThresholds
    stacked: list[SearchSpace]
    held_out: list[SearchSpace]

    def tasks(self, recipe: Recipe) -> Tasks:
        words = frequent_words([space.document for space in self.stacked + self.held_out])
        return Tasks(self.classified.types, words, inherits=recipe.architecture != "single")

    def model(self, options: Options) -> Model:
        tasks, (encoder, classifiers, *_) = self.tasks(options.tasks), self.classified
        predictor = learn_weights(tasks, self.stacked, self.held_out, options.tasks, options.cs)
        return Model(
            encoder, classifiers, self.policy, self.linker, tasks, predictor, self.thresholds
        )


def align_corpus(
    golds: Sequence[Document],
    dev: Sequence[Document],
    encoder: Encoder | None,
    options: Options,
    sources: Sources | None = None,
) -> AlignedCorpus:
    """The two parts as they are given, with nothing moved between them."""
    if not any(gold.mentions for gold in golds):
        raise InputError("the corpus has no annotated mentions, so there is nothing to learn")
    given = options.given_mentions or encoder is None
    documents, held_out = (
        align_documents(encoder, part, given=given, sources=sources, n_threads=options.n_threads)
        for part in (golds, dev)
    )
    return AlignedCorpus(documents, held_out)


def classify(
    corpus: AlignedCorpus, encoder: Encoder | None, finder: SpanFinder | None = None
) -> Classified:
    documents, held_out = ([x for x in part if len(x.gold_mentions)] for part in corpus)
    if not any(mention for document in documents for mention in document.gold_mentions):
        raise InputError("none of the corpus's mentions can be found; try --gold-mentions")
    encoder_types = encoder.types if encoder else None
    types = corpus.types() or encoder_types or [""]
    _log.info("Mention classifiers")
    classifiers, documents = learn_classifiers(documents, types, encoder_types, finder)
    held_out = [document.classified_by(classifiers) for document in held_out]
    return Classified(encoder, classifiers, types, AlignedCorpus(documents, held_out))


def train_base_models(classified: Classified, linker: Linker, options: Options) -> BaseModels:
    """The documents have their link candidates already."""
    corpus, recipe = classified.corpus, replace(options.coref, is_alone=options.is_single_task)
    policy, thresholds, folds = learn_coreference(
        corpus, _thresholds(classified), recipe, options.tasks.seed
    )
    stacked = [SearchSpace.of(x, fold.policy) for fold in folds for x in fold.documents]
    held_out = [SearchSpace.of(document, policy) for document in corpus.held_out]
    return BaseModels(classified, linker, policy, thresholds, stacked, held_out)


def _thresholds(classified: Classified) -> MentionThresholds:
    """A corpus of chains alone says nothing of names, so those stay, with their types and links."""
    corpus, has_finder = classified.corpus, classified.classifiers.finder is not None
    alone = 0.0 if has_finder else MentionThresholds.alone  # a finder has a threshold of its own
    return MentionThresholds(
        alone if has_singletons(corpus.documents) else 2.0,
        keeps_names=not corpus.types() and not has_finder,
    )


def classified_by_finder(corpus: AlignedCorpus, start: Model, finder: SpanFinder) -> Classified:
    """For a corpus without chains: its own spans and types."""
    assert start.encoder is not None
    classifiers = Classifiers(start.classifiers.by_words, finder=finder)
    parts = (
        [x.classified_by(classifiers) for x in part if len(x.gold_mentions)] for part in corpus
    )
    types = corpus.types() or start.encoder.types
    return Classified(start.encoder, classifiers, types, AlignedCorpus(*parts))
