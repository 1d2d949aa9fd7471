"""What the linker learns from."""

import pytest
from marked import marked_document
from pipelines import table_kb

from entity_search.analysis.analyser import look_up
from entity_search.analysis.model import Model
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.features import FEATURES
from entity_search.training.aligned_documents import align_documents
from entity_search.training.datasets import read_anchors
from entity_search.training.linker import name_rows

ROWS = [
    "town,Ellery,,PLACE,,10",
    "poet,Ellery,,PERSON,,40",
    "kiln,Holt Kilns,Holt,ORGANIZATION,,5",
    "pub,The Kiln,,PLACE,,5",
    "band,Kiln,,ORGANIZATION,,5",
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    kb = KnowledgeBase.open(table_kb(tmp_path_factory.mktemp("kb"), *ROWS))
    encoder = Model.load("default").encoder

    def read(marked):
        [document] = align_documents(encoder, [marked_document(marked)], given=True)
        return document, look_up(kb, document.evidence, encoder.types)

    return read


@pytest.mark.parametrize(
    ("marked", "best"),
    [("We moved to the north of [Ellery|1].", "town"), ("[Ellery|1] smiled at me.", "poet")],
)
def test_a_name_s_candidates_are_weighed_against_each_other(read, marked, best):
    _, lookup = read(marked)
    [entries], shares = lookup.entries, lookup.rows[:, FEATURES.index("joint_share")]
    assert entries[shares.argmax()].id == best
    assert shares.sum() == pytest.approx(1)


@pytest.mark.parametrize(("link", "labels"), [("=kiln", [True]), ("", [False, False])])
def test_an_unlinked_name_does_not_count_against_an_entry_linked_nearby(read, link, labels):
    document, lookup = read(f"[Holt Kilns|1 ORG {link}] grew. We like [Holt|2 ORG].")
    assert name_rows(document, lookup).labels.tolist() == labels


@pytest.mark.parametrize(("marked", "fit"), [("[the Kiln|1 PLACE]", 1), ("[Kiln|1 PLACE]", 0)])
def test_an_article_speaks_for_the_entry_that_has_one(read, marked, fit):
    _, lookup = read(f"We met at {marked}.")
    [entries], fits = lookup.entries, lookup.rows[:, FEATURES.index("article_fit")]
    assert {entry.id: x for entry, x in zip(entries, fits, strict=True)} == {"pub": fit, "band": 0}


def test_a_disambiguation_page_teaches_nothing(tmp_path):
    pages = {"Clay": "Clay is dug at [[Ellery]].", "Holt": "[[Holt Kilns|Holt]] {{disambiguation}}"}
    xml = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>{text}</text></revision></page>"
        for title, text in pages.items()
    )
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{xml}</mediawiki>")
    assert [document.id for document in read_anchors(tmp_path / "dump.xml")] == ["Clay"]
