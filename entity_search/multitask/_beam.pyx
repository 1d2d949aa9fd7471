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

from ._graph cimport Factor, Graph

cdef double TIE = 1e-9

cdef enum:
    STEPS_PER_VARIABLE = 4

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


@cython.auto_pickle(False)
cdef class Beam:
    """Improves `output` in place, one block of variables at a time."""

    cdef Graph graph
    cdef int[::1] output
    cdef const double[::1] weights
    cdef const unsigned char[::1] allowed
    cdef int width, current
    cdef vector[double] unary, scores, gains
    cdef vector[pair[double, int]] promising  # a heap of gains, with minus their variables
    cdef vector[char] stale
    cdef vector[Node] expanded, beam, path
    cdef unordered_set[uint64_t] seen

    def __init__(self, Graph graph, output, weights, allowed, int width):
        graph.check(output, weights)
        if len(allowed) != graph.offsets.back() or width < 1:
            raise ValueError("need a flag for each value, and a width of at least 1")
        self.graph, self.output, self.width = graph, output, width
        self.weights, self.allowed = weights, allowed
        self.unary = graph.unary_scores(&self.weights[0])
        self.scores.resize(self.unary.size())
        self.gains.resize(len(output))
        self.stale.assign(len(output), True)

    def add_bonus(self, const double[::1] bonus):
        cdef size_t row
        if <size_t>bonus.shape[0] != self.unary.size():
            raise ValueError("need a bonus for each value")
        for row in range(self.unary.size()):
            self.unary[row] += bonus[row]

    def search_blocks(self, int n_sites):
        """A block has the variables of so many sites."""
        cdef vector[vector[int]] members
        cdef int variable
        cdef size_t block
        with nogil:
            for variable in range(self.output.shape[0]):
                if self.can_change(variable):
                    block = self.graph.variables[variable].site // n_sites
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
            variable, &self.output[0], &self.weights[0], self.unary.data(), self.scores.data()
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
            factor = &self.graph.factors[self.graph.incident[k]]
            if factor.gate >= 0:
                self.stale[factor.gate] = True
                if factor.gate != variable and self.output[factor.gate] != factor.gate_value:
                    continue
            self.stale[factor.variable] = True
            if factor.other >= 0:
                self.stale[factor.other] = True
