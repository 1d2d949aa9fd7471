"""Read and write spaCy's DocBin, with the same span groups as the component writes."""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.lang.en import English
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab, create_vocab

from ..errors import InputError
from ..files.endings import stem
from ..files.json_lines import check_depth, json_line
from ..files.opening import open_bytes
from ..spacy_io import KEY
from ..spacy_io.reading import read_doc, read_record
from ..spacy_io.record import CLUSTER_KEY, record_of, refuse_joined
from ..spacy_io.writing import write_doc
from ..text.document import Document, Mention, in_order, speaker_turns
from ..text.tokens import without_surrogates

_EXTRAS = "entity_search"  # in user_data: what the record has no place for


def read_docbin(path: Path) -> Iterator[Document]:
    with open_bytes(path) as file:
        data = file.read()
    number = 0
    try:
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(_vocab())
        for number, doc in enumerate(docs, 1):
            yield annotated_document(doc, f"{stem(path)}-{number}")
    except InputError as error:
        raise InputError(f"{path}, document {number}: {error}") from error
    except Exception as error:  # spaCy, msgpack and zlib each have their own
        raise InputError(f"{path}: not a DocBin, or a damaged one") from error


def to_docbin(documents: Iterable[Document]) -> DocBin:
    """Each Doc has its document's `id` and `meta` in `user_data`."""
    docbin, vocab = DocBin(store_user_data=True), _vocab()
    for document in documents:
        docbin.add(_doc(document, vocab))
    return docbin


def _vocab() -> Vocab:
    return create_vocab("en", English.Defaults)


def annotated_document(doc: Doc, default_id: str) -> Document:
    data = doc.user_data
    id = str(data.get("id", default_id))
    if record_of(doc) is not None:
        document = read_record(doc, id)
    else:
        refuse_joined(doc)
        document = read_doc(doc, KEY if KEY in doc.spans else None, id)
        _add_clusters(document, doc)
    if isinstance(data.get("meta"), dict):
        check_depth(data["meta"])
        document.meta = _plain(data["meta"])
    extras, mentions = data.get(_EXTRAS, {}), document.mentions
    if extras.get("spans") == _checksum(mentions):  # else they were annotated anew
        for i in extras["no_head"]:
            mentions[i] = replace(mentions[i], head=None)
        for i, links in extras["other_links"]:
            mentions[i] = replace(mentions[i], other_links=tuple(links))
    document.mentions = in_order(replace(m, type=m.type.upper()) for m in mentions)
    return document


def _add_clusters(document: Document, doc: Doc) -> None:
    """Spans of the cluster groups corefer. An entity of `doc.ents` lends its type and link."""
    mentions = {(m.start, m.end): m for m in document.mentions}
    ents = {document.words_at(ent.start_char, ent.end_char): ent for ent in doc.ents}
    for key in filter(CLUSTER_KEY.fullmatch, doc.spans):
        for span in doc.spans[key]:
            words = document.words_at(span.start_char, span.end_char)
            if words[0] >= words[1]:
                raise InputError(f"doc.spans[{key!r}]: the span at token {span.start} has no word")
            labelled = span if span.label_ else ents.get(words, span)
            new = Mention(*words, key, labelled.label_, labelled.kb_id_)
            mentions[words] = replace(mentions.get(words, new), entity=key)
    document.mentions = list(mentions.values())


def _plain(value: object) -> Any:
    """JSON's types only, and nothing that msgpack refuses: lone surrogates, huge integers."""
    text = json.dumps(json.loads(json_line(value)), ensure_ascii=False)
    return json.loads(
        without_surrogates(text), parse_int=lambda n: int(n) if abs(int(n)) < 2**63 else n
    )


def _checksum(mentions: Iterable[Mention]) -> int:
    return zlib.crc32(repr([(int(m.start), int(m.end), m.entity) for m in mentions]).encode())


def _doc(document: Document, vocab: Vocab) -> Doc:
    doc = _plain_doc(document, vocab)
    mentions = in_order(document.mentions)
    headed = [replace(mention, head=document.head(mention)) for mention in mentions]
    write_doc(doc, replace(document, mentions=headed))
    if turns := speaker_turns(document):
        tokens = [token.i for token in doc if not token.is_space]
        doc.spans["speakers"] = [
            Span(doc, tokens[start], tokens[end - 1] + 1, name) for start, end, name in turns
        ]
    doc.user_data["id"] = _plain(document.id)
    doc.user_data["meta"] = _plain(document.meta)
    doc.user_data[_EXTRAS] = {
        "spans": _checksum(mentions),
        "no_head": [i for i, m in enumerate(mentions) if m.head is None],
        "other_links": [(i, m.other_links) for i, m in enumerate(mentions) if m.other_links],
    }
    return doc


def _plain_doc(document: Document, vocab: Vocab) -> Doc:
    """The words and their grammar. Any white space but one space is a token, as in spaCy."""
    text = without_surrogates(document.text)
    words, spaces, tokens = [], [], []
    offset = 0
    for start, end in zip([*document.starts, len(text)], [*document.ends, None], strict=True):
        if offset < start:
            words.append(text[offset:start])
            spaces.append(False)
        if end is not None:
            tokens.append(len(words))
            words.append(text[start:end])
            spaces.append(text[end : end + 1] == " ")
            offset = end + spaces[-1]

    def spread(values: Iterable, fillers: list) -> list:
        for token, value in zip(tokens, values, strict=True):
            fillers[token] = value
        return fillers

    layers: dict[str, Any] = {}
    if document.tags:
        layers["tags"] = spread(document.tags, ["_SP"] * len(words))
    if document.governors:
        neighbours = [i - 1 if i else 1 for i in range(len(words))]
        layers["heads"] = spread((tokens[i] for i in document.governors), neighbours)
        layers["deps"] = spread(document.deps, ["dep"] * len(words))
    elif document.sentence_starts:
        starts = {0, *(tokens[i] for i in document.sentence_starts if i)}
        layers["sent_starts"] = [i in starts for i in range(len(words))]
    return Doc(vocab, words, spaces, **layers)
