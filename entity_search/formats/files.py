"""Tell a corpus file's format, read any of them, and write a document in one."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files.endings import companion, plain_name, suffix
from ..files.folders import walk
from ..files.lines import OnBadRow, numbered_lines, stop
from ..files.opening import STDIN, open_bytes
from ..files.pipes import read_from_copy
from ..text.document import Document
from . import brat, label_studio
from .ace.links import Links, read_links
from .ace.reading import ENDING, read_ace
from .clusters import dumps_clusters
from .conll import BEGIN, dumps_conll, read_conll
from .conllu import read_conllu
from .conllu_writer import dumps_conllu
from .jsonl import is_annotated, read_jsonl
from .jsonl_writer import dumps_jsonl
from .litbank import read_litbank
from .losses import Losses
from .webanno.reading import read_webanno
from .webanno.syntax import HEADER
from .webanno.writing import dumps_webanno

if TYPE_CHECKING:
    from spacy.tokens import DocBin


_JOINABLE = ("jsonl", "conllu", "conll")
_OF_CHAINS = ("conll", "conllu", "clusters")  # which other systems' scorers read
_ENDINGS = {".conllu": "conllu", ".conll": "conll", "_conll": "conll", ".spacy": "spacy"}
_ENDINGS |= {ENDING: "ace"}
_ANNOTATIONS = {".sgm": ENDING, ".txt": ".ann"}  # by the ending of the text that they annotate
_CONLLU_ROW = re.compile(r"[01]([-.]\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}\s*")
_LITBANK_ROW = re.compile(r"(MENTION|COREF|COP|APPOS)\tT\d+\t")


def detect(path: Path) -> str | None:
    """One of "conllu", "conll", "jsonl", "spacy", "litbank", "ace", "brat", "webanno" and
    "label-studio"; None for any other file.

    JSON Lines are a corpus only if the first has `text` and `entities` in our shape, or `sentences`
    and clusters. Standard input and pipes are not looked into, since they can be read only once.
    """
    if path != STDIN and path.is_file() and (found := _by_content(path)):
        return found
    if suffix(path) == ".ann" and companion(path, ".ann", ".txt").is_file():
        return "brat"
    name = plain_name(path).lower()
    return next((format for ending, format in _ENDINGS.items() if name.endswith(ending)), None)


def corpus_files(paths: Iterable[Path]) -> Iterator[Path]:
    """The files to read. A folder gives its corpus files; an annotated text, its annotation."""
    annotations = set()
    for path in paths:
        if path != STDIN and path.is_dir():
            files = [f for f in walk(path) if suffix(f) == ".jsonl" or detect(f)]
            if not files:
                raise InputError(f"{path}: there is no corpus file under this folder")
            yield from files
            continue
        if suffix(path) in _ANNOTATIONS:
            annotation = companion(path, suffix(path), _ANNOTATIONS[suffix(path)])
            path = annotation if annotation.exists() else path
        if path not in annotations:
            yield path
        if suffix(path) in (".xml", ".ann"):
            annotations.add(path)


def read_corpus(
    paths: Iterable[Path],
    *,
    ace_links: Path | None = None,
    on_bad_row: OnBadRow = stop,
    gold: bool = False,
) -> Iterator[Document]:
    """The documents of files, folders and "-", one at a time. `ace_links` is ACE's link file.

    `on_bad_row` is told of each line of JSON Lines that cannot be read; by default it raises.
    With `gold`, a file that says that it holds only a model's predictions is refused.
    Annotation that is not read is counted in a warning at the end.
    """
    links, losses = read_links(ace_links) if ace_links else None, Losses()
    yield from corpus_documents(list(map(Path, paths)), on_bad_row, losses, links, gold)
    if links:
        links.warn_of_unused()
    losses.warn_of_reading()


def corpus_documents(
    paths: list[Path],
    on_bad_row: OnBadRow,
    losses: Losses,
    links: Links | None = None,
    gold: bool = False,
) -> Iterator[Document]:
    twins, named = Twins(), set(paths)
    read = partial(_read, losses=losses, links=links, gold=gold)
    for path in corpus_files(paths):
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
        is_file = path != STDIN and path.is_file()
        is_empty = True
        for document in read(path, on_bad_row) if is_file else _read_stream(path, read, on_bad_row):
            if path not in named:
                twins.check(document, path)
            is_empty = False
            yield document
        if is_empty:
            raise InputError(f"{path}: it holds no documents")


def files_read(paths: Iterable[Path]) -> Iterator[Path]:
    """Every file that `read_corpus` would open."""
    for path in corpus_files(paths):
        yield path
        for text_ending, ending in _ANNOTATIONS.items():
            if plain_name(path).lower().endswith(ending):
                yield companion(path, ending, text_ending)


class Twins:
    """Notices a folder that has its documents in two formats, as LitBank's `coref` does."""

    def __init__(self) -> None:
        self._paths: dict[int, Path] = {}

    def check(self, document: Document, path: Path) -> None:
        other = self._paths.setdefault(hash((document.id, "".join(document.text.split()))), path)
        if suffix(other) != suffix(path):
            raise InputError(
                f"{path}: its document {document.id} is also in {other}; "
                "name the files, or the folder, of one format"
            )


def dumps(document: Document, format: str) -> str:
    """A document as "jsonl", "conllu" or "conll". Such strings, joined, are a valid file."""
    if format not in _JOINABLE:
        raise InputError(f"there is no text format {format!r}; choose from {', '.join(_JOINABLE)}")
    return dumps_counting(document, format, Losses())


def dumps_counting(document: Document, format: str, losses: Losses, is_alone: bool = False) -> str:
    """In any text format, adding what that leaves out to `losses`. `is_alone` is in its file."""
    if document.scheme and format in _OF_CHAINS:
        n_links = sum(bool(mention.link) for mention in document.mentions)
        document = document.as_in_its_scheme()
        losses["links outside chains"] += n_links - sum(bool(m.link) for m in document.mentions)
    writers: dict[str, Callable[[Document], str]] = {
        "jsonl": dumps_jsonl,
        "conllu": partial(dumps_conllu, is_alone=is_alone),
        "conll": dumps_conll,
        "clusters": dumps_clusters,
        "brat": partial(brat.dumps_brat, losses=losses),
        "webanno": dumps_webanno,
        "webanno-relations": partial(dumps_webanno, relations=True),
        "label-studio": partial(label_studio.dumps_task, losses=losses),
    }
    text = writers[format](document)
    losses.count_unwritten(document, format, text)
    return text


def to_docbin(documents: Iterable[Document]) -> "DocBin":
    from . import docbin

    return docbin.to_docbin(documents)


def _by_content(path: Path) -> str | None:
    with open_bytes(path) as file:
        start = file.read(4096)
    if _is_docbin(start):
        return "spacy"
    try:
        if label_studio.has_tasks(path):
            return "label-studio"
        for _, line in numbered_lines(path):
            if HEADER.fullmatch(line):
                return "webanno"
            if BEGIN.fullmatch(line):
                return "conll"
            if line.strip() and not line.startswith("#"):
                return _by_row(line)
    except InputError:  # not text
        pass
    return None


def _by_row(line: str) -> str | None:
    if _CONLLU_ROW.fullmatch(line):
        return "conllu"
    if _LITBANK_ROW.match(line):
        return "litbank"
    return "jsonl" if line.lstrip().startswith("{") and is_annotated(line) else None


def _is_docbin(start: bytes) -> bool:
    try:
        return b"\xa5attrs" in zlib.decompressobj().decompress(start, 64)
    except zlib.error:
        return False


def _read(
    path: Path, on_bad_row: OnBadRow, losses: Losses, links: Links | None, gold: bool
) -> Iterator[Document]:
    format = detect(path)
    if format is None:
        if suffix(path) == ".json":
            label_studio.refuse_json_min(path)
        format = {".jsonl": "jsonl", ".json": "jsonl", ".ann": "brat"}.get(suffix(path))
    if format == "spacy":
        from .docbin import read_docbin

        return read_docbin(path)
    readers: dict[str | None, Callable[[Path], Iterator[Document]]] = {
        "conllu": lambda path: read_conllu(path, losses),
        "conll": lambda path: read_conll(path, losses),
        "jsonl": lambda path: read_jsonl(path, on_bad_row),
        "litbank": read_litbank,
        "brat": lambda path: brat.read_brat(path, losses),
        "webanno": lambda path: read_webanno(path, losses),
        "label-studio": lambda path: label_studio.read_label_studio(
            path, losses, on_bad_row, gold=gold
        ),
        "ace": lambda path: read_ace(path, links, losses),
    }
    if format not in readers:
        raise InputError(
            f"{path}: not an annotated corpus; expected CoNLL-U, CoNLL-2012, a DocBin, brat's or "
            "LitBank's .ann, WebAnno TSV, Label Studio's JSON, ACE's .apf.xml, or JSON Lines with "
            '"text" and "entities" or with "sentences" and "clusters"'
        )
    return readers[format](path)


def _read_stream(
    path: Path, read: Callable[[Path, OnBadRow], Iterator[Document]], on_bad_row: OnBadRow
) -> Iterator[Document]:
    with open_bytes(path) as stream:
        yield from read_from_copy(path, stream, read, on_bad_row)
