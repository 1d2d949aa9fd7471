"""`doc.spans["known"]` constrains the searches."""

import re

import pytest
from pipelines import default_pipeline

from entity_search import InputError


def run(text, *known, **config):
    """Each known span is a phrase, its occurrence from 0, and its `char_span` arguments."""
    nlp = default_pipeline(**config)
    doc = nlp.make_doc(text)
    places = (list(re.finditer(phrase, text))[n].span() for phrase, n, _ in known)
    doc.spans["known"] = [doc.char_span(*x, **k[2]) for x, k in zip(places, known, strict=True)]
    return nlp(doc)


def entities_of(doc, phrase):
    return [doc.char_span(*x.span())._.entity for x in re.finditer(phrase, doc.text)]


ONE, TWO = {"span_id": "one"}, {"span_id": "two"}
TWO_NAMES = "Mr. Marsh came home. Toby ate. Mr. Marsh slept. Toby woke."


def test_two_names_are_joined_wherever_they_stand():
    assert len(set(entities_of(run(TWO_NAMES), "Mr. Marsh|Toby"))) == 2
    doc = run(TWO_NAMES, ("Mr. Marsh", 1, ONE), ("Toby", 1, ONE))
    [entity] = set(entities_of(doc, "Mr. Marsh|Toby"))
    assert entity.confidences == (1, 1, 1, 1)


@pytest.mark.parametrize("name", ["Tobin Marsh", "Paris"])
def test_two_namesakes_are_parted(name):
    text = f"I saw {name} in May. I saw {name} in June."
    assert len(set(entities_of(run(text), name))) == 1
    assert len(set(entities_of(run(text, (name, 0, ONE), (name, 1, TWO)), name))) == 2


def test_a_pronoun_goes_where_it_is_told():
    text = '"I won," said Orla. Mina smiled.'
    doc = run(text, ("I", 0, ONE), ("Mina", 0, ONE), ("Orla", 0, TWO))
    assert [[m.text for m in e.mentions] for e in doc._.entities] == [["I", "Mina"], ["Orla"]]


def test_a_type_and_a_link_are_kept():
    text = "Paris is small. It has one mill."
    entity = run(text, ("Paris", 0, {"label": "TOWN", "kb_id": "Paris,_Kentucky"}))._.entities[0]
    assert (entity.type, entity.kb_id, entity.link_confidence) == ("TOWN", "Paris,_Kentucky", 1)
    assert [m.kb_id_ for m in entity.mentions] == ["Paris,_Kentucky"] * 2
    assert run(text, ("Paris", 0, {"kb_id": "Warsaw"}))._.entities[0].url.endswith("/Warsaw")


def test_a_known_span_is_a_mention_and_keeps_those_inside_it():
    doc = run("Orla's boat sank slowly.", ("Orla's boat", 0, ONE), ("slowly", 0, TWO))
    assert [m.text for m in doc.spans["mentions"]] == ["Orla's boat", "Orla's", "slowly"]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([("Orla", 0, ONE), ("Orla", 0, TWO)], "'Orla' .* 'Orla' .* ids"),
        (
            [("Orla", 0, ONE | {"label": "A"}), ("Mina", 0, ONE | {"label": "B"})],
            "'Orla' .* 'Mina' .* labels",
        ),
        (
            [("Orla", 0, ONE | {"kb_id": "A"}), ("Mina", 0, ONE | {"kb_id": "B"})],
            "'Orla' .* 'Mina' .* links",
        ),
        ([("Orla met", 0, ONE), ("met Mina", 0, TWO)], "'Orla met' .*characters 0 to 8.* cross"),
    ],
)
def test_a_contradiction_names_its_spans(known, message):
    with pytest.raises(InputError, match=message):
        run("Orla met Mina.", *known)


def test_in_markdown_inline_code_may_be_known_but_not_a_block():
    text = "Run `fire` now.\n\n```\ncool down\n```\n"
    doc = run(text, ("`fire`", 0, {"label": "COMMAND"}), markup="markdown")
    assert [(m.text, m.label_) for m in doc.spans["mentions"]][0] == ("`fire`", "COMMAND")
    with pytest.raises(InputError, match="'cool'.* code"):
        run(text, ("cool", 0, ONE), markup="markdown")
