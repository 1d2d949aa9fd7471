"""The knowledge base proposes mentions, and a name's setting chooses among its entries."""

import pytest
from pipelines import default_pipeline, pipeline, table_kb

ROWS = [
    "p1,Inés Marlow,,PERSON,,2",
    "p2,Piers Marlow,,PERSON,,90",
    "o1,Halden Freight Ltd,,ORGANIZATION,,",
    "g1,Tarnby,,PLACE,,",
    "d1,zolvatide,,DRUG,,",
    "p3,Brook,,PERSON,,",
    "o2,Old Tobin's,,ORGANIZATION,,",
    "o3,Hobday's,,ORGANIZATION,,",
    "o4,University of Tarnby,,ORGANIZATION,,",
    "o5,Kiln Workers Organization,,ORGANIZATION,,",
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return pipeline(kb=table_kb(tmp_path_factory.mktemp("kb"), *ROWS))


def linked(doc):
    return [(ent.text, ent.kb_id_) for ent in doc.ents if ent.kb_id_]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "pls call ines marlow re halden freight",
            [("ines marlow", "p1"), ("halden freight", "o1")],
        ),
        ("cc Piers Marlow Inés Marlow", [("Piers Marlow", "p2"), ("Inés Marlow", "p1")]),
        ("Two Halden Freight trucks came.", [("Halden Freight", "o1")]),
        ("Give zolvatide twice near tarnby.", [("zolvatide", "d1"), ("tarnby", "g1")]),
        ("We crossed the brook.", []),
        ("The Old Tobin's kitchen is shut.", [("Old Tobin's", "o2")]),
        ("She studied at Tarnby University.", [("Tarnby University", "o4")]),
        ("He joined the Kiln Workers Organisation.", [("the Kiln Workers Organisation", "o5")]),
        ("The Tarnby Rovers won at Brook's Field.", []),
    ],
)
def test_own_records_are_found_wherever_they_stand(own, text, expected):
    assert linked(own(text)) == expected


@pytest.mark.parametrize(
    "first", ["Inés Marlow joined HALDEN FREIGHT in May.", "Clara Marlow left."]
)
def test_a_namesake_who_is_not_named_loses(own, first):
    doc = own(f"{first} Marlow once climbed the cliff.")
    assert "p2" not in {id for entity in doc._.entities for id, _ in entity.candidates}
    assert own("Marlow once climbed the cliff.")._.entities[0].candidates[0][0] == "p2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we drove to los angeles today", ["Los_Angeles"]),
        ("Gorbachev spoke to the press.", ["Mikhail_Gorbachev"]),
        ("He was born in Dayton, Tenn. in 1950.", ["Dayton,_Tennessee", "Tennessee"]),
        ("The plant in Gary, Ind., closed.", ["Gary,_Indiana", "Indiana"]),
        ("The Boat Builders Club (BBC) met. The BBC voted.", []),
        ("Jordan Lee fixed the sink for Emma.", []),
    ],
)
def test_the_bundled_names(text, expected):
    assert [
        entity.kb_id for entity in default_pipeline()(text)._.entities if entity.kb_id
    ] == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I HAVE NOT TALKED TO YOU IN A WHILE.", "IN"),
        ("It was well set out by Mr. Justice Bradley.", "Mr."),
        ("See Rotella v. Wood, 528 U.S. 549, 555 (2000).", "528 U.S."),
    ],
)
def test_an_alias_is_no_mention_where_the_tagger_sees_no_such_name(text, word):
    doc = default_pipeline()(text)
    assert word not in [mention.text for mention in doc.spans["mentions"]]


def test_places_in_a_list_without_commas_are_told_apart():
    doc = default_pipeline(link_threshold=0.3)("Offices: Madrid Lisbon Dublin")
    assert linked(doc) == [(name, name) for name in ("Madrid", "Lisbon", "Dublin")]


def test_a_part_of_a_known_name_is_not_linked():
    doc = default_pipeline(link_threshold=0.0)("She reads the Chicago Tribune.")
    assert {mention.kb_id_ for mention in doc.spans["mentions"]} == {"", "Chicago_Tribune"}


@pytest.mark.parametrize(
    ("text", "n_found"),
    [
        ("The vase was sold at Hobday's.", 1),
        ("The vase was sold at Hobday\u2019s in May, and Hobday\u2019s shares rose.", 2),
        ("Hobday's mother came.", 0),
        ("Hobday's in the garden.", 0),
        ("Hobday's and Venn's children came.", 0),
        ("Hobday asked us in, so we slept at Hobday's.", 0),
    ],
)
def test_a_name_keeps_a_possessive_ending_that_owns_nothing(own, text, n_found):
    found = [ent for ent in own(text).ents if ent.text.endswith("s") and ent.kb_id_ == "o3"]
    assert len(found) == n_found
    assert "PERSON" not in {ent.label_ for ent in found}


def test_a_firm_is_not_linked_to_its_legal_form():
    text = "Tarnby Pipeline, LLC, a Delaware limited liability company, signed. The LLC will pay."
    doc = default_pipeline()(text)
    assert {entity.kb_id for entity in doc._.entities} - {"", None} == {"Delaware"}
