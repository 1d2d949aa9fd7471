"""Labelled passages as people type them."""

from random import Random

from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Ent
from shipped_models.name_variants import typed_forms


def test_typed_sentences_are_careless_but_keep_their_names_and_labels():
    passage = tokenize("", 'Yesterday, Orla Venn really enjoyed "Salt Glaze" with friends.')
    passage.ents = [Ent(2, 4, "PERSON"), Ent(7, 9, "WORK_OF_ART")]
    random = Random(0)
    typed = [form for _ in range(200) for form in typed_forms(passage, random)]
    for form in typed:
        names = [
            (form.text[slice(*form.characters(x))].lower().split(), x.label) for x in form.ents
        ]
        initials = [([word[0] for word in words], label) for words, label in names]
        assert initials == [(["o", "v"], "PERSON"), (["s", "g"], "WORK_OF_ART")]
    assert any("enjoyed Salt Glaze with" in form.text for form in typed)
    assert any("REALLY" in form.words for form in typed)
    assert any(form.ents[0].start == 3 for form in typed)  # after a cry such as "omg"
