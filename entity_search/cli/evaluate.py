"""`entity-search evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..files.opening import STDIN
from .corpus_io import writing
from .messages import progress, say
from .options import AceLinks, Encoding, Overwrite, Scheme


def evaluate(
    gold: Annotated[list[Path], typer.Argument(help="Annotated files, folders or -.")],
    model: Annotated[
        str | None, typer.Option(help="A shipped model's name or a folder.", show_default="default")
    ] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="Score this file or folder instead of a model.")
    ] = None,
    kb: Annotated[Path | None, typer.Option(help="A built knowledge base.")] = None,
    scheme: Scheme = None,
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Give the model the gold words and mentions.")
    ] = False,
    parser: Annotated[
        str | None, typer.Option(help="A spaCy pipeline, to parse for a model with no encoder.")
    ] = None,
    ace_links: AceLinks = None,
    encoding: Encoding = None,
    predicted_heads: Annotated[
        bool,
        typer.Option(
            "--predicted-heads", help="Match by the system's heads, as CorefUD's scorer does."
        ),
    ] = False,
    errors: Annotated[bool, typer.Option("--errors", help="Also count errors by kind.")] = False,
    list_errors: Annotated[
        Path | None, typer.Option(help="Write each error to this table; - prints them.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every score as JSON.")] = False,
) -> None:
    """Score a model, or a file of predictions, against an annotated corpus.

    To compare two annotators, give the one's files as GOLD and the other's as --predictions.
    """
    from ..analysis.analyser import Analyser, open_kb
    from ..annotate.job import model_files
    from ..crossdoc.spreadsheets import table_writer
    from ..formats.ace.redirects import Redirects
    from ..formats.files import read_corpus
    from ..metrics.alignment import without_trees
    from ..metrics.breakdown import error_breakdown
    from ..metrics.error_list import ErrorRow, error_rows
    from ..metrics.report import in_gold_order, report_lines, score_corpus
    from ..training.prediction import predict
    from ..training.search_losses import search_losses

    write_errors = table_writer(list_errors or STDIN, "\t")
    for_model = {"--model": model, "--gold-mentions": gold_mentions, "--parser": parser}
    for_model |= {"--scheme": scheme, "--kb": not ace_links and kb is not None}
    if predictions and (clash := next((name for name, v in for_model.items() if v), None)):
        raise InputError(f"{clash} is for running a model, so it cannot go with --predictions")
    if parser and not gold_mentions:
        raise InputError("--parser parses the gold words, so it needs --gold-mentions")
    golds = list(read_corpus(gold, ace_links=ace_links, gold=True))
    if not any(document.mentions for document in golds):
        raise InputError(f"{', '.join(map(str, gold))}: there are no mentions to score against")
    if ace_links:
        redirects = Redirects(open_kb(kb))
        golds = redirects(golds)
        say(redirects)
    losses = None
    if predictions:
        predicted = in_gold_order(golds, read_corpus(predictions))
    else:
        settings: dict[str, Any] = {"gold_mentions": gold_mentions, "parser": parser}
        analyser = Analyser.load(model or "default", kb, scheme=scheme)
        predicted = []
        with progress() as show:
            for number, document in enumerate(predict(analyser, golds, **settings), 1):
                predicted.append(document)
                show(f"Analysed {number:,} of {len(golds):,} documents", number / len(golds))
        losses = search_losses(analyser, golds, **settings) if errors else None
    if not gold_mentions:
        predicted = [document.as_in_its_scheme() for document in predicted]
    if list_errors:
        corpora = [*gold, *(predictions or [])]
        others = [ace_links, *model_files(model or "default", kb)]
        with writing(list_errors, overwrite, corpora, *others) as file:
            write_errors(ErrorRow._fields, error_rows(golds, predicted), file)
        if list_errors == STDIN:
            return
    if predicted_heads:
        golds = list(map(without_trees, golds))
    scores = score_corpus(golds, predicted)
    if errors:
        scores["errors"] = error_breakdown(golds, predicted)
    if losses is not None:
        scores["search"] = losses
    print(json.dumps(scores, indent=1) if as_json else "\n".join(report_lines(scores)))
