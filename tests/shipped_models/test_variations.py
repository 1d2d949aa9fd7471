from random import Random

import pytest

from entity_search.analysis.model import Model
from entity_search.spacy_io.tokenizer import tokenize
from shipped_models.drafts import Draft
from shipped_models.hard_cases import excerpts, lookalikes
from shipped_models.labelling import model_labelled
from shipped_models.variations import table
from shipped_models.varied_names import (
    another_bearer,
    defined_term,
    lower_case_product,
    namesakes,
    partnership,
    towns_of_one_name,
)
from shipped_models.varied_pronouns import narrator, singular_they

RARE = ["Quill", "Tarn"]


@pytest.fixture(scope="module")
def teacher():
    return Model.load("accurate").encoder


def varied(teacher, change, text):
    """The text and the chains after the first seed that changes it, or None."""
    labelled = model_labelled(teacher, tokenize("", text))
    for seed in range(30):
        if change(draft := Draft.of(labelled), RARE, Random(seed)):
            return shown(draft)
    return None


def shown(draft):
    example, chains = draft.example(), {}
    for mention in example.mentions:
        assert mention.start <= mention.head < mention.end
        chains.setdefault(mention.entity, []).append(
            example.tokens.text(mention.start, mention.end)
        )
    return example.tokens.text(0, len(example.tokens)), list(chains.values())


def test_a_singular_they_takes_its_verbs_along(teacher):
    text, chains = varied(
        teacher, singular_they, "The clerk is new. She carries her own lunch and was never late."
    )
    assert text == "The clerk is new. They carry their own lunch and were never late."
    assert {"The clerk", "They", "their"} <= set(chains[0])


@pytest.mark.parametrize(
    "text", ["Mrs Venn is new. She sings.", "The clerk met the guests. She liked them."]
)
def test_no_they_where_it_would_be_odd_or_ambiguous(teacher, text):
    assert varied(teacher, singular_they, text) is None


def test_a_narrator_gives_a_name_and_the_other_person_stays(teacher):
    story = "Orla Venn is tired. A man stops her, and he takes her bag."
    text, chains = varied(teacher, narrator, story)
    assert text.endswith("Orla Venn. I am tired. A man stops me, and he takes my bag.")
    assert chains[0][1:] == ["Orla Venn", "I", "me", "my"] and ["A man", "he"] in chains


def test_no_narrator_of_someone_whose_description_would_become_a_pronoun(teacher):
    story = "Orla Venn is tired. A man stops her, and he takes her bag. The poor woman cries."
    assert varied(teacher, narrator, story) is None


def test_no_new_name_for_a_firm_that_is_given_a_short_one(teacher):
    assert (
        varied(teacher, partnership, "General Motors (GM) said that it had sold a plant.") is None
    )


def test_namesakes_share_a_stem_and_stay_apart(teacher):
    story = "We left Oslo for Lima. Oslo was cold, and Lima was warm."
    _, chains = varied(teacher, namesakes, story)
    (one, one_again), (two, two_again) = chains[1:]
    assert one == one_again != two == two_again
    assert len(set(one.split()) & set(two.split())) == 1


def test_a_party_goes_by_its_defined_term(teacher):
    text, chains = varied(teacher, defined_term, "Orla Venn rents a flat. Venn pays her bills.")
    term = chains[0][1]
    assert text.startswith("Orla Venn (") and f'"{term}") rents a flat.' in text
    assert chains[0][2].endswith(term) and chains[0][3] == "her" and text.count("Venn") == 1


def test_a_partnership_is_one_mention(teacher):
    _, chains = varied(teacher, partnership, "General Motors said that it had sold a plant.")
    assert len(chains) == 2 and chains[0][1] == "it"
    assert set(chains[0][0].split()[::2]) == set(RARE)


def test_a_product_in_lower_case_stays_a_name(teacher):
    labelled = model_labelled(teacher, tokenize("", "We use Photoshop, since it is quick."))
    draft = Draft.of(labelled)
    assert lower_case_product(draft, RARE, Random(0))
    example = draft.example()
    assert example.tokens.words[2] in ("quill", "tarn") and not example.names[2, 0]


def test_each_name_in_a_table_is_a_mention_of_its_own():
    names = {"PERSON": [["Orla", "Venn"]], "PLACE": [["Oslo"]]}
    for seed in range(10):
        text, chains = shown(table(names, Random(seed)))
        counts = {name: text.count(name) for name in ("Orla Venn", "Oslo") if name in text}
        assert {chain[0]: len(chain) for chain in chains} == counts


def test_towns_of_one_name_each_get_a_region_and_stay_two(teacher):
    text, chains = varied(teacher, towns_of_one_name, "We left Paris and drove to Lyon.")
    towns = [chain[0] for chain in chains if chain[0].startswith(("Paris", "Lyon"))]
    assert len(set(towns)) == 2 and len({town[:4] for town in towns}) == 1
    assert text == f"We left {towns[0]} and drove to {towns[1]}."


def test_a_second_bearer_of_a_name_is_said_to_be_another(teacher):
    text, chains = varied(teacher, another_bearer, "Orla Venn sat down. Tom Reed came in.")
    first, [second] = chains
    assert first == ["Orla Venn"] and second.endswith(" Orla Venn") and second.startswith("A")
    assert text == f"Orla Venn sat down. {second} came in."


def test_an_excerpt_keeps_apart_the_pronouns_that_the_whole_text_did(teacher):
    story = "Tom Reed runs the shop. The door was open. I waved, and he smiled."
    found = excerpts([model_labelled(teacher, tokenize("", story))], Random(0))[-1]
    assert found.text == "I waved, and he smiled." and len(found.entities()) == 2


def test_lookalikes_keep_only_the_sentences_that_name_them(teacher):
    story = "Orla Quill sat down. It was raining. Tom Tarnock came in."
    found = lookalikes([model_labelled(teacher, tokenize("", story))], Random(0))
    assert found and all("raining" not in x.text and x.text.count("Orla Quill") == 2 for x in found)
