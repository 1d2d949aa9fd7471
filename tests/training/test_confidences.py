"""The shipped models' confidences: trees from model-labelled text, rescaled on gold."""

from dataclasses import replace

import numpy as np
import pytest
from aligning import aligned, analyser

from entity_search.analysis.confidence import FEATURES, paths
from entity_search.training.confidence import labelled_paths
from entity_search.training.search_spaces import SearchSpace
from shipped_models.confidences import confidence_trees, with_rescaled_confidences

RIGHT = "[Maria|1] went home. [She|1] slept."
WRONG = "[The kiln|1 OBJECT] broke. [It|2 OBJECT] was old."


def space(marked, unmarked=()):
    """`unmarked` are mentions that the model finds and the corpus lacks."""
    document = aligned(marked)
    for i in unmarked:
        document.gold_mentions[i] = None
    return SearchSpace.of(document, analyser().model.policy)


def confidence(model, marked):
    [score] = model.calibrator.evaluator(labelled_paths(model, space(marked))[0].rows)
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
    rows = labelled_paths(analyser().model, space(marked))[0].rows
    assert rows[:, FEATURES.index("namer_share")] == pytest.approx([2 / 3] * 3)


def test_the_longer_of_two_equally_common_names_is_the_namer():
    found = space("[Venn|1] wrote. [Orla Venn|1] said that [she|1] would come.")
    decisions = found.decided_by(analyser().model)
    assert paths(found.document.evidence, decisions, [[0, 1, 2]]).namers.tolist() == [1, 1]


def test_gold_sets_each_kind_of_pronoun_s_confidence_apart():
    model, kiln = analyser().model, WRONG.replace("It|2", "It|1")
    trees = confidence_trees(model, [space(RIGHT), space(kiln)] * 150)
    rescaled = with_rescaled_confidences(model, trees, [space(RIGHT), space(WRONG)] * 50)
    assert confidence(rescaled, RIGHT) > 0.8 and confidence(rescaled, WRONG) < 0.2


def test_a_novel_is_believed_only_about_the_people_that_it_marks():
    model, right, kiln = analyser().model, space(RIGHT), WRONG.replace("It|2", "It|1")
    gold = [right, space(kiln)] * 20
    trees = confidence_trees(model, gold * 8)
    silent = [space(kiln, unmarked=[0, 1])] * 60
    trusting = with_rescaled_confidences(model, trees, gold, silent)
    assert confidence(trusting, RIGHT) > 0.9 and confidence(trusting, kiln) > 0.9
    for gainsaid in space(RIGHT.replace("She|1", "She|2")), space(RIGHT, unmarked=[0]):
        doubting = with_rescaled_confidences(model, trees, gold, [gainsaid] * 60)
        assert confidence(doubting, RIGHT) < 0.5


def test_nothing_is_likely_to_be_its_own_owner():
    found = space("[Holt|1], [[its|1] rival|1], left.")
    decisions = found.decided_by(analyser().model)
    rows = paths(found.document.evidence, decisions, [[0, 1, 2]]).rows
    assert rows[:, FEATURES.index("acts_on_itself")].tolist() == [0, 1]


def test_the_chance_of_reaching_the_name_falls_along_pronouns_and_is_restored_by_it():
    found = space("[Tom Reed|1] came. [He|1] sat. [He|1] ate. [Tom Reed|1] left. [He|1] ran.")
    evidence = found.document.evidence
    to_the_last = np.arange(-1, 4, dtype=np.int32)[:, None]
    graph = evidence.graph._replace(antecedents=to_the_last, logits=np.full((5, 1), np.log(4), "f"))
    decisions = found.decided_by(analyser().model)
    rows = paths(replace(evidence, graph=graph), decisions, [[0, 1, 2, 3, 4]]).rows
    assert rows[:, FEATURES.index("reach")] == pytest.approx([0.8, 0.64, 1, 0.8])


@pytest.mark.parametrize(("ending", "doubted"), [("[the supplier|1]", 1), ("[itself|1]", 0)])
def test_a_pronoun_whose_object_is_in_its_entity_is_doubted(ending, doubted):
    found = space(f"[The supplier|1] sends goods. If they are lost, [it|1] must notify {ending}.")
    rows = paths(found.document.evidence, found.decided_by(analyser().model), [[0, 1, 2]]).rows
    assert rows[:, FEATURES.index("acts_on_itself")].tolist() == [doubted, 0]


@pytest.mark.parametrize(("street", "is_right"), [("1", True), ("2", False)])
def test_a_head_in_common_does_not_make_a_name_right(street, is_right):
    found = space(f"[Meath Street|1 PLACE] is long. [The street|{street} PLACE] is wet.")
    joining = found.survivors._replace(
        antecedents=np.int32([[0, -1], [1, 0]]),
        scores=np.float32([[0, -np.inf], [0, 20]]),
        choices=np.int32([0, 1]),
    )
    _, labels = labelled_paths(analyser().model, found._replace(survivors=joining))
    assert labels.tolist() == [is_right]


def test_rivals_are_nearby_mentions_of_the_same_sort_in_other_entities():
    found = space("[Tom|1] met [Ian|2] in [Kent|3 PLACE]. [He|2] sat, and [he|1] stood.")
    decisions = found.decided_by(analyser().model)
    rows = paths(found.document.evidence, decisions, [[0, 4], [1, 3], [2]]).rows
    for name in "rival_nouns", "rival_pronouns":
        assert rows[:, FEATURES.index(name)].tolist() == [1, 1]
