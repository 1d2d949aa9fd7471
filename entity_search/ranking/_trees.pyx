"""Evaluate boosted trees plus a linear term, without branches and without the GIL."""

import numpy as np

cdef enum:
    BATCH = 64


cdef class Evaluator:
    """See `ranker.Forest` for the arrays. `Ranker.bind` makes one."""

    def __init__(self, int n_columns, tuple forest, tuple linear):
        self.arguments = n_columns, forest, linear
        self.n_columns = n_columns
        self.roots, self.depths, self.columns, self.children, self.thresholds, self.values = forest
        self.linear_columns, self.weights = linear

    def __reduce__(self):
        return Evaluator, self.arguments

    def __call__(self, const float[:, ::1] rows):
        if rows.shape[1] != self.n_columns:
            raise ValueError(f"expected {self.n_columns} columns, got {rows.shape[1]}")
        scores = np.zeros(rows.shape[0], np.float32)
        cdef float[::1] out = scores
        if rows.shape[0] and rows.shape[1]:
            with nogil:
                self.score(&rows[0, 0], <int>rows.shape[0], &out[0])
        return scores

    cdef void score(self, const float* rows, int n_rows, float* scores) noexcept nogil:
        # A batch of rows descends each tree in step, so that their loads overlap.
        cdef int nodes[BATCH]
        cdef int first = 0, n, row, node, _level
        cdef Py_ssize_t tree, k, width = self.n_columns
        cdef const float* batch
        cdef float total
        while first < n_rows:
            n = min(<int>BATCH, n_rows - first)
            batch = rows + first * width
            for row in range(n):
                total = 0
                for k in range(self.weights.shape[0]):
                    total += self.weights[k] * batch[row * width + self.linear_columns[k]]
                scores[first + row] = total
            for tree in range(self.roots.shape[0]):
                for row in range(n):
                    nodes[row] = self.roots[tree]
                for _level in range(self.depths[tree]):
                    for row in range(n):
                        node = nodes[row]
                        nodes[row] = self.children[node] + (
                            batch[row * width + self.columns[node]] > self.thresholds[node]
                        )
                for row in range(n):
                    scores[first + row] += self.values[nodes[row]]
            first += n
