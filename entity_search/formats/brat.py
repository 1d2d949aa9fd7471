"""brat's standoff format: `NAME.ann` beside `NAME.txt`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from ..errors import InputError
from ..files.endings import companion, stem
from ..files.lines import blame, numbered_lines
from ..files.opening import read_text
from ..text.document import Document, Mention, in_order
from .losses import Losses
from .standoff import UNTYPED, Misfit, Quote, Regions, chains, links_of, standoff_document

CONFIGURATIONS = ("annotation.conf", "tools.conf", "visual.conf", "kb_shortcuts.conf")
SIGNATURE = "# Written by entity-search, which may add to it for as long as this line stands."

_DATABASE = "KB"
_SPAN = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")
_NORMALISATION = re.compile(r"\S+ (\S+) [^\s:]+:(\S+)")
_RELATION = re.compile(r"(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)")
_NOTE = re.compile(r"AnnotatorNotes (\S+)")
_LINK_NOTE = re.compile(r"\s*link\s*:(.*)", re.IGNORECASE)
_NOT_READ = {"A": "attributes", "M": "attributes", "E": "events", "#": "notes"}
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NOT_IN_A_TYPE = re.compile(r"[^A-Za-z0-9_-]")
_NOT_IN_AN_ID = re.compile(r"\s|%(?=[0-9A-Fa-f]{2})")


def read_brat(path: Path, losses: Losses) -> Iterator[Document]:
    text, rows = read_text(companion(path, ".ann", ".txt")), _Rows(losses)
    for number, line in numbered_lines(path):
        if line.strip():
            with blame(path, number):
                rows.add(line, number)
    try:
        spans = rows.spans(text)
    except Misfit as misfit:
        raise InputError(f"{path}, line {misfit.line}: {misfit}") from misfit
    losses["links of what is no span"] += len({*rows.links, *rows.noted} - spans.keys())
    document = standoff_document(stem(path), text, spans, rows.pairs, losses)
    noted = {document.words_at(*spans[id][:2]): x for id, x in rows.noted.items() if id in spans}
    yield replace(document, mentions=_relinked(document.mentions, noted))


def _relinked(mentions: list[Mention], noted: dict[tuple[int, int], str]) -> list[Mention]:
    """A link in a note holds for its whole entity, but for mentions that have a note themselves."""
    by_entity = {m.entity: noted[m.start, m.end] for m in mentions if (m.start, m.end) in noted}
    return [
        replace(m, link=noted.get((m.start, m.end), by_entity[m.entity]), other_links=())
        if m.entity in by_entity
        else m
        for m in mentions
    ]


class _Rows(Regions):
    def __init__(self, losses: Losses) -> None:
        super().__init__(losses)
        self.noted: dict[str, str] = {}  # by the id of a span: a link, or "" for none

    def add(self, line: str, number: int) -> None:
        id, fields, text = (line.split("\t", 2) + ["", ""])[:3]
        kind, fields = id[:1], fields.strip()
        if kind == "T" and (span := _SPAN.fullmatch(fields)):
            if id in self.fragments:
                raise ValueError(f"{id} is also on line {self.fragments[id][0].line}")
            self.types[id], self.fragments[id] = span[1], _fragments(span[2], text, number)
        elif kind == "N" and (normalisation := _NORMALISATION.fullmatch(fields)):
            self.links.setdefault(normalisation[1], []).append(unquote(normalisation[2]))
        elif kind == "R" and (relation := _RELATION.fullmatch(fields)):
            self.relate(relation[1], [relation[2], relation[3]])
        elif kind == "*" and fields:
            self.relate(fields.split()[0], fields.split()[1:])
        elif (note := _NOTE.fullmatch(fields)) and (link := _LINK_NOTE.fullmatch(text)):
            self.noted[note[1]] = link[1].strip()
        elif kind in _NOT_READ:
            self.losses[_NOT_READ[kind]] += 1
        else:
            raise ValueError("not a row of brat, whose id, fields and text have tabs between them")


def _fragments(offsets: str, text: str, line: int) -> list[Quote]:
    """The text of a span in several fragments is theirs with spaces between."""
    bounds = [map(int, fragment.split()) for fragment in offsets.split(";")]
    said = text if text and len(bounds) == 1 else None
    return [Quote(start, end, said, line) for start, end in bounds]


def dumps_brat(document: Document, losses: Losses) -> str:
    """The `.ann` file. A span that crosses a line end has a fragment for each line."""
    mentions, rows, links = in_order(document.mentions), [], []
    for n, mention in enumerate(mentions, 1):
        lines = list(_LINE.finditer(document.text, *document.characters(mention)))
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        losses["types that had to be respelled"] += bool(_NOT_IN_A_TYPE.search(mention.type))
        rows.append(f"T{n}\t{label(mention.type)} {offsets}\t{' '.join(x[0] for x in lines)}")
        links += [(n, link) for link in links_of(mention)]
    for number, (n, link) in enumerate(links, 1):
        id = _NOT_IN_AN_ID.sub(lambda match: quote(match[0]), link)
        rows.append(f"N{number}\tReference T{n} {_DATABASE}:{id}\t{' '.join(link.split())}")
    for chain in chains(mentions):
        rows.append(f"*\tCoreference {' '.join(f'T{i + 1}' for i in chain)}")
    return "".join(f"{row}\n" for row in rows)


def label(type: str) -> str:
    return _NOT_IN_A_TYPE.sub("_", type) or UNTYPED


def configuration(types: Collection[str], earlier: str) -> str:
    """`annotation.conf`. The types of an `earlier` one stay, and so does all else in it."""
    earlier = earlier or (
        f"{SIGNATURE}\n\n[entities]\n\n[relations]\n"
        "Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive\n"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n[events]\n\n[attributes]\n"
    )
    new = sorted(set(map(label, types)) - set(earlier.split()))
    return earlier.replace("[entities]", "\n".join(["[entities]", *new]), 1)


def tools_configuration() -> str:
    """`tools.conf`. brat shows a normalisation only if its database is named there."""
    wikipedia = "https://en.wikipedia.org"
    return (
        f"{SIGNATURE}\n\n[options]\n\n[normalization]\n"
        f"{_DATABASE}\t<URL>:{wikipedia}, <URLBASE>:{wikipedia}/wiki/%s\n"
    )
