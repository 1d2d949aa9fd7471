"""Edits on GUM and LitBank together, from raw text: at each threshold, and their calibration.

    python benchmarks/edits.py CORPORA [--dev] [--model M]

CORPORA holds gum and litbank.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import typer
from markdown_table import print_table
from measures.edits import KINDS, Judged, Outcome, judged_edits
from public_corpora import read_gum, read_litbank_split

from entity_search.analysis.analyser import Analyser
from entity_search.resolve.editor import MIN_CONFIDENCE
from entity_search.text.document import Document
from entity_search.training.prediction import predict

_THRESHOLDS = sorted({0.0, 0.5, 0.7, 0.75, 0.8, 0.9, 0.95, MIN_CONFIDENCE})
_BINS = (0.0, 0.4, 0.6, 0.8, 0.9, 1.0)


def read_golds(corpora: Path, dev: bool) -> list[Document]:
    split = "dev" if dev else "test"
    novels = read_litbank_split(corpora / "litbank", split, join_predicates=True)
    return read_gum(corpora / "gum", split, commercial=dev) + novels


def share_right(outcomes: Sequence[Outcome]) -> str:
    n_right = sum(outcome.is_right for outcome in outcomes)
    return f"{100 * n_right / max(len(outcomes), 1):.1f} of {len(outcomes)}"


def print_curve(model: str, judged: Judged) -> None:
    rows = []
    for threshold in _THRESHOLDS:
        n_right = sum(outcome.is_right for outcome in judged.made(threshold, "pronoun"))
        rows.append(
            [
                f"{threshold:g}" + " (the default)" * (threshold == MIN_CONFIDENCE),
                100 * n_right / judged.n_pronouns,
                *(share_right(judged.made(threshold, kind)) for kind in KINDS),
            ]
        )
    reached = f"% of {judged.n_pronouns} pronouns rightly replaced"
    print_table([f"{model}: least confidence", reached, *(f"{x}, % right" for x in KINDS)], rows)


def print_calibration(model: str, judged: Judged) -> None:
    rows = []
    for kind in KINDS:
        cells = []
        for low, high in pairwise(_BINS):
            part = [x for x in judged.made(0, kind) if low <= min(x.confidence, 0.999) < high]
            said = sum(x.confidence for x in part) / max(len(part), 1)
            cells.append(f"{100 * said:.0f} / {share_right(part)}")
        rows.append([kind, *cells])
    bins = (f"{low} to {high}" for low, high in pairwise(_BINS))
    print_table([f"{model}: mean confidence / % right", *bins], rows)


def main(corpora: Path, dev: bool = False, model: list[str] | None = None) -> None:
    golds = read_golds(corpora, dev)
    for name in model or ["fast", "accurate"]:
        judged = judged_edits(golds, list(predict(Analyser.load(name), golds)))
        print_curve(name, judged)
        print_calibration(name, judged)


if __name__ == "__main__":
    typer.run(main)
