"""The multi-task weights, learned from nothing on texts where only another task has the answer."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from aligning import aligned, analyser

from entity_search.analysis.tasks import Output, Tasks
from entity_search.coref.search import Survivors
from entity_search.mentions.codes import PRONOUN
from entity_search.multitask import Recipe, learn
from entity_search.training import task_weights
from entity_search.training.aligned_documents import AlignedCorpus, split
from entity_search.training.search_spaces import SearchSpace

TYPES = {"goat": "ANIMAL", "van": "OBJECT"}
TASKS = Tasks(list(TYPES.values()), [], inherits=True)


def chained(document):
    """Each mention may take the one before it, and a pronoun does."""
    own = np.arange(len(document.gold_mentions), dtype=np.int32)
    is_pronoun = document.evidence.profiles["kind"] == PRONOUN
    scores = np.column_stack([np.zeros(len(own)), np.where(is_pronoun, 5, -5)])
    scores[0, 1] = -np.inf
    antecedents, choices = np.column_stack([own, own - 1]), is_pronoun.astype(np.int32)
    return SearchSpace(document, Survivors(antecedents, scores.astype(np.float32), choices))


@cache
def space(seed):
    """The classifier knows the type of each noun, and can only guess that of "it"."""
    random = Random(seed)
    nouns = random.choices(list(TYPES), k=8)
    pairs = (f"[A {x}|{i} {TYPES[x]}] came. [It|{i} {TYPES[x]}] left." for i, x in enumerate(nouns))
    document = aligned(" ".join(pairs))
    shares = [
        x for noun in nouns for x in (0.99 if noun == "goat" else 0.01, random.uniform(0.4, 0.6))
    ]
    types = np.log(np.column_stack([shares, np.subtract(1, shares)]), dtype=np.float32)
    return chained(replace(document, evidence=replace(document.evidence, types=types)))


def error_rate(predictor):
    examples = [space(seed).example(TASKS) for seed in range(10, 20)]
    return sum(x.n_errors(predictor(x.problem)) for x in examples) / (8 * len(examples))


@pytest.mark.parametrize("architecture", ["pipeline", "joint", "cyclic"])
def test_a_pronoun_learns_to_take_its_antecedent_s_type(architecture):
    examples = [space(seed).example(TASKS) for seed in range(10)]
    single, informed = (
        learn(TASKS.space, examples, Recipe(x, c=0.1)) for x in ("single", architecture)
    )
    assert error_rate(single) > 0.3 and error_rate(informed) == 0


def test_held_out_documents_choose_c(monkeypatch):
    monkeypatch.setattr(task_weights, "_MIN_VARIABLES", 0)
    monkeypatch.setattr(TASKS, "prior", lambda: {"type score|nominal": 1, "type score|pronoun": 1})
    spaces = [space(seed) for seed in range(10)]
    predictor = task_weights.learn_weights(TASKS, spaces[:7], spaces[7:], Recipe(), [1e-7, 0.1, 1])
    assert predictor.recipe.c == 0.1 and error_rate(predictor) == 0


def test_a_wrong_merge_of_long_chains_costs_more_than_a_lost_pronoun():
    chain = "[A {0}|{0}] came. " + "[It|{0}] ran. " * 8
    found = chained(aligned(chain.format("goat") + chain.format("van")))
    example = found.example(analyser().model.tasks)
    firsts = example.problem.arrays.offsets
    wrong_merge, lost_pronoun = example.wrong[firsts[9] + 1], example.wrong[firsts[17]]
    assert (wrong_merge, lost_pronoun) == (3, 2)


def test_a_mention_may_take_its_antecedent_s_entry():
    found = chained(aligned("[The Danube|1] is long. [It|1] flows. [It|1] floods."))
    evidence, types = found.document.evidence, analyser().model.tasks.types
    for inherits, expected in (True, ["Danube"] * 3), (False, ["Danube", "", ""]):
        tasks = Tasks(types, [], inherits=inherits)
        options = tasks.link_options(evidence, found.survivors)
        predictor = learn(tasks.space, [], Recipe(), tasks.prior())
        output = Output.of(predictor(tasks.problem(evidence, found.survivors, options)))
        assert options.ids(output.links) == expected


def test_only_documents_that_are_new_to_the_encoder_are_stacked():
    documents = [replace(space(0).document, is_familiar=i % 2 == 0) for i in range(30)]
    folds = AlignedCorpus(documents, documents[:5]).folds()
    assert sorted(sum(folds, [])) == list(range(1, 30, 2))
    others, own = split(range(30), folds[0])
    assert len(own) == 5 and sorted(others + own) == list(range(30))


def test_a_sure_link_decides_a_doubtful_type():
    document, types = aligned("[The Danube|1] is long."), analyser().model.tasks.types
    shares = [[{"PERSON": 0.6, "PLACE": 0.3}.get(type, 0.01) for type in types]]
    evidence = replace(document.evidence, types=np.log(shares, dtype=np.float32))
    tasks, survivors = Tasks(types, [], inherits=True), chained(document).survivors
    problem = tasks.problem(evidence, survivors, tasks.link_options(evidence, survivors))
    output = Output.of(learn(tasks.space, [], Recipe(), tasks.prior())(problem))
    assert types[output.types[0]] == "PLACE"
