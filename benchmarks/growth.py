"""CPU seconds on awkward inputs, at one size and at ten times that. Linear time gives about 10.

    python benchmarks/growth.py [--only Markdown]

Each input goes the whole way: words, entities, resolved text, CoNLL-U and the viewer's page.
Markdown is also read from a Doc and written on it, which splits its tokens.
The last column leaves out the encoder, whose time is always linear and would hide the rest. It
is higher where the small input is under the search's bounds, such as 32 clusters.
"""

import time
from collections.abc import Callable
from itertools import islice, product
from random import Random
from string import ascii_lowercase

import spacy
import typer
from markdown_table import print_table

from entity_search.analysis.analyser import Analyser
from entity_search.formats.files import dumps
from entity_search.layout.prose import Prose
from entity_search.resolve import resolve
from entity_search.spacy_io.reading import read_input
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.spacy_io.writing import write_doc
from entity_search.viewer import render

LIMIT = 13
_RANDOM, _NLP = Random(0), spacy.blank("en")
_MIN_SECONDS = 0.5  # a quicker run is repeated


def surnames(n: int) -> list[str]:
    letters = islice(product("BDKLMPRT", "aeiou", ascii_lowercase, "aeiou", "klmnrst"), n)
    return ["".join(each) + "son" for each in letters]


def transcript(n: int) -> str:
    return "".join(f"{name}: I saw {name}.\n" for name in surnames(n) * 2)


def namesakes(n: int) -> str:
    return "".join(f"{('John', 'Mary')[i % 2]} {x} left. " for i, x in enumerate(surnames(n)))


def marks(n: int) -> str:
    """No stretch repeats, since spaCy remembers how it cut each."""
    return "".join(_RANDOM.choices("=!", k=n))


def changelog(n: int) -> str:
    lines = (f"- [{x}](https://a.org/{x}) mended it in [Paris](#{x})." for x in surnames(n))
    return "\n".join(lines)


def table(n: int) -> str:
    rows = (f"|{x}|**Paris**|`{i}`|She left.|\n" for i, x in enumerate(surnames(n)))
    return "|Who|Where|Code|Note|\n|-|-|-|-|\n" + "".join(rows)


MARKDOWN = changelog, table
INPUTS: dict[str, tuple[int, Callable[[int], str]]] = {
    "Speakers in a transcript": (142, transcript),
    "People called John X or Mary Y": (3300, namesakes),
    "Tokens in one paragraph of quotations": (100_000, lambda n: '"Go on," said Orla. ' * (n // 8)),
    "Spaces at the end": (2000, lambda n: "Orla left." + " " * n),
    "A run of = and !": (500, marks),
    "Words without a stop": (10_000, lambda n: "the van and her bag " * (n // 5)),
    "Mentions of one linked place": (2000, lambda n: "Paris is in France.\n\n" * n),
    "Lines of Markdown with two links each": (200, changelog),
    "Rows of a Markdown table": (200, table),
}


def seconds(analyser: Analyser, text_of: Callable[[int], str], size: int) -> tuple[float, float]:
    """A run's time in all, and without the encoder."""
    started, encoding, n_runs = time.process_time(), 0.0, 0
    while time.process_time() - started < _MIN_SECONDS:
        text = text_of(size)
        doc = _NLP(text) if text_of in MARKDOWN else None
        prose = Prose(tokenize("a", text) if doc is None else read_input(doc, None, "markdown"))
        before = time.process_time()
        evidence = analyser.evidence(prose.document)
        encoding += time.process_time() - before
        found = prose.restored(analyser.search(prose.document, evidence))
        if doc is not None:
            write_doc(doc, found)
        resolve(found), dumps(found, "conllu"), render(found)
        n_runs += 1
    total = time.process_time() - started
    return total / n_runs, (total - encoding) / n_runs


def main(model: str = "fast", only: str = "") -> None:
    analyser, rows, worst = Analyser.load(model), [], 0.0
    seconds(analyser, transcript, 2)  # loads what is loaded late
    for name, (size, text_of) in INPUTS.items():
        if only not in name:
            continue
        small, large = (seconds(analyser, text_of, n) for n in (size, 10 * size))
        ratios = large[0] / small[0], large[1] / small[1]
        rows.append([name, f"{size:,}", f"{small[0]:.3f}", f"{large[0]:.3f}", *ratios])
        worst = max(worst, ratios[0])
    print_table(["Input", "Size", "Seconds", "Tenfold", "Ratio", "Without the encoder"], rows)
    if worst > LIMIT:
        raise SystemExit(f"a ratio is over {LIMIT}")


if __name__ == "__main__":
    typer.run(main)
