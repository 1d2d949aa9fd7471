"""The strings by which the pair scorer compares mentions, numbered within their document."""

import numpy as np

from ..english.lexicon import FUNCTION_WORDS, PRONOUNS
from ..names.parts import acronym


def mention_strings(list words, list lower, const int[:, :] spans, int n_words):
    """For each row (start, end, anchor): its head, its whole string, its acronym, and the
    `n_words` content words nearest its anchor. -1 is none."""
    result = np.full((spans.shape[0], 3 + n_words), -1, np.int32)
    cdef int[:, ::1] rows = result
    cdef dict numbers = {}
    cdef int row, anchor, i, column
    for row in range(spans.shape[0]):
        anchor = spans[row, 2]
        content = [i for i in range(spans[row, 0], spans[row, 1]) if is_content(lower[i])]
        content = content or [anchor]
        rows[row, 0] = number(numbers, stem(lower[anchor]))
        rows[row, 1] = number(numbers, " ".join([lower[i] for i in content]) + " ")
        initials = acronym([words[i] for i in content])
        if initials:
            rows[row, 2] = number(numbers, initials)
        # Of two that are equally near, the earlier comes first.
        nearest = sorted([(abs(i - anchor), i) for i in content])
        for column in range(min(len(nearest), n_words)):
            rows[row, 3 + column] = number(numbers, stem(lower[nearest[column][1]]))
    return result


cdef int number(dict numbers, str string):
    return numbers.setdefault(string, len(numbers))


cdef bint is_content(str word):
    return word not in FUNCTION_WORDS and word[:1].isalnum()


cdef str stem(str word):
    if word in PRONOUNS:
        return f" {PRONOUNS[word].lemma}"
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith("ss")
    return word.removesuffix("s") if is_plural else word
