"""Firms' names, and the terms that a contract defines for them."""

import numpy as np
import pytest
from pipelines import default_pipeline

from entity_search.analysis.entities import entity_types
from entity_search.layout.tokens import tokens_of
from entity_search.names.defined_terms import role_terms
from entity_search.names.parts import acronym
from entity_search.spacy_io.tokenizer import tokenize

DEFINITIONS = '"End User" means a buyer. "Fee" has the meaning above. "Term" shall mean a year. '
LEASE = (
    'This lease is between Maria Roe (the "Landlord") and Peter Fox (the "Tenant"). '
    "The Tenant shall pay the Landlord monthly."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Holt Kilns (the "Supplier") sells.', {"Supplier"}),
        (DEFINITIONS, {"End User", "Fee", "Term"}),
        (
            DEFINITIONS + '"SEC" means a body. "Holt" refers to Holt Ltd.',
            {"End User", "Fee", "Term"},
        ),
        ('The name "Ohio" means great river.', set()),
        ("Holt (hereinafter referred to as the \u201cLead Firm\u201d) sells.", {"Lead Firm"}),
        ('Holt Kilns, Inc. ("Seller") sells.', {"Seller"}),
        ('Orla Venn ("the Customer") buys.', {"Customer"}),
        ('Orla Venn ("Tenant") pays.', {"Tenant"}),
        ('Orla Venn ("The Kiln") directs.', set()),
        ('Holt Kilns, Inc. ("Holt") sells.', set()),
        ('Orla Venn ("Clay") directs.', set()),
        ('Orla Venn (who wrote the "Clay") directs.', set()),
        ('("Seller") sells. Holt (the "Buyer', set()),
    ],
)
def test_the_terms_that_a_text_defines(text, expected):
    assert role_terms(tokens_of(tokenize("", text))) == expected


def test_a_party_goes_by_its_own_name():
    doc = default_pipeline()(LEASE)
    names = {m.text: m._.entity.name for m in doc.spans["mentions"]}
    assert names["The Tenant"] == "Peter Fox"
    assert [ent.text for ent in doc.ents if ent.label_ != "DATE"] == ["Maria Roe", "Peter Fox"]


@pytest.mark.parametrize("name", ["Calder Logistics GmbH", "Norvik Systems Ltd", "Birch LLC"])
def test_a_firm_is_one_organisation(name):
    entities = default_pipeline()(f"A letter from {name} came late")._.entities
    assert [(e.main.text, e.type) for e in entities if e.aliases] == [(name, "ORGANIZATION")]


@pytest.mark.parametrize("model", ["fast", "accurate"])
@pytest.mark.parametrize(("short", "rest"), [("Verrin", "Optics, Inc."), ("Talbrook", "Foods Ltd")])
def test_a_firm_s_short_name_is_the_firm_and_no_piece_of_it(model, short, rest):
    text = f"The bank has lent to {short} {rest} for years. {short} shall send its accounts in May."
    [firm] = [x for x in default_pipeline(model)(text)._.entities if short in x.name]
    assert [mention.text[: len(short) + 2] for mention in firm.mentions] == [
        f"{short} {rest[0]}",
        short,
        "its",
    ]


def test_a_word_that_is_repeated_has_one_vote_on_the_type():
    firm, person = [0.0, -5.0], [-3.0, 0.0]
    scores, members = np.array([firm, person, person, person]), [[0, 1, 2, 3]]
    assert entity_types(members, scores, heads=[0, 1, 1, 1]) == [0]
    assert entity_types(members, scores, heads=[0, 1, 2, 3]) == [1]


def test_an_acronym_may_have_an_ampersand():
    assert acronym(["H&M"]) == acronym(["Holt", "Marsh"]) == "HM"
