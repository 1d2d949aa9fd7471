"""What the searches add to the encoder, from raw text, with paired intervals over documents.

    python benchmarks/searches.py CORPORA [--dev] [--model M] [--articles 140]

CORPORA holds gum, litbank, tne and raw. `--dev` leaves the test splits out.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer
from markdown_table import print_table
from measures.intervals import CONLL, interval, resampled
from measures.stages import encoder_alone
from measures.wholeness import entity_counts, judged_faults, split_links
from public_corpora import read_gum, read_judged_entities, read_litbank_split, read_tne

from entity_search.analysis.analyser import Analyser
from entity_search.files.lines import numbered_lines
from entity_search.mentions.gazetteer import gazetteer_of
from entity_search.mentions.proposals import Sources
from entity_search.metrics.counts import Counts
from entity_search.settings import Settings
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document
from entity_search.training.aligned_documents import align_documents

ALONE, GREEDY, WHOLE = "Encoder alone", "Prune-and-Score", "Cyclic inference"
Results = dict[str, list[Counts]]  # by system: of each document


def read_golds(corpora: Path, splits: Sequence[str]) -> dict[str, list[Document]]:
    litbank = corpora / "litbank"
    return {
        "GUM": [replace(x, speakers=[]) for s in splits for x in read_gum(corpora / "gum", s)],
        "LitBank": [
            x for s in splits for x in read_litbank_split(litbank, s, join_predicates=True)
        ],
        "TNE": read_tne(corpora / "tne", "dev"),
    }


def results(systems: dict[str, Analyser], golds: list[Document], is_partial: bool) -> Results:
    model, sources = systems[WHOLE].model, Sources(gazetteer_of(systems[WHOLE].kb))
    found = defaultdict(list)
    for read in align_documents(model.encoder, golds, given=False, sources=sources):
        document = read.classified_by(model.classifiers)
        for name, system in systems.items():
            entities = system.search(document.shown, document.evidence)
            found[name].append(entity_counts(document, entities, is_partial=is_partial))
    return found


def print_corpora(model: str, by_corpus: dict[str, Results]) -> None:
    pooled = {x: [c for each in by_corpus.values() for c in each[x]] for x in by_corpus["GUM"]}
    rows = []
    for corpus, found in (by_corpus | {"Pooled": pooled}).items():
        scores = {name: resampled(counts, CONLL) for name, counts in found.items()}
        joins = (Counts.total(found[name])["wrong joins"].n_gold for name in (ALONE, WHOLE))
        gain = interval(scores[WHOLE] - scores[ALONE], "+")
        rows.append([corpus, *(x[0] for x in scores.values()), gain, *map(int, joins)])
    header = [f"{model}: CoNLL F1", *pooled, "Gain", "Wrong joins, alone", "With the searches"]
    print_table(header, rows)


def other_measures(systems: dict[str, Analyser], gum: Results, texts: list[str]) -> list[list[str]]:
    right = {name: resampled(counts, ["all right"]) for name, counts in gum.items()}
    rows = [["GUM's names with the right entity, type and link, %"]]
    rows[0] += [
        *(f"{x[0]:.1f}" for x in right.values()),
        interval(right[WHOLE] - right[GREEDY], "+"),
    ]
    n_entities: defaultdict[str, list[int]] = defaultdict(list)
    for document in (tokenize("", text) for text in texts):
        evidence = systems[WHOLE].evidence(document)
        for name, system in systems.items():
            n_entities[name] += split_links(system.search(document, evidence)).values()
    splits = [f"{sum(n > 1 for n in each)} of {len(each)}" for each in n_entities.values()]
    return rows + [["Linked people and organisations that are split", *splits, ""]] * bool(texts)


def judged_rows(systems: dict[str, Analyser], golds: list[Document]) -> list[list[str]]:
    faults = {name: Counter[str]() for name in systems}
    for gold in golds:
        document = tokenize(gold.id, gold.text)
        evidence = systems[WHOLE].evidence(document)
        for name, system in systems.items():
            faults[name] += judged_faults(gold, system.search(document, evidence))
    return [
        [f"Judged names: {kind}", *(f"{x[kind]} of {x['entities']}" for x in faults.values()), ""]
        for kind in ("wrong joins", "splits")
    ]


def main(
    corpora: Path, dev: bool = False, model: list[str] | None = None, articles: int = 140
) -> None:
    golds = read_golds(corpora, ["dev"] if dev else ["dev", "test"])
    lines = [line for _, line in numbered_lines(corpora / "raw" / "articles.jsonl.gz")]
    texts = [json.loads(line)["text"] for line in lines[int(dev) :: 7][:articles]]
    judged = read_judged_entities(corpora / "raw", "dev" if dev else "test")
    for name in model or ["fast", "accurate"]:
        analyser = Analyser.load(name)
        systems = {
            ALONE: encoder_alone(analyser, read_gum(corpora / "gum", "dev", commercial=True)),
            GREEDY: replace(analyser, settings=Settings(max_cycles=0)),
            WHOLE: analyser,
        }
        by_corpus = {x: results(systems, each, x != "GUM") for x, each in golds.items()}
        print_corpora(name, by_corpus)
        rows = other_measures(systems, by_corpus["GUM"], texts) + judged_rows(systems, judged)
        print_table([name, *systems, "Gain by cyclic inference"], rows)


if __name__ == "__main__":
    typer.run(main)
