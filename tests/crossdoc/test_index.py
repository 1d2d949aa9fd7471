import csv
import io

import pytest
from marked import marked_document

from entity_search.crossdoc.index import Index, PairRow, Row, build_index
from entity_search.crossdoc.spreadsheets import write_table
from entity_search.text.document import Quotation


def index(*texts):
    return build_index(marked_document(text, id) for id, text in zip("abcd", texts, strict=False))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["[Paris|1 =Paris]", "[the capital|1 =Paris]", "[Paris|1 =Paris_Hilton]"], "ab c"),
        (["[Dr. Zoë Venn|1]", "[ZOE VENN's|1]", "[Zoë Venn|1 OBJECT] sank."], "ab c"),
        (["[Orla Venn|1 =Venn]", "[Orla Venn|1]"], "ab"),
        (["[Orla Venn|1 =V1x]", "[Orla Venn|1 =V2x]", "[Orla Venn|1]"], "a b c"),
        (["[Orla Venn|1] and [Venn|1]", "[Venn|1]"], "ab"),
        (["[Orla Venn|1 =Vx] and [Venn|1 =Vx]", "[Venn|1]", "[Orla Venn|1] and [Venn|1]"], "abc"),
        (["[Orla Venn|1] and [Orla|1]", "[Orla|1]", "[Orla|1]"], "a b c"),
        (["[Orla Venn|1], [Venn|1]", "[Ike Venn|1], [Venn|1]", "[Venn|1]", "[Venn|1]"], "a b c d"),
        (["[Mr. Venn|1]", "[Mrs. Venn|1]", "[Mr Venn|1]"], "ac b"),
        (["[the Guild of Fine Potters|1 ORG] ([GFP|1 ORG])", "[G.F.P.|1 ORG]"], "ab"),
        (["[Holt Kilns Ltd|1 ORG]", "[Holt Kilns|1 ORG]"], "ab"),
        (["[Great Britain|1 PLACE], [England|1 PLACE]", "[England|1 PLACE]"], "a b"),
        (["[Friday|1 TIME] [a kiln|2] [she|3]", "[Friday|1 TIME] [a kiln|2]"], ""),
    ],
)
def test_which_documents_share_an_entity(texts, expected):
    assert sorted("".join(row.documents) for row in index(*texts)) == expected.split()
    assert len(index(*reversed(texts))) == len(expected.split())


def test_rows():
    rows = index(
        "[The potter Orla Venn|1] left [the city|2 PLACE =Paris]. [Venn|1] missed [her|1] kiln.",
        "[Venn|1] is back.",
    )
    assert rows == [
        Row("Orla Venn", "PERSON", "", "", ["Venn"], 4, 2, ["a", "b"], id="Orla Venn"),
        Row("the city", "PLACE", "Paris", "", [], 1, 1, ["a"], id="the city"),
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
        ("[iKiln|1 name OBJECT] never cracks.", True),
    ],
)
def test_a_row_is_a_name(marked, is_listed):
    assert bool(index(marked)) == is_listed


def test_the_other_tables():
    first = marked_document(
        '[Orla|1] met [Ike|2] in [Kent|3 PLACE]. "Hi," [she|1 .8] told [him|2].'
    )
    first.quotations = [Quotation(6, 10, "1", 0.9)]
    found = Index(["mentions", "pairs", "quotations"])
    found.add(first)
    found.add(marked_document("[Orla|1 =Ox] met [Ike|2], [Orla|3 =Oy] and [her|1 .2].", "b"))
    rows = found.entities(["PERSON"], min_count=2)
    assert [(row.id, row.n_quotations) for row in rows] == [("Ike", 0), ("Orla", 1), ("Orla #2", 0)]
    assert found.pairs() == [PairRow("Ike", "Orla", 2), PairRow("Ike", "Orla #2", 1)]
    assert list(found.quotations()) == [("a", 22, 27, "Orla", "Orla", 0.9, '"Hi,"')]
    mentions = list(found.mentions())
    assert [row.text for row in mentions] == "Orla Ike she him Orla Ike her".split()
    assert mentions[2] == ("Orla", "a", 28, 31, "she", "pronoun", 0.8, '"Hi," she told him.')
    found.close()


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_no_cell_is_a_formula(delimiter):
    file = io.StringIO()
    cells = "=1+1", " +A", "@b", "x;=2", ["-c", "a-b"], 1, 1, ["\t=d"]
    write_table(Row._fields, [cells], file, delimiter)
    header, row = csv.reader(io.StringIO(file.getvalue()), delimiter=delimiter)
    assert header[:3] == ["name", "type", "link"]
    assert row == ["'=1+1", "' +A", "'@b", "x;'=2", "'-c|a-b", "1", "1", "'\t'=d"]
