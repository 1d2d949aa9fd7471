"""Accuracy of the shipped models, from raw text.

    python benchmarks/models.py CORPORA [--cases FILE] [--dev] [--model M] [--only gum]

CORPORA holds gum, gap, winobias, tne and redocred. `--only` takes those names and `cases`.
With `--dev`, what the models have been trained on is left out.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import typer
from markdown_table import print_table
from measures.cases import case_scores
from measures.names import descriptions_f1, names_f1
from measures.pronouns import gap_scores, winobias_scores
from public_corpora import (
    NON_COMMERCIAL,
    genre,
    read_gap,
    read_gum,
    read_redocred,
    read_tne,
    read_winobias,
)

from entity_search.analysis.analyser import Analyser
from entity_search.metrics.scoring import compare, summarise
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document

PARTS = ("gum", "gap", "winobias", "tne", "redocred", "cases")
Rows = dict[str, object]


def gum_scores(pairs: Iterable[tuple[Document, Document]]) -> dict[str, float]:
    summary = summarise(compare(*pair) for pair in pairs)
    return {
        "CoNLL F1": summary["coreference"]["head"]["without_singletons"]["conll"],
        "mention F1": summary["mentions"]["f1"],
        "type accuracy": summary["type_accuracy"],
        "title F1": summary["titles"]["f1"],
        "NERLC": summary["nerlc"],
    }


def on_gum(analyser: Analyser, golds: Sequence[Document]) -> Rows:
    pairs = [(gold, analyser(tokenize(gold.id, gold.text))) for gold in golds]
    unseen = gum_scores(pair for pair in pairs if genre(pair[0].id) in NON_COMMERCIAL)
    return {
        **{f"GUM, {name}": score for name, score in gum_scores(pairs).items()},
        "GUM's five unseen genres, CoNLL F1": unseen["CoNLL F1"],
    }


def on_others(
    analyser: Analyser, corpora: Path, cases: Path | None, dev: bool, parts: set[str]
) -> Rows:
    rows: Rows = {}
    if "gap" in parts:
        names = gap_scores(analyser, read_gap(corpora / "gap", "validation" if dev else "test"))
        rows["GAP, F1"] = names["f1"]
        rows["GAP, feminine over masculine"] = f"{names['bias']:.2f}"
    if "winobias" in parts and not dev:
        jobs = winobias_scores(analyser, read_winobias(corpora / "winobias", "test"))
        rows["WinoBias, he / she"] = f"{jobs['he']:.1f} / {jobs['she']:.1f}"
        rows["WinoBias, pro / anti"] = f"{jobs['pro']:.1f} / {jobs['anti']:.1f}"
    if "tne" in parts:
        rows["TNE dev, descriptions, F1"] = descriptions_f1(
            analyser, read_tne(corpora / "tne", "dev")
        )
    if "redocred" in parts and not dev:
        rows["Re-DocRED, names, F1"] = names_f1(
            analyser, read_redocred(corpora / "redocred", "test")
        )
    if "cases" in parts and cases and not dev:
        rows |= {f"Cases {kind}": score for kind, score in case_scores(analyser, cases).items()}
    return rows


def main(
    corpora: Path,
    cases: Path | None = None,
    dev: bool = False,
    model: list[str] | None = None,
    only: list[str] | None = None,
) -> None:
    models, parts = model or ["fast", "accurate"], set(only or PARTS)
    if unknown := parts - set(PARTS):
        raise typer.BadParameter(f"--only takes {', '.join(PARTS)}, not {', '.join(unknown)}")
    golds = read_gum(corpora / "gum", "dev" if dev else "test")
    columns = []
    for name in models:
        analyser = Analyser.load(name)
        rows = on_gum(analyser, golds) if "gum" in parts else {}
        rows |= on_others(analyser, corpora, cases, dev, parts)
        columns.append(rows)
    print_table(["", *models], [[row, *(x[row] for x in columns)] for row in columns[0]])


if __name__ == "__main__":
    typer.run(main)
