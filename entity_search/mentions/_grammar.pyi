from collections.abc import Mapping

import numpy as np

from ..text.arrays import Ints
from ..text.tokens import Tokens
from .reading import Grammar

def fill_grammar(
    profiles: np.ndarray,
    tokens: Tokens,
    grammar: Grammar,
    anchors: Ints,
    names: Ints,
    strings: Mapping[str, int],
) -> None: ...
