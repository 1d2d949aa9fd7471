"""The Cython search and its features, against plain Python twins."""

from math import exp, log, log2

import numpy as np
import pytest
from pipelines import ARTICLES, analyser

from entity_search.coref._features import FEATURES
from entity_search.coref._state import State
from entity_search.coref.oracle import GoldGraph, count_losses, walk
from entity_search.coref.search import NEW, Policy, follow
from entity_search.english.lexicon import PRONOUNS
from entity_search.mentions.codes import NAME, PRONOUN
from entity_search.ranking.ranker import Ranker
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Mention


def graph_of(text):
    return analyser().evidence(tokenize("", text)).graph


def twin_search(policy, graph):
    pruner, scorer = policy.evaluators
    state, clusters = State(graph), []
    for _ in range(len(state)):
        actions, rows = state.options()
        ranks, scores = pruner(rows), scorer(rows)
        survivors = sorted(range(len(actions)), key=lambda i: -ranks[i])[: policy.b]
        best = 0 if state.is_settled() else max(survivors, key=lambda i: scores[i])
        clusters.append(state.take(actions[best]))
    return clusters


@pytest.mark.parametrize("b", [1, 2, 4])
@pytest.mark.parametrize("prunes", [True, False])
def test_the_search_agrees_with_its_twin(b, prunes):
    shipped, graph = analyser().model.policy, graph_of("\n\n".join(ARTICLES))
    policy = Policy(shipped.pruner if prunes else None, shipped.scorer, b)
    clusters = follow(graph, policy(graph).chosen()).tolist()
    assert clusters == twin_search(policy, graph)
    assert 10 < len(set(clusters)) < len(clusters) - 10


def ungendered(lemma):
    return PRONOUNS["he"].lemma if lemma == PRONOUNS["she"].lemma else lemma


def twin_features(m, members):
    """A sample of each group of features, straight from their definitions."""
    last = members[-1]
    phrases = [x for x in members if PRONOUN not in (m["kind"], x["kind"])]
    near = [x for x in members if x["sentence"] == m["sentence"]]
    gendered = [x["gender"] for x in members if x["gender"] >= 0]
    words = [word for word in m["words"] if word >= 0]
    shares = [sum(word in x["words"] for word in words) / len(words) for x in phrases]
    matching = [x for x, share in zip(phrases, shares, strict=True) if share]
    return {
        "is_new": 0,
        "kind": m["kind"],
        "pronoun": ungendered(m["pronoun"]),
        "last_pronoun": ungendered(last["pronoun"]),
        "length": log2(1 + m["end"] - m["start"]),
        "overlap": max(shares, default=0),
        "string_match": any(x["string"] == m["string"] for x in matching),
        "head_match": any(x["head_string"] == m["head_string"] for x in matching),
        "modifier_clash": any(
            x["head_string"] == m["head_string"]
            and {*words} - {*x["words"]}
            and {*x["words"]} - {*words, -1}
            for x in matching
        ),
        "pronoun_match": any(0 < x["pronoun"] == m["pronoun"] for x in members),
        "category_match": any(x["category"] == m["category"] for x in members),
        "apposition": any(x["head"] == m["apposed"] for x in near),
        "predication": any(m["subject"] == x["head"] or x["subject"] == m["head"] for x in near),
        "nested": any(x["start"] <= m["start"] and m["end"] <= x["end"] for x in near),
        "word_distance": log2(1 + max(m["start"] - last["end"] + 1, 0)),
        "sentence_distance": log2(1 + m["sentence"] - last["sentence"]),
        "last_role": last["role"],
        "size": log2(1 + len(members)),
        "pronoun_share": np.mean([x["kind"] == PRONOUN for x in members]),
        "has_name": any(x["kind"] == NAME for x in members),
        "number_match": np.mean([x["plural"] == m["plural"] for x in members]),
        "gender_match": gendered.count(m["gender"]) / max(len(gendered), 1),
    }


def test_the_features_agree_with_their_twin():
    graph = graph_of(ARTICLES[0])
    profiles, state, random = graph.profiles, State(graph), np.random.default_rng(0)
    clusters, fired = {}, set()
    for i, mention in zip(graph.order, profiles[graph.order], strict=True):
        actions, rows = state.options()
        assert actions[-1] == NEW and rows[-1, FEATURES.index("is_new")] == 1
        placed = {j for members in clusters.values() for j in members}
        pairs = zip(graph.antecedents[i], graph.logits[i], strict=True)
        odds = {j: exp(min(logit, 30)) for j, logit in pairs if j in placed}
        for action, row in zip(actions[:-1], rows, strict=False):
            twin = twin_features(mention, profiles[clusters[action]])
            best = max(odds.get(j, 0) for j in clusters[action])
            proposed = [max(log(odds[j]), -10) for j in clusters[action] if j in odds]
            twin["encoder_least"] = min(proposed, default=-10)
            twin["encoder_best"] = log(best / (1 + sum(odds.values())) + 1e-4)
            ours = {name: row[FEATURES.index(name)] for name in twin}
            assert ours == pytest.approx({name: float(x) for name, x in twin.items()}, abs=1e-3)
            fired.update(name for name, value in twin.items() if value)
        small = [action for action in actions[:-1] if len(clusters[action]) < 6]  # pooled whole
        action = random.choice(small) if small and random.random() < 0.5 else NEW
        if (cluster := state.take(action)) >= 0:
            clusters.setdefault(cluster, []).append(i)
    assert fired >= {"head_match", "pronoun_match", "nested", "gender_match"}


def test_among_many_clusters_those_that_the_encoder_proposes_are_still_actions():
    graph = graph_of("\n\n".join(ARTICLES * 3))
    state, clusters, n_actions = State(graph), {}, []
    for i in graph.order:
        actions, _ = state.options()
        if graph.profiles["kind"][i] != NAME and not state.is_settled():
            assert {clusters[j] for j in graph.antecedents[i] if j in clusters} <= {*actions}
        n_actions.append(len(actions))
        clusters[i] = state.take(NEW)
    assert max(n_actions) < 90 and len(clusters) > 150


def test_the_optimal_scorer_is_defined_off_the_gold_path():
    graph = graph_of("The goat saw the van. It bit it.")
    assert len(graph.profiles) == 4
    steps = walk(GoldGraph(graph, np.int32([0, 1, 0, 1])), lambda step: 0)  # always merge
    merges, news = zip(*(step.values for step in steps), strict=True)
    assert merges == pytest.approx([0, 1 / 2, 1 / 3])
    assert news[0] == 1 and max(news[1:]) < 0.01


def test_errors_split_into_pruning_and_scoring_loss():
    example = GoldGraph(graph_of("The goat saw the van. It bit it."), np.int32([0, 1, 2, 3]))
    merges, opens = Ranker({"is_new": -1.0}), Ranker({"is_new": 1.0})

    def losses(*policy):
        counts = count_losses(Policy(*policy), example)
        return counts["pruning_loss"], counts["scoring_loss"]

    assert losses(merges, opens, 1) == (3, 0)
    assert losses(opens, merges, 2) == (0, 3)
    assert losses(opens, opens, 2) == (0, 0)


@pytest.mark.parametrize(
    ("first", "second", "may_join"),
    [("Mr", "Mrs", False), ("Miss", "Mrs", False), ("Lady", "Sir", False), ("Ms", "Mrs", True)],
)
def test_names_that_exclude_each_other_are_no_action(first, second, may_join):
    document = tokenize("", f"{first} Moss sat down, and then {second} Moss sang.")
    document.mentions = [Mention(0, 2, "a"), Mention(7, 9, "b")]
    state = State(analyser().evidence(document, given_mentions=True).graph)
    state.take(NEW)
    assert (0 in state.options()[0]) == may_join


def test_a_state_refuses_impossible_actions():
    state = State(graph_of("The goat ran."))
    with pytest.raises(IndexError, match="no cluster 0"):
        state.take(0)
    state.take(NEW)
    with pytest.raises(IndexError, match="terminal"):
        state.options()
