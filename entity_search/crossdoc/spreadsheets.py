"""Write tables as JSON, or so that they are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..files.endings import suffix
from ..files.json_lines import json_line
from ..files.tables import FORMULA

_NEGATIVE = re.compile(r"-\d+([.,]\d+)?")


def table_writer(path: Path, delimiter: str = ",") -> Callable[..., None]:
    """One of the two below, by the name's ending. `delimiter` is for a name that says nothing."""
    match suffix(path):
        case "" | ".txt" | ".log":
            return partial(write_table, delimiter=delimiter)
        case ".csv":
            return write_table
        case ".tsv" | ".tab":
            return partial(write_table, delimiter="\t")
        case ".json" | ".jsonl" | ".ndjson" as ending:
            return partial(write_json, as_array=ending == ".json")
    raise InputError(
        f"{path}: a table is written as .csv, which spreadsheets open, or as .tsv, .json or .jsonl"
    )


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], file: IO[str], delimiter: str = ","
) -> None:
    """Lists are joined with "|". A cell that a spreadsheet would run gets an apostrophe first."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)


def write_json(
    header: Sequence[str], rows: Iterable[Sequence[object]], file: IO[str], *, as_array: bool
) -> None:
    """An object for each row, on a line of its own."""
    lines = (json_line(dict(zip(header, row, strict=True))) for row in rows)
    if not as_array:
        file.writelines(f"{line}\n" for line in lines)
        return
    file.write("[")
    file.writelines(f"{',' if i else ''}\n{line}" for i, line in enumerate(lines))
    file.write("\n]\n")


def _cell(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    text = "|".join(str(item) for item in items if item is not None)
    is_formula = FORMULA.match(text) and not _NEGATIVE.fullmatch(text)
    return ("'" if is_formula else "") + text.replace("\r", " ")
