"""What a release stored must open in every later one. These files never change."""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest
from pipelines import CURIE, clusters, links, pipeline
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


def test_the_released_default_model_as_a_folder(tmp_path):
    """It is too large to keep a copy of, so it comes from the repository's history."""
    command = ["git", "archive", "--format=zip", "-0", "8815f26", "models/default"]
    archive = subprocess.run(command, cwd=RELEASED.parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(tmp_path)
    doc = pipeline(model=str(tmp_path / "models" / "default"))(f'{CURIE} "I do," she said.')
    assert clusters(doc) == [["Marie Curie", "She", "I", "she"], ["Warsaw", "the city"]]
    assert links(doc)["She"] == "Marie_Curie"
    assert doc._.quotes[0].speaker.name == "Marie Curie"
    assert "Marie Curie missed the city." in doc._.resolved_text
