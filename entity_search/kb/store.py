"""A built knowledge base: entities by name and by id."""

import json
import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..files.shipped import shipped_folder
from ..names.keys import name_key
from .blocks import Blocks
from .database import Database, is_ours
from .entries import Entry, Info, Match, Probe
from .format_1 import Format1
from .records import Record

BUNDLED = "bundled"
_RARE = 0.01  # as a share of the uses of a name's commonest meaning
_MAX_RECENT = 8192  # names whose matches are remembered


def bundled_kb() -> Path:
    return shipped_folder() / "kb" / "wikipedia.kb"


def kb_path(name: str | os.PathLike[str]) -> Path:
    """The word "bundled" names the bundled knowledge base, unless it names a file here."""
    path = Path(name).expanduser()
    return bundled_kb() if path == Path(BUNDLED) and not path.is_file() else path


class KnowledgeBase:
    """It may be shared by threads, forked and pickled."""

    def __init__(self, source: Path | bytes) -> None:
        database = self._database = Database(source)
        self._recent: dict[tuple[str, int, float], list[Match]] = {}
        with database:
            stored = json.loads(database.query("SELECT json FROM info")[0][0])
            self._quantiles: list[int] = stored.pop("quantiles")
            self.info = Info(**stored)
            _check_info(self.info, self._quantiles)
            self._index = Format1(database, len(self)) if database.format == 1 else Blocks(database)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "KnowledgeBase":
        """A file, or "bundled"."""
        return cls(kb_path(path).absolute())

    @classmethod
    def from_bytes(cls, data: bytes) -> "KnowledgeBase":
        return cls(bytes(data))

    def to_bytes(self) -> bytes:
        return self._database.to_bytes()

    def stored(self) -> bytes | Path:
        """Its file, as long as that is still the one in use; or else its bytes."""
        return self._database.stored()

    @property
    def path(self) -> Path | None:
        return self._database.path

    def __len__(self) -> int:
        return self.info.n_entities

    def __reduce__(self) -> tuple[type, tuple[Path | bytes]]:
        return type(self), (self._database.source,)

    def lookup(self, name: str, limit: int = 20) -> list[Match]:
        """The entities with this name, by alias count and then by popularity.

        They are stored in that order, so the cost does not grow with the name's ambiguity.
        """
        return self._matches(name, limit, 0)

    def usual_meanings(self, name: str, limit: int) -> list[Match]:
        """The same, less the very rare ones. A user's record may have no count, and is not rare."""
        return self._matches(name, limit, 0 if self.may_have_own_records else _RARE)

    def _matches(self, name: str, limit: int, min_share: float) -> list[Match]:
        asked, recent = (name_key(name), limit, min_share), self._recent
        if asked not in recent:
            if len(recent) >= _MAX_RECENT:
                recent = self._recent = {}
            with self._database:
                recent[asked] = list(_common(self._index.matches(*asked[:2]), min_share))
        return list(recent[asked])

    def probe(self, keys: Sequence[str]) -> list[Probe]:
        """What is known of each of many keys."""
        with self._database:
            return self._index.probe(keys)

    @cached_property
    def may_have_own_records(self) -> bool:
        with self._database:
            return self._index.may_have_own_records

    def get(self, id: str) -> Entry | None:
        with self._database:
            return self._index.get(id)

    def popularity(self, count: int) -> float:
        """The share of entities with a lower count, ties counting half; NaN without counts."""
        if not self._quantiles:
            return math.nan
        ranks = bisect_left(self._quantiles, count) + bisect_right(self._quantiles, count)
        return ranks / (2 * len(self._quantiles))

    def records(self) -> Iterator[Record]:
        """Stream the contents: each entity, then each alias as a record without a name."""
        with self._database:
            for entry in self._index.entries():
                yield Record(*entry)
            for entry, alias, count in self._index.aliases():
                yield Record(entry.id, aliases=[(alias, count)])


def check_replaceable(path: Path) -> None:
    """Only a knowledge base of ours, or an empty file, may be written over."""
    if path.is_file():
        with path.open("rb") as file:
            header = file.read(100)
        if not header or is_ours(header):
            return
    if path.exists():
        raise InputError(f"{path}: this exists and is not a knowledge base; choose another name")


def _common(matches: Iterator[Match], min_share: float) -> Iterator[Match]:
    """A name that has never been counted is taken to have half a use."""
    most = 0
    for match in matches:
        most = max(most, match.count)
        if match.count + 0.5 < min_share * most:
            return
        yield match


def _check_info(info: Info, quantiles: list[int]) -> None:
    counts = [info.n_entities, info.n_aliases, *info.types.values(), *quantiles]
    if not all(0 <= count < math.inf for count in counts) or not isinstance(info.n_entities, int):
        raise ValueError("a count in its summary")
    if not info.n_entities or not all(isinstance(source, str) for source in info.sources):
        raise ValueError("its summary")
