"""Knowledge bases that know less than the bundled one does, as those of users do."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from bundled_kb.annotations import annotation_source
from entity_search.kb.build import build
from entity_search.kb.entries import Match
from entity_search.kb.records import Record
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.linker import Lookup
from entity_search.training.aligned_documents import AlignedDocument

_N_TABLES = 16
_NAMESAKES, _SUBJECTS, _ALIASES = 0.03, 0.8, 0.6  # the shares of each that a table has
_BLANKS = {"count": 0, "type": "", "description": ""}


class Uncounted(KnowledgeBase):
    """It knows how popular its entities are, but not its names, like one from `kb wikipedia`."""

    def __init__(self, source: Path) -> None:
        super().__init__(source.absolute())
        self.info = self.info._replace(has_alias_counts=False)

    def usual_meanings(self, name: str, limit: int) -> list[Match]:
        matches = (match._replace(count=0) for match in self.lookup(name, limit))
        return sorted(matches, key=lambda match: -match.entry.count)


def own_tables(
    lookups: Sequence[tuple[AlignedDocument, Lookup]], scratch: Path
) -> Iterator[tuple[KnowledgeBase, Sequence[AlignedDocument]]]:
    """Small tables, each with its texts: most of what they are about, a few namesakes, and often no
    counts, types or descriptions."""
    for i in range(_N_TABLES):
        random, part = Random(i), lookups[i::_N_TABLES]
        documents = [document for document, _ in part]
        found = {x.id: x for _, lookup in part for entries in lookup.entries for x in entries}
        records = {id: Record(*x) for id, x in found.items() if random.random() < _NAMESAKES}
        for record in annotation_source(document.gold for document in documents):
            if random.random() < _SUBJECTS:
                known = found.get(record.id)
                records[record.id] = record._replace(
                    description=known.description if known else "",
                    count=known.count if known else 1,
                    aliases=[(x, 0) for x, _ in record.aliases if random.random() < _ALIASES],
                )
        missing = {field: x for bit, (field, x) in enumerate(_BLANKS.items()) if i >> bit & 1}
        path = scratch / f"own-{i}.kb"
        build([[record._replace(url="", **missing) for record in records.values()]], path)  # type: ignore[arg-type]
        yield KnowledgeBase.open(path), documents
