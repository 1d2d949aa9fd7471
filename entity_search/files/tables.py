"""Stream the rows of a CSV, TSV or JSON Lines table, as spreadsheets and scripts save them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .delimited import Dialect, records
from .endings import suffix
from .json_lines import json_rows
from .lines import TOO_LONG, OnBadRow, blame, bounded_lines, stop
from .opening import open_text

Row = dict[str, Any]
Column = str | tuple[str, ...]  # a name, or several of which one will do

FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]")  # to a spreadsheet

_N_PREAMBLE = 100  # lines in which the header is sought
_MAX_HEADER = 100_000  # characters
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*(\{|$))')
_FENCE = re.compile(r"\s*(```|~~~)\w*\s*")  # around a table that was pasted from Markdown


def read_table(
    path: Path,
    required: Sequence[Column] = (),
    optional: Sequence[str] = (),
    *,
    trims: bool = False,
    on_bad_row: OnBadRow = stop,
) -> Iterator[tuple[int, Row]]:
    """Yield each row that is not empty, with the number of its first line.

    The header is the first line that has the `required` columns. Those and the `optional` ones
    match in any letter case and come under the caller's spelling; the others keep the header's.
    Cells are strings, but JSON values are left as they are. Spaces that begin a cell are dropped
    with `trims`, or if the header has them too. `trims` also drops the apostrophe that keeps a
    cell from being run as a formula.
    """
    columns = _Columns(required, optional)
    with open_text(path) as file:
        lines = bounded_lines(file)
        start = _preamble(lines)
        first = next((line for line in start if line and not line.isspace()), None)
        if first is None:
            raise InputError(f"{path}: {TOO_LONG if None in start else 'the file is empty'}")
        if _JSON.match(first) or suffix(path) in (".jsonl", ".ndjson"):
            yield from _json_table(chain(start, lines), columns, path, on_bad_row)
            return
        number, dialect, header = _find_header(start, columns, path)
        with blame(path, number):
            names = columns.rename(header)
        dialect = dialect._replace(is_spaced=dialect.is_spaced or trims)
        rest = chain(start[number:], lines)
        for line, cells in records(rest, number + 1, dialect, len(names), path, on_bad_row):
            cells = list(map(_unguarded, cells)) if trims else cells
            if not _is_padding(cells, header):
                with blame(path, line, on_bad_row):
                    yield line, columns.row(names, cells)


class _Columns:
    def __init__(self, required: Sequence[Column], optional: Sequence[str]) -> None:
        self._required = [(name,) if isinstance(name, str) else name for name in required]
        self._known = {_fold(name): name for name in chain(*self._required, optional)}

    def missing(self, header: Iterable[str]) -> list[str]:
        found = {self._known.get(_fold(name)) for name in header}
        return [" or ".join(map(repr, one)) for one in self._required if found.isdisjoint(one)]

    def rename(self, header: Sequence[str]) -> list[str]:
        """A second column called "tag" becomes "tag.1", as in pandas."""
        if missing := self.missing(header):
            found = ", ".join(repr(name[:30]) for name in header[:12])
            raise ValueError(f"no column {' and no '.join(missing)}; found {found}")
        names = [self._known.get(_fold(name), name.strip()) for name in header]
        taken, n_seen = set(names), Counter[str]()
        for i, name in enumerate(names):
            if name and n_seen[name]:
                if name in self._known.values():
                    raise ValueError(f"two columns are called {name!r}; rename one")
                while f"{name}.{n_seen[name]}" in taken:
                    n_seen[name] += 1
                names[i] = f"{name}.{n_seen[name]}"
            n_seen[name] += 1
        return names

    def row(self, names: list[str], cells: list[str]) -> Row:
        """A column without a name goes by its number, where it holds anything."""
        if "".join(cells[len(names) :]).strip():
            raise ValueError(
                f"{len(cells)} cells under {len(names)} columns; "
                "put quotes around a cell that holds the delimiter"
            )
        if len(cells) < len(names) and (missing := self.missing(names[: len(cells)])):
            raise ValueError(f"the row ends before its {missing[0]}")
        pairs = zip(names, chain(cells, [""] * len(names)), strict=False)
        return {name or f"column {i}": x for i, (name, x) in enumerate(pairs, 1) if name or x}


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell


def _fold(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").replace("_", " ").casefold().split())


def _preamble(lines: Iterator[str | None]) -> list[str | None]:
    """The first lines, up to one that is too long to be a header."""
    start = []
    for line in islice(lines, _N_PREAMBLE):
        start.append(line)
        if line and len(line) > _MAX_HEADER:
            break
    return start


def _json_table(
    lines: Iterable[str | None], columns: _Columns, path: Path, on_bad_row: OnBadRow
) -> Iterator[tuple[int, Row]]:
    keys, names = None, []
    for number, row in json_rows(lines, path, on_bad_row):
        if list(row) != keys:
            keys = None
            with blame(path, number, on_bad_row):
                names, keys = columns.rename(list(row)), list(row)
        if keys is not None:
            yield number, dict(zip(names, row.values(), strict=True))


def _find_header(
    lines: list[str | None], columns: _Columns, path: Path
) -> tuple[int, Dialect, list[str]]:
    """The number, dialect and cells of the line that is most like the header."""
    delimiters = "\t,;|" if suffix(path) in (".tsv", ".tab") else ",;\t|"
    texts = [(line or "")[:_MAX_HEADER] for line in lines]
    readings = [
        (number, delimiter, next(Dialect(delimiter, True).reader([text], strict=False), []))
        for number, text in enumerate(texts, 1)
        if text.strip(",;\t \r\n") or len(lines) == number
        for delimiter in delimiters
    ]
    number, delimiter, header = min(
        readings, key=lambda r: (len(columns.missing(r[2])), r[0], -len(r[2]))
    )
    return number, Dialect(delimiter, f"{delimiter} " in texts[number - 1]), header


def _is_padding(cells: list[str], header: list[str]) -> bool:
    """An empty row, the header again where two files were joined, or a closing fence."""
    if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
        return True
    return not "".join(cells).strip() or (cells == header and len(header) > 1)
