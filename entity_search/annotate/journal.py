"""An output that survives being stopped at any moment.

Until it is whole, it grows in the folder OUT.partial:

    settings   what the run was asked to do; the folder holds a run only once this exists
    data       the format's opening, then each document's piece
    journal    an entry for each piece: its length, and a digest of it and of its input document
    sources    the ledger so far
    extends    exists if the run adds to a finished output, rather than replacing it

A piece counts only if its entry is whole and its digest is right, so no write needs to reach
the disk in any order. At the end the ledger is renamed to "ledger". From then on the output
counts as whole, and if the two are not both moved into place, the next run does that first.
"""

import hashlib
import os
import shutil
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import InputError
from .job import Result
from .layouts import Layout
from .ledger import Ledger, Origin, checksum, ledger_path

_ENTRY = struct.Struct("<Q?32s")
_FILES = frozenset("lock settings settings.new data journal merged extends sources ledger".split())


class Entry(NamedTuple):
    length: int
    failed: bool  # the document could not be annotated, so its piece is empty
    digest: bytes


def partial_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


class Journal:
    """Call `recall` for each document until it gives None, then `cut`, `add` for each of the
    rest, and `finish`.

    `work` is whatever a piece is made from, and is known by its repr.
    """

    def __init__(self, path: Path, layout: Layout, *files: FileIO) -> None:
        self._path, self._layout = path, layout
        self._data, self._entries, self._sources = files
        self._write(self._data, layout.opening())
        # The sizes of the data and the journal, up to the last piece recalled.
        self._kept = self._data.tell(), 0
        self.extends = (partial_folder(path) / "extends").exists() and path.exists()

    def recall(self, work: object, origin: Origin) -> Entry | None:
        """The entry that an earlier run left for this document, if its piece is intact."""
        entry, piece = self._next()
        if not entry or entry != _entry(work, piece, entry.failed):
            return None
        self._kept = self._data.tell(), self._entries.tell()
        self._note(origin, entry)
        return entry

    def cut(self) -> None:
        """Drop whatever an earlier run left after the last piece recalled."""
        for file, size in zip((self._data, self._entries), self._kept, strict=True):
            file.truncate(file.seek(size))

    def add(self, work: object, origin: Origin, result: Result) -> None:
        entry = _entry(work, result.piece, bool(result.fault))
        self._write(self._data, result.piece)
        self._write(self._entries, _ENTRY.pack(*entry))
        self._note(origin, entry)

    def finish(self, ledger: Ledger) -> None:
        folder, whole = partial_folder(self._path), "data"
        with _writing(self._path):
            if not self._layout.concatenates:
                whole = "merged"
                (folder / whole).write_bytes(self._layout.merge(self._pieces()))
            ledger.checksum = checksum(folder / whole)
            self._write(self._sources, ledger.line().encode())
            self._data.close()
            self._sources.close()
            for name in (whole, "sources"):
                with open(folder / name, "r+b") as file:
                    os.fsync(file.fileno())
            os.replace(folder / "sources", folder / "ledger")
        _move_into_place(self._path)

    def abandon(self) -> None:
        (partial_folder(self._path) / "settings").unlink()

    def _note(self, origin: Origin, entry: Entry) -> None:
        if not entry.failed:
            self._write(self._sources, origin._replace(size=entry.length).line().encode())

    def _next(self) -> tuple[Entry | None, bytes]:
        packed = self._entries.read(_ENTRY.size)
        entry = Entry(*_ENTRY.unpack(packed)) if len(packed) == _ENTRY.size else None
        if entry is None or entry.length > os.fstat(self._data.fileno()).st_size:
            return None, b""
        return entry, self._data.read(entry.length)

    def _pieces(self) -> Iterator[bytes]:
        self._entries.seek(0)
        self._data.seek(len(self._layout.opening()))
        return (piece for _, piece in iter(self._next, (None, b"")) if piece)

    def _write(self, file: FileIO, data: bytes) -> None:
        rest = memoryview(data)
        with _writing(self._path):
            while rest:
                rest = rest[file.write(rest) :]


@contextmanager
def open_journal(
    path: Path, layout: Layout, settings: str, *, resume: bool, overwrite: bool
) -> Iterator[Journal]:
    folder = partial_folder(path)
    if folder.exists() and not (folder.is_dir() and _FILES.issuperset(os.listdir(folder))):
        raise InputError(f"{folder}: this is in the way of the unfinished output; move it")
    with _writing(path):
        folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"{path}: another run is writing this output") from error
    try:
        if (folder / "ledger").exists():
            _move_into_place(path)
        _prepare(path, settings, resume, overwrite)
        with ExitStack() as stack:
            modes = {"data": "r+", "journal": "r+", "sources": "w"}
            files = [stack.enter_context(FileIO(folder / n, mode)) for n, mode in modes.items()]
            journal = Journal(path, layout, *files)
            try:
                yield journal
            except InputError:  # a run that was refused must not stand in the way of the next
                if not _has_entries(folder):
                    journal.abandon()
                raise
    finally:
        # With nothing done yet, only a run that is to replace an old output needs remembering.
        is_over = not _is_unfinished(folder) or not (_has_entries(folder) or path.exists())
        lock.release()
        if is_over and not (folder / "ledger").exists():
            shutil.rmtree(folder, ignore_errors=True)


def _move_into_place(path: Path) -> None:
    folder = partial_folder(path)
    with _writing(path):
        (folder / "settings").unlink(missing_ok=True)
        if (folder / "merged").exists():
            os.replace(folder / "merged", folder / "data")
        if (folder / "data").exists():
            os.replace(folder / "data", path)
        os.replace(folder / "ledger", ledger_path(path))


def _entry(work: object, piece: bytes, failed: bool) -> Entry:
    source = repr((work, len(piece), failed)).encode()
    return Entry(len(piece), failed, hashlib.sha256(source + piece).digest())


def _is_unfinished(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("settings", "data", "journal"))


def _has_entries(folder: Path) -> bool:
    return (folder / "journal").stat().st_size > 0


def _prepare(path: Path, settings: str, resume: bool, overwrite: bool) -> None:
    """Make the folder ready to be written to."""
    folder = partial_folder(path)
    if _is_unfinished(folder):
        is_same = (folder / "settings").read_text("utf-8", "replace") == settings
        if resume and is_same:
            return
        if not overwrite:
            remedy = "add --resume" if is_same else "give its inputs and settings with --resume"
            raise InputError(
                f"{path}: a run is unfinished; {remedy} to go on, or --overwrite to start anew"
            )
    elif path.exists() and not overwrite and not resume:
        raise InputError(f"{path}: this file exists; add --overwrite to replace it")
    with _writing(path):
        for name in ("settings", "extends", "merged"):
            (folder / name).unlink(missing_ok=True)
        if path.exists() and not overwrite:
            (folder / "extends").touch()
        for name, text in ("data", ""), ("journal", ""), ("settings.new", settings):
            (folder / name).write_text(text, "utf-8")
        os.replace(folder / "settings.new", folder / "settings")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be written ({error.strerror}); mend that, then run again with --resume"
        raise OSError(error.errno, cause, str(path)) from error
