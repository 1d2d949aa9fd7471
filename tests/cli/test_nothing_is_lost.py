"""No command replaces its input or what is not its own, and a bad row costs only itself."""

import errno
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from corpus_samples import SAMPLES
from stories import story

from entity_search.analysis.model import Model
from entity_search.formats.files import dumps
from entity_search.kb.store import KnowledgeBase

GOLD = "".join(dumps(story(seed), "jsonl") for seed in range(3))


@pytest.fixture(autouse=True)
def files(run):
    Path("c").mkdir()
    Path("c/a.jsonl").write_text(GOLD, "utf-8")
    Path("c/b.txt").write_text("Orla left.")
    Path("e.csv").write_text("id,name\n1,Orla Venn\n")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "annotate c -o c/a.jsonl",
        "annotate c -o c/b.txt --format resolved",
        "annotate c/a.jsonl -o link.jsonl",
        "annotate c/b.txt --kb e.kb -o e.kb --format jsonl",
        "annotate emma.ann -o emma.txt --format resolved",
        "convert c -o c/a.jsonl",
        "convert c/a.jsonl -o link.jsonl",
        "convert emma.ann -o emma.txt --format resolved",
        "index c/a.jsonl -o c/a.jsonl",
        "index ace --ace-links ace/links.txt -o ace/links.txt",
    ],
)
def test_an_input_is_never_the_output(run, command):
    os.link("c/a.jsonl", "link.jsonl")
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    run("kb", "build", "e.csv", "-o", "e.kb")
    before = contents()
    assert "input" in run(*command.split(), "--overwrite", fails=True)
    assert contents() == before


def test_a_model_that_is_named_from_the_home_folder_is_an_input_too(run, monkeypatch):
    Model.load("fast").save(Path("m"))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, os.getcwd())
    command = "annotate c/b.txt --model=~/m -o m/model.json --format jsonl --overwrite"
    assert "both an input and the output" in run(*command.split(), fails=True)


def test_only_a_knowledge_base_of_ours_is_rebuilt(run):
    with closing(sqlite3.connect("app.db")) as database:
        database.execute("CREATE TABLE users (name)")
    before = contents()
    assert "not a knowledge base" in run("kb", "build", "e.csv", "-o", "app.db", fails=True)
    assert contents() == before
    run("kb", "build", "e.csv", "-o", "e.kb")
    Path("e.csv").write_text("id,name\n2,Ida Marsh\n")
    run("kb", "build", "e.kb", "e.csv", "-o", "e.kb")
    assert len(KnowledgeBase.open("e.kb")) == 2


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_not_replaced(run):
    os.mkfifo("pipe")
    assert "not a knowledge base" in run("kb", "build", "e.csv", "-o", "pipe", fails=True)
    assert Path("pipe").is_fifo()


def test_training_replaces_only_a_model_s_own_files(run):
    Model.load("fast").save(Path("m"))
    shutil.copy("c/a.jsonl", "m/corpus.jsonl")
    Path("m/encoder/notes.txt").write_text("mine")
    run("train", "m/corpus.jsonl", "-o", "m", "--overwrite")
    assert Path("m/corpus.jsonl").read_text("utf-8") == GOLD
    assert Path("m/encoder/notes.txt").read_text() == "mine"
    assert Model.load("m").tasks.types == ["CRAFT", "CREW"]


@pytest.mark.parametrize("manifest", [{"layers": []}, {"format": 1, "sha256": {"../e.csv": ""}}])
def test_another_program_s_model_is_left_alone(run, manifest):
    Path("m").mkdir()
    Path("m/model.json").write_text(json.dumps(manifest))
    before = contents()
    assert "not a model" in run("train", "c", "-o", "m", "--overwrite", fails=True)
    assert contents() == before


@pytest.mark.parametrize(
    "command", ["convert c -o out.jsonl", "index c -o out.csv", "train c -o out"]
)
def test_a_failed_write_names_the_output(run, monkeypatch, command):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    message = run(*command.split(), fails=True).splitlines()[-1]
    assert message.endswith(f" {command.split()[-1]}: cannot be written (No space left on device)")


def test_a_knowledge_base_is_built_without_its_bad_rows(run):
    rows = ["1,Orla,Venn,", '2,"Ida,,', "3,Tobin,,many", "1,Twin,Double,", "4,,,", "5,Mina,,"]
    Path("e.csv").write_text("\n".join(["id,name,aliases,count", *rows]))
    report = run("kb", "build", "e.csv", "-o", "e.kb", fails=True)
    assert all(f"skipped e.csv, line {line}:" in report for line in (3, 4, 5, 6))
    kb = KnowledgeBase.open("e.kb")
    assert [record.name for record in kb.records() if record.name] == ["Orla", "Mina"]
    assert kb.lookup("Venn") and not kb.lookup("Double")


@pytest.mark.parametrize("command", ["convert", "index"])
def test_a_corpus_is_read_past_its_bad_rows(run, command):
    first, *rest = GOLD.splitlines(keepends=True)
    Path("bad.jsonl").write_text("".join([first, "{oops\n", '{"text": 1}\n', *rest]), "utf-8")
    report = run(command, "bad.jsonl", "-o", "out", fails=True)
    assert "bad.jsonl, line 2:" in report and "bad.jsonl, line 3:" in report
    assert Path("out").read_text("utf-8") == run(command, "c/a.jsonl")


def test_a_knowledge_base_cannot_steer_the_terminal(run):
    row = {"id": "1", "name": "Orla", "type": "\x1b[1m", "description": "\x1b[2Jpotter"}
    Path("e.jsonl").write_text(json.dumps(row))
    run("kb", "build", "e.jsonl", "-o", "e.kb")
    shown = run("kb", "lookup", "e.kb", "Orla") + run("kb", "info", "e.kb")
    assert "potter" in shown and "\x1b" not in shown


def test_a_folder_with_its_documents_in_two_formats(run):
    run("convert", "c/a.jsonl", "-o", "c/a.conll")
    assert "story-0 is also in" in run("index", "c", fails=True)
    assert "is also in" in run("annotate", "c", "-o", "out.jsonl", fails=True)
    assert len(Path("out.jsonl").read_text("utf-8").splitlines()) == 4
