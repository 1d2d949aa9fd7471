"""The span group that holds our results, and what other code may have done to it since."""

import re
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, SpanGroup

from ..errors import InputError
from ..files.storage import check_format
from . import CLUSTER_PREFIX, KEY, RECORD_FORMAT
from .stored_spans import StoredSpan, are_in_place, covering, stored_spans
from .upgrades import upgrade

CLUSTER_KEY = re.compile(rf"{CLUSTER_PREFIX}\d+")


class Record(NamedTuple):
    """Reading a group's spans is slow, so they come with it."""

    group: SpanGroup
    spans: list[StoredSpan]

    @property
    def offsets(self) -> list[tuple[int, int, int]]:
        """Each mention's start, end and head in characters, whatever has become of the tokens."""
        attrs = self.group.attrs
        if "offsets" in attrs:
            return [(start, end, head) for start, end, head in attrs["offsets"]]
        pairs = zip(self.spans, attrs["head_offsets"], strict=True)
        return [(span.start_char, span.end_char, head) for span, head in pairs]


def record_of(doc: Doc) -> SpanGroup | None:
    """In today's form, if the Doc has one."""
    group = doc.spans.get(KEY)
    if group is None or not {"format", "heads", "links"} <= group.attrs.keys():
        return None
    check_format(group.attrs["format"], RECORD_FORMAT, f"doc.spans[{KEY!r}]")
    if group.attrs["format"] < RECORD_FORMAT:
        upgrade(group)
    return group


def required_record(doc: Doc) -> SpanGroup:
    group = record_of(doc)
    if group is None:
        refuse_joined(doc)
        raise InputError(
            "this Doc holds no results of entity_search: the component has not run on it, or it "
            "comes from Span.as_doc or Doc.to_json, which drop them; run the pipeline on its text, "
            "and store Docs with DocBin or to_bytes"
        )
    return group


def mended_record(doc: Doc) -> Record:
    """Put the record and the clusters back on their text, where retokenising has moved it.

    A mention that is now part of a token gets the whole token. Its own characters are kept in
    `attrs["offsets"]`.
    """
    group = required_record(doc)
    if len(group) != len(group.attrs["heads"]):
        raise InputError(
            f"doc.spans[{KEY!r}] was edited, so it no longer fits its attrs; "
            "edit a copy, or run entity_search again"
        )
    record = Record(group, stored_spans(group))
    if all(are_in_place(record.spans, doc)):
        return record
    offsets = record.offsets
    heads = [covering(doc, head, head + 1).start for _, _, head in offsets]
    attrs = group.attrs | {"offsets": [list(each) for each in offsets], "heads": heads}
    for key in own_keys(doc):
        spans = [span.moved(doc) for span in stored_spans(doc.spans[key])]
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs if key == KEY else {}, spans=spans)
    return Record(doc.spans[KEY], stored_spans(doc.spans[KEY]))


def keys_in_use(doc: Doc) -> list[str]:
    """Those of the Doc's span groups that have a key of the kind that we write."""
    return [key for key in doc.spans if key == KEY or CLUSTER_KEY.fullmatch(key)]


def own_keys(doc: Doc) -> list[str]:
    """The groups that an earlier run wrote: the record, and the clusters of its mentions."""
    if record_of(doc) is None and not _is_joined(doc):
        return []
    return [KEY, *_clusters_of_mentions(doc)]


def refuse_others_groups(doc: Doc, given_mentions: str | None) -> None:
    filled = {key for key in keys_in_use(doc) if len(doc.spans[key]) or doc.spans[key].attrs}
    if theirs := filled - {given_mentions, *own_keys(doc)}:
        key = KEY if KEY in theirs else min(theirs)
        raise InputError(
            f"doc.spans[{key!r}] was not written by entity_search, which needs {KEY!r} and "
            f"'{CLUSTER_PREFIX}N' for its results; move that group to another key first, or name "
            "it in given_mentions"
        )


def refuse_joined(doc: Doc) -> None:
    if _is_joined(doc):
        raise InputError(
            f"doc.spans[{KEY!r}] has lost its attrs, as in Doc.from_docs, so entities of different "
            "texts may share an id; run entity_search on the joined Doc, or keep the Docs apart"
        )


def _is_joined(doc: Doc) -> bool:
    """`Doc.from_docs` drops the record's attrs, and gives different entities the same id.

    That is told by what is left: mentions numbered as we do it, and our groups or names too.
    """
    group = doc.spans.get(KEY)
    if group is None or group.attrs or not all(span.id_.isdecimal() for span in group):
        return False
    ids = [int(span.id_) for span in group]
    highest = [0, *accumulate(ids, max)]
    if not all(1 <= id <= before + 1 for id, before in zip(ids, highest, strict=False)):
        return False
    if clusters := list(filter(CLUSTER_KEY.fullmatch, doc.spans)):
        return bool(ids) and clusters == _clusters_of_mentions(doc)
    return any(ent.id_.isdecimal() for ent in doc.ents)


def _clusters_of_mentions(doc: Doc) -> list[str]:
    def spans(key: str) -> set[tuple[int, int, int]]:
        return {(span.start_char, span.end_char, span.id) for span in stored_spans(doc.spans[key])}

    mentions = spans(KEY)
    return [key for key in filter(CLUSTER_KEY.fullmatch, doc.spans) if spans(key) <= mentions]
