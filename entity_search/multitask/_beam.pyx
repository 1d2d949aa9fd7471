"""Beam search over complete outputs: Algorithm 1 of the multi-task appendix.

A state is stored as one change to its parent. The search keeps one output in memory and
walks it from state to state, rescoring only the variables beside those that changed.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport make_heap, pop_heap
from libcpp.pair cimport pair
from libcpp.unordered_set cimport unordered_set
from libcpp.vector cimport vector

import numpy as np

cdef double TIE = 1e-9

cdef enum:
    STEPS_PER_VARIABLE = 4

cdef struct Factor:
    int variable
    int other
    int table
    int gate
    int gate_value

cdef struct Node:
    double score  # less that of the start
    uint64_t key
    int parent
    int depth
    int variable
    int value
    int old_value


cdef inline uint64_t key_of(uint64_t row) noexcept nogil:
    """SplitMix64. A state's key is the XOR over the values in which it and the start differ."""
    row = (row + 1) * 0x9E3779B97F4A7C15ULL
    row = (row ^ (row >> 30)) * 0xBF58476D1CE4E5B9ULL
    row = (row ^ (row >> 27)) * 0x94D049BB133111EBULL
    return row ^ (row >> 31)


def weighted_sums(const int[:, ::1] ids, const float[:, ::1] values, const double[::1] weights):
    """For each row, its values times the weights of its ids. An id of -1 has none."""
    result = np.zeros(ids.shape[0])
    cdef double[::1] sums = result
    cdef Py_ssize_t row, column
    with nogil:
        for row in range(ids.shape[0]):
            for column in range(ids.shape[1]):
                if ids[row, column] >= 0:
                    sums[row] += weights[ids[row, column]] * values[row, column]
    return result


cdef class Graph:
    """The factors of a problem, listed by variable. See `problem.Arrays`."""

    cdef const int[::1] offsets
    cdef const int[:, ::1] factors
    cdef const int[::1] cells
    cdef vector[int] firsts, incident

    def __init__(self, offsets, factors, cells):
        self.offsets, self.factors, self.cells = offsets, factors, cells
        cdef Py_ssize_t n = self.offsets.shape[0] - 1, f, v
        cdef int column
        self.firsts.assign(n + 2, 0)
        for f in range(self.factors.shape[0]):
            for column in (0, 1, 3):
                if self.factors[f, column] >= 0:
                    self.firsts[self.factors[f, column] + 2] += 1
        for v in range(n):
            self.firsts[v + 2] += self.firsts[v + 1]
        self.incident.resize(self.firsts[n + 1])
        for f in range(self.factors.shape[0]):
            for column in (0, 1, 3):
                v = self.factors[f, column]
                if v >= 0:
                    self.incident[self.firsts[v + 1]] = <int>f
                    self.firsts[v + 1] += 1

    def __reduce__(self):
        return Graph, (np.asarray(self.offsets), np.asarray(self.factors), np.asarray(self.cells))

    cdef inline const Factor* factor(self, Py_ssize_t f) noexcept nogil:
        return <const Factor*>&self.factors[f, 0]

    cdef inline int size(self, int variable) noexcept nogil:
        return self.offsets[variable + 1] - self.offsets[variable]

    cdef inline int fired(self, const Factor* factor, const int* output) noexcept nogil:
        """The feature that a factor fires, or -1."""
        cdef int cell = output[factor.variable]
        if factor.gate >= 0 and output[factor.gate] != factor.gate_value:
            return -1
        if factor.other >= 0:
            cell = cell * self.size(factor.other) + output[factor.other]
        return self.cells[factor.table + cell]

    cdef void score_values(
        self, int variable, int* output, const double* weights, const double* unary, double* scores
    ) noexcept nogil:
        """Score each value of one variable with the others fixed, up to a constant."""
        cdef int first = self.offsets[variable], kept = output[variable], value, k, feature
        cdef const Factor* factor
        for value in range(self.size(variable)):
            scores[first + value] = unary[first + value]
        for k in range(self.firsts[variable], self.firsts[variable + 1]):
            factor = self.factor(self.incident[k])
            if factor.gate not in (-1, variable) and output[factor.gate] != factor.gate_value:
                continue
            for value in range(self.size(variable)):
                output[variable] = value
                feature = self.fired(factor, output)
                if feature >= 0:
                    scores[first + value] += weights[feature]
        output[variable] = kept

    def check(self, const int[::1] output):
        cdef int variable
        cdef bint fits = output.shape[0] == self.offsets.shape[0] - 1
        for variable in range(output.shape[0]):
            fits = fits and 0 <= output[variable] < self.size(variable)
        if not fits:
            raise ValueError("an output needs a value from the domain of each variable")

    def count(self, const int[::1] output, double[::1] features):
        """Add the factors' part of the joint feature vector."""
        cdef Py_ssize_t f
        cdef int feature
        self.check(output)
        for f in range(self.factors.shape[0]):
            feature = self.fired(self.factor(f), &output[0])
            if feature >= 0:
                features[feature] += 1

    def local_scores(self, output, const double[::1] weights, const double[::1] unary):
        """For every value: the score of `output` with that one change, up to a constant."""
        self.check(output)
        result = np.zeros(unary.shape[0])
        cdef double[::1] scores = result
        cdef int[::1] working = output.copy()
        cdef int variable
        with nogil:
            for variable in range(working.shape[0]):
                self.score_values(variable, &working[0], &weights[0], &unary[0], &scores[0])
        return result

    def local_features(self, output):
        """(rows, ids): the features that the factors around a variable fire at each value."""
        self.check(output)
        cdef int[::1] working = output.copy()
        cdef vector[int] rows, ids
        cdef int variable, kept, value, k, feature
        for variable in range(working.shape[0]):
            kept = working[variable]
            for value in range(self.size(variable)):
                working[variable] = value
                for k in range(self.firsts[variable], self.firsts[variable + 1]):
                    feature = self.fired(self.factor(self.incident[k]), &working[0])
                    if feature >= 0:
                        rows.push_back(self.offsets[variable] + value)
                        ids.push_back(feature)
            working[variable] = kept
        return np.array(rows, np.int32), np.array(ids, np.int32)


@cython.auto_pickle(False)
cdef class Beam:
    """Improves `output` in place, one block of variables at a time."""

    cdef Graph graph
    cdef int[::1] output
    cdef const double[::1] weights, unary
    cdef const unsigned char[::1] allowed
    cdef int width, current
    cdef vector[double] scores, gains
    cdef vector[pair[double, int]] promising  # a heap of gains, with minus their variables
    cdef vector[char] stale
    cdef vector[Node] expanded, beam, path
    cdef unordered_set[uint64_t] seen

    def __init__(self, Graph graph, output, weights, unary, allowed, int width):
        graph.check(output)
        self.graph, self.output, self.width = graph, output, width
        self.weights, self.unary, self.allowed = weights, unary, allowed
        self.scores.resize(len(unary))
        self.gains.resize(len(output))
        self.stale.assign(len(output), True)

    def search_blocks(self, const int[::1] blocks):
        """`blocks` has the number of each variable's block."""
        cdef vector[vector[int]] members
        cdef int variable
        cdef size_t block
        with nogil:
            for variable in range(self.output.shape[0]):
                if self.can_change(variable):
                    block = blocks[variable]
                    members.resize(max(members.size(), block + 1))
                    members[block].push_back(variable)
            for block in range(members.size()):
                self.search(members[block])

    cdef bint can_change(self, int variable) noexcept nogil:
        cdef int value, first = self.graph.offsets[variable]
        for value in range(self.graph.size(variable)):
            if self.allowed[first + value] and value != self.output[variable]:
                return True
        return False

    cdef void search(self, vector[int]& variables) noexcept nogil:
        """Stops after `width` expansions in a row that find nothing better: the best state is
        then a local optimum, and a beam's worth of ways out of it has failed."""
        cdef Node selected = Node(0, 0, -1, 0, -1, 0, 0)
        cdef int best = 0, n_idle = 0
        cdef size_t max_steps = STEPS_PER_VARIABLE * variables.size() + self.width
        self.expanded.clear()
        self.beam.clear()
        self.seen.clear()
        self.expanded.push_back(selected)
        self.seen.insert(0)
        self.current = 0
        while self.expanded.size() <= max_steps and n_idle < self.width:
            self.add_successors(variables)
            if self.beam.empty():
                break
            selected = self.beam.back()
            self.beam.pop_back()
            self.expanded.push_back(selected)
            self.move_to(<int>self.expanded.size() - 1)
            n_idle += 1
            if selected.score > self.expanded[best].score + TIE:
                best, n_idle = self.current, 0
        self.move_to(best)

    cdef void add_successors(self, vector[int]& variables) noexcept nogil:
        """Keep the best `width` of the beam and the current state's successors, best last.

        The most promising variables go first, so that few states enter only to be pushed out.
        """
        cdef double score = self.expanded[self.current].score
        cdef int variable
        self.promising.clear()
        for variable in variables:
            if self.stale[variable]:
                self.rescore(variable)
            if self.has_room(score + self.gains[variable]):
                self.promising.push_back(pair[double, int](self.gains[variable], -variable))
        make_heap(self.promising.begin(), self.promising.end())
        while not self.promising.empty() and self.has_room(score + self.promising.front().first):
            self.add_changes(-self.promising.front().second)
            pop_heap(self.promising.begin(), self.promising.end())
            self.promising.pop_back()

    cdef inline bint has_room(self, double score) noexcept nogil:
        return <int>self.beam.size() < self.width or score > self.beam[0].score

    cdef void rescore(self, int variable) noexcept nogil:
        """A variable's gain is that of its best change."""
        cdef int first = self.graph.offsets[variable], kept = self.output[variable], value
        cdef double best = -INFINITY
        self.graph.score_values(
            variable, &self.output[0], &self.weights[0], &self.unary[0], self.scores.data()
        )
        for value in range(self.graph.size(variable)):
            if value != kept and self.allowed[first + value]:
                best = max(best, self.scores[first + value])
        self.gains[variable], self.stale[variable] = best - self.scores[first + kept], False

    cdef void add_changes(self, int variable) noexcept nogil:
        cdef Node parent = self.expanded[self.current], child
        cdef int first = self.graph.offsets[variable], value
        child.parent, child.depth = self.current, parent.depth + 1
        child.variable, child.old_value = variable, self.output[variable]
        cdef double base = parent.score - self.scores[first + child.old_value]
        for value in range(self.graph.size(variable)):
            child.score, child.value = base + self.scores[first + value], value
            if value != child.old_value and self.allowed[first + value]:
                child.key = parent.key ^ key_of(first + value) ^ key_of(first + child.old_value)
                if self.has_room(child.score) and self.seen.insert(child.key).second:
                    self.enter(child)

    cdef void enter(self, Node child) noexcept nogil:
        cdef size_t k = 0
        if <int>self.beam.size() == self.width:
            self.seen.erase(self.beam[0].key)  # pruned, not visited: it may come again
            self.beam.erase(self.beam.begin())
        while k < self.beam.size() and self.beam[k].score < child.score:
            k += 1
        self.beam.insert(self.beam.begin() + k, child)

    cdef void move_to(self, int target) noexcept nogil:
        """Undo changes up to the common ancestor, and redo those down to `target`."""
        cdef int up = self.current, down = target
        self.path.clear()
        while up != down:
            if self.expanded[up].depth >= self.expanded[down].depth:
                self.change(self.expanded[up].variable, self.expanded[up].old_value)
                up = self.expanded[up].parent
            else:
                self.path.push_back(self.expanded[down])
                down = self.expanded[down].parent
        while not self.path.empty():
            self.change(self.path.back().variable, self.path.back().value)
            self.path.pop_back()
        self.current = target

    cdef void change(self, int variable, int value) noexcept nogil:
        cdef const Factor* factor
        cdef int k
        self.output[variable], self.stale[variable] = value, True
        for k in range(self.graph.firsts[variable], self.graph.firsts[variable + 1]):
            factor = self.graph.factor(self.graph.incident[k])
            if factor.gate >= 0:
                self.stale[factor.gate] = True
                if factor.gate != variable and self.output[factor.gate] != factor.gate_value:
                    continue
            self.stale[factor.variable] = True
            if factor.other >= 0:
                self.stale[factor.other] = True
