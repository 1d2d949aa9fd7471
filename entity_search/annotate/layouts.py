"""The output formats. Each document becomes one piece, and the pieces in order are the output."""

import gzip
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from ..errors import InputError
from ..files.json_lines import json_line
from ..formats.files import dumps_counting, to_docbin
from ..formats.losses import Losses
from ..resolve import Chunk, Resolved, chunks, resolve
from ..resolve.chunking import MAX_CHARS
from ..resolve.editor import MIN_CONFIDENCE
from ..text.document import Document
from ..viewer import page
from .summary import summary

T = TypeVar("T")

_FORMATS_OF = {
    "nominals": ["resolved"],
    "once_per_sentence": ["resolved"],
    "min_confidence": ["resolved", "chunks"],
    "keep_quotations": ["resolved", "chunks"],
    "max_chars": ["chunks"],
}


class Resolving(NamedTuple):
    """The options of `resolve` and of `chunks`."""

    nominals: bool = False
    min_confidence: float = MIN_CONFIDENCE
    once_per_sentence: bool = False
    keep_quotations: bool = False
    max_chars: int = MAX_CHARS

    @classmethod
    def of(cls, format: str, arguments: Mapping[str, Any]) -> "Resolving":
        """From a command's arguments. An option that was not given is None or False."""
        options = {name: arguments[name] for name in cls._fields}
        given = {name: x for name, x in options.items() if x is not None and x is not False}
        for name in given:
            if format.removesuffix("-jsonl") not in _FORMATS_OF[name]:
                raise InputError(
                    f"--{name.replace('_', '-')} is for another format: "
                    f"add --format {' or '.join(_FORMATS_OF[name])}"
                )
        return cls(**given)

    def whole(self, document: Document) -> Resolved:
        return resolve(document, **self._options_of("resolved"))

    def parts(self, document: Document) -> list[Chunk]:
        return chunks(document, **self._options_of("chunks"))

    def _options_of(self, format: str) -> dict[str, Any]:
        return {name: x for name, x in self._asdict().items() if format in _FORMATS_OF[name]}


@dataclass(frozen=True)
class Layout:
    format: str
    resolving: Resolving = Resolving()
    titled: bool = False  # there are several documents, so each needs its id above it
    compressed: bool = False
    width: int = 100  # of the summary

    @property
    def concatenates(self) -> bool:
        """Whether pieces can be written as they come. If not, `merge` makes the output."""
        return self.format not in ("spacy", "label-studio")

    def fit(self, documents: Iterator[T]) -> tuple["Layout", Iterator[T]]:
        """Look ahead as far as is needed: some formats give titles only if there are two."""
        is_webanno = self.format.startswith("webanno")
        ahead = list(
            islice(documents, 2 if is_webanno or self.format in ("resolved", "conllu") else 0)
        )
        if is_webanno and len(ahead) > 1:
            raise InputError("a WebAnno file holds one document; give -o the name of a folder")
        return replace(self, titled=len(ahead) > 1), chain(ahead, documents)

    def output(self, pieces: Iterable[bytes]) -> Iterable[bytes]:
        return chain([self.opening()], pieces) if self.concatenates else [self.merge(pieces)]

    def opening(self) -> bytes:
        return self.pack(page.opening()) if self.format == "html" else b""

    def piece(self, document: Document, losses: Losses | None = None) -> bytes:
        """What the format cannot hold is added to `losses`."""
        losses = Losses() if losses is None else losses
        if self.format == "spacy":
            losses.count_unwritten(document, self.format)
            return to_docbin([document]).to_bytes()
        text = self._text(document, losses)
        return self.pack(text) if self.concatenates else text.encode()

    def warn_if_left_out(self, id: str, n_words: int) -> None:
        if self.format == "conllu" and not n_words:
            warnings.warn(f"{id}: left out, since CoNLL-U cannot hold no words", stacklevel=1)

    def merge(self, pieces: Iterable[bytes]) -> bytes:
        if self.format == "label-studio":
            return self._compressed(b"[\n%b\n]\n" % b",\n".join(pieces))

        from spacy.tokens import DocBin

        whole = to_docbin([])
        for piece in pieces:
            whole.merge(DocBin(store_user_data=True).from_bytes(piece))
        return self._compressed(whole.to_bytes())

    def pack(self, text: str) -> bytes:
        return self._compressed(text.encode(errors="replace"))

    def unpack(self, piece: bytes) -> str:
        return (gzip.decompress(piece) if self.compressed else piece).decode()

    def with_title(self, id: str, piece: bytes) -> bytes:
        """The piece of a document that was alone in its file, and is so no longer."""
        text = self.unpack(piece)
        if self.format == "resolved":
            return self.pack(_titled(id, text))
        is_titled = not text or "# newdoc" in text
        return piece if is_titled else self.pack(f"# newdoc id = {' '.join(id.split())}\n{text}")

    def _compressed(self, data: bytes) -> bytes:
        return gzip.compress(data, 6, mtime=0) if self.compressed else data

    def _text(self, document: Document, losses: Losses) -> str:
        match self.format:
            case "summary":
                return summary(document, self.width)
            case "html":
                return page.section(document)
            case "resolved":
                text = self.resolving.whole(document).text
                return _titled(document.id, text) if self.titled else text
            case "resolved-jsonl":
                resolved = self.resolving.whole(document)
                record = {"id": document.id, "text": document.text, "resolved": resolved.text}
                edits = [vars(edit) for edit in resolved.edits]
                return json_line(record | {"edits": edits, "meta": document.meta}) + "\n"
            case "chunks":
                parts = enumerate(self.resolving.parts(document), 1)
                return "".join(_chunk_line(document, number, chunk) for number, chunk in parts)
        return dumps_counting(document, self.format, losses, is_alone=not self.titled)


def _titled(id: str, text: str) -> str:
    return f"==> {id} <==\n{text}" + ("\n" if text.endswith("\n") else "\n\n")


def _chunk_line(document: Document, number: int, chunk: Chunk) -> str:
    record = {
        "id": f"{document.id}#{number}",
        "document": document.id,
        "start": chunk.start,
        "end": chunk.end,
        "text": chunk.text,
        "original": document.text[chunk.start : chunk.end],
        "entities": [entity._asdict() for entity in chunk.entities],
        "meta": document.meta,
    }
    return json_line(record) + "\n"
