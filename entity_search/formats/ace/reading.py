"""Read the documents of ACE 2004 and 2005: `NAME.apf.xml` beside `NAME.sgm`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...errors import InputError
from ...files.endings import companion, plain_name
from ...files.lines import blame
from ...files.opening import read_text
from ...spacy_io.tokenizer import cut_words, tokenize
from ...text.document import Document, Mention, in_order, word_speakers
from ..losses import Losses
from .links import Links
from .sgm import Source, Span, same_text

ENDING = ".apf.xml"

# ACE 2004 has further types. One such as PRE, a modifier, may be a name or not, so it gets no kind.
_KINDS = {"NAM": "name", "NOM": "nominal", "BAR": "nominal", "PRO": "pronoun", "WHQ": "pronoun"}
_LINE = "line number"  # an attribute that no file can have


class _Annotation(NamedTuple):
    extent: Span
    head: Span
    entity: str
    type: str
    kind: str


def read_ace(path: Path, links: Links | None, losses: Losses) -> Iterator[Document]:
    """Words are spaCy's, split wherever a span cuts one. A head is the last word of ACE's."""
    name = plain_name(path)[: -len(ENDING)]
    source = Source(read_text(companion(path, ENDING, ".sgm")))
    annotations = list(_annotations(path, source.text, losses))
    text, moved = source.clean([annotation.extent for annotation in annotations])
    offsets = [moved(offset) for a in annotations for offset in (*a.extent, *a.head)]
    document = cut_words(tokenize(name, text), offsets)
    for extent, head, entity, type, kind in annotations:
        start, end = document.words_at(*map(moved, extent))
        last = document.words_at(*map(moved, head))[1] - 1
        titles = links.of(name, entity, (head[0], extent[0])) if links else ()
        link, *others = titles if titles and kind != "pronoun" else ("",)
        last = min(max(last, start), end - 1)
        document.mentions.append(Mention(start, end, entity, type, link, last, kind, tuple(others)))
    document.mentions = in_order(document.mentions)
    if any(speaker for _, speaker in source.turns):
        firsts = [document.words_at(moved(offset), 0)[0] for offset, _ in source.turns]
        names = (speaker for _, speaker in source.turns)
        turns = zip(firsts, [*firsts[1:], len(document)], names, strict=True)
        document.speakers = word_speakers(turns, len(document))
    yield document


def _parse(path: Path) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, {**attributes, _LINE: str(parser.CurrentLineNumber)})

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(read_text(path), True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno}: not valid XML ({reason})") from error
    return builder.close()


def _annotations(path: Path, text: str, losses: Losses) -> Iterator[_Annotation]:
    root = _parse(path)
    if root.find("document") is None:
        raise InputError(f"{path}: there is no <document> in its <{root.tag}>, so it is not ACE's")
    for entity in root.iterfind("document/entity"):
        for mention in entity.iterfind("entity_mention"):
            with blame(path, int(mention.attrib[_LINE])):
                if not entity.get("ID"):
                    raise ValueError("this mention's entity has no ID")
                extent = _span(mention, "extent", text)
                head = extent if mention.find("head") is None else _span(mention, "head", text)
            if extent is None or head is None:
                losses["mentions whose offsets do not fit their .sgm file"] += 1
                continue
            id, type = entity.attrib["ID"].rpartition("-")[2], entity.get("TYPE", "").upper()
            yield _Annotation(extent, head, id, type, _KINDS.get(mention.get("TYPE", ""), ""))


def _span(mention: Element, part: str, text: str) -> Span | None:
    """None if the text there is not what the annotation quotes."""
    found = mention.find(f"{part}/charseq")
    if found is None or not all(found.get(key, "").isdecimal() for key in ("START", "END")):
        raise ValueError(f"the mention's {part} needs a charseq with a START and an END")
    start, end = int(found.attrib["START"]), int(found.attrib["END"]) + 1
    fits = end <= len(text) and same_text(text[start:end], found.text or "")
    return (start, end) if fits and text[start:end].strip() else None
