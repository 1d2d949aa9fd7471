from itertools import count

import pytest

from entity_search.kb.build import build
from entity_search.kb.records import Record
from entity_search.kb.store import KnowledgeBase


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def built(tmp_path):
    """Build the sources into a file of their own, and open it."""
    paths = (tmp_path / f"{n}.kb" for n in count())

    def built(*sources, **options):
        path = next(paths)
        build(sources, path, **options)
        return KnowledgeBase.open(path)

    return built


@pytest.fixture
def venns(built):
    return built(
        [
            Record("orla", "Orla Venn", "PERSON", "painter", 10, aliases=[("Venn", 3)]),
            Record("ida", "Ida Venn", "PERSON", "judge", 90, aliases=[("Venn", 1)]),
            Record("port", "Port Ellery", "PLACE", count=40, url="https://example.org/port"),
        ]
    )
