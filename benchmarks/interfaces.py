"""CPU time of each feature, through each interface, on a sentence, an article and a novel.

    python benchmarks/interfaces.py CORPORA [--model M]

CORPORA holds litbank and raw/articles.jsonl.gz. The commands' times need Linux or macOS.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import typer
from markdown_table import print_table
from spacy.language import Language
from spacy.tokens import Doc

import entity_search
from entity_search.files.lines import numbered_lines
from entity_search.files.opening import read_text
from entity_search.resolve import chunks, resolve

_N_ARTICLES, _N_SENTENCES = 20, 400
_NOVEL_CHARACTERS = 150_000


def names_and_resolved_text(doc: Doc) -> tuple[list[str], str]:
    return [entity.name for entity in doc._.entities], doc._.resolved_text


# Each is timed on Docs that nothing has read yet.
_FEATURES: dict[str, Callable[[Doc], object]] = {
    "Every `entity.name`, and `resolved_text`": names_and_resolved_text,
    "Every `token._.entity`": lambda doc: [token._.entity for token in doc],
    "`resolve`": resolve,
    "`chunks`": chunks,
    "`render`": entity_search.render,
    "`index`": entity_search.index,
}
_COMMANDS = {
    "annotate": "texts.jsonl -o found.jsonl --model {model}",
    "convert": "found.jsonl -o found.conllu",
    "index": "found.jsonl -o entities.csv",
    "evaluate": "found.conllu --model {model}",
    "train": "found.conllu -o trained --model {model}",
}


def read_inputs(corpora: Path) -> dict[str, list[str]]:
    lines = numbered_lines(corpora / "raw" / "articles.jsonl.gz")
    articles = [json.loads(line)["text"] for _, line in lines][3::20]
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    sentences = [x.text.strip() for doc in splitter.pipe(articles[_N_ARTICLES:]) for x in doc.sents]
    novel = read_text(max((corpora / "litbank" / "original").glob("*.txt")))
    return {
        "Sentences": list(filter(None, sentences))[:_N_SENTENCES],
        "Articles": articles[:_N_ARTICLES],
        "A novel": [novel[:_NOVEL_CHARACTERS]],
    }


def pipeline(model: str) -> Language:
    """A new one, so that no name is in its caches."""
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_search", config={"model": model})
    for feature in _FEATURES.values():
        feature(nlp("This loads what is loaded late."))
    return nlp


def in_python(model: str, texts: list[str]) -> tuple[dict[str, float], int]:
    """Seconds, and the number of tokens."""
    seconds = {}
    for name in "`nlp`", "`nlp.pipe`":
        nlp, started = pipeline(model), time.process_time()
        docs = list(map(nlp, texts) if name == "`nlp`" else nlp.pipe(texts))
        seconds[name] = time.process_time() - started
    for name, feature in _FEATURES.items():
        copies, started = [doc.copy() for doc in docs], time.process_time()
        for doc in copies:
            feature(doc)
        seconds[name] = time.process_time() - started
    return seconds, sum(map(len, docs))


def as_commands(model: str, texts: list[str]) -> dict[str, float]:
    """Start-up is included. `evaluate` and `train` take the model's own output for gold."""
    seconds = {}
    with TemporaryDirectory() as folder:
        rows = (json.dumps({"id": str(i), "text": text}) for i, text in enumerate(texts))
        (Path(folder) / "texts.jsonl").write_text("\n".join(rows), "utf-8")
        for name, options in _COMMANDS.items():
            command = [sys.executable, "-m", "entity_search", name]
            before = _seconds_of_children()
            arguments = command + options.format(model=model).split()
            subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
            seconds[f"`entity-search {name}`"] = _seconds_of_children() - before
    return seconds


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(corpora: Path, model: str = "fast") -> None:
    columns, header = [], ["Microseconds a token"]
    for name, texts in read_inputs(corpora).items():
        seconds, n_tokens = in_python(model, texts)
        seconds |= as_commands(model, texts)
        columns.append({row: f"{1e6 * x / n_tokens:,.0f}" for row, x in seconds.items()})
        header.append(f"{name}, {n_tokens:,} tokens")
    print_table(header, [[row, *(column[row] for column in columns)] for row in columns[0]])


if __name__ == "__main__":
    typer.run(main)
