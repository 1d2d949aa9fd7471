"""A candidate is compared with its context by the vectors of their words."""

import numpy as np
import pytest
from pipelines import analyser, table_kb

from entity_search.analysis.analyser import look_up
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.features import FEATURES
from entity_search.linking.topics import Topics
from entity_search.spacy_io.tokenizer import tokenize

TOPICS = Topics(["moon", "orbit", "band", "song"], np.array([[9, 1], [9, 0], [1, 9], [0, 9]], "i1"))


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    rows = "moon,Tarnis,,,small moon,", "band,Tarnis,,,folk band,", "other,Tarnis,,,,"
    return KnowledgeBase.open(table_kb(tmp_path_factory.mktemp("kb"), *rows))


def feature(kb, text, name, topics=TOPICS):
    evidence = analyser().evidence(tokenize("", text))
    lookup = look_up(kb, evidence, analyser().model.tasks.types)
    ids = [entry.id for entries in lookup.entries for entry in entries]
    return dict(zip(ids, lookup.features(topics)[:, FEATURES.index(name)], strict=True))


@pytest.mark.parametrize(("word", "best"), [("orbit", "moon"), ("song", "band")])
def test_only_the_entry_of_the_text_s_field_leads(kb, word, best):
    leads = feature(kb, f"We know the {word} of Tarnis.", "topic_near_lead")
    assert [id for id, lead in leads.items() if lead > 0] == [best]


def test_without_known_words_or_vectors_nothing_is_said(kb):
    assert feature(kb, "We know the orbit of Tarnis.", "topic_near")["other"] < -1
    assert max(feature(kb, "We know Tarnis.", "topic_near").values()) < -1
    assert max(feature(kb, "We know the orbit of Tarnis.", "topic_near", Topics()).values()) < -1


def test_a_name_s_words_are_ranked_by_frequency(kb):
    topics = Topics(["the", "tarnis", "orbit"], np.ones((3, 2), "i1"))
    assert set(feature(kb, "We know Tarnis.", "commonest_word", topics).values()) == {1}
    assert set(feature(kb, "We know Tarnis.", "rarest_word").values()) == {len(TOPICS.words)}


def test_stored_vectors_must_fit_their_words():
    arrays = TOPICS.to_arrays()
    assert Topics.from_arrays(arrays).words == TOPICS.words
    with pytest.raises(ValueError, match="a vector for each word"):
        Topics.from_arrays(arrays | {"vectors": TOPICS.vectors[1:]})
