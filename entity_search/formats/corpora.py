"""The splits of the public corpora, from clones in their upstream layout."""

import csv
import re
from pathlib import Path

from ..errors import InputError
from .conllu import read_conllu
from .document import Document, Mention, in_order
from .litbank import read_litbank
from .text import open_text, read_text
from .tokenize import tokenize

NON_COMMERCIAL = frozenset({"essay", "fiction", "letter", "podcast", "whow", "reddit"})


def genre(name: str) -> str:
    return name.split("_")[1]


def gum(root: Path, split: str, *, commercial: bool = False, layer: str = "dep") -> list[Document]:
    """A split less Reddit, whose text is masked; `commercial` drops the restricted genres."""
    section = re.search(rf"## {split}\s([^#]*)", read_text(root / "splits.md"))
    if section is None:
        raise InputError(f"{root / 'splits.md'}: there is no split called {split}")
    left_out = NON_COMMERCIAL if commercial else {"reddit"}
    names = [name for name in re.findall(r"GUM_\w+", section[1]) if genre(name) not in left_out]
    return [doc for name in names for doc in read_conllu(root / layer / f"{name}.conllu")]


def litbank(root: Path, split: str, *, join_predicates: bool = False) -> list[Document]:
    names = read_text(root / "splits" / f"{split}.ids").split()
    paths = [(root / "coref" / "tsv" / name).with_suffix(".ann") for name in names]
    return [doc for path in paths for doc in read_litbank(path, join_predicates=join_predicates)]


def gap(root: Path, split: str) -> list[Document]:
    """Three mentions each. `meta` has their character spans under Pronoun, A and B."""
    documents = []
    with open_text(root / f"gap-{split}.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            document = tokenize(row["ID"], row["Text"])
            for key in ("Pronoun", "A", "B"):
                start = int(row[f"{key}-offset"])
                document.meta[key] = span = (start, start + len(row[key]))
                entity = key if row.get(f"{key}-coref") == "FALSE" else "Pronoun"
                document.mentions.append(Mention(*document.words_at(*span), entity))
            document.mentions = in_order(document.mentions)
            documents.append(document)
    return documents
