"""Sum the vectors of words, and compare the directions of the sums."""

from libc.math cimport INFINITY, sqrtf
from libcpp.vector cimport vector

import numpy as np

ctypedef vector[float] Vector

cdef enum:
    N_NEAR = 4  # words on either side of a name's first mention
    N_AROUND = 150
    N_CONTEXTS = 3

cdef float NO_COSINE = -2
UNKNOWN = NO_COSINE
REACHES = N_NEAR, N_AROUND


def topic_fits(const signed char[:, ::1] vectors, dict rows, list words, list names):
    """A row of `topics.TopicFit` for each candidate of each `topics.Compared` name in turn.

    `rows` has each known word's row of `vectors`, and `words` are the text's.
    """
    cdef vector[int] text = [rows.get(word, -1) for word in words]
    cdef vector[Vector] bests, candidates
    cdef Vector all_bests = Vector(vectors.shape[1]), others
    cdef Py_ssize_t i, k, n_done = 0
    for name in names:
        bests.push_back(direction(vectors, rows, name.best))
        for k in range(vectors.shape[1]):
            all_bests[k] += bests.back()[k]

    result = np.empty((sum([len(name.candidates) for name in names]), 2 * N_CONTEXTS), np.float32)
    cdef float[:, ::1] fits = result
    for i, (start, end, _, of_candidates) in enumerate(names):
        candidates.clear()
        for own_words in of_candidates:
            candidates.push_back(direction(vectors, rows, own_words))
        others = all_bests
        for k in range(vectors.shape[1]):
            others[k] -= bests[i][k]
        compare(candidates, beside(vectors, text, start, end, N_NEAR), fits[n_done:, 0:])
        compare(candidates, beside(vectors, text, start, end, N_AROUND), fits[n_done:, 2:])
        compare(candidates, unit(others), fits[n_done:, 4:])
        n_done += candidates.size()
    return result


cdef Vector direction(const signed char[:, ::1] vectors, dict rows, words):
    """The sums are whole numbers, so the order of the words does not matter."""
    cdef Vector total = Vector(vectors.shape[1])
    for word in words:
        add(total, vectors, rows.get(word, -1))
    return unit(total)


cdef Vector beside(
    const signed char[:, ::1] vectors, vector[int]& text, int start, int end, int n_words
) noexcept nogil:
    cdef Vector total = Vector(vectors.shape[1])
    cdef int i
    for i in range(max(start - n_words, 0), min(end + n_words, <int>text.size())):
        if not start <= i < end:
            add(total, vectors, text[i])
    return unit(total)


cdef inline void add(Vector& total, const signed char[:, ::1] vectors, int row) noexcept nogil:
    cdef Py_ssize_t k
    if row >= 0:
        for k in range(vectors.shape[1]):
            total[k] += vectors[row, k]


cdef float dot(const Vector& one, const Vector& two) noexcept nogil:
    cdef float total = 0
    cdef size_t k
    for k in range(one.size()):
        total += one[k] * two[k]
    return total


cdef Vector unit(Vector total) noexcept nogil:
    """Or zeros, if it has no direction."""
    cdef float length = sqrtf(dot(total, total))
    cdef size_t k
    for k in range(total.size()):
        total[k] = total[k] / length if length >= 1e-3 else 0
    return total


cdef void compare(vector[Vector]& candidates, Vector context, float[:, :] out) noexcept nogil:
    """Each one's cosine, and how far that is above the best of the others; 0 without others."""
    cdef float best = -INFINITY, second = -INFINITY, cosine
    cdef size_t i
    for i in range(candidates.size()):
        out[i, 0] = cosine = dot(candidates[i], context)
        best, second = max(best, cosine), max(second, min(best, cosine))
    for i in range(candidates.size()):
        cosine = out[i, 0]
        out[i, 1] = cosine - (second if cosine == best and candidates.size() > 1 else best)
        if dot(candidates[i], candidates[i]) == 0 or dot(context, context) == 0:
            out[i, 0] = NO_COSINE
