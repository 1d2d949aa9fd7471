"""Labelled passages as people type them."""

from random import Random

from entity_search.kb.records import Record
from entity_search.kb.store import KnowledgeBase
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Ent
from shipped_models.name_variants import rare_forms, typed_forms
from shipped_models.paired_names import with_pairs_joined


def test_typed_sentences_are_careless_but_keep_their_names_and_labels():
    passage = tokenize("", 'Yesterday, Orla Venn really enjoyed "Salt Glaze" with friends.')
    passage.ents = [Ent(2, 4, "PERSON"), Ent(7, 9, "WORK_OF_ART")]
    random = Random(0)
    typed = [form for _ in range(1500) for form in typed_forms(passage, random)]
    for form in typed:
        names = [
            (form.text[slice(*form.characters(x))].lower().split(), x.label) for x in form.ents
        ]
        initials = [([word[0] for word in words], label) for words, label in names]
        assert initials == [(["o", "v"], "PERSON"), (["s", "g"], "WORK_OF_ART")]
    assert any("enjoyed Salt Glaze with" in form.text for form in typed)
    assert any("REALLY" in form.words for form in typed)
    assert any(form.ents[0].start == 3 for form in typed)  # after a cry such as "omg"


def test_a_place_with_and_in_its_name_is_taught_as_one_name(monkeypatch):
    places = [Record("", name, "PLACE", count=99) for name in ("Antigua and Barbuda", "Spain")]
    monkeypatch.setattr(KnowledgeBase, "records", lambda kb: places)
    passage = tokenize("", "Antigua and Barbuda trades with France and Spain.")
    passage.ents = [Ent(i, i + 1, "GPE") for i in (0, 2, 5, 7)]
    assert [(x.start, x.end) for x in with_pairs_joined(passage)] == [(0, 3), (5, 6), (7, 8)]

    passage = tokenize("", "She flew to Peru in May.")
    passage.ents = [Ent(3, 4, "GPE"), Ent(5, 6, "DATE")]
    random = Random(0)
    forms = [form for _ in range(300) for form in rare_forms(passage, random)]
    assert forms
    for form in forms:
        assert form.text == "She flew to Antigua and Barbuda in May."
        assert form.ents == [Ent(3, 6, "GPE"), Ent(7, 8, "DATE")]
