import csv
import gzip
import io
import json

import pytest

from entity_search.errors import InputError
from entity_search.kb.entries import Entry

HEADER = ["id", "name", "aliases", "type", "description", "count", "url"]
ROWS = [
    ["1", "Orla Venn", "Venn|O’Venn", "person", 'painter, of "Quay"; judge', "1200", "https://a/1"],
    ["007", "Société Müller", "", "Organization", "café", "35", ""],
    ["NA", "Port Ellery", "Ellery", "", "", "", ""],
]


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "semicolons.csv": table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "tabs.csv": table(delimiter="\t"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "bom.csv": table().encode("utf-8-sig"),
    "windows.csv": table(delimiter=";", lineterminator="\r\n").encode("cp1252"),
    "unicode.txt": table(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "mac.csv": table(lineterminator="\r"),
    "header-case.csv": table([[f" {name.upper()}" for name in HEADER], *ROWS]),
    "empty-rows.csv": table([[], HEADER, [""] * 7, ROWS[0], [], *ROWS[1:], [""] * 7]),
    "title.csv": table([["Our records, by name", *[""] * 6], [], HEADER, *ROWS], delimiter=";"),
    "separator-line.csv": "sep=;\n" + table(delimiter=";"),
    "reordered.csv": table([row[::-1] for row in (HEADER, *ROWS)]),
    "more-columns.csv": table([["", *HEADER, "notes"], *(["0", *row, "x"] for row in ROWS)]),
    "joined.csv": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "thousands.csv": table(delimiter=";").replace("1200", "1.200"),
    "decimals.csv": table().replace("1200", "1200.0"),
    "packed.csv.gz": gzip.compress(table().encode()),
    "strings.jsonl": json_lines(OBJECTS),
    "values.jsonl": json_lines(
        [
            {**OBJECTS[0], "id": 1, "count": 1200, "aliases": ["Venn", "O’Venn"]},
            {**OBJECTS[1], "name": "Société Müller\0", "url": None},
            {"Name": "Port Ellery", "ID": "NA", "aliases": "Ellery", "count": float("nan")},
        ]
    ),
}


def test_every_column_is_kept(built, write):
    kb = built(write("clean.csv", table()))
    orla = Entry("1", "Orla Venn", "PERSON", 'painter, of "Quay"; judge', 1200, "https://a/1")
    assert [match.entry for match in kb.lookup("O'Venn")] == [orla]
    assert kb.get("007") == Entry("007", "Société Müller", "ORGANIZATION", "café", 35)
    assert kb.get("NA") == Entry("NA", "Port Ellery")


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_saved_gives_the_clean_one(built, write, name):
    clean, saved = built(write("clean.csv", table())), built(write(name, SAVED[name]))
    assert list(saved.records()) == list(clean.records())


def test_an_id_and_a_name_are_enough(built, write):
    kb = built(write("few.csv", "id,name\nx,Orla Venn"))
    assert [match.entry for match in kb.lookup("orla venn")] == [Entry("x", "Orla Venn")]


def test_a_stray_quote_in_a_tsv_is_text(built, write):
    kb = built(write("raw.tsv", 'id\tname\n1\t"Weird" Al\n2\t"Quay\n3\tOrla Venn\n'))
    assert [kb.get(id).name for id in "123"] == ['"Weird" Al', '"Quay', "Orla Venn"]


@pytest.mark.parametrize("step", [1, -1])
def test_an_alias_table_ranks_namesakes(built, write, step):
    entities = write("entities.csv", "id,name,count\n1,Orla Venn,5\n2,Ida Venn,500\n")
    aliases = write("aliases.csv", "Alias;ID;Count\nVenn;2;4\nVenn;1;3\nVENN;1;2\n")
    kb = built(*[entities, aliases][::step])
    assert [(m.entry.id, m.alias, m.count) for m in kb.lookup("venn")] == [
        ("1", "Venn", 5),
        ("2", "Venn", 4),
    ]
    assert kb.info.has_alias_counts


def test_an_alias_of_no_entity_is_reported_and_left_out(built, write):
    entities = write("entities.csv", "id,name\n1,Orla Venn\n")
    aliases = write("aliases.csv", "alias,id\nVenn,1\nMarsh,9\n")
    with pytest.warns(UserWarning, match=r"aliases\.csv, line 3: no entity has the id '9'"):
        kb = built(entities, aliases)
    assert kb.lookup("Venn") and not kb.lookup("Marsh")


def test_a_repeated_id_is_left_out_with_its_count_and_aliases(built, write):
    rows = [
        {"id": 1, "name": "Orla Venn", "aliases": "Orla", "count": 2},
        {"id": 1, "name": "Tarn Mills", "aliases": "Tarn", "count": 3},
    ]
    messages = []
    kb = built(write("one-line.json", json.dumps(rows)), on_bad_row=messages.append)
    assert len(messages) == 1 and not kb.lookup("Tarn") and not kb.lookup("Tarn Mills")
    assert [match.entry for match in kb.lookup("Orla")] == [Entry("1", "Orla Venn", count=2)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,name\n1,A\n2,B\n1,C\n", "line 4: the id '1' is already on line 2"),
        ("a.csv", 'Title\n\nid,name\n1,"A\nB"\n\n1,C\n', "line 7: the id '1' is already on line 4"),
        ("a.jsonl", '{"id":1,"name":"A"}\n{"id":"1","name":"B"}', "line 2: the id '1' is already"),
        ("a.json", '[{"id":1,"name":"A"},{"id":1,"name":"B"}]', "line 1: the id '1' is already"),
        ("a.csv", "key,name\n1,A\n", "line 1: no column 'id'; found 'key', 'name'"),
        ("a.csv", "Title\nid;label\n1;A\n", "line 2: no column 'name'"),
        ("a.jsonl", '{"id":1,"name":"A"}\n{"name":"B"}', "line 2: no column 'id'"),
        ("a.csv", "id,name,Name\n1,A,B\n", "line 1: two columns are called 'name'"),
        ("a.csv", "id,name\n1,A\n2,\n", "line 3: the name is empty"),
        ("a.csv", "id,name\n1,Venn, Orla\n", "line 2: 3 cells under 2 columns"),
        ("a.csv", 'id,name\n1,"A\n2,B\n', "line 2: a quoted cell is not closed"),
        ("a.csv", "id,name,count\n1,A,many\n", "line 2: the count 'many' is not a whole number"),
        ("a.csv", "id,name,count\n1,A,-3\n", "line 2: the count '-3'"),
        ("a.csv", "id,name,count\n1,A,0.25\n", "line 2: the count '0.25'"),
        ("a.jsonl", '{"id":1,"name":["A"]}', "line 1: the name must be text"),
        ("a.jsonl", '{"id":1,"name":"A"}\n{"id":2,', "line 2: not valid JSON"),
        ("a.json", '[{"id":1,"name":"A"}', "JSON array is not closed"),
        ("a.csv", "", "the file is empty"),
        ("a.csv", "id,name\n", "no entities"),
        ("a.xlsx", b"PK\3\4\0\0\0\0book", ".xlsx or .odt file"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(built, write, name, content, message):
    path = write(name, content)
    with pytest.raises(InputError) as error:
        built(path)
    assert str(error.value).startswith(str(path))
    assert message in str(error.value)
