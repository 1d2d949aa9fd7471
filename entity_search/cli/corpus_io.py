"""The output of the commands on corpora: its format, and its file."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..files.endings import stem, suffix
from ..files.opening import read_text
from ..files.outputs import naming, refuse_inputs, replacing
from .messages import say


class Format(StrEnum):
    JSONL = "jsonl"
    SPACY = "spacy"
    CONLLU = "conllu"
    CONLL = "conll"
    CLUSTERS = "clusters"
    BRAT = "brat"
    WEBANNO = "webanno"
    WEBANNO_RELATIONS = "webanno-relations"
    LABEL_STUDIO = "label-studio"
    HTML = "html"
    RESOLVED = "resolved"
    RESOLVED_JSONL = "resolved-jsonl"
    CHUNKS = "chunks"
    SUMMARY = "summary"


_ENDINGS = {f".{name}": Format(name) for name in ("jsonl", "spacy", "conllu", "conll", "html")}
_ENDINGS[".jsonlines"] = Format.CLUSTERS


def choose_format(format: Format | None, output: Path | None, on_terminal: Format) -> Format:
    """`output` is None for standard output. `on_terminal` is the default where that is one."""
    ending, is_terminal = suffix(output) if output else "", not output and sys.stdout.isatty()
    if format is Format.SPACY and is_terminal:
        raise InputError("a DocBin is binary, and not for a terminal: add -o FILE.spacy")
    if format:
        return Format.RESOLVED_JSONL if (format, ending) == ("resolved", ".jsonl") else format
    if ending in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"{output}: this command writes no tables; write a .jsonl file, "
            "and make a table of it with `entity-search index`"
        )
    if ending and ending not in _ENDINGS:
        raise InputError(f"{output}: its ending names no format; pass --format {'|'.join(Format)}")
    return _ENDINGS.get(ending, on_terminal if is_terminal else Format.JSONL)


def is_collection(format: Format, output: Path | None) -> bool:
    """Whether the output is a folder, with files for each document."""
    if format is Format.BRAT and output is None:
        raise InputError("brat has two files for each document: add -o FOLDER")
    is_one_file = output is None or suffix(output) == ".tsv"
    return format is Format.BRAT or (format.startswith("webanno") and not is_one_file)


def write_labelling_configuration(format: Format, output: Path | None) -> None:
    """Label Studio needs one with its tasks. It goes beside them, and has the types in them."""
    from ..formats import label_studio
    from ..formats.files import read_corpus

    if format is not Format.LABEL_STUDIO or output is None or not output.is_file():
        return
    path = output.with_name(f"{stem(output)}.config.xml")
    if path.exists() and not (path.is_file() and label_studio.SIGNATURE in read_text(path)):
        say(f"warning: {path} is not ours, so it was left as it is")
        return
    types = {m.type for document in read_corpus([output]) for m in document.mentions}
    with replacing(path) as new:
        new.write_text(label_studio.configuration(types), "utf-8", "replace")


@contextmanager
def writing(
    path: Path | None, overwrite: bool, corpus: list[Path], *other_inputs: Path | None
) -> Iterator[io.TextIOWrapper]:
    """UTF-8 text, with bytes under `.buffer`. A file appears only once it is whole."""
    from ..formats.files import files_read

    path = None if path == Path("-") else path
    if path and path.is_dir():
        raise InputError(f"{path}: this is a folder; give -o the name of a file")
    if path and path.is_file():
        refuse_inputs(path, chain(files_read(corpus), other_inputs))
        if not overwrite:
            raise InputError(f"{path}: it exists; pass --overwrite to replace it")
    with ExitStack() as stack:
        file: IO[bytes] | Any = sys.stdout.buffer
        if path is None:  # as in ">> corpus.jsonl"
            refuse_inputs(Path("/dev/stdout"), corpus)
        else:
            is_device = path.exists() and not path.is_file()
            target = stack.enter_context(naming(path) if is_device else replacing(path)) or path
            file = stack.enter_context(target.open("wb"))
            if path.suffix.lower() == ".gz":
                file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
        text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        try:
            yield text
        finally:
            text.detach()
