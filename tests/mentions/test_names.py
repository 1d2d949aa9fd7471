"""Names that the encoder tags: their spans, their mentions, and their way into every output."""

from dataclasses import replace

import numpy as np
import pytest
from marked import marked_document
from pipelines import default_pipeline, pipeline
from spacy.tokens import Span
from tagging import analysed

from entity_search.formats.files import dumps, read_corpus, to_docbin
from entity_search.kb.build import build
from entity_search.kb.records import Record
from entity_search.layout.tokens import tokens_of
from entity_search.mentions.mention_names import names_of_mentions
from entity_search.mentions.reading import Grammar
from entity_search.resolve import resolve
from entity_search.spacy_io.ents import names_of
from entity_search.spacy_io.tokenizer import tokenize


def names(document):
    return [document.text[slice(*document.characters(name))] for name in names_of(document)]


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("we met orla venn in old town", "..[].[]", ["orla venn", "old town"]),
        ("Former President Orla Venn met Mrs. Venn.", "..[]..*.", ["Orla Venn", "Mrs. Venn"]),
        ("I like Holt and Marsh.", "..[-].", ["Holt and Marsh"]),
        ("I like Holt and Marsh.", "..*.*.", ["Holt", "Marsh"]),
        ("I like the Guild of the Wheel's hall.", "..[----]..", ["Guild of the Wheel"]),
        ("We read Chapter 6 again.", "..*...", ["Chapter 6"]),
    ],
)
def test_a_tagged_name_is_the_name(text, labels, expected):
    assert names(analysed(text, labels)) == expected


def test_a_name_is_stored_and_resolved_by(tmp_path):
    document = marked_document("[Top Chef ^Orla Venn|1] left. [She|1] ran.")
    document.mentions[0] = replace(document.mentions[0], name=(2, 4))
    (tmp_path / "a.jsonl").write_text(dumps(document, "jsonl"))
    to_docbin([document]).to_disk(tmp_path / "b.spacy")
    for stored in read_corpus([tmp_path / "a.jsonl", tmp_path / "b.spacy"]):
        assert names(stored) == ["Orla Venn"]
        assert resolve(stored).text.endswith("left. Orla Venn ran.")


def test_another_component_s_name_gets_a_mention(tmp_path):
    build([[Record("port", "Port Ellery")]], tmp_path / "port.kb")  # which proposes none of these
    nlp = pipeline(kb=str(tmp_path / "port.kb"))
    text = "We met at Grand Mexico Grill"
    assert "Mexico" not in [entity.main.text for entity in nlp(text)._.entities]
    doc = nlp.make_doc(text)
    doc.ents = [Span(doc, 4, 5, "GPE")]
    [mexico] = nlp(doc).ents
    assert mexico._.entity.main.text == "Mexico"


@pytest.mark.parametrize(
    "text", ["Tobin nodded. Yes, Miss. He sat down.", "John Roe, M.D., agreed."]
)
def test_what_only_looks_like_a_town_and_its_state(text):
    doc = default_pipeline()(text)
    assert "PLACE" not in {entity.type for entity in doc._.entities}


def test_a_letter_s_closing_is_no_name():
    doc = default_pipeline()(
        "Dear Ms Okafor,\n\nThe roof will be repaired.\n\nYours sincerely,\nHelen Marsh"
    )
    assert [ent.text for ent in doc.ents] == ["Okafor", "Helen Marsh"]


@pytest.mark.parametrize(
    ("word", "tag", "expected"), [("editor", "NN", [1, 2]), ("buy", "VB", [-1, -1])]
)
def test_a_role_takes_the_name_after_it_and_a_verb_does_not(word, tag, expected):
    tokens = tokens_of(tokenize("", f"{word} Holt"))
    grammar = Grammar(
        [tag, "NNP"], ["root", "dep"], np.array([0, 0]), np.array([0, 0]), names=np.array([[1, 2]])
    )
    found = names_of_mentions(tokens, grammar, np.array([[0, 2, 0]]), np.array([0]))
    assert found.tolist() == [expected]


@pytest.mark.parametrize(("governors", "expected"), [([0, 2, 0], [1, 3]), ([0, 2, 2], [-1, -1])])
def test_a_role_takes_a_name_whose_last_word_hangs_on_it(governors, expected):
    tokens, tags = tokens_of(tokenize("", "supplier Holt Kilns")), ["NN", "NNP", "NNP"]
    grammar = Grammar(tags, [""] * 3, np.array(governors), np.zeros(3), names=np.array([[1, 3]]))
    found = names_of_mentions(tokens, grammar, np.array([[0, 3, 0]]), np.array([0]))
    assert found.tolist() == [expected]


def test_capitals_alone_make_no_name_but_of_a_date_or_a_person_who_recurs():
    assert names(analysed("Quenby Marsh thanked Deputy Chairman .", "......")) == []
    text = "Quenby Marsh became Deputy Chairman on Tuesday . She smiled ."
    assert names(analysed(text, "." * len(text.split()))) == ["Quenby Marsh", "Tuesday"]


def test_a_text_of_one_word_is_a_name_only_if_the_word_is_one():
    words = "Welcome", "Notes", "Delivered", "Cancel", "Kenya", "Maria"
    assert [doc.text for doc in default_pipeline().pipe(words) if doc.ents] == ["Kenya", "Maria"]


def test_a_lawsuit_is_one_name():
    doc = default_pipeline()("The court relied on Holt v. Marsh.")
    assert [ent.text for ent in doc.ents] == ["Holt v. Marsh"]


def test_a_firm_is_named_with_its_brackets():
    doc = default_pipeline()("Venn Ceramics (UK) Limited makes ovens, and it employs 40 people.")
    text = resolve(doc, min_confidence=0).text
    assert text.endswith("and Venn Ceramics (UK) Limited employs 40 people.")
