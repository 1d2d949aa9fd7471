import csv
import io
from dataclasses import replace
from itertools import chain, permutations

import pytest
from marked import marked_doc, marked_document

import entity_search
from entity_search.crossdoc.index import Index, PairRow
from entity_search.crossdoc.rows import Row
from entity_search.crossdoc.spreadsheets import write_table
from entity_search.text.document import Ent, Quotation


def index(*texts):
    return entity_search.index(
        marked_document(text, id) for id, text in zip("abcd", texts, strict=False)
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["[Paris|1 =Paris]", "[the capital|1 =Paris]", "[Paris|1 =Paris_Hilton]"], "ab c"),
        (["[Dr. Zoë Venn|1]", "[ZOE VENN's|1]", "[Zoë Venn|1 OBJECT] sank."], "ab c"),
        (["[Orla Venn|1 =Venn]", "[Orla Venn|1]"], "ab"),
        (["[Orla Venn|1 =V1x]", "[Orla Venn|1 =V2x]", "[Orla Venn|1]"], "a b c"),
        (["[Orla Venn|1] and [Venn|1]", "[Venn|1]"], "a b"),
        (["[Orla Venn|1 =Vx] and [Venn|1 =Vx]", "[Venn|1]", "[Orla Venn|1] and [Venn|1]"], "ac b"),
        (["[Orla Venn|1] and [Orla|1]", "[Orla|1]", "[Orla|1]"], "a b c"),
        (["[Orla Venn|1], [Venn|1]", "[Ike Venn|1], [Venn|1]", "[Venn|1]", "[Venn|1]"], "a b c d"),
        (["[Mr. Venn|1]", "[Mrs. Venn|1]", "[Mr Venn|1]"], "a b c"),
        (["[the Guild of Fine Potters|1 ORG] ([GFP|1 ORG])", "[G.F.P.|1 ORG]"], "ab"),
        (["[Holt Kilns Ltd|1 ORG]", "[Holt Kilns|1 ORG]"], "ab"),
        (["[Great Britain|1 PLACE], [England|1 PLACE]", "[England|1 PLACE]"], "a b"),
        (["[Fremont|1 PLACE], Ohio", "[Fremont|1 PLACE], Neb.", "[Fremont|1 PLACE], OH"], "ac b"),
        (["[Friday|1 TIME] [a kiln|2] [she|3]", "[Friday|1 TIME] [a kiln|2]"], ""),
    ],
)
def test_which_documents_share_an_entity(texts, expected):
    assert sorted("".join(row.documents) for row in index(*texts)) == expected.split()
    assert len(index(*reversed(texts))) == len(expected.split())


KILNS = " runs [Holt Kilns|8 ORG]."
SEOUL = " lives in [Seoul|8 PLACE], [Korea|9 PLACE]."


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["[Jane Kim|1]" + KILNS, "[Kim|1]" + KILNS, "[Kim|1] sang."], "ab c"),
        (["[Jane Kim|1]" + SEOUL, "[Kim|1]" + SEOUL, "[Kim|1]" + SEOUL], "a b c"),
        (["[Jane Kim|1]" + KILNS, "[Bob Kim|1]" + KILNS, "[Kim|1]" + KILNS], "a b c"),
        (["[Jane Kim|1]" + KILNS, "[Bob Kim|1] sang.", "[Kim|1]" + KILNS], "ac b"),
        (["[Mr. Kim|1]" + KILNS, "[Mrs. Kim|1]" + KILNS, "[Mr Kim|1]" + KILNS], "ac b"),
        (["[Kim|1] met [Ike|2] and [Ida|3]"] * 2 + ["[Kim|1] met [Ike|2]"], "ab c"),
    ],
)
def test_a_surname_joins_only_on_evidence(texts, expected):
    rows = [row for row in index(*texts) if "Kim" in row.name]
    assert sorted("".join(row.documents) for row in rows) == expected.split()


def test_a_people_is_one_row_where_a_family_is_not():
    documents = [marked_document("[Danes|1] met [Kims|2].", id) for id in "ab"]
    for document in documents:
        document.ents = [Ent(0, 1, "NORP"), Ent(2, 3, "PERSON")]
    ids = [row.id for row in entity_search.index(documents)]
    assert ids == ["Danes", "Kims (in a)", "Kims (in b)"]


@pytest.mark.parametrize(("link", "expected"), [("", []), (" =Zemun", ["Zemun"])])
def test_part_of_a_longer_name_is_a_row_only_if_it_is_linked(link, expected):
    document = marked_document(f"She left [the Bank of [Zemun|2 PLACE{link}]|1 ORG] today.")
    document.mentions = [replace(m, name=(max(m.start, 3), 6)) for m in document.mentions]
    assert [row.name for row in entity_search.index([document])] == ["Bank of Zemun", *expected]


def test_an_id_reads_as_a_name():
    [row] = index("[the GUILD OF POTTERS AND KILNS|1 ORG] met.")
    assert row.id == "Guild of Potters and Kilns (org)"


def test_a_name_that_is_everywhere_is_no_evidence():
    texts = ["[Kim|1]" + KILNS] * 2 + ["Someone" + KILNS] * 30
    rows = entity_search.index(marked_document(text, str(i)) for i, text in enumerate(texts))
    assert [row.id for row in rows[1:]] == ["Kim (in 0)", "Kim (in 1)"]


def test_each_country_has_its_own_supreme_court():
    texts = (f"[The Supreme Court|1 ORG] of [{x}|2 PLACE] met." for x in ("Peru", "Fiji", "Peru"))
    rows = [row for row in index(*texts) if row.type == "ORG"]
    assert [row.documents for row in rows] == [["a", "c"], ["b"]]


def test_ids_depend_on_no_order_and_on_no_other_document():
    texts = ["[Zoë Venn|1] met [Kim|2] in [Paris|3 PLACE =Paris].", "[Zoë Venn|1 OBJECT] sank."]
    texts += ["[ZOE VENN|1] saw [Paris|2 PLACE =Paris,_Texas].", "[Kim|1] hid."]
    documents = [marked_document(text, id) for id, text in zip("abcd", texts, strict=True)]
    whole = {(row.id, id) for row in entity_search.index(documents) for id in row.documents}
    assert len({id for id, _ in whole}) == 6
    for some in chain(*(permutations(documents, n) for n in range(1, 5))):
        found = {(row.id, id) for row in entity_search.index(some) for id in row.documents}
        assert found == {pair for pair in whole if pair[1] in [x.id for x in some]}


def test_docs_have_their_ids_or_their_numbers():
    first, second = marked_doc("[Orla Venn|1] left."), marked_doc("[Orla Venn|1] ran.")
    first.user_data["id"] = "letter"
    assert entity_search.index([first, second])[0].documents == ["letter", "1"]
    with pytest.raises(TypeError, match="annotated Docs"):
        entity_search.index(["Orla Venn left."])


def test_rows():
    rows = index(
        "[The potter Orla Venn|1] left [the city|2 PLACE =Paris]. [Venn|1] missed [her|1] kiln.",
        "[Orla Venn|1] is back.",
    )
    assert rows == [
        Row("Orla Venn", "PERSON", "", "", ["Venn"], 4, 2, ["a", "b"], id="Orla Venn"),
        Row("the city", "PLACE", "Paris", "", [], 1, 1, ["a"], id="Paris"),
    ]


def test_two_firms_that_share_a_word_are_two_rows():
    rows = index("[Holt Kilns|1 ORG =Hx] sued [Holt Bank|1 ORG =Hx .8]. [Holt|1 ORG =Hx .8] won.")
    assert [(row.name, row.link, row.aliases) for row in rows] == [
        ("Holt Kilns", "Hx", ["Holt"]),
        ("Holt Bank", "", []),
    ]


@pytest.mark.parametrize(
    ("marked", "is_listed"),
    [
        ("[Firing Guide|1 ABSTRACT]\n\nClay cracks.", False),
        ("[Glaze|1 OBJECT] cracks when cooled.", False),
        ("Please run [sh fire|1 name OBJECT] again.", False),
        ("Please open [/usr/share/Guide|1 name ORG] again.", False),
        ("Please read [the Firing Guide|1 ABSTRACT] again.", True),
        ("We wrote to [the Committee|1 name ORG] again.", False),
        ("We wrote to [the Kiln Committee|1 name ORG] again.", True),
        ("[Glaze Notes|1 ORG]\n\nOur notes are on glaze.", False),
        ("We met [the Account Manager|1] and [the CEO|2].", False),
        ("We met [the ^Minister for Sport|1 name] and [the Judge|2].", False),
        ("We met [Senators|1 name].", False),
        ("We met [Orla Bishop|1].", True),
        ("We met [Dr. King|1].", True),
        ("Please read [Chapter 7|1 name ABSTRACT] and [B|2 ABSTRACT] again.", False),
        ("Please call [a carrier|1 ORG =Carrier] again.", False),
        ("[iKiln|1 name OBJECT] never cracks.", True),
    ],
)
def test_a_row_is_a_name(marked, is_listed):
    assert bool(index(marked)) == is_listed


def test_the_other_tables():
    first = marked_document(
        '[Orla Venn|1] met [Ike Holt|2] in [Kent|3 PLACE]. "Hi," [she|1 .8] told [him|2].'
    )
    first.quotations = [Quotation(8, 12, "1", 0.9)]
    found = Index(["mentions", "pairs", "quotations"])
    found.add(first)
    found.add(marked_document("[Orla|1 =Ox] met [Ike Holt|2], [Orla|3 =Oy] and [her|1 .2].", "b"))
    rows = found.entities(["PERSON"], min_count=2)
    assert [(row.id, row.n_quotations) for row in rows] == [
        ("Ike Holt", 0),
        ("Ox", 0),
        ("Orla Venn", 1),
    ]
    assert found.pairs() == [PairRow("Ike Holt", "Orla Venn", 2), PairRow("Ike Holt", "Ox", 1)]
    assert list(found.quotations()) == [("a", 32, 37, "Orla Venn", "Orla Venn", 0.9, '"Hi,"')]
    mentions = list(found.mentions())
    assert [row.text.split()[0] for row in mentions] == "Orla Ike she him Orla Ike her".split()
    assert mentions[2] == ("Orla Venn", "a", 38, 41, "she", "pronoun", 0.8, '"Hi," she told him.')
    found.close()


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_cell_is_guarded_only_at_its_start(delimiter):
    file = io.StringIO()
    cells = "=1+1", " +A", "@b", "Thanks, @hugo, -2", ["-c", "a-b"], 1, 1, ["\t=d"]
    write_table(Row._fields, [cells], file, delimiter)
    header, row = csv.reader(io.StringIO(file.getvalue()), delimiter=delimiter)
    assert header[:3] == ["name", "type", "link"]
    assert row == ["'=1+1", "' +A", "'@b", "Thanks, @hugo, -2", "'-c|a-b", "1", "1", "'\t=d"]


def test_the_numbers_of_a_known_table_are_written_as_they_came():
    file = io.StringIO()
    write_table("abcd", [["-33.9", -5, [1990, 1991], "-5+A1"]], file)
    assert file.getvalue().splitlines()[1] == "-33.9,-5,1990|1991,'-5+A1"
