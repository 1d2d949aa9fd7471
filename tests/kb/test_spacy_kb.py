import pickle

import numpy as np
import pytest
import spacy
from spacy.kb import InMemoryLookupKB

from entity_search.errors import InputError
from entity_search.kb.spacy_kb import SpacyKnowledgeBase


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def lookup_kb(nlp):
    kb = InMemoryLookupKB(nlp.vocab, 1)
    kb.set_entities(["Q1", "Q2", "Q3"], [12, 300, 5], [[0.0]] * 3)
    kb.add_alias("Venn", ["Q1", "Q2"], [0.7, 0.2])
    kb.add_alias("Orla Venn", ["Q1"], [1.0])
    return kb


def priors(kb, span):
    return [(found.entity_, round(found.prior_prob, 3)) for found in kb.get_candidates(span)]


def test_spacys_kb_is_a_source(built, lookup_kb):
    kb = built(lookup_kb)
    assert len(kb) == 3
    assert [(m.entry.id, m.entry.name, m.entry.count, m.count) for m in kb.lookup("VENN")] == [
        ("Q1", "Orla Venn", 12, 700),
        ("Q2", "Venn", 300, 200),
    ]


def test_its_saved_folder_gives_the_same(built, lookup_kb, tmp_path):
    lookup_kb.to_disk(tmp_path / "saved")
    assert list(built(tmp_path / "saved").records()) == list(built(lookup_kb).records())


def test_another_folder_is_refused(built, tmp_path):
    with pytest.raises(InputError, match="InMemoryLookupKB.to_disk"):
        built(tmp_path)


def test_ours_gives_spacy_candidates(nlp, venns):
    kb, doc = SpacyKnowledgeBase(nlp.vocab, 2, venns.path), nlp("VENN Port Ellery Marsh")
    assert isinstance(kb, spacy.kb.KnowledgeBase)
    assert priors(kb, doc[:1]) == [("orla", 0.75), ("ida", 0.25)]
    assert priors(kb, doc[1:3]) == [("port", 1.0)]
    assert priors(kb, doc[3:]) == []
    copy = pickle.loads(pickle.dumps(kb))
    assert priors(copy, doc[:1]) == priors(kb, doc[:1])


def test_an_entitys_vector_is_the_mean_of_its_words(venns):
    vocab = spacy.vocab.Vocab()
    vocab.set_vector("Orla", np.array([2, 0], "f"))
    vocab.set_vector("painter", np.array([0, 4], "f"))
    kb = SpacyKnowledgeBase(vocab, 2, venns.path)
    assert (kb.get_vector("orla"), kb.get_vector("port")) == ([1, 2], [1, 1])


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_spacys_linker_uses_ours_and_is_saved_with_it(venns, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    ruler = nlp.add_pipe("entity_ruler")
    config = {"generate_empty_kb": {"@misc": "entity_search.EmptyKB.v1"}}
    linker = nlp.add_pipe("entity_linker", config=config)
    linker.set_kb(lambda vocab: SpacyKnowledgeBase(vocab, 64, venns.path))
    nlp.initialize()
    ruler.add_patterns([{"label": "PERSON", "pattern": name} for name in ("Venn", "Marsh")])
    nlp.to_disk(tmp_path / "pipeline")
    for pipeline in nlp, spacy.load(tmp_path / "pipeline"):
        assert [ent.kb_id_ for ent in pipeline("Venn met Marsh.").ents] == ["orla", "NIL"]
