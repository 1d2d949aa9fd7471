"""What the scorer sees that a pair's score cannot: numbers, regions, links and later mentions."""

from dataclasses import replace

import numpy as np
import pytest
from marked import marked_document
from pipelines import analyser, clusters, default_pipeline

from entity_search.coref._features import FEATURES
from entity_search.coref._state import State
from entity_search.coref.search import NEW


def evidence_of(marked):
    return analyser().linked(analyser().evidence(marked_document(marked), given_mentions=True))


def last_with_first(graph):
    """The features of the last mention's MERGE with the first, while all stand alone."""
    state = State(graph)
    for _ in range(len(state) - 1):
        state.take(NEW)
    actions, rows = state.options()
    return dict(zip(FEATURES, rows[actions.tolist().index(0)].tolist(), strict=True))


@pytest.mark.parametrize(
    ("feature", "marked", "expected"),
    [
        ("code_clash", "[The ^RX410|1] failed, and [the ^RX420|2] passed.", 1),
        ("code_clash", "[^Annex B|1] is long, and [^Annex C|2] is short.", 1),
        ("code_clash", "[^Annex B|1] is long, so skip [^Annex B|1].", 0),
        ("code_clash", "[^Annex B|1] is long, so skip [the annex|1].", 0),
        ("names_diverge", "[North Holt|1] is near [South Holt|2].", 1),
        ("names_diverge", "[Holt Bank|1] grew, and [Holt|1] hired.", 0),
        ("stated_other", "[A man|1] met [another man|2].", 1),
        ("stated_other", "[A man|1] met [the man|2].", 0),
        ("person_clash", "[I|1] rang, and [he|2] hung up.", 1),
        ("person_clash", '"[I|1] rang," [he|1] said.', 0),
        ("person_clash", "[I|1] rang, and [it|2] broke.", 0),
        ("same_entry", "[Britain|1] voted. [The United Kingdom|1] has new laws.", 1),
        ("same_entry", "[France|1] is warm, and so is [southern France|2].", 0),
        ("same_entry", "[France|1] is warm, say [the French|2].", 0),
        ("same_core", "[^Holt Kilns Ltd|1] grew, and [Holt Kilns|1] hired.", 1),
        ("same_core", "[Holt Kilns|1] grew, and [Holt Bank|2] hired.", 0),
        ("extra_words", "[^Holt Marsh Kilns Ltd|1] grew, and [Holt|1] hired.", 2),
        ("like_is_firm", "[^Holt Kilns Ltd|1] grew, and [Holt|1] hired.", 1),
        ("is_bracketed", '[Holt Kilns|1] ("[Holt|1]") grew.', 1),
        ("is_bracketed", "[Holt Kilns|1] (and [Holt|2]) grew.", 0),
        ("is_its_whole", "We sued [[Holt|1] ^Kilns|1].", 1),
        ("n_bearers", "[Holt Bank|1] sued [Holt Kilns|2] in [Holt|3].", 3),
        ("n_uses", "[Marsh|3] likes [Holt|1], [[Holt|1] ^Bank|2] and [Holt|1].", 2),
        ("other_entry", "[France|1] borders [Spain|2].", 1),
    ],
)
def test_a_feature_fires_only_for_its_kind(feature, marked, expected):
    assert last_with_first(evidence_of(marked).graph)[feature] == expected


@pytest.mark.parametrize(("region", "expected"), [("Ohio", 1), ("Utah", 0)])
def test_regions_tell_towns_of_one_name_apart(region, expected):
    marked = f"[^Holt, [Utah|2]|1] is small. [^Holt, [{region}|4]|3] is not."
    state = State(evidence_of(marked).graph)
    state.take(NEW), state.take(NEW)
    actions, rows = state.options()
    assert rows[actions.tolist().index(0), FEATURES.index("qualifier_clash")] == expected


def test_a_later_mention_that_points_at_both_speaks_for_a_merge():
    graph = evidence_of("[A kiln|1], [a van|2], [the oven|1] and [it|1].").graph
    antecedents = np.int32([[-1, -1], [-1, -1], [-1, -1], [2, 0]])
    logits = np.float32([[0, 0], [0, 0], [0, 0], [3, 2]])
    state = State(graph._replace(antecedents=antecedents, logits=logits))
    state.take(NEW), state.take(NEW)
    actions, rows = state.options()
    support = dict(zip(actions.tolist(), rows[:, FEATURES.index("later_best")], strict=True))
    assert (support[0], support[1]) == (2, -10)


@pytest.mark.parametrize(("opening", "is_settled"), [("", True), ("another ", False)])
def test_a_name_must_join_its_bearer_unless_it_is_said_to_be_another(opening, is_settled):
    state = State(evidence_of(f"[Paul Reed|1] rang {opening}[Paul Reed|2].").graph)
    state.take(NEW)
    assert state.is_settled() == is_settled


def test_a_cluster_with_the_same_sure_link_reaches_the_scorer_whatever_the_encoder_says():
    towns = ", ".join(f"[{x}|{x}]" for x in "Paris Rome Oslo Bern Riga Kyiv".split())
    graph = evidence_of(f"[Britain|1] has {towns} as partners, says [the United Kingdom|1].").graph
    graph.antecedents[-1], graph.logits[-1] = -1, 0
    graph.antecedents[-1, :6], graph.logits[-1, :6] = range(1, 7), 4
    policy = analyser().model.policy
    blind = replace(policy, scorer=policy.scorer.mixed(0.0, {}))
    assert 0 in blind(graph).antecedents[-1]


@pytest.mark.parametrize("model", ["fast", "accurate"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I called twice, and he hung up.", []),
        ("The RX410 failed on Monday. The RX420 passed.", []),
        ("Flights from Perth, Scotland were late. Trains from Perth, Australia were not.", []),
        ("Britain voted. The United Kingdom has 650 seats.", [["Britain", "The United Kingdom"]]),
    ],
)
def test_the_shipped_scorers_have_learned_from_them(model, text, expected):
    assert clusters(default_pipeline(model)(text)) == expected


def test_a_name_goes_back_to_its_first_bearer_after_another():
    state = State(
        evidence_of("[Paul Reed|1] rang another [Paul Reed|2]. [Paul Reed|1] left.").graph
    )
    first, _ = state.take(NEW), state.take(NEW)
    assert state.options()[0].tolist() == [first, NEW]


def test_an_owner_tells_two_bodies_of_one_name_apart():
    doc = default_pipeline()("Ohio's Senate passed the bill, but Utah's Senate did not.")
    senates = [x for x in doc._.entities if x.main.text.endswith("Senate")]
    assert [x.candidates[0][0] for x in senates] == ["Ohio_Senate", "Utah_State_Senate"]
