"""`entity-search train`, from a corpus file to a pipeline."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from marked import marked_document
from pipelines import clusters, default_pipeline, links, pipeline
from spacy.training import Example
from stories import parsed, story
from typer.testing import CliRunner

from entity_search import InputError
from entity_search.analysis.analyser import Analyser
from entity_search.analysis.model import Model
from entity_search.cli.main import app
from entity_search.files import outputs
from entity_search.formats.files import dumps, to_docbin
from entity_search.metrics.scoring import compare, summarise
from entity_search.training import finetuning
from entity_search.training.base_models import Options
from entity_search.training.prediction import predict

STORIES, NEW = [story(seed) for seed in range(12)], story(99)


def train(folder, documents, *options, format="jsonl"):
    corpus = folder / f"corpus.{format}"
    if format == "spacy":
        to_docbin(documents).to_disk(corpus)
    else:
        corpus.write_text("".join(dumps(document, format) for document in documents), "utf-8")
    arguments = ["train", str(corpus), "-o", str(folder / "model"), "--model", "fast", *options]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return str(folder / "model")


def scores(model, gold=NEW, **setting):
    [found] = predict(Analyser.load(model), [gold], **setting)
    summary = summarise([compare(gold, found)])
    conll = summary["coreference"]["exact"]["without_singletons"]["conll"]
    return conll, summary["mentions"]["f1"], summary.get("type_accuracy")


def test_it_learns_a_corpus_s_mentions_and_types(tmp_path):
    assert scores("fast")[1] < 85
    conll, mentions, types = scores(train(tmp_path, STORIES))
    assert conll > 85 and mentions > 90 and types == 100


def test_three_documents_are_enough_and_a_run_is_seeded(tmp_path):
    first = Model.load(train(tmp_path, STORIES[:3])).to_files()
    model = train(tmp_path, STORIES[:3], "--overwrite")
    assert Model.load(model).to_files() == first
    assert pipeline(model=model).get_pipe("entity_search").labels == ("CRAFT", "CREW")
    assert scores(model)[0] > 70


@pytest.mark.parametrize(
    "options",
    [
        "--architecture single --only-scoring",
        "--architecture pipeline --order link,type,coref --ranker linear",
        "--architecture joint --random-start -b 2 -k 2",
        "--architecture joint --pruning agnostic --alpha 0.7",
        "--architecture joint --pruning sensitive --gold-mentions",
        "--shared --cycles 3 --beam 5",
    ],
)
def test_every_system_trains_and_loads(tmp_path, options):
    model = train(tmp_path, STORIES[:6], *options.split())
    assert any("She" in cluster for cluster in clusters(pipeline(model=model)(NEW.text)))


def test_a_single_task_system_s_coreference_sees_no_types(tmp_path):
    def features(architecture):
        options = "--architecture", architecture, "--ranker", "linear", "--overwrite"
        weights = Model.load(train(tmp_path, STORIES[:4], *options)).policy.scorer.weights
        return set(weights)

    other_tasks = {"category_match", "type_agreement", "link_match"}
    assert other_tasks <= features("pipeline") and not other_tasks & features("single")


def test_a_larger_corpus_is_stacked_out_of_fold(tmp_path):
    conll, mentions, types = scores(train(tmp_path, [story(seed) for seed in range(20)]))
    assert conll > 85 and mentions > 90 and types == 100


def test_the_papers_setting_has_no_encoder(tmp_path):
    *documents, new = parsed([*STORIES, NEW])
    model = train(tmp_path, documents, "--no-encoder", "--ranker", "linear", format="spacy")
    assert not Path(model, "encoder").exists()
    assert scores(model, new, gold_mentions=True)[0] > 85
    with pytest.raises(InputError, match="given_mentions"):
        pipeline(model=model)(NEW.text)
    with pytest.raises(InputError, match="parser"):
        scores(model, gold_mentions=True)


def test_a_corpus_of_chains_alone_keeps_the_names_and_links(tmp_path):
    bare = [
        replace(d, mentions=[replace(m, type="") for m in d.mentions if m.entity != "4"])
        for d in STORIES
    ]
    nlp = pipeline(model=train(tmp_path, bare, format="conll"))
    entities = nlp(NEW.text)._.entities
    assert all(len(entity.mentions) > 1 or entity.main.text == "Monday" for entity in entities)
    assert entities[0].type == "PERSON"
    text = "Marie Curie left Warsaw for a job in France."
    assert links(nlp(text)) == links(default_pipeline()(text))
    assert len(links(nlp(text))) == 3
    assert ["Warsaw", "Warsaw"] in clusters(nlp("Ines left Warsaw. Hugo likes Warsaw."))


@pytest.mark.parametrize(("pair", "is_kept"), [([80, 81], True), ([80, 80], False)])
def test_the_tuned_encoder_is_kept_only_if_it_wins(tmp_path, monkeypatch, pair, is_kept):
    pytest.importorskip("torch")
    monkeypatch.setattr(finetuning, "_score", lambda *_: pair.pop(0))
    start = Model.load("fast")
    trained = finetuning.train_with_finetuning(STORIES[:8], [], start, None, Options(), 20)
    new_texts = trained.model.encoder.seen - start.encoder.seen
    assert (len(new_texts), len(trained.held_out)) == (6 * is_kept, 2)
    assert trained.model.encoder.types == (["CRAFT", "CREW"] if is_kept else start.encoder.types)
    trained.model.save(tmp_path)
    assert scores(tmp_path)[1] > 90


def test_an_encoder_that_tuning_has_harmed_is_not_kept(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from entity_search.training.encoder import adapt

    monkeypatch.setattr(adapt, "_TRANSFORMER_RATE", 0.01)
    (tmp_path / "a.jsonl").write_text("".join(dumps(x, "jsonl") for x in STORIES[:8]), "utf-8")
    arguments = f"train {tmp_path}/a.jsonl -o {tmp_path}/model --model fast --finetune".split()
    assert "The tuned encoder is not kept" in CliRunner().invoke(app, arguments).stdout
    assert Model.load(tmp_path / "model").encoder.files == Model.load("fast").encoder.files


def test_finetuning_without_chains_is_shown_the_model_s_own(monkeypatch):
    pytest.importorskip("torch")
    from entity_search.training.encoder import adapt

    shown = []
    monkeypatch.setattr(adapt, "train", lambda _, __, corpora, *rest: shown.extend(corpora))
    gold = marked_document("[Orla Venn|1 SAILOR] sold her boat. She was sad.")
    adapt.adapt(Model.load("fast"), [gold], n_epochs=1, seed=0)
    [example] = shown[0].examples
    chain = [m for m in example.mentions if m.entity == example.mentions[0].entity]
    assert [gold.words[m.start] for m in chain] == ["Orla", "her", "She"]
    assert chain[0].type == "SAILOR"


def test_a_gold_span_is_compared_only_with_the_mentions_that_it_touches(monkeypatch):
    pytest.importorskip("torch")
    from entity_search.training.encoder import adapt

    compared = []
    monkeypatch.setattr(adapt, "clashes", lambda *pair: compared.append(pair))
    found = marked_document("[[Orla|1]'s boat|2] sank. " * 50)
    found.mentions = [replace(m, head=m.end - 1) for m in found.mentions]
    gold = replace(found, mentions=[replace(m, type="SAILOR") for m in found.entities()["1"]])
    filled = adapt._filled_in(gold, found)
    assert [m.type == "SAILOR" for m in filled.mentions] == [False, True] * 50
    assert len(compared) == 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--architecture star", "architecture must be"),
        ("--order coref,type", "each of coref, type, link"),
        ("-b 0", "b must be"),
        ("--finetune --no-encoder", "cannot go with"),
        ("--no-encoder", "needs tags and a dependency parse"),
    ],
)
def test_wrong_options(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path, STORIES[:3], *options.split())
    assert not (tmp_path / "model").exists()


def test_a_corpus_with_no_annotations_is_an_error(tmp_path):
    with pytest.raises(InputError, match="corpus.jsonl: no mention"):
        train(tmp_path, [replace(NEW, mentions=[])])


def test_spacy_s_examples_without_mentions_are_an_error():
    nlp = pipeline()
    component, doc = nlp.get_pipe("entity_search"), nlp.make_doc(NEW.text)
    with pytest.raises(InputError, match="not `spacy convert`"):
        component.initialize(lambda: [Example(doc, doc)], architecture="cyclic")


def test_an_earlier_model_survives_a_refusal_and_a_full_disk(tmp_path, monkeypatch):
    before = Model.load(train(tmp_path, STORIES[:3])).to_files()
    with pytest.raises(InputError, match="--overwrite"):
        train(tmp_path, STORIES[3:6])

    def fill_disk(files, folder, write=outputs.write_files):
        write(dict([next(iter(files.items()))]), folder)
        raise OSError("No space left on device")

    monkeypatch.setattr(outputs, "write_files", fill_disk)
    with pytest.raises(OSError, match="No space"):
        train(tmp_path, STORIES[3:6], "--overwrite")
    assert Model.load(tmp_path / "model").to_files() == before


def test_spacy_s_commands_as_the_docs_give_them(tmp_path):
    root = Path(__file__).parents[2]
    to_docbin(STORIES).to_disk(tmp_path / "train.spacy")
    to_docbin([NEW]).to_disk(tmp_path / "dev.spacy")
    shutil.copytree(root / "examples", tmp_path / "examples")
    for line in (root / "docs" / "training.md").read_text("utf-8").splitlines():
        words = line.split()
        if words[:1] == ["mkdir"]:
            (tmp_path / words[1]).mkdir()
        elif words[:3] == ["python", "-m", "spacy"]:
            quicker = {"package": "--build none --name crew"}.get(words[3], "").split()
            subprocess.run([sys.executable, *words[1:], *quicker], cwd=tmp_path, check=True)
    found = json.loads((tmp_path / "scores.json").read_text())
    assert found["coref_conll_f"] > 0.85 and found["mention_type_acc"] == 1
    [packaged] = tmp_path.glob("packages/en_crew-*/en_crew/en_crew-*")
    assert spacy.load(packaged)(NEW.text)._.entities[0].type == "CREW"
    assert "entity_search>=" in (packaged.parents[1] / "meta.json").read_text()
