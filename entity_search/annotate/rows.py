"""Documents from the rows of a table: one field is the text, and the others pass through."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.json_lines import json_rows
from ..files.lines import OnBadRow, blame
from ..files.tables import read_table
from .items import Text

_SEE_OPTIONS = "; see --text-field and --id-field"


@dataclass(frozen=True)
class Fields:
    text: str = "text"
    id: str | None = None  # None: "id" if there is one, else the row's number

    @property
    def required(self) -> list[str]:
        return [self.text] if self.id is None else [self.text, self.id]

    def settings(self) -> dict[str, str | None]:
        return {"text_field": self.text, "id_field": self.id}


class Rows:
    """The rows of one table. They are numbered from 1, the bad ones too."""

    def __init__(self, label: Path | str, name: str, fields: Fields, skip: OnBadRow) -> None:
        self._label, self._name, self._fields, self._skip = label, name, fields, skip
        self._count = 0

    def of_table(self, path: Path) -> Iterator[Text]:
        optional = ["id"] if self._fields.id is None else []
        try:
            for number, row in read_table(
                path, self._fields.required, optional, on_bad_row=self._bad
            ):
                yield from self._texts(number, row)
        except InputError as error:
            if self._count:
                raise InputError(f"{error}; the rest of the file was not read") from error
            raise InputError(f"{error}{_SEE_OPTIONS * ('no column' in str(error))}") from error
        if not self._count:
            raise InputError(f"{path}: it has a header but no rows")

    def of_json(self, lines: Iterable[str | None]) -> Iterator[Text]:
        """Where no row has the fields, that is one fault and not one for each row."""
        waiting: list[str] | None = []  # the faults before the first row that has the fields
        for number, row in json_rows(lines, self._label, self._bad):
            if missing := [field for field in self._fields.required if field not in row]:
                found = ", ".join(repr(key[:30]) for key in list(row)[:12]) or "none"
                fault = f"{self._label}, line {number}: no field {missing[0]!r}; found {found}"
                self._count += 1
                (self._skip if waiting is None else waiting.append)(fault)
                continue
            for fault in waiting or ():
                self._skip(fault)
            waiting = None
            yield from self._texts(number, row)
        if waiting:
            raise InputError(waiting[0] + _SEE_OPTIONS)
        if not self._count:
            raise InputError(f"{self._label}: the file is empty")

    def _bad(self, message: str) -> None:
        self._count += 1
        self._skip(message)

    def _texts(self, number: int, row: dict[str, Any]) -> list[Text]:
        """The row's document, or none."""
        self._count += 1
        with blame(self._label, number, self._skip):
            return [_text(row, self._fields, f"{self._name}:{self._count}")]
        return []


def _text(row: dict[str, Any], fields: Fields, default_id: str) -> Text:
    text, id = row[fields.text], row.get(fields.id or "id")
    if not isinstance(text, str):
        raise ValueError(f"{fields.text!r} must be a string, not {json.dumps(text)[:40]}")
    meta = {key: value for key, value in row.items() if key not in (fields.text, fields.id or "id")}
    if isinstance(meta.get("meta"), dict):
        meta = meta.pop("meta") | meta
    id = "" if id is None else str(id).strip()
    return Text(id or default_id, text, meta)
