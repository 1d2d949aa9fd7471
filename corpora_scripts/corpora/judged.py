"""Names in the raw texts whose links a language model has judged, reading each in its context.

`judged_links.tsv` has a line for each: its text, its characters there, and the ids of the entries
that are right, which may be none. Most are names of which an earlier linker was unsure. The model
chose among that linker's candidates, so a name without an id may have a page all the same.
"""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from entity_search.files.lines import numbered_lines
from entity_search.layout.prose import Prose
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Mention, in_order

_LABELS = Path(__file__).with_name("judged_links.tsv")
_N_READ = 6000  # characters of a text
_SPLITS = ("test", "dev", *["train"] * 5)


def read_judged(root: Path, split: str) -> list[Document]:
    """The prose of each text, in which only the judged names are marked. `root` is the folder of
    the raw texts."""
    judged = defaultdict(list)
    for line in _LABELS.read_text("utf-8").splitlines()[1:]:
        id, start, end, links = line.split("\t")
        if _SPLITS[crc32(id.encode()) % len(_SPLITS)] == split:
            judged[id].append((int(start), int(end), links.split()))
    documents = []
    for source in sorted({id.partition("/")[0] for id in judged}):
        for _, line in numbered_lines(root / f"{source}.jsonl.gz"):
            row = json.loads(line)
            if (id := f"{source}/{row['id']}") in judged:
                document = tokenize(id, row["text"][:_N_READ], row.get("markup", ""))
                mentions = in_order(_mention(document, *each) for each in judged[id])
                documents.append(Prose(replace(document, mentions=mentions)).document)
    return documents


def _mention(document: Document, start: int, end: int, links: list[str]) -> Mention:
    link, *others = links or [""]
    span = document.words_at(start, end)
    return Mention(*span, link or str(start), link=link, other_links=tuple(others))
