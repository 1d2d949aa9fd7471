"""The options and the output file that the commands on annotated corpora share."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from ..errors import InputError

Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A file; without it, standard output.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]
AceLinks = Annotated[
    Path | None, typer.Option(help="The file of Wikipedia links for ACE 2005 documents.")
]


@contextmanager
def writing(path: Path | None, overwrite: bool) -> Iterator[io.TextIOWrapper]:
    """UTF-8 text, with bytes under `.buffer`. A file appears only once it is whole."""
    from ..storage import replacing

    with ExitStack() as stack:
        file: IO[bytes] | Any
        if path is None or path == Path("-"):
            file = sys.stdout.buffer
        elif path.is_dir():
            raise InputError(f"{path}: this is a folder; give -o the name of a file")
        elif path.is_file() and not overwrite:
            raise InputError(f"{path}: it exists; pass --overwrite to replace it")
        else:
            is_device = path.exists() and not path.is_file()
            target = path if is_device else stack.enter_context(replacing(path))
            file = stack.enter_context(target.open("wb"))
            if path.suffix.lower() == ".gz":
                file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
        text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        try:
            yield text
        finally:
            text.detach()
