"""Train a model on a corpus, from its spans up to the multi-task weights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..analysis.analyser import Analyser, open_kb
from ..analysis.model import Model
from ..errors import InputError
from ..kb.store import KnowledgeBase
from ..mentions.gazetteer import gazetteer_of
from ..mentions.proposals import Sources
from ..mentions.span_finder import MIN_SHARE
from ..metrics.alignment import place
from ..text.document import Document
from .aligned_documents import hold_out
from .base_models import (
    BaseModels,
    Classified,
    Options,
    align_corpus,
    classified_by_finder,
    classify,
    train_base_models,
)
from .confidence import with_confidences
from .linker import calibrated, with_linker, with_own_linker
from .prediction import predict
from .schemes import Reach, needs_finder, scheme_of, term_types
from .search_spaces import SearchSpace
from .span_finder import FinderRecipe


class Contest(NamedTuple):
    """The held-out scores with the encoder as it was, and with the tuned one."""

    plain: float
    tuned: float

    @property
    def is_tuned_better(self) -> bool:
        return self.tuned > self.plain


class Trained(NamedTuple):
    model: Model
    held_out: list[Document]
    held_out_model: Model  # before its span finder learned from those documents too
    reach: Reach
    contest: Contest | None = None  # after fine-tuning


def train(
    golds: Sequence[Document],
    dev: Sequence[Document],
    start: Model,
    kb: KnowledgeBase | None = None,
    options: Options | None = None,
) -> Trained:
    """`start` gives the encoder, if any, and whatever the corpus does not teach."""
    options, encoder, entities = options or Options(), start.encoder, kb or open_kb(None)
    sources = Sources(gazetteer_of(entities))
    corpus = hold_out(align_corpus(golds, dev, encoder, options, sources), options.tasks.seed)
    taught, held_out = ([document.gold for document in part] for part in corpus)
    reach = Reach.of(corpus.whole())
    train_above = partial(
        _train_searches, start=start, kb=entities, options=options, teaches_links=kb is not None
    )
    if encoder is None or not needs_finder(golds, reach, options.given_mentions):
        model = held_out_model = train_above(classify(corpus, encoder))
    else:
        scheme = scheme_of(corpus.whole())
        recipe = FinderRecipe(encoder, scheme, corpus.types() or [""], term_types(golds, reach))
        reach, finder = Reach.of(corpus.whole(), scheme.max_length), recipe.learn(taught)
        corpus = align_corpus(taught, held_out, encoder, options, sources._replace(finder=finder))
        if scheme.has_chains:
            classified = classify(corpus, encoder, finder)
        else:
            classified = classified_by_finder(corpus, start, finder)
        model = held_out_model = train_above(classified)
        if held_out and not dev:
            classifiers = replace(model.classifiers, finder=recipe.learn(taught + held_out))
            model = replace(model, classifiers=classifiers)
    _require_a_find(Analyser(model, entities), taught, options.given_mentions or encoder is None)
    return Trained(model, held_out, held_out_model, reach)


def _train_searches(
    classified: Classified, start: Model, kb: KnowledgeBase, options: Options, teaches_links: bool
) -> Model:
    """The linker, Prune-and-Score, the multi-task weights and the confidences, in that order.

    With `teaches_links`, a corpus that has links enough to `kb` replaces the linker of `start`.
    One without chains keeps its coreference, which such a corpus cannot judge.
    """
    linker, finder = start.linker, classified.classifiers.finder
    has_chains = finder is None or finder.scheme.has_chains
    if teaches_links:
        seed, typed = options.tasks.seed, not options.is_single_task
        classified, linker = with_own_linker(classified, linker, kb, seed, typed=typed)
    elif has_chains:
        classified = with_linker(classified, linker, kb)

    if has_chains:
        base = train_base_models(classified, linker, options)
        model = with_confidences(base.model(options), base.stacked + base.held_out)
    else:
        thresholds = replace(start.thresholds, alone=0.0, in_entity=MIN_SHARE)
        base = BaseModels(classified, linker, start.policy, thresholds, stacked=[], held_out=[])
        model = replace(base.model(options), calibrator=start.calibrator)

    if linker is not start.linker:
        held_out = [SearchSpace.of(x, model.policy) for x in classified.corpus.held_out]
        model = calibrated(model, held_out)
    return replace(model, attributor=start.attributor)


def _require_a_find(analyser: Analyser, golds: Sequence[Document], given: bool) -> None:
    for gold, found in zip(golds, predict(analyser, golds, gold_mentions=given), strict=True):
        wanted, said = ({x.span for x in side} for side in place(gold, found))
        if wanted & said:
            return
    raise InputError(
        "the trained model finds none of the corpus's spans, even where it learned them, so it is "
        "not saved; check that they begin and end with words, and annotate more of them"
    )
