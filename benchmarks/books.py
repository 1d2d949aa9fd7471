"""Whole books as one document: how time and memory grow, and who is who and who speaks.

    python benchmarks/books.py NOVELS [--tokens 10000 --tokens 100000 --tokens 1000000]

NOVELS is LitBank's `original` folder. Each length runs in a process of its own, on the opening of
the novels end to end. Peak memory needs Linux or macOS.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import spacy
import typer
from markdown_table import print_table
from measures.characters import BOOK, Cast
from measures.memory import peak_megabytes
from spacy.language import Language

from entity_search.files.opening import read_text

_CHARACTERS_PER_TOKEN = 4.4


def pipeline(model: str) -> Language:
    nlp = spacy.blank("en")
    nlp.max_length = sys.maxsize
    nlp.add_pipe("entity_search", config={"model": model})
    nlp("This loads what is loaded late.")
    return nlp


def opening(folder: Path, n_tokens: int) -> str:
    """Of the novels, end to end."""
    text = "\n\n".join(map(read_text, sorted(folder.glob("*.txt"))))
    text = text[: round(n_tokens * _CHARACTERS_PER_TOKEN * 1.2)]
    return text[: spacy.blank("en").tokenizer(text)[:n_tokens].end_char]


def cost(model: str, text: str) -> tuple[int, float, float]:
    """Tokens, CPU seconds and the process's peak in megabytes."""
    nlp = pipeline(model)
    started = time.process_time()
    doc = nlp(text)
    return len(doc), time.process_time() - started, peak_megabytes()


def main(novels: Path, tokens: list[int] | None = None, model: str = "fast") -> None:
    rows = []
    for n_tokens in tokens or [10_000, 100_000, 1_000_000]:
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            text = pool.submit(opening, novels, n_tokens).result()
            n, seconds, peak = pool.submit(cost, model, text).result()
        rows.append([f"{n:,}", seconds, f"{1e6 * seconds / n:.0f}", f"{peak:,.0f}"])
    print_table(["Tokens", "CPU seconds", "Microseconds a token", "Peak memory, MB"], rows)
    cast = Cast(pipeline(model)(read_text(novels / BOOK)))
    print_table(["Name", "Occurrences", "In its main entity, %", "That entity"], cast.wholeness())
    print_table(["Speaker of a sampled quotation", "%"], cast.speakers())


if __name__ == "__main__":
    typer.run(main)
