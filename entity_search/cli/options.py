"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

from ..files.opening import assuming
from ..settings import SCHEMES
from .corpus_io import Format


def _assume(context: typer.Context, encoding: str | None) -> None:
    """A command only needs the parameter: the option does its work as it is parsed."""
    if encoding:
        context.with_resource(assuming(encoding))


Encoding = Annotated[
    str | None,
    typer.Option(
        help="Of the files that are not in Unicode, such as windows-1250.",
        show_default="windows-1252",
        callback=_assume,
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="A file, or a folder for brat and webanno; else standard output."
    ),
]
OutputFormat = Annotated[
    Format | None,
    typer.Option(help=f"One of {', '.join(Format)}. If unset, the output's ending decides."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]
Nominals = Annotated[
    bool, typer.Option("--nominals", help="In resolved text, replace 'the potter' too.")
]
MinConfidence = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="In resolved text, make only edits that are this sure."),
]
OncePerSentence = Annotated[
    bool, typer.Option("--once-per-sentence", help="In resolved text, one name a sentence will do.")
]
KeepQuotations = Annotated[
    bool, typer.Option("--keep-quotations", help="In resolved text, leave quotations as they are.")
]
MaxChars = Annotated[
    int | None, typer.Option(min=1, help="The length of a chunk, at most.", show_default="1000")
]
Scheme = Annotated[
    str | None, typer.Option(metavar="|".join(SCHEMES), help="Restate the entities in this scheme.")
]
AceLinks = Annotated[
    Path | None, typer.Option(help="The file of Wikipedia links for ACE 2005 documents.")
]
