import json

import pytest
from marked import marked_doc, marked_document
from pipelines import ARTICLES, CURIE, clusters, default_pipeline, pipeline, table_kb

from entity_search import index
from entity_search.formats.files import dumps
from entity_search.resolve import resolve
from entity_search.spacy_io.reading import read_record
from entity_search.viewer.listing import by_prominence


@pytest.mark.parametrize(
    ("marked", "name", "aliases"),
    [
        ("[^Paris, where she studied|1 PLACE]", "Paris", ["Paris"]),
        ("[Venn's|1], [the potter Orla Venn|1], [VENN|1]", "Orla Venn", ["Venn", "Orla Venn"]),
        ("[the United States|1 PLACE]", "United States", ["United States"]),
        ("[An old ^tailor from Kent|1]; [he|1]", "the old tailor", []),
        ('[the "due ^date"|1 TIME]; [the due ^date|1 TIME]', "the due date", []),
        ("[the old `^kiln`|1 OBJECT]; [it|1 OBJECT]", "the old `kiln`", []),
        ("[She|1] hurt [herself|1]", "She", []),
    ],
)
def test_one_name_in_every_output(marked, name, aliases):
    [entity], document = marked_doc(marked)._.entities, marked_document(marked)
    [stored] = json.loads(dumps(document, "jsonl"))["entities"]
    assert (entity.name, list(entity.aliases)) == (stored["name"], stored["aliases"])
    assert (entity.name, list(entity.aliases)) == (name, aliases)
    assert by_prominence(document)[0].name == name
    assert [row.name for row in index([document])] == [name] * bool(aliases)


def test_the_entrys_qid_and_description(tmp_path):
    kb = table_kb(tmp_path, "c,Marie Curie,chemist,Q7186", header="id,name,description,qid")
    doc = pipeline(kb=kb)(CURIE)
    expected = [("Q7186", "chemist"), ("", "")]
    assert [(entity.qid, entity.description) for entity in doc._.entities] == expected
    assert [(row.qid, row.description) for row in index([read_record(doc)])] == expected


def test_each_edit_has_its_pronouns_confidence():
    doc = default_pipeline()(ARTICLES[0])
    stored = {
        (mention.start_char, mention.end_char): confidence
        for entity in doc._.entities
        for mention, confidence in zip(entity.mentions, entity.confidences, strict=True)
    }
    edits = resolve(doc, min_confidence=0).edits
    assert [edit.confidence for edit in edits] == [stored[edit.start, edit.end] for edit in edits]
    assert 0 < min(stored.values()) < 0.9 and all(1 in e.confidences for e in doc._.entities)


def test_a_pronoun_with_a_rival_is_less_sure():
    def confidence(text):
        [edit] = resolve(default_pipeline()(text), min_confidence=0).edits
        return edit.confidence

    plain = confidence("Maria Lopez went home. She slept.")
    assert confidence("Maria Lopez met Ann Reed. She slept.") < plain - 0.1


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_they_finds_a_pair_of_names(model):
    doc = pipeline(model=model)("Tom Reed and Paul Hart stayed. They were tired.")
    assert ["Tom Reed and Paul Hart", "They"] in clusters(doc)
