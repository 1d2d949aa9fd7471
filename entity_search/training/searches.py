"""Fit the two searches."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis import entities
from ..analysis.analyser import Analyser
from ..analysis.model import Keeping, Model
from ..analysis.tasks import COREF, Tasks, head_words
from ..coref.learning import learn_pruner, learn_scorer
from ..coref.mixing import mix, with_merge_cost
from ..coref.search import Policy, Survivors, follow
from ..errors import InputError
from ..formats.document import Document
from ..kb.store import KnowledgeBase
from ..linking.linker import Candidates
from ..metrics.scoring import conll
from ..multitask import Example
from ..ranking.boosting import Boosting
from ..ranking.learners import LambdaMart, RankingSvm, RankLearner
from .lessons import Lesson
from .linker import right_links

RANKERS = ("lambdamart", "linear")
_log = logging.getLogger(__name__)
_MERGE_COSTS = (0.0, -0.4, 0.4, -0.8, 0.8, -1.2)
_KEEP_IN_ENTITY = (0.3, 0.15, 0.05, 0.45)
_TRUSTS = (1, 2, 4, 8)
_MIN_TUNING_MENTIONS = 1000
_MIN_WORD_COUNT = 25


@dataclass(frozen=True)
class CorefRecipe:
    prune: bool = True  # False is Only-Scoring
    ranker: str = "lambdamart"
    b: int = 4
    k: int = 3

    def __post_init__(self) -> None:
        if self.ranker not in RANKERS:
            raise InputError(f"the ranker must be one of {RANKERS}")
        if self.b < 1 or self.k < 2:
            raise InputError("b must be at least 1, and k at least 2")

    def learners(self, seed: int) -> tuple[RankLearner, RankLearner]:
        """The pruner's trees are few and shallow, since they score every action."""
        if self.ranker == "linear":
            return RankingSvm(seed), RankingSvm(seed)
        return LambdaMart(Boosting(40, 4, 0.3, seed)), LambdaMart(Boosting(250, 6, 0.06, seed))


def learn_rankers(lessons: Sequence[Lesson], recipe: CorefRecipe, seed: int) -> Policy:
    examples = [lesson.coref() for lesson in lessons]
    pruning, scoring = recipe.learners(seed)
    if not recipe.prune:
        _log.info("Scorer")
        return Policy(None, learn_pruner(examples, 1, scoring), recipe.b)
    scorer = learn_scorer(examples, recipe.b, recipe.k, pruning, scoring)
    _log.info("Pruner")
    return Policy(learn_pruner(examples, recipe.b, pruning), scorer, recipe.b)


def weigh(policy: Policy, held_out: Sequence[Lesson], keeping: Keeping) -> tuple[Policy, Keeping]:
    """Mix in the encoder; then set the cost of a merge and the doubt allowed, by CoNLL F1."""
    _log.info("Weighing the rankers against the encoder")
    policy = mix(policy, [lesson.coref() for lesson in held_out])
    if sum(len(lesson.aligned) for lesson in held_out) < _MIN_TUNING_MENTIONS:
        return policy, keeping
    options = [
        (with_merge_cost(policy, cost), [replace(keeping, in_entity=x) for x in _KEEP_IN_ENTITY])
        for cost in _MERGE_COSTS
    ]
    scores = []
    for costed, keepings in options:
        clusters = [follow(x.evidence.clues, costed(x.evidence.clues).chosen()) for x in held_out]
        for each in keepings:
            guesses = [
                clustered(x, found, each) for x, found in zip(held_out, clusters, strict=True)
            ]
            scores.append((conll([x.gold for x in held_out], guesses), costed, each))
    return max(scores, key=lambda item: item[0])[1:]


def trust_coreference(model: Model, held_out: Sequence[Lesson], kb: KnowledgeBase) -> Model:
    """The SVM minimises wrong antecedents, which is not CoNLL F1. So CoNLL F1 says how much more
    Prune-and-Score's own scores should count against the other tasks' advice."""
    if sum(len(lesson.aligned) for lesson in held_out) < _MIN_TUNING_MENTIONS:
        return model
    is_score = np.char.startswith(model.tasks.space.names, f"{COREF} score")
    analyser, golds = Analyser(model, kb), [lesson.gold for lesson in held_out]
    inputs = [
        (x.evidence, model.policy(x.evidence.clues), analyser.candidates(x.evidence))
        for x in held_out
    ]

    def trusting(factor: float) -> Model:
        scales = np.where(is_score, factor, 1)
        stages = tuple(x._replace(weights=x.weights * scales) for x in model.predictor.stages)
        return replace(model, predictor=replace(model.predictor, stages=stages))

    def score(option: Model) -> float:
        decisions = (Analyser(option, kb).decide(*each) for each in inputs)
        pairs = zip(held_out, decisions, strict=True)
        return conll(golds, [clustered(x, found.clusters, model.keeping) for x, found in pairs])

    return max(map(trusting, _TRUSTS), key=score)


def clustered(lesson: Lesson, clusters: np.ndarray, keeping: Keeping) -> Document:
    groups, blanks = entities.group(lesson.evidence, clusters, keeping), [""] * len(clusters)
    mentions = entities.mention_records(lesson.evidence, groups, blanks, blanks)
    return replace(lesson.document, mentions=mentions)


def frequent_words(lessons: Sequence[Lesson]) -> list[str]:
    """Head words with enough examples, in enough documents, for features of their own."""
    words = [head_words(lesson.evidence) for lesson in lessons]
    counts = Counter(word for part in words for word in part)
    n_documents = Counter(word for part in words for word in set(part))
    return sorted(w for w, n in counts.items() if n >= _MIN_WORD_COUNT and n_documents[w] >= 6)


def task_example(
    tasks: Tasks, lesson: Lesson, survivors: Survivors, candidates: Candidates
) -> Example:
    """An antecedent is wrong only if it contradicts the gold clustering. Where no value of a
    variable is right, NEW or NIL is the least harm; where gold is silent, nothing is wrong."""
    gold = lesson.coref().entities
    is_right = gold[survivors.antecedents] == gold[:, None]
    is_right[:, 0] = ~(is_right & (survivors.antecedents >= 0))[:, 1:].any(1)
    wrong = (~is_right)[survivors.antecedents >= 0].tolist()
    for mention in lesson.aligned:
        is_known = mention is not None and mention.type in tasks.types
        wrong += [is_known and type != mention.type for type in tasks.types]  # type: ignore[union-attr]
    has_links = any(mention.link for mention in lesson.gold.mentions)
    for mention, entries in zip(lesson.aligned, candidates.entries, strict=True):
        right = right_links([mention]) if has_links else None
        hits = [right is None or candidate.entry.id.lower() in right for candidate in entries]
        wrong += [right is not None and any(hits), *(not hit for hit in hits)]
    return Example(tasks.problem(lesson.evidence, survivors, candidates), np.array(wrong, bool))
