import gzip
import json
from pathlib import Path

import pytest

from entity_search.annotate.items import MAX_LENGTH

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
    rows = [
        line.split("\t") for line in annotate("a.conllu --format conllu").out.decode().split("\n")
    ]
    orla, wrote = (row for row in rows if len(row) == 10)
    assert wrote == CONLLU.splitlines()[2].split("\t")
    assert "Gloss=potter" in orla[9] and "Orla_Venn" in orla[9]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "a.png: this is a binary file"),
        ("a.txt.gz", gzip.compress(b"Orla left. " * 50)[:20], "a.txt.gz: the file is truncated"),
        ("a.html", "<p>Orla</p>", "a.html: this is markup"),
        ("a.csv", "key,body\n1,Orla\n", "found 'key', 'body'; see --text-field"),
        ("a.csv", "id,text\n", "a.csv: it has a header but no rows"),
        ("a.jsonl", "\n", "a.jsonl: the file is empty"),
        ("a.jsonl", '{"body": "Orla"}\n' * 2, "a.jsonl, line 1: no field 'text'; found 'body'"),
        ("a.json", '[\n{"text": "Orla"}\n]', "a.json, line 1: this is not JSON Lines"),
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
    lines = ['{"text": "Orla"}', '{"text": "Or', "", '{"text": null}', "{}", '{"text": "\\ud83d"}']
    outcome = annotate("- -q", stdin="\n".join(lines).encode())
    assert (outcome.status, [r["id"] for r in records(outcome)]) == (1, ["stdin:1", "stdin:5"])
    assert outcome.err.splitlines() == [
        "entity-search: skipped standard input, line 2: not a JSON object; "
        "write one whole object a line",
        "entity-search: skipped standard input, line 4: 'text' must be a string, not null",
        "entity-search: skipped standard input, line 5: no field 'text'; found none",
    ]


def test_the_length_limit_is_ours_and_is_checked_before_any_work(annotate, stub):
    write({"long.txt": "a " * (MAX_LENGTH // 2) + "a", "wide.txt": " " * 1_100_000 + "Orla"})
    outcome = annotate("long.txt wide.txt")
    assert "long.txt: a document may have at most 10,000,000 characters" in outcome.err
    assert (outcome.status, stub.seen) == (1, ["wide.txt"])


def test_an_output_in_the_input_folder_is_not_read(annotate, stub):
    write({"a.txt": "Orla", "z/out.jsonl": "old"})
    assert annotate(". -o z/out.jsonl --overwrite").status == 0
    assert stub.seen == ["a.txt"]
