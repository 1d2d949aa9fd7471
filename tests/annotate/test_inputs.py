import gzip
import json
import re
from pathlib import Path

import pytest

from entity_search.annotate import inputs
from entity_search.annotate.items import MAX_LENGTH
from entity_search.files import lines

pytestmark = pytest.mark.usefixtures("stub")

CONLLU = (
    "# newdoc id = tale\n"
    "1\tOrla\tOrla\tPROPN\tNNP\t_\t2\tnsubj\t_\tGloss=potter\n"
    "2\tco-wrote\tco-write\tVERB\tVBD\tTense=Past\t0\troot\t_\t_\n\n"
)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_a_folder_is_read_in_order_under_relative_names(annotate):
    write({"in/b.txt": "Orla left.", "in/a/c.md.gz": gzip.compress(b"She ran."), "in/e.txt": ""})
    write({"in/.hidden": b"\0", "in/Thumbs.db": b"\0"})
    outcome = annotate("in")
    found = [(r["id"], r["text"], len(r["entities"])) for r in records(outcome)]
    assert found == [("a/c.md.gz", "She ran.", 1), ("b.txt", "Orla left.", 1), ("e.txt", "", 0)]
    assert outcome.status == 0 and "Annotated 3 documents (6 words)" in outcome.err


def test_files_of_one_name_keep_apart(annotate):
    write({"x/a.txt": "Orla", "y/a.txt": "Orla"})
    assert [r["id"] for r in records(annotate("y/a.txt x"))] == ["y/a.txt", "x/a.txt"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("source", ["a.txt", "-"])
def test_offsets_are_true_in_any_encoding(annotate, encoding, source):
    text = "“Café,”\u00a0said\r\nOrla, and she left."
    write({"a.txt": text.encode(encoding)})
    [record] = records(annotate(source, stdin=text.encode(encoding)))
    assert record["text"] == text
    assert [(m["start"], m["end"]) for m in record["entities"][0]["mentions"]] == [
        (14, 18),
        (24, 27),
    ]


@pytest.mark.parametrize("source", ["a.txt", "-"])
def test_a_file_that_is_not_in_unicode_is_named_once(annotate, source):
    text, label = "Lech Wałęsa left ŁÓDŹ.", "standard input" if source == "-" else source
    write({"a.txt": text.encode("cp1250"), "b.txt": text, "c.txt": b"Zo\xeb"})
    outcome = annotate(f"{source} b.txt -q --encoding windows-1250", stdin=text.encode("cp1250"))
    assert [r["text"] for r in records(outcome)] == [text, text]
    assert outcome.err == f"entity-search: warning: {label}: read as windows-1250\n"
    assert "c.txt: read as windows-1252; if it is not, give --encoding" in annotate("c.txt").err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b'key,body,year\n7,"Orla left, sadly.",1999\n'),
        ("a.csv", b"Our stories\r\n\r\nKey;Body;year\r\n7;Orla left, sadly.;1999\r\n"),
        ("a.txt", "key\tbody\tyear\n7\tOrla left, sadly.\t1999\n".encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(b'{"key": 7, "body": "Orla left, sadly.", "year": "1999"}')),
    ],
)
@pytest.mark.parametrize("piped", [False, True])
def test_rows_pass_their_other_fields_through(annotate, name, content, piped):
    write({name: content})
    outcome = annotate(f"{'-' if piped else name} --text-field body --id-field key", stdin=content)
    found = [(r["id"], r["text"], r["meta"]) for r in records(outcome)]
    assert found == [("7", "Orla left, sadly.", {"year": "1999"})]


def test_rows_without_an_id_are_numbered(annotate):
    outcome = annotate("-", stdin=b"text,year\nOrla,1\nShe,2\n")
    assert [r["id"] for r in records(outcome)] == ["stdin:1", "stdin:2"]


def test_our_own_output_can_be_annotated_again(annotate):
    first = annotate("-", stdin=b'{"id": "a", "text": "Orla left.", "year": 1999}').out
    assert annotate("-", stdin=first).out == first


def test_a_corpus_keeps_its_tokens_and_columns(annotate):
    write({"a.conllu": CONLLU})
    cells = [
        line.split("\t") for line in annotate("a.conllu --format conllu").out.decode().split("\n")
    ]
    orla, wrote = (row for row in cells if len(row) == 10)
    assert wrote == CONLLU.splitlines()[2].split("\t")
    assert "Gloss=potter" in orla[9] and "Orla_Venn" in orla[9]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "a.png: this is a binary file"),
        ("a.txt.gz", gzip.compress(b"Orla left. " * 50)[:20], "a.txt.gz: the file is truncated"),
        ("a.xml", "<note>Orla</note>", "a.xml: this is XML"),
        ("a.csv", "key,body\n1,Orla\n", "found 'key', 'body'; see --text-field"),
        ("a.csv", "id,text\n", "a.csv: it has a header but no rows"),
        ("a.jsonl", "\n", "a.jsonl: the file is empty"),
        ("a.jsonl", '{"body": "Orla"}\n' * 2, "a.jsonl, line 1: no field 'text'; found 'body'"),
        ("a.json", '[\n{"text": "Orla"\n]', "a.json, line 2: not valid JSON"),
        ("a.json", "[\n", "a.json, line 1: the JSON array is not closed"),
        ("a.conllu", "1\tOrla\n", "a.conllu, line 1: expected 10"),
        ("a.txt", "Boom", "a.txt: it could not be annotated (IndexError: a bug)"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_is_done(annotate, name, content, message):
    write({f"in/{name}": content, "in/z.txt": "Orla left."})
    outcome = annotate("in -q")
    assert (outcome.status, [r["id"] for r in records(outcome)]) == (1, ["z.txt"])
    assert message in outcome.err and outcome.err.count("\n") == 1


def test_a_bad_line_costs_only_itself(annotate):
    given = ['{"text": "Orla"}', '{"text": "Or', "", '{"text": null}', "{}", '{"text": "\\ud83d"}']
    outcome = annotate("- -q", stdin="\n".join(given).encode())
    assert (outcome.status, [r["id"] for r in records(outcome)]) == (1, ["stdin:1", "stdin:5"])
    assert outcome.err.splitlines() == [
        "entity-search: skipped standard input, line 2: not valid JSON (Invalid control character "
        "at, column 13); write one whole object a line",
        "entity-search: skipped standard input, line 4: 'text' must be a string, not null",
        "entity-search: skipped standard input, line 5: no field 'text'; found none",
    ]


def test_the_length_limit_is_ours_and_is_checked_before_any_work(annotate, stub):
    write({"long.txt": "a " * (MAX_LENGTH // 2) + "a", "wide.txt": " " * 1_100_000 + "Orla"})
    outcome = annotate("long.txt wide.txt")
    assert "long.txt: a document may have at most 10,000,000 characters" in outcome.err
    assert (outcome.status, stub.seen) == (1, ["wide.txt"])


def test_an_output_in_the_input_folder_is_not_read(annotate, stub):
    write({"a.txt": "Orla"})
    for _ in range(2):
        assert annotate(". -o z/out.jsonl --overwrite").status == 0
    assert stub.seen == ["a.txt", "a.txt"]


def test_languages_are_passed_over_only_in_ace(annotate):
    write({f"food/{name}/a.txt": name for name in ("English", "Chinese", "Arabic", "Italian")})
    assert len(records(annotate("food"))) == 4


@pytest.mark.parametrize(
    ("name", "content", "texts", "bad_lines"),
    [
        ("a.tsv", 'id\ttext\n1\t"Go\n2\tOn\n3\tIt is 6"\n', ['"Go', "On", 'It is 6"'], []),
        ("a.tsv", 'id\ttext\n1\t"Go\non"\n', ["Go\non"], []),
        ("a.tsv", 'text\n"Go\nOn\nIt is 6"\n', ["On", 'It is 6"'], [2]),
        ("a.csv", "id,text\n1,  Orla\n", ["  Orla"], []),
        ("a.csv", 'id, text\n1, "Orla, Ida"\n', ["Orla, Ida"], []),
        ("a.csv", "```csv\nid,text\n1,Orla\n```\n", ["Orla"], []),
        ("a.csv", "id,text\n1,Or\0la\n2,Ida\n", ["Or\0la", "Ida"], []),
        ("a.csv", 'id,text\n1,"Orla\n2,Ida\n3,a,b\n4\n5,"Mina"\n', ["Ida", "Mina"], [2, 4, 5]),
        ("a.jsonl", '{"title": "x"}\n{"text": "Orla"}\n', ["Orla"], [1]),
        ("a.jsonl", '{"text": "Or\n{"text": "Ida"}\n', ["Ida"], [1]),
        ("a.json", '[\n {"text": "a"},\n 7,\n {\n"text": "b"}\n]\n', [*"ab"], [3]),
        ("a.json", '{\n "text": "a"\n}\n{\n "text": "b"\n}', [*"ab"], []),
        ("rows", '[{"text": "a"}, {"text": "b"}]', [*"ab"], []),
        ("rows", '{"text": "Or\n{"text": "Ida"}\n', ["Ida"], [1]),
        (
            "a.jsonl",
            '{"text": "a", "entities": []}\n[\n{"text": "b", "entities": []}',
            [*"ab"],
            [2],
        ),
        ("a.jsonl", f'{{"text": "a", "x": {"[" * 100}{"]" * 100}}}\n{{"text": "b"}}', ["b"], [1]),
        (
            "notes",
            "Text, images, and sound\nare media.\n",
            ["Text, images, and sound\nare media.\n"],
            [],
        ),
    ],
)
def test_every_good_row_is_read_as_given(annotate, name, content, texts, bad_lines):
    write({name: content})
    outcome = annotate(f"{name} -q")
    assert [r["text"] for r in records(outcome)] == texts
    assert re.findall(rf"skipped {name}, line (\d+)", outcome.err) == list(map(str, bad_lines))
    assert outcome.status == bool(bad_lines)


def test_no_column_is_lost(annotate):
    write({"a.csv": "tag,text,tag,,tag.1\na,Orla,b,c,d\n"})
    [record] = records(annotate("a.csv"))
    assert record["meta"] == {"tag": "a", "tag.2": "b", "column 4": "c", "tag.1": "d"}


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_row_that_is_too_long_costs_only_itself(annotate, monkeypatch, name):
    monkeypatch.setattr(lines, "MAX_LINE", 3000)
    monkeypatch.setattr(inputs, "MAX_LENGTH", 1000)
    texts = ["a" * 2000, "b" * 9000, "Orla"]
    as_json = [json.dumps({"text": text}) for text in texts]
    write({name: "\n".join(as_json if name == "a.jsonl" else ["text", *texts])})
    outcome = annotate(f"{name} -q")
    assert [(r["id"], r["text"]) for r in records(outcome)] == [(f"{name}:3", "Orla")]
    assert "a document may have at most" in outcome.err and "a line may have at most" in outcome.err


def test_what_is_no_number_is_written_as_valid_json(annotate):
    outcome = annotate("-", stdin=b'{"text": "Orla", "a": 1e999, "b": [NaN]}')
    assert json.loads(outcome.out, parse_constant=pytest.fail)["meta"] == {
        "a": "Infinity",
        "b": [None],
    }
