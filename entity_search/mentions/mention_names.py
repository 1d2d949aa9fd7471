"""Which of the names that are tagged or known is each mention's own."""

import re

import numpy as np

from ..english.lexicon import EVERYDAY_TITLES, TITLE_GENDERS
from ..text.arrays import Ints
from ..text.tokens import Tokens
from .codes import NONE
from .reading import Grammar
from .roles import may_be_a_role

_NEVER_NAMES = ("PRP", "PRP$")
_SHORT_NUMBER = re.compile(r"\d{1,3}(\.\d+)*")  # after a name, a year is most often a citation's


def names_of_mentions(tokens: Tokens, grammar: Grammar, spans: Ints, heads: Ints) -> Ints:
    """For each mention the tagged name that its head is in, cut to its bounds; else (NONE, NONE).

    A role takes the name that hangs on it: "editor Orla Venn". A name takes the short number that
    ends its mention: "Chapter 6".
    """
    found = np.full((len(spans), 2), NONE, np.int32)
    if grammar.names is None:
        return found
    names, tags, governors = grammar.names.tolist(), grammar.tags, grammar.governors
    name_of = {i: number for number, name in enumerate(names) for i in range(*name)}
    for row, ((start, end, _), head) in enumerate(zip(spans.tolist(), heads.tolist(), strict=True)):
        number = name_of.get(head)
        if number is None and (following := name_of.get(head + 1)) is not None:
            is_role = may_be_a_role(tags, governors, head, min(names[following][1], end))
            number = following if is_role else None
        if number is not None and tags[head] not in _NEVER_NAMES:
            first, last = max(names[number][0], start), min(names[number][1], end)
            if last + 1 == end and _SHORT_NUMBER.fullmatch(tokens.words[last]):
                last = end
            found[row] = _with_title(tokens, start, first, last), last
    return found


def _with_title(tokens: Tokens, limit: int, first: int, last: int) -> int:
    """A title before a lone name is part of it: that is how Mr Venn is told from Mrs Venn."""
    before = first - 1 - (first - 2 >= limit and tokens.words[first - 1] == ".")
    title = tokens.lower[before].rstrip(".") if before >= limit else ""
    is_needed = title in EVERYDAY_TITLES or (title in TITLE_GENDERS and last - first == 1)
    return before if is_needed else first
