"""Cut the lines of a CSV or TSV file into records, so that a stray quote spoils only its own."""

import csv
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

from .lines import TOO_LONG, OnBadRow, blame

_MAX_CELL = 20_000_000  # characters: a cell may hold a whole document


class Dialect(NamedTuple):
    delimiter: str
    is_spaced: bool = False  # spaces after a delimiter are no part of the next cell

    def reader(self, lines: Iterable[str], *, strict: bool) -> Iterator[list[str]]:
        csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.is_spaced, strict=strict
        )


def records(
    lines: Iterable[str | None],
    first_number: int,
    dialect: Dialect,
    n_columns: int,
    path: Path,
    on_bad_row: OnBadRow,
) -> Iterator[tuple[int, list[str]]]:
    """Each record's cells, with the number of its first line."""
    number, (rest,) = first_number, tee(lines, 1)
    while next(copy(rest), "") != "":
        n_lines = 1  # of a bad record
        with blame(path, number, on_bad_row):
            cells, n_lines = _first_record(rest, dialect, n_columns)
            yield number, cells
        number += len(list(islice(rest, n_lines)))


def _first_record(
    lines: Iterator[str | None], dialect: Dialect, n_columns: int
) -> tuple[list[str], int]:
    """Its cells, and how many lines it takes. `lines` is left where it is.

    Spreadsheets quote a TSV's cells and scripts do not. So there a quote is text if it does not
    close, or if it would join lines that are each a whole row.
    """
    first = next(copy(lines))
    if first is None:
        raise ValueError(TOO_LONG)
    reader = dialect.reader(iter(copy(lines).__next__, None), strict=True)
    try:
        cells, n_lines = next(reader), reader.line_num  # type: ignore[attr-defined]
    except csv.Error as error:
        if dialect.delimiter != "\t":
            raise ValueError(
                f"a quoted cell is not closed properly ({error}); "
                'write a quote inside a quoted cell as ""'
            ) from error
        return _unquoted(first), 1
    if dialect.delimiter == "\t" and n_lines > 1:
        filled = [line for line in islice(copy(lines), n_lines) if line and line.strip()]
        if all(len(_unquoted(line)) == n_columns for line in filled):
            if n_columns == 1:
                raise ValueError(
                    f"its quotation mark may be text, or may open a cell of {n_lines} lines; "
                    "add an id column, or save the table as CSV"
                )
            return _unquoted(first), 1
    return cells, n_lines


def _unquoted(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")
