"""`entity-search convert`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..files.opening import STDIN
from . import options
from .corpus_io import Format, choose_format, is_collection, write_labelling_configuration, writing
from .messages import BadRows

if TYPE_CHECKING:
    from ..annotate.layouts import Layout
    from ..text.document import Document


def convert(
    context: typer.Context,
    inputs: Annotated[list[Path], typer.Argument(help="Corpus files, folders or -.")],
    output: options.Output = None,
    format: options.OutputFormat = None,
    nominals: options.Nominals = False,
    min_confidence: options.MinConfidence = None,
    once_per_sentence: options.OncePerSentence = False,
    keep_quotations: options.KeepQuotations = False,
    max_chars: options.MaxChars = None,
    ace_links: options.AceLinks = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write annotated documents in another format, as a page or as resolved text."""
    from ..annotate.layouts import Layout, Resolving
    from ..formats.collections import Collection
    from ..formats.files import files_read, read_corpus
    from ..formats.losses import Losses

    output = None if output == STDIN else output
    format = choose_format(format, output, Format.JSONL)
    layout = Layout(format.value, Resolving.of(format, context.params))
    bad_rows = BadRows()
    corpus = read_corpus(inputs, ace_links=ace_links, on_bad_row=bad_rows)
    documents = _checked(corpus, layout, needs_confidences=bool(min_confidence))
    if is_collection(format, output) and output:
        read = chain(files_read(inputs), [ace_links])
        collection = Collection(output, format.value, read, overwrite=overwrite)
        for document in documents:
            collection.add(collection.name(document.id), document)
        collection.finish()
    else:
        losses = Losses()
        with writing(output, overwrite, inputs, ace_links) as file:
            layout, documents = layout.fit(documents)
            for data in layout.output(layout.piece(document, losses) for document in documents):
                file.buffer.write(data)
        losses.warn_of_writing(format)
        write_labelling_configuration(format, output)
    bad_rows.exit_if_any()


def _checked(
    documents: Iterable["Document"], layout: "Layout", needs_confidences: bool
) -> Iterator["Document"]:
    """A document that has no confidences would get every edit, whatever the threshold."""
    resolving, is_cut = layout.resolving, layout.format == Format.CHUNKS
    for document in documents:
        layout.warn_if_left_out(document.id, len(document))
        if needs_confidences and not document.has_confidences():
            parts = resolving.parts(document) if is_cut else [resolving.whole(document)]
            if any(part.edits for part in parts):
                raise InputError(
                    f"document {document.id} has no confidences for --min-confidence to go by; "
                    "they last only in the jsonl or spacy file that `annotate` wrote"
                )
        yield document
