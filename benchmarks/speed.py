"""Speed beside spaCy's smallest English pipeline, on GUM test. Run it on an idle machine.

    python benchmarks/speed.py GUM [--model M] [--rounds 7]

It needs en_core_web_sm, and two cores. `--model large` reads only a tenth of the texts.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import spacy
import typer
from interfaces import names_and_resolved_text
from markdown_table import print_table
from measures.stages import stage_seconds
from public_corpora import read_gum
from spacy.language import Language

from entity_search.analysis.analyser import Analyser
from entity_search.encoder.runtime import Encoder
from entity_search.text.document import Document

YARDSTICK = "en_core_web_sm"
_START = """
import sys, time, spacy
started = time.perf_counter()
nlp = spacy.blank("en")
for model in sys.argv[1:]:
    nlp.add_pipe("entity_search", config={"model": model})
nlp("Marie Curie left Warsaw. She missed the city.")
print(time.perf_counter() - started)
"""


def pipeline(model: str, n_threads: int = 1) -> Language:
    nlp = spacy.load(YARDSTICK) if model == YARDSTICK else spacy.blank("en")
    if model != YARDSTICK:
        nlp.add_pipe("entity_search", config={"model": model, "n_threads": n_threads})
    nlp("This loads what is loaded late.")
    return nlp


def sentences_of(gold: Document) -> list[str]:
    bounds = zip(gold.sentence_starts, [*gold.sentence_starts[1:], len(gold)], strict=True)
    return [gold.text[gold.starts[start] : gold.ends[end - 1]] for start, end in bounds]


def speed(nlp: Language, texts: Sequence[str], clock: Callable[[], float]) -> float:
    """Tokens a second, tokeniser included."""
    started = clock()
    return sum(map(len, nlp.pipe(texts))) / (clock() - started)


def compared(
    ours: Language, theirs: Language, parts: Sequence[Sequence[str]], clock: Callable[[], float]
) -> tuple[float, float]:
    """The medians of our speed and of its ratio to theirs. Each round has texts of its own, and
    the two take turns to go first, since the first fills any cache that they share."""
    rounds = []
    for number, texts in enumerate(parts):
        order = (theirs, ours) if number % 2 else (ours, theirs)
        speeds = {nlp: speed(nlp, texts, clock) for nlp in order}
        rounds.append((speeds[ours], speeds[theirs]))
    return median(one for one, _ in rounds), median(one / other for one, other in rounds)


def clock_outside_graphs(stack: ExitStack) -> Callable[[], float]:
    """A CPU clock that stands still while ONNX Runtime runs, until the stack is closed."""
    run, in_graphs = Encoder._run, [0.0]

    def timed(*arguments: Any, **inputs: Any) -> Any:
        started, outputs = time.process_time(), run(*arguments, **inputs)
        in_graphs[0] += time.process_time() - started
        return outputs

    stack.enter_context(patch.object(Encoder, "_run", timed))
    return lambda: time.process_time() - in_graphs[0]


def reading_microseconds(nlp: Language, parts: Sequence[Sequence[str]]) -> float:
    """What every entity's name and the resolved text add to a token: the median of the rounds."""
    rounds = []
    for texts in parts:
        docs, started = list(nlp.pipe(texts)), time.process_time()
        for doc in docs:
            names_and_resolved_text(doc)
        rounds.append(1e6 * (time.process_time() - started) / sum(map(len, docs)))
    return median(rounds)


def start_seconds(model: str) -> float:
    """What the component adds to a blank pipeline's first result: the best of three processes."""

    def best(*models: str) -> float:
        command = [sys.executable, "-c", _START, *models]
        return min(float(subprocess.check_output(command)) for _ in range(3))

    return best(model) - best()


def measure(model: str, golds: Sequence[Document], n_rounds: int) -> dict[str, str]:
    rows, parts = {}, [golds[i::n_rounds] for i in range(min(n_rounds, len(golds)))]
    documents = [[gold.text for gold in part] for part in parts]
    sentences = [[text for gold in part for text in sentences_of(gold)] for part in parts]
    for name, texts in ("Documents", documents), ("Sentences", sentences):
        own, share = compared(pipeline(model), pipeline(YARDSTICK), texts, time.process_time)
        rows[f"{name}, tokens per CPU second"] = f"{own:,.0f}"
        rows[f"{name}, as a share of {YARDSTICK}'s"] = f"{share:.2f}"
    with ExitStack() as stack:
        clock = clock_outside_graphs(stack)
        _, share = compared(pipeline(model), pipeline(YARDSTICK), documents, clock)
    rows[f"Documents, time outside the graphs as a share of {YARDSTICK}'s"] = f"{1 / share:.2f}"
    microseconds = reading_microseconds(pipeline(model), documents)
    rows["Documents, every name and the resolved text, µs a token"] = f"{microseconds:.0f}"
    joined = [["\n\n".join(texts)] for texts in documents]
    _, gain = compared(pipeline(model, 2), pipeline(model), joined, time.perf_counter)
    rows["Speed-up of a long document by `n_threads=2`"] = f"{gain:.2f}"
    rows["Seconds added to the first result"] = f"{start_seconds(model):.2f}"
    seconds = stage_seconds(Analyser.load(model), [gold.text for gold in golds])
    for stage, part in seconds.items():
        rows[f"{stage}, % of a document's time"] = f"{100 * part / sum(seconds.values()):.0f}"
    return rows


def main(gum: Path, model: list[str] | None = None, rounds: int = 7) -> None:
    models, golds = model or ["fast", "accurate"], read_gum(gum, "test")
    columns = [measure(x, golds[::10] if x == "large" else golds, rounds) for x in models]
    print_table(["", *models], [[row, *(x[row] for x in columns)] for row in columns[0]])


if __name__ == "__main__":
    typer.run(main)
