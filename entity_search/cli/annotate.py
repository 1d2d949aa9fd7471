"""`entity-search annotate`: find the entities of texts, tables and corpora."""

import shutil
import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import InputError
from ..files.opening import STDIN
from ..files.outputs import naming, refuse_inputs
from ..settings import Settings
from . import options
from .corpus_io import Format, choose_format, is_collection, write_labelling_configuration
from .messages import progress, say


def annotate(
    context: typer.Context,
    inputs: Annotated[
        list[Path],
        Argument(help="Texts, pages, PDFs, Word files, mail, tables, corpora, folders or -."),
    ],
    output: options.Output = None,
    format: options.OutputFormat = None,
    model: Annotated[str, Option(help="A shipped model's name, or a folder.")] = "default",
    kb: Annotated[Path | None, Option(help="A built KB; the bundled one if unset.")] = None,
    link_threshold: Annotated[
        float, Option(min=0, max=1, help="Keep only links with this much confidence.")
    ] = Settings.link_threshold,
    scheme: options.Scheme = None,
    text_field: Annotated[str, Option(help="The column or JSON field with the text.")] = "text",
    id_field: Annotated[
        str | None, Option(help="The one with the id; if unset, 'id' or the row's number.")
    ] = None,
    markup: Annotated[
        str | None, Option(help="markdown or plain; if unset, each text's own signs decide.")
    ] = None,
    encoding: options.Encoding = None,
    nominals: options.Nominals = False,
    min_confidence: options.MinConfidence = None,
    once_per_sentence: options.OncePerSentence = False,
    keep_quotations: options.KeepQuotations = False,
    max_chars: options.MaxChars = None,
    workers: Annotated[int, Option(min=1, help="Processes, each with its own model.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on, or add new documents.")] = False,
    overwrite: options.Overwrite = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Find the entities of documents, with their mentions, types and links.

    Without -o it prints a summary on a terminal, and JSON Lines to a pipe.
    A bad input is named and skipped, and the exit status is then 1.
    """
    from ..annotate import run
    from ..annotate.inputs import Inputs
    from ..annotate.job import AnalyserSpec, Job, model_files
    from ..annotate.journal import partial_folder
    from ..annotate.layouts import Layout, Resolving
    from ..annotate.pools import open_pool
    from ..annotate.report import Report
    from ..annotate.rows import Fields
    from ..annotate.to_folder import to_folder, written_in
    from ..formats.collections import FORMATS, Collection
    from ..layout.markup import check_markup

    output = None if output in (STDIN, Path("/dev/stdout")) else output
    on_terminal = output is None and sys.stdout.isatty()
    folder = output if format and is_collection(format, output) else None
    if output and output.is_dir() and not folder:
        raise InputError(f"{output}: this is a folder; -o takes the name of one file")
    format = choose_format(format, output, Format.SUMMARY)
    resolving = Resolving.of(format, context.params)
    check_markup(markup)
    file = output.resolve() if output and (output.is_file() or not output.exists()) else None
    if resume and not (file or folder):
        raise InputError("--resume needs the output to be a file: add -o FILE")
    if scheduler and workers > 1:
        raise InputError("--workers counts local processes; leave it out with --scheduler")

    compressed = output is not None and output.suffix.lower() == ".gz"
    width = shutil.get_terminal_size().columns if on_terminal else Layout.width
    layout = (
        Layout("jsonl")
        if folder
        else Layout(format.value, resolving, compressed=compressed, width=width)
    )
    spec = AnalyserSpec.of(model, kb, Settings(link_threshold, scheme=scheme))
    job = Job(spec, layout, markup or "")
    ours = [file, partial_folder(file)] if file else [Path("/dev/stdout")]  # as in "> out.jsonl"
    if folder:  # it may be an input folder, whose texts get their annotation beside them
        input_folders = {x.resolve() for path in inputs for x in (path, path.parent)}
        written = written_in(folder, FORMATS[format]) if resume else []
        ours = written if folder.resolve() in input_folders else [folder]
    sources = Inputs(inputs, Fields(text_field, id_field), ours)
    read = chain(sources.files_read(), model_files(model, kb))
    collection = folder and Collection(folder, format.value, read, overwrite=overwrite)
    if not folder:
        refuse_inputs(ours[0], read)
    quiet |= on_terminal
    with open_pool(workers, scheduler) as pool, progress(quiet=quiet) as show:
        report = Report(sources, say, None if quiet else show)
        if collection:
            to_folder(sources, job, pool, report, collection, resume=resume)
        elif file:
            run.to_file(sources, job, pool, report, file, resume=resume, overwrite=overwrite)
        elif output:  # a device or a named pipe
            with naming(output), output.open("wb") as stream:
                run.to_stream(sources, job, pool, report, stream)
        else:
            run.to_stream(sources, job, pool, report, sys.stdout.buffer)
    if not quiet and (report.n_done or report.n_recalled):
        print(report.last_line(), file=sys.stderr)
    report.losses.warn_of_writing(format)
    write_labelling_configuration(format, file)
    if report.n_skipped:
        raise typer.Exit(1)
