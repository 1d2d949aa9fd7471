"""Read a knowledge base of format 1, in place: to convert a large one would take minutes.

    entities (row, id, name, type, description, count, url, qid)
    aliases (key, rank, entity, alias, count)

NULL stands for a name that is the id with spaces, an address that is the id's page in English
Wikipedia, and an alias that is the entity's name.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from .database import Database
from .entries import N_PROBED, Entry, Match, Probe, shared_probe
from .titles import page_url, title_name

_CACHE_KIB = 16_000
_MAX_SCANNED = 1_000_000  # entities
_ENTRY = "id, name, type, description, entities.count, url, qid"
_MATCHES = f"SELECT {_ENTRY}, alias, aliases.count FROM aliases CROSS JOIN entities ON row = entity"
_IS_OWN = "url NOT LIKE '%.wikipedia.org/%'"
_PROBE = f"""
SELECT EXISTS (SELECT 1 FROM aliases WHERE aliases.key = asked.value),
    CASE WHEN ? THEN EXISTS (
        SELECT 1 FROM aliases CROSS JOIN entities ON row = entity
        WHERE aliases.key = asked.value AND rank <= {N_PROBED} AND {_IS_OWN}
    ) ELSE 0 END,
    EXISTS (
        SELECT 1 FROM aliases
        WHERE aliases.key > asked.value || ' ' AND aliases.key < asked.value || '!'
    )
FROM json_each(?) AS asked
"""


class Format1:
    """It has the methods of `blocks.Blocks`."""

    def __init__(self, database: Database, n_entities: int) -> None:
        self._database, self._n_entities = database, n_entities
        database.query(f"PRAGMA cache_size = -{_CACHE_KIB}")

    @cached_property
    def may_have_own_records(self) -> bool:
        """To rule them out takes a scan, which only a small knowledge base is given."""
        query = f"SELECT 1 FROM entities WHERE {_IS_OWN} LIMIT 1"
        return self._n_entities > _MAX_SCANNED or bool(self._database.query(query))

    def matches(self, key: str, limit: int) -> Iterator[Match]:
        query = f"{_MATCHES} WHERE key = ? ORDER BY rank LIMIT ?"
        return map(_match, self._database.query(query, key, limit))

    def probe(self, keys: Sequence[str]) -> list[Probe]:
        rows = self._database.query(_PROBE, self.may_have_own_records, json.dumps(keys))
        return [shared_probe(*row) for row in rows]

    def get(self, id: str) -> Entry | None:
        id = id.encode(errors="replace").decode()  # SQLite takes no surrogates
        rows = self._database.query(f"SELECT {_ENTRY} FROM entities WHERE id = ?", id)
        return _entry(rows[0]) if rows else None

    def entries(self) -> Iterator[Entry]:
        return map(_entry, self._database.scan(f"SELECT {_ENTRY} FROM entities"))

    def aliases(self) -> Iterator[Match]:
        return map(_match, self._database.scan(_MATCHES))


def _entry(row: Sequence[Any]) -> Entry:
    id, name, type, description, count, url, qid = row
    texts = id, name or "", type, description, url or "", qid
    if not (all(isinstance(text, str) for text in texts) and 0 <= count < math.inf):
        raise ValueError(f"the entity {id!r:.40}")
    url = page_url(id) if url is None else url
    return Entry(id, name or title_name(id), type, description, count, url, qid)


def _match(row: Sequence[Any]) -> Match:
    entry, (alias, count) = _entry(row[:-2]), row[-2:]
    if not (isinstance(alias, str | None) and 0 <= count < math.inf):
        raise ValueError(f"an alias of {entry.id!r:.40}")
    return Match(entry, alias or entry.name, count)
