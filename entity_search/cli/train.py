"""`entity-search train`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .messages import say
from .options import AceLinks, Encoding, Overwrite


def train(
    corpus: Annotated[list[Path], Argument(help="Annotated files or folders.")],
    output: Annotated[Path, Option("--output", "-o", help="The model's folder.")],
    dev: Annotated[
        list[Path] | None, Option(help="Held-out documents; else a quarter of the corpus.")
    ] = None,
    kb: Annotated[Path | None, Option(help="The knowledge base that its links are to.")] = None,
    ace_links: AceLinks = None,
    encoding: Encoding = None,
    seed: int = 0,
    threads: Annotated[int, Option(min=1, help="For reading with the encoder.")] = 1,
    overwrite: Overwrite = False,
    model: Annotated[str, Option(help="Whose encoder and linker to start from.")] = "default",
    encoder: Annotated[bool, Option(help="Without one, mentions must be given.")] = True,
    gold_mentions: Annotated[
        bool, Option("--gold-mentions", help="Learn on the corpus's mentions.")
    ] = False,
    parser: Annotated[
        str | None, Option(help="A spaCy pipeline, for --no-encoder on a corpus without trees.")
    ] = None,
    finetune: Annotated[
        bool, Option("--finetune", help="Tune the encoder too, and keep that if it wins.")
    ] = False,
    epochs: Annotated[float, Option(min=0.01, help="Of --finetune.")] = 4,
    prune: Annotated[
        bool, Option("--prune/--only-scoring", help="Coreference: prune actions, or score all.")
    ] = True,
    ranker: Annotated[str, Option(help="Coreference: lambdamart or linear.")] = "lambdamart",
    b: Annotated[int, Option("-b", help="Coreference: actions that survive pruning.")] = 4,
    k: Annotated[int, Option("-k", help="Coreference: folds, in learning the scorer.")] = 3,
    architecture: Annotated[
        str, Option(help="Of the multi-task search: single, pipeline, joint or cyclic.")
    ] = "cyclic",
    order: Annotated[str, Option(help="Pipeline and cyclic: of the tasks.")] = "coref,type,link",
    shared: Annotated[bool, Option("--shared/--unshared", help="Cyclic: the weights.")] = False,
    cycles: Annotated[int, Option(help="Cyclic: rounds of training.")] = 2,
    random_start: Annotated[
        bool, Option("--random-start/--good-start", help="Joint: where the search begins.")
    ] = False,
    pruning: Annotated[
        str, Option(help="Joint: none, agnostic, agnostic-bottom or sensitive.")
    ] = "none",
    alpha: Annotated[float, Option(help="Joint: the share of actions that pruning keeps.")] = 0.5,
    beam: Annotated[int, Option(help="The width of the multi-task search's beam.")] = 40,
    c: Annotated[
        float | None, Option("-c", help="The SVM's C; else chosen on held-out documents.")
    ] = None,
) -> None:
    """Train a model on an annotated corpus."""
    from ..analysis.analyser import open_kb
    from ..analysis.folders import check_destination, own_files
    from ..analysis.model import Model
    from ..formats.ace.redirects import Redirects
    from ..formats.files import read_corpus
    from ..kb.store import KnowledgeBase
    from ..multitask import Recipe
    from ..training import train as training
    from ..training.base_models import Options
    from ..training.coreference import CorefRecipe
    from ..training.finetuning import train_with_finetuning
    from ..training.prediction import with_grammar
    from ..training.report import report_lines
    from ..training.task_weights import CS

    tasks = tuple(task.strip() for task in order.split(","))
    cs = CS if c is None else (c,)
    recipe = Recipe(
        architecture, tasks, shared, cycles, random_start, pruning, alpha, beam, cs[0], seed
    )
    options = Options(CorefRecipe(prune, ranker, b, k), recipe, gold_mentions, threads, cs)
    if finetune and not encoder:
        raise InputError("--finetune trains the encoder, so it cannot go with --no-encoder")
    if parser and encoder:
        raise InputError("--parser is for --no-encoder: the encoder has its own grammar")
    check_destination(output)
    if own_files(output) and not overwrite:
        raise InputError(f"{output}: a model is there; pass --overwrite to replace it")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("entity_search").setLevel(logging.INFO)

    base, entities = Model.load(model), KnowledgeBase.open(kb) if kb else None
    documents, held_out = (
        list(with_grammar(read_corpus(paths, ace_links=ace_links, gold=True), parser))
        for paths in (corpus, dev or [])
    )
    for paths, found in ((corpus, documents), (dev, held_out)):
        if paths and not any(document.mentions for document in found):
            raise InputError(f"{', '.join(map(str, paths))}: no mention is annotated there")
    if ace_links:
        redirects = Redirects(entities or open_kb(None))
        documents, held_out = redirects(documents), redirects(held_out)
        say(redirects)
    if finetune:
        trained = train_with_finetuning(documents, held_out, base, entities, options, epochs)
    else:
        start = base if encoder else replace(base, encoder=None)
        trained = training.train(documents, held_out, start, entities, options)
    trained.model.save(output)
    logging.getLogger(__name__).info("Saved %s", output)
    given = gold_mentions or not encoder
    print("\n".join(report_lines(trained, base, entities or open_kb(None), given)))
