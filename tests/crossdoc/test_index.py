import csv
import io

import pytest
from marked import marked_document

from entity_search.crossdoc.index import Row, build_index, write_index


def index(*texts):
    return build_index(marked_document(text, id) for id, text in zip("abcd", texts, strict=False))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["[Paris|1 =Paris]", "[the capital|1 =Paris]", "[Paris|1 =Paris_Hilton]"], "ab c"),
        (["[Dr. Zoë Venn|1]", "[ZOE VENN's|1]", "[Zoë Venn|1 OBJECT]"], "ab c"),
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
        Row("Orla Venn", "PERSON", "", "", ["Venn"], 4, 2, ["a", "b"]),
        Row("the city", "PLACE", "Paris", "", [], 1, 1, ["a"]),
    ]


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_no_cell_is_a_formula(delimiter):
    file = io.StringIO()
    write_index([Row("=1+1", " +A", "@b", "x;=2", ["-c", "a-b"], 1, 1, ["\t=d"])], file, delimiter)
    header, row = csv.reader(io.StringIO(file.getvalue()), delimiter=delimiter)
    assert header[:3] == ["name", "type", "link"]
    assert row == ["'=1+1", "' +A", "'@b", "x;'=2", "'-c|a-b", "1", "1", "'\t'=d"]
