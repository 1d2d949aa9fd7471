"""`entity-search convert`."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .corpus_io import AceLinks, Output, Overwrite, writing

if TYPE_CHECKING:
    from ..formats.document import Document


class Format(StrEnum):
    jsonl = "jsonl"
    conllu = "conllu"
    conll = "conll"
    spacy = "spacy"


def convert(
    inputs: Annotated[list[Path], typer.Argument(help="Corpus files, folders or -.")],
    output: Output = None,
    format: Annotated[
        Format | None, typer.Option(help="If not given, by the output's ending, or else jsonl.")
    ] = None,
    ace_links: AceLinks = None,
    overwrite: Overwrite = False,
) -> None:
    """Write annotated corpora in another format."""
    from ..formats.files import dumps, read_corpus, to_docbin

    format = format or _format_of(output)
    if format == Format.spacy and output is None and sys.stdout.isatty():
        raise InputError("a DocBin is binary; name a file for it with -o")
    documents = _warning_of_losses(read_corpus(inputs, ace_links=ace_links), format)
    with writing(output, overwrite) as file:
        if format == Format.spacy:
            file.buffer.write(to_docbin(documents).to_bytes())
        else:
            file.writelines(dumps(document, format) for document in documents)


def _format_of(output: Path | None) -> Format:
    from ..formats.text import suffix

    if output is None or output == Path("-"):
        return Format.jsonl
    if suffix(output)[1:] not in list(Format):
        raise InputError(f"{output}: its ending names no format; pass --format {'|'.join(Format)}")
    return Format(suffix(output)[1:])


def _warning_of_losses(documents: Iterable["Document"], format: Format) -> Iterator["Document"]:
    for document in documents:
        if format == Format.conllu and not len(document):
            print(f"{document.id}: left out, since CoNLL-U cannot hold no words", file=sys.stderr)
        yield document
