"""Find the input files, and read their documents one at a time."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files.folders import walk
from ..files.lines import OnBadRow
from ..files.opening import STDIN
from ..files.pipes import pipe_label, pipe_name
from ..formats import brat
from ..formats.files import Twins, corpus_files, detect, files_read
from ..text.document import Document
from .items import MAX_LENGTH, Work
from .reading import read_file, read_pipe
from .rows import Fields

_CLUTTER = frozenset({"thumbs.db", "desktop.ini", *brat.CONFIGURATIONS})
_TOO_LONG = f"a document may have at most {MAX_LENGTH:,} characters; split it"


class Found(NamedTuple):
    work: Work
    file: Path | None  # None for a pipe
    place: str  # "" if it is all of its file; ":3" for a third row without an id; else its id


def _ignore(fault: str) -> None:
    """For a look at the inputs beside the run, which reports their faults."""


class Inputs:
    def __init__(self, paths: Sequence[Path], fields: Fields, outputs: Sequence[Path] = ()) -> None:
        """A folder's files that are, or lie in, one of `outputs` are passed over."""
        self.paths, self.fields = paths, fields
        self.n_opened = 0
        self._outputs = {path.resolve() for path in outputs}
        for path in paths:
            if path != STDIN and not path.exists():
                raise InputError(f"{path}: there is no such file or folder")
        self._root = _common_folder([path for path in paths if path.is_dir() or path.is_file()])

    def count_files(self) -> int:
        return sum(1 for _ in self._files(_ignore))

    def files_read(self) -> Iterator[Path]:
        """Every file that the run opens, annotated texts included."""
        for file in self._files(_ignore):
            yield from [file] if self._has_our_annotation(file) else files_read([file])

    def passes_over(self, output: Path) -> bool:
        """Whether a file would be among the inputs, were it not the output."""
        folders = [path for path in self.paths if path != STDIN and path.is_dir()]
        return any(file.resolve() == output for folder in folders for file in walk(folder))

    def documents(self, skip: OnBadRow) -> Iterator[Found]:
        """Every document in order. `skip` is told of each file or row that cannot be read."""
        twins, named = Twins(), set(self.paths)
        for number, file in enumerate(self._files(skip), 1):
            self.n_opened = number
            try:
                for found in self._read(file, skip):
                    work = found.work
                    if isinstance(work, Document) and found.file and file not in named:
                        twins.check(work, file)
                    if len(work.text) <= MAX_LENGTH:
                        yield found
                    else:
                        which = f", document {work.id}" if found.place else ""
                        skip(f"{pipe_label(file)}{which}: {_TOO_LONG}")
            except InputError as error:
                skip(str(error))

    def read_again(self, file: Path) -> Iterator[Work]:
        with suppress(InputError):
            yield from read_file(file, self._name(file), self.fields, _ignore)

    def _read(self, file: Path, skip: OnBadRow) -> Iterator[Found]:
        if file != STDIN and file.is_file():
            name = self._name(file)
            for work in read_file(file, name, self.fields, skip):
                yield Found(work, file, _place(work.id, name))
        else:
            for work in read_pipe(file, self.fields, skip):
                yield Found(work, None, _place(work.id, pipe_name(file)) or ":1")

    def _files(self, skip: OnBadRow) -> Iterator[Path]:
        for path in self.paths:
            if path == STDIN or not path.is_dir():
                yield path
                continue
            file = None
            try:
                for file in filter(self._is_wanted, walk(path)):
                    if file.is_file():
                        yield file
                    else:
                        skip(f"{file}: not a readable file")
            except InputError as error:
                skip(f"{error}; the rest of {path} was not read")
            else:
                if file is None:
                    skip(f"{path}: there are no files in this folder")

    def _is_wanted(self, file: Path) -> bool:
        if not self._outputs.isdisjoint((file.resolve(), file.resolve().parent)):
            return False
        # brat's, LitBank's and ACE's bring their text along.
        annotation = next(corpus_files([file]))
        is_alone = annotation == file or self._has_our_annotation(file)
        return file.name.lower() not in _CLUTTER and (is_alone or not detect(annotation))

    def _has_our_annotation(self, file: Path) -> bool:
        """As a text has that was annotated in place."""
        annotation = next(corpus_files([file]))
        return annotation != file and annotation.resolve() in self._outputs

    def _name(self, file: Path) -> str:
        return (Path(os.path.relpath(file, self._root)) if self._root else file).as_posix()


def _place(id: str, name: str) -> str:
    return id.removeprefix(name) if id == name or id.startswith(f"{name}:") else id


def _common_folder(paths: Sequence[Path]) -> str | None:
    try:
        return os.path.commonpath([os.path.abspath(p if p.is_dir() else p.parent) for p in paths])
    except ValueError:  # none, or on several drives
        return None
