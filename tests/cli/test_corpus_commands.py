import csv
import gzip
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from corpus_samples import SAMPLES, edited
from marked import marked_document

from entity_search.analysis.folders import model_folder
from entity_search.formats.files import detect, dumps, read_corpus
from entity_search.kb.build import build
from entity_search.kb.records import Record
from entity_search.viewer import render

POTTER = SAMPLES / "potter.conllu"


@pytest.mark.parametrize("format", ["jsonl", "conllu", "conll", "spacy"])
def test_a_converted_corpus_scores_100_against_itself(run, tmp_path, format):
    run("convert", POTTER, "-o", f"out.{format}")
    assert detect(tmp_path / f"out.{format}") == format
    scores = json.loads(run("evaluate", POTTER, "--predictions", f"out.{format}", "--json"))
    assert scores["coreference"]["head"]["with_singletons"]["conll"] == 100
    assert scores["nerlc"] == (0 if format == "conll" else 100)
    assert scores["cross_document_ceaf_m"]["precision"] == 100


def test_convert_overwrites_only_when_asked_and_only_when_whole(run, tmp_path):
    out = tmp_path / "out.jsonl.gz"
    out.write_text("mine")
    assert "--overwrite" in run("convert", POTTER, "-o", out, fails=True)
    bad = edited(tmp_path, "potter.conllu", "2\tfell", "x\tfell")
    assert "line 30" in run("convert", POTTER, bad, "-o", out, "--overwrite", fails=True)
    assert (out.read_text(), sorted(tmp_path.iterdir())) == ("mine", [out, bad])
    run("convert", POTTER, "-o", out, "--overwrite")
    assert gzip.decompress(out.read_bytes()).decode() == run("convert", POTTER)


def test_convert_makes_a_page_and_resolved_text_without_a_model(run, tmp_path):
    run("convert", POTTER, "-o", "page.html")
    assert (tmp_path / "page.html").read_text("utf-8") == render(read_corpus([POTTER]))
    assert run("convert", SAMPLES / "potter.jsonl", "--format", "resolved") == (
        "==> 7 <==\nZoë Venn left. Zoë Venn's potter-wheel stayed.\n\n"
        "==> potter-2 <==\nRain fell.\n\n"
    )


def test_convert_needs_a_format_and_documents(run, tmp_path):
    assert "--format" in run("convert", POTTER, "-o", "out.txt", fails=True)
    (tmp_path / "empty.conllu").touch()
    assert "no documents" in run("convert", "empty.conllu", "-o", "out.jsonl", fails=True)


def test_a_fault_in_standard_input_is_one_line():
    command = [sys.executable, "-m", "entity_search", "convert", "-"]
    done = subprocess.run(command, input=POTTER.read_bytes() + b"oops", capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["id"]) == (1, "potter")
    assert done.stderr.decode().splitlines() == [
        "entity-search: standard input, line 32: expected 10 tab-separated columns, found 1"
    ]


def test_evaluate_prints_scores_and_errors(run, tmp_path):
    predictions = edited(tmp_path, "potter.conllu", "(1-person-giv)", "(9-place-giv)")
    output = run("evaluate", POTTER, "--predictions", predictions, "--errors")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "exact match, with singletons 0.0 88.9 81.5 56.8 60.0" in lines
    assert {"Type accuracy 80.0", "split 0 0 1 1"} <= set(lines)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("id = rain", "id = potter", "two predictions have the id potter"),
        ("# newdoc id = rain", "", "no prediction for the gold documents rain"),
        ("2\tfell", "2\trose", "document rain: the prediction is for another text"),
    ],
)
def test_evaluate_skips_nothing(run, tmp_path, old, new, message):
    predictions = edited(tmp_path, "potter.conllu", old, new)
    assert message in run("evaluate", POTTER, "--predictions", predictions, fails=True)


def test_evaluate_pairs_a_renamed_document_by_its_text(run, tmp_path):
    predictions = edited(tmp_path, "potter.conllu", "id = rain", "id = snow")
    assert run("evaluate", POTTER, "--predictions", predictions) == run(
        "evaluate", POTTER, "--predictions", POTTER
    )
    predictions.write_text(predictions.read_text("utf-8").replace("fell", "rose"), "utf-8")
    message = run("evaluate", POTTER, "--predictions", predictions, fails=True)
    assert "no gold document for the predictions snow" in message


def test_a_list_of_errors_never_replaces_the_kb_or_the_model(run, tmp_path):
    build([[Record("port", "Port Ellery")]], tmp_path / "port.txt")
    shutil.copytree(model_folder("fast"), tmp_path / "model")
    command = (
        "evaluate",
        POTTER,
        "--kb",
        "port.txt",
        "--model",
        "model",
        "--overwrite",
        "--list-errors",
    )
    for name in "port.txt", "model/model.json":
        before = (tmp_path / name).read_bytes()
        assert "input" in run(*command, name, fails=True)
        assert (tmp_path / name).read_bytes() == before
    run(*command, "errors.csv")
    assert (tmp_path / "errors.csv").read_text("utf-8-sig").startswith("document,start,end,error")


def test_a_list_of_errors_has_the_format_that_its_name_says(run, tmp_path):
    predictions = edited(tmp_path, "potter.conllu", "(1-person-giv)", "(9-place-giv)")
    command = "evaluate", POTTER, "--predictions", predictions, "--list-errors"
    run(*command, "errors.json")
    assert json.loads((tmp_path / "errors.json").read_bytes())[0]["document"] == "potter"
    assert run(*command, "-").startswith("document\tstart\t")
    assert "written as .csv" in run(*command, "errors.xlsx", fails=True)


def test_evaluate_scores_what_annotate_writes(run, tmp_path):
    lines = [{"id": document.id, "text": document.text} for document in read_corpus([POTTER])]
    (tmp_path / "raw.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run("annotate", "raw.jsonl", "-o", "found.jsonl")
    scores = json.loads(run("evaluate", POTTER, "--json"))
    assert scores == json.loads(run("evaluate", POTTER, "--predictions", "found.jsonl", "--json"))
    assert scores["mentions"]["f1"] > 50


def test_evaluate_gives_the_model_the_gold_mentions(run):
    scores = json.loads(run("evaluate", POTTER, "--gold-mentions", "--errors", "--json"))
    assert scores["mentions"]["f1"] == 100
    assert not any(scores["errors"]["missed_mention"].values())
    assert scores["search"].keys() == {"decisions", "pruning_loss", "scoring_loss"}
    assert scores["search"]["decisions"] > 0


def test_evaluate_refuses_what_it_cannot_do(run, tmp_path):
    assert "--kb" in run("evaluate", POTTER, "--predictions", POTTER, "--kb", "kb", fails=True)
    assert "--gold-mentions" in run("evaluate", POTTER, "--parser", "en_core_web_sm", fails=True)
    (tmp_path / "a.jsonl").write_text('{"text": "Rain", "entities": []}')
    assert "a.jsonl: there are no mentions" in run("evaluate", "a.jsonl", fails=True)


def test_index(run, tmp_path):
    run("index", POTTER, SAMPLES / "emma.ann", "-o", "entities.tsv")
    rows = csv.DictReader(
        (tmp_path / "entities.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
    assert [(row["name"], row["link"], row["n_mentions"], row["documents"]) for row in rows] == [
        ("Orla Venn", "", "2", "potter"),
        ("Zoë", "", "2", "emma"),
        ("Besançon", "Besançon_(Franche-Comté)", "1", "potter"),
        ("rain", "Rain", "1", "rain"),
    ]


def test_index_writes_several_tables_and_filters_them(run, tmp_path):
    run(
        "index",
        POTTER,
        "-o",
        "e.csv",
        "--type",
        "person",
        "--mentions",
        "m.tsv",
        "--pairs",
        "p.csv",
        "--quotes",
        "q.csv",
    )
    lines = {path.name: path.read_text("utf-8").splitlines() for path in tmp_path.iterdir()}
    assert {name: len(each) for name, each in lines.items()} == {
        "e.csv": 2,
        "m.tsv": 3,
        "p.csv": 1,
        "q.csv": 1,
    }
    assert lines["m.tsv"][1].startswith("Orla Venn\tpotter\t0\t")
    assert len(run("index", POTTER, "--min-count", "2").splitlines()) == 2
    assert "one place" in run("index", POTTER, "-o", "x.csv", "--pairs", "x.csv", fails=True)
    assert "e.csv: it exists" in run("index", POTTER, "-o", "y.csv", "--pairs", "e.csv", fails=True)
    assert not (tmp_path / "y.csv").exists()


@pytest.mark.parametrize(
    ("flags", "n_names"),
    [("", 4), ("--min-confidence 0", 5), ("--once-per-sentence", 2), ("--keep-quotations", 3)],
)
def test_the_options_of_resolved_text(run, tmp_path, flags, n_names):
    marked = '[Orla|1] won. "Pay [her|1]," [she|1] said of [him|1 .1] and [her|1].'
    (tmp_path / "a.jsonl").write_text(dumps(marked_document(marked), "jsonl"))
    assert (
        run("convert", "a.jsonl", "--format", "resolved", *flags.split()).count("Orla") == n_names
    )
    if flags:
        assert "add --format resolved" in run("convert", "a.jsonl", *flags.split(), fails=True)


def test_head_match_can_go_by_the_system_s_own_heads(run, tmp_path):
    [gold, rain] = read_corpus([POTTER])
    mentions = [replace(m, head=gold.head(m)) for m in gold.mentions]
    mentions[0] = replace(mentions[0], head=1)  # "Venn", where the tree has "Orla"
    lines = (dumps(document, "jsonl") for document in (replace(gold, mentions=mentions), rain))
    (tmp_path / "found.jsonl").write_text("".join(lines), "utf-8")

    def score(*options):
        scores = run("evaluate", POTTER, "--predictions", "found.jsonl", "--json", *options)
        return json.loads(scores)["coreference"]["head"]["with_singletons"]["mentions"]["f1"]

    assert (score(), score("--predicted-heads")) == pytest.approx((100, 80))


@pytest.mark.parametrize(
    ("command", "is_lost"),
    [("annotate -o a.conllu", True), ("convert -o a.jsonl", True), ("convert -o a.spacy", True)]
    + [("convert -o a.conllu", False)],
)
def test_bridging_is_kept_or_said_to_be_lost(run, command, is_lost):
    run(*command.split(), POTTER)
    assert ("relations in Bridge=" in run.said) == is_lost


@pytest.mark.parametrize(
    ("format", "output"),
    [("conllu", "b.conllu"), ("conll", "b.conll"), ("brat", "b"), ("label-studio", "b.json")],
)
def test_a_threshold_is_refused_once_the_confidences_are_gone(run, tmp_path, format, output):
    document = marked_document("[Orla|1] won. Pay [her|1 .5].")
    document.mentions[0] = replace(document.mentions[0], confidence=0.9)
    (tmp_path / "a.jsonl").write_text(dumps(document, "jsonl"))
    run("convert", "a.jsonl", "--format", format, "-o", output)
    assert "confidences (1)" in run.said and ("types (2)" in run.said) == (format == "conll")
    resolve = "convert", output, "--format", "resolved", "--min-confidence"
    assert "has no confidences" in run(*resolve, "0.9", fails=True)
    assert "Pay Orla" in run(*resolve, "0")


def test_a_model_that_is_sure_of_every_entity_still_has_confidences(run, tmp_path):
    document = marked_document("[Orla|1] won. Pay [her|1].")
    document.mentions[0] = replace(document.mentions[0], confidence=0.99)
    (tmp_path / "a.jsonl").write_text(dumps(document, "jsonl"))
    assert "Pay Orla" in run(
        "convert", "a.jsonl", "--format", "resolved", "--min-confidence", "0.9"
    )


@pytest.mark.parametrize("command", ["", "annotate", "convert", "kb wikipedia"])
def test_a_flag_is_not_shown_to_take_a_value(run, command):
    shown = run(*command.split(), "--help")
    assert "--help" in shown and "bool" not in shown.lower()


@pytest.mark.parametrize(
    "command", ["annotate", "convert", "evaluate", "index", "train", "kb build", "kb lookup"]
)
def test_help_names_no_python_type(run, command):
    shown = run(*command.split(), "--help")
    assert "Options:" in shown and "<" not in shown.replace("<=", "")


def test_evaluate_counts_the_new_title_of_an_ace_link_as_right(run, tmp_path):
    build([[Record("State_of_Ohio", "State of Ohio", aliases=[("Ohio", 0)])]], tmp_path / "a.kb")
    gold = SAMPLES / "ace" / "un", "--ace-links", SAMPLES / "ace" / "links.txt"
    found = run("convert", *gold).replace('"kb_id": "Ohio"', '"kb_id": "State_of_Ohio"')
    assert "State_of_Ohio" in found
    (tmp_path / "found.jsonl").write_text(found)
    scores = run("evaluate", *gold, "--predictions", "found.jsonl", "--kb", "a.kb", "--json")
    assert json.loads(scores)["link_accuracy"] == 100
    assert "1 were redirected and the knowledge base lacks 1" in run.said
