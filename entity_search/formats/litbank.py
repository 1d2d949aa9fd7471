"""Read LitBank's coreference layer: a `.ann` file beside its `.txt` file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from ..errors import InputError
from .document import Document, Mention, in_order
from .text import numbered_lines

_KINDS = {"PROP": "name", "NOM": "nominal", "PRON": "pronoun"}
_CLITIC = re.compile(r"[,.;:!?)\]\u201d\u2019]+|['\u2019](s|d|m|ll|re|ve)|n['\u2019]t", re.I)


def read_litbank(path: Path, *, join_predicates: bool = False) -> Iterator[Document]:
    """With `join_predicates`, appositives and predicates join their subject, as in GUM."""
    sentences = [line.split(" ") for _, line in numbered_lines(path.with_suffix(".txt"))]
    words = [word for sentence in sentences for word in sentence if word]
    offsets = [0, *accumulate(sum(map(bool, sentence)) for sentence in sentences)]
    mentions: dict[str, Mention] = {}
    entities: dict[str, str] = {}
    predicates = []
    for number, line in numbered_lines(path):
        row = line.split("\t")
        try:
            if row[0] == "MENTION":
                start = offsets[int(row[2])] + int(row[3])
                end = offsets[int(row[4])] + int(row[5]) + 1
                if not 0 <= start < end <= len(words):
                    raise ValueError("the span lies outside the text")
                mentions[row[1]] = Mention(start, end, row[1], row[7], kind=_KINDS[row[8]])
            elif row[0] == "COREF":
                entities[row[1]] = row[2]
            elif row[0] in ("COP", "APPOS"):
                predicates.append((row[1], row[2]))
            elif line.strip():
                raise ValueError("expected MENTION, COREF, COP or APPOS")
        except (ValueError, LookupError) as error:
            raise InputError(f"{path}, line {number}: not a LitBank row ({error})") from error
    if join_predicates:
        for predicate, subject in predicates:
            entities.setdefault(predicate, entities.get(subject, subject))
    yield Document.from_words(
        path.stem,
        words,
        _spaces(words),
        mentions=in_order(replace(m, entity=entities.get(id, id)) for id, m in mentions.items()),
        sentence_starts=sorted(set(offsets) - {len(words)}),
    )


def _spaces(words: list[str]) -> list[str]:
    """LitBank keeps no spacing: restore the usual one."""
    spaces, in_quote, opens = [], False, False
    for word in words:
        closes = bool(_CLITIC.fullmatch(word)) or (word == '"' and in_quote)
        spaces.append("" if closes or opens else " ")
        in_quote ^= word == '"'
        opens = word in ("(", "[", "\u201c", "\u2018") or (word == '"' and in_quote)
    return spaces
