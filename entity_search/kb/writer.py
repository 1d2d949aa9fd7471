"""Merge records into a knowledge base's file. SQLite sorts on disk, so memory stays bounded."""

import json
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import combinations, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..files.lines import OnBadRow, stop
from ..files.outputs import replacing
from ..names.keys import name_key
from .aliases import derived_names
from .blocks import write_blocks
from .clashes import may_be_one
from .database import APPLICATION_ID, FORMAT
from .entries import Entry, Info
from .lines import home_key, home_line, id_key, is_id_key, pointer_line, storable
from .records import Record
from .sources.parallel import Progress
from .store import check_replaceable

CACHE_KIB = 64_000  # of each database, and of each sort
_BATCH = 10_000
_N_QUANTILES = 1000
_N_SAMPLED = 600  # lines, which fill the dictionary
_DERIVED = -1  # in place of an alias's source
_STAGING = """
CREATE TABLE staged.records (id, name, type, description, count, url, qid, source, line);
CREATE TABLE staged.entities (id, name, type, description, count, url, qid, home);
CREATE TABLE staged.aliases (id, key, alias, count, is_name, source, line);
CREATE TABLE staged.first_lines (source, id, line, PRIMARY KEY (source, id)) WITHOUT ROWID;
CREATE TABLE staged.homes (entity INTEGER PRIMARY KEY, line);
"""
# With one max(), SQLite takes the other bare columns from the row that has the maximum. So each
# entity keeps its commonest spelling of a key: its own name in a tie, or else the first given.
_SORT_LINES = """
CREATE UNIQUE INDEX staged.ids ON entities (id);
CREATE TABLE staged.lines AS SELECT key, alias, total, entity, is_home FROM (
    SELECT key, e.rowid AS entity, alias, sum(a.count) AS total, e.count AS popularity,
        key = home AS is_home, max(2 * a.count + is_name)
    FROM staged.aliases a CROSS JOIN staged.entities e ON e.id = a.id
    GROUP BY key, entity
) ORDER BY key, total DESC, popularity DESC, entity;
INSERT INTO staged.homes SELECT entity, rowid - 1 FROM staged.lines WHERE is_home;
"""
_READ_LINES = """
SELECT key, alias, total, h.line, id, name, type, description, count, url, qid
FROM staged.lines l CROSS JOIN staged.homes h ON h.entity = l.entity
LEFT JOIN staged.entities e ON e.rowid = CASE WHEN is_home THEN l.entity END
WHERE l.rowid % ? = 0 ORDER BY l.rowid
"""


class _Staged(NamedTuple):
    record: Record
    source: int


@contextmanager
def scratch_database(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """For a source to sort in. It is deleted once it has served."""
    with closing(_connect(path)) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {schema}")
        yield db
    path.unlink()


@contextmanager
def writing(path: Path, progress: Progress, on_bad_row: OnBadRow = stop) -> Iterator["Writer"]:
    """`path` changes only once the block has ended well."""
    check_replaceable(path)
    try:
        with replacing(path) as new, closing(_connect(new)) as db:
            yield Writer(db, new.parent, progress, on_bad_row)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"{path}: cannot be written ({error}); check the space there and in TMPDIR"
        ) from error


def _connect(path: Path) -> sqlite3.Connection:
    """A database that is thrown away after a failure needs no journal."""
    connection = sqlite3.connect(path)
    connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{CACHE_KIB}")
    return connection


class Writer:
    """Collects the sources in a staging file in `folder`, and then merges them into `db`."""

    def __init__(
        self, db: sqlite3.Connection, folder: Path, progress: Progress, on_bad_row: OnBadRow
    ) -> None:
        self._db, self._progress, self._on_bad_row = db, progress, on_bad_row
        self.scratch = folder / "source"  # a place for its `scratch_database`
        self.credits: list[str] = []
        self._labels: list[str] = []
        self._guessing: set[int] = set()  # the sources whose names are guesses
        self._n_clashes, self._first_clash = 0, ""
        db.execute("ATTACH ? AS staged", (str(folder / "staged"),))
        db.executescript(
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            "PRAGMA staged.journal_mode = OFF; PRAGMA staged.synchronous = OFF;"
            f"PRAGMA staged.cache_size = -{CACHE_KIB}; CREATE TABLE info (json TEXT);{_STAGING}"
        )

    def add(
        self,
        records: Iterable[Record],
        label: str,
        credits: Sequence[str] = (),
        *,
        guesses_names: bool = False,
    ) -> None:
        """`label` names the source in messages."""
        self.credits += credits
        source = len(self._labels)
        self._labels.append(label)
        records = (record for record in records if not self._is_repeat(record, source))
        if guesses_names:
            self._guessing.add(source)
        n_records = 0
        while batch := list(islice(records, _BATCH)):
            n_records += len(batch)
            self._progress(f"{label}: {n_records:,} records")
            self._db.executemany(
                "INSERT INTO staged.records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                ((*_fields(record), source, record.line) for record in batch if any(record[1:7])),
            )
            self._stage_aliases(
                (storable(record.id), key, alias, count, False, source, record.line)
                for record in batch
                for given, count in record.aliases
                if (key := name_key(alias := storable(given)))
            )

    def finish(self) -> Info:
        self._progress("merging entities")
        self._merge_entities()
        if self._n_clashes:
            raise InputError(
                f"{self._first_clash}; ids that clash so: {self._n_clashes:,}. Sources are merged "
                "by id, so give other entities other ids; if these are one, give either name as "
                "an alias of the other"
            )
        self._progress("sorting aliases")
        self._db.executescript(_SORT_LINES)
        info = self._info()
        self._warn_of_unknown_ids()
        stored = {**info._asdict(), "quantiles": self._quantiles(info.n_entities)}
        self._db.execute("INSERT INTO info VALUES (?)", (json.dumps(stored),))
        self._progress("compressing")
        own = "SELECT 1 FROM staged.entities WHERE NOT instr(url, '.wikipedia.org/') LIMIT 1"
        sample = self._lines(every=max(info.n_aliases // _N_SAMPLED, _N_SAMPLED))
        has_own_records = bool(self._db.execute(own).fetchall())
        write_blocks(self._db, self._lines(every=1), sample, has_own_records=has_own_records)
        self._db.commit()
        return info

    def _is_repeat(self, record: Record, source: int) -> bool:
        """Of one table's entities with the same id, the first counts."""
        if not (record.line and record.name):
            return False
        id = storable(record.id)
        insert = "INSERT OR IGNORE INTO staged.first_lines VALUES (?, ?, ?)"
        if self._db.execute(insert, (source, id, record.line)).rowcount:
            return False
        query = "SELECT line FROM staged.first_lines WHERE source = ? AND id = ?"
        [(first_line,)] = self._db.execute(query, (source, id))
        self._on_bad_row(
            f"{self._labels[source]}, line {record.line}: the id {id!r} is already on line "
            f"{first_line}; give each entity one row, with its other names as aliases"
        )
        return True

    def _stage_aliases(self, rows: Iterable[tuple[Any, ...]]) -> None:
        self._db.executemany("INSERT INTO staged.aliases VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def _merge_entities(self) -> None:
        for entry, names in self._merged():
            home = home_key(entry.id, entry.name)
            self._db.execute(
                "INSERT INTO staged.entities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*entry, home)
            )
            keyed = [(name_key(name), name) for name in names]
            keyed += [(home, entry.name)] if is_id_key(home) else []
            self._stage_aliases(
                (entry.id, key, name, 0, name == entry.name, _DERIVED, 0)
                for key, name in keyed
                if key
            )

    def _merged(self) -> Iterator[tuple[Entry, list[str]]]:
        """Counts add up; any other field comes from the first source that has it.

        With each entity come every source's name for it, and the names derived from those.
        """
        rows = self._db.execute("SELECT * FROM staged.records ORDER BY id, rowid")
        staged = (_Staged(Record._make((*row[:7], (), row[8])), row[7]) for row in rows)
        for id, same_id in groupby(staged, lambda each: each.record.id):
            group = list(same_id)
            records = [each.record for each in group]
            _, name, type, description, count, url, qid = records[0][:7]
            if len(records) > 1:
                self._count_clash(group)
                name, type, description, url, qid = (
                    next(filter(None, (getattr(record, field) for record in records)), "")
                    for field in ("name", "type", "description", "url", "qid")
                )
                count = sum(record.count for record in records)
            if name:
                entry = Entry(id, name, type.upper(), description, count, url, qid)
                given = dict.fromkeys(record.name for record in records if record.name)
                yield entry, [x for full in given for x in (full, *derived_names(full, entry.type))]

    def _count_clash(self, group: list[_Staged]) -> None:
        """If two sources give this one id to different entities."""
        named = {x.source: x for x in group if x.record.name and x.source not in self._guessing}
        for one, other in combinations(named.values(), 2):
            if may_be_one(one.record, other.record) or self._is_alias(one) or self._is_alias(other):
                continue
            message = f"the id {one.record.id!r} is {self._shown(one)}, but {self._shown(other)}"
            self._first_clash = self._first_clash or message
            self._n_clashes += 1
            return

    def _is_alias(self, each: _Staged) -> bool:
        """Whether any source but its own gives this name as an alias. Few builds need the index."""
        self._db.execute("CREATE INDEX IF NOT EXISTS staged.given ON aliases (id, key)")
        query = "SELECT 1 FROM staged.aliases WHERE id = ? AND key = ? AND source NOT IN (?, ?)"
        values = each.record.id, name_key(each.record.name), each.source, _DERIVED
        return self._db.execute(query, values).fetchone() is not None

    def _shown(self, each: _Staged) -> str:
        type = f" ({each.record.type})" if each.record.type else ""
        line = f", line {each.record.line}" if each.record.line else ""
        return f"{each.record.name!r}{type} in {self._labels[each.source]}{line}"

    def _info(self) -> Info:
        by_type = "SELECT type, count(*) FROM staged.entities GROUP BY 1 ORDER BY 2 DESC"
        types = dict(self._db.execute(by_type))
        if not types:
            raise InputError(
                f"{', '.join(self._labels)}: no entities; at least one source must name some"
            )
        n_aliases, most = self._db.execute(
            "SELECT count(*), max(total) FROM staged.lines WHERE substr(key, 1, 1) != ?",
            (id_key(""),),
        ).fetchone()
        credits = list(dict.fromkeys(self.credits))
        return Info(sum(types.values()), n_aliases, bool(most), types, credits)

    def _lines(self, every: int) -> Iterator[str]:
        for key, alias, count, home, *entry in self._db.execute(_READ_LINES, (every,)):
            if entry[0] is None:
                yield pointer_line(key, alias, count, home)
            else:
                yield home_line(key, alias, count, Entry(*entry))

    def _warn_of_unknown_ids(self) -> None:
        for source, n_aliases, line, id in self._db.execute(
            "SELECT source, count(*), min(line), id FROM staged.aliases "
            "WHERE line > 0 AND id NOT IN (SELECT id FROM staged.entities) GROUP BY source"
        ).fetchall():
            warnings.warn(
                f"{self._labels[source]}, line {line}: no entity has the id {id!r}; "
                f"aliases left out for that reason: {n_aliases:,}",
                stacklevel=4,
            )

    def _quantiles(self, n_entities: int) -> list[int]:
        quantiles: list[int] = []
        n_seen = 0
        for count, n in self._db.execute(
            "SELECT count, count(*) FROM staged.entities GROUP BY 1 ORDER BY 1"
        ):
            n_seen += n
            quantiles += [count] * (round(_N_QUANTILES * n_seen / n_entities) - len(quantiles))
        return quantiles if count else []


def _fields(record: Record) -> list[Any]:
    return [storable(field) if isinstance(field, str) else field for field in record[:7]]
