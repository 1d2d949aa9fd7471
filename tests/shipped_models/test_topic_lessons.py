"""The linker's word vectors are learned from links."""

from dataclasses import replace

import pytest
from marked import marked_document
from numpy.linalg import norm
from pipelines import table_kb

from entity_search.kb.store import KnowledgeBase

pytest.importorskip("torch")

from shipped_models.topics import learn_topics  # noqa: E402


def linked(marked):
    text = marked_document(marked)
    return replace(text, mentions=[replace(m, link=m.entity) for m in text.mentions])


def test_a_word_comes_to_lie_near_the_entry_that_is_linked_beside_it(tmp_path):
    kb = KnowledgeBase.open(table_kb(tmp_path, "1,Tarnis,,,moon,", "2,Tarnis,,,band,"))
    texts = map(linked, ["the orbit of [Tarnis|1]", "the song of [Tarnis|2]", "a moon , a band"])
    topics = learn_topics(1000 * list(texts), kb)
    vectors = dict(zip(topics.words, topics.vectors.astype(float), strict=True))

    def cosine(one, two):
        return vectors[one] @ vectors[two] / (norm(vectors[one]) * norm(vectors[two]))

    assert min(cosine("orbit", "moon"), cosine("song", "band")) > 0.5
    assert max(cosine("orbit", "band"), cosine("song", "moon")) < 0
