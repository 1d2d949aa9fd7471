"""The integer facts about mentions that the encoder's pair scorer compares."""

import numpy as np

from ..text.arrays import Ints
from ..text.tokens import Tokens
from ._strings import mention_strings

N_WORDS = 5
COLUMNS = (
    *("anchor", "start", "end", "governor", "sentence", "paragraph", "speaker", "quote"),
    *("head", "string", "acronym"),
    *(f"word_{i}" for i in range(N_WORDS)),
)
COLUMN = {name: i for i, name in enumerate(COLUMNS)}


def mention_facts(tokens: Tokens, sentences: Ints, governors: Ints, spans: Ints) -> Ints:
    """A row of COLUMNS for each row (start, end, anchor) of `spans`."""
    spans = spans.astype(np.int32, copy=False)
    facts, anchors = np.empty((len(spans), len(COLUMNS)), np.int32), spans[:, 2]
    facts[:, : COLUMN["governor"]] = spans[:, [2, 0, 1]]
    per_word = (governors, sentences, tokens.paragraphs, tokens.speakers, tokens.quotes)
    for column, values in enumerate(per_word, COLUMN["governor"]):
        facts[:, column] = values[anchors]
    facts[:, COLUMN["head"] :] = mention_strings(tokens.words, tokens.lower, spans, N_WORDS)
    return facts
