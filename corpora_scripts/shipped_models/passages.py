"""Cut the unlabelled texts into passages of one or two of the teacher's windows."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from corpora import read_gap, read_tne
from corpora.linked import linked_texts
from entity_search.files.lines import numbered_lines
from entity_search.files.opening import read_text
from entity_search.layout.prose import Prose
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Mention, in_order

_LENGTHS = (1600, 1600, 3400)  # in characters
_EXCERPT_LENGTHS = (250, 350, 450)
_MAX_LENGTH = 7000  # of a passage that has no end of a sentence to cut it at
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])|\n\s*\n")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_YEARS_WITH_LINKS = ("2020", "2021", "2022", "2025", "2026")  # `linked` has these years' news


class Mark(NamedTuple):
    """Gold that overrules the teacher: a mention of a chain, or a name with a link."""

    start: int  # in characters
    end: int
    entity: str
    is_link: bool = False


class Passage(NamedTuple):
    """Cheaper than a Document, since most are never chosen."""

    id: str  # source/text:number
    text: str
    marks: Sequence[Mark] = ()
    markup: str = ""

    def part(self, start: int, end: int) -> "Passage":
        inside = [mark for mark in self.marks if start <= mark.start and mark.end <= end]
        marks = [x._replace(start=x.start - start, end=x.end - start) for x in inside]
        return self._replace(text=self.text[start:end], marks=marks)

    def followed_by(self, other: "Passage") -> "Passage":
        shift = len(self.text)
        marks = [x._replace(start=x.start + shift, end=x.end + shift) for x in other.marks]
        return self._replace(text=self.text + other.text, marks=[*self.marks, *marks])

    def opening(self, random: Random) -> "Passage":
        """The first one to three sentences of one of its paragraphs."""
        paragraphs = list(pairwise([0, *_ends(_PARAGRAPH_END, self.text), len(self.text)]))
        weights = [min(end - start, 400) for start, end in paragraphs]
        paragraph = self.part(*random.choices(paragraphs, weights)[0])
        ends = [*_ends(_SENTENCE_END, paragraph.text), len(paragraph.text)]
        return paragraph.part(0, random.choice(ends[:3]))

    def excerpts(self, random: Random) -> list["Passage"]:
        """All of it, in runs of about three sentences."""
        return _cut(self, random, _EXCERPT_LENGTHS)

    def document(self) -> Document:
        """Its prose, as the component would read it."""
        document = tokenize(self.id, self.text, self.markup)
        mentions = (
            Mention(
                *document.words_at(x.start, x.end), x.entity, link=x.entity if x.is_link else ""
            )
            for x in self.marks
        )
        document.mentions = in_order(m for m in mentions if m.start < m.end)
        return Prose(document).document


def texts_of(root: Path, source: str, random: Random) -> Iterator[list[Passage]]:
    """Each text's passages. The few novels count as a text for each twenty of theirs."""
    if source == "tne":
        yield from ([_whole(document)] for document in read_tne(root / "tne", "train"))
    elif source == "gap":
        yield from ([_whole(document)] for document in read_gap(root / "gap", "development"))
    elif source == "novels":
        for path in sorted((root / "litbank" / "original").glob("*.txt")):
            story = _cut(Passage(f"novels/{path.stem}", read_text(path)), random)
            story = story[6:-16]  # without its licence
            yield from (story[i : i + 20] for i in range(0, len(story), 20))
    elif source.startswith("linked-"):
        yield from linked_passages(root, source, ("", "linker"), random)
    else:
        for _, line in numbered_lines(root / "raw" / f"{source}.jsonl.gz"):
            row = json.loads(line)
            if source != "news" or row["id"].split("-")[1] not in _YEARS_WITH_LINKS:
                id = f"{source}/{row['id']}"
                yield _cut(Passage(id, row["text"], markup=row.get("markup", "")), random)


def linked_passages(
    root: Path, source: str, splits: Sequence[str], random: Random
) -> Iterator[list[Passage]]:
    for i, each in enumerate(linked_texts(root / "linked", source.removeprefix("linked-"))):
        if each.split in splits:
            marks = link_marks(each.text, each.links)
            yield _cut(Passage(f"{source}/{i}", each.text, marks), random)


def link_marks(text: str, links: Sequence[tuple[int, int, str]]) -> list[Mark]:
    """Only a name's first mention has a link, so a later one gets the same, if it is of several
    words and the text links those to no other page."""
    marks = [Mark(*link, is_link=True) for link in links]
    for words in {text[mark.start : mark.end] for mark in marks}:
        same = [mark for mark in marks if text[mark.start : mark.end] == words]
        if " " not in words or len({mark.entity for mark in same}) > 1:
            continue
        start = same[0].start
        while (start := text.find(words, start + 1)) >= 0:
            end = start + len(words)
            if not text[end : end + 1].isalnum() and all(
                mark.end <= start or end <= mark.start for mark in marks
            ):
                marks.append(same[0]._replace(start=start, end=end))
    return sorted(marks)


def _whole(document: Document) -> Passage:
    marks = [Mark(*document.characters(m), m.entity) for m in document.mentions]
    return Passage(document.id, document.text, marks)


def _cut(whole: Passage, random: Random, lengths: Sequence[int] = _LENGTHS) -> list[Passage]:
    """At the ends of sentences, or of Markdown's paragraphs."""
    cuts, length = [0], random.choice(lengths)
    for end in _ends(_PARAGRAPH_END if whole.markup else _SENTENCE_END, whole.text):
        if end - cuts[-1] > length and len(whole.text) - end > length / 3:
            cuts.append(end)
            length = random.choice(lengths)
    return [
        whole.part(start, end)._replace(id=f"{whole.id}:{number}")
        for number, (start, end) in enumerate(pairwise([*cuts, len(whole.text)]))
        if 0 < end - start < _MAX_LENGTH
    ]


def _ends(pattern: re.Pattern[str], text: str) -> list[int]:
    return [match.end() for match in pattern.finditer(text)]
