import gzip
import json
import sys
from pathlib import Path

import pytest

from entity_search.formats.files import read_corpus
from entity_search.viewer import render

pytestmark = pytest.mark.usefixtures("stub")


@pytest.fixture(autouse=True)
def articles(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Orla left.\r\nShe ran.")
    (tmp_path / "b.txt").write_bytes(b"Nobody came.\n")


@pytest.mark.parametrize("name", ["o.jsonl", "o.jsonl.gz", "o.conllu", "o.conll", "o.spacy"])
def test_the_ending_chooses_a_format_that_reads_back(annotate, name):
    status, out, err = annotate(f"a.txt b.txt -o {name} -q")
    assert (status, out) == (0, b"") and ("has no place for" in err if err else name != "o.conll")
    a, b = read_corpus([Path(name)])
    assert [a.words[m.start] for m in a.entities()[a.mentions[0].entity]] == ["Orla", "She"]
    assert b.words == ["Nobody", "came", "."]
    assert sorted(path.name for path in Path().iterdir()) == [
        f".{name}.sources",
        "a.txt",
        "b.txt",
        name,
    ]
    written, format = Path(name).read_bytes(), name.split(".")[1]
    piped = annotate(f"a.txt b.txt --format {format}").out
    assert piped == (gzip.decompress(written) if name.endswith(".gz") else written)


def test_html_is_the_viewers_page(annotate):
    annotate("a.txt b.txt -o o.html")
    annotate("a.txt b.txt -o o.jsonl")
    assert Path("o.html").read_bytes().decode() == render(read_corpus([Path("o.jsonl")]))


def test_resolved_text_has_titles_only_if_there_are_several(annotate):
    assert annotate("a.txt --format resolved").out == b"Orla left.\r\nOrla ran."
    assert annotate("a.txt b.txt --format resolved").out == (
        b"==> a.txt <==\nOrla left.\r\nOrla ran.\n\n==> b.txt <==\nNobody came.\n\n"
    )


def test_resolved_text_as_json_lines(annotate):
    annotate("a.txt --format resolved -o o.jsonl")
    record = json.loads(Path("o.jsonl").read_text())
    assert (record["id"], record["resolved"]) == ("a.txt", "Orla left.\r\nOrla ran.")
    [edit] = record["edits"]
    assert edit.pop("confidence") == 1
    assert edit == {
        "start": 12,
        "end": 15,
        "text": "Orla",
        "entity": "1",
        "new_start": 12,
        "new_end": 16,
    }


def test_chunks_as_json_lines(annotate):
    out = annotate("a.txt b.txt --format chunks --max-chars 12").out
    first, second, third = map(json.loads, out.splitlines())
    assert (first["text"], third["id"], third["entities"]) == ("Orla left.", "b.txt#1", [])
    assert second == {
        "id": "a.txt#2",
        "document": "a.txt",
        "start": 12,
        "end": 20,
        "text": "Orla ran.",
        "original": "She ran.",
        "entities": [{"id": "1", "name": "Orla", "type": "PERSON", "kb_id": "Orla_Venn"}],
        "meta": {},
    }


def test_a_terminal_gets_the_summary_and_a_pipe_can_ask_for_it(annotate, monkeypatch):
    expected = [
        "a.txt: 1 entity, 2 mentions",
        "Entity  Type    Link       Mentions",
        "Orla    PERSON  Orla_Venn  2: Orla | She",
        "",
    ]
    assert annotate("a.txt --format summary").out.decode().splitlines() == expected
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert annotate("a.txt").out.decode().splitlines() == expected
    assert "not for a terminal" in annotate("a.txt --format spacy").err


def test_a_text_cannot_steer_the_terminal(annotate):
    outcome = annotate("- --format summary", stdin=rb'{"id": "\u001b[2J[red]", "text": "Orla"}')
    assert outcome.out.decode().startswith("\ufffd[2J[red]: 1 entity")


def test_progress_is_live_on_a_terminal(annotate, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "reading file 2 of 2" in annotate("a.txt b.txt -o o.jsonl").err


def test_output_is_never_overwritten_unasked(annotate):
    Path("o.jsonl").write_text("precious")
    assert annotate("a.txt -o o.jsonl") == (
        1,
        b"",
        f"entity-search: {Path('o.jsonl').resolve()}: this file exists; "
        "add --overwrite to replace it\n",
    )
    assert "nothing can be added" in annotate("a.txt -o o.jsonl --resume").err
    assert "nothing was written" in annotate("- -o o.jsonl --overwrite", stdin=b"\0\1\2").err
    assert Path("o.jsonl").read_text() == "precious"
    assert annotate("a.txt -o o.jsonl --overwrite").status == 0
    assert json.loads(Path("o.jsonl").read_text())["id"] == "a.txt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt c.txt", "c.txt: there is no such file"),
        ("a.txt -o a.txt --format resolved --overwrite", "both an input and the output"),
        ("a.txt -o .", "this is a folder"),
        ("a.txt -o a.txt/o.jsonl", "cannot be written"),
        ("a.txt -o o.csv", "entity-search index"),
        ("a.txt -o o.txt", "its ending names no format"),
        ("a.txt --resume", "add -o FILE"),
        ("a.txt --nominals", "add --format resolved"),
        ("a.txt --max-chars 9", "add --format chunks"),
        ("a.txt --format chunks --nominals", "add --format resolved"),
        ("a.txt --encoding polish", "there is no encoding 'polish'"),
        ("a.txt --workers 2 --scheduler 127.0.0.1:1", "leave it out"),
    ],
)
def test_a_mistake_gets_one_line(annotate, stub, arguments, message):
    status, out, err = annotate(arguments)
    assert (status, out, stub.seen, err.count("\n")) == (1, b"", [], 1) and message in err


def test_a_document_that_conllu_cannot_hold_is_named(annotate):
    Path("e.txt").touch()
    assert "e.txt: left out" in annotate("a.txt e.txt -o o.conllu").err
