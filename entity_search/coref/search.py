"""Run Prune-and-Score on a document's mentions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..ranking._trees import Evaluator
from ..ranking.ranker import Ranker
from ..text.arrays import Floats, Ints
from . import _search
from ._features import FEATURES
from ._state import State

NEW = -1
SYMBOLIC = FEATURES[: FEATURES.index("encoder_name")]
OF_OTHER_TASKS = (
    *("category", "category_match", "cluster_category", "agreeing_recency", "type_agreement"),
    *("link_share", "link_match", "link_clash", "same_entry", "other_entry", "link_class_fit"),
    *("described", "label", "cluster_label", "label_match"),
)
ENCODER_SCORES = ("encoder_name", "encoder_nominal", "encoder_pronoun")
# These are added to what is learned, in log-odds. A teacher reads dialogue worse than the hints do,
# and a corpus has too few of them. A name keeps its cluster for a whole book, so a slip costs far
# more there than in any document that we could learn from, and only in a book does a name fade.
SET_WEIGHTS = {
    "hinted_speaker": 8.0,
    "hinted_turn": 4.0,
    "hinted_addressee": 7.0,
    "hinted_narrator": 2.0,
    "hinted_alias": 6.0,
    "opposed": -6.0,
    "other_name": -6.0,
    "nickname": 9.0,
    "short_name": 1.5,
    "faded": -0.6,
    "other_gender": -2.5,
}


class MentionGraph(NamedTuple):
    """All that the search reads: a row for each mention, with its k candidate antecedents.

    Without an encoder k is 0.
    """

    profiles: np.ndarray  # of dtype PROFILE
    n_strings: int
    confidences: Floats
    types: Floats  # probabilities
    genders: Floats
    antecedents: Ints  # (n, k): the encoder's proposals, or -1
    logits: Floats  # (n, k): against 0 for no antecedent
    order: Ints  # of the search: the text's, but that a mention waits for a later hint
    classes: Floats = np.zeros((0, 0), np.float32)  # probabilities of the entries' classes


class Survivors(NamedTuple):
    """A row for each mention: NEW, then the surviving MERGEs, then padding."""

    antecedents: Ints  # the mention itself for NEW, a cluster's best member, or -1
    scores: Floats  # the scorer's, less that of NEW
    choices: Ints  # the column taken

    def chosen(self, choices: Ints | None = None) -> Ints:
        columns = self.choices if choices is None else choices
        return self.antecedents[np.arange(len(columns)), columns]


@dataclass(frozen=True)
class Policy:
    """With no pruner this is Only-Scoring, and `b` is just how many actions are reported."""

    pruner: Ranker | None
    scorer: Ranker
    b: int

    @cached_property
    def evaluators(self) -> tuple[Evaluator, Evaluator]:
        scorer = self.scorer.bind(FEATURES)
        return self.pruner.bind(FEATURES) if self.pruner else scorer, scorer

    def __call__(self, graph: MentionGraph) -> Survivors:
        shape = len(graph.profiles), self.b + 1
        survivors = Survivors(
            np.full(shape, -1, np.int32),
            np.full(shape, -np.inf, np.float32),
            np.zeros(shape[0], np.int32),
        )
        pruner, scorer = self.evaluators
        _search.prune_and_score(State(graph), pruner, scorer, *survivors)
        return survivors


def follow(graph: MentionGraph, antecedents: Ints) -> Ints:
    """The cluster of each mention under these links; -1 for one that is skipped."""
    clusters = np.empty(len(graph.profiles), np.int32)
    _search.follow(State(graph), antecedents, clusters)
    return clusters
