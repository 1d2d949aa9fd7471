"""Write any corpus in ACE 2005's layout, so that a script for ACE can run on it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import escape, unescape

from entity_search.errors import InputError
from entity_search.files.outputs import is_empty_folder, replacing, write_files
from entity_search.formats.ace.reading import ENDING
from entity_search.formats.ace.sgm import Span
from entity_search.names.kinds import mention_kind
from entity_search.text.document import Document, Mention

_NOT_XML = re.compile(r"[\s\x00-\x1f\ufffe\uffff\ud800-\udfff]+")
_CODES = {"name": "NAM", "nominal": "NOM", "pronoun": "PRO"}


def write_ace(splits: Mapping[str, Iterable[Document]], folder: Path) -> None:
    """Make a new folder with `data/timex2norm/`, `links.txt` and `splits/NAME.txt` for each split.

    Types stay the corpus's own; an entity has that of its first mention.
    """
    if folder.exists() and not is_empty_folder(folder):
        raise InputError(f"{folder}: it exists and is not an empty folder")
    links, taken = [], set()
    with replacing(folder) as new:
        for split, documents in splits.items():
            names = []
            for document in documents:
                name = re.sub(r"[^\w.-]|^\.", "_", document.id)
                if name.lower() in taken:
                    raise InputError(f"two documents would have the file name {name}")
                taken.add(name.lower())
                names.append(f"{name}\n")
                source = _Source(document, name)
                annotation, lines = _annotation(document, name, source)
                links += lines
                texts = {f"{name}.sgm": source.markup, name + ENDING: annotation}
                _write(texts, new / "data" / "timex2norm")
            _write({f"splits/{split}.txt": "".join(names)}, new)
        _write({"links.txt": "".join(links)}, new)


def _write(texts: dict[str, str], folder: Path) -> None:
    write_files({name: text.encode("utf-8", "replace") for name, text in texts.items()}, folder)


class _Source:
    """A document's `.sgm` file, and where each word lies in what its offsets count."""

    def __init__(self, document: Document, name: str) -> None:
        self._parts: list[str] = []
        self._counted: list[str] = []
        self._length = 0
        self.spans: list[Span] = []
        inside = {i for m in document.mentions for i in range(m.start + 1, m.end)}
        self._add("\n", "<DOC>")
        self._add(name, "<DOCID>", "</DOCID>")
        self._add("\n", "", "<BODY><TEXT>")
        speaker, offset = "", 0
        for i, (start, end) in enumerate(zip(document.starts, document.ends, strict=True)):
            self._add(re.sub("\r+\n", "\n", document.text[offset:start]))
            if document.speakers and document.speakers[i] != speaker and i not in inside:
                self._add("", "</TURN>" if speaker else "")
                if speaker := document.speakers[i]:
                    self._add(speaker, "<TURN><SPEAKER>", "</SPEAKER>")
            self.spans.append(self._add(document.text[start:end]))
            offset = end
        self._add("\n", "</TURN>" if speaker else "", "</TEXT></BODY></DOC>\n")
        self.markup, self.text = "".join(self._parts), "".join(self._counted)

    def _add(self, text: str, before: str = "", after: str = "") -> Span:
        text = escape(text)
        self._parts += [before, text, after]
        self._counted.append(text)
        self._length += len(text)
        return self._length - len(text), self._length


def _annotation(document: Document, name: str, source: _Source) -> tuple[str, list[str]]:
    """The `.apf.xml` file, and the document's lines of the link file."""
    root = Element("source_file", URI=f"{name}.sgm", TYPE="text", ENCODING="UTF-8")
    body, links = SubElement(root, "document", DOCID=name), []
    for number, mentions in enumerate(document.entities().values(), 1):
        id = f"{name}-E{number}"
        entity = SubElement(body, "entity", ID=id, TYPE=mentions[0].type, CLASS="SPC")
        for count, mention in enumerate((_described(document, m) for m in mentions), 1):
            node = SubElement(entity, "entity_mention", ID=f"{id}-{count}")
            head = _add_mention(node, mention, source)
            if mention.kind != "pronoun":
                titles = (mention.link, *mention.other_links)
                links.append(_link_line(titles, name, f"E{number}", head))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n', links


def _described(document: Document, mention: Mention) -> Mention:
    """The mention with a kind, and with its head if that can be known."""
    mention = replace(mention, head=document.head(mention))
    return replace(mention, kind=mention_kind(document, mention))


def _add_mention(node: Element, mention: Mention, source: _Source) -> int:
    """Fill in the element, and return the offset of the head."""
    node.set("TYPE", _CODES[mention.kind])
    head = source.spans[mention.end - 1 if mention.head is None else mention.head]
    extent = source.spans[mention.start][0], source.spans[mention.end - 1][1]
    for part, (start, end) in (("extent", extent), ("head", head)):
        span = SubElement(SubElement(node, part), "charseq", START=str(start), END=str(end - 1))
        span.text = _NOT_XML.sub(" ", unescape(source.text[start:end]))
    return head[0]


def _link_line(titles: Iterable[str], name: str, entity: str, offset: int) -> str:
    urls = ("http://en.wikipedia.org/wiki/" + quote(title) for title in titles if title)
    return f"{' '.join(urls) or 'NO PAGE'}\t{name}.sgm\t{entity}\t{offset}\n"
