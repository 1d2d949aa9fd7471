import gzip
import json

from corpus_samples import shown

from corpora import judged, read_judged


def test_judged_names_are_marked_in_the_prose_of_one_split(tmp_path, monkeypatch):
    row = {"id": "a", "text": "**Orla** left `x` for New York.", "markup": "markdown"}
    (tmp_path / "mail.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    labels = tmp_path / "labels.tsv"
    labels.write_text("header\nmail/a\t2\t6\t\nmail/a\t22\t30\tNew_York_City New_York\n")
    monkeypatch.setattr(judged, "_LABELS", labels)
    [text] = [text for split in ("train", "dev", "test") for text in read_judged(tmp_path, split)]
    assert "*" not in text.text
    assert shown(text, "link", "other_links") == [
        ("Orla", "", ()),
        ("New York", "New_York_City", ("New_York",)),
    ]
