"""Names that hold a conjunction, such as "Holt & Marsh".

The encoder sees a pair in such a name. It points a "they" at the whole, but an "it" or "the firm"
at the first word, which is a mention too.
"""

import numpy as np

from ..text.arrays import Bools, Ints
from .codes import NAME
from .reading import Grammar, Mentions


def with_whole_names(
    antecedents: Ints, grammar: Grammar, mentions: Mentions, kinds: Ints, is_person: Bools
) -> Ints:
    """The antecedents, with the whole name in the place of its first part.

    Not where that part is a person, such as the firm's founder, nor for a later name.
    """
    is_name, bounds = kinds == NAME, mentions.spans[:, :2].tolist()
    named = np.flatnonzero(is_name).tolist()
    wholes = [i for i in named if "CC" in grammar.tags[slice(*bounds[i])]]
    if not wholes:
        return antecedents
    by_head = dict(zip(mentions.heads[wholes].tolist(), wholes, strict=True))
    stand_ins = np.arange(len(kinds), dtype=np.int32)
    for i in np.flatnonzero(~is_person).tolist():
        stand_ins[i] = min(i, by_head.get(mentions.heads[i], i))  # a longer mention comes first
    return np.where(is_name[:, None] | (antecedents < 0), antecedents, stand_ins[antecedents])
