"""What an output was made from, and how. It is kept in a hidden file beside the output.

That file is JSON Lines: an array for each document, and one object for the run.
"""

import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..files.json_lines import json_line
from ..files.storage import check_format

FORMAT = 1
REMEDY = "give the new documents an output of their own, or --overwrite to make this one anew"


class Origin(NamedTuple):
    """One document of an output."""

    id: str
    source: str = ""  # its file, from the output's folder; "" for a pipe
    place: str = ""  # in that file: see `inputs.Found`
    text: str = ""  # a digest
    rest: str = ""  # a digest of all else that it came with
    size: int = 0  # of its piece, in bytes
    name: str = ""  # of its files, in a folder
    checksum: int | None = None  # of its annotation there, as we wrote it

    def line(self) -> str:
        return json_line(self) + "\n"


@dataclass
class Ledger:
    settings: dict[str, Any]  # by the name of the option
    titled: bool = False  # see `Layout`
    checksum: int | None = None  # of the output, if that is one file
    origins: list[Origin] = field(default_factory=list)

    @classmethod
    def of(cls, output: Path) -> "Ledger | None":
        """None if there is none. A line that a crash has cut short counts for nothing."""
        path, run, origins = ledger_path(output), None, []
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            try:
                row = json.loads(line)
            except ValueError:
                continue
            if isinstance(row, dict):
                check_format(row.pop("format", None), FORMAT, path)
                run = row
            else:
                origins.append(row)
        try:
            return cls(**run, origins=[Origin(*row) for row in origins]) if run else None
        except TypeError as error:
            raise InputError(f"{path}: this is damaged or not ours; move it") from error

    def line(self) -> str:
        """That of the run."""
        run = {"settings": self.settings, "titled": self.titled, "checksum": self.checksum}
        return json_line({"format": FORMAT} | run) + "\n"

    def check(self, settings: dict[str, Any], output: Path) -> None:
        if changed := [name for name, x in self.settings.items() if settings.get(name) != x]:
            options = ", ".join(f"--{name.replace('_', '-')}" for name in changed)
            raise InputError(f"{output}: it was made with another {options}; {REMEDY}")


def ledger_path(output: Path) -> Path:
    return output / ".sources" if output.is_dir() else output.with_name(f".{output.name}.sources")


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=10).hexdigest()


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total
