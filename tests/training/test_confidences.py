"""The shipped models' confidences: trees from model-labelled text, rescaled on gold."""

import numpy as np
import pytest
from aligning import aligned, analyser

from entity_search.analysis.confidence import FEATURES
from entity_search.training.confidence import (
    confidence_trees,
    labelled_paths,
    with_rescaled_confidences,
)
from entity_search.training.search_spaces import SearchSpace

RIGHT = "[Maria|1] went home. [She|1] slept."
WRONG = "[The kiln|1 OBJECT] broke. [It|2 OBJECT] was old."


def space(marked):
    return SearchSpace.of(aligned(marked), analyser().model.policy)


def confidence(model, marked):
    [score] = model.calibrator.evaluator(labelled_paths(model, space(marked))[0])
    return 1 / (1 + np.exp(-score))


def test_trees_rank_the_mentions_and_gold_sets_their_scale():
    model, right, wrong = analyser().model, space(RIGHT), space(WRONG)
    trees = confidence_trees(model, [right, wrong] * 150)
    agreed = with_rescaled_confidences(model, trees, [right, wrong] * 50)
    assert confidence(agreed, RIGHT) > 0.95 and confidence(agreed, WRONG) < 0.05
    gainsaid = space(RIGHT.replace("She|1", "She|2"))
    doubted = with_rescaled_confidences(model, trees, [right, right, right, gainsaid, wrong] * 50)
    assert confidence(doubted, RIGHT) == pytest.approx(0.75, abs=0.1)


def test_an_entity_s_nouns_vote_on_its_namer():
    marked = "[Maria|1], [a potter|1], came. [Maria|1] sat, and [she|1] slept."
    rows, _ = labelled_paths(analyser().model, space(marked))
    assert rows[:, FEATURES.index("namer_share")] == pytest.approx([2 / 3] * 3)
