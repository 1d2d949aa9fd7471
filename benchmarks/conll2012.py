"""The CoNLL-2012 shared task in English, with predicted and with gold mentions.

    python benchmarks/conll2012.py conll-2012 [--model fast --model large] [--no-train]

The folder is as `skeleton2conll.sh` leaves it. Every system gets the gold words, sentences and
speakers. The shipped models run as they are, in the OntoNotes scheme. Prune-and-Score and
Only-Scoring learn from the training split, above the encoder of `--start`.
"""

import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import typer
from markdown_table import print_table
from papers import study

from entity_search import InputError
from entity_search.analysis.analyser import Analyser
from entity_search.analysis.entities import MentionThresholds
from entity_search.analysis.evidence import gather_evidence
from entity_search.analysis.model import Model
from entity_search.coref.search import follow
from entity_search.formats.files import read_corpus
from entity_search.metrics.scoring import compare, summarise
from entity_search.text.document import Document
from entity_search.training.aligned_documents import AlignedDocument, hold_out
from entity_search.training.base_models import Options, align_corpus, classify
from entity_search.training.coreference import CorefRecipe, clustered, learn_coreference
from entity_search.training.prediction import model_input

FOLDERS = {"train": "train", "dev": "development", "test": "test"}
SETTINGS = {"Predicted mentions": False, "Gold mentions": True}
SEARCHES = {"Prune-and-Score": True, "Only-Scoring": False}
MEASURES = {"MUC": "muc", "B³": "b_cubed", "CEAFe": "ceaf_e"}


def read_split(root: Path, split: str) -> list[Document]:
    """Beside each gold file lie its skeleton and one with automatic parses."""
    pattern = f"{FOLDERS[split]}/data/english/annotations/**/*.v4_gold_conll"
    paths = sorted(root.rglob(pattern))
    if not paths:
        raise InputError(
            f"{root}: there is no {pattern} under this folder; unpack the archives of version 4, "
            "with the test key, and run skeleton2conll.sh on them"
        )
    return list(read_corpus(paths))


def shown(gold: Document, given: bool) -> Document:
    return model_input(gold, True) if given else replace(gold, mentions=[])


def scores(golds: list[Document], predictions: Iterable[Document], given: bool) -> list[float]:
    """Exact match. As in the shared task, a system's own singletons are no part of its answer."""
    setting = "with_singletons" if given else "without_singletons"
    summary = summarise(compare(*pair) for pair in zip(golds, predictions, strict=True))
    exact = summary["coreference"]["exact"][setting]
    return [*(exact[name]["f1"] for name in MEASURES.values()), exact["conll"]]


def shipped_row(name: str, golds: list[Document], given: bool) -> list[object]:
    analyser = Analyser.load(name, scheme="ontonotes")
    predictions = (analyser(shown(gold, given), given_mentions=given) for gold in golds)
    return [f"`{name}`, as shipped", *scores(golds, predictions, given)]


def trained_rows(start: str, splits: study.Splits, given: bool) -> Iterator[list[object]]:
    """The two searches share the encoder's reading, and see nothing of types and links."""
    encoder, options = Model.load(start).encoder, Options(given_mentions=given)
    aligned = align_corpus(splits["train"], splits["dev"], encoder, options)
    classified = classify(hold_out(aligned, seed=0), encoder)
    # Only the multi-task weights need folds, and there are none of familiar documents.
    familiar = [replace(document, is_familiar=True) for document in classified.corpus.documents]
    corpus = classified.corpus._replace(documents=familiar)
    test = []
    for gold in splits["test"]:
        document = shown(gold, given)
        [evidence] = gather_evidence(encoder, [document], given=given)
        test.append(AlignedDocument(gold, document, classified.classifiers(evidence), [], False))
    for name, prune in SEARCHES.items():
        recipe = CorefRecipe(prune, is_alone=True)
        policy, thresholds, _ = learn_coreference(corpus, MentionThresholds(), recipe, seed=0)
        clusters = (follow(x.evidence.graph, policy(x.evidence.graph).chosen()) for x in test)
        predictions = (clustered(*pair, thresholds) for pair in zip(test, clusters, strict=True))
        yield [name, *scores(splits["test"], predictions, given)]


def main(
    root: Path,
    model: list[str] | None = None,
    train: bool = True,
    start: str = "fast",
    quick: bool = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("entity_search").setLevel(logging.INFO)
    splits = {split: read_split(root, split) for split in (FOLDERS if train else ["test"])}
    splits = study.quick(splits) if quick else splits
    print(", ".join(f"{len(part):,} {name}" for name, part in splits.items()), "documents\n")
    for setting, given in SETTINGS.items():
        rows = [shipped_row(name, splits["test"], given) for name in model or ["fast", "default"]]
        rows += trained_rows(start, splits, given) if train else []
        print_table([setting, *MEASURES, "CoNLL"], rows)


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
