"""Names that hold a conjunction, and pairs of names."""

from types import SimpleNamespace

import numpy as np
import pytest
from pipelines import default_pipeline

from entity_search.mentions.codes import NAME, PRONOUN
from entity_search.mentions.joined_names import with_whole_names
from entity_search.resolve import resolve


@pytest.mark.parametrize(
    ("kind", "is_person", "expected"), [(PRONOUN, False, 0), (PRONOUN, True, 1), (NAME, False, 1)]
)
@pytest.mark.parametrize("anchor", [0, 1])
def test_the_whole_name_stands_in_for_its_first_word(kind, is_person, expected, anchor):
    grammar = SimpleNamespace(tags=["NNP", "CC", "NNP", "VBD", "PRP"])
    spans = np.array([[0, 3, anchor], [0, 1, 0], [4, 5, 4]])
    mentions = SimpleNamespace(spans=spans, heads=np.array([0, 0, 4]))
    antecedents = np.array([[-1, -1], [-1, -1], [1, -1]])
    kinds, people = np.array([NAME, NAME, kind]), np.array([False, is_person, False])
    found = with_whole_names(antecedents, grammar, mentions, kinds, people)
    assert found.tolist() == [[-1, -1], [-1, -1], [expected, -1]]


def test_a_pronoun_takes_all_of_a_name():
    doc = default_pipeline()("Trinidad and Tobago is an island state. It is small.")
    assert resolve(doc, min_confidence=0.5).text.endswith("Trinidad and Tobago is small.")


def test_a_pair_does_not_take_the_link_of_its_first_member():
    doc = default_pipeline()("Delta Air Lines and JetBlue fly the jet; they cancelled flights.")
    links = {entity.main.text: entity.kb_id for entity in doc._.entities}
    assert links["Delta Air Lines"] == "Delta_Air_Lines"
    assert not links["Delta Air Lines and JetBlue"]
