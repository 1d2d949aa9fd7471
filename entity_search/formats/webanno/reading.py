"""Read a file's text, tokens and sentences. `layers` reads what is annotated on them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ...files.endings import stem
from ...files.lines import blame, numbered_lines
from ...spacy_io.tokenizer import cut_words
from ...text.document import Document
from ..losses import Losses
from ..standoff import Quote, mentions_of, to_code_points, utf_16_length
from .layers import DECLARATION, Annotations, Layer, Row
from .syntax import HEADER, spaces_around, unescape

_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d+)-(\d+)\t([^\t]*)\t?(.*)")
_MAX_GAP = 100_000  # between sentences, which is filled with spaces


@dataclass
class _Sentence:
    id: str = ""
    lines: list[str] = field(default_factory=list)
    rows: list[tuple[int, re.Match[str]]] = field(default_factory=list)  # with their line numbers


def read_webanno(path: Path, losses: Losses) -> Iterator[Document]:
    layers, sentences = _parts(path)
    annotations, text = Annotations(layers, losses), _Text()
    for sentence in sentences:
        with blame(path, sentence.rows[0][0]):
            rows = text.add(sentence)
        for (number, _), row in zip(sentence.rows, rows, strict=True):
            with blame(path, number):
                annotations.add(row)
    spans, pairs = annotations.finished()
    document = text.document(_id(path), [edge for span in spans.values() for edge in span[:2]])
    document.mentions = mentions_of(document, spans, pairs, losses)
    yield document


def _id(path: Path) -> str:
    """An exported project has a folder for each document, with a file for each annotator."""
    is_in_project = path.absolute().parent.parent.name in ("annotation", "curation")
    return stem(path.absolute().parent if is_in_project else path)


def _parts(path: Path) -> tuple[list[Layer], list[_Sentence]]:
    layers, sentences = [], [_Sentence()]
    for number, line in numbered_lines(path):
        if (header := HEADER.fullmatch(line)) and (header[1] != "3" or sentences[0].rows):
            raise InputError(f"{path}, line {number}: we read WebAnno TSV 3, one document a file")
        if declaration := DECLARATION.fullmatch(line):
            layers.append(Layer.of(declaration))
        elif line.startswith(("#Text=", "#Sentence.id=")):
            if sentences[-1].rows:
                sentences.append(_Sentence())
            key, _, value = line.partition("=")
            if key == "#Text":
                sentences[-1].lines.append(unescape(value))
            else:
                sentences[-1].id = value.strip()
        elif row := _ROW.fullmatch(line):
            sentences[-1].rows.append((number, row))
        elif line.strip() and not line.startswith("#"):
            raise InputError(f"{path}, line {number}: not a row of WebAnno TSV")
    if (sentences[-1].id or sentences[-1].lines) and not sentences[-1].rows:
        raise InputError(f"{path}: it is truncated; its last sentence has no tokens")
    return layers, [sentence for sentence in sentences if sentence.rows]


class _Text:
    """Put together from its sentences. A gap that their ids do not give is a line end, then
    spaces, as in INCEpTION."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = self._n_units = 0  # in code points, and as the file counts
        self._after = ""  # the white space that follows the last sentence
        self._edges: set[int] = set()
        self._sentence_starts: list[int] = []

    def add(self, sentence: _Sentence) -> list[Row]:
        text, base = "\n".join(sentence.lines), int(sentence.rows[0][1][2])
        gap = base - self._n_units
        if gap > _MAX_GAP:
            raise ValueError(f"its sentence begins {gap:,} characters after the last one")
        before, after = spaces_around(sentence.id)
        given, self._after = self._after + before, after
        usual = "\n".ljust(gap) if gap and self._parts else " " * gap
        self._append(given if len(given) == gap else usual)
        matches = [match for _, match in sentence.rows]
        quotes = [Quote(int(x[2]) - base, int(x[3]) - base, unescape(x[4])) for x in matches]
        convert, offset = to_code_points(text, quotes, utf_16=True), self._length
        rows = [
            Row(x[1], offset + convert(quote.start), offset + convert(quote.end), x[5].split("\t"))
            for x, quote in zip(matches, quotes, strict=True)
        ]
        self._edges.update(edge for row in rows if "." not in row.id for edge in row[1:3])
        self._sentence_starts.append(offset)
        self._append(text)
        last = max(quote.end for quote in quotes)
        self._n_units = base + last + utf_16_length(text[convert(last) :])
        return rows

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def document(self, id: str, span_edges: list[int]) -> Document:
        """Its words are the tokens, split where a span cuts one, and whatever lies between."""
        text = "".join(self._parts) + self._after
        runs = list(re.finditer(r"\S+", text))
        document = Document(id, text, [run.start() for run in runs], [run.end() for run in runs])
        document = cut_words(document, [*self._edges, *span_edges])
        document.sentence_starts = document.sentences_at(self._sentence_starts)
        return document
