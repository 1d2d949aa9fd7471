"""Which names the search takes for a person's own, and which of them for the same."""

import pytest
from pipelines import analyser

from entity_search.spacy_io.tokenizer import tokenize


def profiles_by_text(text):
    document = tokenize("", text)
    return {
        " ".join(document.words[profile["start"] : profile["end"]]): profile
        for profile in analyser().evidence(document).profiles
    }


def test_a_name_is_the_same_without_its_accents():
    found = profiles_by_text("Inés Muñoz played first. Then Ines Munoz bowed.")
    assert found["Inés Muñoz"]["name"] == found["Ines Munoz"]["name"] >= 0


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Orla Venn spoke with one Frenchman there.", "one Frenchman"),
        ("Orla Venn was made Governor of Texas in May.", "Governor of Texas"),
    ],
)
def test_a_people_or_an_office_is_no_personal_name(text, role):
    found = profiles_by_text(text)
    assert found["Orla Venn"]["is_personal_name"]
    assert not found[role]["is_personal_name"]
