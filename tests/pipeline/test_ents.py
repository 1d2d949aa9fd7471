"""`doc.ents`: spaCy's labels and bounds, with our entities and links."""

import json
from dataclasses import replace

import pytest
from pipelines import ARTICLES, analyser, default_pipeline, pipeline, table_kb
from spacy import displacy
from spacy.displacy.render import DEFAULT_LABEL_COLORS
from spacy.tokens import Span
from tagging import analysed

from entity_search.encoder.files import LABEL_WEIGHTS, TAGGER
from entity_search.encoder.runtime import Encoder
from entity_search.formats.files import dumps, read_corpus, to_docbin
from entity_search.names.ents import AMOUNTS, bare
from entity_search.spacy_io.tokenizer import tokenize

DEAL = (
    "On Monday, Microsoft paid $40 million for a Canadian firm in the United States. "
    "Satya Nadella said that sales had grown by 12%."
)
EXPECTED = [
    ("Monday", "DATE", ""),
    ("Microsoft", "ORG", "Microsoft"),
    ("$40 million", "MONEY", ""),
    ("Canadian", "NORP", "Canada"),
    ("the United States", "GPE", "United_States"),
    ("Satya Nadella", "PERSON", "Satya_Nadella"),
    ("12%", "PERCENT", ""),
]


def ents(doc):
    return [(ent.text, ent.label_, ent.kb_id_) for ent in doc.ents]


def labelled(document):
    return [(document.text[slice(*document.characters(x))], x.label) for x in document.ents]


@pytest.mark.parametrize("model", ["fast", "default"])
def test_spacy_s_labels_and_bounds(model):
    doc = default_pipeline(model)(DEAL)
    assert ents(doc) == EXPECTED
    assert doc.ents[4]._.entity.type == "PLACE"


def test_displacy_shows_its_usual_colours_and_our_links():
    doc = default_pipeline()(DEAL)
    options = {"kb_url_template": "https://en.wikipedia.org/wiki/{}"}
    marks = displacy.render(doc, style="ent", options=options, jupyter=False).split("<mark")[1:]
    for mark, ent in zip(marks, doc.ents, strict=True):
        assert f"background: {DEFAULT_LABEL_COLORS[ent.label_]};" in mark
        assert ("href" in mark) == bool(ent.kb_id_)
    assert f'href="{doc.ents[1]._.entity.url}"' in marks[1]


def test_a_model_without_a_tagger_borrows_one():
    model = analyser().model
    files = {k: v for k, v in model.encoder.files.items() if k not in (TAGGER, LABEL_WEIGHTS)}
    without = replace(analyser(), model=replace(model, encoder=Encoder(files)))
    assert labelled(without(tokenize("", DEAL))) == [ent[:2] for ent in EXPECTED]


def test_a_doubtful_label_follows_the_entity_s_other_names():
    doubtful = {"PERSON": 0.7, "ORG": 0.3}
    text = "Holt Bank opened a branch. Holt said that it would open more."
    found = analysed(text, "[]....*.......", {6: doubtful})
    assert labelled(found) == [("Holt Bank", "ORG"), ("Holt", "ORG")]
    alone = analysed("Holt said that she would come.", "*......", {0: doubtful})
    assert labelled(alone) == [("Holt", "PERSON")]


@pytest.mark.parametrize("text", ARTICLES)
def test_names_agree_with_their_entities(text):
    doc = default_pipeline()(text)
    named = [ent for ent in doc.ents if ent.id_]
    assert named and not any(ent.label_ in AMOUNTS for ent in named)
    for ent in named:
        entity, name = ent._.entity, ent[slice(*bare([t.text for t in ent], 0, len(ent)))]
        assert (ent.id_, ent.kb_id_) == (entity.id, entity.kb_id)
        assert any(" ".join(name.text.split()) in alias for alias in entity.aliases)


def test_what_is_tagged_as_a_date_has_no_link():
    text, places = "We met at Christmas.", "...*."
    [feast] = [m for m in analysed(text, places, {3: {"EVENT": 1}}).mentions if m.start == 3]
    date = analysed(text, places, {3: {"DATE": 1}})
    assert feast.link and not date.links and not any(m.link for m in date.mentions)


def test_a_text_without_mentions_has_its_amounts():
    assert ents(default_pipeline()("Twice, or 40% faster"))[-1] == ("40%", "PERCENT", "")


def test_code_is_neither_a_name_nor_an_amount():
    text = "Anna Lee ran `Microsoft` and `2019` in May."
    assert [ent.text for ent in default_pipeline(markup="markdown")(text).ents] == [
        "Anna Lee",
        "May",
    ]


def test_a_contract_s_term_is_no_name():
    text = 'Holt Ltd (the "Supplier") sells kilns. The Supplier pays.'
    assert labelled(analysed(text, "[]...*......*..")) == [("Holt Ltd", "ORG")]


@pytest.mark.parametrize(("type", "label"), [("ORGANIZATION", "ORG"), ("SHIP", "SHIP")])
def test_the_user_s_type_decides_the_label(type, label):
    doc = default_pipeline().make_doc("Mary Rose left Lisbon.")
    doc.spans["known"] = [Span(doc, 0, 2, type)]
    assert [ent.label_ for ent in default_pipeline()(doc).ents] == [label, "GPE"]


def test_the_user_s_records_keep_spacy_s_bounds_and_finer_labels(tmp_path):
    kb = table_kb(tmp_path, "p,Orla Venn,Venn,PERSON,,", "s,Pacific Ocean,,PLACE,,")
    doc = pipeline(kb=kb)("Orla Venn crossed the Pacific Ocean. Mrs Venn rowed.")
    assert ents(doc)[1:] == [("the Pacific Ocean", "LOC", "s"), ("Venn", "PERSON", "p")]


def test_files_keep_them(tmp_path):
    found = analyser()(tokenize("a", DEAL))
    (tmp_path / "a.jsonl").write_text(dumps(found, "jsonl"))
    to_docbin([replace(found, id="b")]).to_disk(tmp_path / "b.spacy")
    stored = list(read_corpus([tmp_path / "a.jsonl", tmp_path / "b.spacy"]))
    assert [document.ents for document in stored] == [found.ents] * 2
    assert [ents(x) for x in to_docbin(stored).get_docs(default_pipeline().vocab)] == [EXPECTED] * 2


@pytest.mark.parametrize(
    "spans",
    [[(0, 9, "A"), (5, 9, "B")], [(1, 4, "A")], [(0, 99, "A")], [("0", 4, "A")], [(0, 4, "")]],
)
def test_another_tool_s_ents_are_kept_as_meta(tmp_path, spans):
    theirs = [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]
    row = {"text": "Orla Venn left.", "entities": [], "ents": theirs}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    [document] = read_corpus([tmp_path / "a.jsonl"])
    assert (document.ents, document.meta) == (None, {"ents": theirs})


def test_a_contract_s_party_is_no_person_s_name():
    text = (
        "Employee agrees to return all documents. Should Employee fail to return them, Employee "
        "agrees to have their value deducted from Employee's pay."
    )
    assert "PERSON" not in [ent.label_ for ent in default_pipeline()(text).ents]
