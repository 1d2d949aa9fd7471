"""Texts with Wikipedia's own links: openings of articles, and items of its Current events portal.

The folder has wikipedia.jsonl.xz and news.jsonl.xz. A row has `text`, and `links` as
`[start, end, title]`. An unlinked name is no negative example.
"""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from entity_search.kb.titles import title_id
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Mention, in_order

# Whole months are held out, since a story runs for days and would give its own names away.
_MONTHS = {
    **dict.fromkeys(("2021-09", "2022-08", "2022-09", "2022-10", "2025-01", "2025-02"), "train"),
    "2025-04": "dev",
    **{f"2026-{month:02}": "test" for month in range(1, 13)},
}
_TRAIN_EVERY, _LINKER_EVERY = 50, 5  # of so many articles, one is in that split


class LinkedText(NamedTuple):
    text: str
    links: list[tuple[int, int, str]]
    date: str  # of a news item
    # "train", "dev" or "test". "linker" is more to train on, which the encoders may have read.
    # The others, which the held-out knowledge base counts, have "".
    split: str

    def anchors(self) -> Iterator[tuple[str, str]]:
        """Each link's title and words."""
        return ((title, self.text[start:end]) for start, end, title in self.links)


def linked_texts(root: Path, kind: str) -> Iterator[LinkedText]:
    """`kind` is "wikipedia" or "news"."""
    with lzma.open(root / f"{kind}.jsonl.xz", "rt", encoding="utf-8") as file:
        for i, row in enumerate(map(json.loads, file)):
            date = row.get("date", "")
            split = _MONTHS.get(date[:7], "") if date else _split_of_article(i)
            yield LinkedText(row["text"], row["links"], date, split)


def _split_of_article(i: int) -> str:
    if i % _TRAIN_EVERY == 0:
        return "train"
    return "" if i % _LINKER_EVERY else "linker"


def read_linked(root: Path, kind: str, *splits: str) -> list[Document]:
    """Only links are marked."""
    documents = []
    for i, each in enumerate(x for x in linked_texts(root, kind) if x.split in splits):
        document = tokenize(f"{kind}-{each.split}-{i}", each.text)
        document.mentions = in_order(
            Mention(*document.words_at(start, end), title_id(title), link=title_id(title))
            for start, end, title in each.links
            if each.text[start:end].strip()
        )
        documents.append(document)
    return documents
