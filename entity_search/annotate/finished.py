"""Read a finished output back as its pieces, so that a later run can add to it."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..files.json_lines import json_line, parse_object
from ..files.lines import blame, numbered_lines
from ..formats.files import read_corpus
from .items import Finished, Text, Work
from .layouts import Layout
from .ledger import REMEDY, Ledger, Origin, checksum, ledger_path
from .matching import Match, Matcher

_A_LINE_EACH = ("jsonl", "resolved-jsonl")
_JSON_LINES = (*_A_LINE_EACH, "chunks")


class Earlier:
    """The pieces of a finished output, set aside in the file `scratch`."""

    def __init__(
        self, path: Path, layout: Layout, settings: dict[str, Any], scratch: IO[bytes]
    ) -> None:
        ledger = Ledger.of(path)
        if ledger is None:
            raise InputError(
                f"{path}: without {ledger_path(path).name} beside it, which says what it was made "
                f"from and with which model, nothing can be added to it; {REMEDY}"
            )
        ledger.check(settings, path)
        self._layout, self._scratch = layout, scratch
        self.origins: list[Origin] = []
        self._starts: list[int] = []
        self.titled, self.has_changed = ledger.titled, False
        for origin, piece in _pieces(path, ledger, layout):
            self._starts.append(scratch.tell())
            self.origins.append(origin._replace(size=scratch.write(piece)))

    def merged_with(self, matches: Iterable[Match], matcher: Matcher) -> Iterator[Match]:
        """The works, with their earlier piece where that will do. Then, since nothing may be
        lost, the pieces of the documents that are no longer among them."""
        for match in matches:
            if match.earlier is None:
                self.has_changed = True
                yield match
            else:
                self.has_changed |= match.origin != self.origins[match.earlier]
                yield match._replace(work=self._reused(match.work, match.origin, match.earlier))
        for i in matcher.unmatched:
            yield Match(self._finished(i), self.origins[i], i)

    def _reused(self, work: Work, origin: Origin, i: int) -> Work:
        if origin.text != self.origins[i].text:
            return work
        finished = self._finished(i)
        if origin.rest == self.origins[i].rest:
            return finished
        if not (isinstance(work, Text) and self._layout.format in _JSON_LINES):
            return work
        # Only its meta is new, and someone may have corrected its entities.
        rows = map(json.loads, self._layout.unpack(finished.piece).split("\n")[:-1])
        lines = (json_line(row | {"meta": work.meta}) + "\n" for row in rows)
        return replace(finished, piece=self._layout.pack("".join(lines)))

    def _finished(self, i: int) -> Finished:
        self._scratch.seek(self._starts[i])
        return Finished(self.origins[i].id, self._scratch.read(self.origins[i].size))


def _pieces(path: Path, ledger: Ledger, layout: Layout) -> Iterator[tuple[Origin, bytes]]:
    if checksum(path) != ledger.checksum:
        if layout.format not in _A_LINE_EACH:
            raise InputError(f"{path}: it has been changed since it was written; {REMEDY}")
        yield from _edited_lines(path, ledger, layout)
    elif layout.concatenates:
        with path.open("rb") as file:
            file.seek(path.stat().st_size - sum(origin.size for origin in ledger.origins))
            yield from ((origin, file.read(origin.size)) for origin in ledger.origins)
    elif layout.format == "label-studio":
        tasks = (line.rstrip(",").encode() for _, line in numbered_lines(path) if line[:1] == "{")
        yield from zip(ledger.origins, tasks, strict=True)
    else:
        yield from zip(ledger.origins, map(layout.piece, read_corpus([path])), strict=True)


def _edited_lines(path: Path, ledger: Ledger, layout: Layout) -> Iterator[tuple[Origin, bytes]]:
    """Each stays as it is, with whatever someone has done to it."""
    origins: defaultdict[str, deque[Origin]] = defaultdict(deque)
    for origin in ledger.origins:
        origins[origin.id].append(origin)
    for number, line in numbered_lines(path):
        if line.strip():
            with blame(path, number):
                id = str(parse_object(line).get("id"))
            yield origins[id].popleft() if origins[id] else Origin(id), layout.pack(line + "\n")
