import pytest
import spacy
from corpus_samples import SAMPLES, shown
from marked import marked_document
from spacy.tokens import DocBin, Span

from entity_search.errors import InputError
from entity_search.formats.files import read_corpus, to_docbin


def test_cluster_groups_alone_are_readable(tmp_path):
    doc = spacy.blank("en")("Orla  saw Ike. She waved at him.")
    doc.ents = [Span(doc, 0, 1, "PERSON", kb_id="O")]
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[5:6]]
    doc.spans["coref_clusters_2"] = [doc[3:4], doc[8:9]]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    [document] = read_corpus([tmp_path / "a.spacy"])
    assert document.id == "a-1"
    assert shown(document, "entity", "type", "link") == [
        ("Orla", "coref_clusters_1", "PERSON", "O"),
        ("Ike", "coref_clusters_2", "", ""),
        ("She", "coref_clusters_1", "", ""),
        ("him", "coref_clusters_2", "", ""),
    ]


def test_plain_spacy_reads_ours():
    data = to_docbin([marked_document(" [Orla|1 =Ox] left.\n\n[She|1 =Ox] ran. ")]).to_bytes()
    [doc] = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert doc.text == " Orla left.\n\nShe ran. "
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Orla", "She"]
    assert [(ent.text, ent.label_, ent.kb_id_) for ent in doc.ents] == [("Orla", "PERSON", "Ox")]


def test_a_damaged_file_is_named(tmp_path):
    data = to_docbin(read_corpus([SAMPLES / "potter.conllu"])).to_bytes()
    (tmp_path / "a.spacy").write_bytes(data[:-40])
    with pytest.raises(InputError, match="a.spacy: not a DocBin, or a damaged one"):
        list(read_corpus([tmp_path / "a.spacy"]))
