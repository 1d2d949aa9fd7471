"""What each hand-written rule is worth: the scores from raw text without it, not retrained.

    python benchmarks/rules.py CORPORA [--texts FILE] [--dev] [--model M] [--only RULE] [--show]

CORPORA holds gum, litbank and redocred. A file of `--texts` is a corpus without gold, for which the
mentions that change are counted. `--show` prints those, to be read.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import typer
from markdown_table import print_table
from measures.names import name_tally
from measures.switches import SWITCHES, switched_off
from public_corpora import read_gum, read_litbank_split, read_redocred

from entity_search.analysis.analyser import Analyser
from entity_search.encoder.runtime import Encoder
from entity_search.files.lines import numbered_lines
from entity_search.metrics.counts import Counts
from entity_search.metrics.scoring import compare, summarise
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import PERSON_TYPES, Document

_NOTHING = "Nothing"
_N_LEADS = 150  # of Re-DocRED's 500
_CONTEXT = 50  # characters


class RememberingEncoder(Encoder):
    """It runs a graph once for one input, so a switch costs only what it changes."""

    outputs: dict[tuple[object, ...], list[np.ndarray]] = {}

    def _run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        key = graph, *(hash(array.tobytes()) for array in inputs.values())
        if key not in self.outputs:
            self.outputs[key] = super()._run(graph, **inputs)
        return [array.copy() for array in self.outputs[key]]


def results(analyser: Analyser, gold: Document, rules: Sequence[str]) -> dict[str, Document]:
    """By the rule that is off."""
    RememberingEncoder.outputs.clear()
    raw = tokenize(gold.id, gold.text, gold.markup)
    found = {_NOTHING: analyser(raw)}
    for rule in rules:
        with switched_off(rule):
            found[rule] = analyser(raw)
    return found


def counted(
    run: Callable[[Document], dict[str, Document]],
    golds: Sequence[Document],
    count: Callable[[Document, Document], Counts],
) -> dict[str, list[Counts]]:
    counts = defaultdict(list)
    for gold in golds:
        found = run(gold)
        usual = count(gold, found[_NOTHING])
        for rule, document in found.items():
            counts[rule].append(usual if document == found[_NOTHING] else count(gold, document))
    return counts


def people_counts(gold: Document, found: Document) -> Counts:
    """LitBank marks all people, but few things."""
    people = ([m for m in x.mentions if m.type in PERSON_TYPES] for x in (gold, found))
    return compare(replace(gold, mentions=next(people)), replace(found, mentions=next(people)))


def decisions(found: Document) -> Iterator[tuple[tuple[int, int], str]]:
    """By their characters, all that is said of each mention, and each label of `doc.ents`."""
    words = found.words
    yield from ((found.characters(ent), ent.label) for ent in found.ents or ())
    for mentions in found.entities().values():
        first = found.text[slice(*found.characters(mentions[0]))][:_CONTEXT]
        for m in mentions:
            name = " ".join(words[slice(*m.name)]) if m.name else ""
            yield found.characters(m), f"{m.kind} {name!r} {m.type} {m.link} of {first!r}"


def changes(usual: Document, other: Document) -> list[str]:
    if usual == other:
        return []
    before, after = defaultdict[tuple[int, int], str](str), defaultdict[tuple[int, int], str](str)
    for said, found in (before, usual), (after, other):
        for span, decision in decisions(found):
            said[span] += f" {decision}"
    lines, text = [], usual.text
    for start, end in sorted(before.keys() | after.keys()):
        on, off = before[start, end], after[start, end]
        if on != off:
            left, right = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            place = " ".join(f"{left}[[{text[start:end]}]]{right}".split())
            lines.append(f"{place}\n    on:{on}\n    off:{off}")
    return lines


def read_texts(path: Path) -> Iterator[Document]:
    for number, line in numbered_lines(path):
        row = json.loads(line)
        yield tokenize(str(number), row["text"], row.get("markup", ""))


def main(
    corpora: Path,
    texts: list[Path] | None = None,
    dev: bool = False,
    model: str = "fast",
    only: list[str] | None = None,
    show: bool = False,
) -> None:
    rules, split = only or list(SWITCHES), "dev" if dev else "test"
    if unknown := set(rules) - set(SWITCHES):
        raise typer.BadParameter(f"--only takes {', '.join(SWITCHES)}, not {', '.join(unknown)}")
    analyser = Analyser.load(model)
    assert analyser.model.encoder is not None
    encoder = RememberingEncoder(analyser.model.encoder.files)
    analyser = replace(analyser, model=replace(analyser.model, encoder=encoder))
    run = partial(results, analyser, rules=rules)

    gum = counted(run, read_gum(corpora / "gum", split), compare)
    novels = counted(run, read_litbank_split(corpora / "litbank", split), people_counts)
    leads = read_redocred(corpora / "redocred", split)[:_N_LEADS]
    names = counted(run, leads, lambda *pair: Counts({"names": name_tally(*pair)}))
    rows = {}
    for rule in gum:
        of_gum, of_novels = summarise(gum[rule]), summarise(novels[rule])
        rows[rule] = {
            "GUM, CoNLL": of_gum["coreference"]["head"]["without_singletons"]["conll"],
            "Mentions": of_gum["mentions"]["f1"],
            "Types": of_gum["type_accuracy"],
            "Titles": of_gum["titles"]["f1"],
            "LitBank, people": of_novels["coreference"]["exact"]["without_singletons"]["conll"],
            "Re-DocRED, names": Counts.total(names[rule])["names"].f1,
        }
    for path in texts or []:
        for found in map(run, read_texts(path)):
            for rule, document in found.items():
                lines = changes(found[_NOTHING], document)
                rows[rule][path.name] = rows[rule].get(path.name, 0) + len(lines)
                for line in lines if show else []:
                    print(f"{rule}: {line}")
    usual = rows.pop(_NOTHING)
    table = [[rule, *(_gain(row[x] - usual[x]) for x in usual)] for rule, row in rows.items()]
    print_table(["Without", *usual], [[_NOTHING, *usual.values()], *table])


def _gain(difference: float) -> str:
    return f"{difference:+.2f}" if isinstance(difference, float) else str(difference)


if __name__ == "__main__":
    typer.run(main)
