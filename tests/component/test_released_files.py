"""What a release stored must open in every later one. These files never change."""

from pathlib import Path

from pipelines import clusters, links, pipeline
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from stories import parsed, story

from entity_search.analysis.analyser import Analyser

RELEASED = Path(__file__).parent / "format-1"


def test_an_annotated_doc():
    [doc] = DocBin().from_disk(RELEASED / "annotated.spacy").get_docs(Vocab())
    assert clusters(doc) == [["Marie Curie", "She"], ["Warsaw", "the city"]]
    assert doc._.entities[1].url.endswith("/Warsaw")
    assert doc._.resolved_text.endswith("Marie Curie missed the city.")


def test_a_knowledge_base():
    doc = pipeline(kb=str(RELEASED / "crew.kb"))("Ines Roubaix left.")
    assert links(doc) == {"Ines Roubaix": "p1"}


def test_a_model():
    [gold] = parsed([story(99)])
    found = Analyser.load(RELEASED / "model")(gold, given_mentions=True)
    assert [(m.entity, m.type) for m in found.mentions] == [
        (m.entity, m.type) for m in gold.mentions
    ]
