"""The variables and factors of a problem. It grows until it is closed, and is then searched."""

cimport cython

import numpy as np


cdef inline void variables_of(Factor factor, int* three) noexcept nogil:
    three[0], three[1], three[2] = factor.variable, factor.other, factor.gate


@cython.auto_pickle(True)
cdef class Graph:
    """A value belongs to the variable that was added last, and a term to the last value."""

    def __init__(self):
        self.offsets = self.first_terms = [0]

    cdef void add_variable(self, int task, int site, int start) noexcept nogil:
        self.variables.push_back(Variable(task, site, start))
        self.offsets.push_back(self.offsets.back())

    cdef void add_value(self) noexcept nogil:
        self.offsets[self.offsets.size() - 1] += 1
        self.first_terms.push_back(self.first_terms.back())

    cdef void add_term(self, int feature, float value) noexcept nogil:
        if feature != -1:
            self.terms.push_back(Term(feature, value))
            self.first_terms[self.first_terms.size() - 1] += 1

    def add_variables(
        self, int task, const int[:, :] variables, const int[:, :] ids, const float[:, :] values
    ):
        """`variables` has rows (size, start), and the others a row for each of their values."""
        cdef int site, column, row = 0, first = <int>self.variables.size()
        for site in range(variables.shape[0]):
            self.add_variable(task, site, variables[site, 1])
            for _ in range(variables[site, 0]):
                self.add_value()
                for column in range(ids.shape[1]):
                    self.add_term(ids[row, column], values[row, column])
                row += 1
        return np.arange(first, self.variables.size(), dtype=np.int32)

    def add_table(self, const int[::1] features):
        """Returns where it begins."""
        cdef Py_ssize_t i
        for i in range(features.shape[0]):
            self.cells.push_back(features[i])
        return self.cells.size() - features.shape[0]

    def add_factors(self, const int[:, ::1] rows):
        """Each row is a Factor."""
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            self.factors.push_back((<const Factor*>&rows[i, 0])[0])

    def close(self, int n_features):
        """Returns the offsets, and a row for each variable: its task, site and start."""
        self.n_features = n_features
        self._check_parts()
        self._list_factors()
        self.is_closed = True
        variables = np.empty((self.variables.size(), 3), np.int32)
        cdef int[:, ::1] rows = variables
        cdef size_t i
        for i in range(self.variables.size()):
            (<Variable*>&rows[i, 0])[0] = self.variables[i]
        return np.array(self.offsets, np.int32), variables

    cdef void _check_parts(self) except *:
        """The search trusts all this."""
        cdef int n = <int>self.variables.size(), v, feature
        cdef long long n_cells
        cdef Term term
        cdef Factor x
        for v in range(n):
            if not 0 <= self.variables[v].start < self.size(v):
                raise ValueError("a start lies outside its variable's domain")
        for term in self.terms:
            if not 0 <= term.feature < self.n_features:
                raise ValueError("a feature id lies outside the feature space")
        for feature in self.cells:
            if not -1 <= feature < self.n_features:
                raise ValueError("a feature id lies outside the feature space")
        for x in self.factors:
            if not (0 <= x.variable < n and -1 <= x.other < n and -1 <= x.gate < n):
                raise ValueError("a factor names a variable that does not exist")
            if x.variable in (x.other, x.gate) or x.other == x.gate >= 0:
                raise ValueError("a factor names one variable twice")
            n_cells = <long long>self.size(x.variable) * (self.size(x.other) if x.other >= 0 else 1)
            if x.table < 0 or x.table + n_cells > <long long>self.cells.size():
                raise ValueError("a factor's table is smaller than its variables' domains")

    cdef void _list_factors(self) noexcept nogil:
        """A counting sort, by variable."""
        cdef int n = <int>self.variables.size(), f, v
        cdef int[3] named
        self.firsts.assign(n + 2, 0)
        for f in range(<int>self.factors.size()):
            variables_of(self.factors[f], named)
            for v in named[:3]:
                if v >= 0:
                    self.firsts[v + 2] += 1
        for v in range(n):
            self.firsts[v + 2] += self.firsts[v + 1]
        self.incident.resize(self.firsts[n + 1])
        for f in range(<int>self.factors.size()):
            variables_of(self.factors[f], named)
            for v in named[:3]:
                if v >= 0:
                    self.incident[self.firsts[v + 1]] = f
                    self.firsts[v + 1] += 1

    cdef int size(self, int variable) noexcept nogil:
        return self.offsets[variable + 1] - self.offsets[variable]

    cdef inline int _fired(self, const Factor* factor, const int* output) noexcept nogil:
        """The feature that a factor fires, or -1."""
        cdef int cell = output[factor.variable], other = factor.other
        if factor.gate >= 0 and output[factor.gate] != factor.gate_value:
            return -1
        if other >= 0:
            cell = cell * (self.offsets[other + 1] - self.offsets[other]) + output[other]
        return self.cells[factor.table + cell]

    cdef vector[double] unary_scores(self, const double* weights) noexcept nogil:
        """For each value, the score of its terms."""
        cdef vector[double] scores = vector[double](self.offsets.back())
        cdef int row, k
        for row in range(self.offsets.back()):
            for k in range(self.first_terms[row], self.first_terms[row + 1]):
                scores[row] += weights[self.terms[k].feature] * self.terms[k].value
        return scores

    cdef void score_values(
        self, int variable, int* output, const double* weights, const double* unary, double* scores
    ) noexcept nogil:
        """Score each value of one variable with the others fixed, up to a constant."""
        cdef int first = self.offsets[variable], size = self.size(variable), value, k, feature
        cdef int kept = output[variable]
        cdef const Factor* factor
        for value in range(size):
            scores[first + value] = unary[first + value]
        for k in range(self.firsts[variable], self.firsts[variable + 1]):
            factor = &self.factors[self.incident[k]]
            if factor.gate not in (-1, variable) and output[factor.gate] != factor.gate_value:
                continue
            for value in range(size):
                output[variable] = value
                feature = self._fired(factor, output)
                if feature >= 0:
                    scores[first + value] += weights[feature]
        output[variable] = kept

    def check(self, const int[::1] output, weights=None):
        cdef int variable
        cdef bint fits = self.is_closed and output.shape[0] == <int>self.variables.size()
        for variable in range(output.shape[0]):
            fits = fits and 0 <= output[variable] < self.size(variable)
        if not fits:
            raise ValueError("an output needs a value from the domain of each variable")
        if weights is not None and len(weights) != self.n_features:
            raise ValueError("need a weight for each feature")

    def features(self, const int[::1] output):
        """The joint feature vector."""
        self.check(output)
        result = np.zeros(self.n_features)
        cdef double[::1] total = result
        cdef int variable, row, k, feature
        for variable in range(output.shape[0]):
            row = self.offsets[variable] + output[variable]
            for k in range(self.first_terms[row], self.first_terms[row + 1]):
                total[self.terms[k].feature] += self.terms[k].value
        for k in range(<int>self.factors.size()):
            feature = self._fired(&self.factors[k], &output[0])
            if feature >= 0:
                total[feature] += 1
        return result

    def local_scores(self, output, const double[::1] weights):
        """For every value: the score of `output` with that one change, up to a constant."""
        self.check(output, weights)
        result = np.zeros(self.offsets.back())
        cdef double[::1] scores = result
        cdef int[::1] working = output.copy()
        cdef vector[double] unary
        cdef int variable
        with nogil:
            unary = self.unary_scores(&weights[0])
            for variable in range(working.shape[0]):
                self.score_values(variable, &working[0], &weights[0], unary.data(), &scores[0])
        return result

    def local_features(self, output):
        """(rows, ids, values): each value's terms, and what the factors around it then fire."""
        self.check(output)
        cdef int[::1] working = output.copy()
        cdef vector[int] rows, ids
        cdef vector[float] values
        cdef int variable, kept, row, k, feature
        for variable in range(working.shape[0]):
            kept = working[variable]
            for row in range(self.offsets[variable], self.offsets[variable + 1]):
                working[variable] = row - self.offsets[variable]
                for k in range(self.first_terms[row], self.first_terms[row + 1]):
                    ids.push_back(self.terms[k].feature)
                    values.push_back(self.terms[k].value)
                for k in range(self.firsts[variable], self.firsts[variable + 1]):
                    feature = self._fired(&self.factors[self.incident[k]], &working[0])
                    if feature >= 0:
                        ids.push_back(feature)
                values.resize(ids.size(), 1)
                rows.resize(ids.size(), row)
            working[variable] = kept
        return np.array(rows, np.int32), np.array(ids, np.int32), np.array(values, np.float32)
