"""Tell whether one input is a text, a table or a corpus, and read its documents."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ..errors import InputError
from ..files.delimited import Dialect
from ..files.endings import suffix
from ..files.json_lines import parse_object
from ..files.lines import OnBadRow, bounded_lines
from ..files.opening import as_text, open_bytes, open_text
from ..files.pipes import pipe_label, pipe_name, read_from_copy
from ..formats.files import corpus_documents, detect
from ..formats.jsonl import is_annotated, jsonl_documents
from ..formats.losses import Losses
from .documents import document_reader, read_documents
from .items import MAX_LENGTH, Text, Work
from .rows import Fields, Rows

_MARKDOWN = frozenset({".md", ".markdown"})
_TEXT = _MARKDOWN | {".txt", ".text", ".rst"}
_TABLES = frozenset({".csv", ".tsv", ".tab"})
_JSON = frozenset({".jsonl", ".ndjson", ".json"})
_JSON_START = re.compile(r'\ufeff?\s*\{\s*"[^"]*"\s*:')
_ARRAY_START = re.compile(r'\s*\[\s*\{\s*"[^"]*"\s*:')
_N_SAMPLE_ROWS = 4


def read_file(path: Path, name: str, fields: Fields, skip: OnBadRow) -> Iterator[Work]:
    """Of a text that is too long, only enough is read to show that it is."""
    is_named_as_text = suffix(path) in _TEXT | _TABLES | _JSON
    if reader := document_reader(path, is_named_as_text=is_named_as_text):
        yield from read_documents(path, reader, name, skip)
        return
    corpus = detect(path)
    if corpus and (corpus != "jsonl" or fields == Fields()):
        replaced = Losses()  # as all of its annotation is about to be
        yield from corpus_documents([path], skip, replaced)
        return
    rows = Rows(path, name, fields, skip)
    if suffix(path) in _TABLES:
        yield from rows.of_table(path)
        return
    with open_text(path) as file:
        start = "" if suffix(path) in _JSON else file.read(MAX_LENGTH + 1)
    if suffix(path) in _JSON or _is_json(path, start):
        with open_text(path) as file:
            yield from rows.of_json(bounded_lines(file))
    elif _is_table(path, start, fields):
        yield from rows.of_table(path)
    elif suffix(path) == ".xml" or start.startswith("<?xml"):
        raise InputError(f"{path}: this is XML; extract its text, and save that as plain text")
    else:
        yield Text(name, start, markup="markdown" if suffix(path) in _MARKDOWN else "")


def read_pipe(path: Path, fields: Fields, skip: OnBadRow) -> Iterator[Work]:
    """Rows of JSON flow through as they come. All else is read from a copy."""
    name, label = pipe_name(path), pipe_label(path)
    with open_bytes(path) as stream:
        if not _JSON_START.match(stream.peek().decode(errors="replace")):
            yield from read_from_copy(
                path, stream, lambda copy, skip: read_file(copy, name, fields, skip), skip
            )
            return
        lines = bounded_lines(as_text(stream, label))
        first = next(lines)
        if first and is_annotated(first) and fields == Fields():
            yield from jsonl_documents(chain([first], lines), label, name, skip)
        else:
            yield from Rows(label, name, fields, skip).of_json(chain([first], lines))


def _is_json(path: Path, start: str) -> bool:
    """Under a name for plain text, a first line that only begins like JSON is not enough."""
    if _ARRAY_START.match(start):
        return suffix(path) not in _TEXT or start.rstrip().endswith("]")
    if not _JSON_START.match(start):
        return False
    try:
        return suffix(path) not in _TEXT or bool(parse_object(start.partition("\n")[0]))
    except ValueError:
        return False


def _is_table(path: Path, start: str, fields: Fields) -> bool:
    """Where the name's ending does not tell, a named field or a header line does."""
    if suffix(path) not in _TEXT and fields != Fields():
        return True
    lines = start[:100_000].splitlines(keepends=True)
    for delimiter in "\t" if suffix(path) in _TEXT else ",;\t":  # spreadsheets save tables as .txt
        reader = Dialect(delimiter).reader(lines, strict=False)
        header = next(reader, [])
        if len(header) < 2 or fields.text.lower() not in map(str.lower, header):
            continue
        if not any(cell.startswith(" ") for cell in header):
            return True
        # Prose has a space after its commas too, as in "Text, images, and sound".
        rows = list(islice(filter(None, reader), _N_SAMPLE_ROWS))
        is_terse = all(len(cell.split()) == 1 for cell in header)
        return is_terse and bool(rows) and all(len(row) == len(header) for row in rows)
    return False
