"""The sorted lines of a knowledge base, compressed in blocks so small that a look-up unpacks few.

    blocks (number, data)
    directory (first_keys, dictionary, n_lines, has_own_records)

Lines are in order of key, and then of rank. Each block has `n_lines` of them, deflated with one
preset dictionary. Only the blocks' first keys are held in memory, with the blocks last used.
"""

import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..names.keys import name_key
from . import lines
from .database import Database
from .entries import N_PROBED, Entry, Match, Probe, shared_probe
from .lines import N_POINTER_FIELDS, NEW_FIELD, NEW_LINE
from .titles import title_name

_N_LINES = 48  # more would compress better, and be slower to look up
_MAX_DICTIONARY = 32_000  # bytes: deflate looks back no further
_MAX_UNPACKED = 4000  # blocks, of about 3 KB each
_NO_HEADER = -15  # zlib's `wbits`
_SCHEMA = """
CREATE TABLE main.blocks (number INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE main.directory (first_keys BLOB, dictionary BLOB, n_lines, has_own_records);
"""


def write_blocks(
    db: sqlite3.Connection, every: Iterable[str], sample: Iterable[str], *, has_own_records: bool
) -> None:
    """The lines of `sample` become the dictionary."""
    dictionary = NEW_LINE.join(sample).encode()[:_MAX_DICTIONARY]
    packer = zlib.compressobj(9, wbits=_NO_HEADER, zdict=dictionary)
    every, first_keys = iter(every), list[str]()
    db.executescript(_SCHEMA)
    while block := list(islice(every, _N_LINES)):
        own = packer.copy()
        data = own.compress((NEW_LINE + NEW_LINE.join(block)).encode()) + own.flush()
        db.execute("INSERT INTO main.blocks VALUES (?, ?)", (len(first_keys), data))
        first_keys.append(block[0].partition(NEW_FIELD)[0])
    row = zlib.compress(NEW_LINE.join(first_keys).encode()), dictionary, _N_LINES, has_own_records
    db.execute("INSERT INTO main.directory VALUES (?, ?, ?, ?)", row)


class Blocks:
    def __init__(self, database: Database) -> None:
        self._database, self._unpacked = database, dict[int, str]()
        [(first_keys, self._dictionary, n_lines, has_own)] = database.query(
            "SELECT * FROM directory"
        )
        self._first_keys = zlib.decompress(first_keys).decode().split(NEW_LINE)
        self._n_lines, self.may_have_own_records = max(int(n_lines), 1), bool(has_own)

    def matches(self, key: str, limit: int) -> Iterator[Match]:
        return map(self._match, islice(self._lines_of(key), limit))

    def probe(self, keys: Sequence[str]) -> list[Probe]:
        return list(map(self._probe, keys))

    def get(self, id: str) -> Entry | None:
        for key in (name_key(title_name(id)), lines.id_key(id)):
            homes = (x for x in self._lines_of(key) if len(x) != N_POINTER_FIELDS)
            if entry := next((x for x in map(lines.entry_of, homes) if x.id == id), None):
                return entry
        return None

    def entries(self) -> Iterator[Entry]:
        return (lines.entry_of(x) for x in self._every_line() if len(x) != N_POINTER_FIELDS)

    def aliases(self) -> Iterator[Match]:
        return (self._match(x) for x in self._every_line() if not lines.is_id_key(x[0]))

    def _probe(self, key: str) -> Probe:
        is_name = self._has_line(key, NEW_FIELD)
        may_be_own = is_name and self.may_have_own_records
        is_own = may_be_own and any(x.entry.is_own for x in self.matches(key, N_PROBED))
        return shared_probe(is_name, is_own, self._has_line(f"{key} ", ""))

    def _has_line(self, start: str, ending: str) -> bool:
        """Whether a line has a key that begins with `start`, and `ending` straight after that."""
        after = bisect_left(self._first_keys, start)
        following = self._first_keys[after] + NEW_FIELD if after < len(self._first_keys) else ""
        if following.startswith(start + ending):
            return True
        return after > 0 and NEW_LINE + start + ending in self._block(after - 1)

    def _lines_of(self, key: str) -> Iterator[list[str]]:
        """The fields of each. They may begin in the block before the first that opens with them."""
        opening, first_keys = NEW_LINE + key + NEW_FIELD, self._first_keys
        number = max(bisect_left(first_keys, key) - 1, 0)
        while True:
            for rest in self._block(number).split(opening)[1:]:
                yield [key, *rest.partition(NEW_LINE)[0].split(NEW_FIELD)]
            number += 1
            if number == len(first_keys) or first_keys[number] != key:
                return

    def _every_line(self) -> Iterator[list[str]]:
        for number in range(len(self._first_keys)):
            yield from (line.split(NEW_FIELD) for line in self._block(number).split(NEW_LINE)[1:])

    def _match(self, fields: list[str]) -> Match:
        home = fields
        if len(fields) == N_POINTER_FIELDS:
            number, place = divmod(lines.home_of(fields), self._n_lines)
            home = self._block(number).split(NEW_LINE, place + 2)[place + 1].split(NEW_FIELD)
        entry = lines.entry_of(home)
        return Match(entry, *lines.alias_of(fields, entry))

    def _block(self, number: int) -> str:
        unpacked = self._unpacked
        if number not in unpacked:
            if len(unpacked) >= _MAX_UNPACKED:
                unpacked = self._unpacked = {}  # another thread may be reading the old one
            [(data,)] = self._database.query("SELECT data FROM blocks WHERE number = ?", number)
            unpacker = zlib.decompressobj(_NO_HEADER, self._dictionary)
            unpacked[number] = unpacker.decompress(data).decode()
        return unpacked[number]
