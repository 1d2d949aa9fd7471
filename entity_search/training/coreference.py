"""Fit Prune-and-Score: its pruner, its scorer and its thresholds."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..analysis import entities
from ..analysis.checks import MAX_WIDTH
from ..analysis.entities import MentionThresholds
from ..coref._features import FEATURES
from ..coref.learning import learn_pruner, learn_scorer
from ..coref.oracle import GoldGraph
from ..coref.search import ENCODER_SCORES, OF_OTHER_TASKS, SET_WEIGHTS, SYMBOLIC, Policy, follow
from ..errors import InputError
from ..mentions._draft import MIN_CONFIDENCE
from ..metrics.scoring import conll
from ..ranking.boosting import Boosting
from ..ranking.learners import LambdaMart, RankingSvm, RankLearner, SoftmaxRanking
from ..ranking.ranker import Ranker
from ..text.document import Document
from .aligned_documents import AlignedCorpus, AlignedDocument, split

RANKERS = ("lambdamart", "linear")
_log = logging.getLogger(__name__)
# Where learning starts. A small corpus shows too few of the rarer features to move them.
_PRIOR = {
    **dict.fromkeys(ENCODER_SCORES, 1.0),
    **dict.fromkeys(("same_entry", "acronym_match"), 1.5),
    **dict.fromkeys(("person_clash", "code_clash"), -3.0),
}
_PRUNED_BY = (
    *(*ENCODER_SCORES, "is_new", "recency", "string_match", "head_match", "name_overlap"),
    *("acronym_match", "apposition", "predication", "same_speaker_pronoun", "link_match"),
    *("same_core", "likeness", "is_its_whole", "encoder_pieces"),
)
_N_PRUNED = 15_000  # mentions, which are enough for so few weights
_KEPT = {"same_entry": 20.0}  # so that the scorer sees such a cluster, whatever the encoder says
# A teacher's errors pass for the encoder's, so a scorer that learns from one trusts the encoder too
# little. It gets a share, and the encoder's scores are added; and so that they do not drown what
# the encoder overlooks, those features too. Plain names have better labels. Chosen on dev.
_TAUGHT_SHARE = 0.75
_BESIDE_TAUGHT = {
    **dict.fromkeys(ENCODER_SCORES, 0.75),
    **dict.fromkeys(("qualifier_clash", "code_clash", "person_clash", "stated_other"), -2.0),
    "same_entry": 8.0,
    "encoder_plain_name": -0.4,
}
_MERGE_COSTS = (0.0, -0.4, 0.4, -0.8, 0.8, -1.2)
_KEEP_IN_ENTITY = (0.3, 0.15, 0.05, 0.45)
# Doubtful mentions include "Mary and John", which "they" needs. So dropping more of them than the
# encoder does has to gain more CoNLL F1 than a few documents can by chance.
_DROPPING_MARGIN = 0.5
# A wrong merge does more harm in a book than in the documents that tune its cost. So each point by
# which merges are made cheaper has to gain this much.
_MERGING_MARGIN = 1.5
_MIN_TUNING_MENTIONS = 1000


@dataclass(frozen=True)
class CorefRecipe:
    prune: bool = True  # False is Only-Scoring
    ranker: str = "lambdamart"
    b: int = 4
    k: int = 3
    is_alone: bool = False  # it sees nothing of types and links
    is_taught: bool = False  # the labels are a model's

    def __post_init__(self) -> None:
        if self.ranker not in RANKERS:
            raise InputError(f"the ranker must be one of {RANKERS}")
        if not 1 <= self.b <= MAX_WIDTH or self.k < 2:
            raise InputError(f"b must be from 1 to {MAX_WIDTH:,}, and k at least 2")

    def usable(self, features: Sequence[str]) -> list[str]:
        return [name for name in features if not (self.is_alone and name in OF_OTHER_TASKS)]


class Fold(NamedTuple):
    """Documents, and a policy of which no part has learned from them."""

    documents: list[AlignedDocument]
    policy: Policy


class Coreference(NamedTuple):
    policy: Policy
    thresholds: MentionThresholds
    folds: list[Fold]


def learn_coreference(
    corpus: AlignedCorpus, thresholds: MentionThresholds, recipe: CorefRecipe, seed: int
) -> Coreference:
    policy = learn_rankers(corpus.documents, recipe, seed)
    cost, folds = 0.0, []
    if _has_encoder(corpus.documents):
        cost, thresholds = tune_policy(policy, corpus.held_out, thresholds)
    for places in filter(None, corpus.folds()):
        others, own = split(corpus.documents, places)
        folds.append(Fold(own, with_merge_cost(learn_rankers(others, recipe, seed), cost)))
    return Coreference(with_merge_cost(policy, cost), thresholds, folds)


def learn_rankers(documents: Sequence[AlignedDocument], recipe: CorefRecipe, seed: int) -> Policy:
    """Algorithms 1 and 2. Above an encoder, only the features and the rank learners differ."""
    examples, b = [document.gold_graph() for document in documents], recipe.b
    has_encoder, has_trees = _has_encoder(documents), recipe.ranker == "lambdamart"
    scoring: RankLearner
    if has_encoder:
        names = recipe.usable([name for name in FEATURES if name not in SET_WEIGHTS])
        n_trees, depth = (160, 5) if recipe.is_taught else (100, 4)  # a corpus is smaller
        trees = Boosting(n_trees, depth, 0.12, seed, 40)
        scoring = SoftmaxRanking(_PRIOR, trees if has_trees else None)
        pruner_of = partial(_pruner_above_encoder, recipe=recipe)
    else:
        names = recipe.usable(SYMBOLIC)
        scoring = LambdaMart(Boosting(250, 6, 0.06, seed)) if has_trees else RankingSvm(seed)
        # The pruner's trees are few and shallow, since they score every action.
        pruning = LambdaMart(Boosting(40, 4, 0.3, seed)) if has_trees else RankingSvm(seed)
        pruner_of = partial(learn_pruner, names=names, b=b, learner=pruning)

    if recipe.prune:
        scorer = learn_scorer(examples, names, b, recipe.k, pruner_of, scoring)
        _log.info("Pruner")
        pruner = pruner_of(examples)
    else:
        _log.info("Scorer")
        pruner, scorer = None, learn_pruner(examples, names, 1, scoring)
    if recipe.is_taught:
        scorer = scorer.mixed(_TAUGHT_SHARE, _BESIDE_TAUGHT)
    return Policy(pruner, scorer.mixed(1.0, SET_WEIGHTS) if has_encoder else scorer, b)


def _has_encoder(documents: Sequence[AlignedDocument]) -> bool:
    return documents[0].evidence.graph.logits.shape[1] > 0


def _pruner_above_encoder(examples: Sequence[GoldGraph], recipe: CorefRecipe) -> Ranker:
    step = 1 + sum(len(example.entities) for example in examples) // _N_PRUNED
    names = recipe.usable(_PRUNED_BY)
    learned = learn_pruner(examples[::step], names, recipe.b, SoftmaxRanking(_PRIOR))
    return learned.mixed(1.0, SET_WEIGHTS | ({} if recipe.is_alone else _KEPT))


def with_merge_cost(policy: Policy, cost: float) -> Policy:
    """Raise NEW's score by `cost`, since a wrong merge and a split harm the metric unequally."""
    return replace(policy, scorer=policy.scorer.mixed(1.0, {"is_new": cost}))


def tune_policy(
    policy: Policy, held_out: Sequence[AlignedDocument], thresholds: MentionThresholds
) -> tuple[float, MentionThresholds]:
    """The cost of a merge and the doubt allowed that give the best CoNLL F1."""
    if sum(len(document.gold_mentions) for document in held_out) < _MIN_TUNING_MENTIONS:
        return 0.0, thresholds
    golds, graphs = [x.gold for x in held_out], [x.evidence.graph for x in held_out]
    scores: dict[tuple[float, MentionThresholds], float] = {}
    for cost in _MERGE_COSTS:
        costed = with_merge_cost(policy, cost)
        clusters = [follow(graph, costed(graph).chosen()) for graph in graphs]
        for least in _KEEP_IN_ENTITY:
            tried = replace(thresholds, in_entity=least)
            guesses = [clustered(*pair, tried) for pair in zip(held_out, clusters, strict=True)]
            margin = _DROPPING_MARGIN * (least > MIN_CONFIDENCE) + _MERGING_MARGIN * max(-cost, 0)
            scores[cost, tried] = conll(golds, guesses) - margin
    return max(scores, key=scores.__getitem__)


def clustered(
    document: AlignedDocument, clusters: np.ndarray, thresholds: MentionThresholds
) -> Document:
    groups, blanks = entities.group(document.evidence, clusters, thresholds), [""] * len(clusters)
    mentions = entities.mention_records(document.evidence, groups, blanks, blanks)
    return replace(document.shown, mentions=mentions)
