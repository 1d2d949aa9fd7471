import re
from pathlib import Path

import pytest

from entity_search.kb.store import KnowledgeBase
from entity_search.names.keys import name_key

FOLDER = Path(__file__).resolve().parents[2] / "models" / "kb"


@pytest.fixture(scope="module")
def kb():
    return KnowledgeBase.open(FOLDER / "wikipedia.kb")


@pytest.fixture(scope="module")
def sample(kb):
    """Some thousands of its keys, each with its matches."""
    return {key: kb._index.matches(key, 5) for key in kb._index._first_keys[::7]}


def test_it_is_small_and_its_card_is_current(kb):
    assert kb.path.stat().st_size <= 32_000_000  # so that the wheel stays under 100 MB
    card = (FOLDER / "README.md").read_text("utf-8")
    assert f"{len(kb):,} entities" in card
    assert f"{kb.info.n_aliases:,} aliases" in card


def test_ids_are_titles_of_articles_without_escapes(sample):
    ids = [match.entry.id for matches in sample.values() for match in matches]
    assert len(ids) > 4000
    assert not [id for id in ids if re.search(r" |%[0-9A-F]{2}|^_|_$|^List_of|disambiguation", id)]


def test_its_keys_are_those_of_this_release(sample):
    """A change to name_key needs a rebuild, and a new format number."""
    assert not [x for key, matches in sample.items() for x in matches if name_key(x.alias) != key]


@pytest.mark.parametrize(("old", "new"), [("Kiev", "Kyiv"), ("Swaziland", "Eswatini")])
def test_a_former_title_is_an_alias_of_the_present_one(kb, old, new):
    assert kb.get(old) is None and kb.lookup(old)[0].entry.id == new


@pytest.mark.parametrize(
    ("name", "id", "type"),
    [
        ("Curie", "Marie_Curie", "PERSON"),
        ("WARSAW", "Warsaw", "PLACE"),
        ("Peruvian", "Peru", "PLACE"),
        ("UN Security Council", "United_Nations_Security_Council", "ORGANIZATION"),
    ],
)
def test_well_known_names(kb, name, id, type):
    assert (id, type) in [(match.entry.id, match.entry.type) for match in kb.lookup(name, 2)]
