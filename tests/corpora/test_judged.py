import gzip
import json

import pytest
from corpus_samples import shown
from marked import marked_document

from corpora import entities_of_names, judged, read_judged_entities, read_judged_links


@pytest.fixture
def read(tmp_path, monkeypatch):
    row = {"id": "a", "text": "**Orla** left `x` for New York, NY.", "markup": "markdown"}
    (tmp_path / "mail.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))

    def only_text(reader, file, lines):
        (tmp_path / "labels.tsv").write_text(f"header\n{lines}\n")
        monkeypatch.setattr(judged, file, tmp_path / "labels.tsv")
        [text] = [text for split in ("train", "dev", "test") for text in reader(tmp_path, split)]
        return text

    return only_text


def test_judged_names_are_marked_in_the_prose_of_one_split(read):
    lines = "mail/a\t2\t6\t\nmail/a\t22\t30\tNew_York_City New_York"
    text = read(read_judged_links, "_LINKS", lines)
    assert "*" not in text.text
    assert shown(text, "link", "other_links") == [
        ("Orla", "", ()),
        ("New York", "New_York_City", ("New_York",)),
    ]


def test_the_names_of_one_field_are_one_entity(read):
    text = read(read_judged_entities, "_ENTITIES", "mail/a\t2-6\t22-30 32-34")
    names = [[text.text[slice(*text.characters(m))] for m in x] for x in text.entities().values()]
    assert names == [["Orla"], ["New York", "NY"]]


def test_a_name_has_its_entity_wherever_it_recurs_unless_it_has_namesakes():
    text = marked_document("[Holt|1] [Kent|2] [Kent|3] HOLT Kent Essex")
    spans = [(i, i + 1) for i in range(len(text))]
    assert entities_of_names(text.mentions, text.words, spans) == ["1", "2", "3", "1", "", ""]
