import pytest

from entity_search.kb.sources.type_rules import definition, is_article, lead_type, title_type


@pytest.mark.parametrize(
    ("lead", "expected"),
    [
        ("Port Ellery is a port city and resort in Spain.", "PLACE"),
        ("Orla Venn (born 1970) paints.", "PERSON"),
        ("Tobin Marsh was an English botanist who wrote a book.", "PERSON"),
        ("Quay is a 1997 film directed by a painter.", "ABSTRACT"),
        ("Quay is a drama film produced and directed by a painter.", "ABSTRACT"),
        ("The sand vole is a burrowing, nocturnal mammal native to Africa.", "ANIMAL"),
        ("The fen newt is a species of amphibian.", "ANIMAL"),
        ("Acme is a company based in the city of Leeds.", "ORGANIZATION"),
        ("Orla Venn is a film, stage and television actress.", "PERSON"),
        ("Acme is a Dutch oil and gas company.", "ORGANIZATION"),
        ("Quay is a novel and the favourite reading of a painter.", "ABSTRACT"),
        ("Quay is a 2010 album, featuring jazz singer and a choir.", "ABSTRACT"),
        ("Nothing here defines it.", ""),
    ],
)
def test_the_defining_noun_gives_the_type(lead, expected):
    assert lead_type(lead) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Tosca (opera)", "ABSTRACT"), ("Battle of Ellery", "EVENT"), ("Orla Venn", ""), ("War", "")],
)
def test_a_title_can_show_its_type(title, expected):
    assert title_type(title) == expected


def test_a_description_is_the_defining_phrase():
    assert definition("Ellery (it is old) is a town on St. Ann's Bay. It has a quay.") == (
        "town on St. Ann's Bay"
    )
    assert 100 < len(definition("Ellery is a " + "very " * 100 + "old town.")) <= 160


def test_lists_and_disambiguation_pages_are_not_articles():
    assert is_article("Listeria") and is_article("Index of refraction")
    assert not is_article("Index of pottery articles")
    assert not is_article("List of quays")
    assert not is_article("Venn (disambiguation)")
    assert not is_article("Venn", "Venn may refer to: a painter")
