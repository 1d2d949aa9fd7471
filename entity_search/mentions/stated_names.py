"""Hint at the names that a text itself gives for one thing."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..names.keys import abbreviates
from ..text.arrays import Ints
from ..text.tokens import Tokens
from .codes import ALIAS, NAME
from .hints import Hint

_MAX_GAP = 10  # words between two names of one thing
_ALSO_CALLED = re.compile(
    r"([,(;] |(, )?((who|which) )?(is|was) |(?=n[eé]e|alias|a\.?k))"
    r"((also|better|best|later|now|more|often|\w+ly) )*"
    r"(known (\w+ly )?as|called|nicknamed|renamed|alias|a\.?k\.?a\.?|n[eé]e|born"
    r"|(\w+ ){,2}(by|under) (the|his|her) (\w+ )?(nickname|name|pseudonym))"
    r"( the)?( [\"'])?"
)


def stated_aliases(tokens: Tokens, profiles: np.ndarray, names: Ints) -> Iterator[Hint]:
    """As in "Ann Roe, known as Nan Fox" and "the Wool Board (WB)".

    `names` has the span of the name inside each mention.
    """
    named = np.flatnonzero(profiles["kind"] == NAME)
    # Of the mentions that end their name alike, the outermost stands for all.
    by_end = {end: i for i, end in reversed([*zip(named, names[named, 1].tolist(), strict=True)])}
    for (end, first), (second_end, second) in pairwise(sorted(by_end.items())):
        start = int(names[second, 0])
        if not 0 < start - end <= _MAX_GAP or second < first:
            continue
        between = " ".join(tokens.lower[end:start])
        if between == "(":
            is_alias = abbreviates(
                tokens.text(start, second_end), tokens.text(names[first, 0], end)
            )
        else:
            is_alias = _ALSO_CALLED.fullmatch(between) is not None
        if is_alias:
            yield Hint(int(second), int(first), ALIAS)
