"""Names in the raw texts that a language model has judged, reading each in its context.

`judged_links.tsv` has a line for each name: its text, its characters there, and the ids of the
entries that are right, which may be none. Most are names of which an earlier linker was unsure. The
model chose among that linker's candidates, so a name without an id may have a page all the same.

`judged_entities.tsv` has a line for each set of names that look alike, or that an earlier search
joined: its text, and then for each entity the characters of its names.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from entity_search.files.lines import numbered_lines
from entity_search.layout.prose import Prose
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Mention, in_order

_LINKS = Path(__file__).with_name("judged_links.tsv")
_ENTITIES = Path(__file__).with_name("judged_entities.tsv")
_N_READ = 6000  # characters of a text
_SPLITS = ("test", "dev", *["train"] * 5)
_Marker = Callable[[Document, list[str]], Iterable[Mention]]  # from the fields of a line


def read_judged_links(root: Path, split: str) -> list[Document]:
    """The prose of each text, in which only the judged names are marked. `root` is the folder of
    the raw texts."""
    return list(_marked_texts(root, split, _LINKS, _linked_name))


def read_judged_entities(root: Path, split: str) -> list[Document]:
    """The same. Of a name that recurs, as a rule only the first mention is marked."""
    return list(_marked_texts(root, split, _ENTITIES, _grouped_names))


def entities_of_names(
    marked: Iterable[Mention], words: list[str], names: Iterable[tuple[int, int]]
) -> list[str]:
    """For each span, the entity of the marked name that is spelled so, or "". Of namesakes, only
    the marked ones have any."""

    def spelling(start: int, end: int) -> tuple[str, ...]:
        return tuple(word.lower() for word in words[start:end] if word[:1].isalnum())

    by_span, by_spelling = {(m.start, m.end): m.entity for m in marked}, dict[object, str]()
    for span, entity in by_span.items():
        is_only = by_spelling.get(spelling(*span), entity) == entity
        by_spelling[spelling(*span)] = entity if is_only else ""
    return [by_span.get(span) or by_spelling.get(spelling(*span), "") for span in names]


def _marked_texts(root: Path, split: str, labels: Path, marks: _Marker) -> Iterator[Document]:
    judged = defaultdict(list)
    for line in labels.read_text("utf-8").splitlines()[1:]:
        id, *fields = line.split("\t")
        if _SPLITS[crc32(id.encode()) % len(_SPLITS)] == split:
            judged[id].append(fields)
    for source in sorted({id.partition("/")[0] for id in judged}):
        for _, line in numbered_lines(root / f"{source}.jsonl.gz"):
            row = json.loads(line)
            if (id := f"{source}/{row['id']}") in judged:
                document = tokenize(id, row["text"][:_N_READ], row.get("markup", ""))
                mentions = in_order(m for fields in judged[id] for m in marks(document, fields))
                yield Prose(replace(document, mentions=mentions)).document


def _linked_name(document: Document, fields: list[str]) -> Iterator[Mention]:
    start, end, links = fields
    link, *others = links.split() or [""]
    span = document.words_at(int(start), int(end))
    yield Mention(*span, link or start, link=link, other_links=tuple(others))


def _grouped_names(document: Document, entities: list[str]) -> Iterator[Mention]:
    for entity in entities:
        for name in entity.split():
            yield Mention(*document.words_at(*map(int, name.split("-"))), entity)
