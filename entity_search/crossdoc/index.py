"""A corpus's entities, and the tables of their mentions, pairs and quotations."""

import json
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from heapq import nsmallest
from itertools import count
from typing import Any, NamedTuple

from ..tagging import names_in
from ..text.document import Document
from .appearances import Appearance, appearances, is_doubtful, with_names_apart
from .joining import Identity, join
from .known import Known, Table
from .occurrences import MentionRow, QuotationRow, mention_rows, quotation_rows, sentence_pairs
from .rows import Row, new_row, updated_row

_MAX_SHOWN = 5  # rows in a warning
_MAKERS = {"mentions": mention_rows, "pairs": sentence_pairs, "quotations": quotation_rows}


class PairRow(NamedTuple):
    """The columns have the names that Gephi looks for."""

    source: str
    target: str
    weight: int  # the sentences that mention both
    type: str = "Undirected"


class Index:
    """Call `add` for each document, then `entities`, and then ask for the other tables.

    Their rows wait in temporary files, since an entity's id is known only in the end.
    """

    def __init__(self, tables: Collection[str] = (), known: Table = ()) -> None:
        """`tables` may name "mentions", "pairs" and "quotations"."""
        self._known = Known(known)
        self._documents: list[list[Appearance]] = []
        self._homes: list[str | None] = []  # for each appearance, the id of a known row
        self._parted: defaultdict[str, set[str]] = defaultdict(set)  # names, by that id
        self._ids: dict[int, str] = {}  # by appearance
        self._waiting = {table: tempfile.TemporaryFile("w+", encoding="ascii") for table in tables}

    def close(self) -> None:
        for file in self._waiting.values():
            file.close()

    def add(self, document: Document) -> None:
        names = names_in(document)
        names = with_names_apart(names, partial(is_doubtful, names))
        found = appearances(names, self._known.names)
        homes = {x.entity: home for x in found if (home := self._known.home(x))}
        moved = {
            (x.entity, name)
            for x in found
            if x.entity in homes
            for name in self._known.moved_names(x, homes[x.entity])
        }
        if moved:
            for entity, name in moved:
                self._parted[homes[entity]].add(name)
            names = with_names_apart(names, lambda mention, name: (mention.entity, name) in moved)
            found = appearances(names, self._known.names)
            homes = {x.entity: home for x in found if (home := self._known.home(x))}
        numbers = {x.entity: i for i, x in enumerate(found, len(self._homes))}
        self._documents.append(found)
        self._homes += [homes.get(x.entity) for x in found]
        for table, file in self._waiting.items():
            file.writelines(json.dumps(row) + "\n" for row in _MAKERS[table](names, numbers))

    def entities(self, types: Collection[str] = (), min_count: int = 0) -> list[Row]:
        """Those in most documents first, then by mentions. Every known row is among them."""
        found = [appearance for document in self._documents for appearance in document]
        ids = self._row_ids(found)
        members: dict[str, list[Appearance]] = {id: [] for id in self._known.rows}
        for id, appearance in zip(ids, found, strict=True):
            members.setdefault(id, []).append(appearance)
        rows = [
            updated_row(self._known.rows[id], each, self._parted.get(id, ()))
            if id in self._known.rows
            else new_row(id, each)
            for id, each in members.items()
        ]
        rows = [x for x in rows if (x.type in types or not types) and x.n_mentions >= min_count]
        kept = {row.id for row in rows}
        self._ids = {i: id for i, id in enumerate(ids) if id in kept}
        return sorted(rows, key=lambda x: (-x.n_documents, -x.n_mentions, x.name, x.id))

    def _row_ids(self, found: list[Appearance]) -> list[str]:
        """What no known row claims goes with the rest of its entity, or else gets a new row."""
        identities = join(self._documents)
        homes: defaultdict[Identity, set[str]] = defaultdict(set)
        for identity, home in zip(identities, self._homes, strict=True):
            if home:
                homes[identity].add(home)
        ids: dict[Identity, str] = {}
        taken = set(self._known.rows)
        numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
        homeless = {x for x, home in zip(identities, self._homes, strict=True) if not home}
        for identity in sorted(homeless, key=lambda x: (not x.link, x)):
            id = identity.id
            # The link of a row that is left without it has been taken away.
            if not identity.link and len(homes[identity]) == 1:
                [id] = homes[identity]
            elif identity.link or id not in self._known.rows:  # or its row has been renamed
                while id in taken:
                    id = f"{identity.id} #{next(numbers[identity.id])}"
            ids[identity] = id
            taken.add(id)
        chosen = [home or ids[x] for x, home in zip(identities, self._homes, strict=True)]
        self._report_contested(
            x for x, id in zip(found, chosen, strict=True) if id not in self._known.rows
        )
        return chosen

    def _report_contested(self, homeless: Iterable[Appearance]) -> None:
        claims = {x.name: self._known.claimants(x.name, x.type) for x in homeless}
        for name, ids in claims.items():
            if len(ids) > 1:
                rows = ", ".join(map(repr, nsmallest(_MAX_SHOWN, ids)))
                warnings.warn(
                    f"{name!r} is a name of {len(ids)} known rows ({rows}), and no type or link "
                    "decides, so it has a new row; leave the name in only one",
                    stacklevel=1,
                )

    def mentions(self) -> Iterator[MentionRow]:
        for number, row in self._rows("mentions"):
            if number in self._ids:
                yield MentionRow(*row)._replace(entity=self._ids[number])

    def quotations(self) -> Iterator[QuotationRow]:
        """All of them. A speaker who is not in the table of entities has no id."""
        for number, row in self._rows("quotations"):
            yield QuotationRow(*row)._replace(entity=self._ids.get(number, ""))

    def pairs(self) -> list[PairRow]:
        weights: Counter[tuple[str, ...]] = Counter()
        for pairs in self._rows("pairs"):
            ids = ([self._ids[i] for i in pair if i in self._ids] for pair in pairs)
            weights.update({tuple(sorted(pair)) for pair in ids if len(set(pair)) == 2})
        rows = (PairRow(source, target, n) for (source, target), n in weights.items())
        return sorted(rows, key=lambda row: (-row.weight, row))

    def _rows(self, table: str) -> Iterator[Any]:
        self._waiting[table].seek(0)
        return map(json.loads, self._waiting[table])
