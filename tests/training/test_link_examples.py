"""What the linker learns from."""

import pytest
from marked import marked_document
from pipelines import table_kb

from entity_search.analysis.analyser import look_up
from entity_search.analysis.model import Model
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.features import FEATURES
from entity_search.training.aligned_documents import align_documents
from entity_search.training.linker import name_rows

ROWS = [
    "town,Ellery,,PLACE,,10",
    "poet,Ellery,,PERSON,,40",
    "kiln,Holt Kilns,Holt,ORGANIZATION,,5",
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
